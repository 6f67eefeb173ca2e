//! The cluster's cycle, and what follows an instruction: the next fetch, barriers, and warps that start and stop.

use warpmesh_engine::{MainMemory, Quiet, Responses};

use super::Cluster;
use super::issue::{Effect, Issue};
use super::timing::{CONTROL_LATENCY, NEVER};
use crate::lanes::{Mask, each, lowest};
use crate::stall::{Stall, Until};
use crate::{CoreEvent, Fault, FaultKind};

impl Cluster {
    /// [`crate::Processor::coast`] or, with no promise from the unit, [`crate::Processor::advance`].
    pub(super) fn run(
        &mut self,
        clock: &mut u64,
        until: u64,
        memory: &mut MainMemory,
        quiet: Option<&Quiet>,
    ) -> Result<(), Box<Fault>> {
        if let Some(entry) = self.entry.take() {
            self.common.launch = *clock;
            (0..self.cores.len()).for_each(|core| self.start(self.index(core, 0), entry, *clock, *clock, memory));
        }
        let is_watched = self.common.journal.events.is_some() || self.shuffle.is_some();
        let was_offered = self.common.port.offers_write();
        loop {
            if *clock >= self.repeats.next_look {
                *clock = self.look_for_repeats(*clock, until, memory, quiet);
            }
            let now = *clock;
            for core in 0..self.cores.len() {
                let Some(warp) = self.cores[core].scheduler.pick(now) else { continue };
                let index = self.index(core, warp);
                let effect = if is_watched {
                    self.issue_watched(core, index, now, memory)?
                } else {
                    self.issue(core, index, now, memory).execute()?
                };
                match effect {
                    Effect::None => self.fetch(core, index, memory),
                    Effect::Regroup => self.regroup(index, now, memory)?,
                    Effect::Spawn { count, pc } => self.spawn(index, count, pc, now, memory)?,
                }
            }
            if now + 1 >= until {
                return Ok(());
            }
            if !self.common.port.is_idle() {
                let Some(responses) = quiet.and_then(|it| self.common.port.foresee(it, was_offered)) else {
                    return Ok(());
                };
                self.answer(now, &responses);
                if !self.common.port.is_at_rest() || self.common.port.offers_write() != was_offered {
                    *clock = now + 1;
                    continue;
                }
            }
            if self.runnable_warps <= self.common.polling_warps && self.common.port.is_idle() {
                let has_stopped = self.cores.iter().all(|core| core.active_warps == 0);
                if has_stopped && quiet.is_some_and(|it| it.busy) {
                    *clock = until - 1;
                }
                return Ok(());
            }
            *clock = self.soonest().max(now + 1).min(until - 1);
        }
    }

    /// No warp is ready before this cycle.
    #[inline(always)]
    pub(super) fn soonest(&self) -> u64 {
        self.cores.iter().fold(NEVER, |soonest, core| soonest.min(core.scheduler.wake))
    }

