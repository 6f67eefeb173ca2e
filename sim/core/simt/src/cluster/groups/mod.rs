//! Work-groups: the warps and the local memory that each one holds, and its barrier.
//!
//! A cluster that is [made for them](Cluster::for_groups) starts with no warp running and never ends. Between two of
//! its cycles, its owner starts groups, collects those that have ended, and serves their channels.

mod channels;

use std::ops::Range;

use warpmesh_engine::MainMemory;
use warpmesh_isa::Config;
use warpmesh_isa::map::launch::csr;
use warpmesh_isa::map::{SHARED_BASE, SHARED_LINE_BYTES};

pub use self::channels::Exchange;
use super::Cluster;
use super::barrier::{Arrival, BARRIERS};
use super::execute::Issue;
use super::warp::{Member, Warp, Window};
use crate::Stack;
use crate::lanes::Mask;
use crate::stall::{Stall, Until};
use crate::{Activity, CoreEvent, Processor, Site};

/// One work-group of a launch.
#[derive(Clone, Debug)]
pub struct Group {
    /// The owner's number for the launch.
    pub launch: u64,
    /// Its id along each dimension.
    pub id: [u32; 3],
    /// Its work-items.
    pub items: u32,
    /// Where they start.
    pub entry: u32,
    /// The address of the launch's metadata block.
    pub metadata: u32,
    /// The part of the local window that stands for its local memory. It starts on a word.
    pub local: Range<u32>,
}

/// What a work-group leaves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Departure {
    /// Its launch.
    pub launch: u64,
    /// The cycle after its last instruction.
    pub cycle: u64,
    /// Its instructions, summed over lanes.
    pub thread_instructions: u64,
    /// It left its PRINT CSR non-zero.
    pub has_printed: bool,
}

#[derive(Default)]
pub(super) struct Groups {
    /// One for each warp, or none in a bare-metal run.
    slots: Vec<Option<Resident>>,
    departures: Vec<Departure>,
    /// A group has ended, or a channel's turn may have come, since the owner last served the cluster.
    needs_service: bool,
    /// The cluster stops after such a cycle. One of several must finish its round instead.
    is_alone: bool,
}

struct Resident {
    group: Group,
    /// Indices in the cluster, in order of local id.
    warps: Vec<usize>,
    /// Offsets in shared memory.
    shared: Range<u32>,
    /// Warps that have not stopped, and those of them that are at the barrier.
    unstopped: usize,
    arrived: Vec<usize>,
    print: u32,
    /// What its warps had issued before it came, summed over lanes.
    earlier_instructions: u64,
    queues: channels::Queues,
}

impl Groups {
    #[inline(always)]
    pub fn are_in_use(&self) -> bool {
        !self.slots.is_empty()
    }

    #[inline(always)]
    pub fn interrupt(&self) -> bool {
        self.needs_service & self.is_alone
    }

    fn resident(&mut self, slot: usize) -> &mut Resident {
        self.slots[slot].as_mut().expect("a member's group is resident")
    }
}

impl Cluster {
    /// One of a machine's clusters, for work-groups. Fails as [`Self::numbered`] does.
    pub fn for_groups(config: &Config, cluster: u32) -> Result<Self, String> {
        let mut this = Self::numbered(config, cluster, 0)?;
        let slots = this.warps.iter().map(|_| None).collect();
        (this.entry, this.common.groups) =
            (None, Groups { slots, is_alone: config.clusters == 1, ..Groups::default() });
        Ok(this)
    }

    /// Whether, left to itself, it would do nothing more, and has nothing to tell.
    pub fn is_still(&self) -> bool {
        self.runnable_warps == 0 && self.common.port.is_idle() && !self.common.groups.needs_service
    }

    fn residents(&self) -> impl Iterator<Item = &Resident> + Clone {
        self.common.groups.slots.iter().flatten()
    }

