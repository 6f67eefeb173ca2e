//! The Pareto front of cycles, area and energy, seen from three sides.

use std::cmp::Reverse;

use plotters::style::Color;

use super::axis::Axis;
use super::factor::Encoding;
use super::legend::Legend;
use super::look::{GREY, INK, Look, Shape};
use super::panel::Panel;
use super::{CYCLES, ENERGY, Figure, Section, Study, mark};
use crate::area::LUTS_PER_BLOCK;
use crate::pareto;
use crate::table::Run;

pub(super) fn section(study: &Study) -> Section {
    let (area, source) = match study.runs.iter().any(|run| run.row.point.synthesis.is_some()) {
        true => ("area (LUT equivalents)", "from synthesis"),
        false => ("estimated area (LUT equivalents)", "an estimate, from a model that is fitted to synthesis"),
    };
    let caption = format!(
        "A solid point is on the front: no other is as good in cycles, area and energy, and better in one. Its number, \
         where there is room, is that of its row. The steps bound the two costs of each panel. Area is {source}. It \
         is that of the matrix units alone, and counts a DSP or a block RAM as {LUTS_PER_BLOCK} LUTs."
    );
    let mut section = Section::new("front", "Pareto front", &caption);
    let costed =
        study.workloads.iter().map(|runs| Vec::from_iter(runs.iter().filter_map(|it| Some((*it, it.costs()?)))));
    for mut runs in section.first(costed.filter(|it| it.len() > 1), "workloads") {
        let title = runs[0].0.row.point.workload.clone();
        // Of marks that coincide, the fastest on the front is uppermost.
        runs.sort_by_key(|(run, _)| (run.row.is_on_front, Reverse(run.report.kernel_cycles)));
        let side = |axes| vec![panel(&runs, [CYCLES, area, ENERGY], axes, study.encoding())];
        let mut legends = study.encoding().legends(&Vec::from_iter(runs.iter().map(|it| it.0)));
        let entry = |is_faint, name: &str| (Look { is_faint, ..Look::new(GREY, Shape::Circle) }, name.into());
        legends.push(Legend { title: "front".into(), entries: vec![entry(false, "on it"), entry(true, "beaten")] });
        let columns = [[1, 0], [1, 2], [2, 0]].map(side).into();
        section.figures.push(Figure { title, columns, legends, is_folded: false });
    }
    section
}

/// Of the two costs whose places are `axes`.
fn panel(runs: &[(Run, [f64; 3])], names: [&str; 3], axes: [usize; 2], encoding: Encoding) -> Panel {
    let [x, y] = axes.map(|at| Axis::around(names[at], runs.iter().map(|it| it.1[at])));
    let mut panel = Panel::new("", (400.0, 300.0), x, y);
    let places = Vec::from_iter(runs.iter().map(|it| axes.map(|at| it.1[at])));
    for ((run, _), &place) in runs.iter().zip(&places) {
        let mut mark = mark(run, place.into(), encoding);
        mark.is_numbered = run.row.is_on_front == Some(true);
        mark.look.is_faint = !mark.is_numbered;
        panel.marks.push(mark);
    }

    let mut corners = Vec::from_iter(places.iter().zip(pareto::front(&places)).filter(|it| it.1).map(|it| *it.0));
    corners.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut steps, mut height) = (Vec::new(), panel.y.range.end);
    for [x, y] in corners {
        steps.extend([(x, height), (x, y)]);
        height = y;
    }
    steps.push((panel.x.range.end, height));
    panel.lines.push((steps, INK.mix(0.4)));
    panel
}
