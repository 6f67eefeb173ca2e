//! The records that travel between blocks.
//!
//! Their widths are the largest that any configuration needs. A queue holds only the bits that its own configuration
//! can set, and gives zeros for the others, so synthesis drops them from the blocks behind it too.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, width_for};
use warpmesh_isa::Config;

use crate::record::{extended_layout, narrowed};

/// A row of local memory, or a number of rows or columns.
pub type Row = Bits<20>;
/// A number of rows or columns within one block.
pub type Count = Bits<8>;
/// An address in main memory, a stride or a scale.
pub type Word = Bits<32>;
/// A byte position in a DMA engine's alignment window. It wraps at a multiple of the window's size.
pub type Cursor = Bits<12>;
/// A [`warpmesh_isa::Violation`], or 0.
pub type Cause = Bits<8>;

/// A command as it waits to be decoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Command {
    /// `rs2` above `rs1`.
    pub operands: Bits<128>,
    pub number: Bits<7>,
    /// This stands for an undefined CISC word, whose opcode is in `number`.
    pub undefined: Bit,
}

/// The in-order queues in which jobs wait.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Queue {
    Load,
    Execute,
    Store,
    /// Holds a marker for each LOOP_WS, which leaves when all older jobs have finished.
    Loop,
}

/// The local rows that a job reads (`a`, `b`, `d`) and writes, as half-open ranges. Accumulator rows are numbered on
/// from the end of the scratchpad. An unused range is 0..0.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Footprint {
    pub write_first: Row,
    pub write_end: Row,
    pub a_first: Row,
    pub a_end: Row,
    pub b_first: Row,
    pub b_end: Row,
    pub d_first: Row,
    pub d_end: Row,
    pub queue: Queue,
}

/// A load or store of a matrix that is row-major in main memory and block-tiled in local memory. It is made of
/// *strips*, each one block high. MVIN and MVOUT have one strip.
///
/// The same record describes one row of the matrix once [`crate::dma`] has taken it apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Transfer {
    /// In main memory; for a copy to the scratchpad, the destination row. The strides have the same unit.
    pub address: Word,
    pub row_stride: Word,
    pub strip_stride: Word,
    pub scale: Word,
    pub strips: Bits<16>,
    /// Local rows from one block of a strip to the next.
    pub block_step: Bits<16>,
    /// A load writes each local row this many more times, each time a row lower.
    pub repeats: Bits<16>,
    pub row: Row,
    pub columns: Row,
    /// Matrix rows in each strip but the last.
    pub strip_rows: Count,
    pub last_strip_rows: Count,
    pub pooling: Pooling,
    /// A step of normalisation. A store to main memory that has one makes all three passes, and starts with this.
    pub step: Bits<3>,
    /// Of a row of such a store: its set of statistics.
    pub set: Bits<2>,
    pub accumulator: Bit,
    /// Main memory holds accumulator-width elements.
    pub wide: Bit,
    /// A load adds to the accumulator.
    pub accumulate: Bit,
    pub relu: Bit,
    /// Main memory takes no part: a load writes zeros, and a store is a copy to the scratchpad.
    pub local_only: Bit,
    /// It is no copy either: only the read-out takes note of the rows.
    pub is_silent: Bit,
    /// A load puts the earlier rows of the strip beside each row. Of a row: there are such.
    pub packs: Bit,
    /// In main memory, each row of a strip starts where the last one ends. Of a row: the next one does.
    pub is_continued: Bit,
    /// So does the first row of each later strip. The engines work out both.
    pub joins_strips: Bit,
    /// Of a row: it ends its strip.
    pub ends_strip: Bit,
    /// Of a row: it ends a plane of an [`Image`].
    pub ends_plane: Bit,
    /// Of a row: it ends the job.
    pub ends_job: Bit,
}

/// Max pooling of an image with one pixel in each local row. It is off when `stride` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Pooling {
    pub image_rows: Count,
    pub image_columns: Count,
    pub size: Bits<2>,
    pub stride: Bits<2>,
    pub upper_pad: Bits<2>,
    pub left_pad: Bits<2>,
}

