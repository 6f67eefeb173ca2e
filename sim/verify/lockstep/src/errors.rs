//! The monitor of ERROR and ERROR_INDEX: they show the first cause since they were last cleared, by the time BUSY is 0,
//! and keep it.

use std::collections::VecDeque;

use warpmesh_isa::Violation;
use warpmesh_isa::fields::error;
use warpmesh_isa::map::register;

use crate::watch::Signals;

/// The cycles that a cause may take to reach the register. Of two that come closer together, either may be the first.
const LAG: u64 = 16;

#[derive(Clone, Copy)]
struct Cause {
    cycle: u64,
    word: u32,
    /// A bus error has none.
    index: Option<u32>,
}

#[derive(Default)]
pub struct Errors {
    /// The causes that may still be on their way.
    recent: VecDeque<Cause>,
    /// Since the last clearing: the first cause, those that the register may hold, and whether it has held one.
    first: Option<Cause>,
    possible: Vec<Cause>,
    is_set: bool,
}

impl Errors {
    /// A command was refused, or a transfer was answered with an error.
    pub fn raise(&mut self, cycle: u64, code: u8, opcode: u8, index: Option<u32>) {
        let cause =
            Cause { cycle, word: (error::CAUSE.put(code.into()) | error::OPCODE.put(opcode.into())) as u32, index };
        while self.recent.pop_front_if(|it| it.cycle + LAG < cycle).is_some() {}
        self.recent.push_back(cause);
        if !self.is_set && cycle <= self.first.get_or_insert(cause).cycle + LAG {
            self.possible.push(cause);
        }
    }

    /// ERROR is written.
    pub fn clear(&mut self, cycle: u64) {
        self.possible = self.recent.iter().filter(|it| it.cycle + LAG >= cycle).copied().collect();
        (self.first, self.is_set) = (None, false);
    }

    /// Checks the signals of one cycle, before it is told what happens in that cycle.
    pub fn check(&mut self, cycle: u64, now: &Signals) -> Result<(), String> {
        match (now.error, std::mem::replace(&mut self.is_set, now.error), self.first) {
            (true, ..) if self.possible.is_empty() => Err("set ERROR without a cause".into()),
            (false, true, _) => Err("cleared ERROR, which nothing had written".into()),
            (false, _, Some(first)) if !now.busy || cycle > first.cycle + LAG => {
                let reason = reason(error::CAUSE.get(first.word) as u8);
                Err(format!("did not set ERROR after cycle {} ({reason})", first.cycle))
            }
            _ => Ok(()),
        }
    }

    /// Checks a read of a register in the cycle that was last checked.
    pub fn check_read(&mut self, offset: u32, value: u32) -> Result<(), String> {
        let (name, part): (_, fn(&Cause) -> Option<u32>) = match offset {
            register::ERROR => ("ERROR", |cause| Some(cause.word)),
            register::ERROR_INDEX => ("ERROR_INDEX", |cause| cause.index),
            _ => return Ok(()),
        };
        let expected = if self.is_set { self.possible.first().and_then(part) } else { Some(0) };
        if self.is_set {
            self.possible.retain(|cause| part(cause).is_none_or(|it| it == value));
        }
        match expected {
            Some(expected) if expected != value && (!self.is_set || self.possible.is_empty()) => {
                Err(format!("gave {value:#x} for a read of {name}, where the reference has {expected:#x}"))
            }
            _ => Ok(()),
        }
    }
}

/// The rule with this code, in words.
pub fn reason(code: u8) -> String {
    Violation::from_code(code).map_or_else(|| format!("cause {code}"), |it| it.to_string())
}
