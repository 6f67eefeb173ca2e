//! One cluster and its clock: cores and a unit that go in step, on their view of main memory.
//!
//! Unless somebody watches every cycle, the cores run by themselves for as long as the unit's answers are known:
//!
//! - An engine may promise [`Lookahead`] cycles, which it then skips all at once.
//! - A unit that has been idle for a while, and is asked nothing, is in a state that a clock edge does not change. Such
//!   edges are left out, as a clock gate would leave them out.
//!
//! Neither changes any cycle count.

use std::io;

use warpmesh_commands::Queue;
use warpmesh_engine::{DmaPort, Engine, Lookahead, MainMemory, MeshCycles, Requests, Responses};
use warpmesh_isa::{Config, MeshState};
use warpmesh_memory::Counts;
use warpmesh_simt::{Fault, Processor, State};

use crate::commands::{CommandLog, Entry};
use crate::event::Observers;
use crate::regions::Regions;
use crate::window::Recorder;
use crate::{Event, Profile};

/// Idle cycles after which the unit's pipelines have come to rest.
const SETTLING_CYCLES: u64 = 256;

/// What a unit at rest answers.
const AT_REST: Lookahead = Lookahead { cycles: u64::MAX, busy: false, occupancy: 0 };

/// Why a cluster's run ended.
pub enum End {
    Finished,
    Fault(Box<Fault>),
    UnitError,
    Deadlock,
}

/// A cluster.
pub struct Node {
    /// Its number.
    pub index: u32,
    pub engine: Box<dyn Engine + Send>,
    pub cores: Box<dyn Processor + Send>,
    pub memory: MainMemory,
    pub commands: CommandLog,
    /// The next cycle.
    pub now: u64,
    pub end: Option<End>,
    /// The memory system has given every answer that comes before this cycle.
    pub answered_until: u64,
    /// The cycle from which the unit needs no clock until it is asked something.
    settled: u64,
    /// Adds up to `now`.
    pub mesh: MeshCycles,
    pub regions: Regions,
    pub recorder: Option<Box<Recorder>>,
}

impl Node {
    pub fn new(config: &Config, index: u32, cores: Box<dyn Processor + Send>, engine: Box<dyn Engine + Send>) -> Self {
        Self {
            index,
            engine,
            cores,
            memory: MainMemory::new(DmaPort::shared(config)),
            commands: CommandLog::new(config),
            now: 0,
            end: None,
            answered_until: 0,
            settled: SETTLING_CYCLES,
            mesh: MeshCycles::default(),
            regions: Regions::default(),
            recorder: None,
        }
    }

    /// Whether it has ended in a way that ends the whole run.
    pub fn has_failed(&self) -> bool {
        !matches!(self.end, None | Some(End::Finished))
    }

    /// Runs the cycles before `until`, or fewer if it ends, needs the memory system or has its cores interrupted.
    pub fn run_until(&mut self, until: u64, observers: &mut Observers) -> io::Result<()> {
        let may_skip = !observers.wants_every_cycle() && !self.engine.needs_every_tick();
        self.commands.latest = None;
        while self.now < until && self.end.is_none() {
            let (is_recording, until) = self.follow_window(until, observers);
            let may_skip = may_skip && !is_recording;
            let (first, is_gated) = (self.now, may_skip && self.now >= self.settled);
            self.memory.dma.advance_to(first);
            let lookahead = match () {
                () if is_gated => AT_REST,
                () if may_skip => self.engine.lookahead(&self.cores.requests(), &self.memory),
                () => Lookahead::default(),
            };
            let mut stop = until.min(lookahead.cycles.saturating_add(first + 1));
            if stop > self.answered_until && (self.memory.dma.is_waiting() || self.cores.awaits_memory()) {
                if first >= self.answered_until {
                    break;
                }
                stop = self.answered_until;
            }
            let fault = self.cores.run_ahead(&mut self.now, stop, &mut self.memory, &lookahead).err();
            if is_gated {
                self.mesh.count(MeshState::Command, self.now - first);
            } else if self.now > first {
                self.mesh += self.engine.skip(self.now - first, &mut self.memory);
                self.note_activity(lookahead.busy);
            }

            let (cycle, requests) = (self.now, self.cores.requests());
            let responses = if is_gated && self.cores.state() != State::UsingUnit {
                self.now += 1;
                self.mesh.count(MeshState::Command, 1);
                Responses::default()
            } else {
                self.tick(&requests)
            };
            self.follow_regions(observers)?;
            if !observers.is_empty() || self.recorder.is_some() {
                self.send_core_events(cycle, observers)?;
                if let Some((site, issued, count)) = self.commands.latest.take() {
                    notify(&mut self.recorder, observers, cycle, &Event::Command { site, issued })?;
                    for Entry { decoded, .. } in self.commands.last(count) {
                        observers.notify(cycle, &Event::Decoded { site, decoded })?;
                    }
                }
                let ports = Event::Ports { requests: &requests, responses: &responses };
                self.recorder.iter_mut().for_each(|it| it.waveform.observe(cycle, &ports));
                if observers.wants_every_cycle() {
                    observers.notify(cycle, &ports)?;
                }
            }

            self.end = match (fault, self.cores.state()) {
                _ if responses.error => Some(End::UnitError),
                (Some(fault), _) => Some(End::Fault(fault)),
                (None, State::Stopped) if !responses.busy => Some(End::Finished),
                (None, State::Deadlocked) => Some(End::Deadlock),
                _ => None,
            };
            if matches!(self.end, Some(End::Finished)) {
                self.cores.write_back(self.now);
            }
            if self.cores.is_interrupted() {
                break;
            }
        }
        // The others may go on for long after this one, and their signals must not wait for it.
        self.hand_over_signals(if matches!(self.end, Some(End::Finished)) { u64::MAX } else { self.now });
        Ok(())
    }

