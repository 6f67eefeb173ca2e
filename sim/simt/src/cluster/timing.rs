//! When things happen. Results take effect at issue; this decides only when a warp may issue again.

use warpmesh_isa::Config;

use crate::riscv::{AluOp, FloatOp, Instruction, REGISTERS};
use crate::stall::{Stall, Until};

/// A time that does not come until something else happens.
pub const NEVER: u64 = Until::NEVER;

/// Latency of the CSR and warp-control unit.
pub const CONTROL_LATENCY: u64 = 2;
pub const ALU_LATENCY: u64 = 1;
const MULTIPLY_LATENCY: u64 = 4;
const DIVIDE_LATENCY: u64 = 33;

const L1_LINE_BYTES: u32 = 32;

pub fn float_latency(op: FloatOp) -> u64 {
    use FloatOp::*;
    match op {
        Add | Sub | Mul | MulAdd | MulSub | NegMulSub | NegMulAdd => 4,
        SignCopy | SignNegate | SignXor | Min | Max | Eq | Lt | Le | Class | MoveToInteger | MoveFromInteger => 2,
        ToInteger(_) | FromInteger(_) | Convert => 5,
        Div | Sqrt => 16,
    }
}

/// What one warp waits for.
#[derive(Clone)]
pub struct Scoreboard {
    /// The warp issues no sooner than this.
    pub earliest: Until,
    /// Exchanges with the unit that must end before the warp issues anything.
    holds: u32,
    held_for: Stall,
    /// Registers that a shared-memory load has yet to fill.
    unfilled: u64,
    /// When each register may be read.
    ready: [Until; REGISTERS],
}

impl Default for Scoreboard {
    fn default() -> Self {
        let past = Until::default();
        Self { earliest: past, holds: 0, held_for: Stall::Fence, unfilled: 0, ready: [past; REGISTERS] }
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
        if self.holds != 0 {
            return Until::never(self.held_for);
        }
        if self.unfilled != 0 && self.unfilled & (1 << it.rd | 1 << it.rs1 | 1 << it.rs2 | 1 << it.rs3) != 0 {
            return Until::never(Stall::SharedMemory);
        }
        let ready = |register: u8| self.ready[usize::from(register) % REGISTERS];
        self.earliest.max(ready(it.rs1)).max(ready(it.rs2)).max(ready(it.rs3))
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

/// Picks one of a core's warps in each cycle, round robin.
pub struct Scheduler {
    ready: Box<[u64]>,
    /// The warp that is asked first.
    pub turn: usize,
    /// No warp is ready before this, so until then the core costs one comparison a cycle.
    pub wake: u64,
}

impl Scheduler {
    pub fn new(warps: u32) -> Self {
        Self { ready: vec![NEVER; warps as usize].into(), turn: 0, wake: NEVER }
    }

    #[inline(always)]
    pub fn set_ready(&mut self, warp: u32, ready: u64) {
        self.ready[warp as usize] = ready;
        self.wake = self.wake.min(ready);
    }

    /// The warp that issues in the cycle `now`. It is not picked again until its time has been set anew.
    #[inline(always)]
    pub fn pick(&mut self, now: u64) -> Option<usize> {
        if now < self.wake {
            return None;
        }
        let (mut warp, mut soonest) = (self.turn, NEVER);
        for _ in 0..self.ready.len() {
            let following = if warp + 1 == self.ready.len() { 0 } else { warp + 1 };
            if self.ready[warp] <= now {
                (self.ready[warp], self.turn, self.wake) = (NEVER, following, now + 1);
                return Some(warp);
            }
            soonest = soonest.min(self.ready[warp]);
            warp = following;
        }
        self.wake = soonest;
        None
    }

    pub fn postpone(&mut self, cycles: u64) {
        self.ready.iter_mut().chain([&mut self.wake]).for_each(|it| *it = NEVER.min(*it + cycles));
    }
}

/// A core's integer units, of which only the divider is not pipelined.
#[derive(Default)]
pub struct IntegerUnits {
    pub divider_free: u64,
}

impl IntegerUnits {
    /// When an operation that is issued `now` has its result.
    #[inline(always)]
    pub fn start(&mut self, op: AluOp, now: u64) -> u64 {
        match op {
            AluOp::Mul | AluOp::Mulh | AluOp::Mulhsu | AluOp::Mulhu => now + MULTIPLY_LATENCY,
            AluOp::Div | AluOp::Divu | AluOp::Rem | AluOp::Remu => {
                self.divider_free = self.divider_free.max(now) + DIVIDE_LATENCY;
                self.divider_free
            }
            _ => now + ALU_LATENCY,
        }
    }
}

/// The tags of a core's direct-mapped L1 cache. It holds no data, so it is never stale.
pub struct L1 {
    tags: Box<[Tag]>,
    hit_latency: u64,
    miss_latency: u64,
    /// The cycle from which no miss so far has any further effect.
    pub settled: u64,
}

#[derive(Clone, Copy)]
struct Tag {
    line: u32,
    /// When the line's data arrives.
    filled: u64,
    /// The last cycle in which it was used, which tells whether an instruction has counted it already.
    used: u64,
}

/// The main-memory lines that one instruction touches.
#[derive(Default)]
pub struct Coalesced {
    lines: u64,
    slowest: u64,
    /// The previous lane's line. No line of main memory is 0.
    latest: u32,
}

impl Coalesced {
    /// When the instruction has all its data; 0 if it touched no line.
    pub fn done(&self) -> u64 {
        (self.slowest + self.lines).saturating_sub(1)
    }
}

impl L1 {
    pub fn new(config: &Config) -> Self {
        let lines = (config.timing.l1_kib * (1024 / L1_LINE_BYTES)).max(1);
        let hit_latency = config.timing.l1_latency.into();
        Self {
            tags: vec![Tag { line: 0, filled: 0, used: NEVER }; 1 << lines.ilog2()].into(),
            hit_latency,
            miss_latency: hit_latency + u64::from(config.dram_latency),
            settled: 0,
        }
    }

    /// Adds one lane's access to `all`. A store takes its line without waiting for memory.
    #[inline(always)]
    pub fn touch(&mut self, address: u32, is_store: bool, now: u64, all: &mut Coalesced) {
        let line = address / L1_LINE_BYTES;
        if std::mem::replace(&mut all.latest, line) == line {
            return;
        }
        // Each cache-sized stretch of memory starts at a scattered index, or the lanes' stacks would evict each other.
        let scatter = (line >> self.tags.len().trailing_zeros()).wrapping_mul(0x9E37_79B9) >> 12;
        let tag = &mut self.tags[line.wrapping_add(scatter) as usize & (self.tags.len() - 1)];
        if tag.line != line {
            (tag.line, tag.filled) = (line, if is_store { now } else { now + self.miss_latency });
            self.settled = now + self.miss_latency + 1;
        } else if tag.used == now {
            return;
        }
        tag.used = now;
        all.lines += 1;
        all.slowest = all.slowest.max(tag.filled).max(now + self.hit_latency);
    }
}
