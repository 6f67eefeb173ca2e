//! Exactly which elements a job touches, for a checker that has no use for their values.

use crate::job::UnitJob;
use crate::work::{Block, Blocks, Load, Memory, Pool, Region, Tiles, Work, grid};

/// What a job does with part of a local row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It reads it.
    Read,
    /// It replaces it.
    Write,
    /// It adds to it.
    Add,
}

/// Neighbouring elements of one local row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Which memory.
    pub memory: Memory,
    /// Which row.
    pub row: u32,
    /// The first element. It is 0 in the accumulator.
    pub first_column: u32,
    /// How many elements.
    pub columns: u32,
    /// What is done with them.
    pub usage: Usage,
}

impl UnitJob {
    /// Calls `visit` for what the job reads of local memory, and then for what it writes.
    pub fn for_each_piece(&self, visit: impl FnMut(Piece)) {
        let mut visitor = Visitor(visit);
        match self.work {
            Work::Load(load) => visitor.load(load),
            Work::Store(store) => visitor.tiles(store.from, Usage::Read, |row| row),
            Work::Inspect(inspection) => visitor.tiles(inspection.from, Usage::Read, |row| row),
            Work::Pool(pool) => visitor.pool(pool),
            Work::Copy(copy) => {
                visitor.tiles(copy.from, Usage::Read, |row| row);
                let to = Tiles { memory: Memory::Scratchpad, ..copy.from };
                visitor.tiles(to, Usage::Write, |row| copy.destination(row));
            }
            Work::Pair(pair) => {
                let operands = [pair.stationary, pair.a, pair.streamed].into_iter().flatten();
                operands.for_each(|block| visitor.block(block, Usage::Read, u32::MAX));
                pair.result
                    .into_iter()
                    .for_each(|block| visitor.block(block, written(block.memory, pair.add), u32::MAX));
            }
            Work::Product(product) => {
                visitor.blocks(product.a, Usage::Read);
                visitor.blocks(product.b, Usage::Read);
                visitor.blocks(product.c, written(Memory::Accumulator, product.adds_to_each_row()));
            }
            Work::LoadImage(load) => {
                for pixel in load.pixels() {
                    for (row, columns) in load.to.pieces(pixel.index) {
                        let columns = load.packed_columns(pixel).unwrap_or(columns.len() as u32);
                        visitor.row(Memory::Scratchpad, row, columns, Usage::Write);
                    }
                }
            }
            Work::StoreImage(store) => match store.pools() {
                Some(pools) => pools.for_each(|pool| visitor.pool(pool)),
                None => visitor.region(store.from, Usage::Read, |_| 1),
            },
            Work::Convolution(it) => {
                let width = it.across.stored;
                visitor.region(it.input, Usage::Read, |pixel| it.taps_per_pass.min(width - pixel % width));
                visitor.region(it.weights, Usage::Read, |_| 1);
                visitor.region(it.sums, Usage::Add, |_| 1);
            }
        }
    }
}

fn written(memory: Memory, add: bool) -> Usage {
    if add && memory == Memory::Accumulator { Usage::Add } else { Usage::Write }
}

struct Visitor<F>(F);

impl<F: FnMut(Piece)> Visitor<F> {
    fn row(&mut self, memory: Memory, row: u32, columns: u32, usage: Usage) {
        (self.0)(Piece { memory, row, first_column: 0, columns, usage });
    }

    fn load(&mut self, load: Load) {
        let (memory, usage) = (load.to.memory, written(load.to.memory, load.add));
        for (row, columns) in (0..load.to.rows).flat_map(|row| load.to.pieces(row)) {
            for (row, first_column) in load.copies(row) {
                (self.0)(Piece { memory, row, first_column, columns: columns.len() as u32, usage });
            }
        }
    }

    fn pool(&mut self, pool: Pool) {
        let rows = pool.pixels().flat_map(|pixel| pool.sources(pixel)).flatten();
        rows.for_each(|row| self.row(pool.memory, row, pool.channels, Usage::Read));
    }

    /// `packed` says how many pixels lie side by side in the row of each.
    fn region(&mut self, region: Region, usage: Usage, packed: impl Fn(u32) -> u32) {
        for pixel in 0..region.pixels {
            for (row, columns) in region.pieces(pixel) {
                self.row(region.memory, row, packed(pixel) * columns.len() as u32, usage);
            }
        }
    }

    fn tiles(&mut self, tiles: Tiles, usage: Usage, place: impl Fn(u32) -> u32) {
        for (row, columns) in (0..tiles.rows).flat_map(|row| tiles.pieces(row)) {
            self.row(tiles.memory, place(row), columns.len() as u32, usage);
        }
    }

    /// Row numbers wrap through `mask`.
    fn block(&mut self, block: Block, usage: Usage, mask: u32) {
        let (rows, columns) = block.stored();
        (0..rows).for_each(|row| self.row(block.memory, (block.first + row * block.step) & mask, columns, usage));
    }

    fn blocks(&mut self, blocks: Blocks, usage: Usage) {
        for (down, across) in grid(blocks.counts()) {
            self.block(blocks.block(down, across), usage, blocks.memory_rows - 1);
        }
    }
}
