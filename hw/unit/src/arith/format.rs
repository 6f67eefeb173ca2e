//! Binary floating-point formats: a sign, a biased exponent and a fraction, from the top bit down.

use warpmesh_hdl::Net;
use warpmesh_isa::{Element, NumberFormat};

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
    pub const FP32: Self = Self::new(NumberFormat::FP32);

    /// The same layout as `format`.
    pub const fn new(format: NumberFormat) -> Self {
        let (exponent_bits, fraction_bits) = (format.exponent_bits as usize, format.fraction_bits() as usize);
        Self { exponent_bits, fraction_bits, has_subnormals: true }
    }

    /// The format of an element, unless it is an integer.
    pub fn of(element: Element) -> Option<Self> {
        element.is_float().then(|| Self::new(element.formats().element))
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
