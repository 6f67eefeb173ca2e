//! Runs a stream on an engine, and compares what two engines gave.
//!
//! Before the steps, what they use is filled: main memory directly, the scratchpad through its port and the accumulator
//! by loads. Afterwards it is read back. On the way, each wait also looks at the bytes that it promises are stored, and
//! each fence at the registers.

mod driver;
pub(crate) mod outcome;
pub(crate) mod script;
pub(crate) mod subject;

use warpmesh_commands::encode::{ACCUMULATOR, FULL_WIDTH, command, configure_load, configure_store, mvin, tile};
use warpmesh_engine::{Divergence, DmaPort, Engine, Line, MainMemory, SharedAccess};
use warpmesh_isa::fields::{config_load, config_store, error};
use warpmesh_isa::map::register;
use warpmesh_isa::{Opcode, Violation};

use self::driver::{Driver, DriverError};
use self::outcome::{Observation, Place, when};
use self::script::{PAGE_BYTES, ReadBack, STAGING, Script};
use self::subject::Subject;
use crate::plan::Effects;
use crate::{Failure, Outcome, Refusal, Step, Stream};

/// The watchdog of an engine that runs alone, or first.
const CYCLE_LIMIT: u64 = 100_000_000;

/// Runs `stream` on `engine`, which is fresh from reset. Resets and bus errors need [`check`](crate::check).
pub fn run(stream: &Stream, engine: &mut dyn Engine) -> Result<Outcome, Failure> {
    run_within(&undisturbed(stream)?, Subject::Any(engine), &mut MainMemory::default(), CYCLE_LIMIT)
}

/// Runs `stream` on two engines that are fresh from reset, and returns both outcomes if they agree.
///
/// The subject counts as hung once it has taken many times longer than the reference did. Resets and bus errors need
/// [`check`](crate::check).
pub fn compare(stream: &Stream, reference: &mut dyn Engine, subject: &mut dyn Engine) -> Result<[Outcome; 2], Failure> {
    compare_on(&undisturbed(stream)?, Subject::Any(reference), Subject::Any(subject))
}

fn undisturbed(stream: &Stream) -> Result<Script<'_>, Failure> {
    match stream.steps.iter().find(|step| matches!(step, Step::Reset(_) | Step::BusError(_))) {
        Some(step) => Err(Failure::Invalid(format!("`{step}` can be checked only in lockstep"))),
        None => Script::new(stream, ReadBack::All),
    }
}

pub(crate) fn compare_on(script: &Script, reference: Subject, subject: Subject) -> Result<[Outcome; 2], Failure> {
    let memory = &mut MainMemory::default();
    let expected = run_within(script, reference, memory, CYCLE_LIMIT)?;
    let found = run_within(script, subject, memory, 20 * expected.all_cycles + 10_000)?;
    found.agrees_with(&expected, script.stream).map(|()| [expected, found])
}

fn run_within(
    script: &Script,
    subject: Subject,
    memory: &mut MainMemory,
    cycle_limit: u64,
) -> Result<Outcome, Failure> {
    let stream = script.stream;
    memory.dma = DmaPort::alone(&stream.config).map_err(|error| Failure::Invalid(error.to_string()))?;
    script.fill(memory);
    let mut run = Run {
        stream,
        driver: Driver::new(subject, memory, cycle_limit),
        step: 0,
        commands_before: 0,
        origins: Vec::new(),
        reads: Vec::new(),
        drained: 0,
        was_reset: false,
        had_bus_error: false,
        outcome: Outcome::default(),
    };
    let ran = run.all(script).map_err(|complaint| run.explain(complaint));
    run.driver.finish().and(ran).map_err(|what| Failure::Misbehaved(format!("{}, {what}", when(stream, run.step))))?;
    Ok(run.outcome)
}

