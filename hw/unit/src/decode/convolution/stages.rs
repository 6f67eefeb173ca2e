//! The order of a convolution's stages, and what passes from one loop to the next.

use rust_hdl::prelude::*;
use warpmesh_isa::Opcode;

use crate::control::Code;
use crate::decode::head::Head;
use crate::job::Row;
use crate::shape::Shape;

/// The bias is the last of the loads, since it alone has to wait for the store of an earlier tile.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Step {
    LoadInput,
    LoadWeights,
    LoadBias,
    Convolve,
    StoreOutput,
}

/// Shows one stage of a LOOP_CONV_WS at a time, skipped ones too, and holds it until `advance`. It also keeps the
/// halves of the two memories that convolutions take in turn.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct ConvolutionStages {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub advance: Signal<In, Bit>,
    // Which addresses are not null.
    pub has_input: Signal<In, Bit>,
    pub has_weights: Signal<In, Bit>,
    pub has_bias: Signal<In, Bit>,
    pub has_output: Signal<In, Bit>,
    pub selected: Signal<Out, Bit>,
    // The stage that is shown.
    pub at_input: Signal<Out, Bit>,
    pub at_weights: Signal<Out, Bit>,
    pub at_bias: Signal<Out, Bit>,
    pub at_product: Signal<Out, Bit>,
    pub at_output: Signal<Out, Bit>,
    pub is_skipped: Signal<Out, Bit>,
    pub more_follow: Signal<Out, Bit>,
    /// The half of the scratchpad that an id of 0 names.
    pub slot: Signal<Out, Bit>,
    /// The tile's first row in the accumulator.
    pub sums_first: Signal<Out, Row>,
    shape: Shape,
    stage: DFF<Step>,
    in_second_slot: DFF<Bit>,
    in_second_half: DFF<Bit>,
}

impl Logic for ConvolutionStages {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, stage, in_second_slot, in_second_half);
        self.selected.next = self.head.valid.val() && self.head.number.val() == Opcode::LoopConv.to_bits();
        self.at_input.next = self.selected.val() && self.stage.q.val() == Step::LoadInput;
        self.at_weights.next = self.stage.q.val() == Step::LoadWeights;
        self.at_bias.next = self.stage.q.val() == Step::LoadBias;
        self.at_product.next = self.stage.q.val() == Step::Convolve;
        self.at_output.next = self.stage.q.val() == Step::StoreOutput;
        self.more_follow.next = self.selected.val() && !self.at_output.val();
        self.is_skipped.next = (self.at_input.val() && !self.has_input.val())
            || (self.at_weights.val() && !self.has_weights.val())
            || (self.at_bias.val() && !self.has_bias.val())
            || (self.at_output.val() && !self.has_output.val());
        if self.selected.val() && self.advance.val() {
            match self.stage.q.val() {
                Step::LoadInput => self.stage.d.next = Step::LoadWeights,
                Step::LoadWeights => self.stage.d.next = Step::LoadBias,
                Step::LoadBias => self.stage.d.next = Step::Convolve,
                Step::Convolve => self.stage.d.next = Step::StoreOutput,
                Step::StoreOutput => self.stage.d.next = Step::LoadInput,
            }
        }

        self.slot.next = self.in_second_slot.q.val();
        self.sums_first.next = 0.into();
        if self.in_second_half.q.val() {
            self.sums_first.next = self.shape.accumulator_rows.val() >> 1;
        }
        if self.selected.val() && self.head.leaves.val() {
            self.in_second_slot.d.next = !self.in_second_slot.q.val();
        }
        if self.selected.val() && self.head.applies.val() && self.has_output.val() {
            self.in_second_half.d.next = !self.in_second_half.q.val();
        }

        if self.rst.val() {
            self.stage.d.next = Step::LoadInput;
            self.in_second_slot.d.next = false;
            self.in_second_half.d.next = false;
        }
    }
}
