//! What follows from the configuration: constants for the control blocks, and widths for the datapaths.

use rust_hdl::prelude::*;
use warpmesh_isa::{Config, Element, scale};

use crate::arith::{SUM_BITS, element_bits};
use crate::job::{Count, Cursor, Row, Word};

/// A DMA engine's window holds this many chunks: two that a segment may straddle, and two to keep the bus moving.
pub const WINDOW_CHUNKS: usize = 4;

/// Constants that follow the configuration. They fold into the Verilog, so a feature that is off leaves no logic.
#[derive(LogicBlock)]
pub struct Shape {
    pub dim: Constant<Count>,
    pub dim_log: Constant<Count>,
    /// DIM again, as the rows or columns of one block.
    pub block: Constant<Row>,
    pub element_log: Constant<Count>,
    pub sum_log: Constant<Count>,
    /// An accumulator element is wider than a scratchpad element.
    pub sums_are_wider: Constant<Bit>,
    pub scratchpad_rows: Constant<Row>,
    pub accumulator_rows: Constant<Row>,
    /// The blocks of whichever memory has more.
    pub most_blocks: Constant<Row>,
    /// The bits that a [`crate::job::Footprint`]'s rows can have. Clearing the others saves their comparators.
    pub row_mask: Constant<Row>,
    pub max_move_columns: Constant<Bits<16>>,
    pub identity_load_scale: Constant<Word>,
    /// The spellings of 1 in [`scale`].
    pub binary32_one: Constant<Word>,
    pub binary16_one: Constant<Word>,
    pub integer_one: Constant<Word>,
    pub is_fp16: Constant<Bit>,
    pub bus_bytes: Constant<Cursor>,
    pub bus_log: Constant<Count>,
    /// The pieces of a DMA engine's window, and the whole.
    pub chunk_bytes: Constant<Cursor>,
    pub window_bytes: Constant<Cursor>,
    pub has_output_stationary: Constant<Bit>,
    pub has_transposes: Constant<Bit>,
    pub has_compute_to_scratchpad: Constant<Bit>,
    pub has_load_scale: Constant<Bit>,
    pub has_store_scale: Constant<Bit>,
    pub has_full_width_store: Constant<Bit>,
    pub has_pooling: Constant<Bit>,
    pub has_counters: Constant<Bit>,
    pub has_convolution: Constant<Bit>,
    pub has_normalization: Constant<Bit>,
    pub has_column_scale: Constant<Bit>,
}

impl Shape {
    pub fn new(config: &Config) -> Self {
        let features = config.features;
        Self {
            dim: constant(config.dim),
            dim_log: constant(config.dim.ilog2()),
            block: constant(config.dim),
            element_log: constant(config.element.bytes().ilog2()),
            sum_log: constant(Element::ACCUMULATOR_BYTES.ilog2()),
            sums_are_wider: Constant::new(config.element.is_narrow()),
            scratchpad_rows: constant(config.scratchpad_rows()),
            accumulator_rows: constant(config.accumulator_rows()),
            most_blocks: constant(config.most_rows() / config.dim),
            row_mask: constant((config.scratchpad_rows() + config.accumulator_rows() + 1).next_power_of_two() - 1),
            max_move_columns: constant(config.max_move_columns()),
            identity_load_scale: constant(config.element.identity_load_scale()),
            binary32_one: constant(scale::BINARY32_ONE),
            binary16_one: constant(scale::BINARY16_ONE),
            integer_one: constant(scale::INTEGER_ONE),
            is_fp16: Constant::new(config.element.has_binary16_scales()),
            bus_bytes: constant(config.axi_bytes),
            bus_log: constant(config.axi_bytes.ilog2()),
            chunk_bytes: constant(Widths::new(config).chunk as u32 / 8),
            window_bytes: constant((WINDOW_CHUNKS * Widths::new(config).chunk) as u32 / 8),
            has_output_stationary: Constant::new(features.output_stationary),
            has_transposes: Constant::new(features.transposes),
            has_compute_to_scratchpad: Constant::new(features.compute_to_scratchpad),
            has_load_scale: Constant::new(features.load_scale),
            has_store_scale: Constant::new(features.store_scale),
            has_full_width_store: Constant::new(features.full_width_store),
            has_pooling: Constant::new(features.pooling),
            has_counters: Constant::new(features.counters),
            has_convolution: Constant::new(features.convolution),
            has_normalization: Constant::new(features.normalization),
            has_column_scale: Constant::new(features.column_scale),
        }
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::new(&Config::default())
    }
}

impl Logic for Shape {
    fn update(&mut self) {}
}

fn constant<const N: usize>(value: u32) -> Constant<Bits<N>> {
    Constant::new(value.to_bits())
}

/// Widths in bits that follow the configuration, for the datapaths.
#[derive(Clone, Copy)]
pub struct Widths {
    /// Elements in a row.
    pub dim: usize,
    pub element: usize,
    /// An accumulator element.
    pub sum: usize,
    /// A scratchpad row.
    pub row: usize,
    /// An accumulator row.
    pub sums: usize,
    pub scratchpad_address: usize,
    pub accumulator_address: usize,
    /// The AXI data buses.
    pub bus: usize,
    /// The sums that a DMA engine moves in a cycle.
    pub sliced_sums: usize,
    /// The most that it moves in a cycle: those, or a scratchpad row.
    pub slice: usize,
    /// The larger of that and a bus beat.
    pub chunk: usize,
}

impl Widths {
    pub fn new(config: &Config) -> Self {
        let (dim, bus) = (config.dim as usize, config.axi_bytes as usize * 8);
        let (element, sum) = (element_bits(config), SUM_BITS);
        let sliced_sums = config.dma_lanes() as usize * sum;
        let slice = sliced_sums.max(dim * element);
        Self {
            dim,
            element,
            sum,
            row: dim * element,
            sums: dim * sum,
            scratchpad_address: config.scratchpad_rows().ilog2() as usize,
            accumulator_address: config.accumulator_rows().ilog2() as usize,
            bus,
            sliced_sums,
            slice,
            chunk: bus.max(slice),
        }
    }

    /// How many low bits of a [`Cursor`] count the bytes of a beat, of a chunk and of the whole window.
    pub fn cursor_bits(&self) -> [usize; 3] {
        [self.bus, self.chunk, WINDOW_CHUNKS * self.chunk].map(|bits| (bits / 8).ilog2() as usize)
    }
}
