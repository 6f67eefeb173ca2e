//! One command, after CISC expansion, with all that follows from it.

use std::fmt;

use warpmesh_isa::fields::cisc_word;
use warpmesh_isa::{Command, Opcode, Violation};

use crate::intake::Issued;
use crate::job::UnitJob;
use crate::misuse::Misuse;
use crate::settings::Settings;

/// A command as the unit sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// How many came before it, as ERROR_INDEX counts.
    pub index: u32,
    /// What the program gave.
    pub issued: Issued,
    /// The command, unless that was an undefined CISC word.
    pub command: Option<Command>,
    /// What was in force when it came.
    pub settings: Settings,
    /// Its jobs in order, or why it is refused.
    pub outcome: Result<Vec<UnitJob>, Violation>,
    /// What is wrong with it, although the unit carries it out.
    pub misuses: Vec<Misuse>,
}

impl Decoded {
    /// Its jobs; none if it is refused.
    pub fn jobs(&self) -> &[UnitJob] {
        self.outcome.as_deref().unwrap_or_default()
    }

    /// Whether OCCUPANCY counts it.
    pub fn is_loop(&self) -> bool {
        self.command.is_some_and(|it| it.opcode() == Some(Opcode::LoopWs))
    }

    /// Whether the loads of later loops wait for it and for the stores before it, which is so for an MVOUT.
    pub fn holds_loops(&self) -> bool {
        self.outcome.is_ok() && self.command.is_some_and(|it| it.opcode() == Some(Opcode::Mvout))
    }

    /// Whether its loads wait for those.
    pub fn waits_for_mvouts(&self) -> bool {
        self.command.is_some_and(|it| matches!(it.opcode(), Some(Opcode::LoopWs | Opcode::LoopConv)))
    }

    /// Its number or, for an undefined word, its CISC opcode, as ERROR gives them.
    pub fn number(&self) -> u8 {
        match (self.command, self.issued) {
            (Some(command), _) | (None, Issued::Command(command)) => command.number,
            (None, Issued::Cisc(word)) => cisc_word::OPCODE.get(word) as u8,
        }
    }
}

impl fmt::Display for Decoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.issued, self.command) {
            (word @ Issued::Cisc(_), Some(command)) => write!(f, "{command} from {word}"),
            (issued, _) => issued.fmt(f),
        }
    }
}
