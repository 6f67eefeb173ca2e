//! Vector code for the commonest accesses of all: a block's aligned words, close together in main memory.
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
use crate::riscv::Instruction;

const ROW_BYTES: u32 = size_of::<Vector>() as u32;

const _: () = assert!(ROW_BYTES == L1_LINE_BYTES);

const WORD_BYTES: u32 = 4;
const PAGE_BYTES: u32 = MainMemory::PAGE_BYTES as u32;

/// Each lane's address, and that of the lowest of `lanes`.
#[inline(always)]
fn addresses(block: &Block, it: &Instruction, lanes: u8) -> (Vector, u32) {
    let address = |lane: usize| block.read(it.rs1)[lane % BLOCK].wrapping_add_signed(it.immediate);
    (vector(address), address(lowest(lanes.into())))
}

/// Whether the words are aligned, and all in one aligned stretch of so many bytes.
#[inline(always)]
fn are_within(bytes: u32, (each, first): (Vector, u32), lanes: u8) -> bool {
    let (start, chosen) = (first & !(bytes - 1), spread(lanes));
    union(vector(|lane| (each[lane] ^ start) & !(bytes - WORD_BYTES) & chosen[lane])) == 0
}

/// The handler of a load from one line. `pick` gives each lane the word of a line that it has the number of.
#[inline(always)]
pub(super) fn load(
    block: &mut Block,
    it: &Instruction,
    lanes: u8,
    now: u64,
    core: &mut Core,
    memory: &MainMemory,
    pick: impl Fn(Vector, Vector) -> Vector,
) -> Option<Step> {
    let (each, first) = addresses(block, it, lanes);
    if !are_within(L1_LINE_BYTES, (each, first), lanes) {
        return None;
    }
    let page = memory.page_around(first)?;
    let lines = core.l1.load_line(first, now)?;
    let line: &[u8; L1_LINE_BYTES as usize] = &page.as_chunks().0[(first % PAGE_BYTES / L1_LINE_BYTES) as usize];
    let words = vector(|word| u32::from_le_bytes(line.as_chunks().0[word]));
    block.write(it.rd, lanes, pick(words, vector(|lane| each[lane] / WORD_BYTES)));
    core.bytes_read += u64::from(WORD_BYTES * lanes.count_ones());
    Some(Step::loaded(core, lines, now))
}

/// The handler of one from several lines.
#[inline(always)]
pub(super) fn load_scattered(
    block: &mut Block,
    it: &Instruction,
    lanes: u8,
    now: u64,
    core: &mut Core,
    memory: &MainMemory,
) -> Step {
    let Some(addresses) = gather(block, it, lanes, core, memory) else { return Step::declined(lanes) };
    let lines = match if lanes == u8::MAX { core.l1.load_ascending(&addresses, now) } else { None } {
        Some(lines) => lines,
        None => touch_each(addresses, lanes, now, core, Coalesced::default()),
    };
    Step::loaded(core, lines, now)
}

/// Loads words of one page, and returns their addresses. The cache is left to the caller.
#[inline(always)]
fn gather(block: &mut Block, it: &Instruction, lanes: u8, core: &mut Core, memory: &MainMemory) -> Option<Vector> {
    let (addresses, first) = addresses(block, it, lanes);
    if !are_within(PAGE_BYTES, (addresses, first), lanes) {
        return None;
    }
    // The black box ends the vector code, which the compiler would otherwise tangle with the rest.
    let (page, addresses) = (memory.page_around(first)?, std::hint::black_box(addresses));
    // A lane that takes no part reads some word of the page, which is not kept.
    let word = |lane: usize| page.as_chunks().0[(addresses[lane] % PAGE_BYTES / WORD_BYTES) as usize];
    block.write(it.rd, lanes, vector(|lane| u32::from_le_bytes(word(lane))));
    core.bytes_read += u64::from(WORD_BYTES * lanes.count_ones());
    Some(addresses)
}

/// Adds the loads of a block's lanes to `lines`.
#[inline(never)]
fn touch_each(addresses: Vector, lanes: u8, now: u64, core: &mut Core, mut lines: Coalesced) -> Coalesced {
    each(lanes.into()).for_each(|lane| core.l1.load(addresses[lane % BLOCK], WORD_BYTES, now, &mut lines));
    lines
}

/// The first address and the bytes of a store that puts a whole block's words side by side.
#[inline(always)]
fn row(block: &Block, it: &Instruction, lanes: u8) -> Option<(u32, [u8; ROW_BYTES as usize])> {
    let (each, first) = addresses(block, it, lanes);
    let row = vector(|lane| (first & !(WORD_BYTES - 1)).wrapping_add(lane as u32 * WORD_BYTES));
    let mut bytes = [0; ROW_BYTES as usize];
    bytes.copy_from_slice(block.read(it.rs2).map(u32::to_le_bytes).as_flattened());
    (lanes == u8::MAX && each == row).then_some((first, bytes))
}

impl Issue<'_> {
    /// Loads the group's words a block at a time, for as long as that works, and returns the lanes that are left.
    #[inline(always)]
    pub fn load_blocks(&mut self, lines: &mut Coalesced) -> Mask {
        let Warp { registers, next, flow, .. } = self.warp;
        registers.each_block_while(flow.group, |block, lanes| {
            let Some(addresses) = gather(block, &next.it, lanes, self.core, self.memory) else {
                return false;
            };
            *lines = touch_each(addresses, lanes, self.now, self.core, *lines);
            true
        })
    }

    /// The same for a store.
    #[inline(always)]
    pub fn store_blocks(&mut self, lines: &mut Coalesced) -> Mask {
        let Warp { registers, next, flow, .. } = self.warp;
        registers.each_block_while(flow.group, |block, lanes| {
            let Some((first, bytes)) = row(block, &next.it, lanes) else { return false };
            let is_local = is_in_window(first) || is_in_window(first.wrapping_add(ROW_BYTES - 1));
            if is_local || self.memory.store(first, bytes).is_err() {
                return false;
            }
            (0..BLOCK as u32).for_each(|lane| self.common.reservations.note_store(first + 4 * lane));
            let in_first_line = L1_LINE_BYTES - first % L1_LINE_BYTES;
            self.core.l1.store(first, in_first_line, self.now, lines);
            if in_first_line < ROW_BYTES {
                self.core.l1.store(first + in_first_line, ROW_BYTES - in_first_line, self.now, lines);
            }
            self.common.journal.traffic.main_written += u64::from(ROW_BYTES);
            true
        })
    }
}
