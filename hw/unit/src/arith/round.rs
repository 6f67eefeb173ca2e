//! The last steps of every floating-point operation: normalise, round and pack.
//!
//! ```text
//! count the leading zeros ── shift left ── shift right ── round to nearest even ── pack
//!   (no further than the least exponent)   (up to it)
//! ```
//!
//! A step is built only if the number's [`Bounds`](super::float::Bounds) say that it can be needed. A sum never shifts
//! right, a narrowing conversion never left, and binary32 to bfloat16 does neither.

use warpmesh_hdl::{Net, width_for};

use super::bits::{
    clamp, leading_zeros, offset, only_if, rounds_up, shift_left_sticky, shift_right_sticky, signed_width_for, top_bits,
};
use super::float::Bounds;
use super::{Float, Format, Pipeline};

/// A number on its way to a format. Its exponent is that format's field.
struct Rounding {
    number: Float,
    format: Format,
    /// How far the significand must move right, if the exponent can have been below the format's least.
    deficit: Option<Net>,
}

impl Float {
    /// The nearest number in `format`, packed. It leaves the last step open.
    pub fn round(self, p: &mut Pipeline, name: &str, format: Format) -> Net {
        p.scope(name);
        let mut rounding = Rounding::new(p, self, format);
        if rounding.number.bounds.zeros > 0 {
            rounding.normalise(p);
        }
        rounding.denormalise(p);
        rounding.pack(p)
    }

    /// The named net `packed`, converted to the nearest number in another format.
    pub fn convert(p: &mut Pipeline, name: &str, packed: &Net, from: Format, to: Format) -> Net {
        let mut number = Self::unpack(p, &format!("{name}_from"), from, packed);
        if to.exponent_bits > from.exponent_bits {
            number.bounds.zeros = from.fraction_bits;
        }
        number.round(p, name, to)
    }
}

impl Rounding {
    /// Gives the exponent the format's bias, and raises it to 1 if it is less.
    fn new(p: &mut Pipeline, number: Float, format: Format) -> Self {
        let rebias = format.bias() - number.bounds.bias;
        let (min, max) = (number.bounds.min + rebias, number.bounds.max + rebias);
        let bounds = Bounds { bias: format.bias(), min: min.max(1), max, ..number.bounds };
        let width = width_for(max as usize).max(format.exponent_bits);
        assert!(format.has_subnormals || min > bounds.zeros as i32, "{format:?} would need subnormals");
        let mut exponent = p.wire("rebiased", offset(&number.exponent, rebias, width));
        let mut deficit = None;
        if min < 1 {
            p.takes(5);
            let signed_width = signed_width_for(min - 1, max);
            let shortfall = p.wire("shortfall", -offset(&number.exponent, rebias - 1, signed_width));
            exponent = p.wire("raised", shortfall.msb().mux(exponent, Net::literal(1, width)));
            let distance = clamp(&shortfall.resize(signed_width - 1), width_for(format.precision() + 1));
            deficit = Some(p.wire("deficit", only_if(!shortfall.msb(), &distance)));
        }
        Self { number: Float { exponent, bounds, ..number }, format, deficit }
    }

    fn cut(&mut self, p: &mut Pipeline, step: &'static str) {
        self.number = self.number.cut(p, step);
        self.deficit = self.deficit.take().map(|deficit| p.carry("deficit", deficit));
    }

    /// Moves the highest set bit to the top, unless the exponent reaches 1 first.
    fn normalise(&mut self, p: &mut Pipeline) {
        let Bounds { min, zeros, .. } = self.number.bounds;
        let levels = width_for(zeros).div_ceil(2) as u32;
        let count = leading_zeros(p, &self.number.significand, self.number.is_negated.as_ref(), zeros);
        let mut distance = p.wire("zeros", count);
        if zeros > 1 {
            p.takes(3 * levels);
            self.cut(p, "counted");
            distance = p.carry("zeros", distance);
        }

        p.takes(2 + 2 * levels);
        let Float { exponent, significand, .. } = &mut self.number;
        if min <= zeros as i32 {
            p.takes(4 + 2 * levels);
            let room = p.wire("room", offset(exponent, -1, exponent.width()));
            let is_subnormal = room.less(distance.resize(room.width()));
            distance = p.wire("distance", is_subnormal.mux(room.resize(distance.width()), &distance));
        }
        *exponent = &*exponent - distance.resize(exponent.width());
        *significand = shift_left_sticky(p, significand, &distance, self.format.precision() + 2);
        self.cut(p, "normalised");
    }

    /// Makes a subnormal of a number whose exponent was raised.
    fn denormalise(&mut self, p: &mut Pipeline) {
        if self.number.bounds.zeros == 0 && self.deficit.is_some() {
            self.cut(p, "rebiased");
        }
        if let Some(deficit) = self.deficit.take() {
            p.takes(6);
            let kept = p.wire("kept", top_bits(&self.number.significand, self.format.precision() + 2));
            self.number.significand = shift_right_sticky(p, &kept, &deficit);
            self.cut(p, "denormalised");
        }
    }

    /// A carry out of the fraction runs into the exponent, which is right for subnormals and for overflow too. The
    /// same adder negates: `-(x + up)` is `!x + !up`.
    fn pack(self, p: &mut Pipeline) -> Net {
        let Self { number: Float { sign, is_negated, special, exponent, significand, bounds, .. }, format, .. } = self;
        let (mut is_special, is_nan) = (special.any(), special.is_nan());
        p.takes(7);
        let upright = |bits: Net| is_negated.iter().fold(bits, |bits, it| &bits ^ it.repeat(bits.width()));
        let is_normal = upright(significand.msb());
        let bits = p.wire("unrounded", top_bits(&significand, format.precision() + 2));
        let field = only_if(is_normal.clone(), &exponent.resize(format.exponent_bits));
        let mut magnitude = Net::concat([field, upright(bits.slice(2, format.fraction_bits))]);
        if significand.width() > format.precision() {
            magnitude = magnitude + upright(rounds_up(&bits)).resize(format.width() - 1);
        }
        if bounds.max > format.max_exponent() {
            let limit = Net::literal(format.max_exponent() as u128, exponent.width());
            is_special = is_special | p.wire("overflows", is_normal & limit.less(exponent));
        }
        p.wire("packed", Net::concat([sign & !&is_nan, is_special.mux(format.special(&is_nan), magnitude)]))
    }
}
