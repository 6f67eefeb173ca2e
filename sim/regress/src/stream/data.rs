//! The values in the memories. They depend on the address and not on the steps, so shrinking leaves them alone.
//!
//! Wholly random floats would soon turn every sum into an infinity or a NaN, which would hide any mistake.

use fastrand::Rng;
use warpmesh_isa::Element;

use super::palette::{Format, Size};
use crate::{Data, Palette};

/// Words in a run of one format and size, on average.
const RUN_WORDS: u32 = 8;

const FP32_SPECIALS: &[u32] = &[0, 0, 1, 0x007F_FFFF, 0x0080_0000, 0x1E80_0000, 0x7F7F_FFFF, 0x7F80_0000, 0x7FA0_0001];
const FP16_SPECIALS: &[u32] = &[0, 0, 1, 0x03FF, 0x0400, 0x7BFF, 0x7C00, 0x7D01];
const BF16_SPECIALS: &[u32] = &[0, 0, 1, 0x007F, 0x0080, 0x1E80, 0x7F7F, 0x7F80, 0x7FA1];
const INT8_SPECIALS: &[u32] = &[0, 0x8080_8080, 0x7F7F_7F7F, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x0100_0001];

impl Data {
    /// Fills `bytes`, a whole number of words, with the values that belong to `place`.
    pub(crate) fn fill(&self, element: Element, place: u64, bytes: &mut [u8]) {
        let rng = &mut Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(place).u64(..));
        let mut run = None;
        for word in bytes.as_chunks_mut().0 {
            *word = match self.palette {
                _ if rng.u32(..1024) < self.specials => special(element, rng),
                Palette::Moderate => self.ordinary(element, rng),
                palette => {
                    run.take_if(|_| rng.u32(..RUN_WORDS) == 0);
                    // Any word may be read as elements or as a sum.
                    let formats = [Format::of(element), Format::of(element), Format::of_sums(element)];
                    let (format, size) = *run.get_or_insert_with(|| (formats[rng.usize(..3)], Size::draw(rng)));
                    let places = (0..u32::BITS).step_by(format.bits as usize);
                    places.map(|place| palette.value(format, size, rng) << place).sum::<u32>().to_le_bytes()
                }
            };
        }
    }

    fn ordinary(&self, element: Element, rng: &mut Rng) -> [u8; 4] {
        std::array::from_fn(|index| match element {
            // Small integers keep some results from saturating.
            Element::Int8 => (rng.i8(..) >> (self.seed % 2 * 5)) as u8,
            // As the top byte of a float of any of the formats, these give a size within a few powers of two of 1.
            _ if (index as u32 + 1).is_multiple_of(self.grain) => rng.u8(0x3D..=0x40) | rng.u8(..) & 0x80,
            _ => rng.u8(..),
        })
    }
}

fn special(element: Element, rng: &mut Rng) -> [u8; 4] {
    let signs = rng.u32(..);
    let mut pick = |values: &[u32]| values[rng.usize(..values.len())];
    let word = match element {
        Element::Fp32 => pick(FP32_SPECIALS) | signs & 0x8000_0000,
        Element::Fp16 => pick(FP16_SPECIALS) << 16 | pick(FP16_SPECIALS) | signs & 0x8000_8000,
        Element::Bf16 => pick(BF16_SPECIALS) << 16 | pick(BF16_SPECIALS) | signs & 0x8000_8000,
        Element::Int8 => pick(INT8_SPECIALS),
    };
    word.to_le_bytes()
}
