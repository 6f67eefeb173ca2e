//! The unit's arithmetic, one value at a time. Whatever yields NaN yields the default quiet NaN.

use std::fmt::Debug;

use bytemuck::Pod;
use half::{bf16, f16};
use num_traits::float::FloatCore;
use num_traits::{AsPrimitive, Zero};
use warpmesh_isa::NumberFormat;

/// Output-stationary integer results leave the array on a bus this wide.
const RESULT_BITS: u32 = 20;

/// Evaluates `$body` with `$name` standing for the [`Scalar`] that holds an [`Element`](warpmesh_isa::Element).
/// The calling crate needs `half` and `warpmesh-isa`.
#[macro_export]
macro_rules! with_scalar {
    ($element:expr, $name:ident => $body:expr) => {
        $crate::with_scalar!($element, $name, $body; Fp32 f32, Fp16 half::f16, Bf16 half::bf16, Int8 i8)
    };
    ($element:expr, $name:ident, $body:expr; $($variant:ident $type:ty),*) => {
        match $element {
            $(warpmesh_isa::Element::$variant => { type $name = $type; $body })*
        }
    };
}

/// The type of an accumulator element: `f32` or `i32`.
pub trait Sum: Scalar<Sum = Self> {
    /// `self + a * b`, rounded once or wrapped. A NaN is left as the host made it, for [`Sum::quieted`] to replace.
    fn fuse(self, a: Self, b: Self) -> Self;

    /// The default NaN in place of any NaN.
    fn quieted(self) -> Self;

    /// The accumulator's addition.
    fn plus(self, other: Self) -> Self;

    /// An output-stationary result: `self` divided by two to the power `shift`, which is below 32.
    fn shifted(self, shift: u32) -> Self;
}

/// The type of a scratchpad element: `f32`, [`f16`](struct@f16), [`bf16`] or `i8`. `i32` is one too, as the type of
/// sums.
pub trait Scalar: Pod + Send + Debug + Zero + AsPrimitive<f32> {
    /// The type that products are summed in.
    type Sum: Sum;

    /// The same value as a sum.
    fn widen(self) -> Self::Sum;

    /// The same for each of as many values as there are sums.
    fn widen_all(values: &[Self], sums: &mut [Self::Sum]) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = value.widen());
    }

    /// The nearest element: floats round to even and overflow to infinity, and integers saturate.
    fn narrow(sum: Self::Sum) -> Self;

    /// The element nearest to the result of a binary32 operation. An integer takes NaN as 0.
    fn nearest(value: f32) -> Self;

    /// The element times the load scale that has these bits.
    fn load_scaled(self, bits: u32) -> Self {
        scale(self, f32::from_bits(bits))
    }

    /// A key that orders values. For floats, −0 is below +0 and a NaN is beyond the infinity of its sign.
    fn rank(self) -> i32;

    /// Zero in place of a non-zero value whose sign bit is set.
    fn relu(self) -> Self {
        if self.rank() < 0 && !self.is_zero() { Self::zero() } else { self }
    }
}

/// `value` times `factor` in binary32, as an element.
pub(crate) fn scale<E: Scalar>(value: impl AsPrimitive<f32>, factor: f32) -> E {
    E::nearest(value.as_() * factor)
}

/// The product of `value`, a 16-bit float, and `factor`, rounded once.
///
/// It is exact in binary64. An inexact binary32 is then made odd, so that it cannot pass for a tie in a shorter format.
fn scale_once<E: Scalar>(value: E, factor: f32) -> E {
    let exact = f64::from(value.as_()) * f64::from(factor);
    let nearest = exact as f32;
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > exact.abs());
    E::nearest(f32::from_bits(toward_zero | u32::from(f64::from(nearest) != exact)))
}

/// [`f32::round_ties_even`] in operations that every host has as vector instructions: adding 2²³ leaves no room for a
/// fraction.
fn round_ties_even(value: f32) -> f32 {
    const WHOLE: f32 = (1 << (f32::MANTISSA_DIGITS - 1)) as f32;
    let shift = if value.abs() < WHOLE { WHOLE.copysign(value) } else { 0.0 };
    value + shift - shift
}

