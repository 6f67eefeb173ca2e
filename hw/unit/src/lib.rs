//! The warpmesh matrix unit in rust-hdl.
