//! The arguments of `verilog`.

use std::path::PathBuf;

use clap::Args;

use super::Configuration;

/// Write the unit as Verilog, with its description, a C driver, a cocotb bench and a Vivado script
#[derive(Args)]
#[command(after_help = "Example:\n  warpmesh verilog --config fpga-small --out unit")]
pub struct Verilog {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    /// Call the top module NAME_warpmesh, and the others likewise, so that several units can share a design
    #[arg(long, value_name = "NAME")]
    pub prefix: Option<String>,

    #[command(flatten)]
    pub configuration: Configuration,
}
