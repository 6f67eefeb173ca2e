//! Follows each pointer from the variable or heap block that it came from, through registers and memory.
//!
//! A pointer to a variable starts at an instruction or a word with a relocation. One to a block starts in
//! `runtime/heap.c`, which stores what it does in variables that are watched here.

use warpmesh_isa::Config;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE, register};
use warpmesh_machine::{Program, References};
use warpmesh_simt::{AccessKind, Operands, Operation, PerLane};

use super::Checker;
use super::accesses::Access;
use crate::layout::Area;
use crate::objects::Objects;
use crate::order::members;
use crate::origins::Role;
use crate::shadow::{Stamp, WORD_BYTES};
use crate::tag::{ObjectId, Tag};

const REGISTERS: usize = 32;

/// Instructions start at multiples of this.
const PARCEL_BYTES: u32 = 2;

/// What a store to one of the allocator's variables says.
#[derive(Clone, Copy)]
enum HeapEvent {
    Busy,
    Argument,
    Bytes,
    Allocated,
    Freed,
}

const NOTICES: [(&str, HeapEvent); 5] = [
    ("wm_heap_busy", HeapEvent::Busy),
    ("wm_heap_argument", HeapEvent::Argument),
    ("wm_heap_bytes", HeapEvent::Bytes),
    ("wm_heap_allocated", HeapEvent::Allocated),
    ("wm_heap_freed", HeapEvent::Freed),
];

/// The tags of all integer registers. The default follows nothing.
#[derive(Default)]
pub struct Pointers {
    lanes: usize,
    /// By warp and register: the lanes that have a tag.
    tagged: Vec<u32>,
    /// By warp, register and lane.
    tags: Vec<Tag>,
    /// For each parcel of code, the variable that its instruction names, or 0.
    named: Vec<ObjectId>,
    notices: Vec<(u32, HeapEvent)>,
    /// The thread that is in the allocator, whose accesses are trusted.
    pub allocator: Option<usize>,
    /// The size of the block that it is about to give out.
    asked: u32,
}

impl Pointers {
    fn new(config: &Config, program: &Program, references: &References) -> Self {
        let (rows, lanes) =
            ((config.clusters * config.cores * config.warps) as usize * REGISTERS, config.lanes as usize);
        let mut named = vec![0; references.in_code.iter().map(|it| parcel(it.0) + 1).max().unwrap_or(0)];
        references.in_code.iter().for_each(|&(pc, index)| named[parcel(pc)] = Objects::variable(index));
        let notices = NOTICES.iter().filter_map(|&(name, it)| Some((program.symbol(name).ok()?.address, it))).collect();
        Self { lanes, tagged: vec![0; rows], tags: vec![Tag::NONE; rows * lanes], named, notices, ..Self::default() }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        !self.tagged.is_empty()
    }

    /// The tag of an instruction's immediate.
    #[inline]
    pub fn immediate(&self, pc: u32) -> Tag {
        Tag::of(self.named.get(parcel(pc)).copied().unwrap_or(0))
    }

    #[inline]
    pub fn get(&self, warp: usize, register: u8, lane: u32) -> Tag {
        let row = warp * REGISTERS + usize::from(register);
        match self.tagged.get(row) {
            Some(lanes) if lanes >> lane & 1 != 0 => self.tags[row * self.lanes + lane as usize],
            _ => Tag::NONE,
        }
    }

    #[inline]
    fn set(&mut self, warp: usize, register: u8, lane: u32, tag: Tag) {
        let row = warp * REGISTERS + usize::from(register);
        self.tagged[row] = self.tagged[row] & !(1 << lane) | u32::from(tag != Tag::NONE && register != 0) << lane;
        self.tags[row * self.lanes + lane as usize] = tag;
    }

    #[inline]
    pub fn compute(
        &mut self,
        warp: usize,
        [pc, lanes]: [u32; 2],
        operation: Operation,
        of: Operands,
        values: &PerLane,
    ) {
        if !self.is_on() {
            return;
        }
        let (immediate, row) = (self.immediate(pc), |register| warp * REGISTERS + usize::from(register));
        let sources = self.tagged[row(of.rs1)] | self.tagged[row(of.rs2)];
        let tagged = if immediate == Tag::NONE { lanes & sources } else { lanes };
        self.tagged[row(of.rd)] &= tagged | !lanes;
        for lane in members(tagged) {
            let sources = [self.get(warp, of.rs1, lane), self.get(warp, of.rs2, lane).plus(immediate)];
            self.set(warp, of.rd, lane, Tag::after(operation, sources, of.rs1 == 0, values[lane as usize]));
        }
    }
}

