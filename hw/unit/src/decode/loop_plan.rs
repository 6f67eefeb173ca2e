//! Where a LOOP_WS puts its tiles, which of its stages run, and whether it is legal.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::loop_ws;
use warpmesh_isa::{Opcode, Violation, map, map::step};

use super::arithmetic::Saturator;
use super::head::{Head, SumStore};
use super::loop_sizes::TileRows;
use super::loop_slots::Slot;
use super::settings::Current;
use crate::control::{self, Code, Fixed, sections};
use crate::job::{Cause, Row};
use crate::shape::Shape;

/// Rows are half-open ranges in the scratchpad, except C's, which are in the accumulator.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Plan {
    pub a_first: Row,
    pub a_end: Row,
    pub b_first: Row,
    pub b_end: Row,
    pub c_first: Row,
    pub c_end: Row,
    pub copy_first: Row,
    pub copy_end: Row,
    pub loads_d: Bit,
    pub loads_a: Bit,
    pub loads_b: Bit,
    pub computes: Bit,
    pub stores: Bit,
    /// All rows of D are the same, so only the first is loaded, and the product adds it to every row.
    pub has_bias_row: Bit,
    /// The step with which the store starts each row, if it normalises.
    pub first_step: Bits<3>,
}

/// Plans a LOOP_WS, and keeps the accumulator half. Outputs are right from the command's third cycle at the head,
/// if `tiles` is from its second.
///
/// Only what the stages that run make use of is checked, since a slot may hold anything in its other fields.
/// Rows that are too large for any loop are saturated, so that the sum of two never wraps.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct LoopPlanner {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub current: Current,
    pub slot_values: Signal<In, Slot>,
    pub tiles: Signal<In, TileRows>,
    pub selected: Signal<Out, Bit>,
    pub violation: Signal<Out, Cause>,
    pub plan: Signal<Out, Plan>,
    /// A loop that multiplies is leaving the queue.
    pub computes: Signal<Out, Bit>,
    pub sum_store: Signal<Out, SumStore>,
    shape: Shape,
    no_store: Fixed<SumStore>,
    accumulator_base: DFF<Row>,
    explicit_row: Saturator,
    copy_row: Saturator,
    // First stage.
    c_row: DFF<Row>,
    copy_first: DFF<Row>,
    a_first: DFF<Row>,
    b_end: DFF<Row>,
    loads_d: DFF<Bit>,
    loads_a: DFF<Bit>,
    loads_b: DFF<Bit>,
    multiplies: DFF<Bit>,
    stores: DFF<Bit>,
    // Second stage.
    a_end: DFF<Row>,
    b_first: DFF<Row>,
    c_end: DFF<Row>,
    copy_end: DFF<Row>,
    uses_a: DFF<Bit>,
    uses_b: DFF<Bit>,
    uses_c: DFF<Bit>,
    has_bias_row: DFF<Bit>,
    word: Signal<Local, Bits<128>>,
    slot: Signal<Local, Slot>,
    resadd: Signal<Local, Bit>,
    spad_only: Signal<Local, Bit>,
    has_explicit_row: Signal<Local, Bit>,
    full_c: Signal<Local, Bit>,
    d_is_wide: Signal<Local, Bit>,
    a_id: Signal<Local, Bits<2>>,
    b_id: Signal<Local, Bits<2>>,
    activation: Signal<Local, Bits<3>>,
    normalizes: Signal<Local, Bit>,
    c_first: Signal<Local, Row>,
    uses_i: Signal<Local, Bit>,
    uses_j: Signal<Local, Bit>,
    uses_k: Signal<Local, Bit>,
}

sections!(LoopPlanner: Extents, Checks, Outputs);

