//! The graph compiler: from a network's [`Graph`] to one program on the operator library.
//!
//! | Step | Modules |
//! |---|---|
//! | [`fuse`] rewrites the graph into fewer, larger operators | `fuse` |
//! | For an int8 unit, the caller then gives the products' operands a [`Type::Quantized`] | |
//! | [`compile`] chooses formats and layouts, and turns each node into calls | `lower`, with `call`, `view` |
//! | It overlaps the calls, gives the buffers addresses, and writes the C | `schedule`, `plan`, `emit` |
//! | [`standalone`] writes the same calls for a scalar processor instead | `standalone` |
//!
//! This crate knows nothing of ONNX, or of simulation.

mod call;
mod compiled;
mod emit;
mod error;
mod format;
mod fuse;
mod graph;
mod layout;
mod lower;
mod plan;
mod schedule;
mod standalone;
mod view;

pub use compiled::{Compiled, Layer, Placed, compile};
pub use error::Error;
pub use fuse::fuse;
pub use graph::*;
pub use plan::{MOST_BYTES, check_size};
pub use standalone::standalone;
