//! The host's side of the bundled GEMM kernels, which compute C = activation(A·B + bias).
//!
//! To run it: [`Problem::check`], [`compile`], put the operands anywhere in main memory above the image, aligned to
//! their elements, and put [`Problem::arguments`] at [`warpmesh_isa::map::ARGUMENTS`]. One image serves every problem.
//!
//! All matrices are dense and row-major. A and B have the element type, and the bias has the accumulator's (binary32
//! or 32-bit integers). C has the element type if that is a float, and 32-bit integers for int8. The activation is
//! applied to the sum as rounded to C's type. The kernel writes only C and the scratch area.

use warpmesh_isa::Config;
use warpmesh_isa::map::mma;

pub use crate::arguments::Activation;
use crate::arguments::GemmArguments;
use crate::{Error, Image, Options, driver};

/// What does the multiplying. All take the same arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// The matrix unit, which adds up blocks along K.
    #[default]
    Unit,
    /// The cores' `mma`, on fragments. Each sum takes one fused multiply-add for each k, and no scratch area is used.
    Wmma,
    /// The lanes' own multiply-adds, with the same results as [`Self::Wmma`].
    Simt,
}

impl Kernel {
    /// Whether this machine can run it.
    pub fn check(self, config: &Config) -> Result<(), Unsupported> {
        let is_ragged = self == Self::Wmma && !config.lanes.is_multiple_of(mma::SIDE);
        if is_ragged { Err(Unsupported::Lanes(config.lanes)) } else { Ok(()) }
    }

    /// Builds it.
    pub fn compile(self, config: &Config, options: &Options) -> Result<Image, Error> {
        let source = match self {
            Self::Unit => "kernels/gemm.c",
            Self::Wmma => "kernels/gemm_wmma.cpp",
            Self::Simt => "kernels/gemm_simt.cpp",
        };
        driver::compile_bundled(config, source, options)
    }
}

/// What is added to the product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bias {
    /// Nothing.
    #[default]
    None,
    /// One row of `n` values, added to every row.
    Row,
    /// `m` × `n` values.
    Matrix,
}

/// One product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// Rows of C.
    pub m: u32,
    /// Columns of C.
    pub n: u32,
    /// Length of each dot product.
    pub k: u32,
    /// A is stored as `k` × `m`.
    pub transpose_a: bool,
    /// B is stored as `n` × `k`.
    pub transpose_b: bool,
    /// What is added to the product.
    pub bias: Bias,
    /// What is applied to each sum.
    pub activation: Activation,
}

/// Where a problem's data is in main memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Addresses {
    /// A.
    pub a: u32,
    /// B.
    pub b: u32,
    /// The bias; ignored with [`Bias::None`].
    pub bias: u32,
    /// C.
    pub c: u32,
    /// [`Problem::scratch_bytes`] of room, aligned to an element.
    pub scratch: u32,
}

/// Why the kernel cannot do a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// A size is zero.
    #[error("M, N and K must be at least 1")]
    Empty,
    /// Swish on an integer unit.
    #[error("swish needs a float element type, and this unit's is int8")]
    IntegerSwish,
    /// Fragments on warps that they do not fit.
    #[error("the wmma kernel needs `lanes` to be a multiple of {rows}, and it is {0}", rows = mma::SIDE)]
    Lanes(u32),
}

impl Problem {
    /// Whether the kernel can do this problem on this machine.
    pub fn check(&self, config: &Config) -> Result<(), Unsupported> {
        if [self.m, self.n, self.k].contains(&0) {
            Err(Unsupported::Empty)
        } else if !config.element.is_float() && self.activation == Activation::Swish {
            Err(Unsupported::IntegerSwish)
        } else {
            Ok(())
        }
    }

    /// Room for the operands that the cores must transpose because the unit cannot. Often 0.
    pub fn scratch_bytes(&self, config: &Config) -> u64 {
        let a_rows = if self.transpose_a { u64::from(self.m) } else { 0 };
        let b_columns = if self.transpose_b { u64::from(self.n) } else { 0 };
        let lines = if config.features.transposes { a_rows.min(b_columns) } else { a_rows + b_columns };
        lines.saturating_mul(u64::from(self.k) * u64::from(config.element.bytes()))
    }

    /// The kernel's arguments: a `wm_gemm_t`.
    pub fn arguments(&self, at: &Addresses) -> Vec<u8> {
        let (Self { m, n, k, transpose_a, transpose_b, activation, .. }, Addresses { a, b, c, scratch, .. }) =
            (*self, *at);
        let (bias, bias_is_row) = (if self.bias == Bias::None { 0 } else { at.bias }, self.bias == Bias::Row);
        GemmArguments { a, b, bias, c, scratch, m, n, k, activation, bias_is_row, transpose_a, transpose_b }.to_bytes()
    }
}

/// Builds the kernel for the matrix unit.
pub fn compile(config: &Config, options: &Options) -> Result<Image, Error> {
    Kernel::Unit.compile(config, options)
}
