//! Decides what becomes of the command at the head of the queue.

use rust_hdl::prelude::*;
use warpmesh_isa::{Opcode, Violation};

use crate::control::Code;
use crate::job::{Cause, Command, Word};
use crate::shape::Shape;
use crate::stream::Sink;

/// Shows each command to the decoders, and either passes its jobs on or refuses it.
///
/// The decoders that make jobs have two register stages, which run freely on the waiting command. Their result is
/// registered once more here, so such a command offers its first job in its fourth cycle. Every command leaves in a
/// cycle of its own, so that the many registers it may set wait for no decision.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Dispatcher {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub commands: Sink<Command>,
    pub head_valid: Signal<Out, Bit>,
    pub head_number: Signal<Out, Bits<7>>,
    pub head_operands: Signal<Out, Bits<128>>,
    pub head_leaves: Signal<Out, Bit>,
    pub head_applies: Signal<Out, Bit>,
    /// The command makes jobs.
    pub selected: Signal<In, Bit>,
    /// Its decoder needs more than the usual time, and is not ready to count those cycles yet.
    pub is_planning: Signal<In, Bit>,
    pub job_violation: Signal<In, Cause>,
    pub config_violation: Signal<In, Cause>,
    pub stage_is_skipped: Signal<In, Bit>,
    pub stage_is_marker: Signal<In, Bit>,
    pub stages_follow: Signal<In, Bit>,
    /// The present job, or stage of a loop, is dealt with.
    pub advance: Signal<Out, Bit>,
    pub job_valid: Signal<Out, Bit>,
    pub job_ready: Signal<In, Bit>,
    pub refusal_cause: Signal<Out, Cause>,
    pub refusal_number: Signal<Out, Bits<7>>,
    pub refusal_index: Signal<Out, Word>,
    shape: Shape,
    age: DFF<Bits<2>>,
    leaves: DFF<Bit>,
    last_cause: DFF<Cause>,
    is_refused: DFF<Bit>,
    commands_before: DFF<Word>,
    cause: Signal<Local, Cause>,
}

impl Logic for Dispatcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, age, leaves, last_cause, is_refused, commands_before);
        self.head_valid.next = self.commands.valid.val() && !self.commands.data.val().undefined;
        self.head_number.next = self.commands.data.val().number;
        self.head_operands.next = self.commands.data.val().operands;

        if self.selected.val() {
            self.cause.next = self.job_violation.val();
        } else if self.commands.data.val().undefined {
            self.cause.next = Violation::UnknownCiscWord.to_bits();
        } else if self.head_number.val() == Opcode::ConfigColumns.to_bits()
            || self.head_number.val() == Opcode::SetColumnScales.to_bits()
        {
            self.cause.next = self.config_violation.val();
            if !self.shape.has_column_scale.val() {
                self.cause.next = Violation::NoColumnScale.to_bits();
            }
        } else if self.head_number.val() == Opcode::Counter.to_bits() {
            self.cause.next = 0.into();
            if !self.shape.has_counters.val() {
                self.cause.next = Violation::NoCounters.to_bits();
            }
        } else if self.head_number.val() > Opcode::LoopSpadC.to_bits() {
            self.cause.next = Violation::UnknownCommand.to_bits();
        } else if !self.shape.has_convolution.val()
            && self.head_number.val() >= Opcode::LoopConv.to_bits()
            && self.head_number.val() <= Opcode::LoopConvConfig6.to_bits()
        {
            self.cause.next = Violation::Convolution.to_bits();
        } else {
            self.cause.next = self.config_violation.val();
        }

        self.last_cause.d.next = self.cause.val();
        self.is_refused.d.next = self.cause.val().any();

        // A refused loop still sends its marker, so that OCCUPANCY counts it down in order.
        self.job_valid.next = self.age.q.val().all()
            && !self.stage_is_skipped.val()
            && (!self.is_refused.q.val() || self.stage_is_marker.val());
        self.advance.next = self.age.q.val().all() && (!self.job_valid.val() || self.job_ready.val());

        self.leaves.d.next = false;
        if self.age.q.val().all() {
            if self.advance.val() && !self.stages_follow.val() {
                self.age.d.next = 0.into();
                self.leaves.d.next = true;
            }
        } else if self.commands.valid.val() && !self.leaves.q.val() && !self.is_planning.val() {
            if self.selected.val() {
                self.age.d.next = self.age.q.val() + 1;
            } else {
                self.leaves.d.next = true;
            }
        }

        self.head_leaves.next = self.leaves.q.val();
        self.head_applies.next = self.leaves.q.val() && !self.is_refused.q.val();
        self.commands.ready.next = self.leaves.q.val();
        self.refusal_cause.next = 0.into();
        self.refusal_number.next = self.head_number.val();
        self.refusal_index.next = self.commands_before.q.val();
        if self.leaves.q.val() {
            self.refusal_cause.next = self.last_cause.q.val();
            self.commands_before.d.next = self.commands_before.q.val() + 1;
        }

        if self.rst.val() {
            self.age.d.next = 0.into();
            self.leaves.d.next = false;
            self.commands_before.d.next = 0.into();
        }
    }
}
