//! `warpmesh verilog`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;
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
    let (top, mut files) = (warpmesh::fpga::top_module(prefix)?, warpmesh::export(&config, prefix)?);
    // What is already right is left alone, so an export can be made again from its own `config.toml`.
    files.retain(|(name, text)| !fs::read(arguments.out.join(name)).is_ok_and(|old| old == text.as_bytes()));
    if !is_export_of(&arguments.out, &top) {
        spare_others(&arguments.out, &top, &files)?;
    }
    Outputs::sparing(&arguments.configuration.config).write_folder(&arguments.out, &files)?;
    say!("wrote {top}.v to {}; the README.md there lists what comes with it", arguments.out.display());
    Ok(Status::Success)
}

/// The Verilog alone does not show this, since it is also copied into users' own folders.
fn is_export_of(folder: &Path, top: &str) -> bool {
    [&format!("{top}.v"), "registers.md", "driver/warpmesh.h"].iter().all(|name| folder.join(name).is_file())
}

/// An export has names as common as `README.md`, which in any other folder belong to the user.
fn spare_others(folder: &Path, top: &str, files: &[(PathBuf, String)]) -> Result<()> {
    if let Some(path) = files.iter().map(|(name, _)| folder.join(name)).find(|path| path.is_file()) {
        bail!(
            "cannot write {}: it exists, and the folder is not an earlier export of `{top}`; give `--out` a new folder",
            path.display()
        );
    }
    Ok(())
}
