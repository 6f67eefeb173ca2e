//! PRELOAD and COMPUTE.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::{local, operand, tile};
use warpmesh_isa::{Config, Opcode, Violation, map};

use super::arithmetic::Span;
use super::head::Head;
use super::settings::{Current, ExecuteState};
use crate::control::{self, Code, Fixed, sections};
use crate::job::{Cause, Count, Footprint, Product, Queue, Row, Word};
use crate::shape::Shape;

/// Takes a tile word apart, within the cycle. A tile that is unused or has the garbage address has no rows.
#[derive(Default, Documented, LogicBlock)]
struct Tile {
    word: Signal<In, Bits<64>>,
    is_used: Signal<In, Bit>,
    is_garbage: Signal<Out, Bit>,
    in_accumulator: Signal<Out, Bit>,
    accumulate: Signal<Out, Bit>,
    row: Signal<Out, Row>,
    rows: Signal<Out, Count>,
    columns: Signal<Out, Count>,
    shape: Shape,
    /// Only a result may lie in the accumulator.
    is_result: Fixed<Bit>,
    address: Signal<Local, Word>,
    height: Signal<Local, Bits<16>>,
    breadth: Signal<Local, Bits<16>>,
}

impl Logic for Tile {
    #[hdl_gen]
    fn update(&mut self) {
        self.address.next = self.word.val().get_bits::<32>(tile::ADDRESS.lsb);
        self.height.next = self.word.val().get_bits::<16>(tile::ROWS.lsb);
        self.breadth.next = self.word.val().get_bits::<16>(tile::COLUMNS.lsb);
        self.is_garbage.next = !self.is_used.val() || self.address.val() == map::GARBAGE_ADDRESS.to_bits();
        self.in_accumulator.next = !self.is_garbage.val() && self.address.val().get_bit(local::ACCUMULATOR.lsb);
        self.accumulate.next = self.address.val().get_bit(local::ACCUMULATE.lsb);
        self.row.next = 0.into();
        self.rows.next = 0.into();
        self.columns.next = 0.into();
        if !self.is_garbage.val() && self.height.val().any() && self.breadth.val().any() {
            if self.is_result.val() && self.in_accumulator.val() {
                self.row.next = bit_cast::<20, _>(self.address.val().get_bits::<26>(local::ROW.lsb))
                    & (self.shape.accumulator_rows.val() - 1);
            } else {
                self.row.next = bit_cast::<20, _>(self.address.val().get_bits::<26>(local::ROW.lsb))
                    & (self.shape.scratchpad_rows.val() - 1);
            }
            self.rows.next = self.shape.dim.val();
            if self.height.val() < bit_cast::<16, _>(self.shape.dim.val()) {
                self.rows.next = bit_cast::<8, _>(self.height.val());
            }
            self.columns.next = self.shape.dim.val();
            if self.breadth.val() < bit_cast::<16, _>(self.shape.dim.val()) {
                self.columns.next = bit_cast::<8, _>(self.breadth.val());
            }
        }
    }
}

/// Records a PRELOAD, and makes a one-block [`Product`] of it and the next COMPUTE. Outputs are right from the
/// COMPUTE's third cycle at the head.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct ComputeDecoder {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub current: Current,
    pub dataflow_changes: Signal<In, Bit>,
    /// A loop that multiplies is leaving the queue.
    pub loop_computes: Signal<In, Bit>,
    pub preload_waits: Signal<Out, Bit>,
    pub selected: Signal<Out, Bit>,
    pub violation: Signal<Out, Cause>,
    pub product: Signal<Out, Product>,
    pub footprint: Signal<Out, Footprint>,
    shape: Shape,
    no_product: Fixed<Product>,
    no_footprint: Fixed<Footprint>,
    tile_a: Tile,
    tile_b: Tile,
    tile_d: Tile,
    tile_c: Tile,
    a_span: Span,
    c_span: Span,
    /// A COMPUTE was at the head a cycle ago.
    is_compute: DFF<Bit>,
    preload: DFF<Bits<128>>,
    has_preload: DFF<Bit>,
    /// The array will hold weights or sums that a COMPUTE_ACCUMULATED can go on from.
    can_continue: DFF<Bit>,
    /// Scratchpad rows that hold A: its columns, if it is transposed.
    a_lines: DFF<Count>,
    c_lines: DFF<Count>,
    b_lines: DFF<Count>,
    d_lines: DFF<Count>,
    a_row: DFF<Row>,
    b_row: DFF<Row>,
    d_row: DFF<Row>,
    c_row: DFF<Row>,
    /// The violation, if it is one that the first cycle can find.
    early_violation: DFF<Cause>,
    b_end: DFF<Row>,
    d_end: DFF<Row>,
    a_end: DFF<Word>,
    c_end: DFF<Word>,
    mode: Signal<Local, ExecuteState>,
    output_stationary: Signal<Local, Bit>,
    preloaded: Signal<Local, Bit>,
    to_scratchpad: Signal<Local, Bit>,
}

