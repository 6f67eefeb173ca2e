//! The cores, a matrix unit and main memory, joined into one machine that runs an ELF file.
//!
//! [`Program::parse`] reads the file and [`Machine::new`] loads it. Fill memory with [`Machine::write`], call
//! [`Machine::run`], collect results with [`Machine::read`], and end with [`Machine::finish`]. An RV32 program runs on
//! the SIMT cluster and an RV64 one on a single hart.
//!
//! This crate opens no file and does not know which engine it is given.

mod commands;
mod error;
mod event;
mod host;
mod machine;
mod merge;
mod outcome;
mod program;
mod report;
mod source;
mod waveform;

pub use error::Error;
pub use event::{Event, Issued, Observer};
pub use machine::{Machine, Progress, RunOptions};
pub use merge::merge_waveforms;
pub use outcome::{Finding, FindingKind, Location, Outcome};
pub use program::{Program, Symbol};
pub use warpmesh_simt::{CoreEvent, Site};
pub use waveform::Waveform;
