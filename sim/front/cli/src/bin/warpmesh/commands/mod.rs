//! One module for each command. Each checks all its inputs and outputs before it starts anything slow.
//!
//! The doc comments on their arguments are the text of `--help`.

pub mod attention;
pub mod cache;
pub mod cc;
pub mod doctor;
pub mod gemm;
pub mod infer;
pub mod opencl;
pub mod regress;
pub mod run;
pub mod sweep;
pub mod synth;
pub mod verilog;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::options::Configuration;

/// A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster
#[derive(Parser)]
#[command(name = "warpmesh", version, args_override_self = true, after_help = EXIT_STATUSES)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUSES: &str = "Exit status:
  0  success
  1  the program failed, hung, gave a wrong result or drew a finding
  2  bad usage, bad input or a missing tool";

#[derive(Subcommand)]
pub enum Command {
    Gemm(gemm::Arguments),
    Attention(attention::Arguments),
    Infer(infer::Arguments),
    Run(run::Arguments),
    Cc(cc::Arguments),
    Verilog(verilog::Arguments),
    Synth(synth::Arguments),
    Regress(regress::Arguments),
    Opencl(opencl::Arguments),
    Sweep(sweep::Arguments),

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
        action: cache::Action,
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
