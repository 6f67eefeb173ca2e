//! A socket that sends a whole packet at a time.

use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::net::TcpStream;

use gdbstub::conn::{Connection, ConnectionExt};

pub struct Socket {
    reader: BufReader<TcpStream>,
    writer: BufWriter<TcpStream>,
}

impl Socket {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self { reader: BufReader::new(stream.try_clone()?), writer: BufWriter::new(stream) })
    }
}

impl Connection for Socket {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.writer.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl ConnectionExt for Socket {
    fn read(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.writer.flush()?;
        self.reader.read_exact(&mut byte).map(|()| byte[0])
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        self.writer.flush()?;
        self.reader.get_ref().set_nonblocking(true)?;
        let next = self.reader.fill_buf().map(|bytes| bytes.first().copied());
        self.reader.get_ref().set_nonblocking(false)?;
        match next {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Ok(None) => Err(ErrorKind::UnexpectedEof.into()),
            other => other,
        }
    }
}