fn quiet<F: FloatCore>(value: F, default_nan: F) -> F {
    if value.is_nan() { default_nan } else { value }
}

fn sign_magnitude_rank(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl Sum for f32 {
    #[inline(always)]
    fn fuse(self, a: Self, b: Self) -> Self {
        a.mul_add(b, self)
    }

    #[inline(always)]
    fn quieted(self) -> Self {
        quiet(self, Self::from_bits(NumberFormat::FP32.default_nan()))
    }

    fn plus(self, other: Self) -> Self {
        (self + other).quieted()
    }

    fn shifted(self, shift: u32) -> Self {
        scale(self, 1.0 / (1u32 << shift) as f32)
    }
}

impl Sum for i32 {
    #[inline(always)]
    fn fuse(self, a: Self, b: Self) -> Self {
        self.wrapping_add(a.wrapping_mul(b))
    }

    #[inline(always)]
    fn quieted(self) -> Self {
        self
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    fn shifted(self, shift: u32) -> Self {
        let limit = 1 << (RESULT_BITS - 1);
        ((f64::from(self) / f64::from(1u32 << shift)).round_ties_even() as i32).clamp(-limit, limit - 1)
    }
}

impl Scalar for f32 {
    type Sum = Self;

    fn widen(self) -> Self {
        self
    }

    fn narrow(sum: Self) -> Self {
        sum
    }

    fn nearest(value: f32) -> Self {
        value.quieted()
    }

    fn rank(self) -> i32 {
        sign_magnitude_rank(self.to_bits() as i32)
    }
}

macro_rules! half_floats {
    ($($type:ident: $format:ident, $load_scale:expr),*) => {$(
        impl Scalar for $type {
            type Sum = f32;

            #[inline]
            fn widen(self) -> f32 {
                self.to_f32().quieted()
            }

            fn widen_all(values: &[Self], sums: &mut [f32]) {
                half::slice::HalfFloatSliceExt::convert_to_f32_slice(values, sums);
                sums.iter_mut().for_each(|sum| *sum = sum.quieted());
            }

            fn narrow(sum: f32) -> Self {
                Self::nearest(sum)
            }

            fn nearest(value: f32) -> Self {
                quiet(Self::from_f32(value), Self::from_bits(NumberFormat::$format.default_nan() as u16))
            }

            fn load_scaled(self, bits: u32) -> Self {
                scale_once(self, $load_scale(bits))
            }

            fn rank(self) -> i32 {
                sign_magnitude_rank(i32::from(self.to_bits() as i16) << 16)
            }
        }
    )*};
}
half_floats!(f16: FP16, |bits| f16::from_bits(bits as u16).to_f32(), bf16: BF16, f32::from_bits);

macro_rules! integers {
    ($($type:ident),*) => {$(
        impl Scalar for $type {
            type Sum = i32;

            fn widen(self) -> i32 {
                self.as_()
            }

            fn narrow(sum: i32) -> Self {
                sum.clamp(Self::MIN.as_(), Self::MAX.as_()).as_()
            }

            fn nearest(value: f32) -> Self {
                round_ties_even(value).as_()
            }

            fn rank(self) -> i32 {
                self.as_()
            }
        }
    )*};
}
integers!(i8, i32);

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_by_addition_is_the_standard_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        let anything = std::iter::repeat_with(|| f32::from_bits(rng.u32(..))).take(100_000);
        let near = |centre: f32| (-1000..1000).map(move |quarters| centre + quarters as f32 / 4.0);
        for value in anything.chain([0.0, 4_194_304.0, 8_388_608.0, -8_388_608.0].into_iter().flat_map(near)) {
            assert_eq!(super::round_ties_even(value) as i32, value.round_ties_even() as i32, "{value}");
        }
    }
}
