//! Checked work, with every setting that it needs copied in: what the decoder makes and the data path carries out.

// A field is documented where its name does not say what it is.
#![allow(missing_docs)]

mod conversion;
mod convolution;
mod image;

use std::ops::Range;

use warpmesh_isa::Config;
use warpmesh_isa::fields::local;

pub use self::conversion::{ColumnScale, Constants, Conversion, Inspection, Purpose};
pub use self::convolution::{Convolution, Side, Sweep};
pub use self::image::{Axis, Image, ImageLoad, ImageStore, Pixel, Region};

/// One of the unit's two memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    /// Rows of elements, which the cores see as shared memory.
    Scratchpad,
    /// Rows of sums.
    Accumulator,
}

impl Memory {
    /// The one that a local address is in.
    pub fn of(address: u32) -> Self {
        if local::ACCUMULATOR.is_set(address) { Self::Accumulator } else { Self::Scratchpad }
    }

    /// As messages call it.
    pub fn name(self) -> &'static str {
        if self == Self::Scratchpad { "scratchpad" } else { "accumulator" }
    }

    /// How many rows it has.
    pub fn rows(self, config: &Config) -> u32 {
        match self {
            Self::Scratchpad => config.scratchpad_rows(),
            Self::Accumulator => config.accumulator_rows(),
        }
    }
}

/// A run of local rows, from the first that a job reads or writes to the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows {
    /// Which memory.
    pub memory: Memory,
    /// The row numbers.
    pub range: Range<u32>,
    /// Whether they are written.
    pub written: bool,
}

impl Rows {
    /// Whether the order of the two accesses matters.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let overlap = self.range.start < other.range.end && other.range.start < self.range.end;
        overlap && self.memory == other.memory && (self.written || other.written)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    Load(Load),
    Store(Store),
    Pool(Pool),
    Copy(LocalCopy),
    Pair(Pair),
    Product(Product),
    LoadImage(ImageLoad),
    StoreImage(ImageStore),
    Convolution(Convolution),
    Inspect(Inspection),
}

/// A matrix in main memory, in strips of DIM rows. Addresses wrap at 32 bits.
#[derive(Clone, Copy, Debug)]
pub struct Strided {
    pub address: u32,
    pub row_stride: u32,
    pub strip_stride: u32,
    pub element_bytes: u32,
}

impl Strided {
    #[inline]
    pub fn row(&self, row: u32, dim: u32) -> u32 {
        let strip = self.address.wrapping_add((row / dim).wrapping_mul(self.strip_stride));
        strip.wrapping_add((row % dim).wrapping_mul(self.row_stride))
    }
}

/// A matrix of at least one element in local memory, cut into blocks of `dim` × `dim` that lie strip by strip.
#[derive(Clone, Copy, Debug)]
pub struct Tiles {
    pub memory: Memory,
    pub first: u32,
    pub rows: u32,
    pub columns: u32,
    pub block_step: u32,
    pub dim: u32,
}

impl Tiles {
    #[inline]
    pub fn blocks_across(&self) -> u32 {
        self.columns.div_ceil(self.dim)
    }

    /// The local rows that hold one row of the matrix, each with the matrix's columns in it.
    #[inline]
    pub fn pieces(self, row: u32) -> impl Iterator<Item = (u32, Range<usize>)> {
        (0..self.blocks_across()).map(move |block| {
            let columns = block * self.dim..self.columns.min((block + 1) * self.dim);
            (self.local_row(row, block), columns.start as usize..columns.end as usize)
        })
    }

    #[inline]
    fn local_row(&self, row: u32, block: u32) -> u32 {
        self.first + (row / self.dim * self.blocks_across() + block) * self.block_step + row % self.dim
    }

    pub(crate) fn span(&self, written: bool) -> Rows {
        let last = self.local_row(self.rows - 1, self.blocks_across() - 1);
        Rows { memory: self.memory, range: self.first..last + 1, written }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// `None` writes zeros.
    pub from: Option<Strided>,
    pub to: Tiles,
    pub scale: Option<u32>,
    pub add: bool,
    /// How often each local row is written, each time a row lower.
    pub repeats: u32,
    /// The rows in half of its memory. No copy goes below the half that its original is in.
    pub half_rows: u32,
}

impl Load {
    /// The row and first column of each copy of a local row. In the scratchpad they lie side by side.
    #[inline]
    pub fn copies(&self, row: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let shift = if self.to.memory == Memory::Scratchpad { self.to.columns } else { 0 };
        (0..self.repeats.min((row & (self.half_rows - 1)) + 1)).map(move |copy| (row - copy, copy * shift))
    }

    pub(crate) fn span(&self) -> Rows {
        let mut rows = self.to.span(true);
        rows.range.start = self.copies(self.to.first).last().map_or(self.to.first, |(row, _)| row);
        rows
    }
}

/// How accumulator values are read. Scratchpad values are always read as they are.
#[derive(Clone, Copy, Debug)]
pub enum Readout {
    Raw { relu: bool },
    Element { relu: bool, scale: Option<f32> },
}

#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub from: Tiles,
    pub readout: Readout,
    pub to: Strided,
}

/// A copy to the scratchpad, which spreads the source's rows `step` apart.
#[derive(Clone, Copy, Debug)]
pub struct LocalCopy {
    pub from: Tiles,
    pub readout: Readout,
    pub first: u32,
    pub step: u32,
}

impl LocalCopy {
    pub fn destination(&self, source: u32) -> u32 {
        self.first + (source - self.from.first) * self.step
    }

    pub(crate) fn destination_span(&self) -> Rows {
        let last = self.destination(self.from.span(false).range.end - 1);
        Rows { memory: Memory::Scratchpad, range: self.first..last + 1, written: true }
    }
}

