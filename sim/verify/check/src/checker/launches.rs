//! Kernels that are launched in work-groups: whose work-items each warp holds, and what they own.
//!
//! Main memory has no value until the host or a kernel writes it, and a group's local memory has none when the group
//! starts. A launch comes after those that had ended when it was made.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use warpmesh_isa::map::launch::METADATA_BYTES;
use warpmesh_machine::{CoreEvent, Event, Launch, Program, Site};

use super::Checker;
use crate::clock::{Clock, Pool};
use crate::layout::{Area, Owned};
use crate::origins::Role;
use crate::shadow::{Cell, PAGE_BYTES, Stamp, pages, words};

/// Groups that each warp remembers, to name the work-item behind an earlier access.
const KEPT_TENANTS: usize = 1 << 10;

pub struct Launches {
    /// The programs that have been launched.
    pub programs: Vec<Program>,
    /// The launches that are going, each with what its warps knew when they left it.
    going: HashMap<u64, (Rc<Launched>, Pool)>,
    /// What those that have ended did.
    past: Clock,
    /// By warp, the latest last.
    residents: Vec<VecDeque<Resident>>,
    /// Warps whose latest resident has not been counted among those that left.
    is_let: Vec<bool>,
}

pub struct Launched {
    pub id: u64,
    pub launch: Launch,
    program: usize,
    owned: Rc<Owned>,
    /// What its work-items know when they start.
    past: Clock,
}

/// A warp's part in one group.
pub struct Resident {
    pub launched: Rc<Launched>,
    pub group: [u32; 3],
    /// The warp's number within the group.
    pub number: u32,
    /// The address of the group's local memory, as this crate counts shared memory.
    pub local: u32,
    /// Its threads' first time.
    born: u32,
}

impl Launches {
    pub fn new(warps: u32, blank: &Clock) -> Self {
        let (residents, is_let) = (0..warps).map(|_| (VecDeque::new(), false)).unzip();
        Self { programs: Vec::new(), going: HashMap::default(), past: blank.clone(), residents, is_let }
    }
}

impl Checker<'_> {
    /// Whose access a stamp is, if it is a work-item's that is still remembered.
    pub(super) fn resident_behind(&self, stamp: Stamp) -> Option<&Resident> {
        let residents = self.launches.residents.get((stamp.agent() / self.config.lanes) as usize)?;
        residents.iter().rfind(|it| it.born <= stamp.time())
    }

    /// Takes on the program and the memory of the launch that a site is in, if it is in one.
    #[inline]
    pub(super) fn enter_launch(&mut self, site: &Site) {
        if let Some(Resident { launched, .. }) = self.launches.residents[self.order.warp(site)].back() {
            self.origins.program = launched.program;
            self.layout.owned = launched.owned.clone();
        }
    }

    pub(super) fn follow_host(&mut self, event: &Event<'_>) {
        match *event {
            Event::Filled { start, end } => self.paint(start..end, Stamp::NONE),
            Event::Discarded { start, end } => self.paint(start..end, Stamp::UNWRITTEN),
            Event::Launched { id, launch } => self.begin_launch(id.0, launch),
            Event::Ended { id } => {
                let is_its = |it: &Resident| it.launched.id == id.0;
                for warp in 0..self.launches.residents.len() {
                    if self.launches.residents[warp].back().is_some_and(is_its) {
                        self.retire_warp(warp);
                    }
                }
                if let Some((_, left)) = self.launches.going.remove(&id.0) {
                    self.launches.past.join(&left.clock);
                }
            }
            _ => {}
        }
    }

    fn begin_launch(&mut self, id: u64, launch: &Launch) {
        let Launches { programs, going, past, .. } = &mut self.launches;
        let program = programs.iter().position(|it| it.is(&launch.program)).unwrap_or_else(|| {
            programs.push(launch.program.clone());
            programs.len() - 1
        });
        let buffers = launch.buffers.iter().map(|(name, bytes)| Area::named(format!("`{name}`"), bytes));
        let own = [
            ("the kernel's arguments", &launch.arguments),
            ("the `printf` buffer", &launch.print),
            ("the launch's metadata", &(launch.metadata..launch.metadata + METADATA_BYTES)),
        ];
        let image = launch.program.image().map(|it| Area::filled(it.start, it.len() as u32));
        let areas = buffers.chain(own.map(|(name, bytes)| Area::named(name.into(), bytes))).chain(image).collect();
        let launched = Launched { id, launch: launch.clone(), program, owned: Owned::new(areas), past: past.clone() };
        going.insert(id, (launched.into(), Pool::new(past)));
    }

    /// Adds what a warp has done to the launch that it leaves.
    fn retire_warp(&mut self, warp: usize) {
        let Launches { going, residents, is_let, .. } = &mut self.launches;
        if std::mem::take(&mut is_let[warp])
            && let Some((_, left)) = residents[warp].back().and_then(|it| going.get_mut(&it.launched.id))
        {
            self.order.retire_warp(warp, left);
        }
    }

    pub(super) fn follow_group(&mut self, event: &CoreEvent) {
        match *event {
            CoreEvent::Dispatch { site, launch, group, slot, number, local } => {
                let warp = self.order.warp(&site);
                self.retire_warp(warp);
                let Some((launched, _)) = self.launches.going.get(&launch) else { return };
                let (launched, local) = (launched.clone(), local + self.cluster(&site) * self.layout.cluster_stride);
                if number == 0 {
                    self.paint(local..local + launched.launch.local.len() as u32, Stamp::UNWRITTEN);
                }
                let born = self.order.admit(&site, slot, &launched.past);
                let residents = &mut self.launches.residents[warp];
                residents.drain(..(residents.len() + 1).saturating_sub(KEPT_TENANTS));
                residents.push_back(Resident { launched, group, number, local, born });
                self.launches.is_let[warp] = true;
            }
            CoreEvent::Channel { site, channel, is_write: true } => {
                let thread = self.order.leader(&site);
                self.order.complete(thread);
                let (view, origin) = (&self.order.threads[thread].view, self.origins.number(&site, Role::Control));
                self.order.release(channel, Stamp::new(view.me, view.now, origin));
            }
            CoreEvent::Channel { site, channel, is_write: false } => {
                self.order.acquire(channel, self.order.leader(&site))
            }
            _ => {}
        }
    }

    /// Forgets all accesses to some bytes.
    fn paint(&mut self, bytes: Range<u32>, write: Stamp) {
        for part in pages(bytes) {
            if part.len() == PAGE_BYTES as usize && self.shadow.find(part.start).is_none() {
                self.shadow.mark_filled(part.start, write != Stamp::UNWRITTEN);
                continue;
            }
            self.shadow.page(part.start, |first| self.layout.page(first));
            for (address, length) in words(part.start, part.len() as u32) {
                self.shadow.cells(address, length).fill(Cell::written(write));
            }
        }
    }
}
