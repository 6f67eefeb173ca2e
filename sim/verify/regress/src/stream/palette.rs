//! Families of values that reach the corners of the arithmetic.
//!
//! Random significands almost never end halfway between two results, and exponents near 0 never underflow. So these
//! significands have few bits set or few clear, and the exponents are chosen for what their *products* will be.

use fastrand::Rng;
use warpmesh_isa::NumberFormat;

/// The family that a stream's values and scales come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Palette {
    /// Random significands, at sizes near 1.
    Moderate,
    /// Few significant bits, so that results tie, cancel and carry all the way.
    Coarse,
    /// Subnormals and their square roots, or small integers.
    Tiny,
    /// The largest values and their square roots.
    Huge,
    /// Any exponent, so that sums are aligned by any distance.
    Wide,
}

/// Which of a palette's sizes a value has. Neighbours share one, or the largest term would swamp every sum.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    Zero,
    /// Near 1.
    Unit,
    /// Its square is at the end of the range.
    Root,
    /// At the end of the range.
    End,
}

impl Size {
    pub fn draw(rng: &mut Rng) -> Self {
        use Size::*;
        [Zero, Unit, Root, Root, Root, Root, End, End][rng.usize(..8)]
    }
}

impl Palette {
    pub(crate) const ALL: [Self; 5] = [Self::Moderate, Self::Coarse, Self::Tiny, Self::Huge, Self::Wide];

    /// As a stream file spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Moderate => "moderate",
            Self::Coarse => "coarse",
            Self::Tiny => "tiny",
            Self::Huge => "huge",
            Self::Wide => "wide",
        }
    }

    /// The bits of a finite value.
    pub(crate) fn value(self, format: NumberFormat, size: Size, rng: &mut Rng) -> u32 {
        let negative = rng.bool();
        if !format.is_float() {
            let magnitude = self.integer(format.bits - 1, size, rng);
            let value = if negative { (!magnitude).wrapping_add(rng.u32(..2)) } else { magnitude };
            return value & u32::MAX >> (u32::BITS - format.bits);
        }
        let (fraction_bits, bias) = (format.fraction_bits(), format.bias());
        let sign = u32::from(negative) << (format.bits - 1);
        let exponent = match (self, size) {
            (_, Size::Zero) => return sign,
            (_, Size::Unit) | (Self::Moderate | Self::Coarse, Size::Root) => bias - 2 + rng.u32(..4),
            (Self::Moderate | Self::Coarse, Size::End) => bias + 2 - rng.u32(..=fraction_bits + 4),
            (Self::Tiny, Size::Root) => (bias + 4 - rng.u32(..=fraction_bits)) / 2,
            (Self::Tiny, Size::End) => rng.u32(..5).saturating_sub(2),
            (Self::Huge, Size::Root) => bias + bias / 2 + 1 - rng.u32(..4),
            (Self::Huge, Size::End) => 2 * bias - rng.u32(..3),
            (Self::Wide, _) => rng.u32(..=2 * bias),
        };
        sign | exponent << fraction_bits | pattern(fraction_bits, rng)
    }

    /// A magnitude of at most `bits` bits.
    fn integer(self, bits: u32, size: Size, rng: &mut Rng) -> u32 {
        let length = match (self, size) {
            (_, Size::Zero) => return 0,
            (_, Size::Unit) => 1,
            (Self::Tiny, _) => rng.u32(1..=bits / 3),
            (Self::Huge, _) => bits,
            _ => rng.u32(1..=bits),
        };
        (1 << (bits - 1) | pattern(bits - 1, rng)) >> (bits - length)
    }
}

/// `bits` bits, most of which are alike.
fn pattern(bits: u32, rng: &mut Rng) -> u32 {
    let (all, [first, second]) = ((1 << bits) - 1, [(); 2].map(|()| rng.u32(..bits)));
    all & match rng.u32(..9) {
        0 => 0,
        1 | 2 => 1 << first,
        3 => 1 << first | 1 << second,
        4 => all,
        5 => all << first,
        6 => all ^ 1 << first,
        7 => rng.u32(..) << first,
        _ => rng.u32(..=all) >> first,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 10,000 binary32 products and as many sums, how many are `wanted`, given the exact and the rounded result.
    fn results(palette: Palette, wanted: impl Fn(f64, f32) -> bool) -> [usize; 2] {
        let rng = &mut Rng::with_seed(0);
        let mut value = || f64::from(f32::from_bits(palette.value(NumberFormat::FP32, Size::draw(rng), rng)));
        let operations: [fn(f64, f64) -> f64; 2] = [|a, b| a * b, |a, b| a + b];
        operations.map(|apply| (0..10_000).map(|_| apply(value(), value())).filter(|&it| wanted(it, it as f32)).count())
    }

    fn ties(exact: f64, rounded: f32) -> bool {
        let halfway = |other: f32| exact == f64::from(rounded).midpoint(other.into());
        halfway(rounded.next_up()) || halfway(rounded.next_down())
    }

    #[test]
    fn each_palette_reaches_its_corner() {
        assert!(results(Palette::Coarse, ties).iter().all(|&count| count > 100));
        assert!(results(Palette::Tiny, |_, it| it.is_subnormal()).iter().all(|&count| count > 300));
        assert!(results(Palette::Tiny, |exact, it| it.is_subnormal() && ties(exact, it))[0] > 30);
        assert!(results(Palette::Huge, |_, it| it.is_infinite()).iter().all(|&count| count > 30));
    }
}
