//! Jumping over cycles in which the cluster only repeats itself.
//!
//! Now and then the warps that can run are copied, and the cycles that follow are compared with the copy. If the whole
//! state comes round again, with nothing written and nothing read that has changed, it will go on doing so for as long
//! as that holds. Any number of such periods then cost one multiplication of what the first one counted. Nothing here
//! knows what a polling loop looks like.
//!
//! Each search that fails doubles the rest before the next, so work that never repeats hardly pays.

use warpmesh_engine::{Lookahead, MainMemory};

use crate::cluster::scheduler::Warps;
use crate::cluster::timing::NEVER;
use crate::cluster::warp::Warp;
use crate::cluster::{Cluster, Core};
use crate::cycle_counts::CycleCounts;
use crate::lanes::Mask;

/// Cycles in which nothing must have changed before a search starts.
const CALM_CYCLES: u64 = 32;

/// A search lasts as long as the rest after it, up to the longest period that is looked for.
const SHORTEST_REST: u64 = 128;
const LONGEST_REST: u64 = 1 << 16;
const LONGEST_PERIOD: u64 = 4096;

pub struct Repeats {
    /// The cycle from which the cluster should call [`Cluster::look_for_repeats`].
    pub next_look: u64,
    /// [`Cluster::changes`] when the phase began.
    changes: u64,
    rest_cycles: u64,
    phase: Phase,
}

enum Phase {
    Resting,
    Searching(Snapshot),
    Repeating(Period),
}

struct Snapshot {
    cycle: u64,
    /// The warps that were scheduled, by index. Only a change can wake another.
    warps: Vec<(usize, Warp)>,
    /// Each wheel's turns.
    first: Vec<Warps>,
    /// With the bytes that each had read.
    cores: Vec<(CoreState, u64)>,
}

/// What a core's future depends on, with times counted from the present.
#[derive(PartialEq, Eq)]
struct CoreState {
    polling_warps: Mask,
    drained: u64,
    divider_free: u64,
}

/// What one period adds to every count.
struct Period {
    cycles: u64,
    warps: Vec<(usize, CycleCounts)>,
    /// By core. Any other traffic is a change.
    bytes_read: Vec<u64>,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { next_look: 0, changes: 0, rest_cycles: SHORTEST_REST, phase: Phase::Resting }
    }
}

impl Repeats {
    pub fn never() -> Self {
        Self { next_look: u64::MAX, ..Self::default() }
    }

    fn rest(&mut self, until: u64, changes: u64) {
        (self.phase, self.next_look, self.changes) = (Phase::Resting, until, changes);
    }
}

impl Core {
    fn state(&self, now: u64) -> CoreState {
        CoreState {
            polling_warps: self.polling_warps,
            drained: self.drained.saturating_sub(now),
            divider_free: self.divider_free.saturating_sub(now),
        }
    }
}

impl Cluster {
    /// Grows with everything that a snapshot does not hold.
    fn changes(&self, memory: &MainMemory) -> u64 {
        self.common.changes + self.common.port.changes + memory.writes()
    }

    /// Whether the cluster has been seen to repeat itself, and has no reason to stop.
    fn will_repeat(&self, memory: &MainMemory, lookahead: Option<&Lookahead>) -> bool {
        matches!(self.repeats.phase, Phase::Repeating(_))
            && self.repeats.changes == self.changes(memory)
            && self.common.port.stays_as_seen(lookahead)
    }

