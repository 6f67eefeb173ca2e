//! CONFIG: the three load states and the execute and store settings.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::{config, config_execute, config_load, config_store};
use warpmesh_isa::{ConfigKind, Opcode, Violation, map};

use super::head::Head;
use crate::control::{self, Code, Fixed, sections};
use crate::job::{Cause, Count, Pooling, Word};
use crate::shape::Shape;

/// What a CONFIG of one load state sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct LoadState {
    pub stride: Word,
    pub scale: Word,
    pub block_step: Bits<16>,
    /// Copies of a row beyond the first.
    pub repeats: Count,
    pub shrunk: Bit,
    /// The scale is not 1, and the unit cannot apply it to elements.
    pub refuses_elements: Bit,
    /// The same, for sums that are wider than elements.
    pub refuses_sums: Bit,
}

/// What a CONFIG of the array sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct ExecuteState {
    pub a_step: Bits<16>,
    pub c_step: Bits<16>,
    pub shift: Bits<5>,
    pub shift_is_too_large: Bit,
    pub output_stationary: Bit,
    pub relu: Bit,
    pub transpose_a: Bit,
    pub transpose_b: Bit,
}

/// What a CONFIG of the store engine sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct StoreState {
    pub stride: Word,
    pub scale: Word,
    pub pooling: Pooling,
    pub pool_out_dim: Count,
    pub pooled_rows: Count,
    pub pooled_columns: Count,
    pub pools: Bit,
    /// The activation is one that the unit lacks.
    pub normalizes: Bit,
    /// The scale is not 1, and the unit cannot apply it.
    pub refuses_scale: Bit,
    pub relu: Bit,
    pub full_width_relu: Bit,
}

/// 0 to 2 for a load state, and 3 for the store's. In a loop, those are the states of A, B, D and C.
pub type StateNumber = Bits<2>;

/// The settings as a decoder sees them.
#[derive(Default, LogicInterface)]
pub struct Current {
    pub load_0: Signal<In, LoadState>,
    pub load_1: Signal<In, LoadState>,
    pub load_2: Signal<In, LoadState>,
    pub execute: Signal<In, ExecuteState>,
    pub store: Signal<In, StoreState>,
    // Those of the state that is `chosen`.
    pub stride: Signal<In, Word>,
    pub scale: Signal<In, Word>,
}

/// Checks a CONFIG within the cycle, and keeps what it sets, from the cycle after it leaves. It never stalls.
///
/// Programs set dataflows and scales that they never use, so one that the unit lacks is kept, and refuses only the
/// command that would apply it.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Settings {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub chosen: Signal<In, StateNumber>,
    pub violation: Signal<Out, Cause>,
    pub dataflow_changes: Signal<Out, Bit>,
    pub current_load_0: Signal<Out, LoadState>,
    pub current_load_1: Signal<Out, LoadState>,
    pub current_load_2: Signal<Out, LoadState>,
    pub current_execute: Signal<Out, ExecuteState>,
    pub current_store: Signal<Out, StoreState>,
    pub current_stride: Signal<Out, Word>,
    pub current_scale: Signal<Out, Word>,
    shape: Shape,
    no_load: Fixed<LoadState>,
    no_execute: Fixed<ExecuteState>,
    no_store: Fixed<StoreState>,
    loads: [DFF<LoadState>; 3],
    execute: DFF<ExecuteState>,
    store: DFF<StoreState>,
    word: Signal<Local, Bits<128>>,
    kind: Signal<Local, Bits<2>>,
    is_config: Signal<Local, Bit>,
    sets: Signal<Local, Bit>,
    steps_only: Signal<Local, Bit>,
    output_stationary: Signal<Local, Bit>,
    pooling: Signal<Local, Pooling>,
    new_load_scale: Signal<Local, Word>,
    load_scale_is_one: Signal<Local, Bit>,
    new_store_scale: Signal<Local, Word>,
    store_scale_is_one: Signal<Local, Bit>,
    load: Signal<Local, LoadState>,
    load_after_reset: Signal<Local, LoadState>,
}

sections!(Settings: Checks, Registers);

