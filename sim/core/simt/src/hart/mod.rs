//! One RV64GC hart with the matrix unit as its RoCC accelerator: the machine that Gemmini's programs expect.
//!
//! It retires one instruction a cycle, but waits for a load that misses its cache. A command holds it until the unit
//! takes the command, and `fence` until the unit is idle. It sees main memory and nothing else, and talks to the host
//! through HTIF.

mod csr;
mod execute;
mod htif;
mod inspect;
mod interlock;
mod trap;

use std::ops::Range;

use warpmesh_engine::{Lookahead, MainMemory, Requests, Responses};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config, Opcode};
use warpmesh_memory::RequestQueue;

use self::csr::Csrs;
pub use self::htif::Htif;
use self::interlock::Interlock;
use crate::cache::{Arrival, Coalesced, L1};
use crate::calls::Calls;
use crate::cycle_counts::CycleCounts;
use crate::riscv::{Fetcher, Instruction, REGISTERS, Xlen};
use crate::stall::{Stall, Until};
use crate::{Activity, CoreEvent, Fault, FaultKind, Inspect, Journal, Processor, Site, Stack, State, WarpCycles};

/// A scalar RV64GC hart with machine and user modes.
pub struct Hart {
    pc: u64,
    /// That of the last instruction to be issued.
    latest_pc: u32,
    registers: [u64; REGISTERS],
    csrs: Csrs,
    reservation: Option<u64>,
    wait: Option<Wait>,
    l1: L1,
    /// What the next instruction waits for in the memory system, and why.
    blocked: Option<(Arrival, Stall)>,
    unit_is_busy: bool,
    interlock: Interlock,
    htif: Htif,
    /// The exception that the program is handling, which is reported if the program then fails.
    handling: Option<Box<Fault>>,
    fetcher: Fetcher<Instruction>,
    journal: Journal,
    counts: CycleCounts,
    stack: Option<Stack>,
    calls: Calls,
    /// How many calls it is inside.
    depth: i32,
}

/// Why the hart is held at its instruction.
#[derive(Clone, Copy)]
enum Wait {
    Command {
        command: Command,
        rd: u8,
    },
    Fence(Instruction),
    /// For the unit to finish with bytes that the instruction uses. It runs afterwards.
    Conflict,
    /// Only an interrupt could move it, and there are none.
    Forever,
    Exited,
}

impl Hart {
    /// A hart that is about to run from `entry` in machine mode. If its `stack` is known, overflowing that is a fault.
    pub fn new(config: &Config, entry: u32, htif: Htif, stack: Option<Stack>) -> Self {
        Self {
            pc: entry.into(),
            latest_pc: 0,
            registers: [0; REGISTERS],
            csrs: Csrs::default(),
            reservation: None,
            wait: None,
            l1: L1::new(config, 0, stack.map_or(0..0, |it| it.limit..it.top)),
            blocked: None,
            unit_is_busy: false,
            interlock: Interlock::default(),
            htif,
            handling: None,
            fetcher: Fetcher::new(Xlen::Rv64),
            journal: Journal::default(),
            counts: CycleCounts::new(0, 0),
            stack,
            calls: Calls::default(),
            depth: 0,
        }
    }

    #[inline(always)]
    fn get(&self, register: u8) -> u64 {
        self.registers[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: u64) {
        self.registers[usize::from(register) % REGISTERS] = value;
        self.registers[0] = 0;
    }

    fn site(&self) -> Site {
        Site { core: 0, warp: 0, lanes: 1, pc: self.pc as u32, callers: self.calls.innermost(self.depth) }
    }

    fn fault(&self, kind: FaultKind) -> Box<Fault> {
        Box::new(Fault { kind, site: self.site() })
    }

    /// Goes through the cache, in which a hit takes no time.
    #[inline(always)]
    fn access(&mut self, address: u32, bytes: u32, is_store: bool, now: u64) {
        let (requests, mut lines) = (self.l1.queue.issued(), Coalesced::default());
        match is_store {
            true => self.l1.store(address, bytes, now, &mut lines),
            false => self.l1.load(address, bytes, now, &mut lines),
        }
        if self.l1.queue.issued() != requests {
            std::hint::cold_path();
            let end = self.blocked.map(|it| it.0).unwrap_or_default().max(lines.slowest).max(self.l1.admitted());
            self.blocked = Some((end, Stall::MainMemory));
        }
    }

    /// Moves `now` on to the end of the wait for memory, and returns whether that comes before `until`.
    fn resume(&mut self, now: &mut u64, until: u64) -> bool {
        let end = self.blocked.map_or(Some(0), |it| it.0.cycle()).filter(|&end| end < until);
        *now = end.map_or(until - 1, |end| end.max(*now));
        if end.is_some() {
            self.counts.wait(self.stall(), *now, &mut self.journal);
            self.blocked = None;
        }
        end.is_some()
    }

    /// A `fence` ends, which it does only when the unit is idle.
    fn end_fence(&mut self, it: &Instruction) {
        if self.journal.wants(|detail| detail.order) {
            let site = self.site();
            self.journal.record_order(|| CoreEvent::RegisterRead { site, offset: register::BUSY, value: 0 });
            self.journal.record_order(|| CoreEvent::fence(site, it));
        }
    }

    /// Why the hart does not run, before it has started or while it waits.
    fn stall(&self) -> Until {
        Until::never(match self.wait {
            Some(Wait::Command { .. }) => Stall::UnitWrite,
            Some(Wait::Fence(_) | Wait::Conflict) => Stall::Fence,
            Some(Wait::Forever | Wait::Exited) => Stall::Stopped,
            None => self.blocked.map_or(Stall::Stopped, |it| it.1),
        })
    }

    /// Ends the run. A failure inside an exception handler is put down to the exception.
    fn exit(&mut self, status: i32) -> Result<(), Box<Fault>> {
        self.journal.exit_status = status;
        self.journal.record_stop(0, 0);
        self.wait = Some(Wait::Exited);
        self.handling.take().filter(|_| status != 0).map_or(Ok(()), Err)
    }
}

impl Processor for Hart {
    fn advance(&mut self, now: &mut u64, until: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        if self.wait.is_some() || !self.resume(now, until) {
            return Ok(());
        }
        loop {
            self.step(*now, memory)?;
            if *now + 1 >= until || self.wait.is_some() || self.blocked.is_some() {
                return Ok(());
            }
            *now += 1;
        }
    }

