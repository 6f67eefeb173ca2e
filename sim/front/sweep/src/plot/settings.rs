//! Cycles and energy against each setting that was swept.

use plotters::style::Color;

use super::axis::Axis;
use super::factor::{Encoding, Factor};
use super::look::{CHARACTER, GREY};
use super::panel::{Panel, Xy};
use super::{CYCLES, ENERGY, Figure, Section, Study, line_opacity, mark};
use crate::table::{Run, group};

/// Of the distance between two values, the most that the marks of one are spread over, and the most between two marks.
const SPREAD: f64 = 0.56;
const STEP: f64 = 0.08;

/// The title of an axis, and a run's place on it.
type Cost = (&'static str, fn(&Run) -> f64);

pub(super) fn section(study: &Study) -> Section {
    let caption = "A line joins points that differ only in the setting on the axis. Its values are evenly spaced, and \
                   the points of one value stand side by side. The setting that matters most to the cycles comes first.";
    let mut section = Section::new("settings", "Cycles and energy by setting", caption);
    let varied = study
        .subjects
        .iter()
        .map(|runs| (runs, Vec::from_iter(study.factors.iter().filter(|factor| factor.levels_in(runs).len() > 1))));
    for (runs, factors) in section.first(varied.filter(|it| !it.1.is_empty()), "workloads") {
        section.figures.push(figure(&runs[0].row.point.subject, runs, &factors, study.encoding()));
    }
    if study.factors.is_empty() && !study.runs.is_empty() {
        let workload = Factor::new("workload", &study.runs, |run| run.row.point.workload.clone());
        section.caption = "No setting varies, so the workloads are compared.".into();
        section.figures.push(figure(&study.runs[0].row.point.config, &study.runs, &[&workload], study.encoding()));
    }
    section
}

fn figure(title: &str, runs: &[Run], factors: &[&Factor], encoding: Encoding) -> Figure {
    let costs: [Cost; 2] = [(CYCLES, |run| run.cycles()), (ENERGY, |run| run.microjoules())];
    // The page has room for three of the larger size in a row, or for four of the smaller.
    let size = if factors.len() > 3 { (300.0, 210.0) } else { (400.0, 230.0) };
    let column = |factor: &&Factor| costs.map(|cost| panel(runs, factor, cost, encoding, size));
    let columns = match factors {
        [only] => column(only).map(|panel| vec![panel]).into(),
        _ => factors.iter().map(|factor| column(factor).into()).collect(),
    };
    Figure { title: title.into(), columns, legends: encoding.legends(runs), is_folded: false }
}

fn panel(runs: &[Run], factor: &Factor, (name, cost): Cost, encoding: Encoding, size: Xy) -> Panel {
    let levels = factor.levels_in(runs);
    let x = Axis::named(&factor.name, levels.iter().map(|&level| factor.values[level].clone()));
    let width = (80.0 + levels.len() as f64 * (CHARACTER * x.longest_tick() as f64 + 4.0)).clamp(size.0, 612.0);
    let mut panel = Panel::new("", (width, size.1), x, Axis::around(name, runs.iter().map(cost)));

    let mut lines =
        group(runs, |run| Vec::from_iter(run.row.point.given.iter().filter(|it| Some(it.0) != factor.key.as_ref())));
    lines.iter_mut().for_each(|line| line.sort_by_key(|run| factor.level(run)));
    lines.sort_by_key(|line| encoding.levels(&line[0]));
    let crowd = group(runs, |run| factor.level(run)).iter().map(Vec::len).max();
    let step = if crowd > Some(1) { STEP.min(SPREAD / lines.len() as f64) } else { 0.0 };
    for (at, line) in lines.iter().enumerate() {
        let aside = step * (at as f64 - (lines.len() - 1) as f64 / 2.0);
        let place = |run: &Run| (levels.partition_point(|&it| it < factor.level(run)) as f64 + aside, cost(run));
        let colour = encoding.look(&line[0]).colour;
        let colour = if line.iter().all(|run| encoding.look(run).colour == colour) { colour } else { GREY };
        panel.lines.push((line.iter().map(place).collect(), colour.mix(line_opacity(lines.len()))));
        panel.marks.extend(line.iter().map(|run| mark(run, place(run), encoding)));
    }
    panel
}
