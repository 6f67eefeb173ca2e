//! An instruction with its handler, and what a handler answers.

use warpmesh_engine::MainMemory;

use crate::cache::Coalesced;
use crate::cluster::Core;
use crate::cluster::registers::Block;
use crate::lanes::Mask;
use crate::riscv::Instruction;
use crate::stall::{Stall, Until};

/// Runs an instruction, issued in some cycle, in some lanes of a block.
pub type Handler = fn(&mut Block, &Instruction, u8, u64, &mut Core, &MainMemory) -> Step;

/// A decoded instruction with its handler.
#[derive(Clone, Copy)]
pub struct Prepared {
    pub it: Instruction,
    pub(super) handler: Handler,
}

/// What a handler did.
pub struct Step {
    /// Lanes that need more: they take a branch, met a reserved rounding mode, or were declined. Unless a branch
    /// is taken by all, the plain code then runs the instruction afresh. A load that is `done` for main memory has
    /// run, and needs only [`Core::await_memory`].
    pub answer: Mask,
    /// When the result is there.
    pub done: Until,
}

impl Step {
    /// Ends a load, which may have missed.
    #[inline(always)]
    pub fn loaded(core: &mut Core, lines: Coalesced, now: u64) -> Self {
        let done = core.end_access(lines, now);
        if lines.slowest.cycle().is_none() {
            std::hint::cold_path();
            core.slowest = lines.slowest;
            return Self { answer: Mask::MAX, done };
        }
        Self { answer: 0, done }
    }

    pub fn declined(lanes: u8) -> Self {
        Self { answer: lanes.into(), done: Until::default() }
    }

    #[inline(always)]
    pub fn computed(answer: u8, done: u64) -> Self {
        Self { answer: answer.into(), done: Until::new(done, Stall::Arithmetic) }
    }
}
