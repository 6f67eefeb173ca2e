//! The readable registers.

use rust_hdl::prelude::*;
use warpmesh_isa::Violation;
use warpmesh_isa::fields::error;
use warpmesh_isa::map::register;

use crate::job::{Cause, Word};
use crate::shape::Code;

/// A command that the decoder has just refused.
#[derive(Default, LogicInterface)]
pub struct Refusal {
    /// 0 in a cycle without one.
    pub cause: Signal<In, Cause>,
    pub number: Signal<In, Bits<7>>,
    pub index: Signal<In, Word>,
}

/// Keeps OCCUPANCY and the first error, and answers a read of any register one cycle later. Reads never wait.
#[derive(Default, LogicBlock)]
pub struct Status {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub read_offset: Signal<In, Bits<8>>,
    pub read_data: Signal<Out, Word>,
    pub write_valid: Signal<In, Bit>,
    pub write_offset: Signal<In, Bits<8>>,
    pub busy: Signal<In, Bit>,
    /// The value of STATUS.
    pub queues: Signal<In, Word>,
    pub loop_pending: Signal<In, Bit>,
    pub loop_queued: Signal<In, Bit>,
    pub loop_finished: Signal<In, Bit>,
    pub refusal: Refusal,
    pub load_failed: Signal<In, Bit>,
    pub store_failed: Signal<In, Bit>,
    pub error: Signal<Out, Bit>,
    answer: DFF<Word>,
    loops: DFF<Bits<8>>,
    cause: DFF<Cause>,
    number: DFF<Bits<7>>,
    index: DFF<Word>,
    clears: Signal<Local, Bit>,
}

impl Logic for Status {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, answer, loops, cause, number, index);
        self.read_data.next = self.answer.q.val();
        self.error.next = self.cause.q.val().any();

        if self.loop_queued.val() && !self.loop_finished.val() {
            self.loops.d.next = self.loops.q.val() + 1;
        } else if self.loop_finished.val() && !self.loop_queued.val() {
            self.loops.d.next = self.loops.q.val() - 1;
        }

        // An error in the very cycle of a write to ERROR is kept.
        self.clears.next = self.write_valid.val() && self.write_offset.val() == register::ERROR.to_bits();
        if self.clears.val() || !self.error.val() {
            self.cause.d.next = 0.into();
            self.number.d.next = 0.into();
            self.index.d.next = 0.into();
            if self.refusal.cause.val().any() {
                self.cause.d.next = self.refusal.cause.val();
                self.number.d.next = self.refusal.number.val();
                self.index.d.next = self.refusal.index.val();
            } else if self.load_failed.val() {
                self.cause.d.next = Violation::BusRead.to_bits();
            } else if self.store_failed.val() {
                self.cause.d.next = Violation::BusWrite.to_bits();
            }
        }

        if self.read_offset.val() == register::BUSY.to_bits() {
            self.answer.d.next = bit_cast::<32, 1>(self.busy.val().into());
        } else if self.read_offset.val() == register::OCCUPANCY.to_bits() {
            self.answer.d.next = bit_cast::<32, _>(self.loops.q.val() + self.loop_pending.val());
        } else if self.read_offset.val() == register::STATUS.to_bits() {
            self.answer.d.next = self.queues.val();
        } else if self.read_offset.val() == register::ERROR.to_bits() {
            self.answer.d.next = (bit_cast::<32, _>(self.cause.q.val()) << error::CAUSE.lsb.to_bits::<5>())
                | (bit_cast::<32, _>(self.number.q.val()) << error::OPCODE.lsb.to_bits::<5>());
        } else if self.read_offset.val() == register::ERROR_INDEX.to_bits() {
            self.answer.d.next = self.index.q.val();
        } else {
            self.answer.d.next = 0.into();
        }

        if self.rst.val() {
            self.answer.d.next = 0.into();
            self.loops.d.next = 0.into();
            self.cause.d.next = 0.into();
            self.number.d.next = 0.into();
            self.index.d.next = 0.into();
        }
    }
}
