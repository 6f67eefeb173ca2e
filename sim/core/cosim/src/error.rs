//! Why a model could not be built or started.

use std::path::PathBuf;

/// Why a model could not be built or started. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A program is missing or too old, or the cache cannot be used.
    #[error(transparent)]
    Tools(#[from] warpmesh_tools::Error),

    /// Verilator or the compiler failed.
    #[error("{} failed ({status}):\n{output}", program.display())]
    ToolFailed { program: PathBuf, status: String, output: String },

    /// The system refused to load a library, as it does from a disk mounted `noexec`.
    #[error("cannot load the Verilated model: {reason}")]
    Load { reason: String },
}
