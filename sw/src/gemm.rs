//! The host's side of the bundled GEMM kernels, which compute C = activation(scale · (A·B + bias)).
//!
//! To run it: [`Problem::check`], [`compile`], put the operands anywhere in main memory above the image, aligned to
//! their elements, and put [`Problem::arguments`] at [`warpmesh_isa::map::ARGUMENTS`]. One image serves every problem,
//! but one from [`Kernel::compile_for`] starts sooner.
//!
//! All matrices are dense and row-major. A and B have the element type, and the bias has the accumulator's (binary32
//! or 32-bit integers). C has the element type if that is a float, and for int8 32-bit integers or, with a scale, int8.
//! The activation is applied to the sum as rounded to C's type. The kernel writes only C and the scratch area.

use warpmesh_isa::map::mma;
use warpmesh_isa::{Config, Element};

pub use crate::arguments::{Activation, GemmArguments};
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

    /// Builds it for these [`Problem::arguments`] alone. The compiler then does the planning of [`Self::Unit`]'s tiles.
    pub fn compile_for(self, config: &Config, options: &Options, arguments: &[u8]) -> Result<Image, Error> {
        let mut options = options.clone();
        if self == Self::Unit {
            let words = arguments.as_chunks().0.iter().map(|&word| format!("{:#X},", u32::from_le_bytes(word)));
            options.defines.push(format!("WM_GEMM_WORDS={}", String::from_iter(words)));
        }
        self.compile(config, &options)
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

/// What turns an int8 unit's sums into int8 results.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// Nothing: the results are the sums.
    #[default]
    None,
    /// One factor, which is not zero.
    One(f32),
    /// A binary32 factor for each column.
    Columns,
}

/// One product.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// What multiplies each sum.
    pub scale: Scale,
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
    /// The factors of [`Scale::Columns`].
    pub scales: u32,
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
    /// An activation other than ReLU on an integer unit.
    #[error("{} needs a float element type, and this unit's is int8", format!("{:?}", .0).to_lowercase())]
    IntegerActivation(Activation),
    /// A scale on a float unit.
    #[error("a scale makes int8 results, so it needs an int8 unit")]
    FloatScale,
    /// More than [`Problem::MAX_BYTES`].
    #[error("the matrices take {0} bytes in all, and the limit is {most}", most = Problem::MAX_BYTES)]
    TooLarge(u64),
    /// Fragments on warps that they do not fit.
    #[error("the wmma kernel needs `lanes` to be a multiple of {rows}, and it is {0}", rows = mma::SIDE)]
    Lanes(u32),
}

impl Problem {
    /// What fits between the first operand's address and the threads' stacks, with room for alignment.
    pub const MAX_BYTES: u64 = 1344 << 20;

    /// Whether the kernel can do this problem on this machine.
    pub fn check(&self, config: &Config) -> Result<(), Unsupported> {
        let bytes = self.bytes(config).saturating_add(self.scratch_bytes(config));
        if [self.m, self.n, self.k].contains(&0) {
            Err(Unsupported::Empty)
        } else if !config.element.is_float() && !matches!(self.activation, Activation::None | Activation::Relu) {
            Err(Unsupported::IntegerActivation(self.activation))
        } else if config.element.is_float() && self.scale != Scale::None {
            Err(Unsupported::FloatScale)
        } else if bytes > Self::MAX_BYTES {
            Err(Unsupported::TooLarge(bytes))
        } else {
            Ok(())
        }
    }

    /// The bytes of an element of C.
    pub fn result_bytes(&self, config: &Config) -> u32 {
        if self.scale == Scale::None { config.element.formats().result.bytes() } else { config.element.bytes() }
    }

    /// The bytes of A, B, the bias and C together.
    fn bytes(&self, config: &Config) -> u64 {
        let [m, n, k] = [self.m, self.n, self.k].map(u128::from);
        let parts = [
            ((m + n) * k, config.element.bytes()),
            ([0, n, m * n][self.bias as usize], Element::ACCUMULATOR_BYTES),
            (m * n, self.result_bytes(config)),
        ];
        parts.iter().map(|&(count, each)| count * u128::from(each)).sum::<u128>().try_into().unwrap_or(u64::MAX)
    }

    /// The cycles that no kernel on the units can beat. The array takes a row a cycle, and `dim` cycles for a block of
    /// weights; and each byte crosses the narrower of the bus and the memory at least once.
    pub fn bound_cycles(&self, config: &Config) -> u64 {
        let (dim, clusters) = (config.dim, config.clusters);
        let blocks = u64::from(self.k.div_ceil(dim)) * u64::from(self.n.div_ceil(dim));
        let array = (blocks * u64::from(self.m.max(dim))).div_ceil(clusters.into());
        array.max(self.bytes(config).div_ceil(config.bytes_per_cycle().into()))
    }

    /// Room for the operands that the cores may transpose, and for the sums that they may scale. Often 0.
    pub fn scratch_bytes(&self, config: &Config) -> u64 {
        let a_rows = if self.transpose_a { u64::from(self.m) } else { 0 };
        let b_columns = if self.transpose_b { u64::from(self.n) } else { 0 };
        let is_ragged = self.m > config.dim && !self.m.is_multiple_of(config.dim);
        let lines = match config.features.transposes {
            true if is_ragged && !self.transpose_b => a_rows,
            true => a_rows.min(b_columns),
            false => a_rows + b_columns,
        };
        let sums = config.clusters * config.accumulator_kib * 1024 + Element::ACCUMULATOR_BYTES;
        let copies = lines.saturating_mul(u64::from(self.k) * u64::from(config.element.bytes()));
        copies.saturating_add(if self.scale == Scale::None { 0 } else { sums.into() })
    }

    /// The kernel's arguments: a `wm_gemm_t`.
    pub fn arguments(&self, at: &Addresses) -> Vec<u8> {
        let (Self { m, n, k, transpose_a, transpose_b, activation, .. }, Addresses { a, b, c, scratch, .. }) =
            (*self, *at);
        let mut arguments = GemmArguments { a, b, scratch, m, n, k, activation, ..GemmArguments::default() };
        (arguments.transpose_a, arguments.transpose_b) = (transpose_a, transpose_b);
        if self.bias != Bias::None {
            (arguments.bias, arguments.bias_is_row) = (at.bias, self.bias == Bias::Row);
        }
        match self.scale {
            Scale::None => arguments.c = c,
            Scale::One(scale) => (arguments.quantized, arguments.scale) = (c, scale.to_bits()),
            Scale::Columns => (arguments.quantized, arguments.scales) = (c, at.scales),
        }
        arguments.to_bytes()
    }
}

/// Builds the kernel for the matrix unit.
pub fn compile(config: &Config, options: &Options) -> Result<Image, Error> {
    Kernel::Unit.compile(config, options)
}
