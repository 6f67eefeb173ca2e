//! MVIN, MVOUT and MVOUT_SPAD.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::{copy, local, tile, transfer};
use warpmesh_isa::{Config, Opcode, Violation};

use super::arithmetic::Span;
use super::head::{Head, SumStore};
use super::settings::{Current, LoadState, StateNumber};
use crate::control::{self, Code, Fixed, sections};
use crate::job::{Cause, Count, Footprint, Pooling, Queue, Row, Transfer, Word};
use crate::shape::Shape;

/// Makes a one-strip [`Transfer`] of a move. Outputs are right from the command's third cycle at the head.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct MoveDecoder {
    pub clk: Signal<In, Clock>,
    pub head: Head,
    pub current: Current,
    pub selected: Signal<Out, Bit>,
    /// The state whose stride and scale it wants, or 0 for any other command.
    pub chosen: Signal<Out, StateNumber>,
    pub violation: Signal<Out, Cause>,
    pub transfer: Signal<Out, Transfer>,
    pub footprint: Signal<Out, Footprint>,
    pub sum_store: Signal<Out, SumStore>,
    shape: Shape,
    no_store: Fixed<SumStore>,
    no_transfer: Fixed<Transfer>,
    no_footprint: Fixed<Footprint>,
    // What was at the head a cycle ago.
    is_move: DFF<Bit>,
    is_copy: DFF<Bit>,
    state_number: DFF<StateNumber>,
    /// From the first block to the last; for a copy, over the rows written; pooled, over the image.
    span: Span,
    steps: DFF<Count>,
    step: DFF<Bits<16>>,
    /// Where the first block's rows end, and where the span does.
    near_end: DFF<Row>,
    far_end: DFF<Word>,
    /// Bytes between rows of a pooled image in main memory.
    pooled_stride: DFF<Word>,
    /// The violation, if it is one that the first cycle can find.
    early_violation: DFF<Cause>,
    /// The violation of a move that is sound but for a scale that the unit cannot apply.
    scale_violation: DFF<Cause>,
    loads: Signal<Local, Bit>,
    copies: Signal<Local, Bit>,
    pools: Signal<Local, Bit>,
    state: Signal<Local, LoadState>,
    pooling: Signal<Local, Pooling>,
    word: Signal<Local, Bits<64>>,
    address: Signal<Local, Word>,
    rows: Signal<Local, Bits<16>>,
    columns: Signal<Local, Bits<16>>,
    in_accumulator: Signal<Local, Bit>,
    has_step: Signal<Local, Bit>,
    full_width: Signal<Local, Bit>,
    memory_base: Signal<Local, Row>,
    row: Signal<Local, Row>,
    /// Those of its half of the scratchpad, which `repeats` does not leave.
    rows_below: Signal<Local, Row>,
    block_step: Signal<Local, Bits<16>>,
    /// Where the rows end that it reads or loads.
    row_end: Signal<Local, Row>,
    copy_address: Signal<Local, Word>,
    copy_row: Signal<Local, Row>,
    copy_step: Signal<Local, Word>,
}

impl MoveDecoder {
    pub fn new(config: &Config) -> Self {
        let pooled = if config.features.pooling { u8::MAX.into() } else { 0 };
        let span = Span::new((config.dim.max(config.max_move_columns() / config.dim) - 1).max(pooled));
        Self { shape: Shape::new(config), span, ..Self::default() }
    }
}

sections!(MoveDecoder: Extents, Checks, Outputs);

