//! Runs a stream on an engine, and compares what two engines gave.
//!
//! Before the steps, whatever they touch is filled: main memory directly, the scratchpad through its port and the
//! accumulator by loads. Afterwards it is all read back, with a margin around it. On the way, each wait also looks at
//! the bytes that it promises are stored, and each fence at the registers.

use std::fmt;

use warpmesh_engine::{Engine, Line, SharedAccess};
use warpmesh_isa::fields::{config_load, config_store, error};
use warpmesh_isa::map::{SHARED_LINE_BYTES, register};
use warpmesh_isa::{Opcode, Violation};

use crate::driver::{Complaint, Driver};
use crate::encode::{ACCUMULATOR, FULL_WIDTH, command, configure_load, configure_store, mvin, tile};
use crate::plan::Effects;
use crate::script::{PAGE_BYTES, ReadBack, STAGING, Script};
use crate::{Step, Stream};

/// The watchdog of an engine that runs alone, or first.
const CYCLE_LIMIT: u64 = 100_000_000;

/// Why a stream did not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The stream is at fault, so that engines may rightly differ. [`generate`](crate::generate) never makes such a
    /// one.
    #[error("the stream is not a correct program: {0}")]
    Invalid(String),
    /// An engine hung, or broke a rule of its ports.
    #[error("{0}")]
    Misbehaved(String),
    /// The engines disagree.
    #[error("{0}")]
    Differs(String),
}

/// What a fence found in the ERROR and ERROR_INDEX registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The cause, if the code is that of one.
    pub cause: Option<Violation>,
    /// The command number or CISC opcode.
    pub opcode: u8,
    /// The stream's commands that came before, counted after CISC expansion. A bus error has none.
    pub index: Option<u32>,
}

/// All that a stream observed on one engine.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Cycles that the stream's own steps took, up to the unit being idle.
    pub cycles: u64,
    /// The errors found, in order.
    pub refusals: Vec<Refusal>,
    all_cycles: u64,
    observations: Vec<Observation>,
}

/// Steps count from 1, and the one after the last stands for the read-back.
#[derive(Clone, Debug)]
struct Observation {
    step: usize,
    place: Place,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Register(&'static str),
    Main(u32),
    SharedLine(u32),
    AccumulatorRow(u32),
}

/// Runs `stream` on `engine`, which is fresh from reset.
pub fn run(stream: &Stream, engine: &mut dyn Engine) -> Result<Outcome, Failure> {
    run_within(&Script::new(stream, ReadBack::All)?, engine, CYCLE_LIMIT)
}

/// Runs `stream` on two engines that are fresh from reset, and returns both outcomes if they agree.
///
/// The subject counts as hung once it has taken many times longer than the reference did.
pub fn compare(stream: &Stream, reference: &mut dyn Engine, subject: &mut dyn Engine) -> Result<[Outcome; 2], Failure> {
    compare_script(&Script::new(stream, ReadBack::All)?, reference, subject)
}

pub(crate) fn compare_script(
    script: &Script,
    reference: &mut dyn Engine,
    subject: &mut dyn Engine,
) -> Result<[Outcome; 2], Failure> {
    let expected = run_within(script, reference, CYCLE_LIMIT)?;
    let found = run_within(script, subject, 20 * expected.all_cycles + 10_000)?;
    let mut differing = expected.observations.iter().zip(&found.observations).filter(|(a, b)| a.bytes != b.bytes);
    match differing.next() {
        Some((a, b)) => Err(Failure::Differs(describe(script.stream, a, b, differing.count()))),
        None => Ok([expected, found]),
    }
}

fn run_within(script: &Script, engine: &mut dyn Engine, cycle_limit: u64) -> Result<Outcome, Failure> {
    let (stream, driver) = (script.stream, Driver::new(engine, script.memory.clone(), cycle_limit));
    let mut run = Run { stream, driver, step: 0, commands_before: 0, reads: Vec::new(), outcome: Outcome::default() };
    let ran = run.all(script);
    let finished = run.driver.finish();
    finished.and(ran).map_err(|complaint| Failure::Misbehaved(format!("{}, {complaint}", when(stream, run.step))))?;
    Ok(run.outcome)
}

struct Run<'a> {
    stream: &'a Stream,
    driver: Driver<'a>,
    step: usize,
    /// Commands that the filling took.
    commands_before: u32,
    /// The step and line of each read of shared memory.
    reads: Vec<(usize, u32)>,
    outcome: Outcome,
}

