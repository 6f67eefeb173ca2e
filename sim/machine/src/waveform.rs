//! Waveforms.
#![allow(unused)]

use std::io::{self, BufRead, Write};
use std::ops::Range;

use warpmesh_isa::Config;

use crate::{Observer, Program};

/// An [`Observer`] that writes the warps and the unit's ports as a VCD file, with cycle `n` at `10 * n` ns.
pub struct Waveform<W: Write>(W);

impl<W: Write> Waveform<W> {
    /// Writes the header. Only the cycles in `window` will be recorded. `out` should be buffered.
    pub fn new(out: W, config: &Config, program: &Program, window: Range<u64>) -> io::Result<Self> {
        todo!()
    }

    /// Writes the last time and flushes.
    pub fn finish(self) -> io::Result<()> {
        todo!()
    }
}

impl<W: Write> Observer for Waveform<W> {}

/// Merges VCD files that share a time axis into one, in constant memory. `out` should be buffered.
pub fn merge_waveforms<R: BufRead>(inputs: impl IntoIterator<Item = R>, out: impl Write) -> io::Result<()> {
    todo!()
}
