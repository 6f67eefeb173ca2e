//! The cycles that seeded streams take. A change that costs cycles gives no wrong value, so only this record shows it.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;

const BLESS: &str = "WARPMESH_BLESS=1 cargo test -p warpmesh-qualify recorded";
/// How many streams a complaint names, and how many stand on a line of the file.
const MOST_NAMED: usize = 5;
const PER_LINE: usize = 10;

/// For each machine, the cycles of its streams from seed 0 on. It prints as the file that it is read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing(BTreeMap<String, Vec<u64>>);

impl Timing {
    /// `text` is that of a file like `cycles.toml`.
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self(toml::from_str(text)?))
    }

    /// Records a machine's cycles.
    pub fn set(&mut self, machine: &str, cycles: Vec<u64>) {
        self.0.insert(machine.into(), cycles);
    }

    /// Which streams moved, and by how much, as far as both `cycles` and the record go.
    pub fn moved(&self, machine: &str, cycles: &[u64]) -> Option<String> {
        let Some(recorded) = self.0.get(machine) else { return Some("no cycles are recorded".into()) };
        let both = || recorded.iter().zip(cycles).map(|(&old, &new)| (old as i64, new as i64));
        let mut moved: Vec<_> = both().enumerate().filter(|(_, (old, new))| old != new).collect();
        moved.sort_by_key(|(_, (old, new))| -(new - old).abs());
        let name = |(seed, (old, new)): &(usize, (i64, i64))| format!("stream {seed} from {old} by {:+}", new - old);
        let most: Vec<_> = moved.iter().take(MOST_NAMED).map(name).collect();
        let (old, new) = both().fold((0, 0), |sums, (old, new)| (sums.0 + old, sums.1 + new));
        let (count, all, percent) = (moved.len(), both().count(), 100.0 * (new - old) as f64 / old as f64);
        let summary = format!("the cycles of {count} of {all} streams moved, by {percent:+.2} % in all");
        (count > 0).then(|| format!("{summary}: {}", most.join(", ")))
    }

    /// An error that says what moved and how to accept it, if anything did.
    pub fn hold(&self, machine: &str, cycles: &[u64]) -> Result<()> {
        let complain = |what| Err(anyhow::anyhow!("on {machine}, {what}\nIf that is meant, `{BLESS}` records it."));
        self.moved(machine, cycles).map_or(Ok(()), complain)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# The cycles that the streams of `warpmesh regress` take on each machine, from seed 0 on.")?;
        writeln!(f, "# Written by `{BLESS}`.")?;
        for (machine, cycles) in &self.0 {
            writeln!(f, "\n{machine} = [")?;
            for line in cycles.chunks(PER_LINE) {
                line.iter().try_for_each(|count| write!(f, "{count:7},"))?;
                writeln!(f)?;
            }
            writeln!(f, "]")?;
        }
        Ok(())
    }
}
