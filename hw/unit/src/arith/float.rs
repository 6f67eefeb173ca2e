//! Floating-point numbers between unpacking and rounding, with their product and sum.

use warpmesh_hdl::{Net, width_for};

use super::bits::{clamp, negate_if, offset, shift_right_sticky, signed_width_for, top_bits};
use super::{Format, Pipeline};

/// Bits kept below the operands of a sum: one that a subtraction may cancel, the rounding bit and the sticky bit.
const GUARD_BITS: usize = 3;

/// What is known about a [`Float`] when the hardware is built. Later steps leave out the logic that it rules out.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The exponent at which the significand's top bit is worth 1.
    pub bias: i32,
    /// The least exponent of a number that is finite and not zero.
    pub min: i32,
    /// The greatest.
    pub max: i32,
    /// The most leading zeros in the significand of a number that is not zero and not subnormal once it is rounded.
    pub zeros: usize,
}

/// An unrounded number, whose significand need not be normalised and may be sticky.
#[derive(Clone)]
pub struct Float {
    pub(super) sign: Net,
    /// Infinite or NaN. The exponent and the significand then mean nothing.
    pub(super) is_special: Net,
    pub(super) is_nan: Net,
    pub(super) is_zero: Net,
    pub(super) exponent: Net,
    pub(super) significand: Net,
    pub(super) bounds: Bounds,
}

impl Float {
    /// The number that the named net `packed` holds.
    pub fn unpack(p: &mut Pipeline, name: &str, format: Format, packed: &Net) -> Self {
        assert!(packed.width() == format.width(), "`{name}` is not as wide as {format:?}");
        p.scope(name);
        let (field, fraction) =
            (packed.slice(format.fraction_bits, format.exponent_bits), packed.resize(format.fraction_bits));
        let is_normal = p.wire("is_normal", field.any());
        let is_special = p.wire("is_special", field.all());
        let (exponent, is_zero) = if format.has_subnormals {
            (&field | (!&is_normal).resize(field.width()), !packed.resize(format.width() - 1).any())
        } else {
            (field, !&is_normal)
        };
        Self {
            sign: packed.msb(),
            is_nan: p.wire("is_nan", &is_special & fraction.any()),
            is_special,
            is_zero,
            exponent: p.wire("exponent", exponent),
            significand: p.wire("significand", Net::concat([is_normal, fraction])),
            bounds: Bounds { bias: format.bias(), min: 1, max: format.max_exponent(), zeros: 0 },
        }
    }

    /// Carries the number across a cut.
    pub fn cut(self, p: &mut Pipeline, step: &str) -> Self {
        let [sign, is_special, is_nan, exponent, significand] = p.cut(
            step,
            [
                ("sign", self.sign),
                ("is_special", self.is_special),
                ("is_nan", self.is_nan),
                ("exponent", self.exponent),
                ("significand", self.significand),
            ],
        );
        Self { sign, is_special, is_nan, is_zero: !significand.any(), exponent, significand, bounds: self.bounds }
    }

    /// The exact product of two unpacked numbers. It leaves the step open, so that other logic can run beside it.
    ///
    /// `format` is that of the operand which may be subnormal, if either may. Two subnormals must give a product that
    /// is subnormal in the format of the result.
    pub fn times(&self, p: &mut Pipeline, other: &Self, format: Format) -> Self {
        p.scope("product");
        let (x, y) = (self, other);
        let bounds = Bounds {
            bias: x.bounds.bias + y.bounds.bias - 1,
            min: x.bounds.min + y.bounds.min,
            max: x.bounds.max + y.bounds.max,
            zeros: if format.has_subnormals { format.precision() } else { 1 },
        };
        let width = width_for(bounds.max as usize);
        // A wider operand than 18 bits is split over several multipliers, whose results must be added.
        p.takes(if x.significand.width().max(y.significand.width()) > 18 { 13 } else { 8 });
        let is_invalid = (&x.is_special & &y.is_zero) | (&y.is_special & &x.is_zero);
        Self {
            sign: p.wire("sign", &x.sign ^ &y.sign),
            is_special: p.wire("is_special", &x.is_special | &y.is_special),
            is_nan: p.wire("is_nan", &x.is_nan | &y.is_nan | is_invalid),
            is_zero: &x.is_zero | &y.is_zero,
            exponent: p.wire("exponent", x.exponent.resize(width) + y.exponent.resize(width)),
            significand: p.wire("significand", x.significand.times(&y.significand)),
            bounds,
        }
    }

