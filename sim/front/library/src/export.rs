//! The folder that `warpmesh verilog` writes.

use std::path::{Path, PathBuf};

use crate::{Config, Result};

/// The files of the operator library that the host's driver is built on.
const TILER: [&str; 5] = ["inline.h", "tile_cost.h", "tile_plan.h", "tile_walk.h", "tiler.h"];

/// The Verilog with all that comes with it, each file beside its path. A `prefix` starts the name of every module.
pub fn export(config: &Config, prefix: Option<&str>) -> Result<Vec<(PathBuf, String)>> {
    config.check()?;
    let mut files = warpmesh_fpga::export(config, prefix)?;
    files.extend(warpmesh_sw::tree_files(config).map(|(name, text)| (Path::new("device").join(name), text.into())));
    let tiler = warpmesh_sw::tree_files(config).filter_map(|(name, text)| {
        let name = name.strip_prefix("lib/warpmesh/").filter(|name| TILER.contains(name))?;
        Some((Path::new("driver").join(name), text.into()))
    });
    files.extend(tiler);
    files.push(("gemmini_params.h".into(), warpmesh_sw::gemmini_params(config)));
    Ok(files)
}
