//! The arguments of `gemm`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Compilation, Simulation};

/// Multiply two matrices with the bundled kernel, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh gemm 256x256x256
  warpmesh gemm 256x256x256 --kernel wmma
  warpmesh gemm A.npy B.npy --bias D.npy --activation relu --out C.npy")]
pub struct Gemm {
    /// The size of a product of random matrices, or the file that holds A (M x K)
    #[arg(value_name = "MxNxK|A.npy")]
    pub size_or_a: PathBuf,

    /// The file that holds B (K x N)
    #[arg(value_name = "B.npy")]
    pub b: Option<PathBuf>,

    /// What does the multiplying
    #[arg(long, value_enum, ignore_case = true, default_value = "unit")]
    pub kernel: Kernel,

    /// Write the result
    #[arg(long, value_name = "C.npy")]
    pub out: Option<PathBuf>,

    /// Add a bias: M x N, or one row of N
    #[arg(long, value_name = "D.npy")]
    pub bias: Option<PathBuf>,

    /// Apply a function to each result
    #[arg(long, value_enum, ignore_case = true, default_value = "none")]
    pub activation: Activation,

    /// A is given as K x M
    #[arg(long)]
    pub transpose_a: bool,

    /// B is given as N x K
    #[arg(long)]
    pub transpose_b: bool,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

impl Gemm {
    /// The files that hold its matrices.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.b.iter().flat_map(|b| [&self.size_or_a, b]).chain(&self.bias)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kernel {
    /// The matrix unit
    Unit,
    /// The cores' `mma` instruction, on fragments
    Wmma,
    /// The lanes' own multiply-adds
    Simt,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Activation {
    None,
    Relu,
    Swish,
}
