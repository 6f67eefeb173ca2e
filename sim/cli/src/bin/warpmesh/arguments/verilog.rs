//! The arguments of `verilog`.

use std::path::PathBuf;

use clap::Args;

use super::Configuration;

/// Write the unit as Verilog, with lint waivers, a port description and the C headers
#[derive(Args)]
#[command(after_help = "Example:\n  warpmesh verilog --config fpga-small --out unit")]
pub struct Verilog {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    #[command(flatten)]
    pub configuration: Configuration,
}
