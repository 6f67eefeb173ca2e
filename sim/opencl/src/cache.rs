//! Files that are named by a hash of all that went into them. Each appears by rename, so it is whole or absent.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use crate::Error;

/// A digest of `parts`, fit for a file name.
pub fn key<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes());
        hasher.update(part);
    }
    format!("{:032x}", hasher.digest128())
}

/// The folder of OpenCL's files within warpmesh's cache.
pub fn open(cache: &Path) -> Result<PathBuf, Error> {
    let folder = std::path::absolute(cache.join("opencl")).map_err(Error::at(cache))?;
    fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
    Ok(folder)
}

pub fn store(folder: &Path, name: &str, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(contents)?;
        file.persist(folder.join(name)).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::at(folder))
}
