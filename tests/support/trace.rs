//! Reads a waveform back.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use vcd::{Command, IdCode, Parser, ScopeItem, TimescaleUnit, Value};

/// Nanoseconds in a cycle.
const PERIOD: u64 = 10;

/// A whole VCD. Signals are named by their path below a scope, and keep their low 128 bits.
#[allow(missing_docs)]
pub struct Trace {
    pub signals: BTreeMap<String, IdCode>,
    pub times: Vec<u64>,
    changes: HashMap<IdCode, Vec<(u64, u128)>>,
    /// The values that are whole bytes of printable ASCII.
    texts: HashMap<IdCode, Vec<String>>,
}

impl Trace {
    /// With an empty `scope`, signals have their full names.
    pub fn read(path: &Path, scope: &[&str]) -> Self {
        let mut parser = Parser::new(BufReader::new(File::open(path).unwrap()));
        let header = parser.parse_header().unwrap();
        assert_eq!(header.timescale, Some((1, TimescaleUnit::NS)));
        let mut trace =
            Self { signals: BTreeMap::new(), times: Vec::new(), changes: HashMap::new(), texts: HashMap::new() };
        trace.declare("", if scope.is_empty() { &header.items } else { &header.find_scope(scope).unwrap().items });

        let append = |high: u128, bit| high << 1 | u128::from(bit == Value::V1);
        for command in parser {
            let (code, value) = match command.unwrap() {
                Command::Timestamp(time) => {
                    trace.times.push(time);
                    continue;
                }
                // `fst2vcd` gives these before the first time of a window.
                Command::ChangeScalar(_, Value::X) => continue,
                Command::ChangeVector(_, bits) if bits.get(0) == Some(Value::X) => continue,
                Command::ChangeScalar(code, bit) => (code, append(0, bit)),
                Command::ChangeVector(code, bits) => {
                    let bits = Vec::from_iter(&bits);
                    let letters = bits.chunks(8).map(|byte| char::from(byte.iter().copied().fold(0, append) as u8));
                    if bits.len().is_multiple_of(8) && letters.clone().all(|it| (' '..='~').contains(&it)) {
                        trace.texts.entry(code).or_default().push(String::from_iter(letters).trim_end().into());
                    }
                    (code, bits.into_iter().fold(0, append))
                }
                _ => continue,
            };
            if trace.times.is_empty() {
                // `fst2vcd` leaves out a first time of 0.
                trace.times.push(0);
            }
            trace.changes.entry(code).or_default().push((*trace.times.last().unwrap(), value));
        }
        assert!(trace.times.is_sorted_by(|earlier, later| earlier < later), "time runs forwards");
        trace
    }

    /// Takes the pieces of a VCD, as a recording hands them over, and appends them to a file.
    pub fn sink(path: &Path) -> Box<impl FnMut(&[u8], u64) -> bool + Send + use<>> {
        let mut file = File::create(path).unwrap();
        Box::new(move |text: &[u8], _| file.write_all(text).is_ok())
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

    /// Each time at which a signal changes, and its new value.
    pub fn changes(&self, signal: &str) -> &[(u64, u128)] {
        &self.changes[self.signals.get(signal).unwrap_or_else(|| panic!("no signal `{signal}`"))]
    }

    /// The values of a signal that holds text.
    pub fn texts(&self, signal: &str) -> &[String] {
        &self.texts[self.signals.get(signal).unwrap_or_else(|| panic!("no signal `{signal}`"))]
    }

    /// The value at `time`, in nanoseconds.
    pub fn at(&self, signal: &str, time: u64) -> u128 {
        let changes = self.changes(signal);
        changes[changes.partition_point(|change| change.0 <= time) - 1].1
    }

    /// The value at the start of a cycle.
    pub fn during(&self, signal: &str, cycle: u64) -> u128 {
        self.at(signal, cycle.saturating_mul(PERIOD))
    }

    /// The cycles that were recorded.
    pub fn cycles(&self) -> std::ops::RangeInclusive<u64> {
        self.times[0] / PERIOD..=self.times[self.times.len() - 1] / PERIOD
    }

    /// The value at the start of each cycle.
    pub fn values(&self, signal: &str) -> Vec<u128> {
        self.cycles().map(|cycle| self.during(signal, cycle)).collect()
    }
}
