//! The jobs of a LOOP_WS.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::loop_ws;

use super::head::Head;
use super::loop_plan::Plan;
use super::loop_slots::Slot;
use super::settings::{Current, StateNumber};
use crate::control::{self, Fixed, sections};
use crate::job::{Count, Footprint, Product, Queue, Row, Transfer, Word};
use crate::shape::Shape;

/// D is the last of the loads, since only it waits for an earlier tile's store.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    LoadA,
    LoadB,
    LoadD,
    Compute,
    Store,
    Marker,
}

/// Offers each stage of a planned loop as one job. A loop is never unrolled into single commands: the engines walk its
/// blocks themselves, so the next loop's loads can be queued, and run, while this one multiplies.
///
/// It shows one stage at a time, skipped ones too, and holds it until `advance`. The job is combinational from the
/// stage, the slot and the plan.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct LoopStages {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub current: Current,
    pub slot_values: Signal<In, Slot>,
    pub plan: Signal<In, Plan>,
    /// The matrix that this stage moves, and where main memory holds it. It is 0 between loops.
    pub matrix: Signal<Out, StateNumber>,
    pub address: Signal<In, Word>,
    pub stride: Signal<In, Word>,
    /// A LOOP_WS was at the head a cycle ago.
    pub selected: Signal<In, Bit>,
    pub advance: Signal<In, Bit>,
    pub is_skipped: Signal<Out, Bit>,
    pub is_marker: Signal<Out, Bit>,
    pub more_follow: Signal<Out, Bit>,
    pub transfer: Signal<Out, Transfer>,
    pub product: Signal<Out, Product>,
    pub footprint: Signal<Out, Footprint>,
    shape: Shape,
    no_transfer: Fixed<Transfer>,
    no_product: Fixed<Product>,
    no_footprint: Fixed<Footprint>,
    stage: DFF<Stage>,
    moved: DFF<StateNumber>,
    word: Signal<Local, Bits<128>>,
    slot: Signal<Local, Slot>,
    resadd: Signal<Local, Bit>,
    a_by_column: Signal<Local, Bit>,
    b_by_column: Signal<Local, Bit>,
    /// Rows or columns in the last block along each axis.
    last_i: Signal<Local, Count>,
    last_j: Signal<Local, Count>,
    last_k: Signal<Local, Count>,
    // The matrix that this stage moves, as main memory holds it.
    wide: Signal<Local, Bit>,
    strips: Signal<Local, Bits<16>>,
    last_strip_rows: Signal<Local, Count>,
    blocks: Signal<Local, Bits<16>>,
    padding: Signal<Local, Count>,
    in_accumulator: Signal<Local, Bit>,
    row_first: Signal<Local, Row>,
    row_end: Signal<Local, Row>,
}

sections!(LoopStages: Sequence, Matrix, ComputeJob, TransferJob);

/// Steps through the stages.
impl control::Section<Sequence> for LoopStages {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, stage, moved);
        self.matrix.next = self.moved.q.val();
        self.word.next = self.head.operands.val();
        self.slot.next = self.slot_values.val();
        self.resadd.next = self.word.val().get_bit(loop_ws::RESADD.lsb);
        self.a_by_column.next = self.word.val().get_bit(loop_ws::TRANSPOSE_A.lsb);
        self.b_by_column.next = self.word.val().get_bit(loop_ws::TRANSPOSE_B.lsb);
        self.last_i.next = self.shape.dim.val() - self.slot.val().pad_i;
        self.last_j.next = self.shape.dim.val() - self.slot.val().pad_j;
        self.last_k.next = self.shape.dim.val() - self.slot.val().pad_k;
        self.is_marker.next = self.stage.q.val() == Stage::Marker;
        self.more_follow.next = self.selected.val() && self.stage.q.val() != Stage::Marker;

        self.is_skipped.next = false;
        if self.selected.val() {
            match self.stage.q.val() {
                Stage::LoadA => self.is_skipped.next = !self.plan.val().loads_a,
                Stage::LoadB => self.is_skipped.next = !self.plan.val().loads_b,
                Stage::LoadD => self.is_skipped.next = !self.plan.val().loads_d,
                Stage::Compute => self.is_skipped.next = !self.plan.val().computes,
                Stage::Store => self.is_skipped.next = !self.plan.val().stores,
                Stage::Marker => {}
            }
        }
        if self.rst.val() {
            self.stage.d.next = Stage::LoadA;
            self.moved.d.next = 0.into();
        } else if self.selected.val() && self.advance.val() {
            if self.is_marker.val() || !self.moved.q.val().all() {
                self.moved.d.next = self.moved.q.val() + 1;
            }
            match self.stage.q.val() {
                Stage::LoadA => self.stage.d.next = Stage::LoadB,
                Stage::LoadB => self.stage.d.next = Stage::LoadD,
                Stage::LoadD => self.stage.d.next = Stage::Compute,
                Stage::Compute => self.stage.d.next = Stage::Store,
                Stage::Store => self.stage.d.next = Stage::Marker,
                Stage::Marker => self.stage.d.next = Stage::LoadA,
            }
        }
    }
}

