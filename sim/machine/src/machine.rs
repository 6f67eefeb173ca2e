//! The machine and its clock.
//!
//! A unit that has been idle for a while, and is asked nothing, is in a state that a clock edge does not change. Unless
//! somebody is watching, such edges are left out, as a clock gate would leave them out, and the cores run by
//! themselves.

use std::io::Write;

use warpmesh_engine::{Engine, MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::register;
use warpmesh_simt::{Cluster, Fault, Hart, Processor, State};

use crate::commands::CommandLog;
use crate::report::Report;
use crate::{Error, Event, Finding, Observer, Outcome, Program};

/// Idle cycles after which the unit's pipelines and main memory's bandwidth account have come to rest.
const SETTLING_CYCLES: u64 = 256;

/// Cycles between reports of progress.
const PROGRESS_CYCLES: u64 = 4096;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Cycles since reset.
    pub cycles: u64,
    /// Multiply-adds in the commands that the unit has taken.
    pub macs: u64,
}

/// Where a run's output goes, and when it gives up.
pub struct RunOptions<'a> {
    console: &'a mut dyn Write,
    max_cycles: u64,
    progress: Option<&'a mut dyn FnMut(Progress)>,
    observers: Vec<&'a mut dyn Observer>,
}

impl<'a> RunOptions<'a> {
    /// A run with no cycle limit that prints to `console`.
    pub fn new(console: &'a mut dyn Write) -> Self {
        Self { console, max_cycles: u64::MAX, progress: None, observers: Vec::new() }
    }

    /// Ends the run with a `cycle-limit` finding if it is still going after this many cycles.
    pub fn max_cycles(self, max_cycles: u64) -> Self {
        Self { max_cycles, ..self }
    }

    /// Calls `report` every few thousand cycles.
    pub fn progress(self, report: &'a mut dyn FnMut(Progress)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Adds an observer, such as a [`crate::Waveform`]. The engine is then ticked in every cycle, idle or not, so a
    /// waveform that it writes has the same time axis.
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }
}

/// Cores, a matrix unit and main memory on one clock.
pub struct Machine {
    pub(crate) config: Config,
    program: Program,
    pub(crate) cores: Box<dyn Processor>,
    engine: Box<dyn Engine>,
    pub(crate) memory: MainMemory,
    commands: CommandLog,
    /// The next cycle.
    now: u64,
    /// The cycle from which the unit needs no clock until it is asked something.
    settled: u64,
    /// How the run ended, if it has.
    outcome: Option<Outcome>,
}

/// Why a run ended.
enum End {
    Finished,
    Fault(Box<Fault>),
    UnitError,
    Deadlock,
    CycleLimit,
}

impl Machine {
    /// Loads `program` into a machine that has just left reset.
    pub fn new(config: &Config, program: &Program, engine: Box<dyn Engine>) -> Result<Self, Error> {
        let entry = program.entry_point()?;
        let cores: Box<dyn Processor> = if program.is_rv64() {
            Box::new(Hart::new(entry, program.htif()?))
        } else {
            Box::new(Cluster::new(config, entry).map_err(Error::Unsupported)?)
        };
        let mut machine = Self {
            config: config.clone(),
            program: program.clone(),
            cores,
            engine,
            memory: MainMemory::default(),
            commands: CommandLog::new(config),
            now: 0,
            settled: SETTLING_CYCLES,
            outcome: None,
        };
        machine.load(program)?;
        Ok(machine)
    }

    /// Runs the program to its end or its first finding. Fails only if the console or an observer cannot be written.
    /// A machine runs once: a second call only repeats the outcome.
    pub fn run(&mut self, mut options: RunOptions<'_>) -> Result<Outcome, Error> {
        if let Some(outcome) = &self.outcome {
            return Ok(outcome.clone());
        }
        self.cores.journal().events = (!options.observers.is_empty()).then(Vec::new);
        let end = loop {
            if self.now >= options.max_cycles {
                break End::CycleLimit;
            }
            let end = self.run_until(options.max_cycles.min(self.now + PROGRESS_CYCLES), &mut options.observers)?;
            if let Some(end) = end {
                break end;
            }
            self.show_console(options.console)?;
            if let Some(report) = &mut options.progress {
                report(Progress { cycles: self.now, macs: self.commands.macs() });
            }
        };
        self.cores.journal().flush_lines();
        self.show_console(options.console)?;

        let (cycles, macs) = (self.now, self.commands.macs());
        let findings = self.explain(end).into_iter().collect();
        let journal = self.cores.journal();
        let outcome = Outcome {
            cycles,
            kernel_cycles: journal.marked_cycles().unwrap_or(cycles),
            thread_instructions: journal.thread_instructions,
            macs,
            exit_status: journal.exit_status,
            findings,
        };
        Ok(self.outcome.insert(outcome).clone())
    }

