//! `warpmesh._native`, the extension module beneath the Python package in `warpmesh/`.
//!
//! It passes arrays and options to the library, and reports and errors back. It knows nothing of NumPy: an array
//! crosses as its type's name, its shape and its bytes. `warpmesh/_native.pyi` declares what is here.

// Only an interpreter has the symbols that this needs, so it cannot be linked as a test.
#![cfg(not(test))]

mod array;
mod bundled;
mod error;
mod isa;
mod kernel;
mod network;
mod options;
mod outcome;
mod unit;
mod worker;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bundled::{attention, gemm},
        isa::{constants, opcode, pack},
        kernel::Kernel,
        network::Network,
        options::{Compilation, Machine, Simulation},
        unit::Unit,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
