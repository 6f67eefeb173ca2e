//! An integer times a binary32, with the result that binary32 arithmetic gives, but in two's complement throughout.
//!
//! ```text
//! round x to 24 bits ── times the scale's significand ── shift by its exponent ── round ── give it the scale's sign
//! ```
//!
//! Nothing is normalised. Rounding to nearest even is the same for either sign, and the product's rounding to 24 bits
//! matters only where it turns a fraction that is nearly a half into a tie.

use warpmesh_hdl::{Net, width_for};

use super::bits::{offset, only_if};
use super::integer::saturate;
use super::{Format, Pipeline, SUM_BITS};

const PRECISION: usize = Format::FP32.precision();

/// The bits kept below the binary point: down to half a unit in the last place of a binary32 just below 1.
const FRACTION_BITS: usize = PRECISION + 1;

/// The operands are cut at this bit, so that each piece fits one multiplier in both families of FPGA.
const PIECE_BITS: usize = 16;

/// Rounds `x` to binary32, multiplies it in binary32 by a new input `scale`, rounds that to an integer and saturates it
/// to `width` bits. NaN gives 0.
pub fn scale(p: &mut Pipeline, x: &Net, width: usize) -> Net {
    p.scope("scale");
    p.takes(8);
    let scale = Scale::new(p, x.width(), width);
    let x = if x.width() > PRECISION { to_precision(p, x) } else { x.clone() };
    p.cut("split");
    let (x, significand) = (p.carry("x", x), p.carry("significand", scale.significand));
    let mut rest = p.carry("rest", Net::record([("distance", scale.distance), ("negates", scale.negates)]));

    let product = multiply(p, &x, &significand, &mut rest);
    p.cut("summed");
    let (product, rest) = (p.carry("product", product), p.carry("rest", rest));

    p.takes(9);
    // At distance 0 the significand's top bit is the sign bit of the integer part.
    let raised = p.wire("raised", product.shifted_up(width + FRACTION_BITS - PRECISION));
    let (fixed, is_inexact, is_large) = shift(p, raised, &rest.field("distance"), width + FRACTION_BITS);
    p.cut("shifted");
    let (fixed, is_inexact) = (p.carry("fixed", fixed), p.carry("is_inexact", is_inexact));
    let is_negative = product.msb() ^ rest.field("negates");
    let flags = Net::record([("is_large", is_large), ("is_negative", is_negative), ("negates", rest.field("negates"))]);
    let flags = p.carry("flags", flags);

    p.takes(7);
    let up = goes_up(p, &fixed, &is_inexact);
    p.cut("decided");
    let (whole, up) = (p.carry("whole", fixed.slice(FRACTION_BITS, width)), p.carry("up", up));
    let flags = p.carry("flags", flags);

    p.takes(7);
    let (negates, is_negative) = (flags.field("negates"), flags.field("is_negative"));
    let signed = (whole.sign_extend(width + 1) ^ negates.repeat(width + 1)) + (up ^ negates).resize(width + 1);
    let limit = Net::concat([is_negative.clone(), (!is_negative).repeat(width - 1)]);
    flags.field("is_large").mux(limit, saturate(&p.wire("signed", signed), width))
}

/// A scale, taken apart.
struct Scale {
    /// It is 0 if the scale is NaN, or so small that every result is 0.
    significand: Net,
    /// How far its exponent lies below the one from which every product but 0 saturates.
    distance: Net,
    negates: Net,
}

impl Scale {
    /// For operands of `from` bits and results of `to` bits.
    fn new(p: &mut Pipeline, from: usize, to: usize) -> Self {
        let (scale, format) = (p.input("scale", SUM_BITS), Format::FP32);
        let (field, fraction) =
            (scale.slice(format.fraction_bits, format.exponent_bits), scale.resize(format.fraction_bits));
        let below = p.wire("below", -offset(&field, 1 - format.bias() - to as i32, field.width() + 1));
        let is_tiny = field.less(Net::literal((format.bias() - from as i32) as u128, field.width()));
        let counts = p.wire("counts", !(is_tiny | (field.all() & fraction.any())));
        Self {
            significand: only_if(counts, &Net::concat([Net::flag(true), fraction])),
            distance: only_if(!below.msb(), &below.resize(width_for(from + to - 1))),
            negates: scale.msb(),
        }
    }
}

/// For each bit of `x` but the sign, whether the magnitude reaches it. A negative power of two counts as just less.
fn reach(p: &mut Pipeline, name: &str, x: &Net) -> Net {
    let top = x.width() - 2;
    let reaches = |bit: usize| !x.bits(top, bit).equals(x.msb().repeat(top + 1 - bit));
    p.wire(name, Net::from_lanes((0..=top).map(reaches)))
}

