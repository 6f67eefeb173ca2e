//! A shared path of fixed bandwidth, and whose turn it is to use it.

use crate::NEVER;

/// More than anything can use. The limit keeps products of cycles and bytes small.
const MOST_BYTES_PER_CYCLE: u32 = 1 << 16;

#[derive(Clone, Copy)]
struct Source {
    group: usize,
    /// When its next piece is at the arbiter.
    due: u64,
}

/// The source that goes next.
pub struct Turn {
    pub source: usize,
    /// Up to this cycle no other source will want a turn.
    alone_until: u64,
}

/// Start-time fair queueing: the groups that are waiting get equal bytes, and within a group the oldest goes first.
/// Neither an idle path nor an idle group saves anything up.
pub struct Arbiter {
    bytes_per_cycle: u64,
    sources: Vec<Source>,
    /// Each group's bytes so far, and the same of the latest beat's group before that beat.
    served: Vec<u64>,
    virtual_time: u64,
    /// The first cycle that has bytes left, and how many.
    cycle: u64,
    credit: u64,
}

impl Arbiter {
    /// `groups` has each source's group.
    pub fn new(bytes_per_cycle: u32, groups: &[usize]) -> Self {
        let bytes_per_cycle = bytes_per_cycle.min(MOST_BYTES_PER_CYCLE).into();
        Self {
            bytes_per_cycle,
            sources: groups.iter().map(|&group| Source { group, due: NEVER }).collect(),
            served: vec![0; groups.iter().max().map_or(0, |last| last + 1)],
            virtual_time: 0,
            cycle: 0,
            credit: bytes_per_cycle,
        }
    }

    #[inline]
    pub fn set_due(&mut self, source: usize, due: u64) {
        self.sources[source].due = due;
    }

    /// The cycle of the next turn, as far as the sources are known.
    #[inline]
    pub fn next_turn(&self) -> u64 {
        self.sources.iter().fold(NEVER, |soonest, it| soonest.min(it.due)).max(self.cycle)
    }

    /// Leaves the cycles before this one unused.
    #[inline]
    pub fn idle_until(&mut self, cycle: u64) {
        if cycle > self.cycle {
            (self.cycle, self.credit) = (cycle, self.bytes_per_cycle);
        }
    }

    /// The next turn, if it begins before the cycle `until`.
    #[inline]
    pub fn pick(&mut self, until: u64) -> Option<Turn> {
        let (mut source, mut soonest, mut second) = (0, NEVER, NEVER);
        for (index, it) in self.sources.iter().enumerate() {
            second = second.min(it.due.max(soonest));
            (source, soonest) = if it.due < soonest { (index, it.due) } else { (source, soonest) };
        }
        if soonest.max(self.cycle) >= until {
            return None;
        }
        self.idle_until(soonest);
        if second <= self.cycle {
            let mut least = self.start_of(source);
            for (index, it) in self.sources.iter().enumerate().filter(|(_, it)| it.due <= self.cycle) {
                if (self.start_of(index), it.due) < (least, soonest) {
                    (source, least, soonest) = (index, self.start_of(index), it.due);
                }
            }
        }
        Some(Turn { source, alone_until: second.min(until) })
    }

    #[inline]
    fn start_of(&self, source: usize) -> u64 {
        self.served[self.sources[source].group].max(self.virtual_time)
    }

    /// The bytes of all the beats that would go to this turn's source one after another. A beat is a power of two.
    #[inline]
    pub fn room(&self, turn: &Turn, beat_bytes: u32) -> u32 {
        let Some(further_cycles) = turn.alone_until.checked_sub(self.cycle + 1) else { return beat_bytes };
        let bytes = (self.credit + further_cycles.min(1 << 14) * self.bytes_per_cycle) as u32;
        (bytes + beat_bytes - 1) & !(beat_bytes - 1)
    }

    /// Moves `bytes` for a source, in beats, and returns the cycle in which the last has moved.
    #[inline]
    pub fn charge(&mut self, source: usize, bytes: u32, beat_bytes: u32) -> u64 {
        let (bytes, start) = (u64::from(bytes), self.start_of(source));
        self.served[self.sources[source].group] = start + bytes;
        self.virtual_time = start + bytes - u64::from(beat_bytes);
        if bytes > self.credit {
            let cycles = (bytes - self.credit).div_ceil(self.bytes_per_cycle);
            (self.cycle, self.credit) = (self.cycle + cycles, self.credit + cycles * self.bytes_per_cycle);
        }
        let end = self.cycle;
        self.credit -= bytes;
        if self.credit == 0 {
            self.idle_until(end + 1);
        }
        end
    }
}
