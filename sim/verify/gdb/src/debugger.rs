//! Runs a machine a cycle at a time, until there is something to tell GDB.

use gdbstub::common::{Signal, Tid};
use gdbstub::stub::MultiThreadStopReason;
use warpmesh_machine::{Error, Finding, FindingKind, Machine, Outcome, Site, Sources};
use warpmesh_simt::{Inspect, LanesAt, Position, Register};

use crate::Debuggee;
use crate::traps::{Change, Touch, Traps};

pub type StopReason = MultiThreadStopReason<u64>;

/// A warp.
#[derive(Clone, Default)]
pub struct Thread {
    /// The lane that it shows, unless one has been picked for all.
    lane: usize,
    /// Where it is shown to be, if a finding is about an instruction that it has left.
    pub shown_pc: Option<u32>,
    /// How many instructions it had issued when GDB last knew of a breakpoint before its next, and of a watchpoint.
    told_break: Option<u64>,
    told_watch: Option<u64>,
    /// The other watchpoints that the latter touches. A stop can name only one, so these are told afterwards.
    untold: Vec<Touch>,
    is_held: bool,
    /// The lane and the old value of each register that GDB has changed since the last stop.
    pub overwritten: Vec<(usize, Register, u64)>,
}

/// A thread that is to run one instruction.
struct Step {
    thread: usize,
    /// The warp's instructions when it was last looked at, and whether the lane has issued one since the step began.
    issued: u64,
    has_issued: bool,
    /// A breakpoint that GDB has taken out to step over it. It still holds for the other warps.
    lifted: Option<u32>,
}

/// How GDB wants the machine to go on.
#[derive(Default)]
pub struct Resumption {
    pub steps: Option<usize>,
    /// It takes the other threads to stand still, as it does to step over a breakpoint or a watchpoint.
    pub is_locked: bool,
}

pub struct Debugger<'a> {
    pub run: &'a mut dyn Debuggee,
    pub is_rv64: bool,
    /// Whether memory may be changed.
    pub may_write: bool,
    pub threads: Vec<Thread>,
    warps_per_cluster: usize,
    pub picked_lane: Option<usize>,
    pub traps: Traps,
    pub resumption: Resumption,
    /// The thread of the last stop, or the one that GDB has last asked about.
    pub current: usize,
    /// What the last stop was about, if the protocol could not say it.
    pub reason: Option<String>,
    step: Option<Step>,
    /// The breakpoints that there were when the machine last stopped.
    old_breakpoints: Vec<u32>,
    /// The last stop was for a change that has been made already, so GDB's step to make it has nothing to do.
    skips_step: bool,
    /// The checker has found something.
    has_findings: bool,
    /// How the run ended, if it has, and whether GDB has been shown that.
    outcome: Option<(Outcome, bool)>,
}

pub fn tid(thread: usize) -> Tid {
    Tid::MIN.saturating_add(thread)
}

impl<'a> Debugger<'a> {
    pub fn new(run: &'a mut dyn Debuggee, may_write: bool) -> Self {
        let machine = run.machine();
        machine.prepare_debugging();
        let (is_rv64, warps_per_cluster) = (machine.program().is_rv64(), machine.warps(0).warps());
        let mut threads = vec![Thread::default(); machine.config().clusters as usize * warps_per_cluster];
        threads[0].told_break = Some(0);
        let (picked_lane, traps, resumption, current, reason, step, old_breakpoints, skips_step, outcome) =
            Default::default();
        Self {
            run,
            is_rv64,
            may_write,
            threads,
            warps_per_cluster,
            picked_lane,
            traps,
            resumption,
            current,
            reason,
            step,
            old_breakpoints,
            skips_step,
            has_findings: false,
            outcome,
        }
    }

    pub fn machine(&mut self) -> &mut Machine {
        self.run.machine()
    }

    pub fn cluster(&self, thread: usize) -> usize {
        thread / self.warps_per_cluster
    }

    /// A thread's cluster's warps, and its number among them.
    pub fn warp(&mut self, thread: usize) -> (&mut dyn Inspect, usize) {
        let (cluster, warp) = (self.cluster(thread), thread % self.warps_per_cluster);
        (self.machine().warps(cluster), warp)
    }

    pub fn position(&mut self, thread: usize) -> Position {
        let (warps, warp) = self.warp(thread);
        warps.position(warp)
    }

    /// The lane that a thread shows.
    pub fn lane(&self, thread: usize) -> usize {
        self.picked_lane.unwrap_or(self.threads[thread].lane)
    }

    /// Has a thread show one of `lanes`, and the one that it shows already if it can.
    fn show(&mut self, thread: usize, lanes: u32) {
        let lane = &mut self.threads[thread].lane;
        if lanes >> *lane & 1 == 0 && lanes != 0 {
            *lane = lanes.trailing_zeros() as usize;
        }
    }

