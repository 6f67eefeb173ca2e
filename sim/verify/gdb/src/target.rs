//! What GDB can ask, as `gdbstub`'s traits.

use gdbstub::common::{Signal, Tid};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::multithread::{
    MultiThreadBase, MultiThreadResume, MultiThreadResumeOps, MultiThreadSchedulerLocking,
    MultiThreadSchedulerLockingOps, MultiThreadSingleStep, MultiThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::exec_file::ExecFileOps;
use gdbstub::target::ext::host_io::HostIoOps;
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps};
use gdbstub::target::ext::target_description_xml_override::{
    TargetDescriptionXmlOverride, TargetDescriptionXmlOverrideOps,
};
use gdbstub::target::ext::thread_extra_info::{ThreadExtraInfo, ThreadExtraInfoOps};
use gdbstub::target::{Target, TargetError, TargetResult};
use warpmesh_machine::Error;
use warpmesh_simt::Register;

use crate::arch::{self, Packet, RiscV};
use crate::debugger::{Resumption, tid};
use crate::monitor;
use crate::stub::{Stub, fill, supports};

impl Stub<'_> {
    /// GDB may name a thread that does not exist.
    fn thread(&mut self, tid: Tid) -> TargetResult<usize, Self> {
        Some(tid.get() - 1).filter(|&it| it < self.debugger.threads.len()).ok_or(TargetError::NonFatal)
    }

    fn register(&mut self, thread: usize, register: Register) -> u64 {
        let (shown, lane) = (self.debugger.threads[thread].shown_pc, self.debugger.lane(thread));
        let (warps, warp) = self.debugger.warp(thread);
        shown.filter(|_| register == Register::Pc).map_or_else(|| warps.register(warp, lane, register), u64::from)
    }
}

impl Target for Stub<'_> {
    type Arch = RiscV;
    type Error = Error;

    fn base_ops(&mut self) -> BaseOps<'_, RiscV, Error> {
        BaseOps::MultiThread(self)
    }

    supports!(
        support_breakpoints: BreakpointsOps,
        support_exec_file: ExecFileOps,
        support_host_io: HostIoOps,
        support_monitor_cmd: MonitorCmdOps,
        support_target_description_xml_override: TargetDescriptionXmlOverrideOps
    );
}

impl MultiThreadBase for Stub<'_> {
    fn read_registers(&mut self, packet: &mut Packet, tid: Tid) -> TargetResult<(), Self> {
        let thread = self.thread(tid)?;
        *packet = Packet { bytes: Vec::new(), pc: self.register(thread, Register::Pc) };
        for (register, bytes) in arch::registers(self.debugger.is_rv64) {
            packet.bytes.extend(&self.register(thread, register).to_le_bytes()[..bytes]);
        }
        Ok(())
    }

    fn write_registers(&mut self, packet: &Packet, tid: Tid) -> TargetResult<(), Self> {
        let (thread, mut rest, mut changes) = (self.thread(tid)?, &packet.bytes[..], Vec::new());
        for (register, bytes) in arch::registers(self.debugger.is_rv64) {
            let bytes = rest.split_off(..bytes).ok_or(TargetError::NonFatal)?;
            let value = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            let old = self.register(thread, register);
            changes.extend((value != old).then_some((register, old, value)));
        }
        let lane = self.debugger.lane(thread);
        let mut overwritten = std::mem::take(&mut self.debugger.threads[thread].overwritten);
        overwritten.extend(changes.iter().map(|&(register, old, _)| (lane, register, old)));
        let (warps, warp) = self.debugger.warp(thread);
        if changes.into_iter().all(|(register, _, value)| warps.set_register(warp, lane, register, value)) {
            self.debugger.threads[thread].overwritten = overwritten;
            return Ok(());
        }
        // Only the PC can be refused. For a call or a `return`, GDB has by then changed other registers.
        overwritten
            .into_iter()
            .rev()
            .for_each(|(lane, register, old)| _ = warps.set_register(warp, lane, register, old));
        self.debugger
            .run
            .note("this thread cannot be moved to another PC, so its registers are again as they were at the stop");
        Err(TargetError::NonFatal)
    }

    fn read_addrs(&mut self, start: u64, bytes: &mut [u8], tid: Tid) -> TargetResult<usize, Self> {
        let thread = self.thread(tid)?;
        let (cluster, machine) = (self.debugger.cluster(thread), self.debugger.machine());
        let values = (start..=u32::MAX.into()).map_while(|address| machine.peek(cluster, address as u32));
        let count = bytes.iter_mut().zip(values).map(|(place, value)| *place = value).count();
        if count == 0 && !bytes.is_empty() { Err(TargetError::NonFatal) } else { Ok(count) }
    }

    fn write_addrs(&mut self, start: u64, bytes: &[u8], tid: Tid) -> TargetResult<(), Self> {
        let is_there = self.read_addrs(start, &mut vec![0; bytes.len()], tid)? == bytes.len();
        if !is_there || !self.debugger.may_write {
            return Err(TargetError::NonFatal);
        }
        let (cluster, machine) = (self.debugger.cluster(tid.get() - 1), self.debugger.machine());
        bytes.iter().zip(start as u32..).for_each(|(&value, address)| _ = machine.poke(cluster, address, value));
        Ok(())
    }

    fn list_active_threads(&mut self, list: &mut dyn FnMut(Tid)) -> Result<(), Error> {
        let threads = 0..self.debugger.threads.len();
        self.descriptions = threads.clone().map(|thread| monitor::describe(&mut self.debugger, thread)).collect();
        threads.map(tid).for_each(list);
        Ok(())
    }

    fn is_thread_alive(&mut self, tid: Tid) -> Result<bool, Error> {
        Ok(self.thread(tid).is_ok())
    }

    supports!(support_resume: MultiThreadResumeOps, support_thread_extra_info: ThreadExtraInfoOps);
}

