//! What the cores tell those who watch a run. An event stands for a whole warp instruction, and allocates nothing.

use crate::lanes::{each, lowest};
use crate::riscv::{ACQUIRE, AluOp, FENCE_WRITES, FIRST_FLOAT, Instruction, Linkage, Op, RELEASE};
use crate::{Site, Stall};

/// One word for each lane of the widest warp. Only those of the event's lanes mean anything.
pub type PerLane = [u32; crate::lanes::MAX_LANES];

/// Which kinds of [`CoreEvent`] are recorded. [`CoreEvent::Stop`] always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    /// [`CoreEvent::Issue`].
    pub issues: bool,
    /// [`CoreEvent::Stall`].
    pub stalls: bool,
    /// All those without a field of their own: accesses, and whatever orders them. Unless one of the kinds above is
    /// recorded too, passes of a loop that only repeat the pass before may be left out.
    pub order: bool,
    /// [`CoreEvent::Compute`], with the same passes left out.
    pub arithmetic: bool,
    /// [`CoreEvent::Call`], [`CoreEvent::Return`], [`CoreEvent::Enable`] and [`CoreEvent::Dispatch`].
    pub calls: bool,
}

impl Default for Detail {
    fn default() -> Self {
        Self { issues: true, stalls: false, order: false, arithmetic: false, calls: false }
    }
}

impl std::ops::BitOr for Detail {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            issues: self.issues | other.issues,
            stalls: self.stalls | other.stalls,
            order: self.order | other.order,
            arithmetic: self.arithmetic | other.arithmetic,
            calls: self.calls | other.calls,
        }
    }
}