/// Finds the matrix that this stage moves, in main memory and in local memory.
impl control::Section<Matrix> for LoopStages {
    #[hdl_gen]
    fn update(&mut self) {
        self.wide.next = (self.stage.q.val() == Stage::LoadD && !self.word.val().get_bit(loop_ws::LOW_D.lsb))
            || (self.stage.q.val() == Stage::Store && self.word.val().get_bit(loop_ws::FULL_C.lsb));

        // D and C are I × J blocks in the accumulator, and so are both operands of `resadd`.
        self.strips.next = self.slot.val().i;
        self.last_strip_rows.next = self.last_i.val();
        self.blocks.next = self.slot.val().j;
        self.padding.next = self.slot.val().pad_j;
        self.in_accumulator.next = true;
        self.row_first.next = self.shape.scratchpad_rows.val() + self.plan.val().c_first;
        self.row_end.next = self.shape.scratchpad_rows.val() + self.plan.val().c_end;
        if self.stage.q.val() == Stage::LoadA && !self.resadd.val() {
            self.in_accumulator.next = false;
            self.row_first.next = self.plan.val().a_first;
            self.row_end.next = self.plan.val().a_end;
            if self.a_by_column.val() {
                self.strips.next = self.slot.val().k;
                self.last_strip_rows.next = self.last_k.val();
                self.blocks.next = self.slot.val().i;
                self.padding.next = self.slot.val().pad_i;
            } else {
                self.blocks.next = self.slot.val().k;
                self.padding.next = self.slot.val().pad_k;
            }
        } else if self.stage.q.val() == Stage::LoadB && !self.resadd.val() {
            self.in_accumulator.next = false;
            self.row_first.next = self.plan.val().b_first;
            self.row_end.next = self.plan.val().b_end;
            if self.b_by_column.val() {
                self.strips.next = self.slot.val().j;
                self.last_strip_rows.next = self.last_j.val();
                self.blocks.next = self.slot.val().k;
                self.padding.next = self.slot.val().pad_k;
            } else {
                self.strips.next = self.slot.val().k;
                self.last_strip_rows.next = self.last_k.val();
            }
        } else if self.stage.q.val() == Stage::LoadD && self.plan.val().has_bias_row {
            self.strips.next = 1.into();
            self.last_strip_rows.next = 1.into();
            self.row_end.next =
                self.row_first.val() + (bit_cast::<20, _>(self.slot.val().j) << self.shape.dim_log.val());
        }
    }
}

