//! Run-time widths, primitives and Verilog export for rust-hdl.

mod design;

pub use design::{Design, Direction, Port, Replicated};
