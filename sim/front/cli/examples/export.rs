//! Builds a configuration, and exports it as the folder that `warpmesh verilog` writes.

use std::fs;

use warpmesh::Settings;

fn main() -> anyhow::Result<()> {
    let mut settings = Settings::preset("fpga-small")?;
    settings.set("dim=4")?;
    settings.set("element=bf16")?;
    // This derives the settings that depend on those, and refuses an impossible combination.
    let config = settings.resolve()?;

    let folder = tempfile::tempdir()?;
    for (name, text) in warpmesh::export(&config, Some("left"))? {
        let path = folder.path().join(&name);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }

    let verilog = fs::read_to_string(folder.path().join("left_warpmesh.v"))?;
    assert!(verilog.contains("module left_warpmesh"));
    println!("a {0}x{0} unit is {1} lines of Verilog", config.dim, verilog.lines().count());
    Ok(())
}
