//! One row for each point, and the same as CSV.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use crate::area::Resources;
use crate::report::{STATES, Simulated, Synthesised};
use crate::{Grid, Point, Store, pareto};

/// The results of a sweep. They do not depend on where or in which order its tasks ran.
pub struct Table {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    /// Counted from 1.
    pub number: usize,
    pub point: Point,
    /// Where its run left its files, within the sweep's folder.
    pub folder: String,
    /// The run, if it succeeded.
    pub run: Option<Simulated>,
    pub synthesised: Synthesised,
    /// Whether no point of its workload beats it, if it has all three costs.
    pub is_on_front: Option<bool>,
    /// Why the run or the synthesis failed.
    pub failure: Option<String>,
}

/// A row whose run succeeded.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub row: &'a Row,
    pub report: &'a Simulated,
}

impl Table {
    /// Reads what `store` has for each point. `name` serves if the grid has none.
    pub fn gather(grid: &Grid, store: &Store, name: &str) -> Self {
        let row = |(number, point): (usize, &Point)| {
            let run = store.report::<Simulated>(&point.run);
            let area = point.synthesis.as_ref().map_or_else(|| Ok(Synthesised::default()), |task| store.report(task));
            let of_run = run.as_ref().map_or_else(|error| Some(format!("{error:#}")), Simulated::failure);
            let of_area = area.as_ref().map_or_else(|error| Some(format!("{error:#}")), Synthesised::failure);
            let (run, synthesised) = (run.ok().filter(|_| of_run.is_none()), area.unwrap_or_default());
            let failure = of_run.or(of_area.map(|why| format!("synthesis: {why}")));
            let folder = store.folder_of(&point.run).strip_prefix(&store.folder).expect("a folder of the store's");
            let folder = folder.display().to_string();
            Row { number, point: point.clone(), folder, run, synthesised, is_on_front: None, failure }
        };
        let name = grid.name.as_deref().unwrap_or(name).into();
        let mut table = Self { name, rows: (1..).zip(&grid.points).map(row).collect() };
        let front = |runs: Vec<Run>| {
            let (numbers, costs): (Vec<_>, Vec<_>) =
                runs.iter().filter_map(|it| Some((it.row.number, it.costs()?))).unzip();
            numbers.into_iter().zip(pareto::front(&costs))
        };
        for (number, is_on_front) in Vec::from_iter(table.workloads().into_iter().flat_map(front)) {
            table.rows[number - 1].is_on_front = Some(is_on_front);
        }
        table
    }

    pub(crate) fn runs(&self) -> Vec<Run<'_>> {
        self.rows.iter().filter_map(|row| Some(Run { row, report: row.run.as_ref()? })).collect()
    }

    /// The runs, in groups that differ only in their configuration.
    pub(crate) fn workloads(&self) -> Vec<Vec<Run<'_>>> {
        group(&self.runs(), |run| &run.row.point.run.0[..run.row.point.command_words])
    }

    /// The points that failed, each with the reason.
    pub fn failures(&self) -> impl Iterator<Item = (&Point, &str)> {
        self.rows.iter().filter_map(|row| Some((&row.point, row.failure.as_deref()?)))
    }

    /// Writes a header, and a line for each point.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let keys: BTreeSet<_> = self.rows.iter().flat_map(|row| row.point.given.keys()).collect();
        let mut csv = csv::Writer::from_writer(out);
        for row in &self.rows {
            let Row { number, point, failure, .. } = row;
            let status = if failure.is_some() { "failed" } else { "ok" };
            let texts = [("config", &*point.config), ("workload", &point.workload), ("status", status)];
            let mut cells = vec![("point".to_owned(), number.to_string())];
            cells.extend(texts.map(|(name, text)| (name.into(), as_text(text))));
            cells.extend(
                keys.iter().map(|&key| (key.replace('-', "_"), as_text(point.given.get(key).map_or("", |it| it)))),
            );
            cells.extend(row.figures().map(|(name, figure)| (name.into(), figure.unwrap_or_default())));
            let energy = row.run.as_ref().and_then(|it| it.energy_pj);
            let shown = |picojoules: f64| energy.map(|_| format!("{picojoules:.0}")).unwrap_or_default();
            let energy = energy.unwrap_or_default();
            cells.push(("energy_pj".into(), shown(energy.total)));
            cells.extend(energy.parts().map(|(name, part)| (format!("energy_{name}_pj"), shown(part))));
            cells.push(("message".into(), as_text(failure.as_deref().unwrap_or_default())));
            cells.push(("command".into(), point.run.to_string()));
            cells.push(("folder".into(), row.folder.clone()));
            cells.extend(row.trade_offs().map(|(name, figure)| (name.into(), figure.unwrap_or_default())));
            if *number == 1 {
                csv.write_record(cells.iter().map(|it| &it.0))?;
            }
            csv.write_record(cells.iter().map(|it| &it.1))?;
        }
        csv.flush()
    }

    /// Writes a header, and a line for each layer of each network that succeeded.
    pub fn write_layers_csv(&self, out: impl Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let texts = ["point", "config", "workload", "layer", "op", "waited_for"];
        let figures = ["cycles", "macs", "bound_cycles", "dram_bytes", "utilization"];
        let names = texts.iter().chain(&figures).map(ToString::to_string);
        csv.write_record(names.chain(STATES.map(|it| format!("{}_cycles", it.1))))?;
        for Run { row: Row { number, point, .. }, report } in self.runs() {
            for it in &report.layers {
                let texts = [&number.to_string(), &point.config, &point.workload, &it.name, &it.op, &it.waited_for];
                let mut cells = Vec::from(texts.map(|it| as_text(it)));
                cells.extend([it.cycles, it.macs, it.bound_cycles, it.dram_bytes].map(|it| it.to_string()));
                cells.push(format!("{:.6}", it.utilization));
                cells.extend(it.cycles_by_state().map(|it| format!("{it:.0}")));
                csv.write_record(cells)?;
            }
        }
        csv.flush()
    }
}

