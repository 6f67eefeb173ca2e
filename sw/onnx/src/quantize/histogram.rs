//! The values that a tensor was seen to take, and the quantisation that suits them.

use warpmesh_graph::Quantization;

/// The low bits of a binary32 number, which its bin ignores. So a bin is under 2 % wide, whatever the range.
const IGNORED_BITS: u32 = 17;

/// Each end of the range is tried at so many fractions of the extreme value.
const CANDIDATES: u16 = 64;

/// Counts of finite values other than 0, which every quantisation holds exactly.
pub struct Histogram {
    counts: Vec<u64>,
    /// The least and the greatest value, or 0.
    extremes: [f32; 2],
}

impl Default for Histogram {
    fn default() -> Self {
        Self { counts: vec![0; 1 << (u32::BITS - IGNORED_BITS)], extremes: [0.0; 2] }
    }
}

impl Histogram {
    pub fn add(&mut self, values: &[f32]) {
        for &value in values.iter().filter(|it| it.is_normal()) {
            self.counts[(value.to_bits() >> IGNORED_BITS) as usize] += 1;
            self.extremes = [self.extremes[0].min(value), self.extremes[1].max(value)];
        }
    }

    /// The one with the least squared error, from rounding and from clipping together.
    pub fn quantization(&self, is_symmetric: bool) -> Quantization {
        let [least, most] = self.extremes;
        let middle = |bin: usize| f32::from_bits((bin as u32) << IGNORED_BITS | 1 << (IGNORED_BITS - 1));
        let bins = self.counts.iter().enumerate().filter(|it| *it.1 > 0);
        let bins = Vec::from_iter(bins.map(|(bin, &count)| (middle(bin).clamp(least, most), count as f64)));
        let error = |it: &Quantization| {
            let ([low, high], rounding) = ([i8::MIN, i8::MAX].map(|q| it.dequantize(q)), it.scale / 12f32.sqrt());
            let error = |value: f32| (value - value.clamp(low, high)).abs().max(rounding.min(value.abs()));
            bins.iter().map(|&(value, count)| count * f64::from(error(value)).powi(2)).sum::<f64>()
        };
        let best = |range: &dyn Fn(f32) -> [f32; 2]| {
            let ranges = (1..=CANDIDATES).rev().map(|it| range(f32::from(it) / f32::from(CANDIDATES)));
            let errors = ranges.map(|it| (it, error(&spanning(it, is_symmetric))));
            errors.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are candidates").0
        };
        let [low, high] = best(&|fraction| [least * fraction, most * fraction]);
        let [low, _] = if low < 0.0 { best(&|fraction| [least * fraction, high]) } else { [low, high] };
        spanning(best(&|fraction| [low, most * fraction]), is_symmetric)
    }
}

/// The quantisation whose range is this, which includes 0.
fn spanning([low, high]: [f32; 2], is_symmetric: bool) -> Quantization {
    let steps = f32::from(u8::MAX);
    let scale = if is_symmetric { high.max(-low) / f32::from(i8::MAX) } else { high / steps - low / steps };
    match scale.is_normal() {
        true if is_symmetric => Quantization { scale, zero_point: 0 },
        true => Quantization { scale, zero_point: (f32::from(i8::MIN) - (low / scale).round()) as i8 },
        false => Quantization::INT8,
    }
}