    /// Has the cores record what the observers and the waveform need.
    pub fn subscribe(&mut self, observers: &Observers) {
        observers.subscribe(self.cores.journal(), self.recorder.as_ref().is_some_and(|it| it.is_watching));
    }

    /// Whether the next cycle must be visited for the waveform's sake; and `until`, or the first that must if that
    /// comes sooner.
    #[inline]
    fn follow_window(&mut self, until: u64, observers: &Observers) -> (bool, u64) {
        let Some(recorder) = &mut self.recorder else { return (false, until) };
        let (was_watching, first) = (recorder.is_watching, recorder.first_visit());
        let is_watching = recorder.follow(self.now, &self.commands, &mut *self.engine, &mut *self.cores);
        if is_watching != was_watching {
            self.subscribe(observers);
        }
        (is_watching, if first > self.now { until.min(first) } else { until })
    }

    pub fn hand_over_signals(&mut self, until: u64) {
        self.recorder.iter_mut().for_each(|it| it.hand_over(until, &mut *self.engine));
    }

    #[inline]
    fn follow_regions(&mut self, observers: &mut Observers) -> io::Result<()> {
        for mark in self.cores.journal().regions.drain(..) {
            if let Some(name) = self.regions.follow(mark, &self.memory) {
                observers.notify(mark.cycle, &Event::Region { name, is_entered: mark.enters })?;
            }
        }
        Ok(())
    }

    /// Clocks the unit. `requests` are the cores', perhaps with the host's on a port that the cores are not using.
    pub fn tick(&mut self, requests: &Requests) -> Responses {
        self.memory.dma.advance_to(self.now);
        let responses = self.engine.tick(requests, &mut self.memory);
        if responses.write_taken || responses.command_taken {
            self.commands.follow(requests, &responses, self.cores.requester().unwrap_or_default());
        }
        if responses.command_taken {
            for job in self.commands.last(1).flat_map(|it| it.decoded.jobs()) {
                job.main_span().into_iter().for_each(|bytes| self.cores.claim(bytes, job.queue() == Queue::Store));
            }
        }
        self.cores.accept(self.now, &responses);
        self.now += 1;
        self.mesh.count(responses.activity.mesh, 1);
        self.note_activity(
            responses.busy || requests.write.is_some() || requests.command.is_some() || requests.shared.is_some(),
        );
        responses
    }

    fn note_activity(&mut self, is_active: bool) {
        if is_active {
            self.settled = self.now + SETTLING_CYCLES;
        }
    }

    pub fn send_core_events(&mut self, cycle: u64, observers: &mut Observers) -> io::Result<()> {
        let events = self.cores.journal().events.iter_mut().flat_map(|events| events.drain(..));
        events.into_iter().try_for_each(|event| notify(&mut self.recorder, observers, cycle, &Event::Core(event)))
    }

    /// Accounts for a run of `cycles`. After its own end, a cluster's mesh waits for a command.
    pub fn profile(
        &mut self,
        config: &Config,
        cycles: u64,
        counts: Counts,
        observers: &mut Observers,
    ) -> io::Result<Profile> {
        let mut mesh = self.mesh;
        mesh.count(MeshState::Command, cycles - self.now);
        let warps = self.cores.account(cycles);
        self.send_core_events(cycles, observers)?;
        Ok(Profile::new(config, mesh, &warps, (&self.memory.dma, &self.commands), counts, self.cores.journal()))
    }
}

fn notify(
    recorder: &mut Option<Box<Recorder>>,
    observers: &mut Observers,
    cycle: u64,
    event: &Event,
) -> io::Result<()> {
    recorder.iter_mut().for_each(|it| it.waveform.observe(cycle, event));
    observers.notify(cycle, event)
}
