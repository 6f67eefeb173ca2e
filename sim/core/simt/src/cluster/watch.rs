//! Issuing while somebody records events, shuffles the run or has turned the fast paths off,
//! kept apart so that other runs pay nothing for it.

use warpmesh_engine::MainMemory;

use super::Cluster;
use super::execute::Effect;
use crate::riscv::{Op, STACK_POINTER};
use crate::{CoreEvent, Fault};

impl Cluster {
    #[inline(never)]
    pub(super) fn issue_watched(&mut self, index: usize, now: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        let (warp, common) = (&mut self.warps[index], &mut self.common);
        let journal = &mut common.journal;
        let (it, pc, lanes) = (warp.next.it, warp.flow.pc, warp.flow.group);
        if journal.wants(|detail| detail.stalls) {
            warp.ready = warp.counts.wait(warp.ready, now, journal);
        }
        journal
            .record_if(|detail| detail.issues, || CoreEvent::Issue { core: warp.core, warp: warp.number, pc, lanes });
        let has_event = it.op.accesses_memory() || it.op == Op::Fence || it.rd == STACK_POINTER;
        let before = (has_event && journal.wants(|detail| detail.order))
            .then(|| (warp.site(lanes), warp.registers.row(it.rs1), warp.registers.row(it.rs2)));
        let had_transfers = common.port.has_transfers();

        let is_done = if common.has_fast_paths {
            warp.issue_fast(now, &mut self.cores[warp.home], memory, &common.gaps)
        } else {
            warp.count_issue(now, common.gaps.issue);
            false
        };
        let effect = if is_done { Effect::None } else { self.execute(index, now, memory)? };

        let (warp, common) = (&mut self.warps[index], &mut self.common);
        if let Some((site, bases, operands)) = before {
            let addresses = bases.map(|base| warp.window.translate(base.wrapping_add_signed(it.immediate)));
            if let Some(access) = CoreEvent::access(site, &it, addresses, &operands, common.succeeded) {
                common.journal.record_order(|| access);
            } else if it.op == Op::Fence {
                common.journal.record_order(|| CoreEvent::fence(site, &it));
            }
            if it.rd == STACK_POINTER && !warp.scoreboard.is_held_up(it.rd) {
                common.journal.record_order(|| CoreEvent::StackPointer { site, values: warp.registers.row(it.rd) });
            }
        }
        if common.journal.wants(|detail| detail.arithmetic)
            && let Some(event) =
                CoreEvent::compute([warp.core, warp.number, pc, lanes], &it, || warp.registers.row(it.rd))
        {
            common.journal.record_if(|_| true, || event);
        }
        if let Some(event) = CoreEvent::linkage([warp.core, warp.number, pc, lanes], &it) {
            common.journal.record_if(|detail| detail.calls, || event);
        }
        if let Some(shuffle) = &mut self.shuffle {
            self.wheels[warp.wheel].first = shuffle.first();
            if it.op.accesses_memory() {
                shuffle.delay_access(warp, now);
            }
            if !had_transfers && common.port.has_transfers() {
                common.port.pause = shuffle.pause();
            }
        }
        self.follow(index, effect, now, memory)
    }
}