    /// To be called when GDB has said how to go on.
    pub fn resume(&mut self) {
        self.threads.iter_mut().for_each(|it| (it.shown_pc, it.overwritten) = (None, Vec::new()));
        self.step = self.resumption.steps.map(|thread| {
            let Position { issued, next, .. } = self.position(thread);
            let lifted =
                next.map(|it| it.pc).filter(|pc| self.resumption.is_locked && self.old_breakpoints.contains(pc));
            Step { thread, issued, has_issued: false, lifted }
        });
        if !self.resumption.is_locked {
            (self.skips_step, self.old_breakpoints) = (false, self.traps.breakpoints.clone());
        }
        self.reason.take_if(|_| !self.skips_step);
    }

    /// Runs for at most `cycles`.
    pub fn advance(&mut self, cycles: u32) -> Result<Option<StopReason>, Error> {
        for _ in 0..cycles {
            if let Some(reason) = self.look() {
                return Ok(Some(self.stop(reason)));
            }
            let pause = self.machine().now() + 1;
            self.outcome = self.run.run_until(pause)?.map(|it| (it, false));
        }
        Ok(None)
    }

    /// Stops because GDB has asked.
    pub fn interrupt(&mut self) -> StopReason {
        let is_running = |it: &mut Self, thread| it.position(thread).enabled != 0;
        let thread = [self.current].into_iter().chain(0..self.threads.len()).find(|&it| is_running(self, it));
        self.stop(StopReason::SignalWithThread { tid: tid(thread.unwrap_or(0)), signal: Signal::SIGINT })
    }

    /// Lets every warp go.
    pub fn release(&mut self) {
        (0..self.threads.len()).for_each(|thread| self.hold(thread, false));
    }

    fn hold(&mut self, thread: usize, is_held: bool) {
        if std::mem::replace(&mut self.threads[thread].is_held, is_held) | is_held {
            let (warps, warp) = self.warp(thread);
            warps.hold(warp, is_held);
        }
    }

    fn stop(&mut self, reason: StopReason) -> StopReason {
        for thread in 0..self.threads.len() {
            let enabled = self.position(thread).enabled;
            if self.threads[thread].shown_pc.is_none() {
                self.show(thread, enabled);
            }
        }
        if let StopReason::SwBreak(tid) | StopReason::SignalWithThread { tid, .. } | StopReason::Watch { tid, .. } =
            reason
        {
            // GDB sees for itself whether this thread is at a breakpoint.
            let thread = tid.get() - 1;
            let Position { issued, next, .. } = self.position(thread);
            if next.is_some_and(|it| it.lanes >> self.lane(thread) & 1 != 0) {
                self.threads[thread].told_break = Some(issued);
            }
            self.current = thread;
        }
        self.release();
        reason
    }

    /// The reason to stop before the next cycle, if there is one.
    fn look(&mut self) -> Option<StopReason> {
        if let Some(step) = self.step.as_ref().filter(|_| std::mem::take(&mut self.skips_step)) {
            return Some(StopReason::SignalWithThread { tid: tid(step.thread), signal: Signal::SIGTRAP });
        }
        if let Some((site, finding)) = self.run.take_finding().or_else(|| self.machine().take_bad_command()) {
            self.has_findings = true;
            return Some(self.stop_for(Some(site), &finding));
        }
        if let Some(reason) = self.untold_watchpoint() {
            return Some(reason);
        }
        if let Some(change) = self.traps.take_change(self.run.machine()) {
            return Some(self.stop_at(change));
        }
        if self.outcome.is_some() {
            return Some(self.end());
        }
        let stepper = self.step.as_ref().map(|it| it.thread);
        if let Some(thread) = stepper.filter(|_| self.has_stepped()) {
            return Some(StopReason::SignalWithThread { tid: tid(thread), signal: Signal::SIGTRAP });
        }
        let lifted = self.step.as_ref().and_then(|it| it.lifted);
        if self.traps.breakpoints.is_empty() && !self.traps.has_watchpoints() && lifted.is_none() {
            return None;
        }
        // Others wait for a thread that GDB thinks is running alone, unless it has come to wait for them.
        let is_alone = self.resumption.is_locked && stepper.is_some_and(|it| !self.awaits_others(it));
        for thread in stepper.into_iter().chain(0..self.threads.len()) {
            let Some((lane, reason, others)) = self.trap(thread, lifted.filter(|_| Some(thread) != stepper)) else {
                continue;
            };
            if is_alone && Some(thread) != stepper {
                self.hold(thread, true);
                continue;
            }
            self.threads[thread].lane = lane;
            if let StopReason::Watch { .. } = reason {
                self.threads[thread].told_watch = Some(self.position(thread).issued);
                self.threads[thread].untold = others;
            }
            return Some(reason);
        }
        None
    }

    /// A further watchpoint of an instruction that GDB has stepped over.
    fn untold_watchpoint(&mut self) -> Option<StopReason> {
        let thread = self.threads.iter().position(|it| !it.untold.is_empty()).filter(|_| !self.resumption.is_locked)?;
        if Some(self.position(thread).issued) == self.threads[thread].told_watch {
            return None;
        }
        let Self { threads, traps, .. } = self;
        let Touch { lane, address, kind } =
            std::iter::from_fn(|| threads[thread].untold.pop()).find(|it| traps.has(it))?;
        (self.threads[thread].lane, self.skips_step) = (lane, true);
        Some(StopReason::Watch { tid: tid(thread), kind, addr: address.into() })
    }

