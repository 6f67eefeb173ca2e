//! Whether a program computed its result, when nothing says what that should be.
//!
//! No value can tell, since any may be the right one. So main memory notes which bytes were stored to. If the program
//! also read some of them first, it is run with other contents there, and its result must not change.

use warpmesh_machine::Machine;

use super::Simulator;
use crate::Result;
use crate::job::Computed;
use crate::{Array, EngineKind, Finding, FindingKind, Job, Quiet};

/// What each byte of the result starts as in the repeated runs. The pattern is negative in every type, and these give
/// zero and a positive number of ordinary size, so that a ReLU or a clamp cannot hide the difference.
const OTHER_FILLS: [u8; 2] = [0, 0x47];

/// A repeated run may take this many times the cycles of the first, which need not have been on the model.
const SLOWEST_REPEAT: u64 = 16;

impl Computed {
    /// The finding, if any, for a `job` that has just run on `machine` for `cycles` without another.
    pub fn judge(
        &self,
        simulator: &Simulator,
        job: &Job,
        machine: &mut Machine,
        cycles: u64,
    ) -> Result<Option<Finding>> {
        let mut unwritten = machine.unwritten().map(|it| (it - self.region.address) as usize / self.scalar.bytes());
        if let Some(first) = unwritten.next() {
            let (count, _) = unwritten.fold((1, first), |(count, last), n| (count + usize::from(n != last), n));
            let fix = "store to every element, and have the unit finish its stores before the program ends";
            return Ok(Some(self.finding(first, "was never written", count, "were not written in full", fix)));
        }
        drop(unwritten);
        if !machine.has_read_unwritten() {
            return Ok(None);
        }

        // All runs are on one engine, so that nothing but those contents can make them differ.
        let mut model = Simulator::new(simulator.config.clone(), EngineKind::Model);
        (model.shuffle, model.threads) = (simulator.shuffle, simulator.threads);
        model.max_cycles = cycles.saturating_mul(SLOWEST_REPEAT);
        let mut job = job.clone();
        (job.computed, job.saves) = (None, vec![self.region]);
        let from_pattern = if simulator.engine == EngineKind::Model {
            Some(self.region.read(machine)?)
        } else {
            model.run(&job, &mut Quiet)?.saved.pop()
        };
        let Some(from_pattern) = from_pattern else { return Ok(None) };
        for fill in OTHER_FILLS {
            job.loads[self.pattern].1.fill(fill);
            let other = model.run(&job, &mut Quiet)?.saved.pop();
            if let Some(finding) = other.and_then(|other| self.compare([from_pattern.clone(), other])) {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// Zero times the old contents is a zero of either sign, which is no difference.
    fn compare(&self, results: [Vec<u8>; 2]) -> Option<Finding> {
        let [one, other] = results.map(|bytes| Array::from_bytes(self.scalar, &self.shape, bytes));
        let pairs = one.values().zip(other.values()).enumerate();
        let mut changed = pairs.filter(|(_, (a, b))| a != b && !(a.is_nan() && b.is_nan()));
        let ((first, _), name) = (changed.next()?, &self.name);
        let what = format!("was computed from what {name} held before the run, which is 0xDEADBEEF");
        let fix = format!("write each element before reading it, or give {name} its first values with `--load`");
        Some(self.finding(first, &what, 1 + changed.count(), "depend on that", &fix))
    }

    fn finding(&self, first: usize, what: &str, count: usize, all_such: &str, fix: &str) -> Finding {
        let Self { name, shape: [rows, columns], .. } = self;
        let (index, all) = ([first / columns, first % columns], rows * columns);
        let message = format!("{name}{index:?} {what}; {count} of {all} elements {all_such}\n  cure: {fix}");
        Finding::new(FindingKind::Uninitialized, message)
    }
}
