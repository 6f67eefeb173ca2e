//! Keeps the objects of bundled sources, which are the same from build to build, in the user's cache folder.
//!
//! A file appears whole, by a rename, and ends with its checksum, so any number of builds may share the folder. The
//! cache only saves time: where it is missing, damaged or read-only, the source is compiled.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_128;

/// The place of one object.
pub(crate) struct Entry(PathBuf);

impl Entry {
    /// The entry for all that `recipe` says and for the present versions of `tools`, if the user has a cache folder.
    pub fn new(recipe: &str, tools: &[&Path]) -> Option<Self> {
        let folder = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?;
        let version = |tool: &&Path| fs::metadata(tool).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        let versions: Vec<_> = tools.iter().map(version).collect::<Option<_>>()?;
        let key = xxh3_128(format!("{recipe} {versions:?}").as_bytes());
        Some(Self(base.join(format!("warpmesh/objects/{key:032x}"))))
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let file = fs::read(&self.0).ok()?;
        let (object, checksum) = file.split_last_chunk()?;
        (xxh3_128(object).to_le_bytes() == *checksum).then(|| object.into())
    }

    pub fn write(&self, object: &[u8]) -> io::Result<()> {
        let folder = self.0.parent().expect("an entry is in a folder");
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&[object, &xxh3_128(object).to_le_bytes()].concat())?;
        file.persist(&self.0).map(drop).map_err(|it| it.error)
    }
}
