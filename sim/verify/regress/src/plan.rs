//! Follows a stream without running it: what it touches, and where software has to wait.
//!
//! The unit orders its own use of local rows, stores among themselves, and a loop's loads after an MVOUT. Software
//! orders other loads and stores of the same bytes of main memory, and the cores' use of shared memory against the
//! unit's.

use std::ops::Range;
use std::rc::Rc;

use warpmesh_commands::{Decoder, Issued, Memory, Queue, Rows, UnitJob, Usage};
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE, SHARED_LINE_BYTES};
use warpmesh_isa::{Config, Violation};

use crate::Step;

/// Bytes of main memory.
pub(crate) type Burst = Range<u64>;

/// Why a step cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepError {
    /// It races with an earlier step, unless this wait comes between.
    Needs(Step),
    /// It accesses no bytes of shared memory, or some beyond the end.
    OutsideSharedMemory,
}

/// What one step does.
#[derive(Default)]
pub(crate) struct Effects {
    /// How many it issues, counted as ERROR_INDEX counts.
    pub commands: usize,
    pub jobs: Vec<UnitJob>,
    pub rows: Vec<Rows>,
    pub bursts: Vec<Burst>,
    pub refusals: Vec<Violation>,
    /// After a wait, the bytes of main memory that must now hold what was stored.
    pub settled: Vec<Burst>,
}

impl Effects {
    /// [`Self::rows`], without those that the jobs step over.
    pub fn touched(&self) -> Vec<Rows> {
        if self.jobs.is_empty() {
            return self.rows.clone();
        }
        let mut all = Vec::new();
        for job in &self.jobs {
            job.for_each_piece(|it| all.push((it.memory, it.usage != Usage::Read, it.row)));
        }
        all.sort_unstable();
        let runs = all.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1) && b.2 <= a.2 + 1);
        runs.map(|run| Rows { memory: run[0].0, written: run[0].1, range: run[0].2..run[run.len() - 1].2 + 1 })
            .collect()
    }

    pub fn leaves_main_memory(&self) -> bool {
        self.bursts.iter().any(|burst| burst.start < u64::from(RAM_BASE) || burst.end > u64::from(SHARED_BASE))
    }
}

/// A job that may not have finished.
struct InFlight {
    job: UnitJob,
    /// In ascending order. They are all equally long.
    bursts: Vec<Burst>,
    /// If it is part of a loop, how many loops there were up to and including that one.
    loop_number: Option<u32>,
    holds_loops: bool,
}

impl InFlight {
    fn overlaps(&self, burst: &Burst) -> bool {
        let first = self.bursts.partition_point(|own| own.end <= burst.start);
        self.bursts.get(first).is_some_and(|own| own.start < burst.end)
    }

    fn stores(&self) -> bool {
        self.job.queue() == Queue::Store
    }
}

/// What software knows of the unit after some steps: its settings, and what may still be under way.
#[derive(Clone)]
pub(crate) struct Planner<'a> {
    config: &'a Config,
    decoder: Decoder,
    loops: u32,
    in_flight: Vec<Rc<InFlight>>,
    /// The rows of accesses to shared memory that may not have been served.
    port: Vec<Rows>,
}

