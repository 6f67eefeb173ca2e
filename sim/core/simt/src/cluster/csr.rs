//! The cluster's control and status registers.

use warpmesh_engine::RegisterWrite;
use warpmesh_isa::map::csr::{
    CORE_ID, NUM_CORES, NUM_THREADS, NUM_WARPS, STACK_DISTANCE, THREAD_ID, THREAD_MASK, WARP_ID, WARP_MASK,
};
use warpmesh_isa::map::launch::csr::{PRINT, TID};
use warpmesh_isa::map::{CISC_CSR, register};

use super::execute::Issue;
use crate::lanes::{each, lowest};
use crate::riscv::csr::*;
use crate::riscv::{CsrOp, float};
use crate::{CoreEvent, Fault, FaultKind};

const RV32IMAFCX: u32 = 1 << 30 | extensions(b"IMAFCX");

/// Start-up code sets these, but there are no traps or translation for them to govern.
const IGNORED: [u32; 10] = [SATP, MSTATUS, MEDELEG, MIDELEG, MIE, MTVEC, MEPC, PMPCFG0, PMPADDR0, MNSTATUS];

pub fn counts_instructions(number: u32) -> bool {
    matches!(counter(number & !HIGH_HALF), Some(Counter::Retired))
}

impl Issue<'_> {
    pub fn csr(&mut self, op: CsrOp, constant: u8) -> Result<(), Box<Fault>> {
        let (it, group) = (*self.it(), self.warp.flow.group);
        let (number, writes) = (it.immediate as u32, op.writes(&it, constant));
        if number == CISC_CSR {
            return self.cisc(op, constant);
        }
        let is_print_flag = number == PRINT && self.warp.member.is_some();
        for lane in each(group) {
            let source = self.warp.registers.get(it.rs1, lane) | u32::from(constant);
            let old = if let Some(view) = float::csr::view(number) {
                let fcsr = self.warp.registers.fcsr(lane);
                let old = view.get(*fcsr);
                *fcsr = float::csr::write(*fcsr, view, op.apply(old, source.into()));
                old as u32
            } else if let Some(flag) = self.print_flag().filter(|_| is_print_flag) {
                std::mem::replace(flag, op.apply((*flag).into(), source.into()) as u32)
            } else {
                self.read_csr(number, lane).ok_or_else(|| self.warp.fault(FaultKind::UnknownCsr(number), group))?
            };
            self.warp.registers.set(it.rd, lane, old);
        }
        if number == WARP_MASK {
            let (flow, warps) = (&self.warp.flow, self.core.active_warps);
            self.warp.mask_read = (group == flow.runnable).then_some((flow.pc, it.rd));
            self.common.journal.record_order(|| CoreEvent::WarpMask { site: self.warp.site(group), warps });
        }
        self.common.changes += u64::from(is_print_flag);
        let is_writable =
            || is_print_flag || float::csr::view(number).is_some() || number == MISA || IGNORED.contains(&number);
        if writes && !is_writable() {
            return Err(self.warp.fault(FaultKind::ReadOnlyCsr(number), group));
        }
        Ok(())
    }

    fn read_csr(&mut self, number: u32, lane: usize) -> Option<u32> {
        let config = &self.common.config;
        Some(match number {
            THREAD_ID => lane as u32,
            WARP_ID => self.warp.number,
            CORE_ID => self.warp.core,
            WARP_MASK => self.core.active_warps,
            THREAD_MASK => self.warp.thread_mask(lane),
            NUM_THREADS => config.lanes,
            NUM_WARPS => config.warps,
            NUM_CORES => config.clusters * config.cores,
            STACK_DISTANCE => config.stack_stride(),
            MHARTID => self.thread(lane) as u32,
            MISA => RV32IMAFCX,
            MVENDORID..=MIMPID => 0,
            TID..=PRINT => self.group_csr(number),
            _ if IGNORED.contains(&number) => 0,
            _ => {
                self.common.changes += 1;
                let count = match counter(number & !HIGH_HALF)? {
                    Counter::Cycle => self.now - self.common.launch,
                    Counter::Retired => self.core.retired - 1,
                    Counter::Event => 0,
                };
                (if number & HIGH_HALF != 0 { count >> 32 } else { count }) as u32
            }
        })
    }

    /// The matrix unit's CSR is read and written once for the whole group.
    fn cisc(&mut self, op: CsrOp, constant: u8) -> Result<(), Box<Fault>> {
        let (it, group) = (*self.it(), self.warp.flow.group);
        if self.warp.member.is_some() {
            return Err(self.warp.fault(FaultKind::NotInGroup("the matrix unit"), group));
        }
        if op == CsrOp::Write {
            let write =
                RegisterWrite { offset: register::CISC, value: self.warp.uniform(it.rs1) | u32::from(constant) };
            self.common.port.write_register(self.warp, lowest(group), write);
        } else if op.writes(&it, constant) {
            return Err(self.warp.fault(FaultKind::CiscCsrBits, group));
        }
        if it.rd != 0 {
            self.common.port.read_register(self.warp, group, register::BUSY, it.rd);
        }
        Ok(())
    }
}
