//! Verilator's line coverage, summed over the instances of a model.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::sync::{Arc, Mutex};

/// A block or a branch of the Verilog. All instances of a module share its points.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoveragePoint {
    /// The line of the `always`, or of the `if` that the branch belongs to, counted from 1.
    pub line: usize,
    /// Whether this is the branch that a false condition takes, written or not.
    pub is_else: bool,
    /// How often it ran.
    pub hits: u64,
}

/// Hits by line and branch. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally(Arc<Mutex<BTreeMap<(usize, bool), u64>>>);

impl Tally {
    /// Adds the counters that `write` puts in a file.
    pub fn add(&self, write: impl FnOnce(&File)) {
        let text = tempfile::tempfile().and_then(|mut file| {
            write(&file);
            file.rewind()?;
            io::read_to_string(file)
        });
        let text = text.expect("coverage passes through a temporary file");
        let mut hits = self.0.lock().unwrap();
        for record in text.lines().filter_map(|line| line.strip_prefix("C '")) {
            let point = parse(record).unwrap_or_else(|| panic!("Verilator wrote an unknown record: {record:?}"));
            *hits.entry((point.line, point.is_else)).or_default() += point.hits;
        }
    }

    pub fn points(&self) -> Vec<CoveragePoint> {
        let hits = self.0.lock().unwrap();
        hits.iter().map(|(&(line, is_else), &hits)| CoveragePoint { line, is_else, hits }).collect()
    }
}

/// A record is fields, each as byte 1, a key, byte 2 and a value, and then a quote and the count.
fn parse(record: &str) -> Option<CoveragePoint> {
    let (fields, hits) = record.rsplit_once("' ")?;
    let field = |key: &str| fields.split('\x01').find_map(|field| field.strip_prefix(key)?.strip_prefix('\x02'));
    Some(CoveragePoint { line: field("l")?.parse().ok()?, is_else: field("o")? == "else", hits: hits.parse().ok()? })
}