    /// To be called before the cycle `now` runs. Returns the cycle that runs in its place, which is before `until`.
    #[inline(never)]
    pub(in crate::cluster) fn look_for_repeats(
        &mut self,
        now: u64,
        until: u64,
        memory: &MainMemory,
        lookahead: Option<&Lookahead>,
    ) -> u64 {
        let (changes, rest_cycles) = (self.changes(memory), self.repeats.rest_cycles);
        let has_changed = changes != self.repeats.changes;
        match &self.repeats.phase {
            Phase::Resting | Phase::Repeating(_) if has_changed => self.repeats.rest(now + CALM_CYCLES, changes),
            // A cycle in which no warp is due might be passed over the next time round.
            Phase::Resting
                if self.common.port.is_at_rest() && self.warps.iter().any(|warp| warp.ready.cycle() <= now) =>
            {
                self.common.port.seen = Default::default();
                self.repeats.phase = Phase::Searching(self.snapshot(now));
            }
            Phase::Searching(snapshot) if has_changed || now - snapshot.cycle > rest_cycles.min(LONGEST_PERIOD) => {
                self.repeats.rest_cycles = LONGEST_REST.min(2 * rest_cycles);
                self.repeats.rest(now + rest_cycles, changes);
            }
            Phase::Searching(snapshot) if self.is_as_in(snapshot, now) => {
                let period = self.period_since(snapshot, now);
                self.repeats.rest_cycles = SHORTEST_REST.max(period.cycles);
                self.repeats.phase = Phase::Repeating(period);
            }
            _ => {}
        }
        let is_traced = self.common.journal.wants(|detail| detail.issues | detail.stalls);
        if self.will_repeat(memory, lookahead) && !is_traced { now + self.jump(until - 1 - now) } else { now }
    }

    fn snapshot(&self, now: u64) -> Snapshot {
        let scheduled = self.warps.iter().enumerate().filter(|(_, warp)| warp.ready.cycle() != NEVER);
        Snapshot {
            cycle: now,
            first: self.wheels.iter().map(|wheel| wheel.first).collect(),
            warps: scheduled.map(|(index, warp)| (index, warp.clone())).collect(),
            cores: self.cores.iter().map(|core| (core.state(now), core.bytes_read)).collect(),
        }
    }

    /// The cheap comparisons come first, since nearly every cycle fails them.
    fn is_as_in(&self, snapshot: &Snapshot, now: u64) -> bool {
        let (then, cycles) = (snapshot.cycle, now - snapshot.cycle);
        let mut warps = snapshot.warps.iter().map(|(index, old)| (&self.warps[*index], old));
        let is_in_step = |(new, old): (&Warp, &Warp)| {
            (new.flow.pc, new.counts.since, new.ready)
                == (old.flow.pc, old.counts.since + cycles, old.ready.later_by(cycles))
        };
        cycles != 0
            && warps.clone().all(is_in_step)
            && self.wheels.iter().map(|wheel| &wheel.first).eq(&snapshot.first)
            && self.common.port.is_at_rest()
            && self.cores.iter().zip(&snapshot.cores).all(|(new, (old, _))| {
                new.state(now) == *old && new.l1.drained().cycle().is_some_and(|end| end < then.max(1))
            })
            && warps.all(|(new, old)| new.repeats(now, old, then))
    }

    fn period_since(&self, snapshot: &Snapshot, now: u64) -> Period {
        let gain = |(index, old): &(usize, Warp)| (*index, self.warps[*index].counts.gain_over(&old.counts));
        Period {
            cycles: now - snapshot.cycle,
            warps: snapshot.warps.iter().map(gain).collect(),
            bytes_read: self.cores.iter().zip(&snapshot.cores).map(|(new, (_, old))| new.bytes_read - old).collect(),
        }
    }

    /// Goes through as many whole periods as fit in `room` cycles, and returns their length.
    fn jump(&mut self, room: u64) -> u64 {
        let Phase::Repeating(period) = &self.repeats.phase else { return 0 };
        if room < period.cycles {
            return 0;
        }
        let (times, cycles) = (room / period.cycles, room - room % period.cycles);
        for (index, gain) in &period.warps {
            let warp = &mut self.warps[*index];
            warp.counts.repeat(gain, times);
            warp.scoreboard.postpone(cycles);
            if warp.ready.cycle() != NEVER {
                warp.ready = warp.ready.later_by(cycles);
            }
        }
        for (core, bytes_read) in self.cores.iter_mut().zip(&period.bytes_read) {
            core.bytes_read += bytes_read * times;
            core.drained += cycles;
            core.divider_free += cycles;
        }
        self.wheels.iter_mut().for_each(|wheel| wheel.postpone(cycles));
        cycles
    }
}
