//! Exceptions. They go to the program's handler if it has one that can run, and otherwise end the run with a fault.

use warpmesh_engine::MainMemory;

use super::Hart;
use crate::{Access, Fault, FaultKind, Stack};

#[derive(Clone, Copy)]
pub enum Exception {
    Unfetchable,
    Illegal,
    /// An illegal instruction that would be legal with `mstatus.FS` set.
    FloatOff,
    Breakpoint,
    Ecall,
    Misaligned(Access),
    Unmapped(Access),
    /// With the pointer that it would have had. Hardware has no such exception, so no handler sees it.
    StackOverflow(Stack, u64),
}

/// The fields of `mstatus`, as masks.
pub mod status {
    pub const MIE: u64 = 1 << 3;
    pub const MPIE: u64 = 1 << 7;
    pub const MPP: u64 = 3 << 11;
    pub const FS: u64 = 3 << 13;
    pub const XS: u64 = 3 << 15;
    /// User mode is 64 bits wide.
    pub const UXL: u64 = 2 << 32;
    pub const SD: u64 = 1 << 63;
}

/// The values of `mcause`.
mod cause {
    pub const FETCH_ACCESS: u64 = 1;
    pub const ILLEGAL_INSTRUCTION: u64 = 2;
    pub const BREAKPOINT: u64 = 3;
    pub const MISALIGNED_LOAD: u64 = 4;
    pub const LOAD_ACCESS: u64 = 5;
    pub const MISALIGNED_STORE: u64 = 6;
    pub const STORE_ACCESS: u64 = 7;
    pub const USER_ECALL: u64 = 8;
    pub const MACHINE_ECALL: u64 = 11;
}

impl Hart {
    #[cold]
    pub(super) fn trap(&mut self, exception: Exception, memory: &MainMemory) -> Result<(), Box<Fault>> {
        use cause::*;
        let fetch = |pc: u64| memory.load(pc.try_into().ok()?).ok().map(u32::from_le_bytes);
        let word = fetch(self.pc).map_or(0, |word| if word & 3 == 3 { word } else { word & 0xFFFF });
        let illegal = |hint| (ILLEGAL_INSTRUCTION, word.into(), FaultKind::IllegalInstruction { word, hint });
        let (cause, value, kind) = match exception {
            Exception::StackOverflow(stack, pointer) => return Err(self.fault(stack.fault(pointer))),
            Exception::Unfetchable => (FETCH_ACCESS, self.pc, FaultKind::Unfetchable(self.pc)),
            Exception::Illegal => illegal(""),
            Exception::FloatOff => illegal(": the float unit is off; set `mstatus.FS`"),
            Exception::Breakpoint => (BREAKPOINT, self.pc, FaultKind::Ebreak),
            Exception::Ecall => (if self.csrs.is_user { USER_ECALL } else { MACHINE_ECALL }, 0, FaultKind::Ecall),
            Exception::Misaligned(it) => {
                (if it.writes() { MISALIGNED_STORE } else { MISALIGNED_LOAD }, it.address, FaultKind::Misaligned(it))
            }
            Exception::Unmapped(it) => {
                (if it.writes() { STORE_ACCESS } else { LOAD_ACCESS }, it.address, FaultKind::Unmapped(it))
            }
        };

        let (fault, handler) = (self.fault(kind), self.csrs.mtvec & !3);
        if fetch(handler).is_none() || handler == self.pc && !self.csrs.is_user {
            return Err(self.handling.take().unwrap_or(fault));
        }
        // A program may well end by calling its own handler.
        if !matches!(exception, Exception::Ecall) {
            self.handling.get_or_insert(fault);
        }
        let csrs = &mut self.csrs;
        let enabled = if csrs.mstatus & status::MIE != 0 { status::MPIE } else { 0 };
        let mode = if std::mem::take(&mut csrs.is_user) { 0 } else { status::MPP };
        csrs.mstatus = csrs.mstatus & !(status::MIE | status::MPIE | status::MPP) | enabled | mode;
        (csrs.mepc, csrs.mcause, csrs.mtval) = (self.pc, cause, value);
        self.pc = handler;
        self.reservation = None;
        Ok(())
    }

    /// `mret`. Returns where it goes.
    pub(super) fn return_from_trap(&mut self) -> u64 {
        let csrs = &mut self.csrs;
        let enabled = if csrs.mstatus & status::MPIE != 0 { status::MIE } else { 0 };
        csrs.is_user = csrs.mstatus & status::MPP == 0;
        csrs.mstatus = csrs.mstatus & !(status::MIE | status::MPP) | enabled | status::MPIE;
        self.handling = None;
        csrs.mepc
    }
}
