//! The cores' loads, stores and atomics.
//!
//! An atomic load or store compiles to a plain one. So a pair of accesses that nothing orders is let pass if the code
//! around them shows that they are how the program synchronises, and then the read learns what the write released.

use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};
use warpmesh_simt::{AccessKind, LoadIdiom, Operands, PerLane, Site};

use super::Checker;
use crate::defect::Defect;
use crate::layout::Stray;
use crate::order::{Fenced, members};
use crate::origins::{OriginId, Role};
use crate::shadow::{Cell, Stamp, WORD_BYTES, words};

/// One warp instruction.
pub struct Access<'a> {
    pub site: &'a Site,
    pub kind: AccessKind,
    pub bytes: u32,
    pub release: bool,
    /// What the lowest lane stores.
    pub value: u32,
    /// The lanes that store what the lane before them does.
    pub repeats: u32,
    pub addresses: &'a PerLane,
    pub registers: Operands,
}

impl Access<'_> {
    /// The lanes that only make the store of the lane before them again.
    fn duplicate_lanes(&self) -> u32 {
        let pairs = members(self.site.lanes).zip(members(self.site.lanes).skip(1));
        let alike = pairs.filter(|&(before, lane)| self.addresses[before as usize] == self.addresses[lane as usize]);
        alike.fold(0, |set, (_, lane)| set | 1 << lane) & self.repeats
    }

    /// Whether an access to the print buffer could be part of printing.
    fn may_print(&self) -> bool {
        let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let text = &self.value.to_le_bytes()[..self.bytes as usize - 1];
        self.bytes == 1 || self.kind == AccessKind::Store && text.iter().all(is_text)
    }
}

