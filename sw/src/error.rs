//! Why a program could not be built.

use std::io;
use std::path::PathBuf;

/// Why a program could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A compiler, linker or library is missing or too old.
    #[error(transparent)]
    Tools(#[from] warpmesh_tools::Error),
    /// The list of sources is empty.
    #[error("there is no source file to compile")]
    NoSources,
    /// A source's name does not tell its language.
    #[error("{}: not a source file; the name must end in .c, .cpp, .cc, .cxx, .S or .s", .0.display())]
    UnknownLanguage(PathBuf),
    /// A definition does not start with a macro's name.
    #[error("cannot define `{0}`: expected NAME or NAME=VALUE")]
    BadDefinition(String),
    /// The compiler refused a source.
    #[error("{} does not compile:\n{diagnostics}", .file.display())]
    Compile {
        /// The source.
        file: PathBuf,
        /// The compiler's own words.
        diagnostics: String,
    },
    /// The linker refused the program.
    #[error("the program does not link:\n{diagnostics}")]
    Link {
        /// The linker's own words.
        diagnostics: String,
    },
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
