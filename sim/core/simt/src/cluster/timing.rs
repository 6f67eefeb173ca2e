//! When things happen. Results take effect at issue; this decides only when a warp may issue again.

use warpmesh_isa::Config;

use crate::cache::{Arrival, L1};
use crate::riscv::{AluOp, FloatOp, Instruction, MMA_A, MMA_B, MMA_C, Op, REGISTERS};
use crate::stall::{Stall, Until};

/// A time that does not come until something else happens.
pub const NEVER: u64 = Until::NEVER;

/// Latency of the CSR and warp-control unit.
pub const CONTROL_LATENCY: u64 = 2;
pub const ALU_LATENCY: u64 = 1;
const MULTIPLY_LATENCY: u64 = 4;
pub const DIVIDE_LATENCY: u64 = 33;

/// That of the divider, which is not pipelined, depends on the other warps.
#[inline(always)]
pub fn alu_latency(op: AluOp) -> Option<u64> {
    match op {
        AluOp::Div | AluOp::Divu | AluOp::Rem | AluOp::Remu => None,
        AluOp::Mul | AluOp::Mulh | AluOp::Mulhsu | AluOp::Mulhu => Some(MULTIPLY_LATENCY),
        _ => Some(ALU_LATENCY),
    }
}

#[inline(always)]
pub fn float_latency(op: FloatOp) -> u64 {
    use FloatOp::*;
    match op {
        Add | Sub | Mul | MulAdd | MulSub | NegMulSub | NegMulAdd => 4,
        SignCopy | SignNegate | SignXor | Min | Max | Eq | Lt | Le | Class | MoveToInteger | MoveFromInteger => 2,
        ToInteger(_) | FromInteger(_) | Convert(_) => 5,
        Div | Sqrt => 16,
    }
}

/// The configuration's gaps, ready to be added to a time.
#[derive(Clone, Copy)]
pub struct Gaps {
    /// After most instructions, if issued in cycle 0.
    pub issue: Until,
    /// The same after those that hold their warp until they have executed.
    pub control: Until,
    pub dependency: u64,
}

impl Gaps {
    pub fn new(config: &Config) -> Self {
        let timing = config.timing;
        let control = timing.control_gap.max(timing.issue_gap);
        Self {
            issue: Until::new(timing.issue_gap.into(), Stall::Gap),
            control: Until::new(control.into(), Stall::Control),
            dependency: timing.dependency_gap.into(),
        }
    }
}

/// What one warp waits for.
#[derive(Clone)]
#[repr(C)]
pub struct Scoreboard {
    /// The warp issues no sooner than this.
    pub earliest: Until,
    /// Exchanges with the unit that must end before the warp issues anything.
    holds: u32,
    held_for: Stall,
    /// It issues nothing before the memory system has told the cycle of some [`Awaited::Issue`].
    is_blocked: bool,
    /// Registers that a shared-memory load has yet to fill.
    unfilled: u64,
    /// When each register may be read.
    ready: [Until; REGISTERS],
    awaited: Vec<(Awaited, Arrival)>,
}

/// What waits for an answer of the memory system.
#[derive(Clone, Copy)]
enum Awaited {
    /// A register, which is otherwise ready at this time.
    Register(u8, Until),
    Issue(Stall),
}

/// The time of a register that waits so.
const UNANSWERED: Until = Until::never(Stall::MainMemory);

impl Default for Scoreboard {
    fn default() -> Self {
        let (earliest, holds, is_blocked, unfilled, awaited) = Default::default();
        Self { earliest, holds, held_for: Stall::Fence, is_blocked, unfilled, ready: [earliest; REGISTERS], awaited }
    }
}

impl Scoreboard {
    #[inline(always)]
    pub fn written(&mut self, register: u8, ready: Until) {
        self.ready[usize::from(register) % REGISTERS] = ready;
        self.ready[0] = Until::default();
    }

    pub fn delay(&mut self, until: Until) {
        self.earliest = self.earliest.max(until);
    }

    /// Has the warp issue nothing before `arrival`.
    pub fn block(&mut self, arrival: Arrival, cause: Stall) {
        match arrival.cycle() {
            Some(cycle) => self.delay(Until::new(cycle, cause)),
            None => {
                self.is_blocked = true;
                self.awaited.push((Awaited::Issue(cause), arrival));
            }
        }
    }

