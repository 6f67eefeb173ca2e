//! Why the platform cannot work, or a program cannot be built. A host program's mistakes are OpenCL statuses.

use std::io;
use std::path::PathBuf;

use crate::wire::protocol::MOST_DEVICES;

/// Why the platform cannot work, or a program cannot be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A compiler, linker or library is not installed.
    #[error(transparent)]
    Toolchain(#[from] warpmesh_sw::Error),
    /// The compiler is too old, or the cache cannot be used.
    #[error(transparent)]
    Tools(#[from] warpmesh_tools::Error),
    /// The compiler refused the platform's own code.
    #[error("cannot build OpenCL's built-in functions:\n{0}")]
    Builtins(String),
    /// A program's build options are not OpenCL's.
    #[error("{0}")]
    Options(String),
    /// A program does not compile or link. This is its build log.
    #[error("{0}")]
    Build(String),
    /// The kernel of [`Compiler::try_kernel`](crate::Compiler::try_kernel) builds, but does not work.
    #[error("a small kernel does not work: {0}")]
    SelfTest(String),
    /// The machine cannot be built or run.
    #[error(transparent)]
    Machine(#[from] warpmesh_machine::Error),
    /// The machine has a number of devices that the platform cannot offer.
    #[error("{0} devices are refused: there must be from 1 to {MOST_DEVICES}")]
    Devices(usize),
    /// A file could not be read or written, or a tool could not be started.
    #[error("{}: {cause}", .path.display())]
    Io {
        /// The file or tool.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// For `map_err`: blames an I/O error on `path`.
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}
