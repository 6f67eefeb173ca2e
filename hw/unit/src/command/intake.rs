//! The writable registers, the CISC expander's sequencer and the direct command port.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Bundle, Module, Net};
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
    /// RS2 above RS1.
    pub operands: Signal<In, Bits<128>>,
    pub direct: DirectPort,
    pub cisc: RomPort,
    pub commands: Source<Command>,
    pub expanding: Signal<Out, Bit>,
    word: DFF<Word>,
    has_word: DFF<Bit>,
    step: DFF<Bits<2>>,
}

impl Logic for Intake {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, word, has_word, step);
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
            self.commands.data.next.operands = self.operands.val();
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
        if self.write.valid.val() && self.write.offset.val() == register::CISC.to_bits() && !self.has_word.q.val() {
            self.word.d.next = self.write.data.val();
            self.has_word.d.next = true;
        }

        if self.rst.val() {
            self.has_word.d.next = false;
        }
    }
}

/// Adds RS1 and RS2, and returns RS2 above RS1. A `write` leaves the bytes that are `skipped` as they are.
pub fn operand_registers(m: &mut Module, write: &Bundle, skipped: &Net) -> Net {
    let words = [
        ("rs1_low", register::RS1_LOW),
        ("rs1_high", register::RS1_HIGH),
        ("rs2_low", register::RS2_LOW),
        ("rs2_high", register::RS2_HIGH),
    ];
    let mut bytes = Vec::new();
    for (name, offset) in words {
        let offset = Net::constant(&format!("register::{name}"), offset.into(), write["offset"].width());
        let is_written = m.wire(&format!("writes_{name}"), &write["valid"] & write["offset"].equals(offset));
        for (index, (is_skipped, value)) in skipped.lanes(1).iter().zip(write["data"].lanes(8)).enumerate() {
            let byte = m.state_reset(&format!("{name}_{index}"), value.width());
            m.update(&byte, &is_written & !is_skipped, value);
            bytes.push(byte);
        }
    }
    Net::from_lanes(bytes)
}
