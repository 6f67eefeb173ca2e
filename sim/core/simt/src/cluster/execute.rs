//! What each instruction means, lane by lane, and how long it takes. The fast paths only shorten this.

use warpmesh_engine::MainMemory;

use super::registers::Block;
use super::timing::{ALU_LATENCY, CONTROL_LATENCY, DIVIDE_LATENCY, alu_latency, float_latency};
use super::warp::{Wait, Warp};
use super::{Common, Core};
use crate::lanes::{each, lowest, those};
use crate::riscv::{
    AluOp, Collective, Condition, FloatOp, Instruction, Linkage, Op, Precision, STACK_POINTER, WarpOp, float,
    hint_for_cluster,
};
use crate::stall::{Stall, Until};
use crate::{Fault, FaultKind};

/// That of the branch in a loop of two instructions, which is watched for deadlocks.
pub const POLLING_OFFSET: i32 = -4;

/// Whether compilers make frames with such an instruction.
pub fn moves_stack_pointer(it: &Instruction) -> bool {
    it.rd == STACK_POINTER && matches!(it.op, Op::Alu(AluOp::Add | AluOp::Sub | AluOp::And))
}

/// A warp's next instruction, and all that it can reach.
pub struct Issue<'a> {
    pub warp: &'a mut Warp,
    pub(super) core: &'a mut Core,
    pub(super) common: &'a mut Common,
    pub memory: &'a mut MainMemory,
    pub now: u64,
}

/// What an instruction leaves for the cluster to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The warp has its next group.
    None,
    /// Lanes have waited or stopped, and the warp must settle.
    Regroup,
    /// `wspawn`, with the caller still at it.
    Spawn,
}

pub type Outcome = Result<Effect, Box<Fault>>;

