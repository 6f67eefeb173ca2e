//! The unit for FPGA engineers.
//!
//! A [`Synthesis`] runs Yosys, and for an ECP5 nextpnr, on the same Verilog that is simulated, and returns a
//! [`Report`] in the design's own names. This crate prints nothing, and knows nothing of simulation.

mod error;
mod synth;

pub use error::Error;
pub use synth::{Block, Family, Hop, Part, Report, Resources, Shortage, Synthesis, Tool, Watcher};
