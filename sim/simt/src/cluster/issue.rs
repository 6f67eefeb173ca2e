//! One instruction, issued by one warp's group.

use warpmesh_engine::MainMemory;

use super::registers::Kernel;
use super::timing::{ALU_LATENCY, CONTROL_LATENCY, float_latency};
use super::warp::{Wait, Warp};
use super::{Common, Core, kernels};
use crate::lanes::{Mask, each, lowest, those};
use crate::riscv::{Instruction, Linkage, Op, WarpOp};
use crate::stall::{Stall, Until};
use crate::{Fault, FaultKind};

/// A decoded instruction with its kernel.
#[derive(Clone, Copy)]
pub struct Prepared {
    pub it: Instruction,
    kernel: Kernel,
}

impl From<Instruction> for Prepared {
    fn from(it: Instruction) -> Self {
        Self { it, kernel: kernels::select(it.op) }
    }
}

/// A warp's next instruction, and all that it can reach.
pub struct Issue<'a> {
    pub now: u64,
    /// The warp's index in the cluster.
    pub index: usize,
    pub warp: &'a mut Warp,
    pub(super) core: &'a mut Core,
    pub(super) common: &'a mut Common,
    pub memory: &'a mut MainMemory,
}

/// What an instruction leaves for the cluster to do.
pub enum Effect {
    /// The warp has its next group.
    None,
    /// Lanes have waited or stopped, and the warp must settle.
    Regroup,
    /// `wspawn`, with the caller still at it.
    Spawn { count: u32, pc: u32 },
}