/// Takes the CONFIG apart, and finds the rule that it breaks.
impl control::Section<Checks> for Settings {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, execute, store);
        self.current_load_0.next = self.loads[0].q.val();
        self.current_load_1.next = self.loads[1].q.val();
        self.current_load_2.next = self.loads[2].q.val();
        self.current_execute.next = self.execute.q.val();
        self.current_store.next = self.store.q.val();
        if self.chosen.val().get_bit(1) {
            self.current_stride.next = self.loads[2].q.val().stride;
            self.current_scale.next = self.loads[2].q.val().scale;
            if self.chosen.val().get_bit(0) {
                self.current_stride.next = self.store.q.val().stride;
                self.current_scale.next = self.store.q.val().scale;
            }
        } else {
            self.current_stride.next = self.loads[0].q.val().stride;
            self.current_scale.next = self.loads[0].q.val().scale;
            if self.chosen.val().get_bit(0) {
                self.current_stride.next = self.loads[1].q.val().stride;
                self.current_scale.next = self.loads[1].q.val().scale;
            }
        }

        self.word.next = self.head.operands.val();
        self.kind.next = self.word.val().get_bits::<2>(config::KIND.lsb);
        self.is_config.next = self.head.number.val() == Opcode::Config.to_bits();
        self.sets.next = self.is_config.val() && self.head.applies.val();
        self.steps_only.next = self.word.val().get_bit(config_execute::STEPS_ONLY.lsb);
        self.output_stationary.next = !self.word.val().get_bit(config_execute::WEIGHT_STATIONARY.lsb);
        self.new_load_scale.next = self.word.val().get_bits::<32>(config_load::SCALE.lsb);
        self.load_scale_is_one.next = self.new_load_scale.val() == self.shape.binary32_one.val()
            || (self.shape.is_fp16.val()
                && bit_cast::<32, _>(self.new_load_scale.val().get_bits::<16>(0)) == self.shape.binary16_one.val());
        self.new_store_scale.next = self.word.val().get_bits::<32>(config_store::SCALE.lsb);
        self.store_scale_is_one.next = self.new_store_scale.val() == self.shape.binary32_one.val()
            || (self.shape.is_fp16.val()
                && (self.new_store_scale.val() == self.shape.binary16_one.val()
                    || self.new_store_scale.val() == self.shape.integer_one.val()));
        self.pooling.next.stride = self.word.val().get_bits::<2>(config_store::POOL_STRIDE.lsb);
        self.pooling.next.size = self.word.val().get_bits::<2>(config_store::POOL_SIZE.lsb);
        self.pooling.next.upper_pad = self.word.val().get_bits::<2>(config_store::UPPER_PAD.lsb);
        self.pooling.next.left_pad = self.word.val().get_bits::<2>(config_store::LEFT_PAD.lsb);
        self.pooling.next.image_rows = self.word.val().get_bits::<8>(config_store::IMAGE_ROWS.lsb);
        self.pooling.next.image_columns = self.word.val().get_bits::<8>(config_store::IMAGE_COLUMNS.lsb);

        self.violation.next = 0.into();
        if self.is_config.val() {
            if self.kind.val() == ConfigKind::Execute.to_bits() {
                if !self.shape.has_transposes.val()
                    && !self.steps_only.val()
                    && (self.word.val().get_bit(config_execute::TRANSPOSE_A.lsb)
                        || self.word.val().get_bit(config_execute::TRANSPOSE_B.lsb))
                {
                    self.violation.next = Violation::NoTransposer.to_bits();
                }
            } else if self.kind.val() == ConfigKind::Load.to_bits() {
                if self.word.val().get_bits::<2>(config_load::STATE.lsb).all() {
                    self.violation.next = Violation::LoadState.to_bits();
                } else if !self.shape.has_convolution.val()
                    && self.word.val().get_bits::<8>(config_load::REPEATS.lsb) > 1
                {
                    self.violation.next = Violation::Convolution.to_bits();
                }
            } else if self.kind.val() == ConfigKind::Normalize.to_bits() {
                if !self.shape.has_normalization.val() {
                    self.violation.next = Violation::Normalization.to_bits();
                }
            } else if self.pooling.val().stride.any() && !self.shape.has_pooling.val() {
                self.violation.next = Violation::NoPooling.to_bits();
            } else if self.pooling.val().stride.any()
                != (self.pooling.val().size.any()
                    && (!self.pooling.val().stride.any()
                        || (self.word.val().get_bits::<8>(config_store::POOLED_ROWS.lsb).any()
                            && self.word.val().get_bits::<8>(config_store::POOLED_COLUMNS.lsb).any())))
            {
                // A stride needs a size and a pooled image with pixels in it. Without a stride there may be no size.
                self.violation.next = Violation::PoolWindow.to_bits();
            }
        }
    }
}

