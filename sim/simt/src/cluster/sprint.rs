//! The inner loop: cycle after cycle of instructions that their kernels complete.
//!
//! Such instructions write nothing but their own warp's registers, so the loop need not look at the port, at the other
//! warps, or for changes to the code. It stops at the first instruction that needs more.

use warpmesh_engine::MainMemory;

use super::Core;
use super::issue::Prepared;
use super::kernels::Step;
use super::scheduler::{Warps, Wheel};
use super::timing::Gaps;
use super::warp::Warp;
use crate::lanes::Mask;
use crate::riscv::{Fetcher, Op};
use crate::stall::Until;

/// That of the branch in a loop of two instructions, which the general code watches for deadlocks.
pub const POLLING_OFFSET: i32 = -4;

const PAGE_BYTES: usize = MainMemory::PAGE_BYTES;

/// How far a wheel has come.
pub struct Progress {
    pub now: u64,
    /// The ready warps of the cores that have yet to issue in this cycle.
    pub candidates: Warps,
    /// No cycle from this one on is begun.
    pub stop: u64,
}

/// Runs a wheel's `warps`. Returns the one, if any, that has begun an instruction which it cannot complete, with its
/// kernel's answer. The arguments are separate to tell the compiler that they do not overlap.
pub(super) type Sprint = fn(
    &mut Progress,
    &mut Wheel,
    &mut [Warp],
    &mut [Core],
    &mut Fetcher<Prepared>,
    &MainMemory,
    &Gaps,
) -> Option<(usize, Mask)>;

#[inline(always)]
pub(super) fn sprint(
    progress: &mut Progress,
    wheel: &mut Wheel,
    warps: &mut [Warp],
    cores: &mut [Core],
    fetcher: &mut Fetcher<Prepared>,
    memory: &MainMemory,
    gaps: &Gaps,
) -> Option<(usize, Mask)> {
    let (mut code, mut code_start) = (&[0; PAGE_BYTES], 1 << u32::BITS);
    let stop = progress.stop.max(progress.now + 1);
    loop {
        while progress.candidates == 0 {
            let next = wheel.next_due(progress.now);
            if next >= stop {
                return None;
            }
            (progress.now, progress.candidates) = (next, wheel.turn_to(next, warps));
        }
        let mut index = wheel.pick(&mut progress.candidates);
        // The host can rarely guess which kernel comes next. With each warp picked one instruction ahead, it finds out
        // at once.
        loop {
            let (now, ahead) = (progress.now, wheel.foresee(progress.now, progress.candidates));
            let warp = &mut warps[index];
            let answer = warp.begin(now, &mut cores[warp.home], memory, gaps);
            if answer != 0 {
                return Some((index, answer));
            }
            let pc = warp.flow.pc;
            let offset = u64::from(pc).wrapping_sub(code_start);
            let next = if offset <= PAGE_BYTES as u64 - 4 {
                let word = code[offset as usize..].first_chunk().expect("the word is in the page");
                fetcher.decoded(u32::from_le_bytes(*word), pc)
            } else {
                std::hint::cold_path();
                if let Some(page) = memory.page_around(pc) {
                    (code, code_start) = (page, (pc - pc % PAGE_BYTES as u32).into());
                }
                fetcher.fetch(memory, pc)
            };
            warp.prepare(next);
            let ready = warp.ready.cycle();
            wheel.add(index, ready, now);
            if ahead.cycle >= ready || ahead.cycle >= stop || !wheel.confirm(&ahead) {
                break;
            }
            (index, progress.now, progress.candidates) = (ahead.index, ahead.cycle, ahead.candidates);
        }
    }
}

impl Warp {
    /// Counts the next instruction as issued, and runs its kernel. Returns 0 if that completes it, else the answer.
    #[inline(always)]
    pub(super) fn begin(&mut self, now: u64, core: &mut Core, memory: &MainMemory, gaps: &Gaps) -> Mask {
        let Step { answer, done } = match u8::try_from(self.flow.group) {
            Ok(lanes) => (self.next.kernel)(self.registers.first_block(), &self.next.it, lanes, now, core, memory),
            Err(_) => run_in_blocks(self, now, core, memory),
        };
        // Read ahead of the stores, since the host's loads may wait until they know where those go.
        let (it, following) = (self.next.it, self.following());
        self.ledger.thread_instructions += u64::from(self.flow.group_size);
        self.ledger.issue(self.ready, now);
        let flow = &mut self.flow;
        let is_branch = matches!(it.op, Op::Branch(_));
        self.scoreboard.earliest = if is_branch { gaps.control } else { gaps.issue }.later_by(now);
        if answer == 0 {
            self.scoreboard.written(it.rd, done.later_by(gaps.dependency));
            flow.go_to(following);
        } else if is_branch && answer == flow.runnable && it.immediate != POLLING_OFFSET {
            flow.pc = flow.pc.wrapping_add_signed(it.immediate);
        } else {
            return answer;
        }
        0
    }

    /// Goes on to the following instruction, with a result that is `done` then.
    #[inline(always)]
    pub fn retire(&mut self, done: Until, gaps: &Gaps) {
        self.result_at(done, gaps);
        self.flow.go_to(self.following());
    }

    #[inline(always)]
    pub fn result_at(&mut self, done: Until, gaps: &Gaps) {
        self.scoreboard.written(self.next.it.rd, done.later_by(gaps.dependency));
    }

    #[inline(always)]
    pub fn following(&self) -> u32 {
        self.flow.pc.wrapping_add(self.next.it.bytes.into())
    }
}

/// Runs a kernel for a group that reaches beyond the first block. A load's kernel cannot coalesce across blocks.
#[inline(never)]
fn run_in_blocks(warp: &mut Warp, now: u64, core: &mut Core, memory: &MainMemory) -> Step {
    let (Warp { registers, next, flow, .. }, mut done) = (warp, Until::default());
    if next.it.op.accesses_memory() {
        return Step { answer: flow.group, done };
    }
    let answer = registers.each_block(flow.group, |block, lanes| {
        let step = (next.kernel)(block, &next.it, lanes, now, core, memory);
        done = step.done;
        step.answer as u8
    });
    Step { answer, done }
}
