//! The unit for FPGA engineers.
//!
//! - [`export`] gives the folder that goes into a design: the Verilog, its descriptions, a C driver and a bench.
//! - A [`Synthesis`] runs Yosys, and for an ECP5 nextpnr, on the same Verilog that is simulated, and returns a
//!   [`Report`] in the design's own names.
//!
//! This crate prints nothing, and knows nothing of our simulators.

mod error;
mod export;
mod synth;

pub use error::Error;
pub use export::{export, top_module};
pub use synth::{Block, Family, Hop, OnProgress, Part, Report, Resources, Shortage, Synthesis, Tool};
