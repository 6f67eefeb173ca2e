//! Chooses rows and addresses that crowd together, around recent work and around the edges of things.

use fastrand::Rng;
use warpmesh_commands::encode::ACCUMULATOR;
use warpmesh_commands::{Memory, Rows};
use warpmesh_isa::Element;
use warpmesh_isa::fields::local;
use warpmesh_isa::map::{OPERAND_A, RAM_BASE, RESULT, SHARED_BASE};

use super::Generator;
use crate::plan::Effects;
use crate::run::script::PAGE_BYTES;

/// How many of the latest spans count as recent.
const RECENT: usize = 6;
const REGION_PAGES: u32 = 8;

pub(super) struct Places {
    rows: Vec<Rows>,
    addresses: Vec<u32>,
    /// How many blocks a row may stray from an anchor.
    spread: u32,
    /// Places in a memory, in 256ths: its start, middle or end, or anywhere.
    anchors: [u32; 2],
    /// Where loads and stores go in main memory.
    regions: [u32; 2],
}

impl Places {
    pub fn new(rng: &mut Rng) -> Self {
        let anchors = [(); 2].map(|()| [0, 128, 256, rng.u32(..256)][rng.usize(..4)]);
        // It lies across a multiple of some power of two, so that addresses carry that far.
        let anywhere = |rng: &mut Rng| {
            let boundary = rng.u32(RAM_BASE..SHARED_BASE) & u32::MAX << rng.u32(PAGE_BYTES.ilog2()..RAM_BASE.ilog2());
            RAM_BASE.max(boundary - REGION_PAGES / 2 * PAGE_BYTES)
        };
        let regions = [OPERAND_A, RESULT].map(|usual| if rng.bool() { usual } else { anywhere(rng) });
        let spread = [1, 1, 2, 2, 2, 4, 4, 8][rng.usize(..8)];
        Self { regions, rows: Vec::new(), addresses: Vec::new(), spread, anchors }
    }

    pub fn remember(&mut self, effects: &Effects) {
        self.rows.extend_from_slice(&effects.rows);
        self.addresses.extend(effects.bursts.last().map(|burst| burst.start as u32));
    }
}

impl Generator<'_> {
    /// The first of `length` rows. One choice in fifty is a row too far on to hold them all.
    pub(super) fn row(&mut self, memory: Memory, length: u32) -> u32 {
        let (dim, rows) = (self.config.dim, memory.rows(self.config));
        let recent: Vec<_> = self.places.rows.iter().rev().filter(|it| it.memory == memory).take(RECENT).collect();
        let row = match self.rng.choice(recent).map(|it| it.range.clone()).filter(|_| self.rng.bool()) {
            // On it, overlapping or missing either end by one row, or where a lost bit of the row would hit it.
            Some(near) => {
                let (inside, before) = (self.rng.u32(near.clone()), near.start.saturating_sub(length));
                let alias = near.start ^ 1 << self.rng.u32(..rows.ilog2());
                self.pick(&[near.start, near.start, inside, near.end - 1, near.end, before, before + 1, alias])
            }
            None => {
                let (reach, anchors) = (self.places.spread * dim, self.places.anchors);
                let row = (self.pick(&anchors) * rows / 256 + self.rng.u32(..2 * reach)).abs_diff(reach);
                if self.rng.bool() { row / dim * dim } else { row }
            }
        };
        row.min(rows.saturating_sub(length) + self.flag(50))
    }

    /// A local address for `length` rows, now and then with noise in the bits that do not select a row.
    pub(super) fn local(&mut self, memory: Memory, length: u32) -> u32 {
        let unused_rows = local::ROW.max() as u32 & !(memory.rows(self.config) - 1);
        let (base, ignored) = match memory {
            Memory::Scratchpad => (0, unused_rows | !(ACCUMULATOR | local::ROW.max() as u32)),
            Memory::Accumulator => (ACCUMULATOR, unused_rows),
        };
        base | self.row(memory, length) | if self.one_in(8) { self.rng.u32(..) & ignored } else { 0 }
    }

    pub(super) fn memory(&mut self) -> Memory {
        self.pick(&[Memory::Scratchpad, Memory::Accumulator])
    }

    pub(super) fn load_address(&mut self) -> u32 {
        self.address(self.places.regions[0])
    }

    pub(super) fn store_address(&mut self) -> u32 {
        self.address(self.places.regions[1])
    }

    /// Bytes between rows: dense, ragged, overlapping, zero or negative.
    pub(super) fn stride(&mut self) -> u32 {
        let (ragged, far) =
            (self.rng.u32(1..300), if self.one_in(6) { self.any_size() } else { self.rng.u32(300..5000) });
        let (row, sums) = (self.config.row_bytes(), self.config.accumulator_row_bytes());
        let stride = self.pick(&[0, row, sums, 4 * sums, 256, ragged, ragged, far, ragged.wrapping_neg()]);
        stride & !(self.data.grain - 1)
    }

    /// The stride at which rows of `columns` elements, or sums, follow one another.
    pub(super) fn dense_stride(&self, columns: u32, holds_sums: bool) -> u32 {
        columns * if holds_sums { Element::ACCUMULATOR_BYTES } else { self.config.element.bytes() }
    }

    /// A stride of either sign and any order of magnitude that can stay within main memory.
    pub(super) fn any_size(&mut self) -> u32 {
        let size = self.rng.u32(..) >> self.rng.u32(2..24);
        if self.one_in(4) { size.wrapping_neg() } else { size }
    }

    fn address(&mut self, region: u32) -> u32 {
        let page = region + self.rng.u32(1..REGION_PAGES) * PAGE_BYTES;
        let recent = self.rng.choice(self.places.addresses.iter().rev().take(RECENT).copied().collect::<Vec<_>>());
        let address = match (self.rng.u32(..10), recent) {
            (0, Some(recent)) => recent + self.rng.u32(..32) - 16,
            (..4, _) => page - self.rng.u32(..130),
            (..7, _) => page + self.rng.u32(..32) * 128,
            _ => page + self.rng.u32(..PAGE_BYTES),
        };
        address & !(self.data.grain - 1)
    }
}