    /// Has a register that was just written also wait for an `arrival` whose cycle is not known.
    pub fn await_load(&mut self, register: u8, arrival: Arrival) {
        let new = (Awaited::Register(register, self.readable(register)), arrival);
        match self.awaited.iter_mut().find(|it| matches!(it.0, Awaited::Register(older, _) if older == register)) {
            Some(old) => *old = new,
            None => self.awaited.push(new),
        }
        self.written(register, UNANSWERED);
    }

    /// Takes in the cycles that `l1` has learnt, and returns whether any was awaited.
    #[inline]
    pub fn receive(&mut self, l1: &L1, gaps: &Gaps) -> bool {
        let before = self.awaited.len();
        self.is_blocked = false;
        for index in (0..before).rev() {
            let (what, arrival) = self.awaited[index];
            let Some(cycle) = l1.resolve(arrival).cycle() else {
                self.is_blocked |= matches!(what, Awaited::Issue(_));
                continue;
            };
            self.awaited.swap_remove(index);
            match what {
                Awaited::Issue(cause) => self.delay(Until::new(cycle, cause)),
                // A later instruction may have written the register since.
                Awaited::Register(register, _) if self.readable(register) != UNANSWERED => {}
                Awaited::Register(register, least) => {
                    self.written(register, least.max(Until::new(cycle + gaps.dependency, Stall::MainMemory)));
                }
            }
        }
        self.awaited.len() != before
    }

    pub fn hold(&mut self, cause: Stall) {
        (self.holds, self.held_for) = (self.holds + 1, cause);
    }

    pub fn release(&mut self) {
        self.holds -= 1;
    }

    pub fn await_fill(&mut self, register: u8) {
        self.unfilled |= 1 << register & !1;
    }

    /// Whether the value of a register that was just written may still be on its way from the unit.
    pub fn is_held_up(&self, register: u8) -> bool {
        self.holds != 0 || self.unfilled >> register & 1 != 0
    }

    /// Notes that the unit has answered, which may be later than the latency that was reckoned at issue.
    pub fn filled(&mut self, register: u8, ready: u64) {
        self.unfilled &= !(1 << register);
        self.written(register, Until::new(ready, Stall::SharedMemory).max(self.ready[usize::from(register)]));
    }

    /// When `it` may issue.
    #[inline(always)]
    pub fn ready_for(&self, it: &Instruction) -> Until {
        let is_mma = matches!(it.op, Op::Mma(_));
        let mut earliest = self.earliest;
        if u64::from(self.holds) | self.unfilled | u64::from(self.is_blocked | is_mma) != 0 {
            std::hint::cold_path();
            if self.holds != 0 {
                return Until::never(self.held_for);
            }
            let used = 1 << it.rd | 1 << it.rs1 | 1 << it.rs2 | 1 << it.rs3;
            if self.unfilled & used != 0 || is_mma && self.unfilled != 0 {
                return Until::never(Stall::SharedMemory);
            }
            if self.is_blocked {
                return UNANSWERED;
            }
            if is_mma {
                earliest = earliest.max(self.mma_operands(true));
            }
        }
        earliest.max(self.readable(it.rs1)).max(self.readable(it.rs2)).max(self.readable(it.rs3))
    }

    /// When those operands of `mma` may be read that come from main memory, or else the others.
    #[inline(never)]
    pub fn mma_operands(&self, from_main_memory: bool) -> Until {
        let mut latest = Until::default();
        for row in [MMA_A, MMA_B, MMA_C] {
            for ready in row.map(|register| self.readable(register)) {
                latest = if ready.is_for_main_memory() == from_main_memory { latest.max(ready) } else { latest };
            }
        }
        latest
    }

    #[inline(always)]
    pub fn readable(&self, register: u8) -> Until {
        self.ready[usize::from(register) % REGISTERS]
    }

    /// Whether it waits for as much in the cycle `now` as `earlier` did in the cycle `then`.
    pub fn repeats(&self, now: u64, earlier: &Self, then: u64) -> bool {
        (self.holds, self.unfilled, self.earliest.left(now))
            == (earlier.holds, earlier.unfilled, earlier.earliest.left(then))
            && self.ready.iter().zip(&earlier.ready).all(|(new, old)| new.left(now) == old.left(then))
    }

    pub fn postpone(&mut self, cycles: u64) {
        self.ready[1..].iter_mut().chain([&mut self.earliest]).for_each(|it| *it = it.later_by(cycles));
    }
}
