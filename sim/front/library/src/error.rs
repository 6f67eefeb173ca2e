//! Why the work could not be done. What goes wrong inside a running program is a finding instead.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use warpmesh_isa::Violation;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the work could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// The configuration breaks a rule.
    #[error(transparent)]
    Settings(#[from] warpmesh_isa::settings::SettingsError),
    /// Shapes disagree, or a size is misspelt or past a limit.
    #[error("{0}")]
    Size(String),
    /// A type is unknown or is the wrong one, or a value is out of range.
    #[error("{0}")]
    Value(String),
    /// A `.npy` file is damaged, or holds what no [`Array`](crate::Array) can.
    #[error("{0}")]
    Npy(String),
    /// Options that do not go together.
    #[error("{0}")]
    Options(String),
    /// The bundled GEMM cannot do this on this machine.
    #[error(transparent)]
    Gemm(#[from] warpmesh_sw::gemm::Unsupported),
    /// The bundled attention cannot do this on this machine.
    #[error(transparent)]
    Attention(#[from] warpmesh_sw::attention::Unsupported),
    /// An ONNX file is damaged, or has what cannot be imported.
    #[error(transparent)]
    Onnx(#[from] warpmesh_onnx::Error),
    /// A network cannot be compiled.
    #[error(transparent)]
    Graph(#[from] warpmesh_graph::Error),
    /// A program does not compile, or its toolchain is missing.
    #[error(transparent)]
    Compile(#[from] warpmesh_sw::Error),
    /// The machine cannot use a program or an address, or the console cannot be written.
    #[error(transparent)]
    Machine(#[from] warpmesh_machine::Error),
    /// The RTL cannot be built or run.
    #[error(transparent)]
    Rtl(#[from] warpmesh_cosim::Error),
    /// The Verilog cannot be exported or synthesised.
    #[error(transparent)]
    Fpga(#[from] warpmesh_fpga::Error),
    /// The OpenCL platform cannot work.
    #[error(transparent)]
    OpenCl(#[from] warpmesh_opencl::Error),
    /// A tool or the cache cannot be used.
    #[error(transparent)]
    Tools(#[from] warpmesh_tools::Error),
    /// A command stream is not a correct program.
    #[error(transparent)]
    Stream(#[from] warpmesh_regress::Failure),
    /// A [`Unit`](crate::Unit) has no main memory there.
    #[error(transparent)]
    Unmapped(#[from] warpmesh_engine::Unmapped),
    /// A [`Unit`](crate::Unit) refused a command, and can go on.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A [`Unit`](crate::Unit) has used up its cycles.
    #[error("the unit has run for its limit of {0} cycles")]
    CycleLimit(u64),
    /// A [`Unit`](crate::Unit) in lockstep differs from the model.
    #[error("in cycle {cycle}, the matrix unit {what}")]
    Diverged { cycle: u64, what: String },
    /// GDB cannot be served on that port.
    #[error("cannot listen for GDB on port {port} of the loopback address")]
    Listen { port: u16, source: io::Error },
    /// A file or a pipe cannot be used.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A file that the user named cannot be read, or holds something wrong.
    #[error("cannot use {}", path.display())]
    File { path: PathBuf, source: Box<Error> },
    /// The simulator's [`stop`](crate::Simulator::stop) was set.
    #[error("the run was stopped")]
    Stopped,
}

impl Error {
    /// Blames `cause` on a file.
    pub fn in_file(path: &Path, cause: impl Into<Self>) -> Self {
        Self::File { path: path.into(), source: Box::new(cause.into()) }
    }
}

/// What [`Unit::fence`](crate::Unit::fence) finds in the ERROR register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The rule that was broken.
    pub cause: Violation,
    /// How many commands came before the one at fault. That is not known after an error of main memory.
    pub index: Option<u32>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(f, "the matrix unit refused command {index}, counted from 0: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}

/// Returns the [`Error`] of this variant, with a formatted message.
macro_rules! bail {
    ($variant:ident, $($message:tt)*) => {
        return Err($crate::Error::$variant(format!($($message)*)))
    };
}

/// [`bail!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            $crate::error::bail!($($error)*);
        }
    };
}
pub(crate) use {bail, ensure};
