//! Reads a waveform back.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use vcd::{Command, IdCode, Parser, ScopeItem, TimescaleUnit, Value};
use warpmesh_cosim::Waveform;

/// A whole VCD. Signals are named by their path below the top module, and keep their low 128 bits.
pub struct Trace {
    pub signals: BTreeMap<String, IdCode>,
    pub times: Vec<u64>,
    changes: HashMap<IdCode, Vec<(u64, u128)>>,
}

impl Trace {
    pub fn read(path: &Path, top: &str) -> Self {
        let mut parser = Parser::new(BufReader::new(File::open(path).unwrap()));
        let header = parser.parse_header().unwrap();
        assert_eq!(header.timescale, Some((1, TimescaleUnit::NS)));
        let mut trace = Self { signals: BTreeMap::new(), times: Vec::new(), changes: HashMap::new() };
        trace.declare("", &header.find_scope(&["TOP", top]).unwrap().items);

        let append = |high: u128, bit| high << 1 | u128::from(bit == Value::V1);
        for command in parser {
            let (code, value) = match command.unwrap() {
                Command::Timestamp(time) => {
                    trace.times.push(time);
                    continue;
                }
                Command::ChangeScalar(code, bit) => (code, append(0, bit)),
                Command::ChangeVector(code, bits) => (code, bits.iter().fold(0, append)),
                _ => continue,
            };
            trace.changes.entry(code).or_default().push((*trace.times.last().unwrap(), value));
        }
        trace
    }

    fn declare(&mut self, prefix: &str, items: &[ScopeItem]) {
        for item in items {
            match item {
                ScopeItem::Scope(scope) => self.declare(&format!("{prefix}{}.", scope.identifier), &scope.items),
                ScopeItem::Var(var) => _ = self.signals.insert(format!("{prefix}{}", var.reference), var.code),
                _ => {}
            }
        }
    }

    /// The value at `time`, in nanoseconds.
    pub fn at(&self, signal: &str, time: u64) -> u128 {
        let changes = &self.changes[self.signals.get(signal).unwrap_or_else(|| panic!("no signal `{signal}`"))];
        changes[changes.partition_point(|change| change.0 <= time) - 1].1
    }

    /// The cycles that were recorded.
    pub fn cycles(&self) -> std::ops::RangeInclusive<u64> {
        self.times[0] / Waveform::PERIOD..=self.times[self.times.len() - 1] / Waveform::PERIOD
    }

    /// The value at the start of each cycle.
    pub fn values(&self, signal: &str) -> Vec<u128> {
        self.cycles().map(|cycle| self.at(signal, cycle * Waveform::PERIOD)).collect()
    }
}
