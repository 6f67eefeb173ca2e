//! The arguments of `attention`.

use std::path::PathBuf;

use clap::Args;

use super::{Compilation, Simulation};

/// Compute softmax(Q K^T / sqrt(DIM)) V with the bundled FlashAttention kernel, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh attention 256x64 --config virgo-attention
  warpmesh attention Q.npy K.npy V.npy --causal --out O.npy")]
pub struct Attention {
    /// The sequence length and head size of random matrices, or the file that holds the queries (SEQ x DIM)
    #[arg(value_name = "SEQxDIM|Q.npy")]
    pub size_or_q: PathBuf,

    /// The file that holds the keys (SEQ x DIM)
    #[arg(value_name = "K.npy")]
    pub k: Option<PathBuf>,

    /// The file that holds the values (SEQ x DIM)
    #[arg(value_name = "V.npy")]
    pub v: Option<PathBuf>,

    /// Write the result
    #[arg(long, value_name = "O.npy")]
    pub out: Option<PathBuf>,

    /// Let each query see only the keys up to its own position
    #[arg(long)]
    pub causal: bool,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

impl Attention {
    /// The files that hold its matrices.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.k.iter().flat_map(|k| [&self.size_or_q, k]).chain(&self.v)
    }
}