    /// The number divided by two to the power of `places`.
    pub fn halved(self, p: &mut Pipeline, places: &Net) -> Self {
        p.scope("halved");
        let most = (1 << places.width()) - 1;
        let bounds = Bounds { bias: self.bounds.bias + most, max: self.bounds.max + most, ..self.bounds };
        let width = width_for(bounds.max as usize);
        p.takes(4);
        let exponent = self.exponent.resize(width) + (!places).resize(width);
        Self { exponent, bounds, ..self }.cut(p, "done")
    }

    /// The sum with `addend`, an unpacked number in the format of the result.
    ///
    /// Whichever has the greater exponent *leads* and stays put. The other *trails*: it moves right and turns sticky.
    /// The window is wide enough that bits are lost only when the trailing number is too small to cancel more than one
    /// bit of the leading one:
    ///
    /// ```text
    /// leading    0 | zeros, precision or more | guard bits
    /// trailing   0 | 0 0 0 0 0 ──► significand ──► sticky
    /// ```
    pub fn plus(&self, p: &mut Pipeline, addend: &Self) -> Self {
        p.scope("sum");
        let (x, y) = (self, addend);
        let window = x.significand.width().max(y.significand.width() + x.bounds.zeros) + GUARD_BITS;
        let rebias = y.bounds.bias - x.bounds.bias;
        let max = y.bounds.max.max(x.bounds.max + rebias);
        let bounds = Bounds { bias: y.bounds.bias - 1, min: y.bounds.min, max, zeros: window };

        p.takes(8);
        let width = signed_width_for(x.bounds.min + rebias - y.bounds.max - 2, max);
        let x_exponent = p.wire("rebiased", offset(&x.exponent, rebias, width));
        let lead = p.wire("lead", &x_exponent - y.exponent.resize(width));
        let x_leads = p.wire("first_leads", &x.is_special | !(&y.is_special | &x.is_zero | lead.msb()));
        let distance = p.wire("distance", negate_if(&lead.msb(), &lead));
        let is_special = p.wire("is_special", &x.is_special | &y.is_special);
        let signs_differ = p.wire("signs_differ", &x.sign ^ &y.sign);
        let width = width_for(max as usize);
        let [sign, is_special, is_nan, exponent, subtracts, x_leads, distance, x, y] = p.cut(
            "ordered",
            [
                ("sign", &y.sign ^ (&x_leads & &signs_differ)),
                ("is_special", is_special.clone()),
                ("is_nan", &x.is_nan | &y.is_nan | (&x.is_special & &y.is_special & &signs_differ)),
                ("exponent", x_leads.mux(x_exponent.resize(width), y.exponent.resize(width))),
                ("subtracts", signs_differ & !is_special),
                ("first_leads", x_leads),
                ("distance", clamp(&distance, width_for(window))),
                ("first", x.significand.clone()),
                ("second", y.significand.clone()),
            ],
        );

        p.takes(9);
        let (x, y) = (top_bits(&x, window), top_bits(&y, window));
        let trailing = p.wire("trailing", x_leads.mux(&y, &x));
        let [sign, is_special, is_nan, exponent, subtracts, leading, trailing] = p.cut(
            "aligned",
            [
                ("sign", sign),
                ("is_special", is_special),
                ("is_nan", is_nan),
                ("exponent", exponent),
                ("subtracts", subtracts),
                ("leading", x_leads.mux(x, y)),
                ("trailing", shift_right_sticky(&trailing, &distance)),
            ],
        );

        p.takes(6);
        let width = window + 1;
        let total =
            leading.resize(width) + (trailing.resize(width) ^ subtracts.repeat(width)) + subtracts.resize(width);
        let [sign, is_special, is_nan, exponent, subtracts, total] = p.cut(
            "added",
            [
                ("sign", sign),
                ("is_special", is_special),
                ("is_nan", is_nan),
                ("exponent", exponent),
                ("subtracts", subtracts),
                ("total", total),
            ],
        );

        p.takes(5);
        let is_negative = p.wire("is_negative", &subtracts & total.msb());
        let is_zero = !total.any();
        // Numbers that cancel exactly give +0.
        let sign = (sign ^ &is_negative) & !(subtracts & &is_zero);
        let significand = negate_if(&is_negative, &total);
        Self { sign, is_special, is_nan, is_zero, exponent, significand, bounds }.cut(p, "done")
    }
}
