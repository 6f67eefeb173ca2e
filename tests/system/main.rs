//! Whole-system tests, which drive the `warpmesh` binary as a user would.
//!
//! They use the model engine wherever the hardware is not the point, and share a few hardware configurations, because
//! each one is a Verilator build. The long tests add more.

mod arbitrary;
mod attention;
mod bad_input;
#[allow(dead_code, reason = "the tests of the operators use the rest")]
#[path = "../onnx/builder.rs"]
mod builder;
mod check;
mod clusters;
mod computed;
mod convolution;
mod diagnostics;
mod energy;
mod export;
mod files;
mod gdb;
mod gemm;
mod generator;
mod infer;
mod install;
mod large;
mod layers;
mod lines;
mod lockstep;
mod manual;
mod matrix;
mod memory;
mod opencl;
mod outputs;
mod packaging;
mod profile;
mod recorded_settings;
mod regress;
mod run;
mod soc;
mod stack;
mod support;
mod sweep;
mod synth;
mod typed;
mod utilisation;
mod virgo;
mod waveform;