impl Issue<'_> {
    #[inline(always)]
    pub fn execute(mut self) -> Result<Effect, Box<Fault>> {
        let now = self.now;
        let (pc, group) = (self.warp.flow.pc, self.warp.flow.group);
        let following = pc.wrapping_add(self.it().bytes.into());
        self.common.journal.thread_instructions += u64::from(self.warp.flow.group_size);
        self.warp.ledger.issue(self.warp.ready, now);
        self.core.retired += 1;
        self.hold_for(self.common.config.timing.issue_gap, Stall::Gap);
        let computed = |done| Until::new(done, Stall::Arithmetic);

        let done = match self.it().op {
            Op::Alu(op) => {
                self.compute();
                computed(self.core.integer_units.start(op, now))
            }
            Op::Cmov => {
                self.compute();
                computed(now + ALU_LATENCY)
            }
            Op::Float(op, _) => match self.compute() {
                0 => computed(now + float_latency(op)),
                lanes => return Err(self.warp.fault(FaultKind::ReservedRounding, lanes)),
            },
            Op::Auipc => {
                let it = *self.it();
                self.warp.registers.fill(it.rd, group, pc.wrapping_add_signed(it.immediate));
                computed(now + ALU_LATENCY)
            }
            Op::Load(width) => self.load(width)?,
            Op::Store(width) => self.store(width)?,
            Op::LoadReserved(_) | Op::StoreConditional(_) | Op::Amo(..) => self.atomic()?,
            Op::Csr(op, constant) => {
                self.hold_for_control();
                self.csr(op, constant)?;
                computed(now + CONTROL_LATENCY)
            }
            Op::Fence | Op::FenceI => {
                self.memory.order();
                self.common.changes += u64::from(self.common.config.clusters > 1);
                self.warp.scoreboard.delay(Until::new(self.core.drained, Stall::Fence));
                self.common.port.hold_until(self.index, self.warp, self.core.last_transfer, Stall::Fence);
                computed(now)
            }
            Op::Mark(mark) => {
                self.common.journal.mark(mark, now);
                self.common.changes += 1;
                computed(now)
            }
            Op::Branch(_) => {
                self.branch(following);
                return Ok(Effect::None);
            }
            Op::Jal | Op::Jalr => {
                self.jump(following);
                return Ok(Effect::None);
            }
            Op::Warp(op) => return self.control(op),
            Op::Collective(op) => {
                self.hold_for_control();
                let it = *self.it();
                self.warp.wait(|registers, lane| {
                    let [value, control] = [it.rs1, it.rs2].map(|register| registers.get(register, lane));
                    Wait::Collective { op, rd: it.rd, value, control }
                });
                return Ok(Effect::Regroup);
            }
            _ => return Err(self.refuse()),
        };
        self.result_at(done);
        self.warp.flow.go_to(following);
        Ok(Effect::None)
    }

    #[inline(always)]
    pub fn it(&self) -> &Instruction {
        &self.warp.next.it
    }

    #[inline(always)]
    fn compute(&mut self) -> Mask {
        self.warp.registers.compute(self.warp.next.kernel, &self.warp.next.it, self.warp.flow.group)
    }

    #[inline(always)]
    fn result_at(&mut self, done: Until) {
        self.warp.scoreboard.written(self.it().rd, done.later_by(self.common.config.timing.dependency_gap.into()));
    }

    #[inline(always)]
    fn hold_for(&mut self, gap: u32, cause: Stall) {
        self.warp.scoreboard.earliest = Until::new(self.now + u64::from(gap), cause);
    }

    #[inline(always)]
    fn hold_for_control(&mut self) {
        let timing = &self.common.config.timing;
        self.hold_for(timing.control_gap.max(timing.issue_gap), Stall::Control);
    }

    #[inline(always)]
    fn branch(&mut self, following: u32) {
        self.hold_for_control();
        let (taken, offset) = (self.compute(), self.it().immediate);
        let flow = &mut self.warp.flow;
        let target = flow.pc.wrapping_add_signed(offset);
        if taken != 0 && offset <= 0 {
            flow.note_loop();
            if offset == -4 && taken == flow.runnable && self.warp.mask_read == Some((target, self.core.active_warps)) {
                self.common.polling_warps += usize::from(self.core.polling_warps >> self.warp.number & 1 == 0);
                self.core.polling_warps |= 1 << self.warp.number;
            }
        }
        if taken == 0 || taken == flow.group {
            flow.go_to(if taken == 0 { following } else { target });
        } else {
            flow.place(taken, target);
            flow.place(flow.group & !taken, following);
            flow.choose();
        }
    }

    fn jump(&mut self, following: u32) {
        self.hold_for_control();
        self.result_at(Until::new(self.now + ALU_LATENCY, Stall::Arithmetic));
        let it = *self.it();
        let Warp { flow, registers, .. } = self.warp;
        let (pc, group) = (flow.pc, flow.group);
        let target = |lane| {
            let base = if it.op == Op::Jal { pc } else { registers.get(it.rs1, lane) };
            base.wrapping_add_signed(it.immediate) & !1
        };
        match it.linkage() {
            Linkage::Call => flow.note_call(),
            Linkage::Return => flow.note_return(),
            Linkage::Jump if each(group).any(|lane| target(lane) <= pc) => flow.note_loop(),
            Linkage::Jump => {}
        }
        let first = target(lowest(group));
        if it.op == Op::Jal || those(group, |lane| target(lane) != first) == 0 {
            flow.go_to(first);
        } else {
            each(group).for_each(|lane| flow.place(1 << lane, target(lane)));
            flow.choose();
        }
        registers.fill(it.rd, group, following);
    }

    fn control(&mut self, op: WarpOp) -> Result<Effect, Box<Fault>> {
        self.hold_for_control();
        self.result_at(Until::new(self.now + CONTROL_LATENCY, Stall::Arithmetic));
        let Instruction { rd, rs1, rs2, .. } = *self.it();
        let (warp, journal) = (&mut *self.warp, &mut self.common.journal);
        match op {
            WarpOp::Tmc => warp.tmc(warp.uniform(rs1), journal),
            WarpOp::Wspawn => return Ok(Effect::Spawn { count: warp.uniform(rs1), pc: warp.uniform(rs2) }),
            WarpOp::Split => {
                let token = warp.split(warp.predicate(rs1))?;
                warp.registers.fill(rd, warp.flow.group, token.into());
                warp.flow.go_to(warp.flow.pc + 4);
                return Ok(Effect::None);
            }
            WarpOp::Join => warp.join(rs1, journal)?,
            WarpOp::Bar => {
                let arrival = self.common.barriers.arrival(warp.uniform(rs1), warp.uniform(rs2));
                warp.wait(|_, _| Wait::Barrier(arrival));
            }
            WarpOp::Pred => warp.pred(warp.predicate(rs1), warp.uniform(rs2), journal),
        }
        Ok(Effect::Regroup)
    }

    /// The `mhartid` of one of the warp's lanes.
    pub fn thread(&self, lane: usize) -> usize {
        self.common.first_thread + self.index * self.common.config.lanes as usize + lane
    }

    #[cold]
    fn refuse(&self) -> Box<Fault> {
        let word = self.it().immediate as u32;
        let kind = match self.it().op {
            Op::Ecall => FaultKind::Ecall,
            Op::Ebreak => FaultKind::Ebreak,
            Op::Unfetchable => FaultKind::Unfetchable(self.warp.flow.pc.into()),
            _ => FaultKind::IllegalInstruction { word, hint: explain(word) },
        };
        self.warp.fault(kind, self.warp.flow.group)
    }
}

/// Names the illegal instructions that a program may well contain on purpose.
fn explain(word: u32) -> &'static str {
    let (funct7, funct3, opcode) = (word >> 25, word >> 12 & 7, word & 0x7F);
    match (opcode, funct7, funct3) {
        _ if word == 0 => ": there is no code here",
        (0x0B, 2, 0) => ": `mma` is not supported",
        (0x0B, 8, 0) => ": `wgbar` is not supported",
        (0x0B, 8, 1 | 2) => ": channels are not supported",
        (0x7B, ..) => ": the cluster has no RoCC port or tensor core; include gemmini_mmio.h to drive the matrix unit",
        (0x07 | 0x27, _, 3) => ": the cluster has no double precision; compile for rv32imaf",
        (0x43 | 0x47 | 0x4B | 0x4F | 0x53, ..) if funct7 % 4 == 1 => {
            ": the cluster has no double precision; compile for rv32imaf"
        }
        _ => "",
    }
}
