//! Waveforms. The unit and the cores record apart, into files with no name that vanish however the process ends, and
//! the two are merged afterwards.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use anyhow::{Context, Result};
use warpmesh_cosim::Waveform;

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

impl Trace {
    pub(crate) fn cannot_record(&self) -> String {
        format!("cannot record a waveform in {}", self.folder.display())
    }
}

/// The signals of a finished run.
#[derive(Debug, Default)]
pub struct Recording {
    parts: Vec<File>,
}

impl Recording {
    /// Starts one more part.
    pub(crate) fn add_part(&mut self, trace: &Trace) -> Result<&File> {
        let part = tempfile::tempfile_in(&trace.folder);
        self.parts.push(part.with_context(|| trace.cannot_record())?);
        Ok(&self.parts[self.parts.len() - 1])
    }

    /// Starts the part that Verilator writes.
    pub(crate) fn add_unit(&mut self, trace: &Trace) -> Result<Waveform> {
        let mut waveform = Waveform::new(format!("/dev/fd/{}", self.add_part(trace)?.as_raw_fd()));
        (waveform.cycles, waveform.depth) = (trace.window.clone(), trace.depth);
        Ok(waveform)
    }

    /// Writes one VCD file, in which cycle `n` starts at `10 * n` ns. `out` should be buffered.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        self.parts.iter().try_for_each(|mut part| part.rewind())?;
        warpmesh_machine::merge_waveforms(self.parts.iter().map(BufReader::new), out)
    }
}
