//! The values in the memories. They depend on the address and not on the steps, so shrinking leaves them alone.
//!
//! Wholly random floats would soon turn every sum into an infinity or a NaN, which would hide any mistake.

use fastrand::Rng;
use warpmesh_isa::{Element, Formats, NumberFormat};

use super::palette::{Palette, Size};
use crate::Data;

/// Words in a run of one format and size, on average.
const RUN_WORDS: u32 = 8;

const INTEGER_SPECIALS: [u32; 7] = [0, 0x8080_8080, 0x7F7F_7F7F, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x0100_0001];

impl Data {
    /// Fills `bytes`, a whole number of words, with the values that belong to `place`.
    pub(crate) fn fill(&self, element: Element, place: u64, bytes: &mut [u8]) {
        let rng = &mut Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(place).u64(..));
        let (Formats { element, sum, .. }, mut run) = (element.formats(), None);
        for word in bytes.as_chunks_mut().0 {
            *word = match self.palette {
                _ if rng.u32(..1024) < self.specials => special(element, rng),
                Palette::Moderate => self.ordinary(element, rng),
                palette => {
                    run.take_if(|_| rng.u32(..RUN_WORDS) == 0);
                    // Any word may be read as elements or as a sum.
                    let formats = [element, element, sum];
                    let (format, size) = *run.get_or_insert_with(|| (formats[rng.usize(..3)], Size::draw(rng)));
                    let places = (0..u32::BITS).step_by(format.bits as usize);
                    places.map(|place| palette.value(format, size, rng) << place).sum::<u32>().to_le_bytes()
                }
            };
        }
    }

    fn ordinary(&self, element: NumberFormat, rng: &mut Rng) -> [u8; 4] {
        std::array::from_fn(|index| match element.is_float() {
            // Small integers keep some results from saturating.
            false => (rng.i8(..) >> (self.seed % 2 * 5)) as u8,
            // As the top byte of a float of any of the formats, these give a size within a few powers of two of 1.
            _ if (index as u32 + 1).is_multiple_of(self.grain) => rng.u8(0x3D..=0x40) | rng.u8(..) & 0x80,
            _ => rng.u8(..),
        })
    }
}

/// A word of values at the edges of the format.
fn special(format: NumberFormat, rng: &mut Rng) -> [u8; 4] {
    let signs = rng.u32(..);
    if !format.is_float() {
        return INTEGER_SPECIALS[rng.usize(..INTEGER_SPECIALS.len())].to_le_bytes();
    }
    let least_normal = 1 << format.fraction_bits();
    let mut values = vec![0, 0, 1, least_normal - 1, least_normal];
    // 2⁻⁶⁶, if the format has it. Its square is a subnormal sum.
    values.extend(format.bias().checked_sub(66).map(|exponent| exponent * least_normal));
    let signalling_nan = format.infinity() | least_normal >> 2 | 1;
    values.extend([format.max(), format.infinity(), signalling_nan]);
    let places = (0..u32::BITS).step_by(format.bits as usize).rev();
    let value = |place: u32| values[rng.usize(..values.len())] << place | signs & format.sign() << place;
    places.map(value).sum::<u32>().to_le_bytes()
}
