//! Vector code for the commonest accesses of all: a block's aligned words, or parts of words, close
//! together in main memory.
//!
//! Each function does all of its lanes or nothing. The plain code gives the same results and times.

use warpmesh_engine::MainMemory;

use super::prepared::Step;
use crate::cache::{Coalesced, L1_LINE_BYTES};
use crate::cluster::Core;
use crate::cluster::devices::is_in_window;
use crate::cluster::execute::Issue;
use crate::cluster::registers::{BLOCK, Block, Vector, spread, union, vector};
use crate::cluster::warp::Warp;
use crate::lanes::{Mask, each, lowest};
use crate::riscv::{Instruction, Width};

const _: () = assert!(size_of::<Vector>() as u32 == L1_LINE_BYTES);

const WORD_BYTES: u32 = 4;
const PAGE_BYTES: u32 = MainMemory::PAGE_BYTES as u32;

/// Each lane's address, and that of the lowest of `lanes`.
#[inline(always)]
fn addresses(block: &Block, it: &Instruction, lanes: u8) -> (Vector, u32) {
    let address = |lane: usize| block.read(it.rs1)[lane % BLOCK].wrapping_add_signed(it.immediate);
    (vector(address), address(lowest(lanes.into())))
}

/// Each lane's value, from the word that holds it.
#[inline(always)]
fn extract(words: Vector, addresses: Vector, width: Width) -> Vector {
    let spare = 8 * (WORD_BYTES - width.bytes());
    vector(|lane| {
        let at_top = words[lane] << (!(addresses[lane] << 3) & spare);
        match width {
            Width::Boxed16 => !(!at_top >> spare),
            _ if width.is_signed() => (at_top as i32 >> spare) as u32,
            _ => at_top >> spare,
        }
    })
}

/// Whether the accesses are aligned, and all in one aligned stretch of so many bytes.
#[inline(always)]
fn are_within(bytes: u32, (each, first): (Vector, u32), width: Width, lanes: u8) -> bool {
    let (start, chosen) = (first & !(bytes - 1), spread(lanes));
    union(vector(|lane| (each[lane] ^ start) & !(bytes - width.bytes()) & chosen[lane])) == 0
}

/// The handler of a load from one line. `pick` gives each lane the word of a line that it has the number of.
#[inline(always)]
pub(super) fn load(
    block: &mut Block,
    (it, width): (&Instruction, Width),
    lanes: u8,
    now: u64,
    core: &mut Core,
    memory: &MainMemory,
    pick: impl Fn(Vector, Vector) -> Vector,
) -> Option<Step> {
    let (each, first) = addresses(block, it, lanes);
    if !are_within(L1_LINE_BYTES, (each, first), width, lanes) {
        return None;
    }
    let page = memory.page_around(first)?;
    let lines = core.l1.load_line(first, now)?;
    let line: &[u8; L1_LINE_BYTES as usize] = &page.as_chunks().0[(first % PAGE_BYTES / L1_LINE_BYTES) as usize];
    let words = vector(|word| u32::from_le_bytes(line.as_chunks().0[word]));
    block.write(it.rd, lanes, extract(pick(words, vector(|lane| each[lane] / WORD_BYTES)), each, width));
    core.bytes_read += u64::from(width.bytes() * lanes.count_ones());
    Some(Step::loaded(core, lines, now))
}

/// The handler of one from several lines.
#[inline(always)]
pub(super) fn load_scattered(
    block: &mut Block,
    (it, width): (&Instruction, Width),
    lanes: u8,
    now: u64,
    core: &mut Core,
    memory: &MainMemory,
) -> Step {
    let Some(addresses) = gather(block, (it, width), lanes, core, memory) else { return Step::declined(lanes) };
    let lines = match if lanes == u8::MAX { core.l1.load_ascending(&addresses, width.bytes(), now) } else { None } {
        Some(lines) => lines,
        None => touch_each(addresses, width, lanes, now, core, Coalesced::default()),
    };
    Step::loaded(core, lines, now)
}

