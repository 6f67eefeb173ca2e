//! Output files. Each is checked before the work starts, and written aside and renamed once it is done, so that a
//! failure or an interrupt leaves the old file whole. One that cannot be written does not keep the others from being.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use warpmesh_tools::{Replacement, clear_abandoned};

use crate::interrupt::{self, Undo};

/// The outputs that could not be written.
#[derive(Default)]
pub struct Failures(Vec<anyhow::Error>);

impl Failures {
    /// Keeps the error of a write for later, so that the next can be tried.
    pub fn note(&mut self, written: Result<()>) {
        self.0.extend(written.err());
    }

    /// `result` if all was written, and otherwise an error that has a line for each failure.
    pub fn or<T>(self, result: Result<T>) -> Result<T> {
        if self.0.is_empty() {
            return result;
        }
        let lines: Vec<_> = result.err().iter().chain(&self.0).map(|error| format!("{error:#}")).collect();
        bail!(lines.join("\nerror: "))
    }
}

/// The outputs of one command, no two of which may be the same file.
#[derive(Default)]
pub struct Outputs {
    taken: Vec<PathBuf>,
    /// Those that have been cleared of what killed runs left.
    folders: Vec<PathBuf>,
    any: bool,
}

impl Outputs {
    /// Outputs that may not replace any of `inputs` either.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self { taken: inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect(), ..Self::default() }
    }

    /// Checks that `path` can be written, and leaves nothing behind.
    pub fn claim(&mut self, path: &Path) -> Result<Output> {
        let output = Output::check(path).with_context(|| cannot_write(path))?;
        if let Some(file) = &output.file {
            self.ensure_untaken(file, path)?;
            if !self.folders.contains(&output.folder()) {
                clear_abandoned(&output.folder());
                self.folders.push(output.folder());
            }
            self.taken.push(file.clone());
        }
        self.any = true;
        Ok(output)
    }

    /// Refuses a file that is an input or an output already.
    pub fn ensure_free(&self, path: &Path) -> Result<()> {
        resolve(path).map_or(Ok(()), |file| self.ensure_untaken(&file, path))
    }

    fn ensure_untaken(&self, file: &PathBuf, path: &Path) -> Result<()> {
        ensure!(!self.taken.contains(file), "cannot write {}: the command names this file twice", path.display());
        Ok(())
    }

    /// [`Self::claim`] for an option that may not have been given.
    pub fn claim_if(&mut self, path: Option<&PathBuf>) -> Result<Option<Output>> {
        path.map(|path| self.claim(path)).transpose()
    }

    /// Whether anything has been claimed.
    pub fn any(&self) -> bool {
        self.any
    }

    /// Writes texts at their paths under `folder`, which is made if need be. They belong together, so none replaces
    /// an old file unless all could be written, and a failure leaves no new folder.
    pub fn write_folder(&mut self, folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
        let paths = Vec::from_iter(files.iter().map(|it| folder.join(&it.0)));
        let new = BTreeSet::from_iter(paths.iter().flat_map(|it| it.ancestors().skip(1)).filter(|it| !it.exists()));
        self.write_files(folder, files).inspect_err(|_| new.iter().rev().for_each(|it| drop(fs::remove_dir(it))))
    }

    fn write_files(&mut self, folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
        let mut claimed = Vec::new();
        for (name, text) in files {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(folder);
            fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
            claimed.push((self.claim(&path)?, text));
        }
        let drafts = claimed.iter().map(|(output, text)| output.draft(|out| out.write_all(text.as_bytes())));
        drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::commit)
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
            Ok(_) => File::options().append(true).open(path).map_err(Into::into).and_then(|_| resolve(path))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => resolve(path)?,
            Err(error) => bail!(error),
        };
        Replacement::new(&file)?;
        Ok(Self { path: path.into(), file: Some(file) })
    }

    /// Whether the name ends in `.npy`.
    pub fn is_npy(&self) -> bool {
        is_npy(&self.path)
    }

    fn folder(&self) -> PathBuf {
        self.file.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, PathBuf::from)
    }

    /// Replaces the file with `value` as JSON.
    pub fn write_json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.write(|out| serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and(writeln!(out)))
    }

    /// Replaces the file with what `fill` writes.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.draft(fill)?.commit()
    }

    fn draft(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Draft> {
        let draft = self.open()?;
        let mut out = BufWriter::new(&draft.file);
        fill(&mut out).and_then(|()| out.flush()).with_context(|| cannot_write(&self.path))?;
        drop(out);
        Ok(draft)
    }

    /// An empty file, for an output that is written while the work goes on.
    pub fn open(&self) -> Result<Draft> {
        let opened = match &self.file {
            None => File::options().append(true).open(&self.path).map(|device| (device, None)),
            Some(file) => Replacement::new(file).and_then(|new| {
                let litter = new.name().map(PathBuf::from);
                let undo = interrupt::undo_if_stopped(move || drop(litter.map(fs::remove_file)));
                Ok((new.file().try_clone()?, Some((new, undo))))
            }),
        };
        let (file, new) = opened.with_context(|| cannot_write(&self.path))?;
        Ok(Draft { path: self.path.clone(), file, new })
    }

    /// Whether it is a regular file, and not a device or a pipe.
    pub fn is_regular(&self) -> bool {
        self.file.is_some()
    }
}

/// An output that is being written, and has yet to replace the old file.
pub struct Draft {
    pub path: PathBuf,
    pub file: File,
    new: Option<(Replacement, Undo)>,
}

impl Draft {
    pub fn commit(self) -> Result<()> {
        self.new.map_or(Ok(()), |(new, _undo)| new.commit()).with_context(|| cannot_write(&self.path))
    }
}

/// The file that `path` names, past any links. Only its folder need exist.
fn resolve(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { bail!(error) };
        ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "it names a folder");
        Ok(folder.canonicalize().with_context(|| format!("the folder {}", folder.display()))?.join(name))
    })
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether the name ends in `.npy`, in any letter case.
pub fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("npy"))
}

fn is_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev") || folder == Path::new("/dev/fd")
}
