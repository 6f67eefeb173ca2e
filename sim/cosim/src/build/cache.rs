//! A folder of built files, named by a hash of all that went into them, and shared safely between processes.
//!
//! ```text
//! models/NAME          a finished file, with a checksum of its contents appended (ELF readers ignore the tail)
//! models/locks/NAME    locked while NAME is being built; the system releases it when the builder dies
//! models/work/NAME+*/  where NAME is being built; any builder removes those whose lock is free
//! ```
//!
//! A file appears by rename, so a reader takes no lock and a read-only cache still serves what it has. A file that
//! fails its checksum counts as absent.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::Error;

const CHECKSUM_BYTES: usize = size_of::<u128>();

/// The user's cache folder: `$XDG_CACHE_HOME/warpmesh`, or else `~/.cache/warpmesh`.
pub fn cache_folder() -> Result<PathBuf, Error> {
    let absolute = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
    Ok(base.ok_or(Error::NoCache)?.join("warpmesh"))
}

/// A digest of `parts`, fit for a file name.
pub(super) fn key(parts: &[&str]) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes());
        hasher.update(part.as_bytes());
    }
    format!("{:032x}", hasher.digest128())
}

pub(super) struct Cache {
    root: PathBuf,
    models: PathBuf,
}

/// The sole right to build one file.
pub(super) struct Claim<'a> {
    cache: &'a Cache,
    destination: PathBuf,
    work: tempfile::TempDir,
    _lock: Lock,
}

pub(super) enum Entry<'a> {
    Present(PathBuf),
    Absent(Claim<'a>),
}

impl Cache {
    pub fn new(root: PathBuf) -> Result<Self, Error> {
        match path::absolute(root.join("models")) {
            Ok(models) => Ok(Self { root, models }),
            Err(cause) => Err(Error::Cache { folder: root, cause }),
        }
    }

    /// Finds the file `name`, or claims it. Calls `waiting` before it waits for another builder of the same file.
    pub fn entry(&self, name: &str, waiting: impl FnOnce()) -> Result<Entry<'_>, Error> {
        let destination = self.models.join(name);
        if is_whole(&destination) {
            return Ok(Entry::Present(destination));
        }
        let claim = || {
            let work = self.models.join("work");
            fs::create_dir_all(&work)?;
            fs::create_dir_all(self.models.join("locks"))?;
            self.sweep(&work)?;
            let lock = self.lock_file(name)?;
            match lock.0.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    lock.0.lock()?;
                }
                other => other?,
            }
            if is_whole(&destination) {
                return Ok(Entry::Present(destination));
            }
            // A fresh folder, because the compilers of a killed builder may still be writing to the old one.
            let work = tempfile::Builder::new().prefix(&format!("{name}+")).tempdir_in(work)?;
            Ok(Entry::Absent(Claim { cache: self, destination, work, _lock: lock }))
        };
        claim().map_err(|cause| self.error(cause))
    }

    pub fn error(&self, cause: io::Error) -> Error {
        let folder = self.root.clone();
        match cause.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Error::CacheReadOnly { folder },
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::CacheFull { folder },
            _ => Error::Cache { folder, cause },
        }
    }

    fn lock_file(&self, name: &str) -> io::Result<Lock> {
        File::options().create(true).append(true).open(self.models.join("locks").join(name)).map(Lock)
    }

    /// Removes what killed builders left. Whatever resists is tried again by the next build.
    fn sweep(&self, work: &Path) -> io::Result<()> {
        for folder in fs::read_dir(work)?.flatten() {
            if let Some((name, _)) = folder.file_name().to_string_lossy().rsplit_once('+')
                && let Ok(lock) = self.lock_file(name)
                && lock.0.try_lock().is_ok()
            {
                let _ = fs::remove_dir_all(folder.path());
            }
        }
        Ok(())
    }
}

/// A lock file. Closing it would not free the lock while a child that another thread is starting has a copy.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Claim<'_> {
    /// An empty folder to build in.
    pub fn folder(&self) -> &Path {
        self.work.path()
    }

    /// Writes a file into the folder.
    pub fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        fs::write(self.folder().join(name), text).map_err(|cause| self.cache.error(cause))
    }

    /// Blames a full disk for a tool's failure, if that is the cause. Verilator does not notice one: it leaves short
    /// files, and the compiler then reports nonsense.
    pub fn explain(&self, error: Error) -> Error {
        let Error::ToolFailed { output, .. } = &error else { return error };
        let reported = ["No space left on device", "Disk quota exceeded"].iter().any(|text| output.contains(text));
        let probe = self.write("probe", &" ".repeat(1 << 20));
        if reported || matches!(probe, Err(Error::CacheFull { .. })) {
            return self.cache.error(ErrorKind::StorageFull.into());
        }
        error
    }

    /// Moves the file `name` from the folder into the cache.
    pub fn publish(self, name: &str) -> Result<PathBuf, Error> {
        let built = self.folder().join(name);
        let seal = || {
            let checksum = xxh3_128(&fs::read(&built)?);
            File::options().append(true).open(&built)?.write_all(&checksum.to_le_bytes())?;
            fs::rename(&built, &self.destination)
        };
        seal().map_err(|cause| self.cache.error(cause))?;
        Ok(self.destination)
    }
}

fn is_whole(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| {
        let split = bytes.split_last_chunk::<CHECKSUM_BYTES>();
        split.is_some_and(|(contents, checksum)| xxh3_128(contents).to_le_bytes() == *checksum)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn read_only_and_full_disks_are_told_apart() {
        let cache = Cache::new("/cache".into()).unwrap();
        let error = |kind: ErrorKind| cache.error(kind.into());
        assert!(matches!(error(ErrorKind::PermissionDenied), Error::CacheReadOnly { .. }));
        assert!(matches!(error(ErrorKind::ReadOnlyFilesystem), Error::CacheReadOnly { .. }));
        assert!(matches!(error(ErrorKind::StorageFull), Error::CacheFull { .. }));
        assert!(matches!(error(ErrorKind::QuotaExceeded), Error::CacheFull { .. }));
        assert!(matches!(error(ErrorKind::NotADirectory), Error::Cache { .. }));
    }

    #[test]
    fn keys_tell_where_one_part_ends() {
        assert_ne!(key(&["ab", "c"]), key(&["a", "bc"]));
    }
}