/// A product of `i` × `j` × `k` blocks. A PRELOAD with its COMPUTE is one block.
///
/// Sizes are those of the last block along each axis, after transposition; other blocks are whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Product {
    pub i: Bits<16>,
    pub j: Bits<16>,
    pub k: Bits<16>,
    pub a_step: Bits<16>,
    pub c_step: Bits<16>,
    pub a_rows: Count,
    pub a_columns: Count,
    pub b_rows: Count,
    pub b_columns: Count,
    pub d_rows: Count,
    pub d_columns: Count,
    pub c_rows: Count,
    pub c_columns: Count,
    pub a_row: Row,
    pub b_row: Row,
    pub d_row: Row,
    pub c_row: Row,
    /// The blocks of A follow each other down its columns, not along its rows.
    pub a_by_column: Bit,
    pub b_by_column: Bit,
    pub transpose_a: Bit,
    pub transpose_b: Bit,
    /// B is loaded into the array; otherwise the weights that are there stay.
    pub loads_weights: Bit,
    /// The first block along K adds to the accumulator, as the others do.
    pub accumulate: Bit,
    /// It adds not to each row's own sums, but to those in the first row of C.
    pub has_bias_row: Bit,
    pub to_scratchpad: Bit,
    pub relu: Bit,
    pub output_stationary: Bit,
    /// Output-stationary: the sums start from the last product's, not from D.
    pub continues: Bit,
    pub shift: Bits<5>,
    /// It is one block of a [`Convolution`], and not the last.
    pub more_follow: Bit,
}

/// What makes a [`Transfer`] a convolution's: planes of lines of pixels. A line is a strip and a pixel a matrix row,
/// with those strides, but they follow each other in local memory with no regard to blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Image {
    pub plane_stride: Word,
    /// Local rows from one plane to the next.
    pub plane_rows: Row,
    pub planes: Row,
    pub lines: Row,
    pub pixels: Row,
    /// A load takes this many lines and pixels from main memory. The others are zeros.
    pub real_lines: Row,
    pub real_pixels: Row,
    /// How many of those others come first.
    pub lines_before: Bits<16>,
    pub pixels_before: Bits<16>,
    pub is_present: Bit,
}

/// What makes a [`Product`] a convolution: the extents of seven nested loops, and the local rows by which the input
/// (A), the weights (B) and the sums (C) move along each. Those rows wrap, so a step may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Convolution {
    pub outputs: Bits<16>,
    pub kernel_rows: Bits<16>,
    /// A row of the kernel, and the part of it that one block of weights holds: in taps, or if it `packs`, in weights.
    pub kernel_line: Row,
    pub kernel_part: Count,
    pub channels: Bits<16>,
    pub images: Bits<16>,
    pub lines: Bits<16>,
    pub pixels: Bits<16>,
    pub a_along_kernel_rows: Row,
    pub a_along_kernel_line: Row,
    pub a_along_channels: Row,
    pub a_along_images: Row,
    pub a_along_lines: Row,
    pub a_along_pixels: Row,
    pub b_along_outputs: Row,
    pub b_along_kernel_rows: Row,
    pub b_along_kernel_line: Row,
    pub b_along_channels: Row,
    pub c_along_outputs: Row,
    pub c_along_images: Row,
    /// A row of the input holds the pixels of several taps.
    pub packs: Bit,
    /// The input is dilated, so a tap reaches every other line and pixel of the output.
    pub is_dilated: Bit,
    /// The first tap reaches the odd lines, or the odd pixels.
    pub odd_lines: Bit,
    pub odd_pixels: Bit,
    /// Each further tap reaches those that the last did not.
    pub alternates: Bit,
    pub is_present: Bit,
}

/// What a store from the accumulator does beyond ReLU and its scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Conversion {
    // The constants of iGELU and softmax.
    pub qb: Word,
    pub qc: Word,
    pub qln2: Word,
    pub qln2_inv: Word,
    /// The row of the table of scales that its first columns use.
    pub first_block: Bits<16>,
    pub offset: Bits<8>,
    pub least: Bits<8>,
    pub most: Bits<8>,
    pub activation: Bits<3>,
    pub stat_id: Bit,
    /// It uses that table, the offset and the limits.
    pub by_columns: Bit,
    /// Its rows fill the table.
    pub sets_scales: Bit,
}

