//! The two sets of loop registers. Their addresses and strides are in [`super::loop_matrices`].

use rust_hdl::prelude::*;
use warpmesh_isa::fields::{loop_bounds, loop_pair};
use warpmesh_isa::{Config, Opcode};

use super::arithmetic::Saturator;
use super::head::Head;
use crate::control::{Code, Fixed};
use crate::job::{Count, Row, Word};
use crate::shape::Shape;

/// What the LOOP_WS_CONFIG commands set for one loop. A number that is too large for any loop is saturated.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Slot {
    pub a_start: Row,
    pub b_end: Row,
    pub i: Bits<16>,
    pub j: Bits<16>,
    pub k: Bits<16>,
    pub pad_i: Count,
    pub pad_j: Count,
    pub pad_k: Count,
    // These addresses, and this stride, are not 0.
    pub has_a: Bit,
    pub has_b: Bit,
    pub has_d: Bit,
    pub has_c: Bit,
    pub has_d_stride: Bit,
}

/// One slot. A command that `writes` sets its own fields, and no others, to those that are `given`.
#[derive(Default, Documented, LogicBlock)]
struct SlotRegisters {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    writes: Signal<In, Bit>,
    number: Signal<In, Bits<7>>,
    given: Signal<In, Slot>,
    values: Signal<Out, Slot>,
    after_reset: Fixed<Slot>,
    slot: DFF<Slot>,
}

impl Logic for SlotRegisters {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, slot);
        self.values.next = self.slot.q.val();
        if self.rst.val() {
            self.slot.d.next = self.after_reset.val();
        } else if self.writes.val() {
            if self.number.val() == Opcode::LoopBounds.to_bits() {
                self.slot.d.next.i = self.given.val().i;
                self.slot.d.next.j = self.given.val().j;
                self.slot.d.next.k = self.given.val().k;
                self.slot.d.next.pad_i = self.given.val().pad_i;
                self.slot.d.next.pad_j = self.given.val().pad_j;
                self.slot.d.next.pad_k = self.given.val().pad_k;
            } else if self.number.val() == Opcode::LoopAddressesAb.to_bits() {
                self.slot.d.next.has_a = self.given.val().has_a;
                self.slot.d.next.has_b = self.given.val().has_b;
            } else if self.number.val() == Opcode::LoopAddressesDc.to_bits() {
                self.slot.d.next.has_d = self.given.val().has_d;
                self.slot.d.next.has_c = self.given.val().has_c;
            } else if self.number.val() == Opcode::LoopStridesDc.to_bits() {
                self.slot.d.next.has_d_stride = self.given.val().has_d_stride;
            } else if self.number.val() == Opcode::LoopSpadAb.to_bits() {
                self.slot.d.next.a_start = self.given.val().a_start;
                self.slot.d.next.b_end = self.given.val().b_end;
            }
        }
    }
}

/// Shows the slot that the next LOOP_WS will use, and turns to the other as each LOOP_WS leaves, refused or not. A
/// change shows in the next cycle, and nothing here stalls or is checked.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct LoopSlots {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub slot_values: Signal<Out, Slot>,
    pub is_second: Signal<Out, Bit>,
    shape: Shape,
    slot: [SlotRegisters; 2],
    turn: DFF<Bit>,
    bound: [Saturator; 3],
    padding: [Saturator; 3],
    place: [Saturator; 2],
    word: Signal<Local, Bits<128>>,
    first: Signal<Local, Word>,
    second: Signal<Local, Word>,
    given: Signal<Local, Slot>,
}

impl LoopSlots {
    /// After reset, each slot has one half of the scratchpad.
    pub fn new(config: &Config) -> Self {
        let slot = [0, 1].map(|number| {
            let [a_start, b_end] = [number, number + 1].map(|it| (it * config.scratchpad_rows() / 2).to_bits());
            SlotRegisters { after_reset: Fixed::new(Slot { a_start, b_end, ..Slot::default() }), ..Default::default() }
        });
        Self { shape: Shape::new(config), slot, ..Self::default() }
    }
}

impl Logic for LoopSlots {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, turn);
        self.word.next = self.head.operands.val();
        self.first.next = self.word.val().get_bits::<32>(loop_pair::FIRST.lsb);
        self.second.next = self.word.val().get_bits::<32>(loop_pair::SECOND.lsb);
        self.bound[0].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::I.lsb));
        self.bound[1].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::J.lsb));
        self.bound[2].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::K.lsb));
        self.padding[0].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::PAD_I.lsb));
        self.padding[1].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::PAD_J.lsb));
        self.padding[2].value.next = bit_cast::<32, _>(self.word.val().get_bits::<16>(loop_bounds::PAD_K.lsb));
        for n in 0..3 {
            self.bound[n].limit.next = self.shape.most_blocks.val();
            self.padding[n].limit.next = self.shape.block.val();
        }
        self.place[0].value.next = self.first.val();
        self.place[1].value.next = self.second.val();
        self.place[0].limit.next = self.shape.scratchpad_rows.val();
        self.place[1].limit.next = self.shape.scratchpad_rows.val();

        self.given.next.i = bit_cast::<16, _>(self.bound[0].result.val());
        self.given.next.j = bit_cast::<16, _>(self.bound[1].result.val());
        self.given.next.k = bit_cast::<16, _>(self.bound[2].result.val());
        self.given.next.pad_i = bit_cast::<8, _>(self.padding[0].result.val());
        self.given.next.pad_j = bit_cast::<8, _>(self.padding[1].result.val());
        self.given.next.pad_k = bit_cast::<8, _>(self.padding[2].result.val());
        self.given.next.a_start = self.place[0].result.val();
        self.given.next.b_end = self.place[1].result.val();
        self.given.next.has_a = self.first.val().any();
        self.given.next.has_b = self.second.val().any();
        self.given.next.has_d = self.first.val().any();
        self.given.next.has_c = self.second.val().any();
        self.given.next.has_d_stride = self.first.val().any();

        for n in 0..2 {
            self.slot[n].clk.next = self.clk.val();
            self.slot[n].rst.next = self.rst.val();
            self.slot[n].number.next = self.head.number.val();
            self.slot[n].given.next = self.given.val();
        }
        self.slot[0].writes.next = self.head.valid.val() && self.head.leaves.val() && !self.turn.q.val();
        self.slot[1].writes.next = self.head.valid.val() && self.head.leaves.val() && self.turn.q.val();
        self.is_second.next = self.turn.q.val();
        self.slot_values.next = self.slot[0].values.val();
        if self.turn.q.val() {
            self.slot_values.next = self.slot[1].values.val();
        }

        if self.rst.val() {
            self.turn.d.next = false;
        } else if self.head.valid.val() && self.head.leaves.val() && self.head.number.val() == Opcode::LoopWs.to_bits()
        {
            self.turn.d.next = !self.turn.q.val();
        }
    }
}
