//! The cores, a matrix unit and main memory, joined into one machine that runs an ELF file.
//!
//! [`Program::parse`] reads the file and [`Machine::new`] loads it. Fill memory with [`Machine::write`], call
//! [`Machine::run`], collect results with [`Machine::read`], and end with [`Machine::finish`]. An RV32 program runs on
//! the SIMT cluster and an RV64 one on a single hart.
//!
//! This crate opens no file and does not know which engine it is given.

mod error;
mod machine;
mod outcome;
mod program;
mod waveform;

pub use error::Error;
pub use machine::{Machine, Observer, Progress, RunOptions};
pub use outcome::{Finding, FindingKind, Location, Outcome};
pub use program::{Program, Symbol};
pub use waveform::{Waveform, merge_waveforms};