    #[inline(always)]
    pub(super) fn issue<'a>(
        &'a mut self,
        core: usize,
        index: usize,
        now: u64,
        memory: &'a mut MainMemory,
    ) -> Issue<'a> {
        Issue {
            now,
            index,
            warp: &mut self.warps[index],
            core: &mut self.cores[core],
            common: &mut self.common,
            memory,
        }
    }

    /// Takes the unit's answer in the cycle `now`, and schedules the warps that waited for it.
    pub(super) fn answer(&mut self, now: u64, responses: &Responses) {
        let usable = now + 1 + u64::from(self.common.config.timing.dependency_gap);
        self.common.port.accept(responses, &mut self.warps, usable, &mut self.common.journal);
        for index in self.common.port.woken.drain(..) {
            let warp = &mut self.warps[index];
            if warp.flow.runnable != 0 && warp.ready.cycle() == NEVER {
                warp.ready = warp.scoreboard.ready_for(&warp.next.it).max(warp.ready.ending_in(now + 1));
                self.cores[warp.home].scheduler.set_ready(warp.number, warp.ready.cycle());
            }
        }
    }

    #[inline(always)]
    fn fetch(&mut self, core: usize, index: usize, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        let next = self.fetcher.fetch(memory, warp.flow.pc);
        warp.ready = warp.scoreboard.ready_for(&next.it);
        self.cores[core].scheduler.set_ready(warp.number, warp.ready.cycle());
        warp.next = *next;
    }

    fn start(&mut self, index: usize, pc: u32, now: u64, earliest: u64, memory: &MainMemory) {
        self.warps[index].start(pc);
        self.set_active(index, true);
        self.wake(index, now, Until::new(earliest, Stall::Stopped), memory);
    }

    fn set_active(&mut self, index: usize, is_active: bool) {
        let warp = &self.warps[index];
        let core = &mut self.cores[warp.home];
        core.active_warps = core.active_warps & !(1 << warp.number) | Mask::from(is_active) << warp.number;
        self.common.polling_warps -= std::mem::take(&mut core.polling_warps).count_ones() as usize;
    }

    /// Schedules a warp that had no runnable lane and now has one.
    #[inline(never)]
    fn wake(&mut self, index: usize, now: u64, earliest: Until, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        warp.ledger.wait(warp.ready, now, &mut self.common.journal);
        warp.scoreboard.delay(earliest);
        if let Some(shuffle) = &mut self.shuffle {
            shuffle.delay_start(warp);
        }
        let core = warp.home;
        self.runnable_warps += 1;
        self.common.changes += 1;
        self.fetch(core, index, memory);
    }

    /// Follows an instruction that made lanes wait or stop.
    #[inline(never)]
    fn regroup(&mut self, index: usize, now: u64, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let (timing, journal) = (self.common.config.timing, &mut self.common.journal);
        let warp = &mut self.warps[index];
        let core = warp.home;
        let arrival = warp.settle(now + CONTROL_LATENCY + u64::from(timing.dependency_gap), journal)?;
        if warp.flow.runnable != 0 {
            self.fetch(core, index, memory);
            return Ok(());
        }
        self.runnable_warps -= 1;
        self.common.changes += 1;
        if warp.flow.enabled == 0 {
            warp.ready = Until::never(Stall::Stopped);
            journal.record_stop(warp.core, warp.number);
            self.set_active(index, false);
            return Ok(());
        }
        warp.ready = Until::never(Stall::Barrier);
        let Some(arrival) = arrival else { return Ok(()) };
        let id = arrival.id;
        journal.record_order(|| CoreEvent::Arrive { site: warp.site(warp.at_barrier()), id });
        let released = self.common.barriers.arrive(core, warp.number, arrival);
        for (core, warps) in released.into_iter().flatten().enumerate() {
            for warp in each(warps) {
                let index = self.index(core, warp);
                let warp = &mut self.warps[index];
                self.common.journal.record_order(|| CoreEvent::Release { site: warp.site(warp.at_barrier()), id });
                warp.leave_barrier();
                self.wake(
                    index,
                    now,
                    Until::new(now + u64::from(timing.barrier_latency.max(1)), Stall::Barrier),
                    memory,
                );
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn spawn(&mut self, index: usize, count: u32, pc: u32, now: u64, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let caller = &mut self.warps[index];
        let (core, earliest) = (caller.home, caller.scoreboard.earliest.cycle());
        let warps = !Mask::MAX.unbounded_shl(count.min(self.common.config.warps)) & !(1 << caller.number);
        let running = warps & self.cores[core].active_warps;
        if running != 0 {
            return Err(caller.fault(FaultKind::WarpRunning(lowest(running) as u32), caller.flow.group));
        }
        self.common.journal.record_order(|| CoreEvent::Spawn { site: caller.site(caller.flow.group), warps });
        caller.flow.go_to(caller.flow.pc + 4);
        self.fetch(core, index, memory);
        each(warps).for_each(|warp| self.start(self.index(core, warp), pc, now, earliest, memory));
        Ok(())
    }
}