struct Run<'a, 'b> {
    stream: &'a Stream,
    driver: Driver<'b, 'a>,
    step: usize,
    /// Commands that the filling took.
    commands_before: u32,
    /// The step of each later command, since the last reset.
    origins: Vec<usize>,
    /// The step and line of each read of shared memory that is compared, and how many a wait has seen answered.
    reads: Vec<(usize, u32)>,
    drained: usize,
    /// After a reset, the memories' contents depend on timing; after a bus error, ERROR does. Engines may then differ
    /// in them, so they are no longer observed, and are left to lockstep.
    was_reset: bool,
    had_bus_error: bool,
    outcome: Outcome,
}

impl Run<'_, '_> {
    fn all(&mut self, script: &Script) -> Result<(), DriverError> {
        self.fill(script)?;
        self.outcome.start = self.driver.cycles;
        for (step, effects) in &script.steps {
            self.step += 1;
            self.take(*step, effects)?;
            self.outcome.macs += effects.jobs.iter().map(|job| job.macs()).sum::<u64>();
        }
        self.outcome.cycles = self.driver.cycles - self.outcome.start;
        self.read_back(script)?;
        self.outcome.all_cycles = self.driver.cycles;
        self.outcome.observations.sort_by_key(|it| it.step);
        Ok(())
    }

    fn explain(&self, complaint: DriverError) -> String {
        let Divergence { cycle, command, what } = match complaint {
            DriverError::Diverged(divergence) => divergence,
            DriverError::Other(what) => return what,
        };
        let step = command.and_then(|index| self.origins.get(index.checked_sub(self.commands_before)? as usize));
        match step.map(|&step| (step, self.stream.steps[step - 1].to_string())) {
            Some((step, text)) => {
                let name = text.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
                format!("in cycle {cycle} step {step} (`{name}`) {what}")
            }
            None => format!("in cycle {cycle} the unit {what}"),
        }
    }

    fn take(&mut self, step: Step, effects: &Effects) -> Result<(), DriverError> {
        self.origins.extend(std::iter::repeat_n(self.step, effects.commands));
        match step {
            Step::Mmio(command) => self.driver.mmio(command)?,
            Step::Direct(command) => self.driver.direct(command)?,
            Step::Cisc(word) => self.driver.write(register::CISC, word)?,
            Step::Read { line, count } => (line..line + count).for_each(|line| self.read_line(line)),
            Step::Write { line, count, strobe } => (line..line + count).for_each(|line| self.write_line(line, strobe)),
            Step::Drain => self.driver.drain()?,
            Step::Occupancy(most) => self.driver.wait_until(register::OCCUPANCY, most)?,
            Step::Fence => self.driver.wait_until(register::BUSY, 0)?,
            Step::Idle(cycles) => self.driver.idle(cycles)?,
            Step::Reset(cycles) => {
                self.driver.reset(cycles)?;
                self.reads.truncate(self.drained);
                (self.commands_before, self.origins, self.was_reset) = (0, Vec::new(), true);
            }
            Step::BusError(error) => {
                self.driver.subject.inject(error);
                self.had_bus_error = true;
            }
        }
        for burst in &effects.settled {
            self.observe_main(Place::Main(burst.start as u32), burst.start as u32, (burst.end - burst.start) as u32);
        }
        if step == Step::Fence {
            self.driver.drain()?;
            self.observe_registers()?;
        }
        if matches!(step, Step::Drain | Step::Fence) {
            self.drained = self.reads.len();
        }
        Ok(())
    }

    fn fill(&mut self, script: &Script) -> Result<(), DriverError> {
        let (config, touched) = (&self.stream.config, &script.filled);
        touched.lines.iter().for_each(|&line| self.write_line(line, u32::MAX));

        // The load state ends as reset left it, but only the other two can show what reset really does.
        let (state, stride) = ((self.stream.data.seed % 3) as u32, config.accumulator_row_bytes());
        self.driver.direct(configure_load(config, state, &[(config_load::STRIDE, stride)]))?;
        for row in touched.blocks.iter().map(|block| block * config.dim) {
            let block = tile(ACCUMULATOR | row, config.dim, config.dim);
            self.driver.direct(command(mvin(state), STAGING + row * stride, block))?;
        }
        self.driver.direct(configure_load(config, state, &[]))?;
        self.commands_before = self.driver.issued;
        self.driver.drain()?;
        self.driver.wait_until(register::BUSY, 0)
    }

