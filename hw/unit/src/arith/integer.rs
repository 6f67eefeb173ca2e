//! Scaling, shifting and saturation of two's complement integers.

use warpmesh_hdl::{Net, width_for};

use super::bits::{clamp, dropped, negate_if, offset, only_if, rounds_up, shift_right_sticky, top_bits};
use super::float::{Bounds, Special};
use super::{Float, Format, Pipeline, SUM_BITS};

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

/// Rounds `x` to binary32, multiplies it in binary32 by a new input `scale`, rounds that to an integer and saturates it
/// to `width` bits. NaN gives 0.
///
/// Whatever is subnormal in binary32 ends as 0 and whatever overflows saturates, whether or not it is treated so on the
/// way. The steps therefore use formats that have binary32's precision but need no logic at the ends of their range.
pub fn scale(p: &mut Pipeline, x: &Net, width: usize) -> Net {
    let scale_format = Format { has_subnormals: false, ..Format::FP32 };
    let product_format = Format { exponent_bits: 10, ..scale_format };
    let (x, x_format) = to_float(p, x);
    p.takes(8);
    let scale = p.input("scale", SUM_BITS);
    let scale = Float::unpack(p, "scale", scale_format, &scale);
    let x = Float::unpack(p, "x", x_format, &x).cut(p, "unpacked");
    p.scope("scale");
    let scale = scale.carried(p);
    let product = x.times_in_pieces(p, &scale, scale_format).cut(p, "done").round(p, "scaled", product_format);
    let product = p.cut_at("done", product);
    let product = Float::unpack(p, "real", product_format, &product);
    to_integer(p, product, width)
}

/// `x` with binary32's precision, in a format with just the range for it.
pub fn to_float(p: &mut Pipeline, x: &Net) -> (Net, Format) {
    let fraction_bits = Format::FP32.fraction_bits.min(x.width() - 1);
    let format = Format { exponent_bits: width_for(x.width()) + 1, fraction_bits, has_subnormals: false };
    (from_integer(p, x).round(p, "float", format), format)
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
        special: Special::never(),
        is_zero: significand.is(0),
        exponent: Net::zero(1),
        significand,
        bounds: Bounds { bias: -(top as i32), min: 0, max: 0, zeros: top },
    }
}

/// The nearest `width`-bit integer to an unpacked number.
fn to_integer(p: &mut Pipeline, x: Float, width: usize) -> Net {
    p.scope("whole");
    p.takes(8);
    // At this exponent the top bit of the significand is the top bit of the magnitude.
    let full = x.bounds.bias + width as i32 - 2;
    let places = p.wire("places", -offset(&x.exponent, -full, x.exponent.width() + 1));
    let distance = p.wire("distance", clamp(&places, width_for(width)));
    let kept = p.wire("kept", top_bits(&x.significand, width + 1));
    p.cut("aligned");
    let (sign, is_nan) = (p.carry("sign", x.sign), p.carry("is_nan", x.special.is_nan()));
    let is_large = p.carry("is_large", places.msb());
    let bits = p.carry("bits", shift_right_sticky(&kept, &distance));

    p.takes(6);
    let (magnitude, up) = (bits.slice(2, width - 1), p.wire("rounds_up", rounds_up(&bits)));
    let value = (magnitude.resize(width) ^ sign.repeat(width)) + (&up ^ &sign).resize(width);
    let limit = Net::concat([sign.clone(), (!sign).repeat(width - 1)]);
    only_if(!is_nan, &(is_large | (magnitude.all() & up)).mux(limit, value))
}
