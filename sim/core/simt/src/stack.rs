//! Stack overflows, which are caught at the instruction that makes the frame, before anything is stored in it.

use warpmesh_isa::map::RAM_BASE;

use crate::FaultKind;
use crate::riscv::{Instruction, STACK_POINTER};

/// The memory that a thread's stack may take.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    /// Its lowest byte.
    pub limit: u32,
    /// Where the pointer starts, just above its highest byte.
    pub top: u32,
    /// Main memory below this may hold stacks of the program's own making, as coroutines have.
    pub floor: u32,
}

impl Stack {
    /// Whether the arithmetic instruction `it` takes the stack pointer out through the bottom of this stack.
    ///
    /// A fixed frame is subtracted from `sp` itself. One of variable size may be worked out in another register and
    /// then moved there, and only its address tells that from a switch to another stack.
    #[inline]
    pub(crate) fn overflows(&self, it: &Instruction, before: u64, after: u64) -> bool {
        let [limit, top, floor] = [self.limit, self.top, self.floor].map(u64::from);
        let is_frame = [it.rs1, it.rs2].contains(&STACK_POINTER)
            || (it.rs1, it.rs2) != (0, 0) && !(RAM_BASE.into()..floor).contains(&after);
        // The hart's pointer may pass zero.
        (after as i64) < limit as i64 && (limit..=top).contains(&before) && is_frame
    }

    /// The fault of a pointer that has overflowed.
    pub(crate) fn fault(&self, pointer: u64) -> FaultKind {
        let (needed, kib) = (u64::from(self.top).wrapping_sub(pointer), self.top.saturating_sub(self.limit) / 1024);
        FaultKind::StackOverflow { needed, kib }
    }
}
