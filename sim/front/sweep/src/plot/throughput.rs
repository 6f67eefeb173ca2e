//! How near each run comes to what its machine could do: the roofline, and utilisation by size.

use plotters::style::Color;

use super::axis::Axis;
use super::factor::{Encoding, Factor};
use super::panel::{Panel, Xy};
use super::{Figure, Section, Study, line_opacity, mark};
use crate::table::{Run, group};

const SIZE: Xy = (400.0, 280.0);

pub(super) fn roofline(study: &Study) -> Section {
    let caption = "A roof is flat at the number of processing elements. Its slope is the narrower of the units' buses \
                   and main memory. A point can pass a bus's slope, since reads, writes and the cores each have their \
                   own way to memory. A run that moves no byte of DRAM is left out.";
    let mut section = Section::new("roofline", "Roofline", caption);
    let place = |run: &Run| {
        let macs = run.report.macs as f64;
        (macs / run.report.dram_bytes() as f64, macs / run.cycles())
    };
    let roof = |run: &Run| (f64::from(run.report.config.bytes_per_cycle()), f64::from(run.report.elements()));
    let ridge = |run: &Run| (roof(run).1 / roof(run).0, roof(run).1);
    let mut runs = study.runs.clone();
    runs.retain(|run| place(run).0.is_normal() && place(run).1.is_normal());
    let factors = [
        Factor::new("slope (bytes per cycle)", &runs, |run| run.report.config.bytes_per_cycle().to_string()),
        Factor::new("workload", &runs, |run| run.row.point.workload.clone()),
    ];
    let (encoding, all) = (Encoding::of(&factors), runs.iter().flat_map(|run| [place(run), ridge(run)]));
    let x = Axis::logarithmic("multiply-adds per byte of DRAM", all.clone().flat_map(|it| [it.0 / 1.5, it.0 * 1.5]));
    let y = Axis::logarithmic("multiply-adds per cycle", all.map(|it| it.1));

    let mut arrays = group(&runs, |run| run.report.elements());
    arrays.sort_by_key(|runs| runs[0].report.elements());
    let panel = |runs: Vec<Run>| {
        let title = format!("{} processing elements", runs[0].report.elements());
        let mut panel = Panel::new(&title, SIZE, x.clone(), y.clone());
        for run in group(&runs, |run| run.report.config.bytes_per_cycle()).iter().map(|alike| &alike[0]) {
            let (slope, height) = roof(run);
            let left = x.range.start.max(y.range.start / slope);
            let corners = vec![(left, slope * left), ridge(run), (x.range.end, height)];
            panel.lines.push((corners, encoding.look(run).colour.mix(0.8)));
        }
        panel.marks.extend(runs.iter().map(|run| mark(run, place(run), encoding)));
        vec![panel]
    };
    let columns = section.first(arrays, "sizes of array").into_iter().map(panel).collect();
    let figure = Figure { columns, legends: encoding.legends(&runs), ..Figure::default() };
    section.figures.extend((!runs.is_empty()).then_some(figure));
    section
}

pub(super) fn utilisation(study: &Study) -> Section {
    let caption = "The share of the arrays' multiply-adds that do useful work, over the kernel's cycles. A line joins \
                   the sizes of one configuration.";
    let mut section = Section::new("utilisation", "Utilisation by size", caption);
    let runs = Vec::from_iter(study.runs.iter().copied().filter(|run| run.report.macs > 0));
    let mut families = group(&runs, |run| &run.row.point.family);
    families.retain(|runs| runs.iter().any(|run| run.report.macs != runs[0].report.macs));
    let (encoding, place) = (study.encoding(), |run: &Run| (run.report.macs as f64, 100.0 * run.report.utilization));
    let panel = |runs: &Vec<Run>| {
        let x = Axis::logarithmic("multiply-adds", runs.iter().map(|run| place(run).0));
        let mut panel = Panel::new(&runs[0].row.point.family, SIZE, x, Axis::linear("utilisation (%)", 0.0..104.0));
        let mut lines = group(runs, |run| &run.row.point.run.0[run.row.point.command_words..]);
        let opacity = line_opacity(lines.len());
        for line in &mut lines {
            line.sort_by_key(|run| run.report.macs);
            panel.lines.push((line.iter().map(place).collect(), encoding.look(&line[0]).colour.mix(opacity)));
        }
        panel.marks.extend(runs.iter().map(|run| mark(run, place(run), encoding)));
        vec![panel]
    };
    let families = section.first(families, "workloads");
    let (columns, legends) = (families.iter().map(panel).collect(), encoding.legends(&families.concat()));
    section.figures.extend((!families.is_empty()).then_some(Figure { columns, legends, ..Figure::default() }));
    section
}