impl<'a> Planner<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, decoder: Decoder::new(config), loops: 0, in_flight: Vec::new(), port: Vec::new() }
    }

    /// Takes a step. After an error, nothing has changed.
    pub fn step(&mut self, step: Step) -> Result<Effects, StepError> {
        match step {
            Step::Mmio(command) | Step::Direct(command) => self.issue(Issued::Command(command)),
            Step::Cisc(word) => self.issue(Issued::Cisc(word)),
            Step::Read { line, count } => self.access(line, count, u32::MAX, false),
            Step::Write { line, count, strobe } => self.access(line, count, strobe, true),
            Step::Drain => {
                self.port.clear();
                Ok(Effects::default())
            }
            Step::Occupancy(most) => {
                let finished = self.loops.saturating_sub(most);
                Ok(self.retire(|it| it.loop_number.is_some_and(|number| number <= finished)))
            }
            Step::Fence => {
                self.port.clear();
                Ok(self.retire(|_| true))
            }
            Step::Reset(_) => {
                *self = Self::new(self.config);
                Ok(Effects::default())
            }
            Step::Idle(_) | Step::BusError(_) => Ok(Effects::default()),
        }
    }

    fn issue(&mut self, issued: Issued) -> Result<Effects, StepError> {
        let (mut next, mut effects) = (self.clone(), Effects::default());
        for decoded in next.decoder.decode(issued) {
            let (is_loop, holds_loops, waits) = (decoded.is_loop(), decoded.holds_loops(), decoded.waits_for_mvouts());
            effects.commands += 1;
            next.loops += u32::from(is_loop);
            let jobs = decoded.outcome.inspect_err(|&cause| effects.refusals.push(cause));
            for job in jobs.into_iter().flatten() {
                let mut bursts = Vec::new();
                job.for_each_main_row(|it| bursts.push(it.address.into()..u64::from(it.address) + u64::from(it.bytes)));
                effects.bursts.extend_from_slice(&bursts);
                bursts.sort_unstable_by_key(|burst| burst.start);
                let new = InFlight { job, bursts, loop_number: is_loop.then_some(next.loops), holds_loops };
                let is_ordered = |old: &InFlight| old.holds_loops && waits && !new.stores();
                let races =
                    |old: &InFlight| old.stores() != new.stores() && new.bursts.iter().any(|it| old.overlaps(it));
                if next.in_flight.iter().any(|old| races(old) && !is_ordered(old)) {
                    return Err(StepError::Needs(Step::Fence));
                }
                if self.port.iter().any(|rows| conflicts(&new.job, rows)) {
                    return Err(StepError::Needs(Step::Drain));
                }
                effects.rows.extend_from_slice(new.job.rows());
                effects.jobs.push(new.job.clone());
                next.in_flight.push(Rc::new(new));
            }
        }
        *self = next;
        Ok(effects)
    }

    fn access(&mut self, line: u32, count: u32, strobe: u32, written: bool) -> Result<Effects, StepError> {
        if count == 0 || strobe == 0 || line.saturating_add(count) > self.config.scratchpad_bytes() / SHARED_LINE_BYTES
        {
            return Err(StepError::OutsideSharedMemory);
        }
        let first = line * SHARED_LINE_BYTES + strobe.trailing_zeros();
        let end = (line + count) * SHARED_LINE_BYTES - strobe.leading_zeros();
        let row_bytes = self.config.row_bytes();
        let rows = Rows { memory: Memory::Scratchpad, range: first / row_bytes..end.div_ceil(row_bytes), written };

        // A job outside any loop (`None`) has to be waited for in full. A loop need only have counted down.
        let older = self.in_flight.iter().filter(|old| conflicts(&old.job, &rows));
        if let Some(most) = older.map(|old| old.loop_number.map(|number| self.loops - number)).min() {
            return Err(StepError::Needs(most.map_or(Step::Fence, Step::Occupancy)));
        }
        self.port.push(rows.clone());
        Ok(Effects { rows: vec![rows], ..Effects::default() })
    }

    fn retire(&mut self, has_finished: impl Fn(&InFlight) -> bool) -> Effects {
        let finished: Vec<_> = self.in_flight.extract_if(.., |it| has_finished(it)).collect();
        let stored = finished.iter().filter(|it| it.stores()).flat_map(|it| &it.bursts);
        let settled = stored.filter(|burst| !self.in_flight.iter().any(|it| it.overlaps(burst))).cloned().collect();
        Effects { settled, ..Effects::default() }
    }
}

fn conflicts(job: &UnitJob, rows: &Rows) -> bool {
    job.rows().iter().any(|own| own.conflicts_with(rows))
}

/// The effects of each step, or the first step, counted from 1, that cannot be taken.
pub(crate) fn plan(config: &Config, steps: &[Step]) -> Result<Vec<Effects>, (usize, StepError)> {
    let mut planner = Planner::new(config);
    steps.iter().zip(1..).map(|(&step, number)| planner.step(step).map_err(|why| (number, why))).collect()
}