/// Loads from one page, and returns their addresses. The cache is left to the caller.
#[inline(always)]
fn gather(
    block: &mut Block,
    (it, width): (&Instruction, Width),
    lanes: u8,
    core: &mut Core,
    memory: &MainMemory,
) -> Option<Vector> {
    let (addresses, first) = addresses(block, it, lanes);
    if !are_within(PAGE_BYTES, (addresses, first), width, lanes) {
        return None;
    }
    // The black box ends the vector code, which the compiler would otherwise tangle with the rest.
    let (page, addresses) = (memory.page_around(first)?, std::hint::black_box(addresses));
    // A lane that takes no part reads some word of the page, which is not kept.
    let word = |lane: usize| page.as_chunks().0[(addresses[lane] % PAGE_BYTES / WORD_BYTES) as usize];
    block.write(it.rd, lanes, extract(vector(|lane| u32::from_le_bytes(word(lane))), addresses, width));
    core.bytes_read += u64::from(width.bytes() * lanes.count_ones());
    Some(addresses)
}

/// Adds the loads of a block's lanes to `lines`.
#[inline(never)]
fn touch_each(
    addresses: Vector,
    width: Width,
    lanes: u8,
    now: u64,
    core: &mut Core,
    mut lines: Coalesced,
) -> Coalesced {
    each(lanes.into()).for_each(|lane| core.l1.load(addresses[lane % BLOCK], width.bytes(), now, &mut lines));
    lines
}

/// The first address and the bytes of a store that puts a whole block's values side by side.
#[inline(always)]
fn row<const BYTES: usize>(block: &Block, it: &Instruction, lanes: u8) -> Option<(u32, [u8; BYTES])> {
    let ((each, first), size) = (addresses(block, it, lanes), BYTES / BLOCK);
    let row = vector(|lane| (first & !(size as u32 - 1)).wrapping_add((lane * size) as u32));
    let mut bytes = [0; BYTES];
    for lane in 0..BLOCK {
        bytes[lane * size..][..size].copy_from_slice(&block.read(it.rs2)[lane].to_le_bytes()[..size]);
    }
    (lanes == u8::MAX && each == row).then_some((first, bytes))
}

impl Issue<'_> {
    /// Loads for the group a block at a time, for as long as that works, and returns the lanes that are left.
    #[inline(always)]
    pub fn load_blocks(&mut self, width: Width, lines: &mut Coalesced) -> Mask {
        let Warp { registers, next, flow, .. } = self.warp;
        registers.each_block_while(flow.group, |block, lanes| {
            let Some(addresses) = gather(block, (&next.it, width), lanes, self.core, self.memory) else {
                return false;
            };
            *lines = touch_each(addresses, width, lanes, self.now, self.core, *lines);
            true
        })
    }

    /// The same for a store.
    #[inline(always)]
    pub fn store_blocks(&mut self, width: Width, lines: &mut Coalesced) -> Mask {
        match width.bytes() {
            1 => self.store_rows::<BLOCK>(lines),
            2 => self.store_rows::<{ 2 * BLOCK }>(lines),
            _ => self.store_rows::<{ 4 * BLOCK }>(lines),
        }
    }

    #[inline(always)]
    fn store_rows<const BYTES: usize>(&mut self, lines: &mut Coalesced) -> Mask {
        let (row_bytes, each_bytes) = (BYTES as u32, (BYTES / BLOCK) as u32);
        let Warp { registers, next, flow, .. } = self.warp;
        registers.each_block_while(flow.group, |block, lanes| {
            let Some((first, bytes)) = row::<BYTES>(block, &next.it, lanes) else { return false };
            let is_local = is_in_window(first) || is_in_window(first.wrapping_add(row_bytes - 1));
            if is_local || self.memory.store(first, bytes).is_err() {
                return false;
            }
            (0..BLOCK as u32).for_each(|lane| self.common.reservations.note_store(first + each_bytes * lane));
            let in_first_line = row_bytes.min(L1_LINE_BYTES - first % L1_LINE_BYTES);
            self.core.l1.store(first, in_first_line, self.now, lines);
            if in_first_line < row_bytes {
                self.core.l1.store(first + in_first_line, row_bytes - in_first_line, self.now, lines);
            }
            self.common.journal.traffic.main_written += u64::from(row_bytes);
            true
        })
    }
}
