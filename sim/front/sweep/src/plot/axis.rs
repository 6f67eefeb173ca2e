//! An axis: its range, its scale and its ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// Values that span more than this factor get a logarithmic axis.
const WIDEST_LINEAR: f64 = 8.0;

/// The share of the values' span that is left free at each end.
const ROOM: f64 = 0.08;

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub range: Range<f64>,
    pub ticks: Vec<(f64, String)>,
    /// Its ticks are names, which get no grid lines.
    pub is_named: bool,
    is_logarithmic: bool,
}

impl Axis {
    /// Whichever scale suits `values`.
    pub fn around(title: &str, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = extremes(values);
        if least > 0.0 && most > WIDEST_LINEAR * least {
            return Self::logarithmic(title, [least, most].into_iter());
        }
        let room = (ROOM * (most - least)).max(0.01 * most).max(1e-6);
        Self::linear(title, least - room..most + room)
    }

    pub fn linear(title: &str, range: Range<f64>) -> Self {
        Self::numbered(title, RangedCoordf64::from(range.clone()).key_points(6), range, false)
    }

    /// The values must be above zero.
    pub fn logarithmic(title: &str, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = extremes(values);
        // Any span of a factor of 5 has two ticks.
        let room = (most / least).powf(ROOM).max((5.0 * least / most).sqrt());
        let range = least / room..most * room;
        let decades = (range.end / range.start).log10();
        let steps: &[f64] = match decades {
            ..1.5 => &[1.0, 2.0, 3.0, 5.0],
            1.5..2.3 => &[1.0, 2.0, 5.0],
            2.3..3.3 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let powers = (range.start.log10().floor() as i32..=range.end.log10() as i32).step_by(1 + decades as usize / 7);
        let ticks = powers.flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
        Self::numbered(title, ticks.filter(|it| range.contains(it)).collect(), range, true)
    }

    /// The names stand at 0, 1, 2 and so on.
    pub fn named(title: &str, names: impl Iterator<Item = String>) -> Self {
        let ticks = Vec::from_iter(names.enumerate().map(|(at, name)| (at as f64, name)));
        Self {
            title: title.into(),
            range: -0.5..ticks.len() as f64 - 0.5,
            ticks,
            is_named: true,
            is_logarithmic: false,
        }
    }

    fn numbered(title: &str, ticks: Vec<f64>, range: Range<f64>, is_logarithmic: bool) -> Self {
        let ticks = ticks.into_iter().map(|it| (it, short(it))).collect();
        Self { title: title.into(), range, ticks, is_named: false, is_logarithmic }
    }

    /// The characters of its longest tick.
    pub fn longest_tick(&self) -> usize {
        self.ticks.iter().map(|it| it.1.chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let [start, end, value] =
            [self.range.start, self.range.end, *value].map(|it| if self.is_logarithmic { it.ln() } else { it });
        from + (f64::from(to - from) * (value - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|it| it.0).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|it| it.0 == *value).map(|it| it.1.clone()).unwrap_or_default()
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0))
}

/// Such as `0.5`, `20` or `300M`.
fn short(value: f64) -> String {
    let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, prefix) = prefixes.into_iter().find(|it| value >= 0.999_999 * it.0).unwrap_or((1.0, ""));
    format!("{}{prefix}", (value / unit) as f32 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_and_the_ticks_suit_the_values() {
        let ticks = |values: &[f64]| {
            Vec::from_iter(Axis::around("", values.iter().copied()).ticks.into_iter().map(|it| it.1)).join(" ")
        };
        assert_eq!(ticks(&[900.0, 21_000.0]), "1k 2k 5k 10k 20k");
        assert_eq!(ticks(&[0.02, 300.0]), "0.01 0.1 1 10 100");
        assert_eq!(ticks(&[1000.0, 3000.0]), "1k 1.5k 2k 2.5k 3k");
        assert!(ticks(&[5e6, 5e6]).contains("5M"));
    }
}
