//! The types that the unit multiplies.

use serde::{Deserialize, Serialize};

use crate::scale;

/// The type of a scratchpad element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    /// IEEE binary32, summed in binary32.
    Fp32,
    /// IEEE binary16, summed in binary32.
    Fp16,
    /// bfloat16, summed in binary32.
    Bf16,
    /// Two's complement bytes, summed in 32 bits.
    Int8,
}

impl Element {
    /// Every type.
    pub const ALL: [Self; 4] = [Self::Fp32, Self::Fp16, Self::Bf16, Self::Int8];

    /// Size of an accumulator element, which is the same for all types.
    pub const ACCUMULATOR_BYTES: u32 = 4;

    /// Size of an element.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Fp32 => 4,
            Self::Fp16 | Self::Bf16 => 2,
            Self::Int8 => 1,
        }
    }

    /// Whether sums are binary32 rather than integers.
    pub const fn is_float(self) -> bool {
        !matches!(self, Self::Int8)
    }

    /// The load scale that changes nothing. It is a binary32, except that fp16 scales by a binary16.
    pub const fn identity_load_scale(self) -> u32 {
        match self {
            Self::Fp32 | Self::Bf16 | Self::Int8 => scale::BINARY32_ONE,
            Self::Fp16 => scale::BINARY16_ONE,
        }
    }
}
