//! `warpmesh verilog`

use std::path::Path;

use anyhow::Result;

use crate::Status;
use crate::arguments::Verilog;
use crate::commands::cc::device_files;
use crate::output::Outputs;
use crate::terminal::say;

pub fn execute(arguments: &Verilog) -> Result<Status> {
    let (config, prefix) = (arguments.configuration.resolve()?, arguments.prefix.as_deref());
    let mut files = warpmesh_fpga::export(&config, prefix)?;
    files.extend(device_files(&config, Path::new("device"))?);
    files.push(("gemmini_params.h".into(), warpmesh_sw::gemmini_params(&config)));
    Outputs::default().write_folder(&arguments.out, &files)?;
    let top = warpmesh_fpga::top_module(prefix)?;
    say!("wrote {top}.v to {}; the README.md there lists what comes with it", arguments.out.display());
    Ok(Status::Success)
}
