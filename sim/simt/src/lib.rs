//! RISC-V processors that drive a matrix unit: the timed SIMT [`Cluster`], and the RV64 [`Hart`] for Gemmini's
//! programs.
//!
//! A [`Processor`] uses main memory directly. For everything else it makes [`warpmesh_engine::Requests`] and is handed
//! [`warpmesh_engine::Responses`], so it does not know which engine serves the unit. It does no input or output, and
//! knows nothing of ELF files.

mod cluster;
mod fault;
mod hart;
mod lanes;
mod processor;
mod riscv;

pub use cluster::Cluster;
pub use fault::{Access, Fault, FaultKind};
pub use hart::{Hart, Htif};
pub use processor::{Activity, CoreEvent, Journal, Processor, Site, State};