/// Works out, in two cycles, which stages run and which rows they use.
impl control::Section<Extents> for LoopPlanner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, c_row, copy_first, a_first, b_end, loads_d, loads_a, loads_b, multiplies, stores);
        dff_setup!(self, clk, a_end, b_first, c_end, copy_end, uses_a, uses_b, uses_c, has_bias_row, accumulator_base);
        self.selected.next = self.head.valid.val() && self.head.number.val() == Opcode::LoopWs.to_bits();
        self.word.next = self.head.operands.val();
        self.slot.next = self.slot_values.val();
        self.resadd.next = self.word.val().get_bit(loop_ws::RESADD.lsb);
        self.spad_only.next = self.word.val().get_bit(loop_ws::SPAD_ONLY.lsb);
        self.has_explicit_row.next = self.word.val().get_bit(loop_ws::EXPLICIT_ROW.lsb);
        self.full_c.next = self.word.val().get_bit(loop_ws::FULL_C.lsb);
        self.d_is_wide.next = self.shape.sums_are_wider.val() && !self.word.val().get_bit(loop_ws::LOW_D.lsb);
        self.a_id.next = self.word.val().get_bits::<2>(loop_ws::A_ID.lsb);
        self.b_id.next = self.word.val().get_bits::<2>(loop_ws::B_ID.lsb);
        self.activation.next = self.word.val().get_bits::<3>(loop_ws::ACTIVATION.lsb);
        self.normalizes.next = self.activation.val() == map::ACTIVATION_LAYERNORM.to_bits()
            || self.activation.val() == map::ACTIVATION_SOFTMAX.to_bits();
        self.explicit_row.value.next = bit_cast::<32, _>(self.word.val().get_bits::<20>(loop_ws::ACCUMULATOR_ROW.lsb));
        self.explicit_row.limit.next = self.shape.accumulator_rows.val();
        self.copy_row.value.next = self.word.val().get_bits::<32>(loop_ws::C_ROW.lsb);
        self.copy_row.limit.next = self.shape.scratchpad_rows.val();
        self.c_first.next = self.c_row.q.val();
        if self.shape.has_normalization.val()
            && !self.has_explicit_row.val()
            && self.normalizes.val()
            && self.word.val().get_bit(loop_ws::SKIP_COMPUTE.lsb)
            && self.tiles.val().c > (self.shape.accumulator_rows.val() >> 1)
        {
            // A loop that only normalises may take more than half of the accumulator, whichever half is next.
            self.c_first.next = 0.into();
        }
        self.uses_i.next = self.uses_a.q.val() || self.uses_c.q.val();
        self.uses_j.next = self.uses_b.q.val() || self.uses_c.q.val();
        self.uses_k.next = self.uses_a.q.val() || self.uses_b.q.val();

        if self.selected.val() {
            self.c_row.d.next = self.accumulator_base.q.val();
            if self.has_explicit_row.val() {
                self.c_row.d.next = self.explicit_row.result.val();
            }
            self.copy_first.d.next = self.copy_row.result.val();
            if self.a_id.val() == 0 {
                self.a_first.d.next = self.slot.val().a_start;
            } else if self.a_id.val() == 1 {
                self.a_first.d.next = 0.into();
            } else {
                self.a_first.d.next = self.shape.scratchpad_rows.val() >> 1;
            }
            if self.b_id.val() == 0 {
                self.b_end.d.next = self.slot.val().b_end;
            } else if self.b_id.val() == 1 {
                self.b_end.d.next = self.shape.scratchpad_rows.val() >> 1;
            } else {
                self.b_end.d.next = self.shape.scratchpad_rows.val();
            }
            self.loads_d.d.next =
                !self.word.val().get_bit(loop_ws::SKIP_LOAD_D.lsb) && self.slot.val().has_d && !self.resadd.val();
            self.loads_a.d.next = !self.word.val().get_bit(loop_ws::SKIP_LOAD_A.lsb) && self.slot.val().has_a;
            self.loads_b.d.next = !self.word.val().get_bit(loop_ws::SKIP_LOAD_B.lsb) && self.slot.val().has_b;
            self.multiplies.d.next = !self.word.val().get_bit(loop_ws::SKIP_COMPUTE.lsb) && !self.resadd.val();
            self.stores.d.next =
                !self.word.val().get_bit(loop_ws::SKIP_STORE.lsb) && (self.spad_only.val() || self.slot.val().has_c);

            self.a_end.d.next = self.a_first.q.val() + self.tiles.val().a;
            // Its top bit is set if B does not fit below its end.
            self.b_first.d.next = self.b_end.q.val() - self.tiles.val().b;
            self.c_end.d.next = self.c_first.val() + self.tiles.val().c;
            self.copy_end.d.next = self.copy_first.q.val() + self.tiles.val().c;
            self.uses_a.d.next = self.multiplies.q.val() || (self.loads_a.q.val() && !self.resadd.val());
            self.uses_b.d.next = self.multiplies.q.val() || (self.loads_b.q.val() && !self.resadd.val());
            self.uses_c.d.next = self.loads_d.q.val()
                || self.multiplies.q.val()
                || self.stores.q.val()
                || (self.resadd.val() && (self.loads_a.q.val() || self.loads_b.q.val()));
            self.has_bias_row.d.next = self.loads_d.q.val()
                && self.multiplies.q.val()
                && !self.slot.val().has_d_stride
                && !self.current.load_2.val().stride.any()
                && self.current.execute.val().c_step == 1;
        }
    }
}