impl Issue<'_> {
    /// Carries out the instruction, which has been [counted](Warp::count_issue).
    #[inline(always)]
    pub fn execute(mut self) -> Outcome {
        let (it, now) = (*self.it(), self.now);
        let waits = matches!(it.op, Op::Collective(_) | Op::Mma(_) | Op::GroupBarrier | Op::Channel(_));
        if waits || matches!(it.op, Op::Branch(_) | Op::Jal | Op::Jalr | Op::Csr(..) | Op::Warp(_)) {
            self.warp.scoreboard.earliest = self.common.gaps.control.later_by(now);
        }
        let latency = match it.op {
            Op::Alu(op) if moves_stack_pointer(&it) => {
                self.move_stack_pointer(op)?;
                ALU_LATENCY
            }
            Op::Alu(op) => {
                self.compute(|[a, b, _]| op.on_32(a, b | it.immediate as u32));
                alu_latency(op).unwrap_or_else(|| {
                    self.core.divider_free = self.core.divider_free.max(now) + DIVIDE_LATENCY;
                    self.core.divider_free - now
                })
            }
            Op::Cmov => {
                self.compute(|[test, yes, no]| if test != 0 { yes } else { no });
                ALU_LATENCY
            }
            Op::Float(op, precision) => {
                let reserved = self
                    .warp
                    .registers
                    .each_block(self.warp.flow.group, |block, lanes| block.float(op, precision, &it, lanes));
                if reserved != 0 {
                    return Err(self.warp.fault(FaultKind::ReservedRounding, reserved));
                }
                float_latency(op)
            }
            Op::Branch(condition) => return Ok(self.branch(condition)),
            Op::Auipc => {
                let flow = &self.warp.flow;
                self.warp.registers.fill(it.rd, flow.group, flow.pc.wrapping_add_signed(it.immediate));
                ALU_LATENCY
            }
            Op::Load(width) => return self.load(width),
            Op::Store(width) => return self.store(width),
            Op::LoadReserved(_) | Op::StoreConditional(_) | Op::Amo(..) => return self.atomic(),
            Op::Csr(op, constant) => {
                self.csr(op, constant)?;
                CONTROL_LATENCY
            }
            Op::Fence | Op::FenceI => {
                self.memory.order();
                self.common.changes += u64::from(self.common.config.clusters > 1);
                self.warp.scoreboard.delay(Until::new(self.core.drained, Stall::Fence));
                self.warp.scoreboard.block(self.core.write_back(now), Stall::Fence);
                self.common.port.hold_until(self.warp, self.core.last_transfer, Stall::Fence);
                0
            }
            Op::Mark(mark) => {
                let operand = self.warp.uniform(self.it().rs1);
                let Warp { core, number, ref flow, .. } = *self.warp;
                self.common.journal.mark(mark, [core, number, flow.group, flow.enabled, operand], now);
                self.common.changes += 1;
                0
            }
            Op::Jal | Op::Jalr => return Ok(self.jump()),
            Op::Warp(op) => return self.control(op),
            Op::Collective(op) => return Ok(self.collective(op)),
            Op::Mma(format) => return Ok(self.wait(Wait::Mma(format))),
            Op::GroupBarrier => {
                let arrival = self.group_barrier().ok_or_else(|| self.refuse())?;
                return Ok(self.wait(Wait::Barrier(arrival)));
            }
            Op::Channel(op) => return self.wait_at_channel(op).ok_or_else(|| self.refuse()),
            _ => return Err(self.refuse()),
        };
        self.retire(Until::new(now + latency, Stall::Arithmetic))
    }

    #[inline(always)]
    fn retire(self, done: Until) -> Outcome {
        self.warp.retire(done, &self.common.gaps);
        Ok(Effect::None)
    }

    #[inline(always)]
    pub fn it(&self) -> &Instruction {
        &self.warp.next.it
    }

    fn result_after(&mut self, latency: u64) {
        self.warp.result_at(Until::new(self.now + latency, Stall::Arithmetic), &self.common.gaps);
    }

    /// Sets `rd` in each lane of the group, from that lane's `rs1`, `rs2` and `rs3`.
    #[inline(always)]
    fn compute(&mut self, value: impl Fn([u32; 3]) -> u32) {
        let (Instruction { rd, rs1, rs2, rs3, .. }, registers) = (self.warp.next.it, &mut self.warp.registers);
        for lane in each(self.warp.flow.group) {
            registers.set(rd, lane, value([rs1, rs2, rs3].map(|register| registers.get(register, lane))));
        }
    }

    fn branch(&mut self, condition: Condition) -> Effect {
        let (Instruction { rs1, rs2, immediate: offset, .. }, following) = (*self.it(), self.warp.following());
        let operand = |register, lane| self.warp.registers.get(register, lane) as i32;
        let taken = those(self.warp.flow.group, |lane| condition.holds(operand(rs1, lane), operand(rs2, lane)));
        let target = self.warp.flow.pc.wrapping_add_signed(offset);
        if offset == POLLING_OFFSET
            && taken == self.warp.flow.runnable
            && self.warp.would_read_again(target, self.core.active_warps)
        {
            self.common.polling_warps += usize::from(self.core.polling_warps >> self.warp.number & 1 == 0);
            self.core.polling_warps |= 1 << self.warp.number;
        }
        let flow = &mut self.warp.flow;
        if offset <= 0 && taken != 0 {
            flow.note_loop();
        }
        match taken {
            0 => flow.go_to(following),
            _ if taken == flow.group => flow.go_to(target),
            _ => flow.part(taken, target, following),
        }
        Effect::None
    }

    fn jump(&mut self) -> Effect {
        self.result_after(ALU_LATENCY);
        let (it, following) = (*self.it(), self.warp.following());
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
        Effect::None
    }

    fn wait(&mut self, reason: Wait) -> Effect {
        self.warp.wait(|_, _| reason);
        Effect::Regroup
    }

    fn collective(&mut self, op: Collective) -> Effect {
        let it = *self.it();
        self.warp.wait(|registers, lane| {
            let [value, control] = [it.rs1, it.rs2].map(|register| registers.get(register, lane));
            Wait::Collective { op, rd: it.rd, value, control }
        });
        Effect::Regroup
    }

    fn control(&mut self, op: WarpOp) -> Outcome {
        self.result_after(CONTROL_LATENCY);
        let Instruction { rd, rs1, rs2, .. } = *self.it();
        let (warp, journal) = (&mut *self.warp, &mut self.common.journal);
        match op {
            WarpOp::Tmc => warp.tmc(warp.uniform(rs1), journal),
            WarpOp::Wspawn => return Ok(Effect::Spawn),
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
        self.common.first_thread + self.warp.index * self.common.config.lanes as usize + lane
    }

    #[cold]
    fn refuse(&self) -> Box<Fault> {
        let word = self.it().immediate as u32;
        let kind = match self.it().op {
            Op::Ecall => FaultKind::Ecall,
            Op::Ebreak => FaultKind::Ebreak,
            Op::Unfetchable => FaultKind::Unfetchable(self.warp.flow.pc.into()),
            Op::GroupBarrier => FaultKind::NeedsGroup("`wgbar`"),
            Op::Channel(_) => FaultKind::NeedsGroup("a channel"),
            _ => FaultKind::IllegalInstruction { word, hint: hint_for_cluster(word) },
        };
        self.warp.fault(kind, self.warp.flow.group)
    }
}

impl Block {
    /// Runs a float instruction in those of `lanes` whose rounding mode is not reserved, and returns the others.
    #[inline(never)]
    pub fn float(&mut self, op: FloatOp, precision: Precision, it: &Instruction, lanes: u8) -> u8 {
        let mut reserved = 0;
        for lane in each(lanes.into()) {
            let Some(round) = float::rounding(it.rounding, self.fcsr[lane]) else {
                reserved |= 1 << lane;
                continue;
            };
            let widened = |register| u64::from(self.read(register)[lane]) | Precision::Single.boxing();
            let operands = [it.rs1, it.rs2, it.rs3].map(widened);
            let (value, flags) = float::execute(op, precision, operands, round);
            self.set(it.rd, lane, value as u32);
            self.fcsr[lane] |= flags;
        }
        reserved
    }
}
