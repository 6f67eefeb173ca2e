//! Arithmetic on the stack pointer, which has no fast path because it is checked for overflow.

use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, STACK_TOP};

use super::execute::Issue;
use crate::lanes::each;
use crate::riscv::AluOp;
use crate::{Fault, Stack};

impl Stack {
    /// That of the thread with this `mhartid`. A program's own stacks are in its image or its heap.
    pub(crate) fn of_thread(config: &Config, thread: usize) -> Self {
        let top = STACK_TOP.wrapping_sub((thread as u32).wrapping_mul(config.stack_stride()));
        Self { limit: top.wrapping_sub(config.stack_bytes()), top, floor: ARGUMENTS }
    }
}

impl Issue<'_> {
    pub fn move_stack_pointer(&mut self, op: AluOp) -> Result<(), Box<Fault>> {
        let it = *self.it();
        let is_checked = self.common.has_usual_stacks || self.warp.member.is_some();
        for lane in each(self.warp.flow.group) {
            let [before, a, b] = [it.rd, it.rs1, it.rs2].map(|register| self.warp.registers.get(register, lane));
            let (after, thread) = (op.on_32(a, b | it.immediate as u32), self.thread(lane));
            let stack = Stack::of_thread(&self.common.config, thread);
            if is_checked && stack.overflows(&it, before.into(), after.into()) {
                return Err(self.warp.fault(stack.fault(after.into()), 1 << lane));
            }
            // The first thread's stack starts in the same place whatever their size.
            self.common.has_usual_stacks |= thread != 0 && after == stack.top;
            self.warp.registers.set(it.rd, lane, after);
        }
        Ok(())
    }
}
