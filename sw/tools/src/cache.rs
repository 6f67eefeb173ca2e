//! Built files, named by a hash of all that went into them, and shared safely between processes.
//!
//! ```text
//! NAMESPACE/NAME          a finished file, with a checksum of its contents appended (ELF readers ignore the tail)
//! NAMESPACE/locks/NAME    locked while NAME is being built; the system releases it when the builder dies
//! NAMESPACE/work/NAME+*/  where NAME is being built; any builder removes those whose lock is free
//! ```
//!
//! A file appears by rename, so a reader takes no lock and a read-only cache still serves what it has. A file that
//! fails its checksum counts as absent.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::{Error, Scratch, clear_abandoned};

const LOCKS: &str = "locks";
const WORK: &str = "work";

/// A digest of `parts`, fit for a file name.
pub fn key(parts: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes());
        hasher.update(part.as_ref());
    }
    format!("{:032x}", hasher.digest128())
}

/// A folder of [namespaces](Namespace). It is made when something is first put in it, and may be deleted at any time.
#[derive(Clone, Debug)]
pub struct Cache(PathBuf);

/// The files of one kind.
#[derive(Clone, Debug)]
pub struct Namespace {
    cache: Cache,
    folder: PathBuf,
}

/// What a namespace has under a name.
pub enum Entry<'a> {
    /// It is built, and has this path.
    Present(PathBuf),
    /// It is for the caller to build.
    Absent(Claim<'a>),
}

/// The sole right to build one entry.
pub struct Claim<'a> {
    cache: &'a Cache,
    destination: PathBuf,
    work: TempDir,
    _lock: Lock,
}

/// Something that is in a cache.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its namespace.
    pub namespace: String,
    /// Its name there.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// When it was built.
    pub built: SystemTime,
}

impl Cache {
    /// `$XDG_CACHE_HOME/warpmesh`, or else `~/.cache/warpmesh`.
    pub fn of_user() -> Result<Self, Error> {
        let absolute = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
        Ok(Self(base.ok_or(Error::NoCache)?.join("warpmesh")))
    }

    /// The cache in `folder`.
    pub fn at(folder: &Path) -> Result<Self, Error> {
        path::absolute(folder).map(Self).map_err(|cause| Error::Cache { folder: folder.into(), cause })
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The namespace with this name.
    pub fn namespace(&self, name: &str) -> Namespace {
        Namespace { cache: self.clone(), folder: self.0.join(name) }
    }

    /// All that is finished, in order of namespace and name.
    pub fn items(&self) -> Result<Vec<Item>, Error> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut items = Vec::new();
        for namespace in self.namespaces()? {
            for path in namespace.entries().map_err(|cause| self.error(cause))? {
                // Another process may be removing it.
                let Ok(built) = path.metadata().and_then(|it| it.modified()) else { continue };
                let files = WalkDir::new(&path).into_iter().filter_map(|file| file.ok()?.metadata().ok());
                let bytes = files.filter(|it| it.is_file()).map(|it| it.len()).sum();
                items.push(Item { namespace: name(&namespace.folder), name: name(&path), bytes, built });
            }
        }
        Ok(items)
    }

    /// Removes all that is finished, and what killed builders left. A build that is under way goes on.
    pub fn clear(&self) -> Result<(), Error> {
        let clear = |namespace: &Namespace| {
            for path in namespace.entries()? {
                // A folder that lost only some of its files would still count as whole.
                fs::create_dir_all(namespace.folder.join(WORK))?;
                let bin = Scratch::new_in(&namespace.folder.join(WORK))?;
                fs::rename(&path, bin.path().join("entry"))?;
                fs::remove_dir_all(bin.path())?;
            }
            namespace.remove_abandoned()
        };
        self.namespaces()?.iter().try_for_each(clear).map_err(|cause| self.error(cause))
    }

    /// Removes what killed builders left, as far as that can be done.
    pub fn clear_abandoned(&self) {
        self.namespaces().iter().flatten().for_each(|namespace| _ = namespace.remove_abandoned());
    }

    /// Blames the cache for `cause`.
    pub fn error(&self, cause: io::Error) -> Error {
        let folder = self.0.clone();
        match cause.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Error::CacheReadOnly { folder },
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::CacheFull { folder },
            _ => Error::Cache { folder, cause },
        }
    }

    fn namespaces(&self) -> Result<Vec<Namespace>, Error> {
        let folders = children(&self.0).map_err(|cause| self.error(cause))?.into_iter().filter(|it| it.is_dir());
        Ok(folders.map(|folder| Namespace { cache: self.clone(), folder }).collect())
    }
}