impl ComputeDecoder {
    pub fn new(config: &Config) -> Self {
        let tile = |is_result| Tile { shape: Shape::new(config), is_result: Fixed::new(is_result), ..Tile::default() };
        let [tile_a, tile_b, tile_d, tile_c] = [false, false, false, true].map(tile);
        let [a_span, c_span] = [config.dim - 1; 2].map(Span::new);
        Self { shape: Shape::new(config), tile_a, tile_b, tile_d, tile_c, a_span, c_span, ..Self::default() }
    }
}

sections!(ComputeDecoder: Extents, Checks, Outputs);

/// Takes the four tiles apart, and works out in two cycles where their rows end.
impl control::Section<Extents> for ComputeDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, preload, has_preload, can_continue, early_violation, a_lines, b_lines, d_lines, c_lines);
        dff_setup!(self, clk, a_row, b_row, d_row, c_row, a_end, b_end, d_end, c_end, is_compute);
        self.preload_waits.next = self.has_preload.q.val();
        self.mode.next = self.current.execute.val();
        self.output_stationary.next = self.shape.has_output_stationary.val() && self.mode.val().output_stationary;
        self.preloaded.next = self.head.number.val() == Opcode::ComputePreloaded.to_bits();
        self.selected.next = self.head.valid.val()
            && (self.preloaded.val() || self.head.number.val() == Opcode::ComputeAccumulated.to_bits());

        // B always becomes the array's weights and D its bias; the dataflow says which command names which.
        self.tile_a.word.next = self.head.operands.val().get_bits::<64>(operand::RS1.lsb);
        self.tile_c.word.next = self.preload.q.val().get_bits::<64>(operand::RS2.lsb);
        if self.output_stationary.val() {
            self.tile_b.word.next = self.head.operands.val().get_bits::<64>(operand::RS2.lsb);
            self.tile_d.word.next = self.preload.q.val().get_bits::<64>(operand::RS1.lsb);
        } else {
            self.tile_b.word.next = self.preload.q.val().get_bits::<64>(operand::RS1.lsb);
            self.tile_d.word.next = self.head.operands.val().get_bits::<64>(operand::RS2.lsb);
        }
        self.tile_a.is_used.next = self.selected.val();
        self.tile_b.is_used.next = self.selected.val() && (self.preloaded.val() || self.output_stationary.val());
        self.tile_d.is_used.next = self.selected.val() && (self.preloaded.val() || !self.output_stationary.val());
        self.tile_c.is_used.next = self.selected.val();
        self.to_scratchpad.next = !self.tile_c.is_garbage.val() && !self.tile_c.in_accumulator.val();
        self.is_compute.d.next = self.selected.val();
        self.a_span.first.next = self.a_row.q.val() + 1;
        self.a_span.steps.next = self.a_lines.q.val() - 1;
        self.a_span.step.next = self.mode.val().a_step;
        self.c_span.first.next = self.c_row.q.val() + 1;
        self.c_span.steps.next = self.c_lines.q.val() - 1;
        self.c_span.step.next = self.mode.val().c_step;

        if self.selected.val() {
            self.a_lines.d.next = self.tile_a.rows.val();
            if self.mode.val().transpose_a {
                self.a_lines.d.next = self.tile_a.columns.val();
            }
            self.c_lines.d.next = self.tile_c.rows.val();
            self.b_lines.d.next = self.tile_b.rows.val();
            if self.mode.val().transpose_b {
                self.b_lines.d.next = self.tile_b.columns.val();
            }
            self.d_lines.d.next = self.tile_d.rows.val();
            self.a_row.d.next = self.tile_a.row.val();
            self.b_row.d.next = self.tile_b.row.val();
            self.d_row.d.next = self.tile_d.row.val();
            self.c_row.d.next = self.tile_c.row.val();

            self.b_end.d.next = self.b_row.q.val() + bit_cast::<20, _>(self.b_lines.q.val());
            self.d_end.d.next = self.d_row.q.val() + bit_cast::<20, _>(self.d_lines.q.val());
            self.a_end.d.next = 0.into();
            if self.a_lines.q.val().any() {
                self.a_end.d.next = self.a_span.last.val();
            }
            self.c_end.d.next = 0.into();
            if self.c_lines.q.val().any() {
                self.c_end.d.next = self.c_span.last.val();
            }
        }
    }
}