/// Finds the rule that the loop breaks.
impl control::Section<Checks> for LoopPlanner {
    #[hdl_gen]
    fn update(&mut self) {
        self.violation.next = 0.into();
        if self.selected.val() {
            // Any other rule that is broken takes the place of these.
            if self.shape.has_convolution.val()
                && ((self.loads_a.q.val() && self.current.load_0.val().repeats.any())
                    || (self.loads_b.q.val() && self.current.load_1.val().repeats.any())
                    || (self.loads_d.q.val() && self.current.load_2.val().repeats.any()))
            {
                self.violation.next = Violation::LoadRepeats.to_bits();
            } else if self.loads_d.q.val() && self.d_is_wide.val() && self.current.load_2.val().refuses_sums {
                self.violation.next = Violation::NoBiasScale.to_bits();
            } else if (self.loads_d.q.val() && !self.d_is_wide.val() && self.current.load_2.val().refuses_elements)
                || (self.loads_a.q.val() && self.current.load_0.val().refuses_elements)
                || (self.loads_b.q.val() && self.current.load_1.val().refuses_elements)
            {
                self.violation.next = Violation::NoLoadScale.to_bits();
            } else if self.stores.q.val() && !self.full_c.val() && self.current.store.val().refuses_scale {
                self.violation.next = Violation::NoStoreScale.to_bits();
            }

            if (self.uses_i.val() && !self.slot.val().i.any())
                || (self.uses_j.val() && !self.slot.val().j.any())
                || (self.uses_k.val() && !self.slot.val().k.any())
            {
                self.violation.next = Violation::LoopBound.to_bits();
            } else if (self.uses_i.val() && (self.slot.val().pad_i >> self.shape.dim_log.val()).any())
                || (self.uses_j.val() && (self.slot.val().pad_j >> self.shape.dim_log.val()).any())
                || (self.uses_k.val() && (self.slot.val().pad_k >> self.shape.dim_log.val()).any())
            {
                self.violation.next = Violation::LoopPadding.to_bits();
            } else if (self.uses_a.q.val()
                && (self.a_id.val().all() || (self.a_id.val().any() && self.spad_only.val())))
                || (self.uses_b.q.val() && (self.b_id.val().all() || (self.b_id.val().any() && self.spad_only.val())))
            {
                self.violation.next = Violation::LoopBufferId.to_bits();
            } else if (self.uses_a.q.val() && self.a_end.q.val() > self.shape.scratchpad_rows.val())
                || (self.uses_b.q.val()
                    && (self.b_end.q.val() > self.shape.scratchpad_rows.val() || self.b_first.q.val().get_bit(19)))
                || (self.uses_c.q.val() && self.c_end.q.val() > self.shape.accumulator_rows.val())
                || (self.stores.q.val()
                    && self.spad_only.val()
                    && self.copy_end.q.val() > self.shape.scratchpad_rows.val())
            {
                self.violation.next = Violation::LoopDoesNotFit.to_bits();
            } else if self.shape.sums_are_wider.val()
                && ((self.loads_d.q.val()
                    && self.current.load_2.val().shrunk != self.word.val().get_bit(loop_ws::LOW_D.lsb))
                    || (self.resadd.val() && self.loads_a.q.val() && !self.current.load_0.val().shrunk)
                    || (self.resadd.val() && self.loads_b.q.val() && !self.current.load_1.val().shrunk))
            {
                self.violation.next = Violation::LoopElementWidth.to_bits();
            } else if self.loads_a.q.val()
                && self.loads_b.q.val()
                && !self.resadd.val()
                && self.a_first.q.val() < self.b_end.q.val()
                && (self.b_first.q.val() & self.shape.row_mask.val()) < self.a_end.q.val()
            {
                self.violation.next = Violation::LoopOverlap.to_bits();
            } else if self.multiplies.q.val() && self.current.execute.val().output_stationary {
                self.violation.next = Violation::LoopDataflow.to_bits();
            } else if self.multiplies.q.val()
                && self.current.execute.val().transpose_a
                && self.current.execute.val().transpose_b
            {
                self.violation.next = Violation::TransposePair.to_bits();
            } else if self.stores.q.val() {
                if (!self.shape.has_normalization.val() && self.normalizes.val())
                    || (self.current.store.val().normalizes && !self.full_c.val())
                {
                    self.violation.next = Violation::Normalization.to_bits();
                } else if self.full_c.val() && !self.shape.has_full_width_store.val() {
                    self.violation.next = Violation::NoFullWidthStore.to_bits();
                } else if self.current.store.val().pools {
                    self.violation.next = Violation::PoolingMisplaced.to_bits();
                } else if self.full_c.val() && self.spad_only.val() && self.shape.sums_are_wider.val() {
                    self.violation.next = Violation::CopyFullWidth.to_bits();
                }
            }
        }
    }
}