    /// The warps that are free, if they and the free local memory are enough for `group`.
    pub fn room_for(&self, group: &Group) -> Option<usize> {
        let free = self.warps.len() - self.residents().map(|it| it.warps.len()).sum::<usize>();
        let fits = free >= group.items.div_ceil(self.common.config.lanes) as usize;
        (fits && self.free_shared(group).is_some()).then_some(free)
    }

    /// The lowest free stretch of shared memory that holds a group's local memory.
    fn free_shared(&self, group: &Group) -> Option<Range<u32>> {
        let taken = self.residents().map(|it| &it.shared).filter(|it| !it.is_empty());
        let starts = taken.clone().map(|it| it.end.next_multiple_of(SHARED_LINE_BYTES)).chain([0]);
        starts
            .map(|start| start..start + group.local.len() as u32)
            .filter(|new| new.end <= self.common.config.scratchpad_bytes())
            .filter(|new| taken.clone().all(|old| old.end <= new.start || new.end <= old.start))
            .min_by_key(|new| new.start)
    }

    /// Starts a group that there is [room for](Self::room_for), before the cycle `now`.
    pub fn dispatch(&mut self, group: Group, now: u64, memory: &MainMemory) {
        let Config { lanes, timing, .. } = self.common.config;
        let shared = self.free_shared(&group).expect("there is room");
        let slot = self.common.groups.slots.iter().position(Option::is_none).expect("there is room");
        let window =
            Window { start: group.local.start, bytes: shared.len() as u32, shared: SHARED_BASE + shared.start };
        let mut warps = Vec::new();
        for number in 0..group.items.div_ceil(lanes) {
            let index = self.free_warp();
            let warp = &mut self.warps[index];
            (warp.member, warp.window) = (Some(Member { slot, number }), window);
            warp.start(group.entry, Mask::MAX >> (Mask::BITS - lanes.min(group.items - number * lanes)));
            (0..lanes as usize).for_each(|lane| *warp.registers.fcsr(lane) = 0);
            self.common.journal.record_if(
                |it| it.order || it.calls,
                || CoreEvent::Dispatch {
                    site: warp.site(warp.flow.enabled),
                    launch: group.launch,
                    group: group.id,
                    slot: slot as u32,
                    number,
                    local: window.shared,
                },
            );
            self.set_active(index, true);
            self.wake(index, now, Until::new(now + u64::from(timing.barrier_latency), Stall::Stopped), memory);
            warps.push(index);
        }
        self.common.groups.slots[slot] = Some(Resident {
            group,
            shared,
            unstopped: warps.len(),
            arrived: Vec::new(),
            print: 0,
            earlier_instructions: self.thread_instructions(&warps),
            queues: Default::default(),
            warps,
        });
    }

    /// The lowest free warp of the core that has most of them.
    fn free_warp(&self) -> usize {
        let free = |warps: &&[Warp]| warps.iter().filter(|warp| warp.member.is_none()).count();
        let core = self.warps.chunks(self.common.config.warps as usize).rev().max_by_key(free);
        core.and_then(|warps| warps.iter().find(|warp| warp.member.is_none())).expect("there is room").index
    }

    fn thread_instructions(&self, warps: &[usize]) -> u64 {
        warps.iter().map(|&index| self.warps[index].counts.instructions.total()).sum()
    }

    /// The groups that have ended since the last call.
    pub fn departures(&mut self) -> Vec<Departure> {
        std::mem::take(&mut self.common.groups.departures)
    }

    /// The group that a site's warp is in, and the linear local id of the site's lowest lane.
    pub fn item_at(&self, site: &Site) -> Option<(&Group, u32)> {
        let Config { cores, lanes, .. } = self.common.config;
        let member = self.warps[self.index((site.core % cores) as usize, site.warp as usize)].member?;
        Some((
            &self.common.groups.slots[member.slot].as_ref()?.group,
            member.number * lanes + site.lanes.trailing_zeros(),
        ))
    }

