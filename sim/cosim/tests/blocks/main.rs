//! The unit's blocks, each tested as exported Verilog.

mod arith;
mod arith_bench;
mod arith_reference;
mod arith_stimulus;
mod mesh;

/// `usual`, or `long` when the environment variable `WARPMESH_LONG` is 1.
fn scaled(usual: usize, long: usize) -> usize {
    if std::env::var_os("WARPMESH_LONG").is_some_and(|value| value == "1") { long } else { usual }
}
