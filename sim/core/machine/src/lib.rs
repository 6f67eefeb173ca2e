//! Clusters of cores, each with a matrix unit, and main memory, joined into one machine that runs an ELF file.
//!
//! [`Program::parse`] reads the file and [`Machine::new`] loads it. Fill memory with [`Machine::write`], call
//! [`Machine::run`], collect results with [`Machine::read`], and end with [`Machine::finish`]. An RV32 program runs on
//! the SIMT clusters and an RV64 one on a single hart.
//!
//! A [`Board`] is the same hardware as devices that live on, and run one [`Launch`] of a kernel after another.
//!
//! | Part | Modules |
//! |---|---|
//! | Loading | `program`, `declared`, `references`, `host` |
//! | Clocks | `node` for one cluster; `system`, with `threads`, for all; `machine` and `board` are its front ends |
//! | Watching a run | `event`, `options`, `watch`; `waveform` and `window`; `debug` |
//! | Its result | `outcome`, `profile`, `regions`; `report` words findings, with `commands`, `source` and `variables` |
//!
//! This crate opens no file and does not know which engine it is given.

mod board;
mod commands;
mod debug;
mod declared;
mod error;
mod event;
mod host;
mod machine;
mod node;
mod options;
mod outcome;
mod profile;
mod program;
mod references;
mod regions;
mod report;
mod source;
mod system;
mod threads;
mod variables;
mod watch;
mod waveform;
mod window;

pub use board::{Board, Channel, ChannelId, Completion, Device, Launch, LaunchId, Link, Pause};
pub use debug::PendingJob;
pub use declared::{Declared, Encoding};
pub use error::Error;
pub use event::{Event, Interest, Observer};
pub use machine::Machine;
pub use options::{Progress, RunOptions};
pub use outcome::{Finding, FindingKind, Lap, Outcome};
pub use profile::{Events, Profile, Traffic, WarpTotals};
pub use program::{Program, Symbol};
pub use references::{References, Variable};
pub use regions::RegionCycles;
pub use source::{Frame, Location, Place, Sources};
pub use warpmesh_commands::{Decoded, Issued};
pub use warpmesh_simt::{Activity, CoreEvent, Site, Stall};
pub use window::Window;