impl Run<'_> {
    pub fn cycles(&self) -> f64 {
        self.report.kernel_cycles as f64
    }

    pub fn microjoules(&self) -> f64 {
        self.report.energy_pj.map_or(0.0, |it| it.total / 1e6)
    }

    /// Its cycles, area and energy.
    pub fn costs(&self) -> Option<[f64; 3]> {
        Some([self.cycles(), self.row.area()?, self.microjoules()])
    }
}

impl Row {
    /// Of all clusters' units, in LUTs. It is estimated only in a sweep that synthesises nothing.
    pub fn area(&self) -> Option<f64> {
        let config = &self.run.as_ref()?.config;
        let unit =
            if self.point.synthesis.is_some() { self.synthesised.resources()? } else { Resources::estimate(config) };
        Some(f64::from(config.clusters) * unit.area())
    }

    fn trade_offs(&self) -> [(&'static str, Option<String>); 7] {
        let (estimate, area) = (self.run.as_ref().map(|run| Resources::estimate(&run.config)), self.area());
        let source = if self.point.synthesis.is_some() { "synthesis" } else { "estimate" };
        [
            ("bytes_per_cycle", self.run.as_ref().map(|it| it.config.bytes_per_cycle().to_string())),
            ("estimated_luts", estimate.map(|it| it.luts.to_string())),
            ("estimated_dsps", estimate.map(|it| it.dsps.to_string())),
            ("estimated_brams", estimate.map(|it| it.brams.to_string())),
            ("area", area.map(|it| it.to_string())),
            ("area_source", area.map(|_| source.into())),
            ("pareto", self.is_on_front.map(|it| it.to_string())),
        ]
    }

    /// Each under its name in a report, where it has one.
    fn figures(&self) -> [(&'static str, Option<String>); 13] {
        let of_run = |figure: fn(&Simulated) -> u64| self.run.as_ref().map(|run| figure(run).to_string());
        let Synthesised { luts, ffs, dsps, brams, fmax_mhz, .. } = self.synthesised;
        let count = |count: Option<u64>| count.map(|it| it.to_string());
        [
            ("cycles", of_run(|it| it.cycles)),
            ("kernel_cycles", of_run(|it| it.kernel_cycles)),
            ("macs", of_run(|it| it.macs)),
            ("utilization", self.run.as_ref().map(|it| format!("{:.6}", it.utilization))),
            ("main_bytes", of_run(Simulated::main_bytes)),
            ("dma_bytes", of_run(Simulated::dma_bytes)),
            ("dram_bytes", of_run(Simulated::dram_bytes)),
            ("pes", of_run(|it| it.elements().into())),
            ("luts", count(luts)),
            ("ffs", count(ffs)),
            ("dsps", count(dsps)),
            ("brams", count(brams)),
            ("fmax_mhz", fmax_mhz.map(|it| format!("{it:.2}"))),
        ]
    }
}

/// The runs that have each key, in the order in which the keys first appear.
pub(crate) fn group<'a, K: Ord>(runs: &[Run<'a>], key: impl Fn(&Run<'a>) -> K) -> Vec<Vec<Run<'a>>> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<_>>::new());
    for run in runs {
        let at = *places.entry(key(run)).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[at].push(*run);
    }
    groups
}

/// A count such as `12,345`.
pub(crate) fn grouped(count: f64) -> String {
    let mut text = format!("{count:.0}");
    (1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}

/// Puts an apostrophe before what a spreadsheet would take for a formula. Such a text gets one even if it has some
/// already, so that a reader can always take it off again.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into() }
}