impl Checker<'_> {
    pub(super) fn access(&mut self, access: &Access) {
        let &Access { site, kind, bytes, .. } = access;
        let (first, leader) = (self.order.lane_0(site), self.order.leader(site));
        let duplicate_lanes = if access.repeats == 0 { 0 } else { access.duplicate_lanes() };
        let (role, lanes) = match kind {
            AccessKind::Load => (Role::Read, site.lanes),
            AccessKind::Store => {
                (self.store_role(site, access.addresses[leader - first]), site.lanes & !duplicate_lanes)
            }
            AccessKind::LoadReserved => (Role::AtomicRead, site.lanes),
            AccessKind::StoreConditional { succeeded } => (Role::AtomicWrite, succeeded),
            AccessKind::Amo => (Role::AtomicWrite, site.lanes),
        };
        if role.writes() {
            self.note_value(site, access.addresses[leader - first], access.value);
        }
        let origin = self.origins.number(site, role);
        let (is_device, shared_offset) = (self.is_device(), self.cluster(site) * self.layout.cluster_stride);
        // The C library reads the last word of a string whole, and an atomic on a byte takes the byte's whole word.
        let needed = if kind == AccessKind::Store || is_device { bytes } else { 1 };
        let (warp, immediate, mut strays) = (self.order.warp(site), self.pointers.immediate(site.pc), 0);
        for thread in self.order.group(&Site { lanes, ..*site }) {
            let mut address = access.addresses[thread - first];
            // Nobody else may use a work-item's private memory, and the next on its thread takes it over.
            let is_private = is_device && self.layout.stacks[thread].range.contains(&address);
            if is_private || !(RAM_BASE..self.layout.print_buffer.end).contains(&address) {
                continue;
            }
            let is_printed = address >= self.layout.print_buffer.start;
            address += if address >= SHARED_BASE { shared_offset } else { 0 };
            if self.pointers.allocator == Some(thread) {
                // Only the tags of what it saves in its stack, and of the block that it gives out, are of interest.
                if !self.layout.heap.contains(&address) {
                    self.shadow.page(address, |first| self.layout.page(first));
                }
                continue;
            }
            let me = &self.order.threads[thread];
            let stamp = Stamp::new(me.view.me, me.view.now, origin);
            let follows = |earlier, wrote| self.order.follows(me, earlier, wrote);

            let (lane, all) = ((thread - first) as u32, address..address + bytes);
            let tag = self.pointers.get(warp, access.registers.rs1, lane).plus(immediate);
            let outside = self.objects.judge(stamp, tag, all.clone(), needed);
            let outside = outside.or_else(|| role.writes().then(|| self.objects.judge_write(stamp, all))?);
            if let Some((defect, at)) = outside {
                // A race with whatever else is there would only be a consequence.
                self.report(defect, at);
                strays |= 1 << lane;
                continue;
            }
            let mut stray = None;
            let is_owned = self.shadow.find(address).map(|page| page.is_owned);
            if is_owned != Some(true) && !self.layout.is_shared(address) {
                let why = match is_printed {
                    true => (!access.may_print()).then_some(Stray::PastShared),
                    false => self.layout.judge(thread, address..address + needed),
                };
                stray = why.map(|why| (Defect::Stray(stamp, why), address));
            }
            if is_owned.is_none() {
                if let Some((defect, at)) = stray.filter(|_| !self.shadow.admits_stray_page()) {
                    self.report(defect, at);
                    continue;
                }
                self.shadow.page(address, |first| self.layout.page(first));
            }

            // The commonest case by far: bytes that have a value, are no lock or flag, and draw no finding.
            let ordinary = |cell: &mut Cell| {
                let has_data = cell.write == Stamp::NONE
                    || cell.write.time() != 0 && self.origins.role(cell.write.origin()) != Role::AtomicWrite;
                match role {
                    _ if !follows(cell.write, true) => return false,
                    Role::Read if has_data => cell.note_read(stamp, |old| follows(old, false)),
                    Role::Write if cell.reads.iter().all(|it| follows(*it, false)) => {
                        *cell = Cell::written(stamp);
                    }
                    _ => return false,
                }
                true
            };
            let mut parts = words(address, bytes);
            if stray.is_some() || !parts.all(|(at, bytes)| self.shadow.cells(at, bytes).iter_mut().all(ordinary)) {
                self.access_in_full(access, stamp, address, stray);
            }
        }
        if self.pointers.is_on() {
            self.move_tags(access, strays);
        }
        if duplicate_lanes != 0 {
            self.order.meet(site);
        }
    }

    /// A store to the thread's own stack may be the compiler's, between a fence and the store that it belongs to.
    fn store_role(&mut self, site: &Site, address: u32) -> Role {
        let leader = self.order.leader(site);
        let fenced = self.order.threads[leader].fenced;
        if fenced == Fenced::No || self.layout.stacks[leader].range.contains(&address) {
            return Role::Write;
        }
        self.order.group(site).for_each(|thread| self.order.threads[thread].fenced = Fenced::No);
        if fenced == Fenced::ForStore { Role::AtomicWrite } else { Role::FencedWrite }
    }

    /// Notices a store that moves the end of the heap, or that gives away an address in the thread's stack.
    #[inline]
    fn note_value(&mut self, site: &Site, address: u32, value: u32) {
        if Some(address) == self.layout.heap_break {
            let old = std::mem::replace(&mut self.layout.heap.end, value);
            if self.pointers.allocator == Some(self.order.leader(site)) && old < value {
                self.objects.add_arena(old..value);
            }
        }
        let stack = &self.layout.stacks[self.order.leader(site)].range;
        if stack.contains(&value) && !stack.contains(&address) {
            self.order.group(site).for_each(|thread| self.layout.stacks[thread].is_lent = true);
        }
    }

    #[inline(never)]
    fn access_in_full(&mut self, access: &Access, stamp: Stamp, address: u32, mut defect: Option<(Defect, u32)>) {
        let (thread, word) = (stamp.agent() as usize, address - address % WORD_BYTES);
        let role = self.origins.role(stamp.origin());
        let mut race = None;
        for (part, length) in words(address, access.bytes) {
            let mut cells = [Cell::default(); WORD_BYTES as usize];
            let old = self.shadow.cells(part, length);
            let count = old.len();
            cells[..count].copy_from_slice(old);
            for (cell, at) in cells[..count].iter_mut().zip(part..) {
                if cell.write == Stamp::UNWRITTEN && (!role.writes() || access.kind == AccessKind::Amo) {
                    defect = defect.or(Some((Defect::Unwritten(stamp), at)));
                }
                let rival = match role.writes() {
                    true => self.write_cell(access.site, cell, stamp, word),
                    false => self.read_cell(access.site, cell, stamp, word),
                };
                race = race.or(rival.map(|rival| (Defect::Race(rival, stamp), at)));
            }
            self.shadow.cells(part, length).copy_from_slice(&cells[..count]);
        }
        [defect, race].into_iter().flatten().for_each(|(defect, at)| self.report(defect, at));

        if role == Role::AtomicWrite {
            if access.kind != AccessKind::Store {
                self.order.acquire(word, thread);
            }
            if access.release {
                self.order.complete(thread);
            }
            self.order.release(word, Stamp::new(stamp.agent(), self.order.threads[thread].view.now, stamp.origin()));
        }
    }

    /// Lanes that issue an instruction together are in step, so what one knows of other warps and the unit serves all.
    fn is_ordered(&self, site: &Site, earlier: Stamp, wrote: bool, later: Stamp) -> bool {
        let threads = &self.order.threads;
        let follows = |thread: usize| self.order.follows(&threads[thread], earlier, wrote);
        let thread = later.agent() as usize;
        follows(thread) || !threads[thread].view.shares_warp(earlier.agent()) && self.order.group(site).any(follows)
    }

    /// Whether a core's read and a core's write are the two ends of a lock or a flag.
    fn synchronize(&self, read: OriginId, write: OriginId) -> bool {
        let least = if self.origins.role(write) == Role::Write { LoadIdiom::Certain } else { LoadIdiom::Possible };
        let program = self.program(self.origins.program_of(read));
        self.origins.idiom(read, program) >= least
    }

    /// Returns the write that the read races with.
    fn read_cell(&mut self, site: &Site, cell: &mut Cell, read: Stamp, word: u32) -> Option<Stamp> {
        let (write, thread) = (cell.write, read.agent() as usize);
        let is_atomic = self.origins.role(write.origin()) == Role::AtomicWrite;
        let is_ordered = self.is_ordered(site, write, true, read);
        let is_signal = (is_atomic || !is_ordered && !self.order.is_unit(write.agent()))
            && self.synchronize(read.origin(), write.origin());
        if is_signal {
            if !is_atomic {
                self.order.release(word, write);
            }
            self.order.acquire(word, thread);
            cell.write = if is_ordered { write } else { Stamp::SEEN };
        }
        cell.note_read(read, |old| self.order.follows(&self.order.threads[thread], old, false));
        (!is_ordered && !is_signal).then_some(write)
    }

    /// Returns an access that the write races with.
    fn write_cell(&mut self, site: &Site, cell: &mut Cell, write: Stamp, word: u32) -> Option<Stamp> {
        let old = std::mem::replace(cell, Cell::written(write));
        let mut rival = None;
        if !self.is_ordered(site, old.write, true, write) {
            match [old.write, write].map(|it| self.origins.role(it.origin())) {
                [Role::FencedWrite, Role::AtomicWrite] => self.order.release(word, old.write),
                [Role::AtomicWrite, Role::AtomicWrite | Role::FencedWrite] => {}
                _ => rival = Some(old.write),
            }
        }
        rival.or_else(|| {
            old.reads.into_iter().find(|&read| {
                !self.is_ordered(site, read, false, write)
                    && (self.order.is_unit(read.agent()) || !self.synchronize(read.origin(), write.origin()))
            })
        })
    }
}
