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

/// `usual`, or `long` when the environment variable `WARPMESH_LONG` is 1.
fn scaled(usual: usize, long: usize) -> usize {
    if std::env::var_os("WARPMESH_LONG").is_some_and(|value| value == "1") { long } else { usual }
}