fn parcel(pc: u32) -> usize {
    (pc.wrapping_sub(RAM_BASE) / PARCEL_BYTES) as usize
}

impl Checker<'_> {
    /// Starts to follow a program's pointers. Those that the host has overwritten point to nothing that is known.
    pub(super) fn follow_pointers(&mut self, program: &Program, references: &References, given: &[Area]) {
        self.pointers = Pointers::new(&self.config, program, references);
        self.objects = Objects::new(program, references);
        for &(address, index) in &references.in_data {
            if address.is_multiple_of(WORD_BYTES) && !given.iter().any(|it| it.is_filled && it.range.contains(&address))
            {
                let page = self.shadow.page(address, |first| self.layout.page(first));
                page.set_tag(address, WORD_BYTES, Tag::of(Objects::variable(index)));
            }
        }
    }

    /// Moves tags between registers and memory, after the access has been judged. `strays` are the lanes at fault.
    pub(super) fn move_tags(&mut self, access: &Access, strays: u32) {
        let &Access { site, kind, bytes, registers: Operands { rd, rs2, .. }, .. } = access;
        let (warp, first, cluster) = (self.order.warp(site), self.order.lane_0(site), self.cluster(site));
        let (reads, writes) = match kind {
            AccessKind::Load | AccessKind::LoadReserved if rd == 0 => return,
            AccessKind::Load | AccessKind::LoadReserved => (true, 0),
            AccessKind::Store => (false, site.lanes),
            AccessKind::StoreConditional { succeeded } => (false, succeeded),
            AccessKind::Amo => (true, site.lanes),
        };
        for lane in members(site.lanes) {
            let (address, thread) = (access.addresses[lane as usize], first + lane as usize);
            let is_word = bytes >= WORD_BYTES && address.is_multiple_of(WORD_BYTES);
            let mut stored = if is_word { self.pointers.get(warp, rs2, lane) } else { Tag::NONE };
            let mut loaded = Tag::NONE;
            if (RAM_BASE..self.layout.shared.end).contains(&address) {
                if kind == AccessKind::Store {
                    stored = self.watch_allocator(access, thread, address, stored, strays >> lane & 1 != 0);
                }
                let address = address + if address >= SHARED_BASE { cluster * self.layout.cluster_stride } else { 0 };
                if let Some(page) = self.shadow.find(address) {
                    loaded = if reads && is_word { page.tag(address) } else { Tag::NONE };
                    if writes >> lane & 1 != 0 {
                        let is_mixed = kind == AccessKind::Amo && [loaded, stored] != [Tag::NONE; 2];
                        page.set_tag(address, bytes, if is_mixed { Tag::UNKNOWN } else { stored });
                    }
                }
            } else if writes != 0 && thread == self.order.leader(site) {
                let offset = address.wrapping_sub(self.config.registers_base());
                if let Some(operand) = [register::RS1_LOW, register::RS2_LOW].iter().position(|it| *it == offset) {
                    self.units[cluster as usize].operands[operand] = (Some(access.value), stored);
                }
            }
            self.pointers.set(warp, rd, lane, loaded);
        }
    }

    /// Takes note of what a store says if it is the allocator's, and returns the tag that it leaves in memory.
    #[inline]
    fn watch_allocator(&mut self, access: &Access, thread: usize, address: u32, tag: Tag, is_stray: bool) -> Tag {
        let is_inside = self.pointers.allocator == Some(thread);
        let Some(&(_, notice)) = self.pointers.notices.iter().find(|it| it.0 == address) else {
            return if is_inside && !self.layout.stacks[thread].range.contains(&address) { Tag::NONE } else { tag };
        };
        let (value, origin) = (access.value, self.origins.number(access.site, Role::Control));
        match notice {
            HeapEvent::Busy if !is_stray => self.pointers.allocator = (value != 0).then_some(thread),
            HeapEvent::Busy => {}
            _ if !is_inside => {}
            HeapEvent::Argument => {
                let by = Stamp::new(thread as u32, self.order.threads[thread].view.now, origin);
                if let Some(defect) = self.objects.judge_argument(by, tag, value) {
                    self.report(defect, value);
                }
            }
            HeapEvent::Bytes => self.pointers.asked = value,
            HeapEvent::Allocated => {
                return Tag::of(self.objects.allocate(value..value.saturating_add(self.pointers.asked), origin));
            }
            HeapEvent::Freed => {
                if let Some(block) = self.objects.block_near(value) {
                    self.check_given_back(thread, access.site, self.objects.get(block).bytes.clone());
                }
                self.objects.free(value, origin);
            }
        }
        Tag::NONE
    }
}
