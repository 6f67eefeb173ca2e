//! Shifting, conversion and saturation of two's complement integers.

use warpmesh_hdl::{Net, width_for};

use super::bits::{dropped, negate_if, rounds_up, top_bits};
use super::float::{Bounds, Special};
use super::{Float, Format, Pipeline};

/// The nearest value to the named net `x` that fits in `width` bits.
pub fn saturate(x: &Net, width: usize) -> Net {
    let high = x.bits(x.width() - 1, width - 1);
    let limit = Net::concat([x.msb(), (!x.msb()).repeat(width - 1)]);
    (high.all() | !high.any()).mux(x.resize(width), limit)
}

/// `x` divided by two to the power of `places`, rounded to nearest with ties to even.
pub fn shift(p: &mut Pipeline, x: &Net, places: &Net) -> Net {
    p.takes(8);
    let padded = p.wire("padded", top_bits(x, x.width() + 2));
    let bits = p.cut_at("shifted", padded.shift_right_signed(places) | dropped(&padded, places));
    p.takes(7);
    p.wire("rounded", bits.slice(2, x.width()) + rounds_up(&bits).resize(x.width()))
}

/// `x` with binary32's precision, in a format with just the range for it.
pub fn to_float(p: &mut Pipeline, x: &Net) -> Net {
    let fraction_bits = Format::FP32.fraction_bits.min(x.width() - 1);
    let format = Format { exponent_bits: width_for(x.width()) + 1, fraction_bits, has_subnormals: false };
    from_integer(p, x).round(p, "float", format)
}

/// The named net `x` plus a new input `offset`, within the new inputs `least` and `most`. All three have one bit less.
pub fn offset_and_clamp(p: &mut Pipeline, x: &Net) -> Net {
    p.scope("clamp");
    p.takes(9);
    let width = x.width() - 1;
    let [offset, least, most] = ["offset", "least", "most"].map(|name| p.input(name, width));
    let sum = p.wire("sum", x.sign_extend(width + 2) + offset.sign_extend(width + 2));
    let is_high = most.sign_extend(width + 2).less_signed(&sum);
    sum.less_signed(least.sign_extend(width + 2)).mux(&least, is_high.mux(most, sum.resize(width)))
}

fn from_integer(p: &mut Pipeline, x: &Net) -> Float {
    p.scope("integer");
    p.takes(4);
    p.cut("split");
    let (sign, significand) = (p.carry("sign", x.msb()), p.carry("magnitude", negate_if(&x.msb(), x)));
    let top = x.width() - 1;
    Float {
        sign,
        is_negated: None,
        special: Special::never(),
        is_zero: significand.is(0),
        exponent: Net::zero(1),
        significand,
        bounds: Bounds { bias: -(top as i32), min: 0, max: 0, zeros: top },
    }
}