impl Run<'_> {
    fn all(&mut self, script: &Script) -> Result<(), Complaint> {
        self.fill(script)?;
        let start = self.driver.cycles;
        for (step, effects) in &script.steps {
            self.step += 1;
            self.take(*step, effects)?;
        }
        self.outcome.cycles = self.driver.cycles - start;
        self.read_back(script)?;
        self.outcome.all_cycles = self.driver.cycles;
        self.outcome.observations.sort_by_key(|it| it.step);
        Ok(())
    }

    fn take(&mut self, step: Step, effects: &Effects) -> Result<(), Complaint> {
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
        }
        for burst in &effects.settled {
            self.observe_main(Place::Main(burst.start as u32), burst.start as u32, (burst.end - burst.start) as u32);
        }
        if step == Step::Fence {
            self.driver.drain()?;
            self.observe_registers()?;
        }
        Ok(())
    }

    fn fill(&mut self, script: &Script) -> Result<(), Complaint> {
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

    fn read_back(&mut self, script: &Script) -> Result<(), Complaint> {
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
        if self.driver.memory.read(address, &mut bytes).is_ok() {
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
        self.reads.push((self.step, line));
        self.driver.access(SharedAccess { line, strobe: 0, data: Line::default() });
    }

    fn observe_registers(&mut self) -> Result<(), Complaint> {
        let responses = self.driver.read(register::ERROR)?;
        let (word, code) = (responses.read_value, error::CAUSE.get(responses.read_value));
        let cause = Violation::from_code(code as u8);
        let has_index = word != 0 && !matches!(cause, Some(Violation::BusRead | Violation::BusWrite));
        let index = self.driver.read(register::ERROR_INDEX)?.read_value.wrapping_sub(self.commands_before);
        let index = has_index.then_some(index);
        for (name, value) in [
            ("ERROR", word),
            ("ERROR_INDEX, less the commands before step 1", index.unwrap_or(0)),
            ("the error output", responses.error.into()),
            ("the busy output", responses.busy.into()),
            ("OCCUPANCY", self.driver.read(register::OCCUPANCY)?.read_value),
            ("IDENTITY", self.driver.read(register::IDENTITY)?.read_value),
            ("STATUS", self.driver.read(register::STATUS)?.read_value),
        ] {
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

fn when(stream: &Stream, step: usize) -> String {
    match step {
        0 => "while the memories were being filled".into(),
        _ if step > stream.steps.len() => "after the last step".into(),
        _ => format!("at step {step}"),
    }
}

fn describe(stream: &Stream, expected: &Observation, found: &Observation, others: usize) -> String {
    let config = &stream.config;
    let at = expected.bytes.iter().zip(&found.bytes).position(|(a, b)| a != b).unwrap_or(0) as u32 & !3;
    let place = match expected.place {
        Place::Register(name) => name.into(),
        Place::Main(address) => format!("main memory at {:#x}", address + at),
        Place::AccumulatorRow(row) => format!("accumulator row {row}, stored, from byte {at}"),
        Place::SharedLine(line) => {
            let offset = line * SHARED_LINE_BYTES + at;
            format!("scratchpad row {}, from byte {}", offset / config.row_bytes(), offset % config.row_bytes())
        }
    };
    let (when, [expected, found]) =
        (when(stream, expected.step), [expected, found].map(|it| Words(&it.bytes[at as usize..])));
    format!("{when}, {place} holds{found} where the reference has{expected} ({others} more places differ)")
}

/// The first few little-endian words.
struct Words<'a>(&'a [u8]);

impl fmt::Display for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chunks(4).take(4).try_for_each(|word| {
            f.write_str(" ")?;
            word.iter().rev().try_for_each(|byte| write!(f, "{byte:02x}"))
        })
    }
}
