//! The files that users name: settings and programs. Every error names the file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, bail, ensure};
use crate::{MachineError, Monitor, Program, Settings};

const MAX_TOML_BYTES: u64 = 1 << 20;
const MAX_ELF_BYTES: u64 = 1 << 30;

/// Reads a file or a pipe of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata().ok().filter(|it| it.is_file()).map_or(0, |it| it.len());
        ensure!(size <= limit, Size, "it has {size} bytes, and the limit is {limit}");
        let mut bytes = Vec::new();
        ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, Size, "it has more than {limit} bytes");
        Ok(bytes)
    };
    read().map_err(|cause| Error::in_file(path, cause))
}

/// The text of a TOML file.
pub fn read_toml(path: &Path) -> Result<String> {
    let wrong = |_| Error::in_file(path, Error::Value("TOML must be saved as UTF-8".into()));
    // Text that is copied from a web page has no-break spaces, which mean nothing else here.
    Ok(String::from_utf8(read(path, MAX_TOML_BYTES)?).map_err(wrong)?.replace('\u{A0}', " "))
}

/// The settings of a preset, or of a file, whose path starts from `folder`.
pub fn settings(name: &Path, folder: &Path, monitor: &mut dyn Monitor) -> Result<Settings> {
    let path = &folder.join(name);
    match Settings::preset(&name.to_string_lossy()) {
        Err(_) if path.exists() || name.extension().is_some() || name.components().count() > 1 => {
            let text = read_toml(path)?;
            if text.trim().is_empty() {
                monitor.note(&format!("{} is empty, so the default preset is used", path.display()));
            }
            Settings::from_toml(&text).map_err(|cause| Error::in_file(path, cause))
        }
        preset => Ok(preset?),
    }
}

/// The program in a file that is not named as a source is, and that file's bytes.
pub fn read_program(path: &Path) -> Result<(Program, Vec<u8>)> {
    let elf = read(path, MAX_ELF_BYTES)?;
    match Program::parse(&elf) {
        Err(MachineError::NotElf) => {
            bail!(Value, "{} is neither an ELF file nor named as a source is (.c, .cpp or .S)", path.display())
        }
        other => Ok((other.map_err(|cause| Error::in_file(path, cause))?, elf)),
    }
}
