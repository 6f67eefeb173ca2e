//! The unit's blocks, each tested as exported Verilog.

mod accumulator;
mod arith;
mod arith_bench;
mod arith_reference;
mod arith_stimulus;
mod bench;
mod bench_dma;
mod bench_local;
mod bench_record;
mod command_port;
mod decoder;
mod decoder_refusals;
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
