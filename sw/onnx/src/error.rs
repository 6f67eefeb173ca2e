//! Why a model cannot be used.

use std::fmt;
use std::path::PathBuf;

/// Why a model cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// The system would not give the file.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    /// The file is damaged, or is something else.
    #[error("cannot read {} as an ONNX model: {reason}", path.display())]
    Format { path: PathBuf, reason: String },
    /// Every node that cannot be compiled.
    #[error("cannot compile these nodes of the model:{}", String::from_iter(.0.iter().map(|it| format!("\n  {it}"))))]
    Refused(Vec<Refusal>),
    /// A node has no value for these inputs.
    #[error("cannot evaluate {0}")]
    Evaluation(Refusal),
    /// A tensor does not fit in main memory.
    #[error(transparent)]
    Graph(#[from] warpmesh_graph::Error),
}

/// What is wrong with one node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Its name in the model, or else that of its first output.
    pub node: String,
    /// Its operator, after the domain if that is not ONNX's own.
    pub operator: String,
    /// What is wrong.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` ({}): {}", self.node.escape_debug(), self.operator.escape_debug(), self.reason)
    }
}
