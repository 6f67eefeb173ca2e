//! Which commands the unit has accepted.

use warpmesh_engine::{RegisterWrite, Requests, Responses};
use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config};

const OPERAND_REGISTERS: [u32; 4] = [register::RS1_LOW, register::RS1_HIGH, register::RS2_LOW, register::RS2_HIGH];

pub struct Intake {
    expansions: Vec<Expansion>,
    operands: [u32; 4],
}

impl Intake {
    pub fn new(config: &Config) -> Self {
        Self { expansions: cisc::table(config), operands: [0; 4] }
    }

    /// The commands of one cycle, after CISC expansion. `None` stands for an undefined word.
    pub fn accepted(&mut self, requests: &Requests, responses: &Responses) -> Vec<Option<Command>> {
        let Some(RegisterWrite { offset, value }) = requests.write.filter(|_| responses.write_taken) else {
            return requests.command.filter(|_| responses.command_taken).map(Some).into_iter().collect();
        };
        match offset {
            register::INST => {
                let operands = self.operands.iter().rfold(0, |high, &low| high << u32::BITS | u128::from(low));
                vec![Some(Command::from_operands(instruction::OPCODE.get(value) as u8, operands))]
            }
            register::CISC => match cisc::expand(&self.expansions, value) {
                Some(commands) => commands.into_iter().map(Some).collect(),
                None => vec![None],
            },
            _ => {
                if let Some(half) = OPERAND_REGISTERS.iter().position(|&it| it == offset) {
                    self.operands[half] = value;
                }
                Vec::new()
            }
        }
    }
}
