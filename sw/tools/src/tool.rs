//! Finding a program, and checking its version.

use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Package, Version};

/// A program or a library that is installed apart from warpmesh.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    /// What it is usually called.
    pub name: &'static str,
    /// The environment variable that overrides the search for it.
    pub variable: &'static str,
    /// Where it comes from.
    pub package: Package,
    /// The oldest version that works.
    pub oldest: &'static str,
}

impl Tool {
    /// The program that the variable names, or else the one with the usual name.
    pub fn find(&self) -> Result<PathBuf, Error> {
        self.find_among([self.name])
    }

    /// The program that the variable names, or else the first of `names` that is installed.
    pub fn find_among(&self, names: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<PathBuf, Error> {
        self.locate(|chosen| program(chosen), || names.into_iter().find_map(program))
    }

    /// What `resolve` makes of the variable if that is set, and otherwise the result of `search`.
    pub fn locate(
        &self,
        resolve: impl FnOnce(&Path) -> Option<PathBuf>,
        search: impl FnOnce() -> Option<PathBuf>,
    ) -> Result<PathBuf, Error> {
        let Self { name, variable, .. } = *self;
        match env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from) {
            Some(value) => resolve(&value).ok_or(Error::Misplaced { name, variable, value }),
            None => search().ok_or_else(|| self.missing()),
        }
    }

    /// The error that says how to install it.
    pub fn missing(&self) -> Error {
        Error::Missing { name: self.name, package: self.package, variable: self.variable }
    }

    /// Asks `program` for its version, and refuses one that is too old.
    pub fn check_version(&self, program: &Path) -> Result<Version, Error> {
        let said = match Command::new(program).arg("--version").env("LC_ALL", "C").stdin(Stdio::null()).output() {
            Ok(output) => String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
            Err(cause) => cause.to_string(),
        };
        let (Self { name, variable, package, oldest }, program) = (*self, program.to_owned());
        let first_line = said.lines().next().unwrap_or_default();
        match Version::in_banner(first_line) {
            None => Err(Error::NoVersion { program, name, said: first_line.into() }),
            Some(found) if found.numbers() < Version(oldest.into()).numbers() => {
                Err(Error::TooOld { program, found, oldest, package, variable })
            }
            Some(found) => Ok(found),
        }
    }
}

/// Finds a program as a shell does, and gives a path that holds in any working folder.
pub fn program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    path::absolute(which::which(name).ok()?).ok()
}

/// Text that changes when a file is replaced. Unlike a program's version, this is known without running it.
pub fn identity(file: &Path) -> String {
    let state = file.metadata().ok().map(|it| (it.len(), it.modified().ok()));
    format!("{:?} {state:?}", file.canonicalize().ok())
}
