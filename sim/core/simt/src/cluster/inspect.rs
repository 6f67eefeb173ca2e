//! The cluster under a debugger.

use warpmesh_engine::MainMemory;

use super::Cluster;
use crate::riscv::FIRST_FLOAT;
use crate::{Inspect, LanesAt, NextAccess, Position, Register};

impl Inspect for Cluster {
    fn start(&mut self, now: u64, memory: &MainMemory) {
        self.launch(now, memory);
    }

    fn warps(&self) -> usize {
        self.warps.len()
    }

    fn position(&self, warp: usize) -> Position {
        let warp = &self.warps[warp];
        let is_decided = warp.flow.runnable != 0 && !warp.ready.awaits_port();
        let next = is_decided.then_some(LanesAt { pc: warp.flow.pc, lanes: warp.flow.group });
        let (enabled, is_waiting) = (warp.flow.enabled, warp.flow.runnable == 0);
        Position { enabled, is_waiting, issued: warp.counts.issued, latest: warp.latest, next }
    }

    fn next_access(&mut self, warp: usize, _: &MainMemory) -> Option<NextAccess> {
        let warp = &self.warps[warp];
        NextAccess::of(&warp.next.it, warp.registers.row(warp.next.it.rs1))
    }

    fn register(&mut self, warp: usize, lane: usize, register: Register) -> u64 {
        let warp = &mut self.warps[warp];
        u64::from(match register {
            Register::Integer(number) => warp.registers.get(number, lane),
            Register::Float(number) => warp.registers.get(FIRST_FLOAT + number, lane),
            Register::Pc => warp.flow.pc_of(lane),
            Register::Fcsr => *warp.registers.fcsr(lane),
        })
    }

    fn set_register(&mut self, warp: usize, lane: usize, register: Register, value: u64) -> bool {
        let (warp, value) = (&mut self.warps[warp], value as u32);
        self.common.changes += 1;
        match register {
            Register::Integer(number) => warp.registers.set(number, lane, value),
            Register::Float(number) => warp.registers.set(FIRST_FLOAT + number, lane, value),
            Register::Pc => return warp.flow.pc_of(lane) == value,
            Register::Fcsr => *warp.registers.fcsr(lane) = value & u32::from(u8::MAX),
        }
        true
    }

    fn hold(&mut self, warp: usize, is_held: bool) {
        let wheel = &mut self.wheels[self.warps[warp].wheel];
        let bit = 1 << (warp - wheel.warps.start);
        let held = if is_held { wheel.held | bit } else { wheel.held & !bit };
        self.common.changes += u64::from(held != 0 || wheel.held != 0);
        wheel.held = held;
    }
}
