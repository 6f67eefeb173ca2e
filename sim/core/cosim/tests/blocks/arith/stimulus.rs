//! Random operands that crowd into the corners: ties, long carries, cancellation, subnormals, overflow and specials.

use fastrand::Rng;
use warpmesh_isa::Element;

use super::reference::{mask, multiply_add, widen, width};

pub struct Stimulus {
    pub rng: Rng,
    count: u32,
}

/// The width of the fraction, and the bias.
fn layout(element: Element) -> (u32, i32) {
    match element {
        Element::Fp16 => (10, 15),
        Element::Bf16 => (7, 127),
        _ => (23, 127),
    }
}

/// The unbiased exponent field.
fn exponent(element: Element, x: u32) -> i32 {
    let (fraction_bits, bias) = layout(element);
    ((x & mask(width(element) - 1)) >> fraction_bits) as i32 - bias
}

impl Stimulus {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), count: 0 }
    }

    /// Noise, or runs of equal bits.
    fn pattern(&mut self, width: u32) -> u32 {
        let (noise, [i, j]) = (self.rng.u32(..), [(); 2].map(|()| self.rng.u32(..width)));
        let bits = match self.rng.u32(..10) {
            0 => 0,
            1 => 1 << i,
            2 => 1 << i | 1 << j,
            3 => (u32::MAX << i) ^ (u32::MAX << j),
            4 | 5 => noise << i,
            6 => (noise & mask(width)) >> i,
            _ => noise,
        };
        (if self.rng.u32(..4) == 0 { !bits } else { bits }) & mask(width)
    }

    /// A float with about this exponent, or a subnormal of about that size.
    fn float_near(&mut self, element: Element, exponent: i32) -> u32 {
        let (fraction_bits, bias) = layout(element);
        let (field, fraction) = ((exponent + bias).min(2 * bias), self.pattern(fraction_bits));
        let magnitude = match field {
            1.. => (field as u32) << fraction_bits | fraction,
            _ => (1 << fraction_bits | fraction) >> (1 - field).min(fraction_bits as i32),
        };
        self.rng.u32(..2) << (width(element) - 1) | magnitude
    }

    /// An exponent, often at an end of the range of `element`.
    fn exponent_for(&mut self, element: Element) -> i32 {
        let (fraction_bits, bias) = layout(element);
        let least = -bias - fraction_bits as i32 - 3;
        match self.rng.u32(..8) {
            0 | 1 => self.rng.i32(least..=3 - bias),
            2 => bias + self.rng.i32(-2..=1),
            3 | 4 => self.rng.i32(-4..=4),
            _ => self.rng.i32(least..=bias),
        }
    }

    /// `x`, give or take a few units in the last place.
    pub fn around(&mut self, x: u32, width: u32) -> u32 {
        x.wrapping_add_signed(self.rng.i32(-2..=2)) & mask(width)
    }

    /// Any element.
    pub fn element(&mut self, element: Element) -> u32 {
        let (fraction_bits, bias) = layout(element);
        let sign = self.rng.u32(..2) << (width(element) - 1);
        match self.rng.u32(..40) {
            _ if !element.is_float() => self.pattern(8),
            0 | 1 => sign,
            2 => sign | (2 * bias as u32 + 1) << fraction_bits,
            3 => sign | (2 * bias as u32 + 1) << fraction_bits | self.pattern(fraction_bits),
            _ => {
                let exponent = self.exponent_for(element);
                self.float_near(element, exponent)
            }
        }
    }

    /// Every value in turn of an element of up to 16 bits; any wider one.
    pub fn each_element(&mut self, element: Element) -> u32 {
        self.count += 1;
        // An odd stride visits every value, and spreads a short run over the whole range.
        if width(element) <= 16 { self.count.wrapping_mul(40503) & mask(width(element)) } else { self.element(element) }
    }

    /// An element of ordinary size, so that long sums stay finite and every term shows in them.
    pub fn tame_element(&mut self, element: Element) -> u32 {
        let exponent = self.rng.i32(-3..=3);
        if element.is_float() { self.float_near(element, exponent) } else { self.rng.u32(..256) }
    }

    /// Any sum, often near an end of the range of `element`.
    pub fn sum(&mut self, element: Element) -> u32 {
        if !element.is_float() {
            return self.pattern(32);
        }
        let exponent = self.exponent_for(element);
        if self.rng.bool() { self.float_near(Element::Fp32, exponent) } else { self.element(Element::Fp32) }
    }

    /// A factor for `x`, both of type `element`, that often puts the product near an end of the range of `result`.
    pub fn factor(&mut self, element: Element, x: u32, result: Element) -> u32 {
        if !element.is_float() || self.rng.u32(..3) == 0 {
            return self.element(element);
        }
        let size = (f64::from(f32::from_bits(widen(element, x))).to_bits() >> 52 & 0x7FF) as i32 - 1023;
        let exponent = self.exponent_for(result) - size;
        self.float_near(element, exponent)
    }

    /// A sum that often cancels or overlaps the sum `x`.
    pub fn addend(&mut self, element: Element, x: u32) -> u32 {
        let distance = match self.rng.u32(..8) {
            _ if !element.is_float() => return self.pattern(32),
            0 | 1 => return self.sum(element),
            2 => return self.around(x ^ 1 << 31, 32),
            3 => return x ^ 1 << 31 ^ self.pattern(23) >> self.rng.u32(..23),
            4 => self.rng.i32(-2..=2),
            5 | 6 => self.rng.i32(-28..=28),
            _ => self.rng.i32(-80..=80),
        };
        self.float_near(Element::Fp32, exponent(Element::Fp32, x) + distance)
    }

    /// Operands of a multiply-add.
    pub fn multiply_add(&mut self, element: Element) -> [u32; 3] {
        let a = self.each_element(element);
        let b = self.factor(element, a, Element::Fp32);
        [a, b, self.addend(element, multiply_add(element, a, b, 0))]
    }

    /// A binary32 scale that often takes the bfloat16 `x` to within a binary32 rounding error of a tie.
    pub fn bfloat_scale(&mut self, x: u32) -> u32 {
        let x = widen(Element::Bf16, x);
        if self.rng.bool() {
            return self.factor(Element::Fp32, x, Element::Bf16);
        }
        let tie = self.element(Element::Bf16) << 16 | 1 << 15;
        self.around((f32::from_bits(tie) / f32::from_bits(x)).to_bits(), 32)
    }

    /// A binary32 scale that often takes the integer `x` to within a rounding error of a tie.
    pub fn integer_scale(&mut self, x: i32) -> u32 {
        let half_units = match self.rng.u32(..8) {
            0 => return self.element(Element::Fp32),
            1 => return ((self.rng.f32() - 0.5) * 600.0 / x as f32).to_bits(),
            2 => self.rng.i32(-5..=5),
            _ => self.rng.i32(-262..=262),
        };
        self.around((half_units as f32 / 2.0 / x as f32).to_bits(), 32)
    }
}