/// The shape of max pooling. Pairs are (vertical, horizontal).
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub size: u32,
    pub stride: u32,
    pub padding: (u32, u32),
    pub image: (u32, u32),
    pub pooled: (u32, u32),
    pub output_width: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Pool {
    pub memory: Memory,
    pub first: u32,
    pub channels: u32,
    pub readout: Readout,
    pub window: Window,
    pub to: Strided,
}

impl Pool {
    /// The pooled pixels, in the order written.
    pub fn pixels(self) -> impl Iterator<Item = (u32, u32)> {
        grid(self.window.pooled)
    }

    /// The local row of each pixel under one window, or `None` outside the image.
    pub fn sources(self, (py, px): (u32, u32)) -> impl Iterator<Item = Option<u32>> {
        let Window { size, stride, padding, image, .. } = self.window;
        grid((size, size)).map(move |(dy, dx)| {
            let y = (py * stride + dy).checked_sub(padding.0).filter(|&y| y < image.0)?;
            let x = (px * stride + dx).checked_sub(padding.1).filter(|&x| x < image.1)?;
            Some(self.first + y * image.1 + x)
        })
    }

    pub fn address(&self, (py, px): (u32, u32)) -> u32 {
        self.to.address.wrapping_add((py * self.window.output_width + px).wrapping_mul(self.to.row_stride))
    }

    pub(crate) fn span(&self) -> Option<Rows> {
        let pixels = self.window.image.0 * self.window.image.1;
        (pixels > 0).then_some(Rows { memory: self.memory, range: self.first..self.first + pixels, written: false })
    }
}

/// Up to DIM × DIM elements that the array reads or writes. `rows` and `columns` hold after any transposition.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub memory: Memory,
    pub first: u32,
    pub step: u32,
    pub rows: u32,
    pub columns: u32,
    pub transposed: bool,
}

impl Block {
    /// Rows and columns as stored.
    #[inline]
    pub fn stored(&self) -> (u32, u32) {
        if self.transposed { (self.columns, self.rows) } else { (self.rows, self.columns) }
    }

    pub(crate) fn span(&self, written: bool) -> Rows {
        Rows { memory: self.memory, range: self.first..self.first + (self.stored().0 - 1) * self.step + 1, written }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dataflow {
    WeightStationary,
    OutputStationary { shift: u32 },
}

/// A PRELOAD with its COMPUTE. A missing operand reads as zeros, and a missing result is discarded.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub dataflow: Dataflow,
    /// Whether `stationary` replaces what the array holds.
    pub preloaded: bool,
    /// B when weights are stationary, else D.
    pub stationary: Option<Block>,
    pub a: Option<Block>,
    /// D when weights are stationary, else B.
    pub streamed: Option<Block>,
    pub result: Option<Block>,
    pub add: bool,
    pub relu: bool,
}

impl Pair {
    pub(crate) fn spans(&self) -> Vec<Rows> {
        let operands = [self.stationary, self.a, self.streamed].into_iter().flatten();
        operands.map(|block| block.span(false)).chain(self.result.map(|block| block.span(true))).collect()
    }
}

/// One matrix of a loop's product, as the array sees it.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    /// The first block, but with the rows and columns of the whole matrix.
    pub whole: Block,
    /// Blocks lie column by column.
    pub by_column: bool,
    pub dim: u32,
    pub memory_rows: u32,
}

impl Blocks {
    #[inline]
    pub fn counts(&self) -> (u32, u32) {
        (self.whole.rows.div_ceil(self.dim), self.whole.columns.div_ceil(self.dim))
    }

    #[inline]
    pub fn block(&self, down: u32, across: u32) -> Block {
        let Self { whole, by_column, dim, .. } = *self;
        let index = if by_column { across * self.counts().0 + down } else { down * self.counts().1 + across };
        let (rows, columns) = (dim.min(whole.rows - down * dim), dim.min(whole.columns - across * dim));
        Block { first: whole.first + index * dim, rows, columns, ..whole }
    }

    pub(crate) fn span(&self, written: bool) -> Rows {
        let ends = grid(self.counts()).map(|(down, across)| self.block(down, across).span(written).range.end);
        // A step above 1 reaches beyond the matrix, and may wrap round the end of the memory.
        let end = ends.fold(0, u32::max);
        let range = if end > self.memory_rows { 0..self.memory_rows } else { self.whole.first..end };
        Rows { memory: self.whole.memory, range, written }
    }
}

/// The compute stage of a loop.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    pub a: Blocks,
    pub b: Blocks,
    pub c: Blocks,
    pub accumulate: bool,
    /// Its loop has just loaded the first row of C, which stands for every row of it.
    pub has_bias_row: bool,
}

impl Product {
    /// Whether each row's result depends on what that row held.
    pub(crate) fn adds_to_each_row(&self) -> bool {
        self.accumulate && !self.has_bias_row
    }

    pub fn pairs(self) -> impl Iterator<Item = Pair> {
        grid(self.b.counts()).flat_map(move |(k, j)| {
            (0..self.a.counts().0).map(move |i| Pair {
                dataflow: Dataflow::WeightStationary,
                preloaded: i == 0,
                stationary: (i == 0).then(|| self.b.block(k, j)),
                a: Some(self.a.block(i, k)),
                streamed: None,
                result: Some(self.c.block(i, j)),
                add: self.accumulate || k > 0,
                relu: false,
            })
        })
    }

    pub(crate) fn spans(&self) -> Vec<Rows> {
        vec![self.a.span(false), self.b.span(false), self.c.span(true)]
    }
}

pub fn grid((rows, columns): (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}