    fn awaits_others(&mut self, thread: usize) -> bool {
        self.threads.iter().any(|it| it.is_held) && self.position(thread).is_waiting
    }

    /// The breakpoint or watchpoint that a thread is about to meet and GDB has not been told of, with the lane and any
    /// further watchpoints.
    fn trap(&mut self, thread: usize, lifted: Option<u32>) -> Option<(usize, StopReason, Vec<Touch>)> {
        let Position { issued, next, .. } = self.position(thread);
        let (LanesAt { pc, lanes }, shown) = (next?, self.lane(thread));
        let lanes = lanes & self.picked_lane.map_or(u32::MAX, |lane| 1 << lane);
        let mut lanes = [shown].into_iter().chain(0..u32::BITS as usize).filter(move |lane| lanes >> lane & 1 != 0);
        let Thread { told_break, told_watch, .. } = self.threads[thread];
        if (self.traps.breakpoints.contains(&pc) || lifted == Some(pc)) && told_break != Some(issued) {
            return Some((lanes.next()?, StopReason::SwBreak(tid(thread)), Vec::new()));
        }
        if !self.traps.has_watchpoints() || told_watch == Some(issued) {
            return None;
        }
        let (cluster, warp) = (self.cluster(thread), thread % self.warps_per_cluster);
        let access = self.machine().next_access(cluster, warp)?;
        let mut touches = self.traps.touches(&access, lanes);
        touches.reverse();
        let Touch { lane, address, kind } = touches.pop()?;
        Some((lane, StopReason::Watch { tid: tid(thread), kind, addr: address.into() }, touches))
    }

    /// Whether the lane that steps has run an instruction and is at another, or has stopped.
    fn has_stepped(&mut self) -> bool {
        let Some(thread) = self.step.as_ref().map(|it| it.thread) else { return false };
        let (Position { enabled, issued, latest, next, .. }, lane) = (self.position(thread), 1 << self.lane(thread));
        let step = self.step.as_mut().expect("it is stepping");
        step.has_issued |= std::mem::replace(&mut step.issued, issued) != issued && latest.lanes & lane != 0;
        step.has_issued && (enabled & lane == 0 || next.is_some_and(|it| it.lanes & lane != 0))
    }

    fn thread_of(&mut self, site: &Site) -> usize {
        if self.is_rv64 { 0 } else { (site.core * self.machine().config().warps + site.warp) as usize }
    }

    fn explain(&mut self, reason: String) {
        self.run.note(&format!("stopped for GDB: {reason}"));
        self.reason = Some(reason);
    }

    fn stop_for(&mut self, site: Option<Site>, finding: &Finding) -> StopReason {
        self.explain(finding.to_string());
        let thread = site.map_or(self.current, |site| {
            let thread = self.thread_of(&site);
            self.show(thread, site.lanes);
            self.picked_lane.take_if(|lane| site.lanes >> *lane & 1 == 0);
            self.threads[thread].shown_pc = Some(site.pc);
            thread
        });
        let signal = match finding.kind {
            FindingKind::Fault | FindingKind::OutOfBounds => Signal::SIGSEGV,
            FindingKind::BadCommand => Signal::SIGILL,
            FindingKind::CycleLimit => Signal::SIGXCPU,
            _ => Signal::SIGABRT,
        };
        StopReason::SignalWithThread { tid: tid(thread), signal }
    }

    /// What a unit has written is put down to the warp that issued the command.
    fn stop_at(&mut self, Change { cluster, address, kind }: Change) -> StopReason {
        let machine = self.run.machine();
        let clusters = [cluster].into_iter().chain(0..machine.config().clusters as usize);
        let writer = clusters.filter_map(|cluster| machine.writer(cluster, address..address + 1)).next().map(|it| {
            let place = Sources::new(machine.program()).place(&it.site).trail();
            (
                it.site,
                format!(
                    "the matrix unit wrote {address:#010x} for command {}, {}, issued at {place}",
                    it.command.index, it.command
                ),
            )
        });
        let thread = writer.map_or(self.current, |(site, reason)| {
            self.explain(reason);
            self.thread_of(&site)
        });
        self.skips_step = true;
        StopReason::Watch { tid: tid(thread), kind, addr: address.into() }
    }

    /// A finding that ended the run stops it once, and then it exits.
    fn end(&mut self) -> StopReason {
        let (outcome, is_shown) = self.outcome.as_mut().expect("the run has ended");
        let (status, has_findings) = (outcome.exit_status as u8, self.has_findings || !outcome.findings.is_empty());
        let finding =
            outcome.findings.last().filter(|it| !std::mem::replace(is_shown, true) && !it.is_misuse()).cloned();
        match finding {
            Some(finding) => {
                let site = self.machine().culprit();
                self.stop_for(site, &finding)
            }
            None => StopReason::Exited(if status == 0 { has_findings.into() } else { status }),
        }
    }
}
