//! The inner loop: cycle after cycle of instructions that their handlers complete.
//!
//! Such instructions write nothing but their own warp's registers, so the loop need not look at the port, at the other
//! warps, or for changes to the code. It stops at the first instruction that needs more.

use warpmesh_engine::MainMemory;

use super::prepared::{Prepared, Step};
use crate::cluster::Core;
use crate::cluster::execute::POLLING_OFFSET;
use crate::cluster::scheduler::{Warps, Wheel};
use crate::cluster::timing::Gaps;
use crate::cluster::warp::Warp;
use crate::riscv::{Fetcher, Op};
use crate::stall::Until;

const PAGE_BYTES: usize = MainMemory::PAGE_BYTES;

/// How far a wheel has come.
pub struct Cursor {
    pub now: u64,
    /// The ready warps of the cores that have yet to issue in this cycle.
    pub candidates: Warps,
    /// No cycle from this one on is begun.
    pub stop: u64,
}

/// Runs a wheel's `warps`. Returns the one, if any, that has issued an instruction which its handler declines.
/// The arguments are separate to tell the compiler that they do not overlap.
pub type IssueLoop =
    fn(&mut Cursor, &mut Wheel, &mut [Warp], &mut [Core], &mut Fetcher<Prepared>, &MainMemory, &Gaps) -> Option<usize>;

/// The best build of the loop that this host can run. It gains from the instructions on bits.
pub fn select_issue_loop() -> IssueLoop {
    #[cfg(target_arch = "x86_64")]
    if super::handlers::has_avx2() {
        #[target_feature(enable = "bmi1,bmi2")]
        fn with_bmi() -> IssueLoop {
            #[target_feature(enable = "bmi1,bmi2")]
            fn compiled(
                cursor: &mut Cursor,
                wheel: &mut Wheel,
                warps: &mut [Warp],
                cores: &mut [Core],
                fetcher: &mut Fetcher<Prepared>,
                memory: &MainMemory,
                gaps: &Gaps,
            ) -> Option<usize> {
                issue_loop(cursor, wheel, warps, cores, fetcher, memory, gaps)
            }
            compiled
        }
        #[allow(unsafe_code)]
        // SAFETY: the loop needs only features that were just detected.
        return unsafe { with_bmi() };
    }
    issue_loop
}

#[inline(always)]
fn issue_loop(
    cursor: &mut Cursor,
    wheel: &mut Wheel,
    warps: &mut [Warp],
    cores: &mut [Core],
    fetcher: &mut Fetcher<Prepared>,
    memory: &MainMemory,
    gaps: &Gaps,
) -> Option<usize> {
    let (mut code, mut code_start) = (&[0; PAGE_BYTES], 1 << u32::BITS);
    let stop = cursor.stop.max(cursor.now + 1);
    loop {
        while cursor.candidates == 0 {
            let next = wheel.next_due(cursor.now);
            if next >= stop {
                return None;
            }
            (cursor.now, cursor.candidates) = (next, wheel.turn_to(next, warps));
        }
        let mut index = wheel.pick(&mut cursor.candidates);
        // The host can rarely guess which handler comes next. With each warp picked one instruction ahead, it finds out
        // at once.
        loop {
            let (now, ahead) = (cursor.now, wheel.predict(cursor.now, cursor.candidates));
            let warp = &mut warps[index];
            if !warp.issue_fast(now, &mut cores[warp.home], memory, gaps) {
                return Some(index);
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
            (index, cursor.now, cursor.candidates) = (ahead.index, ahead.cycle, ahead.candidates);
        }
    }
}

impl Warp {
    /// Counts the next instruction as issued, and runs its handler. Returns whether that completes it.
    #[inline(always)]
    pub(in crate::cluster) fn issue_fast(
        &mut self,
        now: u64,
        core: &mut Core,
        memory: &MainMemory,
        gaps: &Gaps,
    ) -> bool {
        let Step { answer, done } = match u8::try_from(self.flow.group) {
            Ok(lanes) => (self.next.handler)(self.registers.first_block(), &self.next.it, lanes, now, core, memory),
            Err(_) => run_in_blocks(self, now, core, memory),
        };
        // Read ahead of the stores, since the host's loads may wait until they know where those go.
        let (it, following) = (self.next.it, self.following());
        let is_branch = matches!(it.op, Op::Branch(_));
        self.count_issue(now, if is_branch { gaps.control } else { gaps.issue });
        let flow = &mut self.flow;
        if answer == 0 {
            self.scoreboard.written(it.rd, done.later_by(gaps.dependency));
            flow.go_to(following);
        } else if is_branch && answer == flow.runnable && it.immediate != POLLING_OFFSET {
            flow.pc = flow.pc.wrapping_add_signed(it.immediate);
        } else if done.is_for_main_memory() {
            self.retire(done, gaps);
            core.await_memory(self, core.slowest);
        } else {
            return false;
        }
        true
    }
}

/// Runs a handler for a group that reaches beyond the first block. A load's handler cannot coalesce across blocks.
#[inline(never)]
fn run_in_blocks(warp: &mut Warp, now: u64, core: &mut Core, memory: &MainMemory) -> Step {
    let (Warp { registers, next, flow, .. }, mut done) = (warp, Until::default());
    if next.it.op.accesses_memory() {
        return Step { answer: flow.group, done };
    }
    let answer = registers.each_block(flow.group, |block, lanes| {
        let step = (next.handler)(block, &next.it, lanes, now, core, memory);
        done = step.done;
        step.answer as u8
    });
    Step { answer, done }
}
