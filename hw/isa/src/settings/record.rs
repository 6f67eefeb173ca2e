//! The settings that a program was compiled for, as its ELF file records them.
//!
//! Each generated header adds those that it gives away to the section [`SECTION`], as `KEY=VALUE` and a NUL.

use std::collections::BTreeSet;

use super::to_table;
use crate::Config;

/// The section's name.
pub const SECTION: &str = ".warpmesh.settings";

/// `KEY=VALUE`, as `--set` takes it, or nothing if there is no such setting.
pub fn entry(config: &Config, key: &str) -> Option<String> {
    let value = to_table(config).remove(key)?;
    Some(format!("{key}={}", value.as_str().map_or_else(|| value.to_string(), String::from)))
}

/// The entries of a `section` that `config` contradicts, each beside the configuration's own.
pub fn differences(section: &[u8], config: &Config) -> Vec<[String; 2]> {
    let text = String::from_utf8_lossy(section);
    let entries: BTreeSet<_> = text.split('\0').filter_map(|it| Some((it.split_once('=')?.0, it))).collect();
    let differs = |(key, recorded): (&str, &str)| {
        let own = entry(config, key).unwrap_or_else(|| format!("no setting `{}`", key.escape_debug()));
        (own != recorded).then(|| [recorded.escape_debug().to_string(), own])
    };
    entries.into_iter().filter_map(differs).collect()
}
