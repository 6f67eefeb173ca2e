//! One module for each command. Each checks all its inputs and outputs before it starts anything slow.

pub mod attention;
pub mod cache;
pub mod cc;
pub mod doctor;
pub mod gemm;
pub mod opencl;
pub mod regress;
pub mod run;
pub mod sweep;
pub mod synth;
pub mod verilog;
