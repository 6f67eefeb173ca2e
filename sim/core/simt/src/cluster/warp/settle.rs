//! What happens when a warp has no lane left to run: votes and shuffles, arrival at a barrier, and `tmc`.

use super::{Arrival, BARRIERS, Wait, Warp};
use crate::lanes::{Mask, each, those};
use crate::riscv::{Collective, Format};
use crate::stall::{Stall, Until};
use crate::{CoreEvent, Fault, FaultKind, Journal};

/// What a warp comes to.
#[derive(Clone, Copy)]
pub enum Settled {
    /// It has its next group, unless no lane can run.
    Regrouped,
    AtChannel,
    AtBarrier(Arrival),
    /// Its core is to perform this, and then it must settle again.
    AtMma(Format),
}

impl Warp {
    /// Forms the next group after lanes have waited or stopped.
    /// A collective's result can be used from the cycle `ready` on.
    pub fn settle(&mut self, ready: u64, journal: &mut Journal) -> Result<Settled, Box<Fault>> {
        while self.flow.runnable == 0 {
            let precedence = |lane: &usize| match self.lanes[*lane].wait {
                Wait::Channel { .. } => 0,
                Wait::Collective { .. } | Wait::Mma(_) => 1,
                Wait::Barrier(_) => 2,
                Wait::Tmc(_) => 3,
                Wait::Join => 4,
            };
            let Some(first) = each(self.flow.enabled).min_by_key(precedence) else { break };
            match self.lanes[first].wait {
                Wait::Collective { op, .. } => self.perform(op, ready, journal),
                Wait::Channel { .. } => return Ok(Settled::AtChannel),
                Wait::Mma(format) => return Ok(Settled::AtMma(format)),
                Wait::Barrier(arrival) => return self.arrive(arrival).map(Settled::AtBarrier),
                Wait::Tmc(mask) => {
                    let started = mask & self.all & !self.flow.enabled;
                    let met = self.waiting(|wait| matches!(wait, Wait::Tmc(_)));
                    journal.record_order(|| CoreEvent::Meet { site: self.site(met) });
                    self.enable(started, met, journal);
                    self.flow.resume(met & mask | started);
                    self.disable(self.flow.enabled & !mask, journal);
                }
                Wait::Join => break,
            }
        }
        self.flow.choose();
        Ok(Settled::Regrouped)
    }

    fn arrive(&self, arrival: Arrival) -> Result<Arrival, Box<Fault>> {
        for lane in each(self.flow.enabled) {
            if let Wait::Barrier(other) = self.lanes[lane].wait
                && other != arrival
            {
                let kind = match arrival.id.max(other.id) {
                    BARRIERS.. => FaultKind::BarrierKinds,
                    _ => FaultKind::BarrierMismatch([arrival.id, arrival.warps], [other.id, other.warps]),
                };
                return Err(self.fault(kind, self.waiting(|wait| wait == Wait::Barrier(other))));
            }
        }
        Ok(arrival)
    }

    pub fn at_barrier(&self) -> Mask {
        self.waiting(|wait| matches!(wait, Wait::Barrier(_)))
    }

    pub fn leave_barrier(&mut self) {
        self.flow.resume(self.at_barrier());
        self.flow.choose();
    }

    fn perform(&mut self, collective: Collective, ready: u64, journal: &mut Journal) {
        let members = self.waiting(|wait| matches!(wait, Wait::Collective { op, .. } if op == collective));
        let operands = |lane: usize| match self.lanes[lane].wait {
            Wait::Collective { rd, value, control, .. } => (rd, value, control),
            _ => unreachable!("only members are asked"),
        };
        let ayes = those(members, |lane| operands(lane).1 & 1 != 0);
        for lane in each(members) {
            let (rd, _, control) = operands(lane);
            let result = result_of(collective, [members, ayes], lane, control, |lane| operands(lane).1);
            self.registers.set(rd, lane, result);
            self.scoreboard.written(rd, Until::new(ready, Stall::Arithmetic));
        }
        journal.record_order(|| CoreEvent::Meet { site: self.site(members) });
        self.flow.resume(members);
    }
}

/// The result in one of the `members`, each of which has brought a `value`. Those of the `ayes` are odd.
fn result_of(
    op: Collective,
    [members, ayes]: [Mask; 2],
    lane: usize,
    control: u32,
    value: impl Fn(usize) -> u32,
) -> u32 {
    match op {
        Collective::VoteAll => (ayes == members).into(),
        Collective::VoteAny => (ayes != 0).into(),
        Collective::VoteUniform => [0, members].contains(&ayes).into(),
        Collective::Ballot => ayes,
        shuffle => value(
            shuffle_source(shuffle, lane as u32, control)
                .filter(|&source| members.unbounded_shr(source) & 1 != 0)
                .map_or(lane, |source| source as usize),
        ),
    }
}

/// The lane that `lane` reads in a shuffle, unless that is outside its segment.
fn shuffle_source(shuffle: Collective, lane: u32, control: u32) -> Option<u32> {
    let [offset, clamp, segment] = [0, 6, 12].map(|low| control >> low & 0x3F);
    let first = lane & segment;
    let source = match shuffle {
        Collective::ShuffleUp => lane.checked_sub(offset)?,
        Collective::ShuffleDown => lane + offset,
        Collective::ShuffleButterfly => lane ^ offset,
        _ => first | offset & !segment,
    };
    (first..=first | clamp & !segment).contains(&source).then_some(source)
}
