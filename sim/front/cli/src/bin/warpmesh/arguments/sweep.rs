//! The arguments of `sweep`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Engine, count};

/// Run a grid of configurations and workloads, and write a table and a page of plots
#[derive(Args)]
#[command(after_help = r#"Examples:
  warpmesh sweep grid.toml --out results
  warpmesh sweep grid.toml --out results --slurm --sbatch=--time=2:00:00

A grid, in which each list is an axis:
  [[config]]
  base = "virgo-fp32"
  dim = [4, 8, 16]

  [[workload]]
  gemm = ["64x64x64", "256x256x256"]
  activation = ["none", "swish"]"#)]
pub struct Sweep {
    /// The grid
    #[arg(value_name = "FILE.toml")]
    pub file: PathBuf,

    /// The folder for results.csv and index.html. Points that are finished there are not run again
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    /// Run this many points at a time [default: one on each core]
    #[arg(short, long, value_name = "N", conflicts_with = "slurm")]
    pub jobs: Option<NonZeroUsize>,

    /// Run the points as a Slurm job array, and wait for it
    #[arg(long)]
    pub slurm: bool,

    /// Pass an option to sbatch, as in --sbatch=--partition=long; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    pub sbatch: Vec<OsString>,

    /// Use this engine for every point, whatever the grid says
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,

    /// Likewise, this seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Likewise, this limit
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_cycles: Option<u64>,
}
