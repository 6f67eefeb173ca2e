//! The warpmesh matrix unit under Verilator.
