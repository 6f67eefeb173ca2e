//! Line coverage: which branches of the Verilog the suite takes.
//!
//! Verilator also has a point for each `always` block. Those run whatever a test does, so they are left out.
//!
//! All instances of a module share its points. Machines share a point if they have the same condition, letter for
//! letter, in the same signal of the same module, and it is covered if any of them runs it.

mod points;

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use serde::Deserialize;
use warpmesh_cosim::{Builder, Library};
use warpmesh_hdl::Design;

use self::points::{Construct, Shadowed};
use crate::Share;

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
    /// Part of the branch as the report prints it.
    branch: String,
    reason: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    construct: Construct,
    is_else: bool,
}

struct Record {
    is_hit: bool,
    /// The first machine that has the point, and the line of its export.
    machine: String,
    line: usize,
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

    /// Builds `design` with counters, has `test` run it, and adds its points under the name `machine`.
    pub fn measure<T>(
        &mut self,
        machine: &str,
        design: &Design,
        test: impl FnOnce(&Library) -> Result<T>,
    ) -> Result<()> {
        let (Shadowed { verilog, constructs }, mut design) = (Shadowed::new(&design.verilog)?, design.clone());
        design.verilog = verilog;
        let library = Builder::default().quick(true).probed(true).covered(true).build(&design)?;
        test(&library).with_context(|| format!("{machine} fails"))?;

        let mut missing = constructs.clone();
        for counted in library.coverage() {
            let Some((construct, line)) = constructs.get(&counted.line).cloned() else { continue };
            let record = Record { is_hit: false, machine: machine.into(), line };
            self.points.entry(Point { construct, is_else: counted.is_else }).or_insert(record).is_hit |=
                counted.hits > 0;
            missing.remove(&counted.line);
        }
        let first_missing = missing.values().map(|(_, line)| line).min();
        first_missing
            .map_or(Ok(()), |line| Err(anyhow::anyhow!("Verilator counted nothing for line {line} of {machine}")))
    }

    /// The points that ran, of all.
    pub fn covered(&self) -> Share {
        self.share(|_| true)
    }

    /// What falls short: the figure, points that neither ran nor are excluded, and exclusions that exclude nothing.
    pub fn complaints(&self) -> Vec<String> {
        let mut complaints = Vec::from_iter(self.covered().short_of(TARGET));
        let unexplained = self.uncovered().filter(|(point, _)| self.exclusion(point).is_none());
        complaints.extend(unexplained.map(|(point, _)| format!("nothing runs or excludes {point}")));
        for exclusion @ Exclusion { modules, signals, branch, .. } in &self.exclusions {
            let excluded: Vec<_> = self.uncovered().map(|it| it.0).filter(|point| exclusion.matches(point)).collect();
            let is_used =
                |name: &&String| excluded.iter().any(|it| [&it.construct.module, &it.construct.signal].contains(name));
            let stale = modules.iter().chain(signals).filter(|name| !is_used(name));
            complaints.extend(stale.map(|name| format!("the exclusion of `{branch}` matches nothing in {name}")));
        }
        complaints
    }

    fn share(&self, counts: impl Fn(&Point) -> bool) -> Share {
        Share::of(self.points.iter().filter(|(point, _)| counts(point)).map(|(_, record)| record.is_hit))
    }

    fn uncovered(&self) -> impl Iterator<Item = (&Point, &Record)> {
        self.points.iter().filter(|(_, record)| !record.is_hit)
    }

    fn exclusion(&self, point: &Point) -> Option<&Exclusion> {
        self.exclusions.iter().find(|it| it.matches(point))
    }
}

impl Exclusion {
    fn matches(&self, point: &Point) -> bool {
        let Construct { module, signal, .. } = &point.construct;
        self.modules.contains(module) && self.signals.contains(signal) && point.branch().contains(&self.branch)
    }
}

impl Point {
    fn branch(&self) -> String {
        format!("{}{}", if self.is_else { "else of " } else { "" }, self.construct.text)
    }

    fn is_arm(&self) -> bool {
        self.construct.text.starts_with('?')
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}: {}", self.construct.module, self.construct.signal, self.branch())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (point, Record { machine, line, .. }) in self.uncovered() {
            let reason = self.exclusion(point).map_or("NOT EXCLUDED", |it| it.reason.trim());
            writeln!(f, "{machine}, line {line}: {point}\n  {reason}")?;
        }
        writeln!(f, "\nbranches of `if`: {}", self.share(|point| !point.is_arm()))?;
        writeln!(f, "arms of `?:`: {}\ncovered: {}", self.share(Point::is_arm), self.covered())?;
        let is_excluded = |point: &Point| !self.points[point].is_hit && self.exclusion(point).is_some();
        writeln!(f, "without exclusions: {}", self.share(|point| !is_excluded(point)))
    }
}
