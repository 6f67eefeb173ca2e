//! RISC-V processors that drive a matrix unit: the timed SIMT [`Cluster`], and the RV64 [`Hart`] for Gemmini's
//! programs.
//!
//! A [`Processor`] uses main memory's contents directly, and pays for them through its caches. For everything else it
//! makes [`warpmesh_engine::Requests`] and is handed [`warpmesh_engine::Responses`], so it does not know which engine
//! serves the unit. It does no input or output, and knows nothing of ELF files.

mod cache;
mod calls;
mod cluster;
mod cycle_counts;
mod event;
mod fault;
mod hart;
mod inspect;
mod journal;
mod lanes;
mod processor;
mod riscv;
mod stack;
mod stall;

pub use cache::L1_LINE_BYTES;
pub use calls::Site;
pub use cluster::{Cluster, Departure, Exchange, Group, Request};
pub use cycle_counts::WarpCycles;
pub use event::{AccessKind, CoreEvent, Detail, Operands, Operation, PerLane};
pub use fault::{Access, Fault, FaultKind};
pub use hart::{Hart, Htif};
pub use inspect::{Inspect, LanesAt, NextAccess, Position, Register};
pub use journal::{Journal, RegionMark, Traffic};
pub use processor::{Activity, Processor, State};
pub use riscv::{LoadIdiom, Operations};
pub use stack::Stack;
pub use stall::Stall;
