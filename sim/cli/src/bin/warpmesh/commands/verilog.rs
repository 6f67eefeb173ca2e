//! `warpmesh verilog`

use anyhow::Result;

use crate::Status;
use crate::arguments::Verilog;
use crate::output::Outputs;
use crate::terminal::say;

pub fn execute(arguments: &Verilog) -> Result<Status> {
    let (config, prefix) = (arguments.configuration.resolve()?, arguments.prefix.as_deref());
    Outputs::default().write_folder(&arguments.out, &warpmesh::export(&config, prefix)?)?;
    let top = warpmesh_fpga::top_module(prefix)?;
    say!("wrote {top}.v to {}; the README.md there lists what comes with it", arguments.out.display());
    Ok(Status::Success)
}
