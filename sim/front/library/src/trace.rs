//! Waveforms. The unit and the cores record apart, into files with no name that vanish however the process ends, and
//! the two are merged afterwards. A recording that runs out of room is given up, and the run goes on.

use std::fs::File;
use std::io::{self, BufReader, PipeWriter, Seek, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use warpmesh_cosim::Waveform;

use crate::{Error, Result};

/// How much of the unit's part is copied at a time.
const COPY_BYTES: usize = 1 << 16;

/// What to record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The cycles to record.
    pub window: Range<u64>,
    /// Levels of the unit's modules to record, 1 being the top module alone. `None` records all.
    pub depth: Option<u32>,
    /// Where the recording is kept until it is written; it takes as much room as the VCD file.
    pub folder: PathBuf,
}

impl Default for Trace {
    /// Everything, kept in the temporary folder.
    fn default() -> Self {
        Self { window: 0..u64::MAX, depth: None, folder: std::env::temp_dir() }
    }
}

/// The signals of a finished run.
#[derive(Debug, Default)]
pub struct Recording {
    parts: Arc<Mutex<Parts>>,
    /// The pipes that Verilator writes to, each with the thread that copies from it to a part.
    pipes: Vec<(PipeWriter, JoinHandle<io::Result<u64>>)>,
}

#[derive(Debug, Default)]
struct Parts {
    files: Vec<File>,
    /// Why there are no files any longer.
    loss: Option<io::Error>,
}

impl Parts {
    fn lock(parts: &Mutex<Self>) -> MutexGuard<'_, Self> {
        parts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn give_up(&mut self, reason: io::Error) {
        self.files.clear();
        self.loss.get_or_insert(reason);
    }
}

/// Writes one part, and never fails: an error gives up the whole recording, which frees its room for other files.
pub(crate) struct Part {
    parts: Arc<Mutex<Parts>>,
    index: usize,
    folder: PathBuf,
}

impl Write for Part {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut parts = Parts::lock(&self.parts);
        if let Some(Err(cause)) = parts.files.get_mut(self.index).map(|file| file.write_all(bytes)) {
            parts.give_up(io::Error::new(cause.kind(), format!("recording in {}: {cause}", self.folder.display())));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Recording {
    /// Starts one more part.
    pub(crate) fn add_part(&mut self, Trace { folder, .. }: &Trace) -> Result<Part> {
        let file = tempfile::tempfile_in(folder);
        let files = &mut Parts::lock(&self.parts).files;
        files.push(file.map_err(|source| Error::Recording { folder: folder.clone(), source })?);
        Ok(Part { parts: self.parts.clone(), index: files.len() - 1, folder: folder.clone() })
    }

    /// Starts the part that Verilator writes.
    pub(crate) fn add_unit(&mut self, trace: &Trace) -> Result<Waveform> {
        let (mut part, (reader, writer)) = (self.add_part(trace)?, io::pipe()?);
        let mut waveform = Waveform::new(format!("/dev/fd/{}", writer.as_raw_fd()));
        (waveform.cycles, waveform.depth) = (trace.window.clone(), trace.depth);
        let copy = move || io::copy(&mut BufReader::with_capacity(COPY_BYTES, reader), &mut part);
        self.pipes.push((writer, thread::Builder::new().spawn(copy)?));
        Ok(waveform)
    }

    /// Waits for the last of the units' signals. Their engines must have finished.
    pub(crate) fn complete(mut self) -> Self {
        for (writer, copier) in self.pipes.drain(..) {
            drop(writer);
            if let Err(cause) = copier.join().expect("copying does not panic") {
                Parts::lock(&self.parts).give_up(cause);
            }
        }
        self
    }

    /// Writes one VCD file, in which cycle `n` starts at `10 * n` ns. `out` should be buffered. If the recording could
    /// not be kept during the run, this writes nothing and gives the reason.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let Parts { files, loss } = &*Parts::lock(&self.parts);
        if let Some(loss) = loss {
            return Err(io::Error::new(loss.kind(), loss.to_string()));
        }
        files.iter().try_for_each(|mut file| file.rewind())?;
        warpmesh_machine::merge_waveforms(files.iter().map(BufReader::new), out)
    }

    /// Frees the room that it takes on disk. It cannot be written after this.
    pub fn discard(&self) {
        Parts::lock(&self.parts).give_up(io::Error::other("the recording was discarded"));
    }
}
