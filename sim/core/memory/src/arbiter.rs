//! A shared path of fixed bandwidth, and whose turn it is to use it.

use std::ops::Range;

use crate::NEVER;

/// More than anything can use. The limit keeps products of cycles and bytes small.
const MOST_BYTES_PER_CYCLE: u32 = 1 << 16;

/// The cycle in which a source's next piece is at the arbiter, with the source in the low bits, so that `min` finds
/// both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due(u64);

impl Due {
    const SOURCE_BITS: u32 = 8;
    const NEVER: Self = Self(NEVER);

    #[inline(always)]
    fn cycle(self) -> u64 {
        self.0 >> Self::SOURCE_BITS
    }

    #[inline(always)]
    fn source(self) -> usize {
        self.0 as usize % (1 << Self::SOURCE_BITS)
    }
}

struct Group {
    sources: Range<usize>,
    /// The soonest of those.
    due: Due,
    /// Its bytes so far.
    served: u64,
}

/// The source that goes next.
pub struct Turn {
    pub source: usize,
    /// Up to this cycle no other group will want a turn.
    alone_until: u64,
}

/// Start-time fair queueing: the groups that are waiting get equal bytes, and within a group the oldest goes first.
/// Neither an idle path nor an idle group saves anything up.
pub struct Arbiter {
    bytes_per_cycle: u32,
    /// By source.
    due: Vec<Due>,
    group_of: Vec<usize>,
    groups: Vec<Group>,
    /// What the latest beat's group had been served before that beat.
    virtual_time: u64,
    /// The first cycle that has bytes left, and how many.
    cycle: u64,
    credit: u32,
}

impl Arbiter {
    /// `group_of` has each source's group, in ascending order from 0.
    pub fn new(bytes_per_cycle: u32, group_of: &[usize]) -> Self {
        assert!(group_of.len() <= 1 << Due::SOURCE_BITS, "the settings allow fewer sources");
        let (bytes_per_cycle, mut start) = (bytes_per_cycle.min(MOST_BYTES_PER_CYCLE), 0);
        let group = |members: &[usize]| {
            start += members.len();
            Group { sources: start - members.len()..start, due: Due::NEVER, served: 0 }
        };
        Self {
            bytes_per_cycle,
            due: vec![Due::NEVER; group_of.len()],
            group_of: group_of.into(),
            groups: group_of.chunk_by(PartialEq::eq).map(group).collect(),
            virtual_time: 0,
            cycle: 0,
            credit: bytes_per_cycle,
        }
    }

    #[inline(always)]
    pub fn set_due(&mut self, source: usize, cycle: u64) {
        let due = Due(cycle << Due::SOURCE_BITS | source as u64);
        if std::mem::replace(&mut self.due[source], due) != due {
            let group = &mut self.groups[self.group_of[source]];
            group.due = due;
            if group.sources.len() > 1 {
                self.due[group.sources.clone()].iter().for_each(|&other| group.due = group.due.min(other));
            }
        }
    }

    /// The cycle of the next turn, as far as the sources are known.
    pub fn next_turn(&self) -> u64 {
        self.groups.iter().fold(Due::NEVER, |soonest, it| soonest.min(it.due)).cycle().max(self.cycle)
    }

    /// Leaves the cycles before this one unused.
    #[inline(always)]
    pub fn idle_until(&mut self, cycle: u64) {
        if cycle > self.cycle {
            (self.cycle, self.credit) = (cycle, self.bytes_per_cycle);
        }
    }

    /// The next turn, if it begins before the cycle `until`.
    #[inline(always)]
    pub fn pick(&mut self, until: u64) -> Option<Turn> {
        let (mut first, mut second) = (Due::NEVER, Due::NEVER);
        for group in &self.groups {
            (first, second) = (first.min(group.due), second.min(first.max(group.due)));
        }
        if first.cycle().max(self.cycle) >= until {
            return None;
        }
        self.idle_until(first.cycle());
        if second.cycle() <= self.cycle {
            let waiting = self.groups.iter().filter(|it| it.due.cycle() <= self.cycle);
            first = waiting.map(|it| (it.served.max(self.virtual_time), it.due)).min()?.1;
        }
        Some(Turn { source: first.source(), alone_until: second.cycle().min(until) })
    }

    /// The bytes of all the beats that would go to this turn's request one after another. A beat is a power of two.
    #[inline(always)]
    pub fn room(&self, turn: &Turn, beat_bytes: u32) -> u32 {
        let Some(further_cycles) = turn.alone_until.checked_sub(self.cycle + 1) else { return beat_bytes };
        let bytes = self.credit + further_cycles.min(1 << 14) as u32 * self.bytes_per_cycle;
        (bytes + beat_bytes - 1) & !(beat_bytes - 1)
    }

    /// Moves `bytes` for a source, in beats, and returns the cycle in which the last has moved.
    #[inline(always)]
    pub fn charge(&mut self, source: usize, bytes: u32, beat_bytes: u32) -> u64 {
        let group = &mut self.groups[self.group_of[source]];
        group.served = group.served.max(self.virtual_time) + u64::from(bytes);
        self.virtual_time = group.served - u64::from(beat_bytes);
        if bytes > self.credit {
            let cycles = (bytes - self.credit).div_ceil(self.bytes_per_cycle);
            (self.cycle, self.credit) = (self.cycle + u64::from(cycles), self.credit + cycles * self.bytes_per_cycle);
        }
        let end = self.cycle;
        self.credit -= bytes;
        if self.credit == 0 {
            (self.cycle, self.credit) = (end + 1, self.bytes_per_cycle);
        }
        end
    }
}
