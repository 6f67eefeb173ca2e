//! Binary floating-point formats: a sign, a biased exponent and a fraction, from the top bit down.

use warpmesh_hdl::Net;
use warpmesh_isa::Element;

/// The layout of a packed floating-point number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Width of the exponent field.
    pub exponent_bits: usize,
    /// Width of the fraction field, without the hidden bit.
    pub fraction_bits: usize,
    /// False for an internal format whose range is so wide that no value is subnormal. That saves shifters.
    pub has_subnormals: bool,
}

impl Format {
    /// IEEE binary32.
    pub const FP32: Self = Self { exponent_bits: 8, fraction_bits: 23, has_subnormals: true };
    const FP16: Self = Self { exponent_bits: 5, fraction_bits: 10, has_subnormals: true };
    const BF16: Self = Self { exponent_bits: 8, fraction_bits: 7, has_subnormals: true };

    /// The format of an element, unless it is an integer.
    pub fn of(element: Element) -> Option<Self> {
        match element {
            Element::Fp32 => Some(Self::FP32),
            Element::Fp16 => Some(Self::FP16),
            Element::Bf16 => Some(Self::BF16),
            Element::Int8 => None,
        }
    }

    /// An internal format in which every value of this one is normal.
    pub const fn without_subnormals(self) -> Self {
        Self { exponent_bits: self.exponent_bits + 1, has_subnormals: false, ..self }
    }

    /// Width of a packed number.
    pub const fn width(self) -> usize {
        1 + self.exponent_bits + self.fraction_bits
    }

    /// Width of the significand, with the hidden bit.
    pub const fn precision(self) -> usize {
        self.fraction_bits + 1
    }

    /// The exponent field of 1.0.
    pub const fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent field of the largest finite number.
    pub const fn max_exponent(self) -> i32 {
        2 * self.bias()
    }

    /// Infinity or, if `is_nan` is set, the default quiet NaN; without the sign.
    pub fn special(self, is_nan: &Net) -> Net {
        Net::concat([&!Net::zero(self.exponent_bits), is_nan, &Net::zero(self.fraction_bits - 1)])
    }
}
