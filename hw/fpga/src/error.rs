//! Why the work could not be done.

use std::io;
use std::path::PathBuf;

/// Bad input, or a tool that fails. A design that does not fit its part is no error: its report says so.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Tools(#[from] warpmesh_tools::Error),
    #[error("{} failed ({how}):\n{output}", program.display())]
    ToolFailed { program: PathBuf, how: String, output: String },
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the netlist has a `{0}`, whose cost is not known")]
    UnknownCell(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }
}