/// Makes the marker and the product.
impl control::Section<ComputeJob> for LoopStages {
    #[hdl_gen]
    fn update(&mut self) {
        self.product.next = self.no_product.val();
        self.footprint.next = self.no_footprint.val();
        if self.is_marker.val() {
            self.footprint.next.queue = Queue::Loop;
        } else if self.selected.val() && self.stage.q.val() == Stage::Compute {
            self.product.next.i = self.slot.val().i;
            self.product.next.j = self.slot.val().j;
            self.product.next.k = self.slot.val().k;
            self.product.next.a_row = self.plan.val().a_first;
            self.product.next.a_rows = self.last_i.val();
            self.product.next.a_columns = self.last_k.val();
            self.product.next.b_row = self.plan.val().b_first;
            self.product.next.b_rows = self.last_k.val();
            self.product.next.b_columns = self.last_j.val();
            self.product.next.c_row = self.plan.val().c_first;
            self.product.next.c_rows = self.last_i.val();
            self.product.next.c_columns = self.last_j.val();
            self.product.next.a_step = self.current.execute.val().a_step;
            self.product.next.c_step = self.current.execute.val().c_step;
            self.product.next.a_by_column = self.a_by_column.val();
            self.product.next.b_by_column = self.b_by_column.val();
            self.product.next.transpose_a = self.current.execute.val().transpose_a;
            self.product.next.transpose_b = self.current.execute.val().transpose_b;
            self.product.next.loads_weights = true;
            self.product.next.accumulate = self.word.val().get_bit(loop_ws::ACCUMULATE.lsb);
            self.product.next.has_bias_row = self.plan.val().has_bias_row;

            self.footprint.next.queue = Queue::Execute;
            self.footprint.next.a_first = self.plan.val().a_first;
            self.footprint.next.a_end = self.plan.val().a_end;
            self.footprint.next.b_first = self.plan.val().b_first;
            self.footprint.next.b_end = self.plan.val().b_end;
            self.footprint.next.write_first = self.row_first.val();
            self.footprint.next.write_end = self.row_end.val();
            // A step above 1 reaches beyond the tile and may wrap, so it claims the whole memory.
            if self.current.execute.val().a_step > 1 {
                self.footprint.next.a_first = 0.into();
                self.footprint.next.a_end = self.shape.scratchpad_rows.val();
            }
            if self.current.execute.val().c_step > 1 {
                self.footprint.next.write_first = self.shape.scratchpad_rows.val();
                self.footprint.next.write_end = self.shape.scratchpad_rows.val() + self.shape.accumulator_rows.val();
            }
        }
    }
}

/// Makes the loads and the store.
impl control::Section<TransferJob> for LoopStages {
    #[hdl_gen]
    fn update(&mut self) {
        self.transfer.next = self.no_transfer.val();
        if self.selected.val() && !self.is_marker.val() && self.stage.q.val() != Stage::Compute {
            self.transfer.next.address = self.address.val();
            self.transfer.next.row_stride = self.current.stride.val();
            self.transfer.next.scale = self.current.scale.val();
            self.transfer.next.wide = self.wide.val();
            self.transfer.next.strip_stride =
                self.stride.val() << (self.shape.dim_log.val() + self.shape.element_log.val());
            if self.wide.val() {
                self.transfer.next.strip_stride =
                    self.stride.val() << (self.shape.dim_log.val() + self.shape.sum_log.val());
            }
            self.transfer.next.strips = self.strips.val();
            self.transfer.next.strip_rows = self.shape.dim.val();
            self.transfer.next.last_strip_rows = self.last_strip_rows.val();
            self.transfer.next.columns = (bit_cast::<20, _>(self.blocks.val()) << self.shape.dim_log.val())
                - bit_cast::<20, _>(self.padding.val());
            self.transfer.next.block_step = bit_cast::<16, _>(self.shape.dim.val());
            self.transfer.next.accumulator = self.in_accumulator.val();
            self.transfer.next.row = self.row_first.val();
            if self.in_accumulator.val() {
                self.transfer.next.row = self.plan.val().c_first;
            }

            if self.stage.q.val() == Stage::Store {
                self.transfer.next.relu = self.current.store.val().relu;
                if self.wide.val() {
                    self.transfer.next.relu = self.current.store.val().full_width_relu;
                }
                if self.shape.has_normalization.val() && self.plan.val().first_step.any() {
                    self.transfer.next.step = self.plan.val().first_step;
                    self.transfer.next.row_stride = self.stride.val() << self.shape.element_log.val();
                }
                self.footprint.next.queue = Queue::Store;
                self.footprint.next.a_first = self.row_first.val();
                self.footprint.next.a_end = self.row_end.val();
                if self.word.val().get_bit(loop_ws::SPAD_ONLY.lsb) {
                    self.transfer.next.local_only = true;
                    self.transfer.next.address = bit_cast::<32, _>(self.plan.val().copy_first);
                    self.transfer.next.row_stride = 1.into();
                    self.transfer.next.strip_stride = bit_cast::<32, _>(self.blocks.val()) << self.shape.dim_log.val();
                    self.footprint.next.write_first = self.plan.val().copy_first;
                    self.footprint.next.write_end = self.plan.val().copy_end;
                }
            } else {
                self.transfer.next.accumulate = self.resadd.val() && self.stage.q.val() == Stage::LoadB;
                self.footprint.next.queue = Queue::Load;
                self.footprint.next.write_first = self.row_first.val();
                self.footprint.next.write_end = self.row_end.val();
            }
        }
    }
}
