//! Device software for warpmesh, and the driver that compiles it.
//!
//! The headers, start-up code and kernels under `device/` are embedded in this crate. Whatever depends on the
//! configuration or on an encoding is generated from `warpmesh-isa`. [`compile`] lays that tree out in a temporary
//! folder and runs a stock compiler on it; [`write_tree`] gives the same tree to users' own builds.
//!
//! This crate knows nothing of simulation.

mod arguments;
pub mod attention;
pub mod conv;
mod driver;
mod error;
pub mod gemm;
mod generate;
mod language;
mod options;
mod scalar;
pub mod toolchain;
mod tree;

pub use arguments::KernelArguments;
pub use driver::{Image, Sources, compile, compile_generated, inputs, is_closed};
pub use error::Error;
pub use generate::{gemmini_params, warp_ops};
pub use language::is_source;
pub use options::{Compiler, Optimization, Options, Target};
pub use scalar::scalar_files;
pub use tree::{cxx_files, files as tree_files, write_tree};
