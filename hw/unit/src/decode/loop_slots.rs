//! The two sets of loop registers.

use rust_hdl::prelude::*;
use warpmesh_isa::Opcode;
use warpmesh_isa::fields::{loop_bounds, loop_pair};

use super::head::Head;
use crate::control::{Code, Fixed};
use crate::job::Word;
use crate::shape::Shape;

/// What the LOOP_WS_CONFIG commands set for one loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Slot {
    pub a: Word,
    pub b: Word,
    pub d: Word,
    pub c: Word,
    pub a_stride: Word,
    pub b_stride: Word,
    pub d_stride: Word,
    pub c_stride: Word,
    pub a_start: Word,
    pub b_end: Word,
    pub i: Bits<16>,
    pub j: Bits<16>,
    pub k: Bits<16>,
    pub pad_i: Bits<16>,
    pub pad_j: Bits<16>,
    pub pad_k: Bits<16>,
}

/// Keeps the slot that the next LOOP_WS will use and the other one, and exchanges them as each LOOP_WS leaves,
/// refused or not. A change shows in the next cycle, and nothing here stalls or is checked.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct LoopSlots {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub slot_values: Signal<Out, Slot>,
    shape: Shape,
    no_slot: Fixed<Slot>,
    slot: DFF<Slot>,
    other: DFF<Slot>,
    first: Signal<Local, Word>,
    second: Signal<Local, Word>,
}

impl Logic for LoopSlots {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, slot, other);
        self.slot_values.next = self.slot.q.val();
        self.first.next = self.head.operands.val().get_bits::<32>(loop_pair::FIRST.lsb);
        self.second.next = self.head.operands.val().get_bits::<32>(loop_pair::SECOND.lsb);
        if self.rst.val() {
            self.slot.d.next = self.no_slot.val();
            self.slot.d.next.b_end = bit_cast::<32, _>(self.shape.scratchpad_rows.val() >> 1);
            self.other.d.next = self.no_slot.val();
            self.other.d.next.a_start = bit_cast::<32, _>(self.shape.scratchpad_rows.val() >> 1);
            self.other.d.next.b_end = bit_cast::<32, _>(self.shape.scratchpad_rows.val());
        } else if self.head.valid.val() && self.head.leaves.val() {
            if self.head.number.val() == Opcode::LoopWs.to_bits() {
                self.slot.d.next = self.other.q.val();
                self.other.d.next = self.slot.q.val();
            } else if self.head.number.val() == Opcode::LoopBounds.to_bits() {
                self.slot.d.next.i = self.head.operands.val().get_bits::<16>(loop_bounds::I.lsb);
                self.slot.d.next.j = self.head.operands.val().get_bits::<16>(loop_bounds::J.lsb);
                self.slot.d.next.k = self.head.operands.val().get_bits::<16>(loop_bounds::K.lsb);
                self.slot.d.next.pad_i = self.head.operands.val().get_bits::<16>(loop_bounds::PAD_I.lsb);
                self.slot.d.next.pad_j = self.head.operands.val().get_bits::<16>(loop_bounds::PAD_J.lsb);
                self.slot.d.next.pad_k = self.head.operands.val().get_bits::<16>(loop_bounds::PAD_K.lsb);
            } else if self.head.number.val() == Opcode::LoopAddressesAb.to_bits() {
                self.slot.d.next.a = self.first.val();
                self.slot.d.next.b = self.second.val();
            } else if self.head.number.val() == Opcode::LoopAddressesDc.to_bits() {
                self.slot.d.next.d = self.first.val();
                self.slot.d.next.c = self.second.val();
            } else if self.head.number.val() == Opcode::LoopStridesAb.to_bits() {
                self.slot.d.next.a_stride = self.first.val();
                self.slot.d.next.b_stride = self.second.val();
            } else if self.head.number.val() == Opcode::LoopStridesDc.to_bits() {
                self.slot.d.next.d_stride = self.first.val();
                self.slot.d.next.c_stride = self.second.val();
            } else if self.head.number.val() == Opcode::LoopSpadAb.to_bits() {
                self.slot.d.next.a_start = self.first.val();
                self.slot.d.next.b_end = self.second.val();
            }
        }
    }
}
