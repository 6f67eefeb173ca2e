//! The cluster's cycle, and what follows an instruction: the next fetch, barriers, and warps that start and stop.

use warpmesh_engine::{Lookahead, MainMemory};

use super::Cluster;
use super::barrier::BARRIERS;
use super::csr::counts_instructions;
use super::execute::{Effect, Issue, Outcome};
use super::fast::Cursor;
use super::timing::CONTROL_LATENCY;
use super::warp::{Settled, Warp};
use crate::lanes::{Mask, each, lowest};
use crate::riscv::Op;
use crate::stall::{Stall, Until};
use crate::{CoreEvent, Fault, FaultKind, Processor};

impl Cluster {
    /// [`crate::Processor::run_ahead`] or, with no promise from the unit, [`crate::Processor::advance`].
    pub(super) fn run(
        &mut self,
        clock: &mut u64,
        until: u64,
        memory: &mut MainMemory,
        lookahead: Option<&Lookahead>,
    ) -> Result<(), Box<Fault>> {
        self.launch(*clock, memory);
        let is_watched = self.common.journal.events.is_some() || self.shuffle.is_some() || !self.common.has_fast_paths;
        let is_watched = is_watched || self.wheels.iter().any(|wheel| wheel.held != 0);
        let was_offered = self.common.port.offers_write();
        // No request that is still to be made can be answered before this cycle.
        let mut unanswered_until = 0;
        loop {
            if *clock >= self.repeats.next_look {
                *clock = self.look_for_repeats(*clock, until, memory, lookahead);
            }
            if *clock >= unanswered_until {
                unanswered_until = *clock + self.lookahead;
            }
            // One wheel may run on by itself, for as long as nothing below has anything to do.
            let is_alone = self.wheels.len() == 1 && self.common.port.is_idle() && self.has_work();
            let stop = if is_alone { until.min(self.repeats.next_look).min(unanswered_until) } else { 0 };
            for wheel in 0..self.wheels.len() {
                if is_watched {
                    self.cycle_watched(wheel, *clock, memory)?;
                } else {
                    self.cycles(wheel, clock, stop, memory)?;
                }
            }
            let now = *clock;
            if now + 1 >= until || self.common.is_interrupted() || now + 1 >= unanswered_until && self.awaits_memory() {
                return Ok(());
            }
            if !self.common.port.is_idle() {
                let Some(responses) = lookahead.and_then(|it| self.common.port.predict(it, was_offered)) else {
                    return Ok(());
                };
                self.answer(now, &responses);
                if !self.common.port.is_at_rest() || self.common.port.offers_write() != was_offered {
                    *clock = now + 1;
                    continue;
                }
            }
            if !self.has_work() && self.common.port.is_idle() {
                let has_stopped = self.cores.iter().all(|core| core.active_warps == 0);
                let awaits_owner = self.common.groups.are_in_use() && self.runnable_warps == 0;
                if awaits_owner || has_stopped && lookahead.is_some_and(|it| it.busy) {
                    *clock = self.not_past_answers(until - 1, unanswered_until);
                }
                return Ok(());
            }
            let next = self.wheels.iter().fold(until - 1, |soonest, wheel| soonest.min(wheel.next_due(now)));
            *clock = self.not_past_answers(next, unanswered_until);
        }
    }

    /// Starts each core's first warp in the cycle `now`, unless that has been done.
    #[inline(always)]
    pub(super) fn launch(&mut self, now: u64, memory: &MainMemory) {
        if let Some(entry) = self.entry.take() {
            self.common.launch = now;
            (0..self.cores.len()).for_each(|core| self.start(self.index(core, 0), entry, now, now, memory));
        }
    }

    /// `cycle`, or the last before the memory system may have an answer.
    #[inline(always)]
    fn not_past_answers(&self, cycle: u64, unanswered_until: u64) -> u64 {
        if cycle >= unanswered_until && self.awaits_memory() { unanswered_until - 1 } else { cycle }
    }

