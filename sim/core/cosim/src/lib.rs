//! Runs exported Verilog under Verilator.
//!
//! A [`Builder`] turns any [`Design`](warpmesh_hdl::Design) into a shared [`Library`] in the user's cache, and a
//! [`Simulation`] drives one instance of it through cxx. [`Rtl`] is the whole matrix unit as an
//! [`Engine`](warpmesh_engine::Engine), with main memory on its AXI port.
//!
//! Two things make that fast, and neither changes a value or a cycle. A block that the design says is often idle gets
//! no clock edge while that would change nothing in it. The array is Verilated apart, and may run on a second thread.
//!
//! This crate does not know the cores.

mod axi;
mod bridge;
mod build;
mod coverage;
mod engine;
mod error;
mod simulation;
mod waveform;

pub use axi::{BusError, Direction, ProtocolError, Response};
pub use build::{Builder, COMPILER, Library, Progress, VERILATOR, find_compiler};
pub use coverage::CoveragePoint;
pub use engine::{Options, Rtl};
pub use error::Error;
pub use simulation::{Handle, PortName, Simulation};
pub use waveform::Waveform;
