//! Where each warp's cycles go.
//!
//! A warp that waits for several things charges the whole wait to the one that ends last, and the cycles from then
//! until its core picks it to [`Stall::Turn`].

use crate::riscv::ByClass;
use crate::stall::{CAUSES, Stall, Until};
use crate::{CoreEvent, Journal};

/// One warp's cycles since reset. Its issues and its stalls add up to all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarpCycles {
    /// The core, counted across all clusters.
    pub core: u32,
    /// The warp within the core.
    pub warp: u32,
    /// Cycles in which it issued an instruction.
    pub issued: u64,
    stalled: [u64; CAUSES],
}

impl WarpCycles {
    /// Cycles lost to one cause.
    pub fn stalled(&self, cause: Stall) -> u64 {
        self.stalled[cause as usize]
    }

    /// Each cause with its cycles.
    pub fn stalls(&self) -> impl Iterator<Item = (Stall, u64)> {
        Stall::ALL.iter().map(|&cause| (cause, self.stalled(cause)))
    }
}

/// Counts one warp's cycles.
#[derive(Clone)]
#[repr(C)]
pub struct CycleCounts {
    /// The first cycle that has not been counted.
    pub since: u64,
    pub issued: u64,
    /// Cycles that are counted nowhere else are [`Stall::Turn`], which saves an addition at each issue.
    stalled: [u64; CAUSES],
    pub instructions: ByClass,
    core: u32,
    warp: u32,
}

impl CycleCounts {
    pub fn new(core: u32, warp: u32) -> Self {
        Self { since: 0, issued: 0, instructions: ByClass::default(), stalled: [0; _], core, warp }
    }

    /// Counts an issue in the cycle `now`, after a wait that ended between `since` and then.
    #[inline(always)]
    pub fn issue(&mut self, wait: Until, now: u64) {
        self.stalled[wait.cause()] += wait.cycle() - self.since;
        self.issue_at_once(now);
    }

    #[inline(always)]
    pub fn issue_at_once(&mut self, now: u64) {
        (self.since, self.issued) = (now + 1, self.issued + 1);
    }

    /// Counts the cycles before `now` as a wait that may or may not have ended, and records them. Returns what is left.
    pub fn wait(&mut self, wait: Until, now: u64, journal: &mut Journal) -> Until {
        let Self { core, warp, .. } = *self;
        for (cause, until) in [(Stall::ALL[wait.cause()], wait.cycle().min(now)), (Stall::Turn, now)] {
            if until > self.since {
                let from = std::mem::replace(&mut self.since, until);
                self.stalled[cause as usize] += until - from;
                journal.record_if(|detail| detail.stalls, || CoreEvent::Stall { core, warp, cause, from, until });
            }
        }
        wait.ending_in(wait.cycle().max(now))
    }

    /// What has been counted since `earlier`.
    pub fn gain_over(&self, earlier: &Self) -> Self {
        let stalled = std::array::from_fn(|cause| self.stalled[cause] - earlier.stalled[cause]);
        let (since, issued) = (self.since - earlier.since, self.issued - earlier.issued);
        let instructions = ByClass(std::array::from_fn(|it| self.instructions.0[it] - earlier.instructions.0[it]));
        Self { since, issued, instructions, stalled, ..*self }
    }

    /// Counts a gain again, `times` over.
    pub fn repeat(&mut self, gain: &Self, times: u64) {
        self.since += gain.since * times;
        self.issued += gain.issued * times;
        self.instructions.0.iter_mut().zip(gain.instructions.0).for_each(|(all, more)| *all += more * times);
        self.stalled.iter_mut().zip(gain.stalled).for_each(|(all, more)| *all += more * times);
    }

    /// The cycles that have been counted.
    pub fn total(&self) -> WarpCycles {
        let Self { since, issued, mut stalled, core, warp, .. } = *self;
        stalled[Stall::Turn as usize] += since - issued - self.stalled.iter().sum::<u64>();
        WarpCycles { core, warp, issued, stalled }
    }
}
