//! What the cores and a matrix unit share: the [`Engine`] trait, whose requests and responses mirror the unit's
//! Verilog ports, and [`MainMemory`], which an [`Interconnect`] shares between clusters.
//!
//! This crate knows neither the cores nor any engine.

mod bandwidth;
mod interconnect;
mod memory;
mod mesh_cycles;
mod page;
mod ports;

pub use bandwidth::Bandwidth;
pub use interconnect::Interconnect;
pub use memory::{MainMemory, Unmapped};
pub use mesh_cycles::MeshCycles;
pub use ports::{Activity, Divergence, Engine, Line, Lookahead, RegisterWrite, Requests, Responses, SharedAccess};
