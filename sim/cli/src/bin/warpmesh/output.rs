//! Output files. Each is checked before the work starts, and written aside and renamed once it is done, so that a
//! failure or an interrupt leaves the old file whole.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::interrupt;

/// The outputs of one command, no two of which may be the same file.
#[derive(Default)]
pub struct Outputs {
    taken: Vec<PathBuf>,
    any: bool,
}

impl Outputs {
    /// Outputs that may not replace any of `inputs` either.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self { taken: inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect(), any: false }
    }

    /// Checks that `path` can be written, and leaves nothing behind.
    pub fn claim(&mut self, path: &Path) -> Result<Output> {
        let output = Output::check(path).with_context(|| format!("cannot write {}", path.display()))?;
        if let Some(file) = &output.file {
            ensure!(!self.taken.contains(file), "cannot write {}: the command names this file twice", path.display());
            self.taken.push(file.clone());
        }
        self.any = true;
        Ok(output)
    }

    /// [`Self::claim`] for an option that may not have been given.
    pub fn claim_if(&mut self, path: Option<&PathBuf>) -> Result<Option<Output>> {
        path.map(|path| self.claim(path)).transpose()
    }

    /// Whether anything has been claimed.
    pub fn any(&self) -> bool {
        self.any
    }

    /// Writes texts at their paths under `folder`, which is made if need be. All are checked before any is written.
    pub fn write_folder(&mut self, folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
        let mut claimed = Vec::new();
        for (name, text) in files {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(folder);
            fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
            claimed.push((self.claim(&path)?, text));
        }
        claimed.iter().try_for_each(|(output, text)| output.write(|out| out.write_all(text.as_bytes())))
    }
}

/// A file that is yet to be written.
pub struct Output {
    /// As the user typed it.
    path: PathBuf,
    /// The regular file to replace, past any links. A device or a pipe has none, and is written in place.
    file: Option<PathBuf>,
}

impl Output {
    fn check(path: &Path) -> Result<Self> {
        let file = match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            // /dev/stdout may lead to a regular file that the caller holds open.
            Ok(found) if !found.is_file() || path.parent().is_some_and(is_descriptors) => {
                return Ok(Self { path: path.into(), file: None });
            }
            Ok(_) => File::options().append(true).open(path).and_then(|_| path.canonicalize())?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { bail!(error) };
                ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "it names a folder");
                folder.canonicalize().with_context(|| format!("the folder {}", folder.display()))?.join(name)
            }
            Err(error) => bail!(error),
        };
        aside(&file)?;
        Ok(Self { path: path.into(), file: Some(file) })
    }

    /// Whether the name ends in `.npy`.
    pub fn is_npy(&self) -> bool {
        is_npy(&self.path)
    }

    /// Where work files as large as this output belong.
    pub fn folder(&self) -> PathBuf {
        self.file.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, PathBuf::from)
    }

    /// Replaces the file with `value` as JSON.
    pub fn write_json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.write(|out| serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and(writeln!(out)))
    }

    /// Replaces the file with what `fill` writes.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write_to = |file: &File| {
            let mut out = BufWriter::new(file);
            fill(&mut out).and_then(|()| out.flush())
        };
        let result = match &self.file {
            None => File::options().append(true).open(&self.path).and_then(|device| write_to(&device)),
            Some(file) => aside(file).and_then(|new| {
                let litter = new.path().to_owned();
                let _undo = interrupt::undo_if_stopped(move || drop(fs::remove_file(litter)));
                write_to(new.as_file())?;
                if let Ok(old) = fs::metadata(file) {
                    new.as_file().set_permissions(old.permissions())?;
                }
                new.persist(file).map(drop).map_err(|failure| failure.error)
            }),
        };
        result.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Whether the name ends in `.npy`, in any letter case.
pub fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("npy"))
}

fn is_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev") || folder == Path::new("/dev/fd")
}

fn aside(file: &Path) -> io::Result<NamedTempFile> {
    let folder = file.parent().expect("an absolute path with a name");
    // Only the kind is kept, because the message would name a file that the user never asked for.
    let new =
        tempfile::Builder::new().prefix(".warpmesh-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    new.map_err(|error| error.kind().into())
}
