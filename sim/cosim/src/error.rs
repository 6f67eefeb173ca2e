//! Why a model could not be built or started.

use std::io;
use std::path::PathBuf;

/// Why a model could not be built or started. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A program is not installed.
    #[error("cannot find `{}`: install the package {package}, or set {variable} to the program", program.display())]
    MissingTool { program: PathBuf, package: &'static str, variable: &'static str },

    /// A program is installed but will not do.
    #[error("{} is too old: {reason}. Install a newer one, or set {variable} to it", program.display())]
    OldTool { program: PathBuf, reason: String, variable: &'static str },

    /// Verilator or the compiler failed.
    #[error("{} failed ({status}):\n{output}", program.display())]
    ToolFailed { program: PathBuf, status: String, output: String },

    /// The environment names no cache folder.
    #[error("there is no folder for Verilated models: set XDG_CACHE_HOME or HOME to an absolute path")]
    NoCache,

    /// The cache may not be written.
    #[error("the cache {} is read-only: make it writable, or set XDG_CACHE_HOME to another folder", folder.display())]
    CacheReadOnly { folder: PathBuf },

    /// The cache's disk or quota is exhausted.
    #[error("no space is left for the cache {}: free some, or set XDG_CACHE_HOME to another disk", folder.display())]
    CacheFull { folder: PathBuf },

    /// The cache is unusable for another reason.
    #[error("cannot use the cache {}: {cause}. Set XDG_CACHE_HOME to another folder", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },

    /// The system refused to load a library, as it does from a disk mounted `noexec`.
    #[error("cannot load the Verilated model: {reason}")]
    Load { reason: String },

    /// The waveform's file could not be created.
    #[error("cannot write the waveform {}: {cause}", path.display())]
    Waveform { path: PathBuf, cause: io::Error },
}