    /// Lets the engine complete its waveform.
    pub fn finish(mut self) -> Result<(), Error> {
        Ok(self.engine.finish()?)
    }

    fn run_until(&mut self, until: u64, observers: &mut [&mut dyn Observer]) -> Result<Option<End>, Error> {
        while self.now < until {
            let is_gated = self.now >= self.settled && observers.is_empty() && !self.engine.needs_every_tick();
            let stop = if is_gated { until } else { self.now + 1 };
            let fault = self.cores.advance(&mut self.now, stop, &mut self.memory).err();

            let requests = self.cores.requests();
            let responses = if is_gated && self.cores.state() != State::UsingUnit {
                self.now += 1;
                Responses::default()
            } else if observers.is_empty() {
                self.tick(&requests)
            } else {
                self.tick_observed(&requests, observers)?
            };

            match (fault, self.cores.state()) {
                _ if responses.error => return Ok(Some(End::UnitError)),
                (Some(fault), _) => return Ok(Some(End::Fault(fault))),
                (None, State::Stopped) if !responses.busy => return Ok(Some(End::Finished)),
                (None, State::Deadlocked) => return Ok(Some(End::Deadlock)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Clocks the unit. `requests` are the cores', perhaps with the host's on a port that the cores are not using.
    pub(crate) fn tick(&mut self, requests: &Requests) -> Responses {
        let responses = self.engine.tick(requests, &mut self.memory);
        if responses.write_taken || responses.command_taken {
            self.commands.watch(requests, &responses, self.cores.requester().unwrap_or_default());
        }
        if responses.command_taken {
            self.commands.latest_spans().for_each(|(bytes, is_write)| self.cores.claim(bytes, is_write));
        }
        self.cores.accept(self.now, &responses);
        self.now += 1;
        if responses.busy || requests.write.is_some() || requests.command.is_some() || requests.shared.is_some() {
            self.settled = self.now + SETTLING_CYCLES;
        }
        responses
    }

    fn tick_observed(&mut self, requests: &Requests, observers: &mut [&mut dyn Observer]) -> Result<Responses, Error> {
        let (cycle, issued_before) = (self.now, self.commands.issued());
        let responses = self.tick(requests);
        let command = self.commands.latest().filter(|_| self.commands.issued() != issued_before);
        let from_cores = self.cores.journal().events.iter_mut().flat_map(|events| events.drain(..)).map(Event::Core);
        let command = command.map(|(site, issued)| Event::Command { site, issued });
        for event in from_cores.chain(command).chain([Event::Ports { requests, responses: &responses }]) {
            observers.iter_mut().try_for_each(|observer| observer.observe(cycle, &event))?;
        }
        Ok(responses)
    }

    fn show_console(&mut self, console: &mut dyn Write) -> Result<(), Error> {
        let text = &mut self.cores.journal().console;
        if !text.is_empty() {
            console.write_all(&std::mem::take(text))?;
            console.flush()?;
        }
        Ok(())
    }

    fn explain(&mut self, end: End) -> Option<Finding> {
        if let End::Finished = end {
            return None;
        }
        if let Some(divergence) = self.engine.divergence() {
            return Some(Report::new(&self.program).divergence(divergence, &self.commands));
        }
        let (cycles, threads) = (self.now, self.cores.threads());
        let registers = [register::STATUS, register::BUSY, register::ERROR, register::ERROR_INDEX];
        let [status, busy, error, error_index] = registers.map(|offset| self.read_register(offset));
        let report = Report::new(&self.program);
        Some(match end {
            End::Finished => unreachable!("handled above"),
            End::UnitError => report.unit_error(error, error_index, &self.commands, self.memory.first_refusal()),
            End::Fault(fault) => report.fault(&fault).with_unit(status, busy),
            End::Deadlock => report.deadlock(&threads, &self.config).with_unit(status, busy),
            End::CycleLimit => report.cycle_limit(cycles, &threads).with_unit(status, busy),
        })
    }
}
