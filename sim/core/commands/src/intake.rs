//! From the unit's ports to what a program has issued.

use std::fmt;

use warpmesh_engine::{RegisterWrite, Requests, Responses};
use warpmesh_isa::Command;
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::register;

/// A command as a program gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Issued {
    /// Through the INST register or a RoCC instruction.
    Command(Command),
    /// A CISC word.
    Cisc(u32),
}

impl fmt::Display for Issued {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(command) => command.fmt(f),
            Self::Cisc(word) => write!(f, "CISC word {word:#010x}"),
        }
    }
}

/// RS1 and RS2, which reset to 0 and keep their values when a command is issued.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intake([u32; 4]);

impl Intake {
    /// What a write issues, if the unit takes it.
    pub fn issued_by(&self, RegisterWrite { offset, value }: RegisterWrite) -> Option<Issued> {
        let (number, operands) = (instruction::OPCODE.get(value) as u8, self.0.iter().copied().map(u128::from));
        let command = || Command::from_operands(number, operands.rfold(0, |high, low| high << u32::BITS | low));
        match offset {
            register::INST => Some(Issued::Command(command())),
            register::CISC => Some(Issued::Cisc(value)),
            _ => None,
        }
    }

    /// Takes a write to any register, and returns what that issues.
    pub fn write(&mut self, write: RegisterWrite) -> Option<Issued> {
        if let Some(half) = register::OPERANDS.iter().position(|&it| it == write.offset) {
            self.0[half] = write.value;
        }
        self.issued_by(write)
    }

    /// Follows one cycle of a unit, and returns what it took.
    pub fn follow(&mut self, requests: &Requests, responses: &Responses) -> Option<Issued> {
        match requests.write.filter(|_| responses.write_taken) {
            Some(write) => self.write(write),
            None => requests.command.filter(|_| responses.command_taken).map(Issued::Command),
        }
    }
}
