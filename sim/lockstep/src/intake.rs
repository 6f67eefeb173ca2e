//! Which commands the unit has accepted.

use warpmesh_engine::{OperandRegisters, Requests, Responses};
use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config};

pub struct Intake {
    expansions: Vec<Expansion>,
    operands: OperandRegisters,
}

impl Intake {
    pub fn new(config: &Config) -> Self {
        Self { expansions: cisc::table(config), operands: OperandRegisters::default() }
    }

    /// The commands of one cycle, after CISC expansion. `None` stands for an undefined word.
    pub fn accepted(&mut self, requests: &Requests, responses: &Responses) -> Vec<Option<Command>> {
        let Some(write) = requests.write.filter(|_| responses.write_taken) else {
            return requests.command.filter(|_| responses.command_taken).map(Some).into_iter().collect();
        };
        match write.offset {
            register::INST => vec![Some(self.operands.command(write.value))],
            register::CISC => match cisc::expand(&self.expansions, write.value) {
                Some(commands) => commands.into_iter().map(Some).collect(),
                None => vec![None],
            },
            _ => {
                self.operands.write(write);
                Vec::new()
            }
        }
    }
}
