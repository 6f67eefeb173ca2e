//! The hart under a debugger.

use warpmesh_engine::MainMemory;

use super::{Hart, Wait};
use crate::riscv::FIRST_FLOAT;
use crate::{Inspect, LanesAt, NextAccess, Position, Register};

impl Inspect for Hart {
    fn warps(&self) -> usize {
        1
    }

    fn position(&self, _: usize) -> Position {
        let (issued, at) = (self.counts.issued, |pc| LanesAt { pc, lanes: 1 });
        let next = matches!(self.wait, None | Some(Wait::Conflict)).then_some(at(self.pc as u32));
        let latest = if issued == 0 { LanesAt::default() } else { at(self.latest_pc) };
        Position { enabled: (!matches!(self.wait, Some(Wait::Exited))).into(), is_waiting: false, issued, latest, next }
    }

    fn next_access(&mut self, _: usize, memory: &MainMemory) -> Option<NextAccess> {
        let it = *self.fetcher.fetch(memory, self.pc as u32);
        NextAccess::of(&it, [self.get(it.rs1) as u32; _])
    }

    fn register(&mut self, _: usize, _: usize, register: Register) -> u64 {
        match register {
            Register::Integer(number) => self.get(number),
            Register::Float(number) => self.get(FIRST_FLOAT + number),
            Register::Pc => self.pc,
            Register::Fcsr => self.csrs.fcsr.into(),
        }
    }

    fn set_register(&mut self, _: usize, _: usize, register: Register, value: u64) -> bool {
        match register {
            Register::Integer(number) => self.set(number, value),
            Register::Float(number) => self.set(FIRST_FLOAT + number, value),
            Register::Pc if self.wait.is_some() => return self.pc == value,
            Register::Pc => self.pc = value & !1,
            Register::Fcsr => self.csrs.fcsr = (value as u8).into(),
        }
        true
    }
}