/// Takes the command apart, and works out in two cycles where its rows end.
impl control::Section<Extents> for MoveDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, is_move, is_copy, state_number, steps, step, near_end, far_end, pooled_stride);
        dff_setup!(self, clk, early_violation, scale_violation);
        self.loads.next = true;
        self.state.next = self.current.load_0.val();
        if self.head.number.val() == Opcode::Mvin2.to_bits() {
            self.state.next = self.current.load_1.val();
        } else if self.head.number.val() == Opcode::Mvin3.to_bits() {
            self.state.next = self.current.load_2.val();
        } else {
            self.loads.next = self.head.number.val() == Opcode::Mvin.to_bits();
        }
        self.copies.next = self.head.number.val() == Opcode::MvoutSpad.to_bits();
        self.selected.next = self.head.valid.val()
            && (self.loads.val() || self.copies.val() || self.head.number.val() == Opcode::Mvout.to_bits());
        self.pools.next = self.shape.has_pooling.val() && !self.loads.val() && self.current.store.val().pools;
        self.pooling.next = self.current.store.val().pooling;
        self.is_move.d.next = self.selected.val();
        self.is_copy.d.next = self.copies.val();
        if !self.selected.val() || self.head.number.val() == Opcode::Mvin.to_bits() {
            self.state_number.d.next = 0.into();
        } else if self.head.number.val() == Opcode::Mvin2.to_bits() {
            self.state_number.d.next = 1.into();
        } else if self.loads.val() {
            self.state_number.d.next = 2.into();
        } else {
            self.state_number.d.next = 3.into();
        }
        self.chosen.next = self.state_number.q.val();

        self.word.next = self.head.operands.val().get_bits::<64>(transfer::TILE.lsb);
        self.address.next = self.word.val().get_bits::<32>(tile::ADDRESS.lsb);
        self.rows.next = self.word.val().get_bits::<16>(tile::ROWS.lsb);
        self.columns.next = self.word.val().get_bits::<16>(tile::COLUMNS.lsb);
        self.in_accumulator.next = self.address.val().get_bit(local::ACCUMULATOR.lsb);
        self.has_step.next = self.shape.has_normalization.val()
            && !self.loads.val()
            && self.in_accumulator.val()
            && self.address.val().get_bits::<3>(local::NORMALIZE.lsb).any();
        self.full_width.next = !self.loads.val()
            && !self.has_step.val()
            && self.in_accumulator.val()
            && self.address.val().get_bit(local::FULL_WIDTH.lsb);
        self.memory_base.next = 0.into();
        self.row.next = bit_cast::<20, _>(self.address.val().get_bits::<26>(local::ROW.lsb));
        if self.in_accumulator.val() {
            self.memory_base.next = self.shape.scratchpad_rows.val();
            self.row.next = self.row.val() & (self.shape.accumulator_rows.val() - 1);
        } else {
            self.row.next = self.row.val() & (self.shape.scratchpad_rows.val() - 1);
        }
        self.rows_below.next = self.row.val() & ((self.shape.scratchpad_rows.val() >> 1) - 1);
        self.copy_address.next = self.head.operands.val().get_bits::<32>(copy::ROW.lsb);
        self.copy_row.next = bit_cast::<20, _>(self.copy_address.val().get_bits::<26>(local::ROW.lsb))
            & (self.shape.scratchpad_rows.val() - 1);
        self.copy_step.next = self.head.operands.val().get_bits::<32>(copy::STEP.lsb);

        self.block_step.next = bit_cast::<16, _>(self.shape.dim.val());
        if self.loads.val() {
            self.block_step.next = self.state.val().block_step;
        }
        self.span.steps.next = self.steps.q.val();
        self.span.step.next = self.step.q.val();
        self.span.first.next = self.near_end.q.val();
        self.row_end.next = bit_cast::<20, _>(self.far_end.q.val());
        if self.is_copy.q.val() {
            self.span.first.next = self.copy_row.val() + 1;
            self.row_end.next = self.near_end.q.val();
        }

        if self.selected.val() {
            if self.copies.val() {
                self.steps.d.next = bit_cast::<8, _>(self.rows.val()) - 1;
                self.step.d.next = bit_cast::<16, _>(self.copy_step.val());
            } else if self.pools.val() {
                self.steps.d.next = self.pooling.val().image_rows;
                self.step.d.next = bit_cast::<16, _>(self.pooling.val().image_columns);
            } else {
                self.steps.d.next = (bit_cast::<8, _>(self.columns.val()) - 1) >> self.shape.dim_log.val();
                self.step.d.next = self.block_step.val();
            }
            // More rows or columns than these bits can count are refused for that.
            self.near_end.d.next = self.row.val();
            if self.copies.val() || !self.pools.val() {
                self.near_end.d.next =
                    self.row.val() + (bit_cast::<20, _>(self.rows.val()) & ((self.shape.block.val() << 1) - 1));
            }
            self.far_end.d.next = self.span.last.val();
            if self.pools.val() {
                self.pooled_stride.d.next = self.current.store.val().stride.get_bits::<16>(0)
                    * bit_cast::<16, _>(self.current.store.val().pool_out_dim)
                    + ((self.current.store.val().stride.get_bits::<16>(16)
                        * bit_cast::<16, _>(self.current.store.val().pool_out_dim))
                        << 16);
            }
        }
    }
}

