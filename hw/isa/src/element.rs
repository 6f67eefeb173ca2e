//! The types that the unit multiplies.

use serde::{Deserialize, Serialize};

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

    /// The load scale that changes nothing. It has the element's type, except that int8 scales by a binary32.
    pub const fn identity_load_scale(self) -> u32 {
        match self {
            Self::Fp32 | Self::Int8 => 1f32.to_bits(),
            Self::Fp16 => 0x3C00,
            Self::Bf16 => 0x3F80,
        }
    }
}
