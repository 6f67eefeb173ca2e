//! Who owns which memory, and what has a value from the start.
//!
//! Every cluster has its own shared memory at the same addresses. Inside this crate the copies lie one after the other,
//! [`Layout::cluster_stride`] apart, so that an address names one byte.

use std::ops::Range;
use std::rc::Rc;

use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, ARGUMENTS_BYTES, CONSOLE, PRINT_BYTES_PER_CORE, SHARED_BASE, STACK_TOP};
use warpmesh_machine::Program;

use crate::shadow::{Cell, PAGE_BYTES, Page, Stamp, WORD_BYTES};

/// From one cluster's shared memory, with the print buffer and the registers that follow it, to the next one's.
pub fn cluster_stride(config: &Config) -> u32 {
    CONSOLE + config.console_offset() - SHARED_BASE
}

/// Memory that the host gives to a program, besides its image.
#[derive(Clone, Debug)]
pub struct Area {
    pub(crate) range: Range<u32>,
    pub(crate) is_filled: bool,
    pub(crate) is_result: bool,
    pub(crate) matrix: Option<Matrix>,
    /// What findings call it, if it is no matrix.
    pub(crate) name: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub name: String,
    pub columns: u32,
    pub element_bytes: u32,
}

impl Area {
    /// Bytes that the host has given values.
    pub fn filled(address: u32, bytes: u32) -> Self {
        Self { is_filled: true, ..Self::empty(address, bytes) }
    }

    /// Bytes that must be written before they are read, unless the image or another area fills them.
    pub fn empty(address: u32, bytes: u32) -> Self {
        let range = address..address.saturating_add(bytes);
        Self { range, is_filled: false, is_result: false, matrix: None, name: None }
    }

    pub(crate) fn named(name: String, bytes: &Range<u32>) -> Self {
        Self { name: Some(name), ..Self::empty(bytes.start, bytes.len() as u32) }
    }

    /// An empty area of main memory that the host reads after the run, so that all of it must have been written.
    pub fn result(address: u32, bytes: u32) -> Self {
        Self { is_result: true, ..Self::empty(address, bytes) }
    }

    /// An empty area that holds a dense, row-major matrix, whose elements findings name as `name[row][column]`.
    pub fn matrix(name: &str, address: u32, [rows, columns]: [u32; 2], element_bytes: u32) -> Self {
        let matrix = Matrix { name: name.into(), columns, element_bytes };
        let bytes = rows.saturating_mul(columns).saturating_mul(element_bytes);
        Self { matrix: Some(matrix), ..Self::empty(address, bytes) }
    }
}

/// Why an access is out of bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stray {
    Unowned,
    /// It writes code or constants.
    ReadOnly,
    /// It is in another thread's stack, and not in a frame that has been lent.
    OtherStack,
    /// It has run off the end of shared memory into the print buffer.
    PastShared,
}

pub struct Stack {
    pub range: Range<u32>,
    pointer: u32,
    /// Where its live frames end. Start-up code resets the pointer for a moment, so this rises only with an access.
    floor: u32,
    /// The thread has stored an address in its stack where others can find it.
    pub is_lent: bool,
}

impl Stack {
    fn new(limit: u32, top: u32) -> Self {
        Self { range: limit..top, pointer: top, floor: top, is_lent: false }
    }
}

/// The main memory that a program or a launch has been given.
#[derive(Default)]
pub struct Owned {
    /// The image's segments, the arguments, and the host's areas.
    pub areas: Vec<Area>,
    /// The union of the areas, in ascending order.
    union: Vec<Range<u32>>,
}

impl Owned {
    pub fn new(areas: Vec<Area>) -> Rc<Self> {
        Rc::new(Self { union: union(&areas), areas })
    }
}

#[derive(Default)]
pub struct Layout {
    /// Where kernels are launched, this is that of the access in hand, and says nothing of what has a value.
    pub owned: Rc<Owned>,
    is_device: bool,
    /// As far as it has been handed out.
    pub heap: Range<u32>,
    /// The C library's variable that holds the end of the heap.
    pub heap_break: Option<u32>,
    /// By thread.
    pub stacks: Vec<Stack>,
    /// As the cores address them.
    pub shared: Range<u32>,
    pub print_buffer: Range<u32>,
    pub cluster_stride: u32,
}