/// Whether stores have a [`Conversion`].
pub fn converts(config: &Config) -> bool {
    config.features.normalization || config.features.column_scale
}

/// The type of a load's or a store's job. Only a unit with convolutions has its field `image`.
pub fn transfer_layout(config: &Config) -> Layout {
    extended_layout::<Image>(Layout::of::<Transfer>(), config.features.convolution.then_some("image"))
}

/// The same for a store alone, which has the field `conversion` if the unit [`converts`].
pub fn store_layout(config: &Config) -> Layout {
    extended_layout::<Conversion>(transfer_layout(config), converts(config).then_some("conversion"))
}

/// The type of the array's job. Only a unit with convolutions has its field `convolution`.
pub fn product_layout(config: &Config) -> Layout {
    extended_layout::<Convolution>(Layout::of::<Product>(), config.features.convolution.then_some("convolution"))
}

/// The bits that a configuration's numbers need.
pub struct JobBits {
    /// A row of either memory, or a step from one to another, since rows wrap.
    pub row: usize,
    /// The blocks along one side of a tile.
    pub blocks: usize,
    /// The rows or columns of a block.
    pub count: usize,
}

impl JobBits {
    pub fn new(config: &Config) -> Self {
        let (rows, dim) = (config.most_rows() as usize, config.dim as usize);
        Self { row: width_for(rows - 1), blocks: width_for(rows / dim), count: width_for(dim) }
    }
}

/// The width of a field that only some units have.
pub fn only_if(is_present: bool) -> usize {
    if is_present { usize::MAX } else { 0 }
}

/// The bits of `transfer` that a load or, if it `is_store`, a store can set.
pub fn held_transfer(config: &Config, transfer: &Layout, is_store: bool) -> Layout {
    let (JobBits { row, blocks, count }, features) = (JobBits::new(config), config.features);
    let (pools, converts) = (is_store && features.pooling, is_store && converts(config));
    // A pooled image has more strips and rows than a tile, and only an image or a table of scales has more columns.
    let pooled = if pools { Count::BITS } else { 0 };
    let columns = width_for(config.most_rows().max(config.max_move_columns()) as usize);
    let widths = [
        ("scale", only_if(if is_store { features.store_scale } else { features.load_scale })),
        ("strips", blocks.max(pooled)),
        ("block_step", row),
        ("repeats", only_if(!is_store && features.convolution)),
        ("row", row),
        ("columns", columns.max(only_if(features.convolution || converts))),
        ("strip_rows", count.max(pooled)),
        ("last_strip_rows", count.max(pooled)),
        ("pooling", only_if(pools)),
        ("step", only_if(converts)),
        ("set", 0),
        ("accumulate", only_if(!is_store)),
        ("relu", only_if(is_store)),
        ("is_silent", only_if(converts)),
        ("packs", only_if(!is_store && features.convolution)),
    ];
    narrowed(transfer, &widths)
}

/// The bits of the array's job that can be set.
pub fn held_product(config: &Config) -> Layout {
    let (JobBits { row, blocks, count }, features) = (JobBits::new(config), config.features);
    let sizes = ["a_rows", "a_columns", "b_rows", "b_columns", "d_rows", "d_columns", "c_rows", "c_columns"];
    let mut widths = Vec::from(sizes.map(|name| (name, count)));
    widths.extend(["i", "j", "k"].map(|name| (name, blocks)));
    widths.extend(["a_step", "c_step", "a_row", "b_row", "d_row", "c_row"].map(|name| (name, row)));
    widths.extend(["transpose_a", "transpose_b"].map(|name| (name, only_if(features.transposes))));
    widths.extend(["to_scratchpad", "relu"].map(|name| (name, only_if(features.compute_to_scratchpad))));
    widths.extend(["output_stationary", "continues", "shift"].map(|name| (name, only_if(features.output_stationary))));
    widths.push(("more_follow", 0));
    narrowed(&product_layout(config), &widths)
}
