//! Builds device programs with the real compilers, and runs them on the cores with the reference model as their unit.

mod activations;
mod attention;
mod conv;
mod driver;
mod gemm;
mod gemm_options;
mod harness;
mod headers;
mod operators;
mod programs;
mod tiler;
