//! The folder that goes into someone else's design. Its fixed files are under `export/`, beside `src/`.

mod header;
mod ipxact;
mod manual;
mod ports;
mod register_map;
mod registers;
mod systemrdl;

use std::path::PathBuf;

use warpmesh_isa::Config;
use warpmesh_isa::map::signature::{MAJOR, MINOR};
use warpmesh_unit::TOP;

use crate::Error;

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../export/", $path)))),*]
    };
}

const SOC_REQUIREMENTS: [&str; 2] =
    [include_str!("../../export/soc/requirements.txt"), include_str!("../../requirements.txt")];

/// Longer names are cut short or refused by some tools and file systems.
const LONGEST_PREFIX: usize = 64;

/// The name of the top module, and so of its files: `warpmesh`, or `PREFIX_warpmesh`. The names of all other modules
/// start with it, so units with different prefixes can share a design.
pub fn top_module(prefix: Option<&str>) -> Result<String, Error> {
    let Some(prefix) = prefix else { return Ok(TOP.into()) };
    let is_name = prefix.starts_with(|first: char| first.is_ascii_alphabetic())
        && prefix.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_name || prefix.len() > LONGEST_PREFIX {
        let rule = format!("start with a letter, and have at most {LONGEST_PREFIX} ASCII letters, digits and `_`");
        return Err(Error::Refused(format!("the prefix `{prefix}` is refused: it must {rule}")));
    }
    Ok(format!("{}_{TOP}", prefix.trim_end_matches('_')))
}

/// That of the core file and the IP-XACT component, which is the VERSION register's.
fn version() -> String {
    format!("{MAJOR}.{MINOR}")
}

/// The Verilog with its descriptions, the host's driver, the bench and the tools' files, each beside its path. The
/// same arguments always give the same bytes. See [`top_module`] for `prefix`.
pub fn export(config: &Config, prefix: Option<&str>) -> Result<Vec<(PathBuf, String)>, Error> {
    let top = top_module(prefix)?;
    let design = warpmesh_unit::export_as(config, &top);
    let axi = warpmesh_unit::export_axi(&design);
    let fill_in = |text: &str| text.replace("@TOP@", &top).replace("@VERSION@", &version());
    let generated = [
        (format!("{top}.core").into(), fill_in(include_str!("../../export/warpmesh.core"))),
        (format!("{top}.rdl").into(), systemrdl::describe(config, &top)),
        (format!("{top}.xml").into(), ipxact::describe(config, &top, &axi)),
        ("ports.md".into(), ports::describe(config, &design)),
        ("registers.md".into(), registers::describe(config)),
        ("commands.md".into(), manual::commands()),
        ("config.toml".into(), config.to_toml()),
        ("driver/warpmesh_registers.h".into(), header::text()),
        ("soc/requirements.txt".into(), SOC_REQUIREMENTS.concat()),
        ("soc/parts.json".into(), crate::synth::catalogue()),
        (format!("{top}.vlt").into(), warpmesh_unit::WAIVERS.replace(TOP, &top)),
        (format!("{top}.v").into(), design.verilog),
        (format!("{}.v", axi.top).into(), axi.verilog),
    ];
    let fixed = files![
        "README.md",
        "bench/driver.py",
        "bench/products.py",
        "bench/recovery.py",
        "bench/requirements.txt",
        "bench/rules.py",
        "bench/run.py",
        "bench/system.py",
        "driver/warpmesh.c",
        "driver/warpmesh.h",
        "linux/warpmesh.dtsi",
        "linux/warpmesh_uio.c",
        "linux/warpmesh_uio.h",
        "soc/boards.py",
        "soc/build.py",
        "soc/firmware.py",
        "soc/firmware/board.c",
        "soc/firmware/board.h",
        "soc/firmware/main.c",
        "soc/gateware.py",
        "soc/simulation.py",
        "soc/tools.py",
        "soc/warpmesh_core.py",
        "vivado/build.tcl",
        "vivado/timing.xdc",
    ];
    Ok(generated.into_iter().chain(fixed.map(|(path, text)| (path.into(), fill_in(text)))).collect())
}
