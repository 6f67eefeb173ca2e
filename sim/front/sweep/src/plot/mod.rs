//! The figures of a sweep. Each has a few panels, which [plotters] draws as SVG.

mod axis;
mod factor;
mod front;
mod layers;
mod legend;
mod look;
mod panel;
mod settings;
mod throughput;

use self::factor::{Encoding, Factor};
use self::legend::Legend;
use self::panel::{Mark, Panel, Xy};
use crate::Table;
use crate::table::{Run, group};

/// Of figures in a section, and of panels that are alike in a figure.
const MOST: usize = 24;

const CYCLES: &str = "kernel cycles";
const ENERGY: &str = "estimated energy (µJ)";

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub caption: String,
    pub figures: Vec<Figure>,
}

#[derive(Default)]
pub struct Figure {
    pub title: String,
    /// Each is a stack of panels. They stand side by side, as far as the page allows.
    pub columns: Vec<Vec<Panel>>,
    pub legends: Vec<Legend>,
    /// It is hidden until the reader asks for it.
    pub is_folded: bool,
}

/// The runs that succeeded, and what tells them apart.
struct Study<'a> {
    runs: Vec<Run<'a>>,
    /// The runs of each program at each size, whatever its options.
    subjects: Vec<Vec<Run<'a>>>,
    /// The runs that differ only in their configuration.
    workloads: Vec<Vec<Run<'a>>>,
    factors: Vec<Factor>,
}

impl Table {
    /// Those that have something to show.
    pub(crate) fn sections(&self) -> Vec<Section> {
        let runs = self.runs();
        let subjects = group(&runs, |run| {
            let point = &run.row.point;
            (point.subject.clone(), crate::axes::SUBJECT_KEYS.map(|key| point.given.get(key).cloned()))
        });
        let (workloads, factors) = (self.workloads(), Factor::swept(&runs, &subjects));
        let study = Study { runs, subjects, workloads, factors };
        let all = [settings::section, front::section, layers::section, throughput::roofline, throughput::utilisation];
        all.iter().map(|section| section(&study)).filter(|it| !it.figures.is_empty()).collect()
    }
}

impl Study<'_> {
    /// The same in every figure, so that a mark keeps its meaning.
    fn encoding(&self) -> Encoding<'_> {
        Encoding::of(&self.factors)
    }
}

impl Section {
    fn new(id: &'static str, title: &'static str, caption: &str) -> Self {
        Self { id, title, caption: caption.into(), figures: Vec::new() }
    }

    /// As many of `all` as are drawn. The caption owns up to the rest.
    fn first<T>(&mut self, all: impl IntoIterator<Item = T>, what: &str) -> Vec<T> {
        let mut all = Vec::from_iter(all);
        if all.len() > MOST {
            self.caption += &format!(" Only the first {MOST} of {} {what} are drawn.", all.len());
        }
        all.truncate(MOST);
        all
    }
}

fn mark(run: &Run, at: Xy, encoding: Encoding) -> Mark {
    Mark { at, look: encoding.look(run), point: run.row.number, is_numbered: false }
}

/// At most `most` of `all`, evenly spread, with the first and the last.
fn sample<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    if all.len() <= most { all.into() } else { (0..most).map(|at| all[at * (all.len() - 1) / (most - 1)]).collect() }
}

/// How opaque each of so many lines is.
fn line_opacity(count: usize) -> f64 {
    (1.5 / (count as f64).sqrt()).clamp(0.1, 0.7)
}