    fn run_ahead(
        &mut self,
        now: &mut u64,
        until: u64,
        memory: &mut MainMemory,
        lookahead: &Lookahead,
    ) -> Result<(), Box<Fault>> {
        let answer = Responses { busy: lookahead.busy, ..Responses::default() };
        let was_offered = self.requests().command.is_some();
        let requests = self.l1.queue.issued();
        loop {
            // The first cycle still goes by the unit's answer before.
            self.advance(now, if self.unit_is_busy == lookahead.busy { until } else { *now + 1 }, memory)?;
            let needs_unit = match self.wait {
                Some(Wait::Command { .. }) => !was_offered,
                Some(Wait::Forever) => true,
                Some(Wait::Exited) => !lookahead.busy,
                None | Some(Wait::Fence(_) | Wait::Conflict) => false,
            };
            if *now + 1 >= until || needs_unit || self.l1.queue.issued() != requests {
                return Ok(());
            }
            self.accept(*now, &answer);
            *now = if self.wait.is_some() { until - 1 } else { *now + 1 };
        }
    }

    fn queues<'a>(&'a mut self, all: &mut Vec<&'a mut RequestQueue>) {
        all.push(&mut self.l1.queue);
    }

    fn awaits_memory(&self) -> bool {
        self.l1.queue.is_waiting()
    }

    fn receive(&mut self, _: u64) {
        self.l1.receive();
        self.blocked = self.blocked.map(|(arrival, cause)| (self.l1.resolve(arrival), cause));
    }

    fn write_back(&mut self, now: u64) {
        self.l1.write_back(now);
    }

    fn account(&mut self, now: u64) -> Vec<WarpCycles> {
        self.counts.wait(self.stall(), now, &mut self.journal);
        (self.journal.operations, self.journal.traffic.l1_lines) = (Default::default(), self.l1.queue.issued());
        self.journal.thread_instructions = self.counts.instructions.total();
        self.counts.instructions.add_to(&mut self.journal.operations);
        vec![self.counts.total()]
    }

    fn requests(&self) -> Requests {
        let command = if let Some(Wait::Command { command, .. }) = self.wait { Some(command) } else { None };
        Requests { command, ..Requests::default() }
    }

    fn requester(&self) -> Option<Site> {
        self.requests().command.map(|_| self.site())
    }

    fn claim(&mut self, bytes: Range<u64>, is_write: bool) {
        self.interlock.claim(bytes, is_write);
    }

    fn accept(&mut self, now: u64, responses: &Responses) {
        self.unit_is_busy = responses.busy;
        if !responses.busy {
            self.interlock.release();
        }
        match self.wait {
            Some(Wait::Command { command, rd }) if responses.command_taken => {
                let has_result = command.opcode() == Some(Opcode::Counter);
                self.set(rd, if has_result { responses.command_result.into() } else { 0 });
                self.pc += 4;
            }
            Some(Wait::Fence(it)) if !responses.busy => {
                self.end_fence(&it);
                self.pc += 4;
            }
            Some(Wait::Conflict) if !responses.busy => {}
            _ => return,
        }
        self.counts.wait(self.stall(), now + 1, &mut self.journal);
        self.wait = None;
    }

    fn state(&self) -> State {
        match self.wait {
            None => State::Running,
            Some(Wait::Command { .. } | Wait::Fence(_) | Wait::Conflict) => State::UsingUnit,
            Some(Wait::Forever) => State::Deadlocked,
            Some(Wait::Exited) => State::Stopped,
        }
    }

    fn threads(&self) -> Vec<(Site, Activity)> {
        let activity = match self.wait {
            None => Activity::Running,
            Some(Wait::Command { .. }) => Activity::Issuing,
            Some(Wait::Fence(_) | Wait::Conflict) => Activity::Fencing,
            Some(Wait::Forever) => Activity::Asleep,
            Some(Wait::Exited) => Activity::Stopped,
        };
        vec![(self.site(), activity)]
    }

    fn inspect(&mut self) -> &mut dyn Inspect {
        self
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}