/// Gives the plan, and changes the accumulator half.
impl control::Section<Outputs> for LoopPlanner {
    #[hdl_gen]
    fn update(&mut self) {
        self.plan.next.a_first = self.a_first.q.val();
        self.plan.next.a_end = self.a_end.q.val();
        self.plan.next.b_first = self.b_first.q.val();
        self.plan.next.b_end = self.b_end.q.val();
        self.plan.next.c_first = self.c_first.val();
        self.plan.next.c_end = self.c_end.q.val();
        self.plan.next.copy_first = self.copy_first.q.val();
        self.plan.next.copy_end = self.copy_end.q.val();
        self.plan.next.loads_d = self.loads_d.q.val();
        self.plan.next.loads_a = self.loads_a.q.val();
        self.plan.next.loads_b = self.loads_b.q.val();
        self.plan.next.computes = self.multiplies.q.val();
        self.plan.next.stores = self.stores.q.val();
        self.plan.next.has_bias_row = self.has_bias_row.q.val();
        self.plan.next.first_step = 0.into();
        if self.shape.has_normalization.val() && self.activation.val() == map::ACTIVATION_LAYERNORM.to_bits() {
            self.plan.next.first_step = step::MEAN.to_bits();
        } else if self.shape.has_normalization.val() && self.activation.val() == map::ACTIVATION_SOFTMAX.to_bits() {
            self.plan.next.first_step = step::MAXIMUM.to_bits();
        }
        self.sum_store.next = self.no_store.val();
        if self.selected.val() && self.stores.q.val() {
            self.sum_store.next.columns = (bit_cast::<20, _>(self.slot.val().j) << self.shape.dim_log.val())
                - bit_cast::<20, _>(self.slot.val().pad_j);
            self.sum_store.next.activation = self.activation.val();
            self.sum_store.next.converts = !self.full_c.val();
            self.sum_store.next.is_indirect =
                self.spad_only.val() || (self.normalizes.val() && (self.full_c.val() || self.resadd.val()));
            self.sum_store.next.has_step = self.normalizes.val();
            self.sum_store.next.by_rows = self.normalizes.val();
        }
        self.computes.next = self.selected.val() && self.head.applies.val() && self.multiplies.q.val();

        // The half changes after a loop that finishes an output tile. One that only stores finishes nothing.
        if self.rst.val() {
            self.accumulator_base.d.next = 0.into();
        } else if self.selected.val()
            && self.head.applies.val()
            && !self.has_explicit_row.val()
            && !self.word.val().get_bit(loop_ws::SKIP_COMPUTE.lsb)
            && ((self.spad_only.val() && self.word.val().get_bit(loop_ws::ADVANCE.lsb))
                || (!self.spad_only.val() && self.slot.val().has_c))
        {
            self.accumulator_base.d.next = !self.accumulator_base.q.val() & (self.shape.accumulator_rows.val() >> 1);
        }
    }
}