    fn read_back(&mut self, script: &Script) -> Result<(), DriverError> {
        let (config, touched) = (&self.stream.config, &script.read_back);
        for address in script.pages.iter().map(|page| page * PAGE_BYTES) {
            self.observe_main(Place::Main(address), address, PAGE_BYTES);
        }
        touched.lines.iter().for_each(|&line| self.read_line(line));

        let (width, stride) = match config.features.full_width_store {
            true => (FULL_WIDTH, config.accumulator_row_bytes()),
            false => (0, config.row_bytes()),
        };
        self.driver.direct(configure_store(&[(config_store::STRIDE, stride)]))?;
        for row in touched.blocks.iter().map(|block| block * config.dim) {
            let block = tile(ACCUMULATOR | width | row, config.dim, config.dim);
            self.driver.direct(command(Opcode::Mvout, STAGING + row * stride, block))?;
        }
        self.driver.drain()?;
        self.driver.wait_until(register::BUSY, 0)?;

        for (&(step, line), answer) in self.reads.iter().zip(&self.driver.answers) {
            self.outcome.observations.push(Observation {
                step,
                place: Place::SharedLine(line),
                bytes: answer.to_vec(),
            });
        }
        for row in touched.blocks.iter().flat_map(|block| block * config.dim..(block + 1) * config.dim) {
            self.observe_main(Place::AccumulatorRow(row), STAGING + row * stride, stride);
        }
        self.observe_registers()
    }

    /// Memory that does not exist is left out.
    fn observe_main(&mut self, place: Place, address: u32, bytes: u32) {
        let mut bytes = vec![0; bytes as usize];
        if !self.was_reset && self.driver.memory.read(address, &mut bytes).is_ok() {
            self.outcome.observations.push(Observation { step: self.step, place, bytes });
        }
    }

    fn write_line(&mut self, line: u32, strobe: u32) {
        let mut data = Line::default();
        let place = u64::from(strobe) << 32 | u64::from(self.step > 0) << 31 | u64::from(line);
        self.stream.data.fill(self.stream.config.element, place, &mut data);
        self.driver.access(SharedAccess { line, strobe, data });
    }

    fn read_line(&mut self, line: u32) {
        self.reads.extend((!self.was_reset).then_some((self.step, line)));
        self.driver.access(SharedAccess { line, strobe: 0, data: Line::default() });
    }

    fn observe_registers(&mut self) -> Result<(), DriverError> {
        let responses = self.driver.read(register::ERROR)?;
        let (word, code) = (responses.read_value, error::CAUSE.get(responses.read_value));
        let cause = Violation::from_code(code as u8);
        let has_index = word != 0 && !matches!(cause, Some(Violation::BusRead | Violation::BusWrite));
        let index = self.driver.read(register::ERROR_INDEX)?.read_value.wrapping_sub(self.commands_before);
        let index = has_index.then_some(index);
        let errors = [
            ("ERROR", word),
            ("ERROR_INDEX, less the commands before step 1", index.unwrap_or(0)),
            ("the error output", responses.error.into()),
        ];
        let others = [
            ("the busy output", responses.busy.into()),
            ("OCCUPANCY", self.driver.read(register::OCCUPANCY)?.read_value),
            ("IDENTITY", self.driver.read(register::IDENTITY)?.read_value),
            ("STATUS", self.driver.read(register::STATUS)?.read_value),
        ];
        for (name, value) in errors.into_iter().filter(|_| !self.had_bus_error).chain(others) {
            let bytes = value.to_le_bytes().into();
            self.outcome.observations.push(Observation { step: self.step, place: Place::Register(name), bytes });
        }
        if word != 0 {
            self.outcome.refusals.push(Refusal { cause, opcode: error::OPCODE.get(word) as u8, index });
            self.driver.write(register::ERROR, 0)?;
        }
        Ok(())
    }
}
