//! The two formats of a waveform's file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use fst_writer::{
    FstBodyWriter, FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalId, FstSignalType, FstVarDirection,
    FstVarType, FstWriteError,
};
use vcd::{IdCode, ReferenceIndex, TimescaleUnit, VarType};

use super::header::{Catalogue, Scope};

/// A waveform's format. In both, cycle `n` starts at `10 * n` ns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Verilog's value change dump, which is text.
    Vcd,
    /// GTKWave's own, which is compressed.
    Fst,
}

impl Format {
    /// The most that is kept in memory before it is written.
    pub(super) fn block_bytes(self) -> usize {
        match self {
            Self::Vcd => 1 << 20,
            Self::Fst => 64 << 20,
        }
    }

    /// Writes the header, and begins at `time`.
    pub(super) fn start(self, file: &Arc<File>, catalogue: &Catalogue, time: u64) -> io::Result<Box<dyn Writer>> {
        Ok(match self {
            Self::Vcd => Box::new(Vcd::start(file, catalogue, time)?),
            Self::Fst => Box::new(Fst::start(file, catalogue, time).map_err(as_io)?),
        })
    }
}

/// Signals have the numbers that the [`Catalogue`] gives them. A value is a string of bits, without leading zeros or
/// with them.
pub(super) trait Writer {
    fn time(&mut self, time: u64) -> io::Result<()>;

    fn change(&mut self, signal: usize, value: &[u8]) -> io::Result<()>;

    /// The same, for a value that the signal may have already.
    fn change_if_new(&mut self, signal: usize, value: &[u8]) -> io::Result<()>;

    /// At most what [`Self::flush`] would write.
    fn pending_bytes(&self) -> usize;

    /// To be called just before [`Self::time`].
    fn flush(&mut self) -> io::Result<()>;

    /// An error comes with the time before which the file is still whole, if it is.
    fn finish(self: Box<Self>) -> Result<(), (io::Error, Option<u64>)>;
}

struct Vcd {
    file: Arc<File>,
    /// Each signal's width, what follows its value on a line, and the last value given to `change_if_new`.
    signals: Vec<(u32, Vec<u8>, Vec<u8>)>,
    text: Vec<u8>,
    time: u64,
    /// The bytes in the file, and the last time among those.
    written: (u64, u64),
    /// The write that failed, after which nothing more is.
    failure: Option<io::Error>,
}

impl Vcd {
    fn start(file: &Arc<File>, catalogue: &Catalogue, time: u64) -> io::Result<Self> {
        fn declare(out: &mut vcd::Writer<Vec<u8>>, scope: &Scope, codes: &[(u32, IdCode)]) -> io::Result<()> {
            out.add_module(&scope.name)?;
            for (name, (width, code)) in scope.variables.iter().map(|(name, signal)| (name, codes[*signal])) {
                let range = (width > 1).then(|| ReferenceIndex::Range(width as i32 - 1, 0));
                out.var_def(VarType::Wire, width, code, name, range)?;
            }
            scope.scopes.iter().try_for_each(|inner| declare(out, inner, codes))?;
            out.upscope()
        }
        let codes = std::iter::successors(Some(IdCode::FIRST), |it| Some(it.next()));
        let (codes, mut header) =
            (Vec::from_iter(catalogue.widths.iter().copied().zip(codes)), vcd::Writer::new(Vec::new()));
        header.timescale(1, TimescaleUnit::NS)?;
        catalogue.root.scopes.iter().try_for_each(|scope| declare(&mut header, scope, &codes))?;
        header.enddefinitions()?;
        let ending = |width, code| format!("{}{code}\n", if width > 1 { " " } else { "" }).into_bytes();
        let signals = codes.into_iter().map(|(width, code)| (width, ending(width, code), Vec::new())).collect();
        let text = std::mem::take(header.writer());
        let mut it = Self { file: file.clone(), signals, text, time, written: (0, time), failure: None };
        it.flush()?;
        it.time(time).map(|()| it)
    }
}

impl Writer for Vcd {
    fn time(&mut self, time: u64) -> io::Result<()> {
        self.time = time;
        writeln!(self.text, "#{time}")
    }

