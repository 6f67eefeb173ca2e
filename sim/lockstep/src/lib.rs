//! The Verilated unit in lockstep with the reference model.
//!
//! The hardware's probes tell of every access to the scratchpad and the accumulator, and its AXI port of every access
//! to main memory. These are logged. Once the oldest job has finished, the model carries it out, and each write that
//! the model makes must be the next one in that engine's log. The model goes in program order on memories of its own,
//! so a job that started too early shows as a wrong value.
//!
//! A program that races is not a fault of the hardware. So loads are given the beats that the unit really received, and
//! a scratchpad read is given whatever a core had stored over the unit's own data by that cycle.

mod intake;
mod judge;
mod log;
mod watch;

use std::collections::VecDeque;
use std::io;

use warpmesh_cosim::{Error, Library, Options, Rtl};
use warpmesh_engine::{Divergence, Engine, MainMemory, Requests, Responses};
use warpmesh_isa::{Config, Violation};
use warpmesh_model::{Decoder, Job, Replay};

use self::intake::Intake;
use self::judge::Judge;
use self::log::Log;
use self::watch::Watch;

/// An [`Engine`] that is the RTL, cycle for cycle, and raises its error output at the first [`Divergence`].
pub struct Lockstep {
    rtl: Rtl,
    config: Config,
    watch: Watch,
    log: Log,
    intake: Intake,
    decoder: Decoder,
    replay: Replay,
    /// Jobs that have not been checked and refusals that have not been seen, each with its command's index.
    jobs: VecDeque<(u32, Job)>,
    refusals: VecDeque<(u32, Violation)>,
    commands: u32,
    cycle: u64,
    divergence: Option<Divergence>,
}

impl Lockstep {
    /// As [`Rtl::start`], for a `library` that was built with [`warpmesh_cosim::Builder::probed`].
    ///
    /// The model's memories start as zeros, so with random initial state a program must write what it reads.
    pub fn start(library: &Library, config: &Config, options: &Options) -> Result<Self, Error> {
        let rtl = Rtl::start(library, config, options)?;
        Ok(Self {
            watch: Watch::new(rtl.simulation(), config),
            rtl,
            config: config.clone(),
            log: Log::new(config),
            intake: Intake::new(config),
            decoder: Decoder::new(config),
            replay: Replay::new(config),
            jobs: VecDeque::new(),
            refusals: VecDeque::new(),
            commands: 0,
            cycle: 0,
            divergence: None,
        })
    }

    fn check(&mut self, requests: &Requests, responses: &Responses) -> Result<(), Divergence> {
        for command in self.intake.accepted(requests, responses) {
            match command.ok_or(Violation::UnknownCiscWord).and_then(|command| self.decoder.decode(command)) {
                Ok(jobs) => self.jobs.extend(jobs.into_iter().map(|job| (self.commands, job))),
                Err(cause) => self.refusals.push_back((self.commands, cause)),
            }
            self.commands = self.commands.wrapping_add(1);
        }
        self.log.cores.check(requests, responses).map_err(|what| self.now(None, what))?;
        self.check_refusal()?;
        while let Some((command, job)) = self.jobs.pop_front_if(|(_, job)| self.log.take_finished(job.queue())) {
            let mut judge = Judge::new(&self.config, &mut self.log, job.queue(), self.cycle);
            // The judge refuses nothing: a bus error is the hardware's to report.
            self.replay.run(&job, &mut judge).ok();
            judge.verdict().map_err(|(cycle, what)| Divergence { cycle, command: Some(command), what })?;
        }
        if responses.busy { Ok(()) } else { self.check_idle() }
    }

    fn check_refusal(&mut self) -> Result<(), Divergence> {
        let Some((index, cause)) = self.log.refusal.take() else { return Ok(()) };
        let reason = Violation::from_code(cause).map_or_else(|| format!("cause {cause}"), |it| it.to_string());
        match self.refusals.pop_front_if(|(expected, _)| *expected <= index) {
            Some((expected, violation)) if expected < index => Err(self.not_refused(expected, violation)),
            // A command that breaks several rules may be refused for any of them.
            Some(_) => Ok(()),
            None => Err(self.now(Some(index), format!("was refused ({reason}), but the reference accepts it"))),
        }
    }

    fn check_idle(&self) -> Result<(), Divergence> {
        if let Some(&(index, violation)) = self.refusals.front() {
            return Err(self.not_refused(index, violation));
        }
        if let Some(&(index, _)) = self.jobs.front() {
            return Err(self.now(Some(index), "had not finished when BUSY fell".into()));
        }
        match self.log.leftover() {
            Some((cycle, what)) => Err(Divergence { cycle: cycle.unwrap_or(self.cycle), command: None, what }),
            None => Ok(()),
        }
    }

    fn not_refused(&self, index: u32, violation: Violation) -> Divergence {
        self.now(Some(index), format!("was accepted, but the reference refuses it: {violation}"))
    }

    fn now(&self, command: Option<u32>, what: String) -> Divergence {
        Divergence { cycle: self.cycle, command, what }
    }
}

impl Engine for Lockstep {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        if self.divergence.is_some() {
            return Responses { error: true, ..self.rtl.tick(requests, memory) };
        }
        let responses =
            self.rtl.tick_watching(requests, memory, |sim| self.watch.sample(sim, self.cycle, &mut self.log));
        self.divergence = self.check(requests, &responses).err();
        self.cycle += 1;
        Responses { error: responses.error || self.divergence.is_some(), ..responses }
    }

    fn needs_every_tick(&self) -> bool {
        true
    }

    fn appetite(&self, cycles: u64) -> u64 {
        self.rtl.appetite(cycles)
    }

    fn divergence(&self) -> Option<&Divergence> {
        self.divergence.as_ref()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.rtl.finish()
    }
}
