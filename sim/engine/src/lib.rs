//! What the cores and a matrix unit share: the [`Engine`] trait, whose requests and responses mirror the unit's
//! Verilog ports, and [`MainMemory`].
//!
//! This crate knows neither the cores nor any engine.

mod memory;
mod operands;
mod ports;

pub use memory::{MainMemory, Unmapped};
pub use operands::OperandRegisters;
pub use ports::{Activity, Divergence, Engine, Line, RegisterWrite, Requests, Responses, SharedAccess};
