//! What the cores and a matrix unit share: the [`Engine`] trait, whose requests and responses mirror the unit's
//! Verilog ports, and [`MainMemory`], which an [`Interconnect`] shares between clusters. An engine learns when its
//! transfers end through that memory's [`DmaPort`].
//!
//! This crate knows neither the cores nor any engine.

mod dma;
mod interconnect;
mod memory;
mod mesh_cycles;
mod page;
mod ports;

pub use dma::{Direction, DmaPort};
pub use interconnect::Interconnect;
pub use memory::{MainMemory, Unmapped};
pub use mesh_cycles::MeshCycles;
pub use ports::{
    Activity, CYCLE_NS, Divergence, Engine, Line, LocalMemory, Lookahead, RegisterWrite, Requests, Responses,
    SharedAccess, SignalSink,
};
pub use warpmesh_memory::{Answer, Request, RequestQueue};
