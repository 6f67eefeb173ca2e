//! The arguments of `synth`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use warpmesh::fpga::Family;

use super::Configuration;

/// Synthesise the unit for an FPGA, and on an ECP5 also place and route it
#[derive(Args)]
#[command(after_help = "Example:\n  warpmesh synth --target ecp5 --config fpga-small --report ecp5.json")]
pub struct Synth {
    /// The Xilinx 7 series, or the Lattice ECP5
    #[arg(long, value_name = "xc7|ecp5")]
    pub target: Family,

    /// The FPGA that the design must fit [default: XC7A200T or LFE5U-85F]
    #[arg(long, value_name = "NAME")]
    pub part: Option<String>,

    /// Stop after synthesis, and finish that even if the design is too big
    #[arg(long)]
    pub no_route: bool,

    /// Build every memory from LUTs. An xc7 netlist can then be simulated with the models that `--out` keeps
    #[arg(long)]
    pub no_block_ram: bool,

    /// The ECP5's speed grade [default: 6, the slowest]
    #[arg(long, value_name = "6|7|8", value_parser = value_parser!(u8).range(6..=8))]
    pub speed_grade: Option<u8>,

    /// Seed of the placer [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(i32::MAX)))]
    pub seed: Option<u32>,

    /// Write the figures of every block and the critical path, also when the design is too big
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,

    /// Keep the script, the netlists and the logs in this folder
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub configuration: Configuration,
}
