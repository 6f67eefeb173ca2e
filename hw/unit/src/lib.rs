//! The warpmesh matrix unit in rust-hdl.

pub mod arith;
pub mod mesh;
