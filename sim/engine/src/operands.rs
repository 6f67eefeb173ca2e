//! RS1 and RS2, for whoever implements or follows the unit's register port.

use warpmesh_isa::Command;
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::register;

use crate::RegisterWrite;

/// The operand registers, which reset to 0 and keep their values when a command is issued.
#[derive(Clone, Copy, Debug, Default)]
pub struct OperandRegisters([u32; 4]);

impl OperandRegisters {
    /// Takes a write to half of RS1 or RS2. A write to any other register changes nothing.
    pub fn write(&mut self, RegisterWrite { offset, value }: RegisterWrite) {
        if let Some(half) = register::OPERANDS.iter().position(|&it| it == offset) {
            self.0[half] = value;
        }
    }

    /// The command that writing `word` to INST issues.
    pub fn command(&self, word: u32) -> Command {
        let operands = self.0.iter().rfold(0, |high, &low| high << u32::BITS | u128::from(low));
        Command::from_operands(instruction::OPCODE.get(word) as u8, operands)
    }
}
