//! The figures of a synthesis, as JSON and as text.

use std::fmt::{self, Display};

use serde::Serialize;
use warpmesh_isa::Config;

use super::{Part, Resources, Shortage};

/// What `warpmesh synth --report` writes. `Display` gives its summary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this layout.
    pub format: u32,
    /// The resolved configuration.
    pub config: Config,
    /// The FPGA, and what it holds.
    pub part: Part,
    /// What each tool that ran gives as its version.
    pub tools: Vec<String>,
    /// What the unit uses, without any wrapper. It is unknown if synthesis stopped early for a shortage.
    #[serde(flatten)]
    pub total: Option<Resources>,
    /// The routed clock, if the design was routed.
    pub fmax_mhz: Option<f64>,
    /// The speed grade, if the design was routed.
    pub speed_grade: Option<u8>,
    /// The placer's seed, if the design was routed.
    pub seed: Option<u32>,
    /// The resources that ran out. With none, the design fits.
    pub shortages: Vec<Shortage>,
    /// One processing element: the one with the most LUTs, since those at the mesh's edges need less.
    pub pe: Option<Resources>,
    /// The path that sets `fmax_mhz`.
    pub critical_path: Vec<Hop>,
    /// Every block at every depth, each before those within it.
    pub blocks: Vec<Block>,
}

/// An instance in the design.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// Its path, such as `execute.mesh`.
    pub name: String,
    /// What it uses, with the blocks within it.
    #[serde(flatten)]
    pub resources: Resources,
}

/// A cell on a path.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hop {
    /// When its output has settled, after the clock edge. For the last hop, the length of the path.
    pub arrival_ns: f64,
    /// The signal that it drives, if that is one of the design's own.
    pub signal: Option<String>,
    /// Its type, unless the wrapper or the placer added it.
    pub cell: Option<String>,
    /// Its block, with the same exception.
    pub block: Option<String>,
}

impl Report {
    fn write_table(&self, f: &mut fmt::Formatter, total: Resources) -> fmt::Result {
        let mut row = |name: &str, [luts, memory, ffs, dsps, brams]: [&dyn Display; 5]| {
            writeln!(f, "{name:<16}{luts:>9}{memory:>13}{ffs:>12}{dsps:>7}{brams:>12}")
        };
        row("", [&"LUTs", &"(as memory)", &"flip-flops", &"DSPs", &"block RAMs"])?;
        let mut rows = Vec::new();
        for Block { name, resources } in &self.blocks {
            match name.split_once('.') {
                None => rows.push((name.as_str(), *resources)),
                Some((_, "mesh")) => {
                    rows.extend([("  mesh", *resources)].into_iter().chain(self.pe.map(|pe| ("    one PE", pe))));
                }
                Some(_) => {}
            }
        }
        for (name, it) in rows.into_iter().chain([("the whole unit", total)]) {
            row(name, [&it.luts, &it.memory_luts, &it.ffs, &it.dsps, &it.brams])?;
        }
        let Part { name, luts, ffs, dsps, brams, .. } = &self.part;
        row(name, [luts, &"", ffs, dsps, brams])
    }

    /// Unnamed cells that follow one another in a block share a line.
    fn write_path(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let are_alike =
            |a: &Hop, b: &Hop| a.signal.is_none() && b.signal.is_none() && (&a.cell, &a.block) == (&b.cell, &b.block);
        for run in self.critical_path.chunk_by(are_alike) {
            let Hop { arrival_ns, signal, cell, block } = &run[run.len() - 1];
            let cell = cell.as_deref().unwrap_or("");
            let cells = if run.len() > 1 { format!("{} × {cell}", run.len()) } else { cell.into() };
            let place = match (signal, block.as_deref()) {
                (Some(signal), _) => signal.clone(),
                (None, Some("")) => "(in the top module)".into(),
                (None, Some(block)) => format!("(in {block})"),
                (None, None) => "(not in the unit's netlist)".into(),
            };
            writeln!(f, "{arrival_ns:>8.2} ns  {cells:<17}{place}")?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(total) = self.total {
            self.write_table(f, total)?;
            writeln!(f)?;
        }
        if let (Some(fmax), Some(grade), Some(seed)) = (self.fmax_mhz, self.speed_grade, self.seed) {
            writeln!(f, "{fmax:.1} MHz after routing, at speed grade {grade} with seed {seed}. The critical path:")?;
            self.write_path(f)?;
            writeln!(f)?;
        }
        self.tools.iter().try_for_each(|tool| writeln!(f, "{tool}"))?;
        self.shortages.iter().try_for_each(|it| writeln!(f, "the design does not fit the {}: {it}", self.part.name))
    }
}