    #[inline]
    fn change(&mut self, signal: usize, value: &[u8]) -> io::Result<()> {
        let (width, ending, _) = &self.signals[signal];
        if *width > 1 {
            self.text.push(b'b');
        }
        self.text.extend_from_slice(value);
        self.text.extend_from_slice(ending);
        Ok(())
    }

    fn change_if_new(&mut self, signal: usize, value: &[u8]) -> io::Result<()> {
        if self.signals[signal].2 == value {
            return Ok(());
        }
        self.signals[signal].2 = value.into();
        self.change(signal, value)
    }

    fn pending_bytes(&self) -> usize {
        self.text.len()
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Err(error) = (&*self.file).write_all(&self.text) {
            // A pipe cannot be cut back, and need not be.
            self.file.set_len(self.written.0).ok();
            let copy = io::Error::new(error.kind(), error.to_string());
            self.failure = Some(error);
            return Err(copy);
        }
        self.written = (self.written.0 + self.text.len() as u64, self.time);
        self.text.clear();
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), (io::Error, Option<u64>)> {
        self.failure.take().map_or_else(|| self.flush(), Err).map_err(|error| (error, Some(self.written.1)))
    }
}

struct Fst {
    body: FstBodyWriter<BufWriter<Arc<File>>>,
    signals: Vec<Option<FstSignalId>>,
    has_failed: bool,
}

impl Fst {
    fn start(file: &Arc<File>, catalogue: &Catalogue, time: u64) -> Result<Self, FstWriteError> {
        type Header = FstHeaderWriter<BufWriter<Arc<File>>>;
        fn declare(
            out: &mut Header,
            scope: &Scope,
            widths: &[u32],
            ids: &mut [Option<FstSignalId>],
        ) -> fst_writer::Result<()> {
            out.scope(&scope.name, "", FstScopeType::Module)?;
            for (name, signal) in &scope.variables {
                let (width, alias) = (widths[*signal], ids[*signal]);
                let name = if width > 1 { format!("{name} [{}:0]", width - 1) } else { name.clone() };
                let (kind, direction) = (FstVarType::Wire, FstVarDirection::Implicit);
                ids[*signal] = Some(out.var(name, FstSignalType::bit_vec(width), kind, direction, alias)?);
            }
            scope.scopes.iter().try_for_each(|inner| declare(out, inner, widths, ids))?;
            out.up_scope()
        }
        let (version, date, file_type) = ("warpmesh".into(), String::new(), FstFileType::Verilog);
        // Readers add `start_time` to every time.
        let info = FstInfo { start_time: 0, timescale_exponent: -9, version, date, file_type };
        let (mut header, mut signals) =
            (Header::new(BufWriter::new(file.clone()), &info)?, vec![None; catalogue.widths.len()]);
        catalogue
            .root
            .scopes
            .iter()
            .try_for_each(|scope| declare(&mut header, scope, &catalogue.widths, &mut signals))?;
        let mut body = header.finish()?;
        body.time_change(time)?;
        Ok(Self { body, signals, has_failed: false })
    }
}

impl Writer for Fst {
    fn time(&mut self, time: u64) -> io::Result<()> {
        self.body.time_change(time).map_err(as_io)
    }

    #[inline]
    fn change(&mut self, signal: usize, value: &[u8]) -> io::Result<()> {
        self.body.signal_change(self.signals[signal].expect("each has been declared"), value).map_err(as_io)
    }

    fn change_if_new(&mut self, signal: usize, value: &[u8]) -> io::Result<()> {
        self.change(signal, value)
    }

    fn pending_bytes(&self) -> usize {
        self.body.size()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.body.flush().map_err(as_io).inspect_err(|_| self.has_failed = true)
    }

    fn finish(self: Box<Self>) -> Result<(), (io::Error, Option<u64>)> {
        if self.has_failed {
            return Err((io::Error::other("the disk refused a block of it, which left it unreadable"), None));
        }
        self.body.finish().map_err(as_io).and_then(|mut out| out.flush()).map_err(|error| (error, None))
    }
}

fn as_io(error: FstWriteError) -> io::Error {
    match error {
        FstWriteError::Io(error) => error,
        other => io::Error::other(other),
    }
}
