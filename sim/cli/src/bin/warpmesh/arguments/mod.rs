//! The command line. The doc comments here are the text of `--help`.

mod attention;
mod cc;
mod gemm;
mod opencl;
mod options;
mod regress;
mod run;
mod synth;
mod verilog;

use std::ffi::OsString;

use clap::{Args, Parser, Subcommand};

pub use self::attention::*;
pub use self::cc::*;
pub use self::gemm::*;
pub use self::opencl::*;
pub use self::options::*;
pub use self::regress::*;
pub use self::run::*;
pub use self::synth::*;
pub use self::verilog::*;

/// A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster
#[derive(Parser)]
#[command(name = "warpmesh", version, args_override_self = true, after_help = EXIT_STATUSES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUSES: &str = "Exit status:
  0  success
  1  the program failed, hung, gave a wrong result or drew a finding
  2  bad usage, bad input or a missing tool";

#[derive(Subcommand)]
pub enum Command {
    Gemm(Gemm),
    Attention(Attention),
    Run(Run),
    Cc(Cc),
    Verilog(Verilog),
    Synth(Synth),
    Regress(Regress),
    Opencl(Opencl),

    /// Print the resolved configuration as TOML
    #[command(after_help = "Example:\n  warpmesh config --set dim=16 --set element=bf16 > mine.toml")]
    Config(Configuration),

    /// Name the tools that are missing, and how to get them
    #[command(after_help = "Example:\n  warpmesh doctor")]
    Doctor,

    #[command(hide = true)]
    Sweep(Reserved),
}

/// Not implemented
#[derive(Args)]
pub struct Reserved {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}
