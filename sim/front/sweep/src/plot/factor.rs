//! The settings and options that a sweep varies, and the colours and shapes that show them.

use std::collections::{BTreeSet, HashMap};

use plotters::style::RGBColor;

use super::legend::Legend;
use super::look::{COLOURS, GREY, Look, SHAPES, Shape};
use crate::axes::SUBJECT_KEYS;
use crate::table::{Run, group};

/// Anything that has a value at each point.
pub struct Factor {
    pub name: String,
    /// Its key in the grid, if it has one.
    pub key: Option<String>,
    /// Rising if they are numbers, and otherwise in the order of the grid.
    pub values: Vec<String>,
    /// For the number of each row.
    levels: HashMap<usize, usize>,
}

impl Factor {
    pub fn new(name: &str, runs: &[Run], value: impl Fn(&Run) -> String) -> Self {
        let mut groups = Vec::from_iter(group(runs, &value).into_iter().map(|runs| (value(&runs[0]), runs)));
        let number = |text: &str| text.parse::<f64>().unwrap_or(f64::INFINITY);
        groups.sort_by(|a, b| number(&a.0).total_cmp(&number(&b.0)));
        let levels = groups.iter().enumerate().flat_map(|(at, it)| it.1.iter().map(move |run| (run.row.number, at)));
        Self {
            name: name.into(),
            key: None,
            levels: levels.collect(),
            values: groups.into_iter().map(|it| it.0).collect(),
        }
    }

    /// Those that vary for some subject, from the one that changes the cycles most.
    pub fn swept(runs: &[Run], subjects: &[Vec<Run>]) -> Vec<Self> {
        let keys = BTreeSet::from_iter(runs.iter().flat_map(|run| run.row.point.given.keys()));
        let of_key = |key: &String| {
            let name = key.replace('-', "_");
            let value = |run: &Run| run.row.point.given.get(key).cloned().unwrap_or_else(|| unstated(run, &name));
            Self { key: Some(key.clone()), ..Self::new(&name, runs, value) }
        };
        let mut all = Vec::from_iter(keys.into_iter().filter(|it| !SUBJECT_KEYS.contains(&it.as_str())).map(of_key));
        if runs.iter().any(|run| run.row.point.config_name.is_some()) {
            let name = |run: &Run| run.row.point.config_name.as_ref().unwrap_or(&run.report.config.base).clone();
            all.push(Self::new("configuration", runs, name));
        }
        all.retain(|factor| subjects.iter().any(|runs| factor.levels_in(runs).len() > 1));
        let effect = |factor: Self| (subjects.iter().map(|runs| factor.effect(runs)).sum::<f64>(), factor);
        let mut all = Vec::from_iter(all.into_iter().map(effect));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.into_iter().map(|it| it.1).collect()
    }

    /// The place of the run's value among `values`.
    pub fn level(&self, run: &Run) -> usize {
        self.levels[&run.row.number]
    }

    pub fn value(&self, run: &Run) -> &str {
        &self.values[self.level(run)]
    }

    pub fn levels_in(&self, runs: &[Run]) -> Vec<usize> {
        BTreeSet::from_iter(runs.iter().map(|run| self.level(run))).into_iter().collect()
    }

    /// The logarithm of how much slower its worst value is than its best, on average.
    fn effect(&self, runs: &[Run]) -> f64 {
        let mean = |runs: Vec<Run>| runs.iter().map(|it| it.cycles().ln_1p()).sum::<f64>() / runs.len() as f64;
        let means = group(runs, |run| self.level(run)).into_iter().map(mean);
        means.clone().fold(f64::MIN, f64::max) - means.fold(f64::MAX, f64::min)
    }

    /// With more values than colours, they run from dark blue through green to yellow.
    pub fn colour(&self, level: usize) -> RGBColor {
        if self.values.len() <= COLOURS.len() {
            return COLOURS[level];
        }
        let share = level as f64 / (self.values.len() - 1) as f64;
        let curve = |[a, b, c]: [f64; 3]| {
            (a * (1.0 - share).powi(2) + 2.0 * b * share * (1.0 - share) + c * share * share) as u8
        };
        RGBColor(curve([50.0, 0.0, 240.0]), curve([20.0, 200.0, 190.0]), curve([120.0, 170.0, 20.0]))
    }
}

/// The value of a key that a point's tables do not give.
fn unstated(run: &Run, name: &str) -> String {
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match serde_json::to_value(&run.report.config).unwrap_or_default().get(name) {
        Some(serde_json::Value::Array(sides)) => Vec::from_iter(sides.iter().map(text)).join(" "),
        Some(value) => text(value),
        None => "default".into(),
    }
}

/// Which factors the colour and the shape of a mark show.
#[derive(Clone, Copy)]
pub struct Encoding<'a> {
    pub colour: Option<&'a Factor>,
    pub shape: Option<&'a Factor>,
}

impl<'a> Encoding<'a> {
    /// The first factor, and the next that has few enough values.
    pub fn of(factors: &'a [Factor]) -> Self {
        Self {
            colour: factors.first(),
            shape: factors.iter().skip(1).find(|it| (2..=SHAPES.len()).contains(&it.values.len())),
        }
    }

    /// Marks that look the same have the same levels.
    pub fn levels(self, run: &Run) -> [usize; 2] {
        [self.colour, self.shape].map(|factor| factor.map_or(0, |it| it.level(run)))
    }

    pub fn look(self, run: &Run) -> Look {
        let [colour, shape] = self.levels(run);
        Look::new(self.colour.map_or(COLOURS[0], |it| it.colour(colour)), SHAPES[shape])
    }

    /// Of a long run of colours, these name a sample.
    pub fn legends(self, runs: &[Run]) -> Vec<Legend> {
        let legend = |factor: &Factor, look: &dyn Fn(usize) -> Look| {
            let levels = super::sample(&factor.levels_in(runs), COLOURS.len());
            let entries = levels.into_iter().map(|level| (look(level), factor.values[level].clone())).collect();
            Legend { title: factor.name.clone(), entries }
        };
        let colours = self.colour.map(|it| legend(it, &|level| Look::new(it.colour(level), Shape::Circle)));
        let shapes = self.shape.map(|it| legend(it, &|level| Look::new(GREY, SHAPES[level])));
        colours.into_iter().chain(shapes).collect()
    }
}