/// Finds the rule that the move breaks.
impl control::Section<Checks> for MoveDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.violation.next = 0.into();
        if self.selected.val() {
            self.early_violation.d.next = 0.into();
            if !self.shape.has_normalization.val()
                && !self.loads.val()
                && self.in_accumulator.val()
                && (self.address.val().get_bits::<3>(local::NORMALIZE.lsb).any()
                    || (self.current.store.val().normalizes && !self.full_width.val()))
            {
                self.early_violation.d.next = Violation::Normalization.to_bits();
            } else if self.copies.val() && self.full_width.val() && self.shape.sums_are_wider.val() {
                self.early_violation.d.next = Violation::CopyFullWidth.to_bits();
            } else if self.full_width.val() && !self.shape.has_full_width_store.val() {
                self.early_violation.d.next = Violation::NoFullWidthStore.to_bits();
            } else if self.pools.val() && (self.copies.val() || self.full_width.val()) {
                self.early_violation.d.next = Violation::PoolingMisplaced.to_bits();
            } else if self.copies.val()
                && (self.copy_address.val().get_bit(local::ACCUMULATOR.lsb) || (self.copy_step.val() >> 16).any())
            {
                self.early_violation.d.next = Violation::CopyDestination.to_bits();
            } else if !self.pools.val()
                && (!self.rows.val().any() || self.rows.val() > bit_cast::<16, _>(self.shape.dim.val()))
            {
                self.early_violation.d.next = Violation::MoveRows.to_bits();
            } else if !self.columns.val().any()
                || self.columns.val() > self.shape.max_move_columns.val()
                || ((self.copies.val() || self.pools.val() || self.full_width.val())
                    && self.columns.val() > bit_cast::<16, _>(self.shape.dim.val()))
            {
                self.early_violation.d.next = Violation::MoveColumns.to_bits();
            } else if self.columns.val() > bit_cast::<16, _>(self.shape.dim.val())
                && self.block_step.val() < self.rows.val()
            {
                self.early_violation.d.next = Violation::BlockStep.to_bits();
            } else if self.shape.has_convolution.val()
                && self.loads.val()
                && self.state.val().repeats.any()
                && (self.in_accumulator.val()
                    || bit_cast::<16, _>(self.state.val().repeats + 1)
                        * bit_cast::<16, _>(self.columns.val().get_bits::<8>(0))
                        > bit_cast::<32, _>(self.shape.dim.val()))
            {
                self.early_violation.d.next = Violation::LoadRepeats.to_bits();
            }
            self.scale_violation.d.next = 0.into();
            if !self.loads.val() {
                if self.in_accumulator.val() && !self.full_width.val() && self.current.store.val().refuses_scale {
                    self.scale_violation.d.next = Violation::NoStoreScale.to_bits();
                }
            } else if self.head.operands.val().get_bits::<32>(transfer::MAIN_ADDRESS.lsb).any() {
                if self.shape.sums_are_wider.val() && self.in_accumulator.val() && !self.state.val().shrunk {
                    if self.state.val().refuses_sums {
                        self.scale_violation.d.next = Violation::NoBiasScale.to_bits();
                    }
                } else if self.state.val().refuses_elements {
                    self.scale_violation.d.next = Violation::NoLoadScale.to_bits();
                }
            }
            if self.early_violation.q.val().any() {
                self.violation.next = self.early_violation.q.val();
            } else if ((self.is_copy.q.val() || !self.in_accumulator.val())
                && self.far_end.q.val() > bit_cast::<32, _>(self.shape.scratchpad_rows.val()))
                || (!self.is_copy.q.val()
                    && self.in_accumulator.val()
                    && self.far_end.q.val() > bit_cast::<32, _>(self.shape.accumulator_rows.val()))
                || (!self.in_accumulator.val() && self.near_end.q.val() > self.shape.scratchpad_rows.val())
                || (self.in_accumulator.val() && self.near_end.q.val() > self.shape.accumulator_rows.val())
            {
                self.violation.next = Violation::RowsPastEnd.to_bits();
            } else {
                self.violation.next = self.scale_violation.q.val();
            }
        }
    }
}

