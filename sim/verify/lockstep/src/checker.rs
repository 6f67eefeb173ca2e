//! The reference's side of lockstep: follows the commands, and holds each cycle of the hardware against them.

use std::collections::VecDeque;

use warpmesh_commands::{Decoder, Intake, Issued, UnitJob};
use warpmesh_cosim::Direction;
use warpmesh_engine::{Divergence, Requests, Responses};
use warpmesh_isa::map::register;
use warpmesh_isa::{Config, Violation};
use warpmesh_model::Replay;

use crate::compare::Comparator;
use crate::errors::{Errors, reason};
use crate::history::Epoch;
use crate::log::Log;
use crate::memories::Memories;
use crate::status::Status;
use crate::watch::Signals;
use crate::watchdog::Watchdog;

/// A command that the reference refuses.
#[derive(Clone, Copy)]
struct Refused {
    index: u32,
    /// Its number, or its CISC opcode.
    opcode: u8,
    violation: Violation,
}

/// All that a reset puts back.
struct Control {
    intake: Intake,
    decoder: Decoder,
    /// Jobs that have not been checked, each with its command's index, and refusals that have not been seen.
    jobs: VecDeque<(u32, UnitJob)>,
    refusals: VecDeque<Refused>,
    status: Status,
    errors: Errors,
    watchdog: Watchdog,
}

impl Control {
    fn new(config: &Config) -> Self {
        let (intake, jobs, refusals, status, errors, watchdog) = Default::default();
        Self { intake, decoder: Decoder::new(config), jobs, refusals, status, errors, watchdog }
    }
}

pub struct Checker {
    config: Config,
    control: Control,
    replay: Replay,
    pub log: Log,
    pub memories: Memories,
    pub cycle: u64,
    /// Empty unless a history is being kept.
    pub epochs: Vec<Epoch>,
}

impl Checker {
    pub fn new(config: &Config) -> Self {
        let (control, replay, memories) = (Control::new(config), Replay::new(config), Memories::new(config));
        Self { config: config.clone(), control, replay, log: Log::default(), memories, cycle: 0, epochs: Vec::new() }
    }

    /// Checks one cycle, whose accesses are in the log.
    pub fn check(&mut self, now: &Signals, requests: &Requests, responses: &Responses) -> Result<(), Divergence> {
        self.check_state(now, requests, responses).map_err(|what| self.diverged(None, what))?;
        if let Some(epoch) = self.epochs.last_mut() {
            epoch.note(self.cycle, now);
        }
        if let Some(issued) = self.control.intake.follow(requests, responses) {
            self.accept(issued);
        }
        self.check_errors(now)?;
        if responses.write_taken && requests.write.is_some_and(|write| write.offset == register::ERROR) {
            self.control.errors.clear(self.cycle);
        }

        while let Some((index, job)) = self.control.jobs.pop_front_if(|(_, job)| self.log.take_finished(job.queue())) {
            self.compare(index, &job, Some(self.cycle))?;
            self.control.status.job_finished(self.cycle);
        }
        let oldest = self.control.jobs.front().map(|&(index, _)| index);
        self.control.watchdog.check(now, oldest.is_some()).map_err(|what| self.diverged(oldest, what))?;
        if responses.busy { Ok(()) } else { self.check_idle() }
    }

    /// After a reset, checks what the unfinished jobs had done, and starts afresh from what the memories really hold.
    pub fn reset(&mut self) -> Result<(), Divergence> {
        let interrupted = std::mem::replace(&mut self.control, Control::new(&self.config));
        interrupted.jobs.iter().try_for_each(|(index, job)| self.compare(*index, job, None))?;
        self.memories.hand_over(&mut self.replay);
        self.log.finished = [0; 3];
        self.epochs.extend(self.epochs.last().map(|_| Epoch::default()));
        self.check_idle()
    }

    /// Checks what the unit showed before the clock edge, which is the outcome of earlier cycles.
    fn check_state(&mut self, now: &Signals, requests: &Requests, responses: &Responses) -> Result<(), String> {
        let Control { status, errors, .. } = &mut self.control;
        status.check(self.cycle, now)?;
        errors.check(self.cycle, now)?;
        if let Some(offset) = requests.read {
            status.check_read(now, offset, responses.read_value)?;
            errors.check_read(offset, responses.read_value)?;
        }
        self.memories.check_port(requests, responses)
    }

    fn accept(&mut self, issued: Issued) {
        let control = &mut self.control;
        control.status.issued(self.cycle);
        for decoded in control.decoder.decode(issued) {
            if let Some(epoch) = self.epochs.last_mut() {
                epoch.commands.push((self.cycle, decoded.clone()));
            }
            control.status.accepted(decoded.jobs().len(), decoded.is_loop());
            let (index, opcode) = (decoded.index, decoded.number());
            match decoded.outcome {
                Ok(jobs) => control.jobs.extend(jobs.into_iter().map(|job| (index, job))),
                Err(violation) => control.refusals.push_back(Refused { index, opcode, violation }),
            }
        }
    }

    fn check_errors(&mut self, now: &Signals) -> Result<(), Divergence> {
        for (direction, _) in now.bus.errors() {
            let cause = if direction == Direction::Read { Violation::BusRead } else { Violation::BusWrite };
            self.control.errors.raise(self.cycle, cause as u8, 0, None);
        }
        let Some((index, cause)) = now.refusal else { return Ok(()) };
        match self.control.refusals.pop_front_if(|expected| expected.index <= index) {
            Some(expected) if expected.index < index => return Err(self.not_refused(expected)),
            // A command that breaks several rules may be refused for any of them.
            Some(expected) => self.control.errors.raise(self.cycle, cause, expected.opcode, Some(index)),
            None => {
                return Err(self
                    .diverged(Some(index), format!("was refused ({}), but the reference accepts it", reason(cause))));
            }
        }
        Ok(())
    }

    fn compare(&mut self, index: u32, job: &UnitJob, finished: Option<u64>) -> Result<(), Divergence> {
        let Self { config, log, memories, .. } = self;
        let mut comparator = Comparator::new(config, log, memories, job, finished);
        // The comparator refuses nothing: a bus error is the hardware's to report.
        self.replay.run(job, &mut comparator).ok();
        comparator.mismatch.map_or(Ok(()), |(cycle, what)| Err(Divergence { cycle, command: Some(index), what }))
    }

    fn check_idle(&self) -> Result<(), Divergence> {
        if let Some(&refused) = self.control.refusals.front() {
            return Err(self.not_refused(refused));
        }
        if let Some(&(index, _)) = self.control.jobs.front() {
            return Err(self.diverged(Some(index), "had not finished when BUSY fell".into()));
        }
        match self.log.leftover() {
            Some((cycle, what)) => Err(Divergence { cycle: cycle.unwrap_or(self.cycle), command: None, what }),
            None => Ok(()),
        }
    }

    fn not_refused(&self, Refused { index, violation, .. }: Refused) -> Divergence {
        self.diverged(Some(index), format!("was accepted, but the reference refuses it: {violation}"))
    }

    /// A divergence in the present cycle.
    fn diverged(&self, command: Option<u32>, what: String) -> Divergence {
        Divergence { cycle: self.cycle, command, what }
    }
}
