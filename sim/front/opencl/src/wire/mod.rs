//! The way into a host program: its requests, and its memory while it waits for an answer.

pub mod functions;
pub mod protocol;

use std::io::{self, BufWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use bytemuck::Pod;

use self::protocol::{MOST_ARGUMENTS, OPERANDS};

/// An address in a host program. A handle is one too.
pub type Address = u64;

/// The most bytes in a string or a list that a host program passes.
const MOST_BYTES: u64 = 256 << 20;

pub struct Request {
    pub slot: u64,
    pub process: u64,
    pub arguments: [u64; MOST_ARGUMENTS],
}

/// What is left for a host program to do just before a call returns.
pub enum DeferredAction {
    Call(Address, [u64; 4]),
    Free(Address),
}

/// One connection. After an error it is out of step, and must be closed.
pub struct Host(BufWriter<UnixStream>);

impl AsFd for Host {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.get_ref().as_fd()
    }
}

impl Host {
    pub fn new(stream: UnixStream) -> Self {
        Self(BufWriter::new(stream))
    }

    pub fn request(&mut self) -> io::Result<Request> {
        let mut words = [0; 2 + MOST_ARGUMENTS];
        self.receive(bytemuck::cast_slice_mut(&mut words))?;
        let [slot, process, arguments @ ..] = words;
        Ok(Request { slot, process, arguments })
    }

    /// Ends the request.
    pub fn reply(&mut self, deferred: impl IntoIterator<Item = DeferredAction>, value: u64) -> io::Result<()> {
        for action in deferred {
            match action {
                DeferredAction::Call(function, [a, b, c, d]) => self.send(protocol::CALL, &[function, a, b, c, d])?,
                DeferredAction::Free(address) => self.send(protocol::FREE, &[address])?,
            }
        }
        self.send(protocol::RETURN, &[value])?;
        self.0.flush()
    }

    pub fn read_into(&mut self, address: Address, bytes: &mut [u8]) -> io::Result<()> {
        self.send(protocol::READ, &[address, bytes.len() as u64])?;
        self.receive(bytes)?;
        self.word().map(drop)
    }

    pub fn read_list<T: Pod>(&mut self, address: Address, count: u64) -> io::Result<Vec<T>> {
        if count > MOST_BYTES / size_of::<T>() as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut list = vec![T::zeroed(); count as usize];
        if count > 0 {
            self.read_into(address, bytemuck::cast_slice_mut(&mut list))?;
        }
        Ok(list)
    }

    pub fn read<T: Pod>(&mut self, address: Address) -> io::Result<T> {
        Ok(self.read_list(address, 1)?[0])
    }

    /// Without its NUL. A null pointer is an empty string.
    pub fn read_string(&mut self, address: Address) -> io::Result<Vec<u8>> {
        let length = if address == 0 { 0 } else { self.query(protocol::MEASURE, &[address])? };
        self.read_list(address, length)
    }

    /// Takes effect before the request returns. A null pointer is an output that is not wanted.
    pub fn write<T: Pod>(&mut self, address: Address, values: &[T]) -> io::Result<()> {
        if address == 0 {
            return Ok(());
        }
        self.send(protocol::WRITE, &[address, size_of_val(values) as u64])?;
        self.0.write_all(bytemuck::cast_slice(values))
    }

    /// Waits until all writes have taken effect, so that the program's other threads may be told of them.
    pub fn sync(&mut self) -> io::Result<()> {
        self.read_into(0, &mut [])
    }

    pub fn allocate(&mut self, bytes: u64) -> io::Result<Option<Address>> {
        Ok(Some(self.query(protocol::ALLOCATE, &[bytes])?).filter(|&address| address != 0))
    }

    pub fn print(&mut self, text: &[u8]) -> io::Result<()> {
        self.send(protocol::PRINT, &[text.len() as u64])?;
        self.0.write_all(text)?;
        self.sync()
    }

    /// Empty if it has been removed.
    pub fn working_directory(&mut self) -> io::Result<Vec<u8>> {
        let address = self.query(protocol::LOCATE, &[])?;
        let name = self.read_string(address)?;
        self.send(protocol::FREE, &[address]).map(|()| name)
    }

    /// Whether the thread could be started.
    pub fn start_thread(&mut self) -> io::Result<bool> {
        Ok(self.query(protocol::START_THREAD, &[])? != 0)
    }

    fn send(&mut self, code: u64, operands: &[u64]) -> io::Result<()> {
        let mut words = [code; 1 + OPERANDS];
        words[1..=operands.len()].copy_from_slice(operands);
        self.0.write_all(bytemuck::cast_slice(&words))
    }

    fn query(&mut self, code: u64, operands: &[u64]) -> io::Result<u64> {
        self.send(code, operands)?;
        self.word()
    }

    fn word(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.receive(&mut bytes).map(|()| u64::from_ne_bytes(bytes))
    }

    fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.0.flush()?;
        self.0.get_mut().read_exact(bytes)
    }
}