    /// [`Processor::threads`], for one launch's work-items that have not finished.
    pub fn threads_of(&self, launch: u64) -> Vec<(Site, Activity)> {
        let is_its = |site: &Site| self.item_at(site).is_some_and(|(group, _)| group.launch == launch);
        self.threads().into_iter().filter(|(site, activity)| *activity != Activity::Stopped && is_its(site)).collect()
    }

    /// Ends a launch's groups wherever they are, before the cycle `now`. That puts the cluster right after their fault.
    pub fn abort(&mut self, launch: u64, now: u64) {
        for slot in 0..self.common.groups.slots.len() {
            let Some(resident) = self.common.groups.slots[slot].as_ref().filter(|it| it.group.launch == launch) else {
                continue;
            };
            for index in resident.warps.clone() {
                self.warps[index].halt(now, &mut self.common.journal);
                self.common.barriers.forget(self.warps[index].home, self.warps[index].number);
                self.set_active(index, false);
            }
            self.depart(slot, now);
        }
        self.common.changes += 1;
        self.common.port.forget_instruction();
        self.runnable_warps = self.warps.iter().filter(|warp| warp.flow.runnable != 0).count();
        self.wheels.iter_mut().for_each(|wheel| wheel.rebuild(now, &self.warps[wheel.warps.clone()]));
    }

    fn depart(&mut self, slot: usize, cycle: u64) {
        let Some(Resident { group, warps, print, earlier_instructions, .. }) = self.common.groups.slots[slot].take()
        else {
            return;
        };
        warps.iter().for_each(|&index| self.warps[index].member = None);
        let thread_instructions = self.thread_instructions(&warps) - earlier_instructions;
        let groups = &mut self.common.groups;
        groups.departures.push(Departure { launch: group.launch, cycle, thread_instructions, has_printed: print != 0 });
        groups.needs_service = true;
    }

    /// Follows the stop of a group's warp or, with `arrived`, its arrival at the group's barrier.
    pub(super) fn gather_group(&mut self, slot: usize, arrived: Option<usize>, now: u64, memory: &MainMemory) {
        let resident = self.common.groups.resident(slot);
        match arrived {
            Some(index) => resident.arrived.push(index),
            None => resident.unstopped -= 1,
        }
        if resident.unstopped == 0 {
            self.depart(slot, now + 1);
        } else if resident.arrived.len() == resident.unstopped {
            resident.queues.restart();
            for index in std::mem::take(&mut resident.arrived) {
                self.release(index, BARRIERS + slot as u32, now, memory);
            }
        }
    }
}

impl Issue<'_> {
    /// What `wgbar` waits for, if the warp is in a group. Groups' barriers are numbered on from the cluster's.
    pub fn group_barrier(&self) -> Option<Arrival> {
        self.warp.member.map(|member| Arrival { id: BARRIERS + member.slot as u32, warps: 0 })
    }

    /// The group's PRINT CSR.
    pub fn print_flag(&mut self) -> Option<&mut u32> {
        self.warp.member.map(|member| &mut self.common.groups.resident(member.slot).print)
    }

    /// One of the CSRs that the dispatcher sets.
    pub fn group_csr(&mut self, number: u32) -> u32 {
        let Some(member) = self.warp.member else { return 0 };
        let (lanes, stack) = (self.common.config.lanes, Stack::of_thread(&self.common.config, self.thread(0)).top);
        let resident = self.common.groups.resident(member.slot);
        match number {
            csr::TID => member.number * lanes,
            csr::NUMW => resident.warps.len() as u32,
            csr::NUMT => lanes,
            csr::KNL => resident.group.metadata,
            csr::WGID => member.slot as u32,
            csr::WID => member.number,
            csr::LDS => self.warp.window.shared,
            csr::PDS => stack,
            csr::PRINT => resident.print,
            _ => resident.group.id[(number - csr::GID_X) as usize],
        }
    }
}