/// Finds the rule that the COMPUTE breaks.
impl control::Section<Checks> for ComputeDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.violation.next = 0.into();
        if self.selected.val() {
            self.early_violation.d.next = 0.into();
            if !self.has_preload.q.val() {
                self.early_violation.d.next = Violation::ComputeWithoutPreload.to_bits();
            } else if self.mode.val().output_stationary && !self.shape.has_output_stationary.val() {
                self.early_violation.d.next = Violation::NoOutputStationary.to_bits();
            } else if self.mode.val().transpose_b && self.mode.val().transpose_a != self.output_stationary.val() {
                self.early_violation.d.next = Violation::TransposePair.to_bits();
            } else if self.output_stationary.val() && self.mode.val().c_step != 1 {
                self.early_violation.d.next = Violation::ResultStep.to_bits();
            } else if self.output_stationary.val() && self.mode.val().shift_is_too_large {
                self.early_violation.d.next = Violation::ResultShift.to_bits();
            } else if !self.preloaded.val() && !self.can_continue.q.val() {
                self.early_violation.d.next = Violation::NothingToContinue.to_bits();
            } else if self.tile_a.in_accumulator.val()
                || self.tile_b.in_accumulator.val()
                || self.tile_d.in_accumulator.val()
            {
                self.early_violation.d.next = Violation::OperandInAccumulator.to_bits();
            } else if self.to_scratchpad.val() && !self.shape.has_compute_to_scratchpad.val() {
                self.early_violation.d.next = Violation::NoComputeToScratchpad.to_bits();
            }
            if self.early_violation.q.val().any() {
                self.violation.next = self.early_violation.q.val();
            } else if self.a_end.q.val() > bit_cast::<32, _>(self.shape.scratchpad_rows.val())
                || self.b_end.q.val() > self.shape.scratchpad_rows.val()
                || self.d_end.q.val() > self.shape.scratchpad_rows.val()
                || (self.to_scratchpad.val()
                    && self.c_end.q.val() > bit_cast::<32, _>(self.shape.scratchpad_rows.val()))
                || (!self.to_scratchpad.val()
                    && self.c_end.q.val() > bit_cast::<32, _>(self.shape.accumulator_rows.val()))
            {
                self.violation.next = Violation::RowsPastEnd.to_bits();
            }
        }
    }
}

/// Makes the job, and keeps what the next COMPUTE needs.
impl control::Section<Outputs> for ComputeDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.product.next = self.no_product.val();
        self.footprint.next = self.no_footprint.val();
        if self.is_compute.q.val() {
            self.product.next.i = 1.into();
            self.product.next.j = 1.into();
            self.product.next.k = 1.into();
            self.product.next.a_row = self.a_row.q.val();
            self.product.next.a_rows = self.tile_a.rows.val();
            self.product.next.a_columns = self.tile_a.columns.val();
            self.product.next.b_row = self.b_row.q.val();
            self.product.next.b_rows = self.tile_b.rows.val();
            self.product.next.b_columns = self.tile_b.columns.val();
            self.product.next.d_row = self.d_row.q.val();
            self.product.next.d_rows = self.tile_d.rows.val();
            self.product.next.d_columns = self.tile_d.columns.val();
            self.product.next.c_row = self.c_row.q.val();
            self.product.next.c_rows = self.tile_c.rows.val();
            self.product.next.c_columns = self.tile_c.columns.val();
            self.product.next.a_step = self.mode.val().a_step;
            self.product.next.c_step = self.mode.val().c_step;
            self.product.next.transpose_a = self.mode.val().transpose_a;
            self.product.next.transpose_b = self.mode.val().transpose_b;
            self.product.next.loads_weights = self.tile_b.is_used.val();
            self.product.next.accumulate = self.tile_c.accumulate.val();
            self.product.next.to_scratchpad = self.shape.has_compute_to_scratchpad.val() && self.to_scratchpad.val();
            self.product.next.relu = self.mode.val().relu;
            self.product.next.output_stationary = self.output_stationary.val();
            self.product.next.continues = self.output_stationary.val() && !self.preloaded.val();
            self.product.next.shift = self.mode.val().shift;

            self.footprint.next.queue = Queue::Execute;
            self.footprint.next.a_first = self.a_row.q.val();
            self.footprint.next.a_end = bit_cast::<20, _>(self.a_end.q.val());
            self.footprint.next.b_first = self.b_row.q.val();
            self.footprint.next.b_end = self.b_end.q.val();
            self.footprint.next.d_first = self.d_row.q.val();
            self.footprint.next.d_end = self.d_end.q.val();
            if self.to_scratchpad.val() {
                self.footprint.next.write_first = self.c_row.q.val();
                self.footprint.next.write_end = bit_cast::<20, _>(self.c_end.q.val());
            } else if self.c_lines.q.val().any() {
                self.footprint.next.write_first = self.shape.scratchpad_rows.val() + self.c_row.q.val();
                self.footprint.next.write_end =
                    self.shape.scratchpad_rows.val() + bit_cast::<20, _>(self.c_end.q.val());
            }
        }

        if self.head.applies.val() && self.head.number.val() == Opcode::Preload.to_bits() {
            self.preload.d.next = self.head.operands.val();
            self.has_preload.d.next = true;
        }
        if (self.selected.val() && self.head.leaves.val()) || self.loop_computes.val() || self.rst.val() {
            self.has_preload.d.next = false;
        }
        if self.dataflow_changes.val() || self.rst.val() {
            self.can_continue.d.next = false;
        } else if self.loop_computes.val() || (self.selected.val() && self.head.applies.val()) {
            self.can_continue.d.next = !self.output_stationary.val() || self.tile_c.is_garbage.val();
        }
    }
}
