//! Runs exported Verilog under Verilator.
//!
//! A [`Builder`] turns any [`Design`](warpmesh_hdl::Design) into a shared [`Library`] in the user's cache, and a
//! [`Simulation`] drives one instance of it through cxx.
//!
//! This crate does not know the cores.

mod bridge;
mod build;
mod error;
mod simulation;

pub use build::{Builder, Library, Progress, cache_folder};
pub use error::Error;
pub use simulation::{Handle, PortName, Simulation, Waveform};