/// Makes the job.
impl control::Section<Outputs> for MoveDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.transfer.next = self.no_transfer.val();
        self.footprint.next = self.no_footprint.val();
        self.sum_store.next = self.no_store.val();
        if self.selected.val() && !self.loads.val() && self.in_accumulator.val() {
            self.sum_store.next.columns = bit_cast::<20, _>(self.columns.val());
            self.sum_store.next.converts = !self.full_width.val() && !self.has_step.val();
            self.sum_store.next.is_indirect = self.pools.val() || self.copies.val();
            self.sum_store.next.has_step = self.has_step.val();
        }
        if self.is_move.q.val() {
            self.transfer.next.row_stride = self.current.stride.val();
            self.transfer.next.scale = self.current.scale.val();
            self.transfer.next.address = self.head.operands.val().get_bits::<32>(transfer::MAIN_ADDRESS.lsb);
            self.transfer.next.strips = 1.into();
            self.transfer.next.last_strip_rows = bit_cast::<8, _>(self.rows.val());
            self.transfer.next.columns = bit_cast::<20, _>(self.columns.val());
            self.transfer.next.row = self.row.val();
            self.transfer.next.block_step = self.block_step.val();
            self.transfer.next.accumulator = self.in_accumulator.val();
            if !self.state_number.q.val().all() {
                self.transfer.next.wide = self.in_accumulator.val() && !self.state.val().shrunk;
                self.transfer.next.accumulate =
                    self.in_accumulator.val() && self.address.val().get_bit(local::ACCUMULATE.lsb);
                self.transfer.next.local_only =
                    !self.head.operands.val().get_bits::<32>(transfer::MAIN_ADDRESS.lsb).any();
                self.footprint.next.queue = Queue::Load;
                self.footprint.next.write_first = self.memory_base.val() + self.row.val();
                if self.shape.has_convolution.val() && self.state.val().repeats.any() {
                    self.transfer.next.repeats = bit_cast::<16, _>(self.state.val().repeats);
                    self.footprint.next.write_first = self.row.val() - bit_cast::<20, _>(self.state.val().repeats);
                    if self.rows_below.val() < bit_cast::<20, _>(self.state.val().repeats) {
                        self.footprint.next.write_first = self.row.val() - self.rows_below.val();
                    }
                }
                self.footprint.next.write_end = self.memory_base.val() + self.row_end.val();
            } else {
                self.transfer.next.relu = self.current.store.val().relu;
                if self.full_width.val() {
                    self.transfer.next.relu = self.current.store.val().full_width_relu;
                }
                self.transfer.next.wide = self.full_width.val();
                if self.shape.has_normalization.val() && self.has_step.val() {
                    self.transfer.next.step = self.address.val().get_bits::<3>(local::NORMALIZE.lsb);
                    self.transfer.next.local_only = true;
                    self.transfer.next.is_silent = true;
                }
                self.footprint.next.queue = Queue::Store;
                self.footprint.next.a_first = self.memory_base.val() + self.row.val();
                self.footprint.next.a_end = self.memory_base.val() + self.row_end.val();
            }
            if self.is_copy.q.val() {
                self.transfer.next.local_only = true;
                self.transfer.next.address = bit_cast::<32, _>(self.copy_row.val());
                self.transfer.next.row_stride = bit_cast::<32, _>(self.step.q.val());
                self.footprint.next.write_first = self.copy_row.val();
                self.footprint.next.write_end = bit_cast::<20, _>(self.far_end.q.val());
            } else if self.pools.val() {
                // Each row of the pooled image is a strip, and each pixel a matrix row.
                self.transfer.next.pooling = self.pooling.val();
                self.transfer.next.strips = bit_cast::<16, _>(self.current.store.val().pooled_rows);
                self.transfer.next.strip_rows = self.current.store.val().pooled_columns;
                self.transfer.next.last_strip_rows = self.current.store.val().pooled_columns;
                self.transfer.next.strip_stride = self.pooled_stride.q.val();
            }
        }
    }
}
