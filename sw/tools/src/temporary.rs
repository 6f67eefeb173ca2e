//! Temporary files and folders that do not outlast a process for long, even one that is killed outright.
//!
//! ```text
//! .warpmesh-XXXXXX.tmp    a file that is locked for as long as it is in use
//! warpmesh-XXXXXX         the folder that such a file stands for, if any
//! ```
//!
//! The system frees a lock when its holder dies, so [`clear_abandoned`] can tell what is in use, whichever process,
//! container or host is using it. On a file system that has no locks, nothing is cleared.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{self, Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags};
use tempfile::{Builder, NamedTempFile, TempPath};

const PREFIX: &str = ".warpmesh-";
const RANDOM_LETTERS: usize = 6;
const SUFFIX: &str = ".tmp";

/// The permissions of a new file, before the umask.
const FILE_MODE: u32 = 0o666;

/// A temporary folder that only its user may enter. It goes when it is dropped, or else when the next one is made
/// beside it after its process has died.
#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
    lock: NamedTempFile,
}

impl Scratch {
    /// An empty folder in the temporary folder.
    pub fn new() -> io::Result<Self> {
        Self::new_in(&tempfile::env::temp_dir())
    }

    /// An empty folder in `parent`.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        clear_abandoned(parent);
        loop {
            let lock = locked_file(&path::absolute(parent)?, 0o600)?;
            let folder = folder_of(lock.path()).expect("the name of a temporary file");
            match DirBuilder::new().mode(0o700).create(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|()| Self { folder, lock }),
            }
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Removes it now, for a process that will end without dropping it.
    pub fn remove(&self) {
        remove(self.lock.path(), &self.folder);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.lock.disable_cleanup(true);
        self.remove();
    }
}

/// A file that takes the place of another once it is whole. Until then it has no name, so nothing is left of it
/// however the process ends. Where the file system cannot do that, it has a name that [`clear_abandoned`] knows.
#[derive(Debug)]
pub struct Replacement {
    name: Option<TempPath>,
    file: File,
    destination: PathBuf,
}

impl Replacement {
    /// An empty file that is to become `destination`, which need not exist.
    pub fn new(destination: &Path) -> io::Result<Self> {
        let destination = path::absolute(destination)?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        match rustix::fs::open(parent(&destination)?, flags, Mode::from_raw_mode(FILE_MODE)).map(File::from) {
            Ok(file) if link_to(&file).exists() => Ok(Self { name: None, file, destination }),
            _ => Self::named(destination),
        }
    }

    fn named(destination: PathBuf) -> io::Result<Self> {
        let (file, name) = locked_file(parent(&destination)?, FILE_MODE)?.into_parts();
        Ok(Self { name: Some(name), file, destination })
    }

    /// What to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The name that it has for now, if it needs one.
    pub fn name(&self) -> Option<&Path> {
        self.name.as_deref()
    }

    /// Puts it in place, with the permissions of the file that was there.
    pub fn commit(self) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.destination) {
            self.file.set_permissions(old.permissions())?;
        }
        let link = |name: &Path| Ok(rustix::fs::linkat(CWD, link_to(&self.file), CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let name = match self.name {
            // A network's file system may report a full disk only now.
            Some(name) => self.file.sync_data().map(|()| name)?,
            // Only a rename can replace a file.
            None => {
                let _ = self.file.lock();
                names().make_in(parent(&self.destination)?, link)?.into_temp_path()
            }
        };
        name.persist(&self.destination).map_err(|failure| failure.error)
    }
}

/// Removes each [`Scratch`] and [`Replacement`] that a dead process of this user's left in `folder`. Whatever resists
/// is left for the next time.
pub fn clear_abandoned(folder: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if let Some(folder) = folder_of(&path)
            && path.symlink_metadata().is_ok_and(|it| it.is_file() && it.uid() == user)
            && let Ok(file) = File::options().write(true).open(&path)
            && file.try_lock().is_ok()
        {
            remove(&path, &folder);
        }
    }
}

/// The file goes last, since without it nothing would clear the folder.
fn remove(file: &Path, folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
        let _ = fs::remove_file(file);
    }
}

fn names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
    builder
}

/// The folder that `file` would stand for, if it has the name of a temporary file.
fn folder_of(file: &Path) -> Option<PathBuf> {
    let stem = file.file_name()?.to_str()?.strip_suffix(SUFFIX)?;
    let random = stem.strip_prefix(PREFIX)?;
    let is_ours = random.len() == RANDOM_LETTERS && random.bytes().all(|it| it.is_ascii_alphanumeric());
    is_ours.then(|| file.with_file_name(stem.trim_start_matches('.')))
}

fn locked_file(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    loop {
        // Only the kind is kept, because the message would name a file that the user never asked for.
        let new = names().permissions(Permissions::from_mode(mode)).tempfile_in(folder).map_err(|it| it.kind())?;
        let _ = new.as_file().lock();
        // Until it was locked, another process could take it for abandoned.
        if new.path().try_exists()? {
            return Ok(new);
        }
    }
}

fn parent(file: &Path) -> io::Result<&Path> {
    file.parent().ok_or(ErrorKind::IsADirectory.into())
}

fn link_to(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn count(folder: &Path) -> usize {
        folder.read_dir().unwrap().count()
    }

    #[test]
    fn only_what_is_ours_and_not_in_use_is_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let at = |name: &str| parent.path().join(name);
        let (live, partial) = (Scratch::new_in(parent.path()).unwrap(), Replacement::named(at("new")).unwrap());
        let users = [".warpmesh-config", ".warpmesh-my.own.tmp", "warpmesh-backup/notes"];
        for name in [".warpmesh-Dead01.tmp", ".warpmesh-Dead02.tmp", "warpmesh-Dead02/litter"].iter().chain(&users) {
            fs::create_dir_all(at(name).parent().unwrap()).unwrap();
            fs::write(at(name), "").unwrap();
        }

        drop(Scratch::new_in(parent.path()).unwrap());
        assert!(live.path().is_dir() && partial.name().unwrap().is_file());
        drop((live, partial));
        assert!(users.iter().all(|name| at(name).exists()));
        assert_eq!(count(parent.path()), users.len());
    }

    #[test]
    fn a_replacement_shows_only_once_it_is_committed() {
        let parent = tempfile::tempdir().unwrap();
        let path = parent.path().join("file");
        for start in [|path: &Path| Replacement::new(path), |path: &Path| Replacement::named(path.into())] {
            fs::write(&path, "old").unwrap();
            let (dropped, kept) = (start(&path).unwrap(), start(&path).unwrap());
            dropped.file().write_all(b"dropped").unwrap();
            kept.file().write_all(b"new").unwrap();
            drop(dropped);
            assert_eq!(fs::read(&path).unwrap(), b"old");
            kept.commit().unwrap();
            assert_eq!((fs::read(&path).unwrap(), count(parent.path())), (b"new".into(), 1));
        }
    }
}