impl ThreadExtraInfo for Stub<'_> {
    fn thread_extra_info(&self, tid: Tid, buffer: &mut [u8]) -> Result<usize, Error> {
        Ok(self.descriptions.get(tid.get() - 1).map_or(0, |it| fill(buffer, it.as_bytes(), 0, usize::MAX)))
    }
}

/// A signal is only a way to say why the machine stopped, so one that GDB passes back is ignored.
impl MultiThreadResume for Stub<'_> {
    fn resume(&mut self) -> Result<(), Error> {
        self.debugger.resume();
        Ok(())
    }

    fn clear_resume_actions(&mut self) -> Result<(), Error> {
        self.debugger.resumption = Resumption::default();
        Ok(())
    }

    fn set_resume_action_continue(&mut self, _: Tid, _: Option<Signal>) -> Result<(), Error> {
        Ok(())
    }

    supports!(support_single_step: MultiThreadSingleStepOps, support_scheduler_locking: MultiThreadSchedulerLockingOps);
}

impl MultiThreadSingleStep for Stub<'_> {
    fn set_resume_action_step(&mut self, tid: Tid, _: Option<Signal>) -> Result<(), Error> {
        self.debugger.resumption.steps = self.thread(tid).ok();
        Ok(())
    }
}

impl MultiThreadSchedulerLocking for Stub<'_> {
    fn set_resume_action_scheduler_lock(&mut self) -> Result<(), Error> {
        self.debugger.resumption.is_locked = true;
        Ok(())
    }
}

impl Breakpoints for Stub<'_> {
    supports!(support_sw_breakpoint: SwBreakpointOps, support_hw_breakpoint: HwBreakpointOps, support_hw_watchpoint: HwWatchpointOps);
}

impl SwBreakpoint for Stub<'_> {
    fn add_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        Ok(address.try_into().map(|it| self.debugger.traps.breakpoints.push(it)).is_ok())
    }

    fn remove_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        let breakpoints = &mut self.debugger.traps.breakpoints;
        Ok(breakpoints.iter().position(|&it| u64::from(it) == address).map(|it| breakpoints.swap_remove(it)).is_some())
    }
}

impl HwBreakpoint for Stub<'_> {
    fn add_hw_breakpoint(&mut self, address: u64, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u64, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

impl HwWatchpoint for Stub<'_> {
    fn add_hw_watchpoint(&mut self, address: u64, length: u64, kind: WatchKind) -> TargetResult<bool, Self> {
        Ok(self.debugger.traps.watch(self.debugger.run.machine(), address, length, kind))
    }

    fn remove_hw_watchpoint(&mut self, address: u64, length: u64, kind: WatchKind) -> TargetResult<bool, Self> {
        Ok(self.debugger.traps.unwatch(address, length, kind))
    }
}

impl MonitorCmd for Stub<'_> {
    fn handle_monitor_cmd(&mut self, command: &[u8], mut out: ConsoleOutput<'_>) -> Result<(), Error> {
        for line in monitor::answer(&mut self.debugger, &String::from_utf8_lossy(command)).lines() {
            gdbstub::outputln!(out, "{line}");
            out.flush();
        }
        Ok(())
    }
}

impl TargetDescriptionXmlOverride for Stub<'_> {
    fn target_description_xml(
        &self,
        _: &[u8],
        offset: u64,
        length: usize,
        buffer: &mut [u8],
    ) -> TargetResult<usize, Self> {
        Ok(fill(buffer, arch::description(self.debugger.is_rv64).as_bytes(), offset, length))
    }
}
