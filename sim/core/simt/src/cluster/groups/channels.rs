//! Whose turn it is at a channel. The channels themselves are the owner's.
//!
//! Of a group's work-items that have neither finished nor come to a barrier, the turn is with the one that has used the
//! channel least since the last barrier and, among those, has the lowest local id. So the order depends on no timing.

use warpmesh_engine::MainMemory;

use super::super::Cluster;
use super::super::execute::{Effect, Issue};
use super::super::timing::CONTROL_LATENCY;
use super::super::warp::{Request, Wait};
use crate::lanes::each;
use crate::riscv::ChannelOp;
use crate::stall::{Stall, Until};
use crate::{CoreEvent, Fault, FaultKind};

/// What became of a [`Request`].
#[derive(Clone, Debug)]
pub enum Exchange {
    /// The element has been moved, which takes until this cycle.
    Done(u64),
    /// The channel is full, or empty.
    NotYet,
    /// The request is a fault, for this reason.
    Refused(String),
}

/// One group's work-items at its channels.
#[derive(Default)]
pub(super) struct Queues {
    /// Items that wait at one.
    waiting: u32,
    /// Each channel that has been asked for since the last barrier, with each item's accesses to it.
    channels: Vec<(u32, Vec<u64>)>,
}

impl Queues {
    pub fn restart(&mut self) {
        self.channels.clear();
    }
}

impl Issue<'_> {
    /// Makes the issuing lanes wait at a channel, if they are in a work-group.
    pub fn wait_at_channel(&mut self, ChannelOp { is_write, is_blocking }: ChannelOp) -> Option<Effect> {
        let (it, resident) = (*self.it(), self.common.groups.resident(self.warp.member?.slot));
        let queues = &mut resident.queues;
        queues.waiting += self.warp.flow.group_size;
        for channel in each(self.warp.flow.group).map(|lane| self.warp.registers.get(it.rs1, lane)) {
            if queues.channels.iter().all(|known| known.0 != channel) {
                queues.channels.push((channel, vec![0; resident.group.items as usize]));
            }
        }
        self.warp.wait(|registers, lane| {
            let [channel, data] = [it.rs1, it.rs2].map(|register| registers.get(register, lane));
            Wait::Channel { request: Request { channel, data, is_write, is_blocking }, rd: it.rd }
        });
        Some(Effect::Regroup)
    }
}

impl Cluster {
    /// Notes that lanes of a group have waited or stopped, which may pass a turn on.
    pub(in super::super) fn pass_turns(&mut self, slot: usize) {
        let groups = &mut self.common.groups;
        groups.needs_service |= groups.resident(slot).queues.waiting != 0;
    }

    /// Before the cycle `now`, offers `exchange` each request whose turn it is, with its launch. After a fault, that
    /// launch must be [aborted](Self::abort) and this called again.
    pub fn serve(
        &mut self,
        now: u64,
        memory: &mut MainMemory,
        mut exchange: impl FnMut(u64, Request, &mut MainMemory) -> Exchange,
    ) -> Result<(), Box<Fault>> {
        for slot in 0..self.common.groups.slots.len() {
            if self.common.groups.slots[slot].as_ref().is_some_and(|it| it.queues.waiting != 0) {
                self.serve_group(slot, now, memory, &mut exchange)?;
            }
        }
        self.common.groups.needs_service = !self.common.groups.departures.is_empty();
        Ok(())
    }

    fn serve_group(
        &mut self,
        slot: usize,
        now: u64,
        memory: &mut MainMemory,
        exchange: &mut impl FnMut(u64, Request, &mut MainMemory) -> Exchange,
    ) -> Result<(), Box<Fault>> {
        let (resident, lanes) = (self.common.groups.resident(slot), self.common.config.lanes as usize);
        let contenders = resident.warps.iter().enumerate().flat_map(|(number, &index)| {
            let warp = &self.warps[index];
            each(warp.flow.enabled & !warp.at_barrier()).map(move |lane| number * lanes + lane)
        });
        let contenders: Vec<_> = contenders.collect();
        // When each warp's latest exchange ends.
        let mut served = vec![None; resident.warps.len()];
        for (channel, accesses) in &mut resident.queues.channels {
            while let Some(item) = contenders.iter().copied().min_by_key(|&item| accesses[item]) {
                let (warp, lane) = (&mut self.warps[resident.warps[item / lanes]], item % lanes);
                let Some((request, rd)) = warp.request(lane).filter(|it| it.0.channel == *channel) else { break };
                let done = match exchange(resident.group.launch, request, memory) {
                    Exchange::Done(cycle) => Some(cycle),
                    Exchange::NotYet if request.is_blocking => break,
                    Exchange::NotYet => None,
                    Exchange::Refused(reason) => return Err(warp.fault(FaultKind::Channel(reason), 1 << lane)),
                };
                if done.is_some() {
                    let Request { channel, is_write, .. } = request;
                    self.common.journal.record_order(|| CoreEvent::Channel {
                        site: warp.site(1 << lane),
                        channel,
                        is_write,
                    });
                    accesses[item] += 1;
                }
                warp.registers.set(rd, lane, done.is_some().into());
                warp.flow.resume(1 << lane);
                resident.queues.waiting -= 1;
                served[item / lanes] = served[item / lanes].max(done.or(Some(now)));
            }
        }

        // A warp that is running takes the lanes in after its next instruction.
        for (index, done) in resident.warps.clone().into_iter().zip(served) {
            let Some(done) = done else { continue };
            self.common.changes += 1;
            if self.warps[index].flow.group == 0 {
                self.warps[index].flow.choose();
                self.wake(index, now, Until::new(done + CONTROL_LATENCY, Stall::Channel), memory);
            }
        }
        Ok(())
    }
}