impl Layout {
    pub fn new(config: &Config, program: &Program, given: &[Area], may_use_heap: bool) -> Self {
        let image: Vec<_> = program.image().map(|it| Area::filled(it.start, it.len() as u32)).collect();
        let symbol = |name| program.symbol(name).ok().map(|it| it.address);
        // Somebody else's runtime may put its heap and its stacks anywhere after the image.
        let image_end = image.iter().map(|it| it.range.end).filter(|&end| end <= ARGUMENTS).max();
        let heap_start = symbol("__heap_start").or(image_end).unwrap_or(ARGUMENTS);
        let heap_break = symbol("sbrk").and(symbol("__heap_start")).and(symbol("brk"));
        let heap = heap_start..if heap_break.is_some() || !may_use_heap { heap_start } else { ARGUMENTS };

        let owned = Owned::new([&image[..], &[Area::filled(ARGUMENTS, ARGUMENTS_BYTES)], given].concat());
        let mut layout = Self { owned, is_device: false, heap, heap_break, ..Self::for_launches(config) };
        if program.is_rv64() {
            layout.stacks = vec![Stack::new(symbol("__stack_limit").unwrap_or(0), symbol("__stack_top").unwrap_or(0))];
        }
        layout
    }

    pub fn for_launches(config: &Config) -> Self {
        let tops = (0..config.clusters * config.threads()).map(|thread| STACK_TOP - thread * config.stack_stride());
        let stacks = tops.map(|top| Stack::new(top - config.stack_stride(), top)).collect();
        let shared = SHARED_BASE..config.shared_end();
        let print_buffer = shared.end..shared.end + config.cores * PRINT_BYTES_PER_CORE;
        Self {
            is_device: true,
            stacks,
            shared,
            print_buffer,
            cluster_stride: cluster_stride(config),
            ..Self::default()
        }
    }

    /// The shadow of a page that nothing has touched.
    #[cold]
    pub fn page(&self, first: u32) -> Page {
        let first = self.as_addressed(first);
        let whole = first..first + PAGE_BYTES;
        let is_shared = self.is_shared(first);
        let mut page = Page::blank(is_shared || !self.is_device && self.is_owned(&whole));
        let mut paint = |range: &Range<u32>, write| {
            let words = (range.start.max(whole.start)..range.end.min(whole.end)).step_by(WORD_BYTES as usize);
            words.for_each(|word| *page.cell(word) = Cell::written(write));
        };
        paint(if self.is_device { &whole } else { &self.shared }, Stamp::UNWRITTEN);
        let areas = if self.is_device { &[] } else { &self.owned.areas[..] };
        areas.iter().filter(|it| !it.is_filled).for_each(|it| paint(&it.range, Stamp::UNWRITTEN));
        let filled = areas.iter().filter(|it| it.is_filled);
        filled.for_each(|it| paint(&(it.range.start / WORD_BYTES * WORD_BYTES..it.range.end), Stamp::NONE));
        page
    }

    /// The address under which the cores know a byte.
    #[inline]
    pub fn as_addressed(&self, address: u32) -> u32 {
        address.checked_sub(SHARED_BASE).map_or(address, |offset| SHARED_BASE + offset % self.cluster_stride)
    }

    /// Whether a byte, as this crate counts them, is in shared memory.
    #[inline]
    pub fn is_shared(&self, address: u32) -> bool {
        self.shared.contains(&self.as_addressed(address))
    }

    pub fn is_owned(&self, bytes: &Range<u32>) -> bool {
        let holder = self.owned.union.get(self.owned.union.partition_point(|it| it.end <= bytes.start));
        [holder, Some(&self.heap)].into_iter().flatten().any(|it| it.start <= bytes.start && bytes.end <= it.end)
    }

    #[inline]
    pub fn move_stack_pointer(&mut self, thread: usize, pointer: u32) {
        let stack = &mut self.stacks[thread];
        (stack.pointer, stack.floor) = (pointer, stack.floor.min(pointer));
    }

    /// The thread whose stack holds an address.
    pub fn stack_at(&self, address: u32) -> Option<usize> {
        let thread =
            (self.stacks[0].range.end.checked_sub(address + 1)? / self.stacks[0].range.len().max(1) as u32) as usize;
        self.stacks.get(thread).filter(|it| it.range.contains(&address)).map(|_| thread)
    }

    /// Judges an access to main memory by a thread, or by a command that it issued.
    #[inline]
    pub fn judge(&mut self, thread: usize, bytes: Range<u32>) -> Option<Stray> {
        let stack = &mut self.stacks[thread];
        if stack.range.start <= bytes.start && bytes.end <= stack.range.end {
            stack.floor = stack.pointer;
            return None;
        }
        if self.is_owned(&bytes) {
            return None;
        }
        match self.stack_at(bytes.start).map(|owner| &self.stacks[owner]) {
            Some(stack) if stack.is_lent && stack.floor <= bytes.start && bytes.end <= stack.range.end => None,
            Some(_) => Some(Stray::OtherStack),
            None => Some(Stray::Unowned),
        }
    }
}

fn union(areas: &[Area]) -> Vec<Range<u32>> {
    let mut ranges: Vec<_> = areas.iter().map(|it| it.range.clone()).filter(|it| !it.is_empty()).collect();
    ranges.sort_by_key(|it| it.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    ranges
}
