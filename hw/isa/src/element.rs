//! The types that the unit multiplies, as the hardware, the model, the streams and the C headers know them.

use serde::{Deserialize, Serialize};

/// How a number is held: as a sign, a biased exponent and a fraction, from the top bit down, or in two's complement.
///
/// Its special values are given as bit patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberFormat {
    /// NumPy's name for it.
    pub name: &'static str,
    /// The C type that holds it. A 16-bit float is held as its bit pattern.
    pub c_type: &'static str,
    /// Width of a number.
    pub bits: u32,
    /// Width of the exponent field, which an integer lacks.
    pub exponent_bits: u32,
}

impl NumberFormat {
    /// IEEE binary32.
    pub const FP32: Self = Self { name: "float32", c_type: "float", bits: 32, exponent_bits: 8 };
    /// IEEE binary16.
    pub const FP16: Self = Self { name: "float16", c_type: "uint16_t", bits: 16, exponent_bits: 5 };
    /// bfloat16: the upper half of a binary32.
    pub const BF16: Self = Self { name: "bfloat16", c_type: "uint16_t", bits: 16, exponent_bits: 8 };
    /// A signed byte.
    pub const INT8: Self = Self { name: "int8", c_type: "int8_t", bits: 8, exponent_bits: 0 };
    /// A signed word.
    pub const INT32: Self = Self { name: "int32", c_type: "int32_t", bits: 32, exponent_bits: 0 };

    /// Size of a number.
    pub const fn bytes(self) -> u32 {
        self.bits / 8
    }

    /// Whether it has an exponent.
    pub const fn is_float(self) -> bool {
        self.exponent_bits > 0
    }

    /// Width of what follows the sign and the exponent.
    pub const fn fraction_bits(self) -> u32 {
        self.bits - 1 - self.exponent_bits
    }

    /// The exponent field of 1.0, in a float.
    pub const fn bias(self) -> u32 {
        (1 << self.exponent_bits >> 1) - 1
    }

    /// The sign bit.
    pub const fn sign(self) -> u32 {
        1 << (self.bits - 1)
    }

    /// The number 1.
    pub const fn one(self) -> u32 {
        if self.is_float() { self.bias() << self.fraction_bits() } else { 1 }
    }

    /// The largest finite number.
    pub const fn max(self) -> u32 {
        if self.is_float() { self.infinity() - 1 } else { self.sign() - 1 }
    }

    /// A float's positive infinity.
    pub const fn infinity(self) -> u32 {
        self.sign() - (1 << self.fraction_bits())
    }

    /// The quiet NaN that every operation on floats yields in place of any other.
    pub const fn default_nan(self) -> u32 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }
}

/// The formats of the numbers in a unit with one type of element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formats {
    /// An element of the scratchpad.
    pub element: NumberFormat,
    /// An element of the accumulator, and so a bias.
    pub sum: NumberFormat,
    /// What a load multiplies elements by.
    pub load_scale: NumberFormat,
    /// An element of the C that the GEMM kernels give.
    pub result: NumberFormat,
}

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

    /// The type's descriptor, from which all else about it follows.
    pub const fn formats(self) -> Formats {
        use NumberFormat as F;
        match self {
            Self::Fp32 => Formats { element: F::FP32, sum: F::FP32, load_scale: F::FP32, result: F::FP32 },
            Self::Fp16 => Formats { element: F::FP16, sum: F::FP32, load_scale: F::FP16, result: F::FP16 },
            Self::Bf16 => Formats { element: F::BF16, sum: F::FP32, load_scale: F::FP32, result: F::BF16 },
            Self::Int8 => Formats { element: F::INT8, sum: F::INT32, load_scale: F::FP32, result: F::INT32 },
        }
    }

    /// Size of an element.
    pub const fn bytes(self) -> u32 {
        self.formats().element.bytes()
    }

    /// Whether sums are binary32 rather than integers.
    pub const fn is_float(self) -> bool {
        self.formats().sum.is_float()
    }

    /// Whether elements are narrower than sums.
    pub const fn is_narrow(self) -> bool {
        self.bytes() < Self::ACCUMULATOR_BYTES
    }

    /// Whether load scales are binary16, so that each scale also takes Virgo's ways to write 1.
    pub fn has_binary16_scales(self) -> bool {
        self.formats().load_scale == NumberFormat::FP16
    }

    /// The load scale that changes nothing.
    pub const fn identity_load_scale(self) -> u32 {
        self.formats().load_scale.one()
    }
}
