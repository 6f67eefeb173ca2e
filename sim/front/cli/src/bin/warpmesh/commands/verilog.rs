//! `warpmesh verilog`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::Status;
use crate::folder::{Folder, Kind};
use crate::options::Configuration;
use crate::output::Outputs;
use crate::terminal::say;

/// Write the unit as Verilog, with its descriptions, a C driver, a cocotb bench and files for FPGA tools
#[derive(Args)]
#[command(after_help = "Example:\n  warpmesh verilog --config fpga-small --out unit")]
pub struct Arguments {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    /// Call the top module NAME_warpmesh, and the others likewise, so that several units can share a design
    #[arg(long, value_name = "NAME")]
    pub prefix: Option<String>,

    #[command(flatten)]
    pub configuration: Configuration,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let (config, prefix) = (arguments.configuration.resolve()?, arguments.prefix.as_deref());
    let (top, files) = (warpmesh::fpga::top_module(prefix)?, warpmesh::export(&config, prefix)?);
    let marks = [&format!("{top}.v"), "registers.md", "driver/warpmesh.h"];
    let kind = Kind { name: &format!("export of `{top}`"), option: "--out", marks: &marks };
    Folder::check(&arguments.out, files, &kind)?.write(&mut Outputs::sparing(&arguments.configuration.config))?;
    say!("wrote {top}.v to {}; the README.md there lists what comes with it", arguments.out.display());
    Ok(Status::Success)
}
