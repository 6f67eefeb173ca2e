//! The SIMT cluster: cores of warps of lanes, each lane an RV32IMAFC hart.
//!
//! In each cycle each core, in order of number, issues one instruction from one ready warp. The warp's next instruction
//! is fetched at once, which tells when the warp will be ready again; until then it costs nothing.

mod access;
mod barrier;
mod csr;
mod flow;
mod issue;
mod kernels;
mod port;
mod registers;
mod reservations;
mod timing;
mod warp;

use warpmesh_engine::{MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::{CONSOLE, PRINT_BYTES_PER_CORE, REGISTERS_BYTES, REGISTERS_OFFSET, SHARED_BASE};

use self::barrier::Barriers;
use self::issue::{Effect, Issue, Prepared};
use self::port::Port;
use self::reservations::Reservations;
use self::timing::{CONTROL_LATENCY, IntegerUnits, L1, NEVER, Scheduler};
use self::warp::Warp;
use crate::lanes::{MAX_LANES, Mask, each, lowest};
use crate::riscv::{Fetcher, Xlen};
use crate::{Activity, CoreEvent, Fault, FaultKind, Journal, Processor, Site, State};

/// A cluster of SIMT cores that share a matrix unit.
pub struct Cluster {
    /// Core by core.
    warps: Box<[Warp]>,
    cores: Box<[Core]>,
    common: Common,
    fetcher: Fetcher<Prepared>,
    /// Where the cores start, until they have.
    entry: Option<u32>,
    /// Warps with a lane that can run.
    runnable_warps: usize,
}

struct Core {
    scheduler: Scheduler,
    integer_units: IntegerUnits,
    l1: L1,
    /// Warps with an enabled lane.
    active_warps: Mask,
    /// Warps that spin on `active_warps` in a loop of two instructions, which only a change of it can end.
    polling_warps: Mask,
    retired: u64,
    /// When its main-memory accesses will all have ended.
    drained: u64,
    /// The number of its latest shared-memory transfer.
    last_transfer: u64,
}

impl Core {
    fn set_active(&mut self, warp: u32, is_active: bool) {
        self.active_warps = self.active_warps & !(1 << warp) | Mask::from(is_active) << warp;
        self.polling_warps = 0;
    }
}

/// What the cores share.
struct Common {
    config: Config,
    port: Port,
    barriers: Barriers,
    reservations: Reservations,
    print_buffer: Box<[u8]>,
    journal: Journal,
    /// The cycle in which the cores started.
    launch: u64,
}

impl Cluster {
    /// A cluster in which lane 0 of warp 0 of each core is about to run from `entry`. Fails with the limit that the
    /// configuration exceeds.
    pub fn new(config: &Config, entry: u32) -> Result<Self, String> {
        let limits =
            [("clusters", config.clusters, 1), ("cores", config.cores, 64), ("warps", config.warps, Mask::BITS)];
        for (name, value, most) in limits.into_iter().chain([("lanes", config.lanes, MAX_LANES as u32)]) {
            if !(1..=most).contains(&value) {
                return Err(format!("`{name}` is {value}, but the simulator supports from 1 to {most}"));
            }
        }
        if config.scratchpad_bytes() + REGISTERS_OFFSET + REGISTERS_BYTES > CONSOLE - SHARED_BASE {
            return Err(format!(
                "a scratchpad of {} KiB would cover the console at {CONSOLE:#x}",
                config.scratchpad_kib
            ));
        }
        let warps = |core| (0..config.warps).map(move |number| Warp::new(core, number, config.lanes));
        let core = |_| Core {
            scheduler: Scheduler::new(config.warps),
            integer_units: IntegerUnits::default(),
            l1: L1::new(config),
            active_warps: 0,
            polling_warps: 0,
            retired: 0,
            drained: 0,
            last_transfer: 0,
        };
        Ok(Self {
            warps: (0..config.cores).flat_map(warps).collect(),
            cores: (0..config.cores).map(core).collect(),
            common: Common {
                config: config.clone(),
                port: Port::default(),
                barriers: Barriers::new(config.cores, config.warps),
                reservations: Reservations::new(config.threads()),
                print_buffer: vec![0; (PRINT_BYTES_PER_CORE * config.cores).min(REGISTERS_OFFSET) as usize].into(),
                journal: Journal::default(),
                launch: 0,
            },
            fetcher: Fetcher::new(Xlen::Rv32),
            entry: Some(entry),
            runnable_warps: 0,
        })
    }

    fn index(&self, core: usize, warp: usize) -> usize {
        core * self.common.config.warps as usize + warp
    }

    fn polling_warps(&self) -> usize {
        self.cores.iter().map(|core| core.polling_warps.count_ones() as usize).sum()
    }

    fn start(&mut self, index: usize, pc: u32, earliest: u64, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        warp.start(pc);
        self.cores[warp.core as usize].set_active(warp.number, true);
        self.wake(index, earliest, memory);
    }

    /// Schedules a warp that had no runnable lane and now has one.
    fn wake(&mut self, index: usize, earliest: u64, memory: &MainMemory) {
        let scoreboard = &mut self.warps[index].scoreboard;
        scoreboard.earliest = scoreboard.earliest.max(earliest);
        self.runnable_warps += 1;
        self.fetch(index, memory);
    }

    #[inline(always)]
    fn fetch(&mut self, index: usize, memory: &MainMemory) {
        let warp = &mut self.warps[index];
        let next = self.fetcher.fetch(memory, warp.flow.pc);
        self.cores[warp.core as usize].scheduler.set_ready(warp.number, warp.scoreboard.ready_for(&next.it));
        warp.next = *next;
    }

    #[inline(always)]
    fn issue(&mut self, core: usize, index: usize, now: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        let (warp, core) = (&mut self.warps[index], &mut self.cores[core]);
        match (Issue { now, index, warp, core, common: &mut self.common, memory }).execute()? {
            Effect::None => self.fetch(index, memory),
            Effect::Regroup => self.regroup(index, now, memory)?,
            Effect::Spawn { count, pc } => self.spawn(index, count, pc, memory)?,
        }
        Ok(())
    }

    /// Follows an instruction that made lanes wait or stop.
    fn regroup(&mut self, index: usize, now: u64, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let timing = self.common.config.timing;
        let warp = &mut self.warps[index];
        let arrival = warp.settle(now + CONTROL_LATENCY + u64::from(timing.dependency_gap))?;
        if warp.flow.runnable != 0 {
            self.fetch(index, memory);
            return Ok(());
        }
        self.runnable_warps -= 1;
        if warp.flow.enabled == 0 {
            self.cores[warp.core as usize].set_active(warp.number, false);
            self.common.journal.record(|| CoreEvent::Stop { core: warp.core, warp: warp.number });
        }
        let released = arrival.and_then(|arrival| self.common.barriers.arrive(warp.core, warp.number, arrival));
        for (core, warps) in released.into_iter().flatten().enumerate() {
            for warp in each(warps) {
                let index = self.index(core, warp);
                self.warps[index].leave_barrier();
                self.wake(index, now + u64::from(timing.barrier_latency.max(1)), memory);
            }
        }
        Ok(())
    }

    fn spawn(&mut self, index: usize, count: u32, pc: u32, memory: &MainMemory) -> Result<(), Box<Fault>> {
        let caller = &mut self.warps[index];
        let (core, earliest) = (caller.core as usize, caller.scoreboard.earliest);
        let wanted = !Mask::MAX.unbounded_shl(count.min(self.common.config.warps)) & !(1 << caller.number);
        let running = wanted & self.cores[core].active_warps;
        if running != 0 {
            return Err(caller.fault(FaultKind::WarpRunning(lowest(running) as u32), caller.flow.group));
        }
        caller.flow.go_to(caller.flow.pc + 4);
        self.fetch(index, memory);
        each(wanted).for_each(|warp| self.start(self.index(core, warp), pc, earliest, memory));
        Ok(())
    }
}

impl Processor for Cluster {
    fn advance(&mut self, now: &mut u64, until: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        if let Some(entry) = self.entry.take() {
            self.common.launch = *now;
            (0..self.cores.len()).for_each(|core| self.start(self.index(core, 0), entry, *now, memory));
        }
        loop {
            for core in 0..self.cores.len() {
                if let Some(warp) = self.cores[core].scheduler.pick(*now) {
                    self.issue(core, self.index(core, warp), *now, memory)?;
                }
            }
            if *now + 1 >= until || self.runnable_warps == 0 || !self.common.port.is_idle() {
                return Ok(());
            }
            let wake = self.cores.iter().fold(NEVER, |soonest, core| soonest.min(core.scheduler.wake));
            *now = wake.clamp(*now + 1, until - 1);
        }
    }

    fn requests(&self) -> Requests {
        self.common.port.requests()
    }

    fn requester(&self) -> Option<Site> {
        self.common.port.writers().next()
    }

    fn accept(&mut self, now: u64, responses: &Responses) {
        let port = &mut self.common.port;
        if port.is_idle() {
            return;
        }
        port.accept(responses, &mut self.warps, now + 1 + u64::from(self.common.config.timing.dependency_gap));
        for index in port.woken.drain(..) {
            let warp = &self.warps[index];
            if warp.flow.runnable != 0 {
                self.cores[warp.core as usize]
                    .scheduler
                    .set_ready(warp.number, warp.scoreboard.ready_for(&warp.next.it));
            }
        }
    }

    fn state(&self) -> State {
        if !self.common.port.is_idle() {
            State::UsingUnit
        } else if self.runnable_warps > self.polling_warps() || self.entry.is_some() {
            State::Running
        } else if self.cores.iter().all(|core| core.active_warps == 0) {
            State::Stopped
        } else {
            State::Deadlocked
        }
    }

    fn threads(&self) -> Vec<(Site, Activity)> {
        let writers: Vec<_> = self.common.port.writers().collect();
        let is_writer =
            |site: &Site| writers.iter().any(|it| (it.core, it.warp, it.lanes) == (site.core, site.warp, site.lanes));
        let is_polling = |warp: &Warp| self.cores[warp.core as usize].polling_warps >> warp.number & 1 != 0;
        let others =
            self.warps.iter().flat_map(|warp| warp.threads(is_polling(warp))).filter(|(site, _)| !is_writer(site));
        writers.iter().map(|&site| (site, Activity::Issuing)).chain(others).collect()
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.common.journal
    }
}
