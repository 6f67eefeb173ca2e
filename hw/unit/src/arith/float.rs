//! Floating-point numbers between unpacking and rounding, with their product and sum.

use warpmesh_hdl::{Net, width_for};

use super::bits::{choose, clamp, negate_if, offset, shift_right_sticky, signed_width_for, top_bits};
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

/// Whether a number is infinite or NaN, in which case its exponent and significand mean nothing: 0 if it is finite,
/// 1 if it is infinite and 3 if it is NaN.
#[derive(Clone)]
pub struct Special(Net);

impl Special {
    /// Of a number that is always finite.
    pub fn never() -> Self {
        Self(Net::zero(2))
    }

    /// Written as a choice, so that a simulator skips `is_nan` for finite numbers.
    fn new(p: &mut Pipeline, is_special: Net, is_nan: Net) -> Self {
        Self(p.wire("special", is_special.mux(Net::concat([is_nan, Net::flag(true)]), Net::zero(2))))
    }

    /// Infinite or NaN.
    pub fn any(&self) -> Net {
        self.0.bit(0)
    }

    pub fn is_nan(&self) -> Net {
        self.0.bit(1)
    }
}

/// An unrounded number, whose significand need not be normalised and may be sticky.
#[derive(Clone)]
pub struct Float {
    pub(super) sign: Net,
    /// If this is set, `significand` is the two's complement of the magnitude. Only a sum can be so.
    pub(super) is_negated: Option<Net>,
    pub(super) special: Special,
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
        let special = Special::new(p, field.all(), fraction.any());
        let (exponent, is_zero) = if format.has_subnormals {
            (&field | (!&is_normal).resize(field.width()), packed.resize(format.width() - 1).is(0))
        } else {
            (field, !&is_normal)
        };
        Self {
            sign: packed.msb(),
            is_negated: None,
            special,
            is_zero,
            exponent: p.wire("exponent", exponent),
            significand: p.wire("significand", Net::concat([is_normal, fraction])),
            bounds: Bounds { bias: format.bias(), min: 1, max: format.max_exponent(), zeros: 0 },
        }
    }

    /// Ends the open step, and carries the number across.
    pub fn cut(&self, p: &mut Pipeline, step: &'static str) -> Self {
        p.cut(step);
        self.carried(p)
    }

    /// The number, brought across the last cut.
    pub fn carried(&self, p: &mut Pipeline) -> Self {
        let significand = p.carry("significand", &self.significand);
        Self {
            sign: p.carry("sign", &self.sign),
            is_negated: self.is_negated.as_ref().map(|it| p.carry("is_negated", it)),
            special: Special(p.carry("special", &self.special.0)),
            is_zero: significand.is(0),
            exponent: p.carry("exponent", &self.exponent),
            significand,
            bounds: self.bounds,
        }
    }

    /// The exact product of two unpacked numbers. It leaves the step open, so that other logic can run beside it.
    ///
    /// `format` is that of the more precise operand which may be subnormal, if either may. Two subnormals must give a
    /// product that is subnormal in the format of the result.
    pub fn times(&self, p: &mut Pipeline, other: &Self, format: Format) -> Self {
        let (x, y) = (&self.significand, &other.significand);
        // A wider operand than 18 bits is split over several multipliers, whose results must be added.
        p.takes(if x.width().max(y.width()) > 18 { 13 } else { 8 });
        let significand = x.times(y);
        p.scope("product");
        let (x, y) = (self, other);
        let bounds = Bounds {
            bias: x.bounds.bias + y.bounds.bias - 1,
            min: x.bounds.min + y.bounds.min,
            max: x.bounds.max + y.bounds.max,
            zeros: if format.has_subnormals { format.precision() } else { 1 },
        };
        let width = width_for(bounds.max as usize);
        let is_nan =
            x.special.is_nan() | y.special.is_nan() | (x.special.any() & &y.is_zero) | (y.special.any() & &x.is_zero);
        Self {
            sign: p.wire("sign", &x.sign ^ &y.sign),
            is_negated: None,
            special: Special::new(p, x.special.any() | y.special.any(), is_nan),
            is_zero: &x.is_zero | &y.is_zero,
            exponent: p.wire("exponent", x.exponent.resize(width) + y.exponent.resize(width)),
            significand: p.wire("significand", significand),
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
        let window = self.significand.width().max(addend.significand.width() + self.bounds.zeros) + GUARD_BITS;
        let (mut sum, order) = self.order(p, addend, window);

        p.takes(9);
        let (x, y) = (top_bits(&sum.significand, window), top_bits(&order.addend, window));
        let trailing = p.wire("trailing", choose(&order.addend_trails, &y, &x));
        sum.significand = choose(&order.addend_trails, &x, &y);
        let trailing = shift_right_sticky(p, &trailing, &order.distance);
        sum = sum.cut(p, "aligned");
        let trailing = p.carry("trailing", trailing);
        let subtracts = p.carry("subtracts", order.subtracts);

        p.takes(6);
        sum.significand = sum.significand.resize(window + 1) + negate_if(&subtracts, &trailing.resize(window + 1));
        sum = sum.cut(p, "added");
        let subtracts = p.carry("subtracts", subtracts);

        // A negative difference stays so until it is rounded, where an adder is at hand.
        let is_negative = p.wire("is_negative", &subtracts & sum.significand.msb());
        // Numbers that cancel exactly give +0.
        sum.sign = (sum.sign ^ &is_negative) & !(subtracts & &sum.is_zero);
        Self { is_negated: Some(is_negative), ..sum }
    }

    /// The first step of a sum: all of it but the significand, which is still this number's.
    fn order(&self, p: &mut Pipeline, addend: &Self, window: usize) -> (Self, Order) {
        let (x, y) = (self, addend);
        let rebias = y.bounds.bias - x.bounds.bias;
        let max = y.bounds.max.max(x.bounds.max + rebias);
        // The exponent of a zero may lie just outside the bounds.
        let signed_width = signed_width_for(x.bounds.min + rebias - y.bounds.max - 2, max);
        let width = width_for(max as usize);

        p.takes(8);
        let x_exponent = p.wire("rebiased", offset(&x.exponent, rebias, signed_width));
        let lead = p.wire("lead", &x_exponent - y.exponent.resize(signed_width));
        let distance = p.wire("distance", negate_if(&lead.msb(), &lead));
        let x_leads = p.wire("addend_trails", x.special.any() | !(y.special.any() | &x.is_zero | lead.msb()));
        let signs_differ = p.wire("signs_differ", &x.sign ^ &y.sign);
        let is_nan = x.special.is_nan() | y.special.is_nan() | (x.special.any() & y.special.any() & &signs_differ);
        let special = Special::new(p, x.special.any() | y.special.any(), is_nan);
        // An infinity keeps its sign, whatever the significands.
        let subtracts = &signs_differ & !special.any();
        let sum = Self {
            sign: &y.sign ^ (&x_leads & signs_differ),
            special,
            exponent: choose(&x_leads, &x_exponent.resize(width), &y.exponent.resize(width)),
            // The sum has one more bit at the top, for a carry.
            bounds: Bounds { bias: y.bounds.bias - 1, min: y.bounds.min, max, zeros: window },
            ..x.clone()
        }
        .cut(p, "ordered");
        let order = Order {
            addend: p.carry("addend", &y.significand),
            addend_trails: p.carry("addend_trails", x_leads),
            distance: p.carry("distance", clamp(&distance, width_for(window))),
            subtracts: p.carry("subtracts", subtracts),
        };
        (sum, order)
    }
}

/// How the significands of a sum line up.
struct Order {
    addend: Net,
    addend_trails: Net,
    distance: Net,
    subtracts: Net,
}
