//! Why a tool or the cache cannot be used.

use std::io;
use std::path::PathBuf;

use crate::{Package, Version};

/// Why a tool or the cache cannot be used. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A tool is not installed.
    #[error("cannot find {name}: `{package}` installs it, or set {variable} to its path")]
    Missing { name: &'static str, package: Package, variable: &'static str },

    /// The user chose a tool, and nothing is there.
    #[error("{variable} is set to {}, but {name} is not there", value.display())]
    Misplaced { name: &'static str, variable: &'static str, value: PathBuf },

    /// A tool is installed but will not do.
    #[error(
        "{} is too old: it is version {found}, and {oldest} or later is needed. `{package}` installs it, \
         or set {variable} to a newer one",
        program.display()
    )]
    TooOld { program: PathBuf, found: Version, oldest: &'static str, package: Package, variable: &'static str },

    /// A program does not say which version it is.
    #[error("{} is not {name}, or does not work: asked for its version, it says `{said}`", program.display())]
    NoVersion { program: PathBuf, name: &'static str, said: String },

    /// The environment names no cache folder.
    #[error("there is no folder for the cache: set XDG_CACHE_HOME or HOME to an absolute path")]
    NoCache,

    /// The cache may not be written.
    #[error("the cache {} is read-only: make it writable, or set XDG_CACHE_HOME to another folder", folder.display())]
    CacheReadOnly { folder: PathBuf },

    /// The cache's disk or quota is exhausted.
    #[error(
        "no space is left for the cache {}: free some, as `warpmesh cache clear` does, \
         or set XDG_CACHE_HOME to another disk",
        folder.display()
    )]
    CacheFull { folder: PathBuf },

    /// The cache is unusable for another reason.
    #[error("cannot use the cache {}: {cause}. Set XDG_CACHE_HOME to another folder", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },
}
