//! What a warp can wait for, and until when.

/// Why a warp did not issue in a cycle. Of two waits that end together, the later one here is charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stall {
    /// An operand from an arithmetic or control instruction.
    Arithmetic,
    /// An operand from main memory, or an MSHR.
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
pub const CAUSES: usize = 1 << CAUSE_BITS;

/// The cycle in which a wait ends, with its cause in the low bits, so that `max` finds both at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Until(u64);

impl Until {
    /// The cycle of a wait that only something else can end.
    pub const NEVER: u64 = u64::MAX >> CAUSE_BITS;

    #[inline(always)]
    pub const fn new(cycle: u64, cause: Stall) -> Self {
        Self(cycle << CAUSE_BITS | cause as u64)
    }

    pub const fn never(cause: Stall) -> Self {
        Self::new(Self::NEVER, cause)
    }

    #[inline(always)]
    pub fn cycle(self) -> u64 {
        self.0 >> CAUSE_BITS
    }

    #[inline(always)]
    pub fn cause(self) -> usize {
        self.0 as usize % CAUSES
    }

    pub fn is_for_main_memory(self) -> bool {
        self.cause() == Stall::MainMemory as usize
    }

    /// Whether it lasts until shared memory or the unit answers.
    pub fn awaits_port(self) -> bool {
        self.cycle() == Self::NEVER && !matches!(Stall::ALL[self.cause()], Stall::MainMemory | Stall::Fence)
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