/// Keeps what it sets.
impl control::Section<Registers> for Settings {
    #[hdl_gen]
    fn update(&mut self) {
        self.load.next.repeats = 0.into();
        self.load.next.stride = self.word.val().get_bits::<32>(config_load::STRIDE.lsb);
        self.load.next.scale = self.new_load_scale.val();
        if self.shape.is_fp16.val() && self.load_scale_is_one.val() {
            self.load.next.scale = self.shape.identity_load_scale.val();
        }
        self.load.next.block_step = self.word.val().get_bits::<16>(config_load::BLOCK_STEP.lsb);
        if self.shape.has_convolution.val() && self.word.val().get_bits::<8>(config_load::REPEATS.lsb).any() {
            self.load.next.repeats = self.word.val().get_bits::<8>(config_load::REPEATS.lsb) - 1;
        }
        self.load.next.shrunk = self.word.val().get_bit(config_load::SHRUNK.lsb);
        self.load.next.refuses_elements = !self.shape.has_load_scale.val() && !self.load_scale_is_one.val();
        self.load.next.refuses_sums = self.shape.sums_are_wider.val()
            && !self.load_scale_is_one.val()
            && self.new_load_scale.val() != self.shape.integer_one.val();
        self.load_after_reset.next = self.no_load.val();
        self.load_after_reset.next.scale = self.shape.identity_load_scale.val();
        self.load_after_reset.next.block_step = bit_cast::<16, _>(self.shape.dim.val());
        for state in 0..3 {
            self.loads[state].clock.next = self.clk.val();
            self.loads[state].d.next = self.loads[state].q.val();
            if self.rst.val() {
                self.loads[state].d.next = self.load_after_reset.val();
            } else if self.sets.val()
                && self.kind.val() == ConfigKind::Load.to_bits()
                && self.word.val().get_bits::<2>(config_load::STATE.lsb).index() == state
            {
                self.loads[state].d.next = self.load.val();
            }
        }

        self.dataflow_changes.next = false;
        if self.sets.val() && self.kind.val() == ConfigKind::Execute.to_bits() {
            self.execute.d.next.a_step = self.word.val().get_bits::<16>(config_execute::A_STEP.lsb);
            self.execute.d.next.c_step = self.word.val().get_bits::<16>(config_execute::C_STEP.lsb);
            if !self.steps_only.val() {
                self.dataflow_changes.next = self.output_stationary.val() != self.execute.q.val().output_stationary;
                self.execute.d.next.output_stationary = self.output_stationary.val();
                self.execute.d.next.relu =
                    self.word.val().get_bits::<2>(config_execute::ACTIVATION.lsb) == map::ACTIVATION_RELU.to_bits();
                self.execute.d.next.transpose_a =
                    self.shape.has_transposes.val() && self.word.val().get_bit(config_execute::TRANSPOSE_A.lsb);
                self.execute.d.next.transpose_b =
                    self.shape.has_transposes.val() && self.word.val().get_bit(config_execute::TRANSPOSE_B.lsb);
                self.execute.d.next.shift = bit_cast::<5, _>(self.word.val().get_bits::<32>(config_execute::SHIFT.lsb));
                self.execute.d.next.shift_is_too_large = self.word.val().get_bits::<32>(config_execute::SHIFT.lsb) > 31;
            }
        }

        if self.sets.val() && self.kind.val() == ConfigKind::Store.to_bits() {
            self.store.d.next.stride = self.word.val().get_bits::<32>(config_store::STRIDE.lsb);
            self.store.d.next.relu = self.word.val().get_bits::<2>(config_store::ACTIVATION.lsb).any();
            self.store.d.next.full_width_relu =
                self.shape.has_full_width_store.val() && self.word.val().get_bit(config_store::FULL_WIDTH_RELU.lsb);
            self.store.d.next.normalizes = !self.shape.has_normalization.val()
                && self.word.val().get_bits::<2>(config_store::ACTIVATION.lsb) > map::ACTIVATION_RELU.to_bits();
            if !self.new_store_scale.val().all() {
                self.store.d.next.scale = self.new_store_scale.val();
                if self.shape.is_fp16.val() && self.store_scale_is_one.val() {
                    self.store.d.next.scale = self.shape.binary32_one.val();
                }
                self.store.d.next.refuses_scale = !self.shape.has_store_scale.val() && !self.store_scale_is_one.val();
            }
            if self.shape.has_pooling.val() {
                self.store.d.next.pools = self.pooling.val().stride.any();
                self.store.d.next.pooling = self.pooling.val();
                self.store.d.next.pool_out_dim = self.word.val().get_bits::<8>(config_store::POOL_OUT_DIM.lsb);
                self.store.d.next.pooled_rows = self.word.val().get_bits::<8>(config_store::POOLED_ROWS.lsb);
                self.store.d.next.pooled_columns = self.word.val().get_bits::<8>(config_store::POOLED_COLUMNS.lsb);
            }
        }

        if self.rst.val() {
            self.execute.d.next = self.no_execute.val();
            self.execute.d.next.a_step = 1.into();
            self.execute.d.next.c_step = 1.into();
            self.store.d.next = self.no_store.val();
            self.store.d.next.scale = self.shape.binary32_one.val();
        }
    }
}
