//! Which commands the unit has accepted.

use warpmesh_engine::{OperandRegisters, Requests, Responses};
use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config};

/// What the unit took in one cycle.
pub struct Issue {
    /// The CISC word, if it was one.
    pub word: Option<u32>,
    /// The commands, after CISC expansion. `None` stands for an undefined word.
    pub commands: Vec<Option<Command>>,
}

pub struct Intake {
    expansions: Vec<Expansion>,
    operands: OperandRegisters,
}

impl Intake {
    pub fn new(config: &Config) -> Self {
        Self { expansions: cisc::table(config), operands: OperandRegisters::default() }
    }

    pub fn accepted(&mut self, requests: &Requests, responses: &Responses) -> Option<Issue> {
        let single = |command| Issue { word: None, commands: vec![Some(command)] };
        let Some(write) = requests.write.filter(|_| responses.write_taken) else {
            return requests.command.filter(|_| responses.command_taken).map(single);
        };
        match write.offset {
            register::INST => Some(single(self.operands.command(write.value))),
            register::CISC => {
                let expansion = cisc::expand(&self.expansions, write.value);
                let commands = expansion.map_or(vec![None], |all| all.into_iter().map(Some).collect());
                Some(Issue { word: Some(write.value), commands })
            }
            _ => {
                self.operands.write(write);
                None
            }
        }
    }
}