/// Something that a core did. Cores are numbered across all clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CoreEvent {
    /// A warp issued an instruction.
    Issue {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
        /// The instruction's address.
        pc: u32,
        /// The lanes that executed it.
        lanes: u32,
    },
    /// The instruction that was just issued called a function.
    Call {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
        /// The instruction's address.
        pc: u32,
        /// The lanes that executed it.
        lanes: u32,
    },
    /// It returned from one.
    Return {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
        /// The lanes that executed it.
        lanes: u32,
    },
    /// The last lane of a warp stopped.
    Stop {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
    },
    /// A stretch of cycles in which a warp did not issue is over. In every cycle outside its stalls, a warp issues.
    Stall {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
        /// What it waited for.
        cause: Stall,
        /// The first cycle.
        from: u64,
        /// The cycle after the last.
        until: u64,
    },
    /// Lanes accessed memory or a device, in ascending order. Main and shared memory see accesses in the order of
    /// these events. An instruction that faults has none.
    Access {
        /// Who.
        site: Site,
        /// How.
        kind: AccessKind,
        /// The size of each lane's access.
        bytes: u32,
        /// An atomic's `aq` bit.
        acquire: bool,
        /// An atomic's `rl` bit.
        release: bool,
        /// Each lane's address. One in the local window is given as the address in shared memory that it stands for.
        addresses: PerLane,
        /// The low word of the lowest lane's `rs2`: what it stores, or an AMO's operand.
        value: u32,
        /// In a plain store, the lanes whose `rs2` equals that of the lane before them in the group.
        repeats: u32,
        /// The register that is loaded, the one with the address, and the one that is stored.
        registers: Operands,
    },
    /// Lanes wrote an integer register, other than from memory, or gave two to the unit.
    Compute {
        /// The core.
        core: u32,
        /// The warp within the core.
        warp: u32,
        /// The instruction's address.
        pc: u32,
        /// The lanes that executed it.
        lanes: u32,
        /// How the result follows from the sources.
        operation: Operation,
        /// The destination and the sources.
        registers: Operands,
        /// The low word of each lane's result, unless the operation is [`Operation::Unrelated`] or a command.
        values: PerLane,
    },
    /// An instruction wrote `sp`. A load of it from shared memory, which ends later, is not reported.
    StackPointer {
        /// Who.
        site: Site,
        /// Each lane's new value.
        values: PerLane,
    },
    /// Lanes executed `fence`. In each set, bits 3 to 0 stand for device input, device output, reads and writes.
    Fence {
        /// Who.
        site: Site,
        /// The predecessor set.
        before: u8,
        /// The successor set.
        after: u8,
    },
    /// A warp was counted in at a barrier.
    Arrive {
        /// The lanes that wait there.
        site: Site,
        /// Which barrier. See [`Self::FIRST_GROUP_BARRIER`].
        id: u32,
    },
    /// A warp left a barrier. All that leave together follow the [`Self::Arrive`] that opened it.
    Release {
        /// The lanes that waited there.
        site: Site,
        /// Which barrier.
        id: u32,
    },
    /// `wspawn` started lane 0 of some of the core's warps.
    Spawn {
        /// Who executed it.
        site: Site,
        /// Bit `i` stands for warp `i`.
        warps: u32,
    },
    /// A warp was started as part of a work-group. The warps of a group come together, in order.
    Dispatch {
        /// Its work-items.
        site: Site,
        /// The number of the launch.
        launch: u64,
        /// The group's id.
        group: [u32; 3],
        /// The group's slot in its cluster.
        slot: u32,
        /// The warp's number within the group.
        number: u32,
        /// The address of the group's local memory, in shared memory.
        local: u32,
    },
    /// A work-item moved an element to or from a channel.
    Channel {
        /// Who.
        site: Site,
        /// The address that names the channel.
        channel: u32,
        /// Whether it wrote to the channel.
        is_write: bool,
    },
    /// Lanes of a warp waited for each other at `tmc`, `join` or a collective, and all have come.
    Meet {
        /// Who.
        site: Site,
    },
    /// `tmc` or `pred` started lanes of the same warp.
    Enable {
        /// Who executed it.
        site: Site,
        /// The lanes that start.
        lanes: u32,
    },
    /// Lanes stopped.
    Disable {
        /// Who.
        site: Site,
    },
    /// Lanes read which of their core's warps have an enabled lane.
    WarpMask {
        /// Who.
        site: Site,
        /// What they saw.
        warps: u32,
    },
    /// The unit answered a read of one of its registers, by address or through its CSR. A wait in the RV64 hart's
    /// `fence` ends as a read of BUSY that gives 0.
    RegisterRead {
        /// Who.
        site: Site,
        /// One of [`warpmesh_isa::map::register`].
        offset: u32,
        /// What they saw.
        value: u32,
    },
    /// The unit took a write to one of its registers, by address or through its CSR.
    RegisterWrite {
        /// Who.
        site: Site,
        /// One of [`warpmesh_isa::map::register`].
        offset: u32,
        /// What was written.
        value: u32,
    },
}

/// An instruction's integer registers. One that it does not use, or a float register, is given as `x0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operands {
    /// The destination.
    pub rd: u8,
    /// The first source.
    pub rs1: u8,
    /// The second source.
    pub rs2: u8,
}

impl Operands {
    fn of(it: &Instruction) -> Self {
        let [rd, rs1, rs2] = [it.rd, it.rs1, it.rs2].map(|number| if number < FIRST_FLOAT { number } else { 0 });
        Self { rd, rs1, rs2 }
    }
}

/// Integer operations, told apart as far as it matters to an address. Each may have an immediate in place of `rs2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `rs1 + rs2`.
    Add,
    /// `rs1 - rs2`.
    Subtract,
    /// `!rs1`.
    Not,
    /// `rs1 & rs2`.
    And,
    /// `rs1 | rs2`.
    Or,
    /// Any other arithmetic on the sources.
    Other,
    /// A comparison, or a result that does not come from this lane's `rs1` and `rs2`.
    Unrelated,
    /// A RoCC instruction, which gives both sources to the unit.
    Command,
}

