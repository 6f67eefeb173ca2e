//! The writable registers, the CISC expander's sequencer and the direct command port.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::register;

use crate::job::{Command, Word};
use crate::stream::Source;

/// A write to a register.
#[derive(Default, LogicInterface)]
pub struct RegisterWrite {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub offset: Signal<In, Bits<8>>,
    pub data: Signal<In, Word>,
}

/// A whole command, as a RoCC instruction gives it.
#[derive(Default, LogicInterface)]
pub struct DirectPort {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub funct: Signal<In, Bits<7>>,
    pub rs1: Signal<In, Bits<64>>,
    pub rs2: Signal<In, Bits<64>>,
}

/// A look-up in [`super::cisc::cisc_rom`].
#[derive(Default, LogicInterface)]
pub struct RomPort {
    pub word: Signal<Out, Word>,
    pub step: Signal<Out, Bits<2>>,
    pub command: Signal<In, Command>,
    pub is_empty: Signal<In, Bit>,
    pub is_last: Signal<In, Bit>,
}

/// Turns writes to INST, CISC words and direct commands into one stream, a command a cycle.
///
/// While a CISC word expands, nothing else that issues a command is taken, so expansions are never interleaved and
/// program order holds across all three ways in. Writes to other registers never wait, and the direct port waits
/// for any write. INST and direct commands pass within the cycle; an expansion starts in the next.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Intake {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub write: RegisterWrite,
    /// The bits of RS1 or RS2 that the write leaves as they are.
    pub kept: Signal<In, Word>,
    pub direct: DirectPort,
    pub cisc: RomPort,
    pub commands: Source<Command>,
    pub expanding: Signal<Out, Bit>,
    rs1_low: DFF<Word>,
    rs1_high: DFF<Word>,
    rs2_low: DFF<Word>,
    rs2_high: DFF<Word>,
    word: DFF<Word>,
    has_word: DFF<Bit>,
    step: DFF<Bits<2>>,
    written: Signal<Local, Word>,
}

impl Logic for Intake {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, rs1_low, rs1_high, rs2_low, rs2_high, word, has_word, step);
        self.cisc.word.next = self.word.q.val();
        self.cisc.step.next = self.step.q.val();
        self.expanding.next = self.has_word.q.val();

        if self.write.offset.val() == register::INST.to_bits() {
            self.write.ready.next = !self.has_word.q.val() && self.commands.ready.val();
        } else {
            self.write.ready.next = !self.has_word.q.val() || self.write.offset.val() != register::CISC.to_bits();
        }
        self.direct.ready.next = !self.has_word.q.val() && !self.write.valid.val() && self.commands.ready.val();

        if self.has_word.q.val() {
            self.commands.valid.next = !self.cisc.is_empty.val();
            self.commands.data.next = self.cisc.command.val();
            if self.commands.ready.val() {
                self.step.d.next = self.step.q.val() + 1;
                self.has_word.d.next = !self.cisc.is_last.val();
            }
        } else if self.write.valid.val() {
            self.commands.valid.next = self.write.offset.val() == register::INST.to_bits();
            self.commands.data.next.undefined = false;
            self.commands.data.next.number = self.write.data.val().get_bits::<7>(instruction::OPCODE.lsb);
            self.commands.data.next.operands = bit_cast::<128, _>(self.rs1_low.q.val())
                | (bit_cast::<128, _>(self.rs1_high.q.val()) << 32)
                | (bit_cast::<128, _>(self.rs2_low.q.val()) << 64)
                | (bit_cast::<128, _>(self.rs2_high.q.val()) << 96);
        } else {
            self.commands.valid.next = self.direct.valid.val();
            self.commands.data.next.undefined = false;
            self.commands.data.next.number = self.direct.funct.val();
            self.commands.data.next.operands =
                bit_cast::<128, _>(self.direct.rs1.val()) | (bit_cast::<128, _>(self.direct.rs2.val()) << 64);
        }

        if !self.has_word.q.val() {
            self.step.d.next = 0.into();
        }
        self.written.next = self.write.data.val() & !self.kept.val();
        if self.write.valid.val() {
            if self.write.offset.val() == register::RS1_LOW.to_bits() {
                self.rs1_low.d.next = (self.rs1_low.q.val() & self.kept.val()) | self.written.val();
            } else if self.write.offset.val() == register::RS1_HIGH.to_bits() {
                self.rs1_high.d.next = (self.rs1_high.q.val() & self.kept.val()) | self.written.val();
            } else if self.write.offset.val() == register::RS2_LOW.to_bits() {
                self.rs2_low.d.next = (self.rs2_low.q.val() & self.kept.val()) | self.written.val();
            } else if self.write.offset.val() == register::RS2_HIGH.to_bits() {
                self.rs2_high.d.next = (self.rs2_high.q.val() & self.kept.val()) | self.written.val();
            } else if self.write.offset.val() == register::CISC.to_bits() && !self.has_word.q.val() {
                self.word.d.next = self.write.data.val();
                self.has_word.d.next = true;
            }
        }

        if self.rst.val() {
            self.rs1_low.d.next = 0.into();
            self.rs1_high.d.next = 0.into();
            self.rs2_low.d.next = 0.into();
            self.rs2_high.d.next = 0.into();
            self.has_word.d.next = false;
        }
    }
}
