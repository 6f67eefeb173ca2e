//! One row for each point, and the same as CSV.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::report::{Simulated, Synthesised};
use crate::{Grid, Point, Store};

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
    pub area: Synthesised,
    /// Why the run or the synthesis failed.
    pub failure: Option<String>,
}

impl Table {
    /// Reads what `store` has for each point. `name` serves if the grid has none.
    pub fn gather(grid: &Grid, store: &Store, name: &str) -> Self {
        let row = |(number, point): (usize, &Point)| {
            let run = store.report::<Simulated>(&point.run);
            let area = point.synthesis.as_ref().map_or_else(|| Ok(Synthesised::default()), |task| store.report(task));
            let of_run = run.as_ref().map_or_else(|error| Some(format!("{error:#}")), Simulated::failure);
            let of_area = area.as_ref().map_or_else(|error| Some(format!("{error:#}")), Synthesised::failure);
            let (run, area) = (run.ok().filter(|_| of_run.is_none()), area.unwrap_or_default());
            let failure = of_run.or(of_area.map(|why| format!("synthesis: {why}")));
            let folder = store.folder_of(&point.run).strip_prefix(&store.folder).expect("a folder of the store's");
            Row { number, point: point.clone(), folder: folder.display().to_string(), run, area, failure }
        };
        Self { name: grid.name.as_deref().unwrap_or(name).into(), rows: (1..).zip(&grid.points).map(row).collect() }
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
            if *number == 1 {
                csv.write_record(cells.iter().map(|it| &it.0))?;
            }
            csv.write_record(cells.iter().map(|it| &it.1))?;
        }
        csv.flush()
    }
}

impl Row {
    /// Each under its name in a report, where it has one.
    fn figures(&self) -> [(&'static str, Option<String>); 13] {
        let of_run = |figure: fn(&Simulated) -> u64| self.run.as_ref().map(|run| figure(run).to_string());
        let Synthesised { luts, ffs, dsps, brams, fmax_mhz, .. } = self.area;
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

/// Puts an apostrophe before what a spreadsheet would take for a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}
