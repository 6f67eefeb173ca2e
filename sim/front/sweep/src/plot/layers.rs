//! A network's cycles as stacked bars, by what the array did or waited for.

use std::array;

use plotters::style::RGBColor;

use super::axis::Axis;
use super::factor::Factor;
use super::legend::Legend;
use super::look::{CHARACTER, COLOURS, Look, Shape};
use super::panel::{Bar, Panel};
use super::{CYCLES, Figure, MOST, Section, Study, sample};
use crate::report::STATES;
use crate::table::{Run, grouped};

/// For each of [`STATES`].
const STATE_COLOURS: [RGBColor; 5] = [RGBColor(70, 80, 95), COLOURS[5], COLOURS[1], COLOURS[3], COLOURS[4]];

/// The most bars in a network's folded figure.
const MOST_FOLDED_BARS: usize = 600;

/// In pixels.
const BAR_PITCH: f64 = 16.0;

/// A name, the number of its row, and its cycles in each state.
type Stack = (String, usize, [f64; STATES.len()]);

pub(super) fn section(study: &Study) -> Section {
    let caption = format!(
        "A bar divides its cycles into those in which the array was busy, and those in which it waited for a load, a \
         store, a bank or the cores. Of more than {MOST} points, an even sample by cycles is drawn. layers.csv has all."
    );
    let mut section = Section::new("layers", "Layers", &caption);
    let networks = study.workloads.iter().filter(|runs| !runs[0].report.layers.is_empty());
    for mut runs in section.first(networks.cloned(), "networks") {
        runs.sort_by_key(|run| run.report.kernel_cycles);
        let factors = Vec::from_iter(study.factors.iter().filter(|it| it.levels_in(&runs).len() > 1));
        let (name, shown) = (&runs[0].row.point.workload, sample(&runs, MOST));
        let of = |rank, run| vec![by_layer(rank, run, &factors)];
        let (columns, between) = match &shown[..] {
            [fastest, between @ .., slowest] => (
                vec![vec![by_point(&shown, &factors)], of(", the fastest", fastest), of(", the slowest", slowest)],
                between,
            ),
            _ => (vec![of("", &shown[0])], &[][..]),
        };
        section.figures.push(Figure { title: name.clone(), columns, legends: vec![legend()], is_folded: false });

        let between = sample(between, (MOST_FOLDED_BARS / runs[0].report.layers.len()).max(2));
        if !between.is_empty() {
            let title = format!("{name} at {} of the points between those", between.len());
            let columns = between.iter().map(|run| vec![by_layer("", run, &factors)]).collect();
            section.figures.push(Figure { title, columns, legends: vec![legend()], is_folded: true });
        }
    }
    section
}

fn legend() -> Legend {
    let entries = STATES.iter().zip(STATE_COLOURS).map(|(it, colour)| (Look::new(colour, Shape::Square), it.1.into()));
    Legend { title: "array".into(), entries: entries.collect() }
}

fn stacks(run: &Run) -> Vec<Stack> {
    run.report.layers.iter().map(|layer| (layer.name.clone(), run.row.number, layer.cycles_by_state())).collect()
}

fn by_point(runs: &[Run], factors: &[&Factor]) -> Panel {
    let total = |run: &Run| {
        let (layers, values) = (stacks(run), Vec::from_iter(factors.iter().map(|it| it.value(run))));
        let name = if values.is_empty() { run.row.point.config.clone() } else { values.join(", ") };
        (name, run.row.number, array::from_fn(|state| layers.iter().map(|it| it.2[state]).sum()))
    };
    let names = Vec::from_iter(factors.iter().map(|it| &*it.name)).join(", ");
    let title = if names.is_empty() { "All layers".into() } else { format!("All layers, by {names}") };
    bars(&title, &Vec::from_iter(runs.iter().map(total)))
}

fn by_layer(rank: &str, run: &Run, factors: &[&Factor]) -> Panel {
    let settings = Vec::from_iter(factors.iter().map(|it| format!("{}={}", it.name, it.value(run))));
    let settings = if settings.is_empty() { run.row.point.config.clone() } else { settings.join(" ") };
    bars(&format!("Point {}{rank}: {settings}", run.row.number), &stacks(run))
}

/// The first stack is at the top.
fn bars(title: &str, stacks: &[Stack]) -> Panel {
    let longest = stacks.iter().map(|it| it.2.iter().sum()).fold(1.0, f64::max);
    let y = Axis::named("", stacks.iter().rev().map(|it| it.0.clone()));
    let width = (280.0 + CHARACTER * y.longest_tick() as f64).clamp(400.0, 460.0);
    let size = (width, Panel::height_for(BAR_PITCH * stacks.len() as f64));
    let mut panel = Panel::new(title, size, Axis::linear(CYCLES, 0.0..1.02 * longest), y);
    for (at, (name, point, parts)) in stacks.iter().rev().enumerate() {
        let (middle, mut left, whole) = (at as f64, 0.0, parts.iter().sum::<f64>());
        for ((part, (_, state)), colour) in parts.iter().zip(STATES).zip(STATE_COLOURS).filter(|it| *it.0.0 > 0.0) {
            let note = format!("{name}: {state}, {} of {} cycles", grouped(*part), grouped(whole));
            let corners = [(left, middle + 0.38), (left + part, middle - 0.38)];
            panel.bars.push(Bar { corners, colour, point: *point, note });
            left += part;
        }
    }
    panel
}
