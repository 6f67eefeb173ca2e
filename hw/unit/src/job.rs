//! The records that travel between blocks.
//!
//! Their widths are the largest that any configuration needs; synthesis drops the bits that one does not use.

use rust_hdl::prelude::*;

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
    pub row: Row,
    pub columns: Row,
    /// Matrix rows in each strip but the last.
    pub strip_rows: Count,
    pub last_strip_rows: Count,
    pub pooling: Pooling,
    pub accumulator: Bit,
    /// Main memory holds accumulator-width elements.
    pub wide: Bit,
    /// A load adds to the accumulator.
    pub accumulate: Bit,
    pub relu: Bit,
    /// Main memory takes no part: a load writes zeros, and a store is a copy to the scratchpad.
    pub local_only: Bit,
    /// Of a row: it ends its strip.
    pub ends_strip: Bit,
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
    pub to_scratchpad: Bit,
    pub relu: Bit,
    pub output_stationary: Bit,
    /// Output-stationary: the sums start from the last product's, not from D.
    pub continues: Bit,
    pub shift: Bits<5>,
}
