//! Finding a program, and checking its version.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use crate::Error;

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

/// Where a tool comes from. It prints as the command that installs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Package {
    /// A package of Debian and Ubuntu.
    Debian(&'static str),
    /// A requirement, as `pip` takes it.
    Python(&'static str),
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Debian(name) => write!(f, "sudo apt-get install {name}"),
            Self::Python(requirement) => write!(f, "pipx install {requirement}"),
        }
    }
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

/// A release, such as `5.006`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version(String);

impl Version {
    /// The first numbers that are joined by dots.
    fn in_banner(banner: &str) -> Option<Self> {
        let runs = banner.split(|it: char| !it.is_ascii_digit() && it != '.').map(|run| run.trim_matches('.'));
        runs.filter(|run| run.contains('.')).map(|run| Self(run.into())).next()
    }

    fn numbers(&self) -> Vec<u64> {
        self.0.split('.').map_while(|number| number.parse().ok()).collect()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_banners_and_compared_by_number() {
        let numbers = |banner| Version::in_banner(banner).map(|it| it.numbers());
        assert_eq!(numbers("Verilator 5.006 2023-01-22 rev (Debian 5.006-3)"), Some(vec![5, 6]));
        assert_eq!(numbers("riscv64-unknown-elf-gcc (12.2.0-14+deb12u1+11+b2) 12.2.0"), Some(vec![12, 2, 0]));
        assert_eq!(numbers("Ubuntu LLD 18.1.3 (compatible with GNU linkers)"), Some(vec![18, 1, 3]));
        assert_eq!(numbers("No such file (os error 2)."), None);
        assert!(numbers("Yosys 0.9") < numbers("Yosys 0.23"));
    }
}
