//! Lists the files under `device/` that the crate embeds, so that adding one takes no change to the Rust.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=device");
    let mut list = String::new();
    // Templates are parts of generated files.
    for entry in WalkDir::new("device").sort_by_file_name().into_iter().filter_entry(|it| it.file_name() != "templates")
    {
        let entry = entry?;
        let is_an_editors = entry.file_name().to_str().is_none_or(|it| it.starts_with(['.', '#']) || it.ends_with('~'));
        if entry.file_type().is_file() && !is_an_editors {
            let name = entry.path().strip_prefix("device")?;
            list +=
                &format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/device/\", {name:?}))),\n");
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), format!("&[\n{list}]"))?)
}
