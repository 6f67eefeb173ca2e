//! Waking the warps that waited for the unit or for the memory system.

use warpmesh_engine::Responses;

use super::Cluster;
use super::timing::NEVER;

impl Cluster {
    /// Takes the unit's answer in the cycle `now`.
    pub(super) fn answer(&mut self, now: u64, responses: &Responses) {
        let usable = now + 1 + u64::from(self.common.config.timing.dependency_gap);
        self.common.port.accept(responses, &mut self.warps, usable, &mut self.common.journal);
        while let Some(index) = self.common.port.woken.pop() {
            self.reschedule(index, now, now + 1);
        }
    }

    /// Takes the memory system's answers to a core, before the cycle `now`.
    pub(super) fn receive_for(&mut self, home: usize, now: u64) {
        if !self.cores[home].l1.receive() {
            return;
        }
        let core = &mut self.cores[home];
        core.written_back = core.l1.resolve(core.written_back);
        for index in self.index(home, 0)..self.index(home + 1, 0) {
            if self.warps[index].scoreboard.receive(&self.cores[home].l1, &self.common.gaps) {
                self.reschedule(index, now.saturating_sub(1), now);
            }
        }
    }

    /// Schedules a warp that had no time, if it now has one, for the cycle `earliest` at the soonest.
    fn reschedule(&mut self, index: usize, now: u64, earliest: u64) {
        let warp = &mut self.warps[index];
        if warp.flow.runnable != 0 && warp.ready.cycle() == NEVER {
            warp.ready = warp.scoreboard.ready_for(&warp.next.it).max(warp.ready.ending_in(earliest));
            let wheel = &mut self.wheels[warp.wheel];
            wheel.add(index - wheel.warps.start, warp.ready.cycle(), now);
        }
    }

    /// Whether all that the latest [`crate::Processor::write_back`] wrote has arrived before the cycle `now`.
    pub fn has_written_back(&self, now: u64) -> bool {
        self.cores.iter().all(|core| core.written_back.cycle().is_some_and(|cycle| cycle <= now))
    }
}
