//! Line coverage: which branches of the Verilog the suite takes.
//!
//! All instances of a module share its points. Machines share a point if they have the same condition, letter for
//! letter, in the same signal of the same module, and it is covered if any of them runs it.

mod points;

use std::collections::BTreeMap;
use std::{fmt, iter};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use warpmesh_cosim::{Builder, Library};
use warpmesh_hdl::Netlist;

use self::points::Point;
use crate::Ratio;

/// The percentage of points that must be covered, with nothing excluded.
const TARGET: usize = 98;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    exclusion: Vec<Exclusion>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exclusion {
    modules: Vec<String>,
    signals: Vec<String>,
    /// Part of each branch, as the report prints it.
    branches: Vec<String>,
    reason: String,
}

struct Record {
    is_hit: bool,
    /// The first machine that has the point.
    machine: String,
}

/// The points of some machines, and what is written about those that never ran.
pub struct Coverage {
    points: BTreeMap<Point, Record>,
    exclusions: Vec<Exclusion>,
}

impl Coverage {
    /// No points yet. `exclusions` is the text of a file like `exclusions.toml`.
    pub fn new(exclusions: &str) -> Result<Self> {
        Ok(Self { points: BTreeMap::new(), exclusions: toml::from_str::<File>(exclusions)?.exclusion })
    }

    /// Builds `netlist` with counters, has `test` run it, and adds its points under the name `machine`.
    pub fn measure<T>(
        &mut self,
        machine: &str,
        netlist: &Netlist,
        test: impl FnOnce(&Library) -> Result<T>,
    ) -> Result<()> {
        let mut marked = netlist.clone();
        let (points, design) = (points::mark(&mut marked), marked.export());
        let library = Builder::default().quick(true).probed(true).covered(true).build(&design)?;
        test(&library).with_context(|| format!("{machine} fails"))?;

        let (lines, mut missing) = (Vec::from_iter(design.verilog.lines()), points.len());
        for counted in library.coverage().into_iter().filter(|it| !it.is_else) {
            let Some(number) = points::number(lines[counted.line - 1]) else { continue };
            let record = Record { is_hit: false, machine: machine.into() };
            self.points.entry(points[number].clone()).or_insert(record).is_hit |= counted.hits > 0;
            missing -= 1;
        }
        ensure!(missing == 0, "Verilator counted nothing for {missing} points of {machine}");
        Ok(())
    }

    /// The points that ran, of all.
    pub fn covered(&self) -> Ratio {
        self.ratio(|_| true)
    }

    /// What falls short: the figure, points that neither ran nor are excluded, and exclusions that exclude nothing.
    pub fn complaints(&self) -> Vec<String> {
        let mut complaints = Vec::from_iter(self.covered().short_of(TARGET));
        let unexplained = self.uncovered().filter(|(point, _)| self.exclusion(point).is_none());
        complaints.extend(unexplained.map(|(point, _)| format!("nothing runs or excludes {point}")));
        for (exclusion, branch) in self.exclusions.iter().flat_map(|it| iter::repeat(it).zip(&it.branches)) {
            let excluded = Vec::from_iter(self.uncovered().map(|it| it.0).filter(|it| exclusion.matches(it, branch)));
            let is_used = |name: &&String| excluded.iter().any(|it| [&it.module, &it.signal].contains(name));
            let stale = exclusion.modules.iter().chain(&exclusion.signals).filter(|name| !is_used(name));
            complaints.extend(stale.map(|name| format!("the exclusion of `{branch}` matches nothing in {name}")));
        }
        complaints
    }

    fn ratio(&self, counts: impl Fn(&Point) -> bool) -> Ratio {
        Ratio::of(self.points.iter().filter(|(point, _)| counts(point)).map(|(_, record)| record.is_hit))
    }

    fn uncovered(&self) -> impl Iterator<Item = (&Point, &Record)> {
        self.points.iter().filter(|(_, record)| !record.is_hit)
    }

    fn exclusion(&self, point: &Point) -> Option<&Exclusion> {
        self.exclusions.iter().find(|it| it.branches.iter().any(|branch| it.matches(point, branch)))
    }
}

impl Exclusion {
    fn matches(&self, point: &Point, branch: &str) -> bool {
        let Point { module, signal, .. } = point;
        self.modules.contains(module) && self.signals.contains(signal) && point.branch().contains(branch)
    }
}

impl Point {
    fn branch(&self) -> String {
        format!("{}{}", if self.is_else { "else of " } else { "" }, self.text)
    }

    fn is_arm(&self) -> bool {
        self.text.starts_with('?')
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}: {}", self.module, self.signal, self.branch())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (point, Record { machine, .. }) in self.uncovered() {
            let reason = self.exclusion(point).map_or("NOT EXCLUDED", |it| it.reason.trim());
            writeln!(f, "{machine}: {point}\n  {reason}")?;
        }
        writeln!(f, "\nbranches of `if`: {}", self.ratio(|point| !point.is_arm()))?;
        writeln!(f, "arms of `?:`: {}\ncovered: {}", self.ratio(Point::is_arm), self.covered())?;
        let is_excluded = |point: &Point| !self.points[point].is_hit && self.exclusion(point).is_some();
        writeln!(f, "without exclusions: {}", self.ratio(|point| !is_excluded(point)))
    }
}
