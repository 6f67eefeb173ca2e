//! A folder of generated files. Some have names as common as `README.md`, which in any other folder belong to the user.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::output::Outputs;

/// What tells one kind of folder from others.
pub struct Kind<'a> {
    /// Such as "export of `warpmesh`".
    pub name: &'a str,
    /// The option that names the folder.
    pub option: &'a str,
    /// Files that only such a folder has all of. One alone may have been copied into a user's own.
    pub marks: &'a [&'a str],
}

/// A folder that is yet to be written.
pub struct Folder {
    path: PathBuf,
    files: Vec<(PathBuf, String)>,
}

impl Folder {
    /// Refuses to replace any file, unless the folder is an earlier one of this kind.
    pub fn check(path: &Path, mut files: Vec<(PathBuf, String)>, kind: &Kind) -> Result<Self> {
        let nearest = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
        ensure!(nearest.is_dir(), "cannot make the folder {}: {} is not a folder", path.display(), nearest.display());
        // What is already right is left alone, so a folder can be made again from its own `config.toml`.
        let is_right =
            |file: &Path, text: &str| file.is_file() && fs::read(file).is_ok_and(|old| old == text.as_bytes());
        files.retain(|(name, text)| !is_right(&path.join(name), text));
        let is_earlier = kind.marks.iter().all(|name| path.join(name).is_file());
        let is_users = |file: &PathBuf| !is_earlier && !file.is_dir() && file.symlink_metadata().is_ok();
        if let Some(file) = files.iter().map(|(name, _)| path.join(name)).find(is_users) {
            let Kind { name, option, .. } = kind;
            bail!(
                "cannot write {}: it exists, and the folder is not an earlier {name}; give `{option}` a new folder",
                file.display()
            );
        }
        Ok(Self { path: path.into(), files })
    }

    /// Writes all the files, or none.
    pub fn write(&self, outputs: &mut Outputs) -> Result<()> {
        outputs.write_folder(&self.path, &self.files)
    }
}