impl Namespace {
    /// Finds the entry `name`, or claims it. Calls `waiting` before it waits for another builder of the same entry.
    pub fn entry(&self, name: &str, waiting: impl FnOnce()) -> Result<Entry<'_>, Error> {
        let destination = self.folder.join(name);
        let is_present = || destination.is_dir() || self.read(name).is_some();
        if is_present() {
            return Ok(Entry::Present(destination));
        }
        let claim = || {
            fs::create_dir_all(self.folder.join(WORK))?;
            fs::create_dir_all(self.folder.join(LOCKS))?;
            self.remove_abandoned()?;
            let lock = self.lock_file(name)?;
            match lock.0.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    lock.0.lock()?;
                }
                other => other?,
            }
            if is_present() {
                return Ok(Entry::Present(destination.clone()));
            }
            // A fresh folder, because the compilers of a killed builder may still be writing to the old one.
            let work = TempDir::with_prefix_in(format!("{name}+"), self.folder.join(WORK))?;
            Ok(Entry::Absent(Claim { cache: &self.cache, destination: destination.clone(), work, _lock: lock }))
        };
        claim().map_err(|cause| self.cache.error(cause))
    }

    /// The contents of the file `name`, if it is there and whole.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let file = fs::read(self.folder.join(name)).ok()?;
        let (contents, checksum) = file.split_last_chunk()?;
        (xxh3_128(contents).to_le_bytes() == *checksum).then(|| contents.into())
    }

    /// Keeps `contents` as the file `name`, unless that is there already. Returns its path.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Error> {
        match self.entry(name, || ())? {
            Entry::Present(path) => Ok(path),
            Entry::Absent(claim) => claim.write(name, contents).and_then(|()| claim.publish(name)),
        }
    }

    fn entries(&self) -> io::Result<Vec<PathBuf>> {
        Ok(children(&self.folder)?.into_iter().filter(|it| !it.ends_with(LOCKS) && !it.ends_with(WORK)).collect())
    }

    fn lock_file(&self, name: &str) -> io::Result<Lock> {
        File::options().create(true).append(true).open(self.folder.join(LOCKS).join(name)).map(Lock)
    }

    /// Removes what killed builders left. Whatever resists is tried again by the next build.
    fn remove_abandoned(&self) -> io::Result<()> {
        clear_abandoned(&self.folder.join(WORK));
        for folder in children(&self.folder.join(WORK))? {
            if let Some((name, _)) = folder.file_name().unwrap_or_default().to_string_lossy().rsplit_once('+')
                && let Ok(lock) = self.lock_file(name)
                && lock.0.try_lock().is_ok()
            {
                let _ = fs::remove_dir_all(&folder);
            }
        }
        Ok(())
    }
}

/// What is in a folder, in order. One that does not exist is empty.
fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
    };
    paths.sort();
    Ok(paths)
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

    /// Blames the cache for `cause`.
    pub fn error(&self, cause: io::Error) -> Error {
        self.cache.error(cause)
    }

    /// Writes a file into the folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        fs::write(self.folder().join(name), contents).map_err(|cause| self.error(cause))
    }

    /// Blames a full disk for the failure of a tool that `said` this, if that is the cause. Verilator does not notice
    /// one: it leaves short files, and the compiler then reports nonsense.
    pub fn check_space(&self, said: &str) -> Result<(), Error> {
        let is_reported = ["No space left on device", "Disk quota exceeded"].iter().any(|text| said.contains(text));
        if is_reported || matches!(self.write("probe", vec![0; 1 << 20]), Err(Error::CacheFull { .. })) {
            return Err(self.error(ErrorKind::StorageFull.into()));
        }
        Ok(())
    }

    /// Makes the file `name`, from the folder, the entry.
    pub fn publish(self, name: &str) -> Result<PathBuf, Error> {
        let built = self.folder().join(name);
        let seal = || {
            let checksum = xxh3_128(&fs::read(&built)?);
            File::options().append(true).open(&built)?.write_all(&checksum.to_le_bytes())?;
            fs::rename(&built, &self.destination)
        };
        seal().map_err(|cause| self.error(cause))?;
        Ok(self.destination)
    }

    /// Makes the whole folder the entry.
    pub fn publish_folder(self) -> Result<PathBuf, Error> {
        fs::rename(self.folder(), &self.destination).map_err(|cause| self.error(cause))?;
        Ok(self.destination)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn read_only_and_full_disks_are_told_apart() {
        let cache = Cache("/cache".into());
        let error = |kind: ErrorKind| cache.error(kind.into());
        assert!(matches!(error(ErrorKind::PermissionDenied), Error::CacheReadOnly { .. }));
        assert!(matches!(error(ErrorKind::ReadOnlyFilesystem), Error::CacheReadOnly { .. }));
        assert!(matches!(error(ErrorKind::StorageFull), Error::CacheFull { .. }));
        assert!(matches!(error(ErrorKind::QuotaExceeded), Error::CacheFull { .. }));
        assert!(matches!(error(ErrorKind::NotADirectory), Error::Cache { .. }));
    }

    #[test]
    fn keys_tell_where_one_part_ends() {
        assert_ne!(key(["ab", "c"]), key(["a", "bc"]));
    }

    #[test]
    fn clearing_spares_a_build_that_is_under_way() {
        let folder = TempDir::new().unwrap();
        let cache = Cache::at(folder.path()).unwrap();
        let namespace = cache.namespace("things");
        let listed = || cache.items().unwrap().into_iter().map(|it| (it.name, it.bytes)).collect::<Vec<_>>();
        namespace.write("old", b"four").unwrap();
        let Entry::Absent(claim) = namespace.entry("new", || ()).unwrap() else { panic!("nothing has built it") };
        claim.write("part", "five!").unwrap();
        assert_eq!(listed(), [("old".into(), 4 + 16)]);

        cache.clear().unwrap();
        claim.publish_folder().unwrap();
        assert_eq!((listed(), namespace.read("old")), (vec![("new".into(), 5)], None));
    }
}
