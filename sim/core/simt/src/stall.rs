//! Where each warp's cycles go.
//!
//! A warp that waits for several things charges the whole wait to the one that ends last, and the cycles from then
//! until its core picks it to [`Stall::Turn`].

use crate::{CoreEvent, Journal};

/// Why a warp did not issue in a cycle. Of two waits that end together, the later one here is charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stall {
    /// An operand from an arithmetic or control instruction.
    Arithmetic,
    /// An operand from main memory.
    MainMemory,
    /// An operand from shared memory, or room in the queue for it.
    SharedMemory,
    /// A read of one of the unit's registers, as in polling.
    UnitRead,
    /// The unit's taking a register write or a command.
    UnitWrite,
    /// The accesses that a `fence` waits for; on the RV64 hart, the unit's commands.
    Fence,
    /// The least gap between two instructions.
    Gap,
    /// The gap after a branch, a jump, a CSR access or a warp instruction.
    Control,
    /// Other warps, at a barrier.
    Barrier,
    /// It was ready, but its core picked another warp.
    Turn,
    /// It had no enabled lane.
    Stopped,
    /// Its turn at a channel, room there, or an element.
    Channel,
}

impl Stall {
    /// Every cause.
    pub const ALL: &[Self] = {
        use Stall::*;
        &[
            Arithmetic,
            MainMemory,
            SharedMemory,
            UnitRead,
            UnitWrite,
            Fence,
            Gap,
            Control,
            Barrier,
            Turn,
            Stopped,
            Channel,
        ]
    };

    /// The cause as a field of a report.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Arithmetic => "arithmetic",
            Self::MainMemory => "main_memory",
            Self::SharedMemory => "shared_memory",
            Self::UnitRead => "unit_read",
            Self::UnitWrite => "unit_write",
            Self::Fence => "fence",
            Self::Gap => "gap",
            Self::Control => "control",
            Self::Barrier => "barrier",
            Self::Turn => "turn",
            Self::Stopped => "stopped",
            Self::Channel => "channel",
        }
    }
}

const CAUSE_BITS: u32 = 4;
const CAUSES: usize = 1 << CAUSE_BITS;

/// The cycle in which a wait ends, with its cause in the low bits, so that `max` finds both at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Until(u64);

impl Until {
    /// The cycle of a wait that only something else can end.
    pub const NEVER: u64 = u64::MAX >> CAUSE_BITS;

    #[inline(always)]
    pub fn new(cycle: u64, cause: Stall) -> Self {
        Self(cycle << CAUSE_BITS | cause as u64)
    }

    pub fn never(cause: Stall) -> Self {
        Self::new(Self::NEVER, cause)
    }

    #[inline(always)]
    pub fn cycle(self) -> u64 {
        self.0 >> CAUSE_BITS
    }

    #[inline(always)]
    fn cause(self) -> usize {
        self.0 as usize % CAUSES
    }

    /// The same wait, ending in `cycle`.
    pub fn ending_in(self, cycle: u64) -> Self {
        Self(cycle << CAUSE_BITS | self.cause() as u64)
    }

    /// What is left of the wait in the cycle `now`.
    pub fn left(self, now: u64) -> Option<Self> {
        (self.cycle() > now).then(|| self.ending_in(self.cycle() - now))
    }

    /// Not for a wait that never ends.
    #[inline(always)]
    pub fn later_by(self, cycles: u64) -> Self {
        Self(self.0 + (cycles << CAUSE_BITS))
    }
}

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
    /// Instructions, summed over lanes. The hart leaves this to its journal.
    pub thread_instructions: u64,
    /// The first cycle that has not been counted.
    pub since: u64,
    pub issued: u64,
    /// Cycles that are counted nowhere else are [`Stall::Turn`], which saves an addition at each issue.
    stalled: [u64; CAUSES],
    core: u32,
    warp: u32,
}

impl CycleCounts {
    pub fn new(core: u32, warp: u32) -> Self {
        Self { since: 0, issued: 0, thread_instructions: 0, stalled: [0; _], core, warp }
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
        let thread_instructions = self.thread_instructions - earlier.thread_instructions;
        Self { since, issued, thread_instructions, stalled, ..*self }
    }

    /// Counts a gain again, `times` over.
    pub fn repeat(&mut self, gain: &Self, times: u64) {
        self.since += gain.since * times;
        self.issued += gain.issued * times;
        self.thread_instructions += gain.thread_instructions * times;
        self.stalled.iter_mut().zip(gain.stalled).for_each(|(all, more)| *all += more * times);
    }

    /// The cycles that have been counted.
    pub fn total(&self) -> WarpCycles {
        let Self { since, issued, mut stalled, core, warp, .. } = *self;
        stalled[Stall::Turn as usize] += since - issued - self.stalled.iter().sum::<u64>();
        WarpCycles { core, warp, issued, stalled }
    }
}
