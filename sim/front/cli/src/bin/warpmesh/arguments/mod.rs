//! The command line. The doc comments here are the text of `--help`.

mod attention;
mod cc;
mod gemm;
mod opencl;
mod options;
mod regress;
mod run;
mod sweep;
mod synth;
mod verilog;

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

pub use self::attention::*;
pub use self::cc::*;
pub use self::gemm::*;
pub use self::opencl::*;
pub use self::options::*;
pub use self::regress::*;
pub use self::run::*;
pub use self::sweep::*;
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
    Sweep(Sweep),

    /// Print the resolved configuration as TOML
    #[command(after_help = "Example:\n  warpmesh config --set dim=16 --set element=bf16 > mine.toml")]
    Config(Configuration),

    /// Name the tools that are missing or too old, and how to get them
    #[command(after_help = "Example:\n  warpmesh doctor")]
    Doctor,

    /// List or remove the simulators and the objects that earlier runs built
    #[command(after_help = "Examples:\n  warpmesh cache list\n  warpmesh cache clear")]
    Cache {
        #[arg(value_enum, ignore_case = true, default_value = "list")]
        action: CacheAction,
    },

    /// Print a script with which a shell completes commands and options
    #[command(after_help = "Example:\n  warpmesh completions bash > warpmesh.bash && source warpmesh.bash")]
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: Shell,
    },

    #[command(name = warpmesh_sweep::slurm::ELEMENT_COMMAND, hide = true)]
    SweepElement {
        batch: PathBuf,
    },

    #[command(name = crate::interrupt::ENDING, hide = true)]
    Ending {
        signal: i32,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CacheAction {
    /// Print each entry with its size and age
    List,
    /// Remove them all; what is needed is built again
    Clear,
}
