//! The host's side of the bundled attention kernel, which computes O = softmax(scale·Q·Kᵀ + mask)·V.
//!
//! To run it: [`Problem::check`], [`compile`], put the operands anywhere in main memory above the image, and put
//! [`Problem::arguments`] at [`warpmesh_isa::map::ARGUMENTS`]. One image serves every problem.
//!
//! Q, K, V and O hold the unit's elements. The kernel writes only O.

use std::ops::RangeInclusive;

use warpmesh_isa::{Config, Element};

use crate::arguments::AttentionArguments;
use crate::{Error, Image, Options, driver};

/// The largest head.
pub const MAX_HEAD: u32 = 128;

/// The largest score that may be rounded to a 16-bit float before its query's maximum is subtracted.
pub const LARGE_SCORE: u32 = 16;

/// The scales that may be given.
pub const SCALES: RangeInclusive<f32> = 1.0 / (1u64 << 32) as f32..=(1u64 << 32) as f32;

/// The most keys in one step.
pub const fn most_keys(element: Element) -> u32 {
    if matches!(element, Element::Fp32) { 128 } else { 512 }
}

/// What the header of the arguments is told.
pub(crate) const CONSTANTS: [(&str, u32); 4] = [
    ("MAX_HEAD", MAX_HEAD),
    ("LARGE_SCORE", LARGE_SCORE),
    ("MOST_KEYS_32", most_keys(Element::Fp32)),
    ("MOST_KEYS_16", most_keys(Element::Fp16)),
];

/// Attention for each head of each sequence of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    /// How many sequences there are.
    pub batch: u32,
    /// How many heads of queries each has.
    pub heads: u32,
    /// How many of keys and of values: a divisor of that. Neighbouring heads share one.
    pub key_heads: u32,
    /// How many queries a head has.
    pub length: u32,
    /// How many keys and values.
    pub key_length: u32,
    /// How many numbers each has.
    pub head: u32,
    /// Query `i` sees only keys 0 to this number + `i`.
    pub causal: Option<u32>,
    /// What scores are multiplied by, if not 1/√`head`.
    pub scale: Option<f32>,
}

/// Where an array is in main memory. Strides count elements, and `wm_attention_t` says what 0 means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// That of the first element.
    pub address: u32,
    /// Between sequences, between heads and between rows.
    pub strides: [u32; 3],
}

impl From<u32> for Place {
    fn from(address: u32) -> Self {
        Self { address, strides: [0; 3] }
    }
}

/// Where a problem's arrays are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// The queries.
    pub q: Place,
    /// The keys.
    pub k: Place,
    /// The values.
    pub v: Place,
    /// The output.
    pub o: Place,
    /// The mask, whose address is 0 if there is none.
    pub mask: Place,
    /// The mask holds a byte for each key, which is 0 to hide it and 1 otherwise, and not an element to add.
    pub mask_is_boolean: bool,
}

/// Why the kernel cannot do a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// A side is empty, or the head is too large.
    #[error("the batch, the heads and the sequence lengths must be at least 1, and the head size 1 to {MAX_HEAD}")]
    Size,
    /// The heads cannot share those of the keys evenly.
    #[error("the number of key heads must divide the number of heads")]
    KeyHeads,
    /// The scale is not among [`SCALES`].
    #[error("the scale must be from 2^-32 to 2^32")]
    Scale,
    /// The unit's elements are not floats.
    #[error("attention needs element = fp32, fp16 or bf16; try --config virgo-attention or virgo-fp16")]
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
    /// One head, in which each of `length` queries sees as many keys.
    pub fn new(length: u32, head: u32) -> Self {
        Self { batch: 1, heads: 1, key_heads: 1, length, key_length: length, head, causal: None, scale: None }
    }

    /// Whether the kernel can do this problem on this machine.
    pub fn check(&self, config: &Config) -> Result<(), Unsupported> {
        let sides = [self.batch, self.heads, self.key_heads, self.length, self.key_length, self.head];
        if sides.contains(&0) || self.head > MAX_HEAD {
            return Err(Unsupported::Size);
        }
        // An eighth of the scratchpad holds a block of queries, and at least this many blocks.
        let least = if config.element == Element::Fp32 { 2 } else { 8 };
        let blocks = 8 * self.head.div_ceil(config.dim).max(least);
        let least_kib = (blocks * config.dim * config.row_bytes()).div_ceil(1024).next_power_of_two();
        if !self.heads.is_multiple_of(self.key_heads) {
            Err(Unsupported::KeyHeads)
        } else if self.scale.is_some_and(|scale| !SCALES.contains(&scale)) {
            Err(Unsupported::Scale)
        } else if config.element == Element::Int8 {
            Err(Unsupported::Element)
        } else if !config.features.transposes {
            Err(Unsupported::NoTransposer)
        } else if config.scratchpad_kib < least_kib {
            Err(Unsupported::Scratchpad { least_kib })
        } else {
            Ok(())
        }
    }

    /// Useful multiply-adds: those of both products, for each pair of a query and a key that `causal` leaves.
    pub fn macs(&self) -> u64 {
        let (length, keys) = (u64::from(self.length), u64::from(self.key_length));
        // The first query misses this many keys, and each that follows one fewer.
        let missed = self.causal.map_or(0, |past| keys.saturating_sub(u64::from(past) + 1));
        let missing = missed.min(length);
        let pairs = length * keys - missing * (2 * missed + 1 - missing) / 2;
        2 * pairs * u64::from(self.head) * u64::from(self.heads) * u64::from(self.batch)
    }

    /// The kernel's arguments: a `wm_attention_t`.
    pub fn arguments(&self, at: &Places) -> Vec<u8> {
        let Self { batch, heads, key_heads, length, key_length, head, causal, scale } = *self;
        let [q_batch_stride, q_head_stride, q_stride] = at.q.strides;
        let [k_batch_stride, k_head_stride, k_stride] = at.k.strides;
        let [v_batch_stride, v_head_stride, v_stride] = at.v.strides;
        let [o_batch_stride, o_head_stride, o_stride] = at.o.strides;
        let [mask_batch_stride, mask_head_stride, mask_stride] = at.mask.strides;
        let [q, k, v, o] = [at.q, at.k, at.v, at.o].map(|it| it.address);
        let (mask, sees) = if at.mask_is_boolean { (0, at.mask.address) } else { (at.mask.address, 0) };
        let (causal, past, scale) = (causal.is_some(), causal.unwrap_or(0), scale.map_or(0, f32::to_bits));
        #[rustfmt::skip]
        let arguments = AttentionArguments {
            q, k, v, o, length, head, causal, past, key_length, heads, key_heads, batch, scale, mask, sees,
            q_stride, q_head_stride, q_batch_stride, k_stride, k_head_stride, k_batch_stride,
            v_stride, v_head_stride, v_batch_stride, o_stride, o_head_stride, o_batch_stride,
            mask_stride, mask_head_stride, mask_batch_stride,
        };
        arguments.to_bytes()
    }
}

/// Builds the kernel.
pub fn compile(config: &Config, options: &Options) -> Result<Image, Error> {
    driver::compile_bundled(config, "kernels/attention.c", options)
}