    /// Whether some warp does more than poll for the others to stop.
    pub(super) fn has_work(&self) -> bool {
        self.runnable_warps > self.common.polling_warps
    }

    /// Runs a wheel's cores in the cycle `*clock`, and in later ones before `stop` while they keep to themselves.
    fn cycles(&mut self, wheel: usize, clock: &mut u64, stop: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        let own = self.wheels[wheel].warps.clone();
        let candidates = self.wheels[wheel].turn_to(*clock, &self.warps[own.clone()]);
        let mut cursor = Cursor { now: *clock, candidates, stop };
        while cursor.candidates != 0 || cursor.stop != 0 {
            let Self { wheels, warps, cores, fetcher, common, issue_loop, .. } = self;
            let left = issue_loop(
                &mut cursor,
                &mut wheels[wheel],
                &mut warps[own.clone()],
                cores,
                fetcher,
                memory,
                &common.gaps,
            );
            *clock = cursor.now;
            let Some(index) = left else { break };
            let effect = self.execute(own.start + index, *clock, memory)?;
            self.follow(own.start + index, effect, *clock, memory)?;
            if !self.common.port.is_idle() || !self.has_work() || self.common.is_interrupted() {
                cursor.stop = 0;
            }
        }
        Ok(())
    }

    fn cycle_watched(&mut self, wheel: usize, now: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        let own = self.wheels[wheel].warps.clone();
        let mut candidates = self.wheels[wheel].turn_to(now, &self.warps[own.clone()]) & !self.wheels[wheel].held;
        while candidates != 0 {
            let index = own.start + self.wheels[wheel].pick(&mut candidates);
            self.issue_watched(index, now, memory)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn execute(&mut self, index: usize, now: u64, memory: &mut MainMemory) -> Outcome {
        let Warp { next, home, .. } = self.warps[index];
        if matches!(next.it.op, Op::Csr(..)) && counts_instructions(next.it.immediate as u32) {
            let warps = &self.warps[self.index(home, 0)..self.index(home + 1, 0)];
            self.cores[home].retired = warps.iter().map(|warp| warp.counts.issued).sum();
        }
        Issue { warp: &mut self.warps[index], core: &mut self.cores[home], common: &mut self.common, memory, now }
            .execute()
    }

    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        index: usize,
        effect: Effect,
        now: u64,
        memory: &MainMemory,
    ) -> Result<(), Box<Fault>> {
        match effect {
            Effect::None => self.fetch(index, now, memory),
            Effect::Regroup => self.regroup(index, now, memory)?,
            Effect::Spawn => self.spawn(index, now, memory)?,
        }
        Ok(())
    }

    fn fetch(&mut self, index: usize, now: u64, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        warp.prepare(self.fetcher.fetch(memory, warp.flow.pc));
        let wheel = &mut self.wheels[warp.wheel];
        wheel.add(index - wheel.warps.start, warp.ready.cycle(), now);
    }

    fn start(&mut self, index: usize, pc: u32, now: u64, earliest: u64, memory: &MainMemory) {
        self.warps[index].start(pc, 1);
        self.set_active(index, true);
        self.wake(index, now, Until::new(earliest, Stall::Stopped), memory);
    }

    pub(super) fn set_active(&mut self, index: usize, is_active: bool) {
        let warp = &self.warps[index];
        let core = &mut self.cores[warp.home];
        core.active_warps = core.active_warps & !(1 << warp.number) | Mask::from(is_active) << warp.number;
        self.common.polling_warps -= std::mem::take(&mut core.polling_warps).count_ones() as usize;
    }

    /// Schedules a warp that had no runnable lane and now has one.
    #[inline(never)]
    pub(super) fn wake(&mut self, index: usize, now: u64, earliest: Until, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        warp.counts.wait(warp.ready, now, &mut self.common.journal);
        warp.scoreboard.delay(earliest);
        if let Some(shuffle) = &mut self.shuffle {
            shuffle.delay_start(warp);
        }
        self.runnable_warps += 1;
        self.common.changes += 1;
        self.fetch(index, now, memory);
    }

    /// Follows an instruction that made lanes wait or stop.
    #[inline(never)]
    fn regroup(&mut self, index: usize, now: u64, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let usable = now + CONTROL_LATENCY + self.common.gaps.dependency;
        let settled = loop {
            match self.warps[index].settle(usable, &mut self.common.journal)? {
                Settled::AtMma(format) => self.mma(index, format, now, memory)?,
                settled => break settled,
            }
        };
        let slot = self.warps[index].member.map(|member| member.slot);
        slot.into_iter().for_each(|slot| self.pass_turns(slot));
        let (warp, journal) = (&mut self.warps[index], &mut self.common.journal);
        if warp.flow.runnable != 0 {
            self.fetch(index, now, memory);
            return Ok(());
        }
        self.runnable_warps -= 1;
        self.common.changes += 1;
        if warp.flow.enabled == 0 {
            warp.ready = Until::never(Stall::Stopped);
            journal.record_stop(warp.core, warp.number);
            self.set_active(index, false);
            slot.into_iter().for_each(|slot| self.gather_group(slot, None, now, memory));
            return Ok(());
        }
        warp.ready = Until::never(if matches!(settled, Settled::AtChannel) { Stall::Channel } else { Stall::Barrier });
        let Settled::AtBarrier(arrival) = settled else { return Ok(()) };
        journal.record_order(|| CoreEvent::Arrive { site: warp.site(warp.at_barrier()), id: arrival.id });
        if let Some(slot) = slot.filter(|_| arrival.id >= BARRIERS) {
            self.gather_group(slot, Some(index), now, memory);
            return Ok(());
        }
        let released = self.common.barriers.arrive(warp.home, warp.number, arrival);
        for (core, warps) in released.into_iter().flatten().enumerate() {
            each(warps).for_each(|warp| self.release(self.index(core, warp), arrival.id, now, memory));
        }
        Ok(())
    }

    /// Lets a warp leave the barrier `id`, which opens in the cycle `now`.
    pub(super) fn release(&mut self, index: usize, id: u32, now: u64, memory: &MainMemory) {
        let (warp, latency) = (&mut self.warps[index], self.common.config.timing.barrier_latency.max(1));
        self.common.journal.record_order(|| CoreEvent::Release { site: warp.site(warp.at_barrier()), id });
        warp.leave_barrier();
        self.wake(index, now, Until::new(now + u64::from(latency), Stall::Barrier), memory);
    }

    #[inline(never)]
    fn spawn(&mut self, index: usize, now: u64, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let caller = &mut self.warps[index];
        if caller.member.is_some() {
            return Err(caller.fault(FaultKind::NotInGroup("`wspawn`"), caller.flow.group));
        }
        let [count, pc] = [caller.next.it.rs1, caller.next.it.rs2].map(|register| caller.uniform(register));
        let (core, earliest) = (caller.home, caller.scoreboard.earliest.cycle());
        let warps = !Mask::MAX.unbounded_shl(count.min(self.common.config.warps)) & !(1 << caller.number);
        let running = warps & self.cores[core].active_warps;
        if running != 0 {
            return Err(caller.fault(FaultKind::WarpRunning(lowest(running) as u32), caller.flow.group));
        }
        self.common.journal.record_order(|| CoreEvent::Spawn { site: caller.site(caller.flow.group), warps });
        caller.flow.go_to(caller.flow.pc + 4);
        if let Some(shuffle) = &mut self.shuffle {
            shuffle.delay_start(caller);
        }
        self.fetch(index, now, memory);
        each(warps).for_each(|warp| self.start(self.index(core, warp), pc, now, earliest, memory));
        Ok(())
    }
}
