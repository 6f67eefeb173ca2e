//! The unit's blocks, each tested as exported Verilog.

mod accumulator;
mod arith;
mod bench;
mod command_port;
mod decoder;
mod execute_engine;
mod load_engine;
mod mesh;
mod queue;
mod scratchpad;
mod store_engine;
mod tracker;
mod transposer;
mod widths;