/// What an instruction does with memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// Reads.
    Load,
    /// Writes.
    Store,
    /// `lr`.
    LoadReserved,
    /// `sc`.
    StoreConditional {
        /// The lanes that stored. The others did not touch memory.
        succeeded: u32,
    },
    /// Reads and writes at once.
    Amo,
}

impl CoreEvent {
    /// The number of the barrier of the work-group in slot 0. The other slots' follow.
    pub const FIRST_GROUP_BARRIER: u32 = 8;

    /// Writes, in each set of a [`Self::Fence`].
    pub const FENCE_WRITES: u8 = FENCE_WRITES;

    /// Who accessed memory or one of the unit's registers, if that is what this is.
    pub fn site(&self) -> Option<Site> {
        match *self {
            Self::Access { site, .. } | Self::RegisterRead { site, .. } | Self::RegisterWrite { site, .. } => {
                Some(site)
            }
            _ => None,
        }
    }

    /// The event for an instruction that accesses memory, if `it` is one.
    pub(crate) fn access(
        site: Site,
        it: &Instruction,
        addresses: PerLane,
        operands: &PerLane,
        succeeded: u32,
    ) -> Option<Self> {
        let (kind, width) = match it.op {
            Op::Load(width) => (AccessKind::Load, width),
            Op::Store(width) => (AccessKind::Store, width),
            Op::LoadReserved(width) => (AccessKind::LoadReserved, width),
            Op::StoreConditional(width) => (AccessKind::StoreConditional { succeeded }, width),
            Op::Amo(_, width) => (AccessKind::Amo, width),
            _ => return None,
        };
        let [acquire, release] = [ACQUIRE, RELEASE].map(|bit| it.ordering & bit != 0);
        let value = operands[lowest(site.lanes)];
        let neighbours = each(if kind == AccessKind::Store { site.lanes } else { 0 }).zip(each(site.lanes).skip(1));
        let repeats =
            neighbours.fold(0, |set, (below, lane)| set | u32::from(operands[below] == operands[lane]) << lane);
        let (bytes, registers) = (width.bytes(), Operands::of(it));
        Some(Self::Access { site, kind, bytes, acquire, release, addresses, value, repeats, registers })
    }

    /// The event for an instruction that has been executed, if it has a [`Self::Compute`].
    #[inline]
    pub(crate) fn compute(
        [core, warp, pc, lanes]: [u32; 4],
        it: &Instruction,
        values: impl FnOnce() -> PerLane,
    ) -> Option<Self> {
        let registers = Operands::of(it);
        let operation = match it.op {
            Op::Rocc => Operation::Command,
            op if registers.rd == 0 || op.accesses_memory() => return None,
            Op::Alu(op) | Op::AluWord(op) => match op {
                AluOp::Add => Operation::Add,
                AluOp::Sub => Operation::Subtract,
                AluOp::Xor if it.immediate == -1 => Operation::Not,
                AluOp::And => Operation::And,
                AluOp::Or => Operation::Or,
                AluOp::Slt | AluOp::Sltu => Operation::Unrelated,
                _ => Operation::Other,
            },
            _ => Operation::Unrelated,
        };
        Some(Self::Compute { core, warp, pc, lanes, operation, registers, values: values() })
    }

    /// The event for an instruction that calls or returns, if `it` is one.
    #[inline]
    pub(crate) fn linkage([core, warp, pc, lanes]: [u32; 4], it: &Instruction) -> Option<Self> {
        match matches!(it.op, Op::Jal | Op::Jalr).then(|| it.linkage())? {
            Linkage::Call => Some(Self::Call { core, warp, pc, lanes }),
            Linkage::Return => Some(Self::Return { core, warp, lanes }),
            Linkage::Jump => None,
        }
    }

    pub(crate) fn fence(site: Site, it: &Instruction) -> Self {
        let (before, after) = it.fence_sets();
        Self::Fence { site, before, after }
    }
}
