//! The host's side of the bundled attention kernel, which computes O = softmax(Q·Kᵀ/√head)·V.
//!
//! To run it: [`Problem::check`], [`compile`], put the operands anywhere in main memory above the image, and put
//! [`Problem::arguments`] at [`warpmesh_isa::map::ARGUMENTS`]. One image serves every problem.
//!
//! All four matrices are `length` × `head`, dense, row-major and binary32. The kernel writes only O.

use warpmesh_isa::{Config, Element};

use crate::arguments::AttentionArguments;
pub use crate::arguments::{MAX_HEAD, MOST_KEYS};
use crate::{Error, Image, Options, driver};

/// One head's attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// How many queries there are, and how many keys and values.
    pub length: u32,
    /// How many numbers each has.
    pub head: u32,
    /// Query `i` sees only keys 0 to `i`.
    pub causal: bool,
}

/// Where a problem's matrices are in main memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Addresses {
    /// The queries.
    pub q: u32,
    /// The keys.
    pub k: u32,
    /// The values.
    pub v: u32,
    /// The output.
    pub o: u32,
}

/// Why the kernel cannot do a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// The sequence is empty, or the head is empty or too large.
    #[error("the sequence length must be at least 1, and the head size 1 to {MAX_HEAD}")]
    Size,
    /// The unit's elements are not binary32.
    #[error(
        "attention needs element = fp32, because scores and weights pass through shared memory as elements, and \
         narrower ones lose too much; try --config virgo-attention"
    )]
    Element,
    /// The unit has no transposer.
    #[error("attention needs transposes = true")]
    NoTransposer,
    /// Shared memory cannot hold the smallest tiles.
    #[error("attention with this head size and dim needs scratchpad_kib = {least_kib} or more")]
    Scratchpad {
        /// The least that would do.
        least_kib: u32,
    },
}

impl Problem {
    /// Whether the kernel can do this problem on this machine.
    pub fn check(&self, config: &Config) -> Result<(), Unsupported> {
        if self.length == 0 || !(1..=MAX_HEAD).contains(&self.head) {
            return Err(Unsupported::Size);
        }
        // An eighth of the scratchpad holds a block of queries, and at least two blocks.
        let blocks = 8 * self.head.div_ceil(config.dim).max(2);
        let least_kib = (blocks * config.dim * config.row_bytes()).div_ceil(1024).next_power_of_two();
        if config.element != Element::Fp32 {
            Err(Unsupported::Element)
        } else if !config.features.transposes {
            Err(Unsupported::NoTransposer)
        } else if config.scratchpad_kib < least_kib {
            Err(Unsupported::Scratchpad { least_kib })
        } else {
            Ok(())
        }
    }

    /// Useful multiply-adds: those of both products, for each pair of a query and a key that it sees.
    pub fn macs(&self) -> u64 {
        let length = u64::from(self.length);
        length * if self.causal { length + 1 } else { 2 * length } * u64::from(self.head)
    }

    /// The kernel's arguments: a `wm_attention_t`.
    pub fn arguments(&self, at: &Addresses) -> Vec<u8> {
        let (Self { length, head, causal }, Addresses { q, k, v, o }) = (*self, *at);
        AttentionArguments { q, k, v, o, length, head, causal }.to_bytes()
    }
}

/// Builds the kernel.
pub fn compile(config: &Config, options: &Options) -> Result<Image, Error> {
    driver::compile_bundled(config, "kernels/attention.c", options)
}
