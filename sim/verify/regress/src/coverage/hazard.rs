//! The kinds of hazard between two jobs, and which of them can arise.

use std::fmt;

use warpmesh_commands::{Memory, Queue, UnitJob};
use warpmesh_isa::Config;

use crate::bench::timeline::job_name;

/// A set of ways to use the local memories.
pub(super) type Uses = u8;
pub(super) const READS_ROWS: Uses = using(Memory::Scratchpad, false);
pub(super) const WRITES_ROWS: Uses = using(Memory::Scratchpad, true);
pub(super) const READS_SUMS: Uses = using(Memory::Accumulator, false);
pub(super) const WRITES_SUMS: Uses = using(Memory::Accumulator, true);

const fn using(memory: Memory, writes: bool) -> Uses {
    1 << (2 * memory as usize + writes as usize)
}

/// What the jobs of a queue can do. Adding to the accumulator counts as a write.
pub(super) fn uses(config: &Config, queue: Queue) -> Uses {
    match queue {
        Queue::Load => WRITES_ROWS | WRITES_SUMS,
        Queue::Execute if config.features.compute_to_scratchpad => READS_ROWS | WRITES_SUMS | WRITES_ROWS,
        Queue::Execute => READS_ROWS | WRITES_SUMS,
        Queue::Store => READS_ROWS | READS_SUMS | WRITES_ROWS,
    }
}

/// A job uses rows that an older one does, and at least one of them writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hazard {
    older_queue: Queue,
    memory: Memory,
    older_writes: bool,
    writes: bool,
}

impl Hazard {
    /// Those that a job with these `own` uses can meet.
    pub(super) fn possible(config: &Config, own: Uses) -> impl Iterator<Item = Self> {
        let places = Queue::ALL.into_iter().flat_map(|it| [(it, Memory::Scratchpad), (it, Memory::Accumulator)]);
        let all = places.flat_map(|(older_queue, memory)| {
            let kinds = [(true, false), (false, true), (true, true)];
            kinds.map(|(older_writes, writes)| Self { older_queue, memory, older_writes, writes })
        });
        all.filter(move |it| {
            let older = uses(config, it.older_queue);
            older & using(it.memory, it.older_writes) != 0 && own & using(it.memory, it.writes) != 0
        })
    }

    pub(super) fn between(older: &UnitJob, younger: &UnitJob) -> impl Iterator<Item = Self> {
        let pairs = older.rows().iter().flat_map(|old| younger.rows().iter().map(move |new| (old, new)));
        pairs.filter(|(old, new)| old.conflicts_with(new)).map(|(old, new)| Self {
            older_queue: older.queue(),
            memory: old.memory,
            older_writes: old.written,
            writes: new.written,
        })
    }
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [new, old] = [self.writes, self.older_writes].map(|writes| if writes { 'W' } else { 'R' });
        let memory = if self.memory == Memory::Scratchpad { "scratchpad" } else { "accumulator" };
        write!(f, "{new}A{old} in the {memory}, on a {}", job_name(self.older_queue))
    }
}
