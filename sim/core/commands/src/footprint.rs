//! Exactly which elements a job touches, for a checker that has no use for their values.

use crate::job::UnitJob;
use crate::work::{Block, Blocks, Memory, Tiles, Work, grid};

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

/// The first elements of one local row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Which memory.
    pub memory: Memory,
    /// Which row.
    pub row: u32,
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
            Work::Load(load) => visitor.tiles(load.to, written(load.to.memory, load.add), |row| row),
            Work::Store(store) => visitor.tiles(store.from, Usage::Read, |row| row),
            Work::Pool(pool) => {
                let rows = pool.pixels().flat_map(|pixel| pool.sources(pixel)).flatten();
                rows.for_each(|row| visitor.row(pool.memory, row, pool.channels, Usage::Read));
            }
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
                visitor.blocks(product.c, written(Memory::Accumulator, product.accumulate));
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
        (self.0)(Piece { memory, row, columns, usage });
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
