//! The hart's control and status registers.
//!
//! There is no supervisor mode, translation, protection or interrupt. The registers that start-up code writes to turn
//! those off exist and read as zero, which is how the privileged specification says that a feature is absent.

use super::Hart;
use super::trap::{Exception, status};
use crate::riscv::csr::*;
use crate::riscv::{CsrOp, Instruction, float};

const RV64GCUX: u64 = 2 << 62 | extensions(b"IMAFDCUX") as u64;

/// The software, timer and external interrupts of machine mode.
const INTERRUPTS: u64 = 0x888;

#[derive(Default)]
pub struct Csrs {
    pub is_user: bool,
    pub fcsr: u32,
    pub mstatus: u64,
    pub mtvec: u64,
    pub mepc: u64,
    pub mcause: u64,
    pub mtval: u64,
    mscratch: u64,
    mie: u64,
    mcounteren: u64,
    /// What writes have added to the counts of cycles and of instructions.
    cycle_offset: u64,
    retired_offset: u64,
}

impl Csrs {
    #[inline(always)]
    pub fn check_float(&self) -> Result<(), Exception> {
        if self.mstatus & status::FS == 0 { Err(Exception::FloatOff) } else { Ok(()) }
    }

    /// Checks that the float unit is on, and marks its state as dirty.
    #[inline(always)]
    pub fn use_float(&mut self) -> Result<(), Exception> {
        self.check_float().map(|()| self.mstatus |= status::FS)
    }

    fn read(&self, number: u32, cycles: u64, retired: u64) -> Option<u64> {
        let is_dirty = |field| self.mstatus & field == field;
        Some(match number {
            MSTATUS => {
                self.mstatus | status::UXL | if is_dirty(status::FS) || is_dirty(status::XS) { status::SD } else { 0 }
            }
            MISA => RV64GCUX,
            MIE => self.mie,
            MTVEC => self.mtvec,
            MCOUNTEREN => self.mcounteren,
            MSCRATCH => self.mscratch,
            MEPC => self.mepc,
            MCAUSE => self.mcause,
            MTVAL => self.mtval,
            SATP | MEDELEG | MIDELEG | MENVCFG | MIP | MCOUNTINHIBIT | MHPMEVENT3..=MHPMEVENT31 => 0,
            PMPCFG0..PMPADDR0 if number.is_multiple_of(2) => 0,
            PMPADDR0..=PMPADDR63 | MVENDORID..=MCONFIGPTR => 0,
            _ if self.is_user && self.mcounteren >> (number % 32) & 1 == 0 => return None,
            TIME => cycles,
            _ => match counter(number)? {
                Counter::Cycle => cycles.wrapping_add(self.cycle_offset),
                Counter::Retired => retired.wrapping_add(self.retired_offset),
                Counter::Event => 0,
            },
        })
    }

    /// A counter that is written reads as `value` in the next instruction.
    fn write(&mut self, number: u32, value: u64, cycles: u64, retired: u64) {
        match number {
            MSTATUS => {
                let mode = if value & status::MPP == status::MPP { status::MPP } else { 0 };
                self.mstatus = value & (status::MIE | status::MPIE | status::FS | status::XS) | mode;
            }
            MIE => self.mie = value & INTERRUPTS,
            MTVEC => self.mtvec = value & !2,
            MCOUNTEREN => self.mcounteren = value & u64::from(u32::MAX),
            MSCRATCH => self.mscratch = value,
            MEPC => self.mepc = value & !1,
            MCAUSE => self.mcause = value,
            MTVAL => self.mtval = value,
            MCYCLE => self.cycle_offset = value.wrapping_sub(cycles + 1),
            MINSTRET => self.retired_offset = value.wrapping_sub(retired + 1),
            _ => {}
        }
    }
}

impl Hart {
    pub(super) fn csr(&mut self, it: &Instruction, op: CsrOp, constant: u8, now: u64) -> Result<(), Exception> {
        let (number, writes) = (it.immediate as u32, op.writes(it, constant));
        let source = self.get(it.rs1) | u64::from(constant);
        // A CSR's number says who may use it and whether it can be written.
        if self.csrs.is_user && number >> 8 & 3 != 0 || writes && number >> 10 == 3 {
            return Err(Exception::Illegal);
        }
        let old = if let Some(view) = float::csr::view(number) {
            if writes { self.csrs.use_float() } else { self.csrs.check_float() }?;
            let old = view.get(self.csrs.fcsr);
            self.csrs.fcsr = float::csr::write(self.csrs.fcsr, view, op.apply(old, source));
            old
        } else {
            let retired = self.counts.instructions.total();
            let old = self.csrs.read(number, now, retired).ok_or(Exception::Illegal)?;
            if writes {
                self.csrs.write(number, op.apply(old, source), now, retired);
            }
            old
        };
        // Start-up code probes for features by trapping to the next instruction, and then installs its real handler.
        if writes && number == MTVEC {
            self.handling = None;
        }
        self.set(it.rd, old);
        Ok(())
    }
}
