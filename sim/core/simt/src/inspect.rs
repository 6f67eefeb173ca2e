//! What a debugger sees of the warps between two cycles, and what it may change.

use warpmesh_engine::MainMemory;

use crate::PerLane;
use crate::riscv::{Instruction, Op};

/// Warps are numbered within their cluster, core by core. The RV64 hart is one warp of one lane.
pub trait Inspect {
    /// Puts the warps that run from reset at their first instruction, if the first cycle, `now`, has not yet done so.
    fn start(&mut self, _now: u64, _memory: &MainMemory) {}

    /// How many warps there are.
    fn warps(&self) -> usize;

    /// Where a warp is.
    fn position(&self, warp: usize) -> Position;

    /// What a warp's [next](Position::next) instruction will do to memory.
    fn next_access(&mut self, warp: usize, memory: &MainMemory) -> Option<NextAccess>;

    /// One of a lane's registers.
    fn register(&mut self, warp: usize, lane: usize, register: Register) -> u64;

    /// Changes one, and returns whether that can be done. A lane of a warp cannot be moved to another PC.
    fn set_register(&mut self, warp: usize, lane: usize, register: Register, value: u64) -> bool;

    /// Keeps a warp from issuing, or lets it again. The cycles that it loses count as its core's picking another.
    fn hold(&mut self, _warp: usize, _is_held: bool) {}
}

/// A register of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// `x0` to `x31`.
    Integer(u8),
    /// `f0` to `f31`.
    Float(u8),
    /// The instruction that the lane runs next, or waits at.
    Pc,
    /// The float flags and rounding mode.
    Fcsr,
}

/// Some lanes at one address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LanesAt {
    /// The instruction's address.
    pub pc: u32,
    /// Bit `i` stands for lane `i`.
    pub lanes: u32,
}

/// Where a warp is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The lanes that have not stopped.
    pub enabled: u32,
    /// Whether only another warp can make it go on.
    pub is_waiting: bool,
    /// The instructions that it has issued.
    pub issued: u64,
    /// The last of those.
    pub latest: LanesAt,
    /// The one that it will issue next, once that is decided and its operands have their values.
    pub next: Option<LanesAt>,
}

/// A load, a store or an atomic that is about to be issued.
#[derive(Clone, Copy, Debug)]
pub struct NextAccess {
    /// Each lane's address.
    pub addresses: PerLane,
    /// The size of each lane's access.
    pub bytes: u32,
    /// Whether it reads.
    pub reads: bool,
    /// Whether it may write.
    pub writes: bool,
}

impl NextAccess {
    /// That of `it`, whose base register holds `bases`.
    pub(crate) fn of(it: &Instruction, bases: PerLane) -> Option<Self> {
        let (width, reads, writes) = match it.op {
            Op::Load(width) | Op::LoadReserved(width) => (width, true, false),
            Op::Store(width) | Op::StoreConditional(width) => (width, false, true),
            Op::Amo(_, width) => (width, true, true),
            _ => return None,
        };
        Some(Self {
            addresses: bases.map(|base| base.wrapping_add_signed(it.immediate)),
            bytes: width.bytes(),
            reads,
            writes,
        })
    }
}