/// `x` rounded to [`PRECISION`] significant bits. It may need one more bit.
fn to_precision(p: &mut Pipeline, x: &Net) -> Net {
    let lost = reach(p, "lost", &x.bits(x.width() - 1, PRECISION));
    let (count, width) = (lost.width(), x.width() + 1);
    let below_half = lost.bits(count - 1, 1).resize(count);
    let is_odd = (x.slice(1, count) & (&lost ^ &below_half)).any();
    (x.sign_extend(width) + below_half.resize(width) + is_odd.resize(width)) & !lost.resize(width)
}

/// The signed `x` times the unsigned `y`, in two steps, with `rest` carried between them. An FPGA's multipliers lie in
/// a few rows, so the first step has to leave time for long wires to them and back.
fn multiply(p: &mut Pipeline, x: &Net, y: &Net, rest: &mut Net) -> Net {
    let pieces = |it: &Net| (it.resize(PIECE_BITS), it.bits(it.width() - 1, PIECE_BITS));
    let ((y_low, y_high), is_cut) = (pieces(y), x.width() > PIECE_BITS);
    let x_high = if is_cut { pieces(x).1 } else { x.clone() };
    p.takes(10);
    p.cut("multiplied");
    *rest = p.carry("rest", &*rest);
    p.takes(8);
    let mut times_high = |name: &str, y: &Net| {
        let y = p.wire(&format!("{name}_factor"), y.resize(y.width() + 1));
        p.carry(name, x_high.times_signed(y))
    };
    let (high_low, high_high) = (times_high("high_low", &y_low), times_high("high_high", &y_high));
    let width = x.width() + y.width();
    if !is_cut {
        return high_low.sign_extend(width) + high_high.resize(width - PIECE_BITS).shifted_up(PIECE_BITS);
    }
    let [low_low, low_high] = [("low_low", y_low), ("low_high", y_high)].map(|(n, y)| p.carry(n, pieces(x).0.times(y)));
    let cross = p.wire("cross", &high_low + low_high.resize(high_low.width()));
    let outer = Net::concat([high_high.resize(width - 2 * PIECE_BITS), low_low]);
    outer + cross.sign_extend(width - PIECE_BITS).shifted_up(PIECE_BITS)
}

/// The low `width` bits of the signed `x` moved right by `distance`; whether set bits fell off; and whether the value
/// needs more bits. Each level is a four-way choice, and keeps only what later ones can use.
fn shift(p: &mut Pipeline, mut x: Net, distance: &Net, width: usize) -> (Net, Net, Net) {
    let (sign, mut is_inexact, mut is_large) = (x.msb(), Net::flag(false), Net::flag(false));
    for low in (0..distance.width()).step_by(2).rev() {
        let (digit, step) = (distance.slice(low, (distance.width() - low).min(2)), 1 << low);
        let (kept, moves) = (width + step - 1, || (0..1 << digit.width()).map(|it| it * step));
        let choose = |each: &dyn Fn(usize) -> Net| digit.select(&Vec::from_iter(moves().map(each)));
        let part = |by: usize| x.slice(by, kept.min(x.width() - by)).sign_extend(kept);
        let falls = |by: usize| if by == 0 { Net::flag(false) } else { x.resize(by).any() };
        let exceeds = |by: usize| match (x.width() + 1).checked_sub(by + kept) {
            Some(count @ 1..) => !x.slice(by + kept - 1, count).equals(sign.repeat(count)),
            _ => Net::flag(false),
        };
        is_inexact = p.wire(&format!("is_inexact_by_{step}"), is_inexact | choose(&falls));
        is_large = p.wire(&format!("is_large_by_{step}"), is_large | choose(&exceeds));
        x = p.wire(&format!("shifted_by_{step}"), choose(&part));
    }
    (x, is_inexact, is_large)
}

/// Whether `fixed` rounds to the integer above it, if it is first rounded to binary32. Each bit of its integer part
/// costs that one bit of the fraction, so bit `k` is half a unit in the last place of a `k`-bit magnitude.
fn goes_up(p: &mut Pipeline, fixed: &Net, is_inexact: &Net) -> Net {
    let whole = fixed.bits(fixed.width() - 1, FRACTION_BITS);
    let (width, half) = (whole.width(), fixed.bit(FRACTION_BITS - 1));
    let (middle, low) = (fixed.bits(FRACTION_BITS - 2, width), fixed.resize(width));
    let beneath = reach(p, "beneath", &whole);
    let above = !Net::concat([&beneath, &Net::flag(true)]);
    let beneath = beneath.resize(width);
    let is_nearly_half = middle.all() & (&low | &beneath).all();
    let breaks_tie = (&low & !&beneath).any() & ((&low & beneath).any() | is_inexact);
    let is_past_half = middle.any() | (low & above).any() | breaks_tie;
    whole.bit(0).mux(&half | is_nearly_half, half & is_past_half)
}
