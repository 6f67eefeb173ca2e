//! `warpmesh verilog`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::Status;
use crate::arguments::Verilog;
use crate::output::Outputs;
use crate::terminal::say;

pub fn execute(arguments: &Verilog) -> Result<Status> {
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
