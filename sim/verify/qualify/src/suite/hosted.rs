//! Runs a stream with a host at work beside the cores, to test the ports that `warpmesh regress` leaves alone.
//!
//! The host takes over some of the stream's register writes. Meanwhile it reads registers, which must give what the
//! cores read in the same cycle, sets INTERRUPTS, and makes writes that must change nothing.

use std::collections::VecDeque;

use warpmesh_cosim::{Error, Library, Options, Rtl};
use warpmesh_engine::{Divergence, Engine, MainMemory, RegisterWrite, Requests, Responses};
use warpmesh_isa::map::{REGISTERS_BYTES, host_register, register};
use warpmesh_isa::{Command, Opcode};
use warpmesh_model::Model;
use warpmesh_regress::{Stream, compare};

use super::counters::{self, BYTES_FROM_END};
use super::host::{Host, WHOLE_WORD, Write};
use super::monitor::{StatusMonitor, check_attributes};

const READABLE: [u32; 6] =
    [register::BUSY, register::OCCUPANCY, register::STATUS, register::ERROR, register::ERROR_INDEX, register::IDENTITY];

/// The cycles that the stream took, or how it failed. `mixes` adds COUNTER commands to it.
pub fn check(library: &Library, stream: &Stream, mixes: bool) -> Result<Result<u64, String>, Error> {
    let (mut stream, mut options) = (stream.clone(), Options::default());
    let (seed, config) = (stream.data.seed, stream.config.clone());
    let mut random = fastrand::Rng::with_seed(seed);
    let mixes = mixes && config.features.counters;
    if mixes {
        stream.steps = counters::mix_into(&stream.steps, &mut random);
    }
    (options.stalls, options.random_state, options.monitor) = (Some(seed), Some(seed), true);
    let mut model = Readings::of(Model::new(&config));
    let mut unit = Readings::of(Hosted::new(Rtl::start(library, &config, &options)?, random));
    if let Err(failure) = compare(&stream, &mut model, &mut unit) {
        return Ok(Err(failure.to_string()));
    }
    let sim = unit.engine.rtl.simulation();
    match (unit.bytes(), model.bytes()) {
        (found, expected) if mixes && found != expected => {
            Ok(Err(format!("it counts {found:?} bytes read and written, and the reference {expected:?}")))
        }
        _ => Ok(check_attributes(sim).map(|()| sim.cycle())),
    }
}

/// The command of this cycle, if it was a COUNTER and was taken.
fn counter_taken(requests: &Requests, responses: &Responses) -> Option<Command> {
    requests.command.filter(|command| responses.command_taken && command.opcode() == Some(Opcode::Counter))
}

/// An engine, and the result of each COUNTER command that it took.
struct Readings<E> {
    engine: E,
    results: Vec<u32>,
}

impl<E> Readings<E> {
    fn of(engine: E) -> Self {
        Self { engine, results: Vec::new() }
    }

    fn bytes(&self) -> Option<&[u32; 2]> {
        self.results[self.results.len().saturating_sub(BYTES_FROM_END)..].first_chunk()
    }
}

impl<E: Engine> Engine for Readings<E> {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let responses = self.engine.tick(requests, memory);
        self.results.extend(counter_taken(requests, &responses).map(|_| responses.command_result));
        responses
    }

    fn divergence(&self) -> Option<&Divergence> {
        self.engine.divergence()
    }

    fn finish(&mut self) -> std::io::Result<()> {
        self.engine.finish()
    }
}

/// Which port the stream's present write takes.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Cores,
    /// It is done when this many more writes have been answered.
    Host(usize),
}

struct Hosted {
    rtl: Rtl,
    host: Host,
    monitor: StatusMonitor,
    random: fastrand::Rng,
    route: Option<Route>,
    /// The offset of each unanswered read, and what the cores read there at the time, if they did.
    reads: VecDeque<(u32, Option<u32>)>,
    enables: u32,
    divergence: Option<Divergence>,
}

impl Hosted {
    fn new(rtl: Rtl, random: fastrand::Rng) -> Self {
        let (host, monitor) = (Host::new(rtl.simulation()), StatusMonitor::new(rtl.simulation()));
        Self { rtl, host, monitor, random, route: None, reads: VecDeque::new(), enables: 0, divergence: None }
    }

    /// A register, or now and then any word of the block.
    fn any_offset(&mut self) -> u32 {
        let named = self.random.choice(register::CONSTANTS).expect("there are registers").1;
        if self.random.u32(..4) == 0 { self.random.u32(..REGISTERS_BYTES) & !3 } else { named }
    }

    fn add_traffic(&mut self) {
        if self.host.next_read().is_none() && self.random.bool() {
            let offset = self.any_offset();
            self.host.read(offset + self.random.u32(..4));
        }
        if self.host.writes.len() < 2 && self.random.u32(..16) == 0 {
            let (offset, value) = (self.any_offset(), self.random.u32(..));
            let is_named = register::CONSTANTS.iter().any(|it| it.1 == offset);
            let is_harmless = !is_named
                || offset == register::INTERRUPTS
                || (READABLE.contains(&offset) && offset != register::ERROR);
            let strobe = match offset {
                host_register::RESET => self.random.u64(..=WHOLE_WORD) & !1,
                _ if is_harmless => self.random.u64(..=2 * WHOLE_WORD).min(WHOLE_WORD),
                register::CISC => self.random.u64(..WHOLE_WORD),
                register::INST => self.random.u64(..=WHOLE_WORD >> 1),
                _ => 0,
            };
            self.host.write(Write { offset, value, strobe });
        }
    }

    fn route(&mut self, RegisterWrite { offset, value }: RegisterWrite) -> Route {
        // Only these can find the unit full, and have to wait.
        let issues = [register::INST, register::CISC].contains(&offset);
        if self.random.u32(..8) >= if issues { 6 } else { 1 } {
            return Route::Cores;
        }
        // Half of these go in two parts, with noise in the other bytes. INST acts on its top byte, so that comes last.
        let can_split = offset == register::INST || register::OPERANDS.contains(&offset);
        let first = if can_split && self.random.bool() { self.random.u64(1..=WHOLE_WORD >> 1) } else { 0 };
        for strobe in [first, WHOLE_WORD ^ first].into_iter().filter(|&strobe| strobe != 0) {
            let noise = std::array::from_fn(|byte| if strobe >> byte & 1 == 0 { self.random.u8(..) } else { 0 });
            self.host.write(Write { offset, value: value ^ u32::from_le_bytes(noise), strobe });
        }
        Route::Host(self.host.writes.len())
    }

    fn cycle(&mut self, requests: &Requests, memory: &mut MainMemory) -> Result<Responses, String> {
        if self.route.is_none() {
            self.route = requests.write.map(|write| self.route(write));
        }
        self.add_traffic();
        let write = requests.write.filter(|_| self.route == Some(Route::Cores));
        let requests = Requests { write, read: requests.read.or(self.host.next_read()), ..*requests };

        self.host.drive(self.rtl.simulation_mut(), &mut self.random);
        let mut sampled = None;
        let watch = |sim: &_| sampled = Some(self.monitor.sample(sim).and(self.host.sample(sim)));
        let mut responses = self.rtl.tick_watching(&requests, memory, watch);
        let events = sampled.expect("every cycle is watched")?;

        if let Some(offset) = events.asked {
            let by_cores = (requests.read == Some(offset)).then_some(responses.read_value);
            let is_hosts = host_register::CONSTANTS.iter().any(|it| it.1 == offset);
            self.reads
                .push_back((offset, if READABLE.contains(&offset) { by_cores } else { (!is_hosts).then_some(0) }));
        }
        if let Some(found) = events.answer
            && let Some((offset, Some(expected))) = self.reads.pop_front()
            && found != expected
        {
            return Err(format!("the host reads {found:#x} at offset {offset:#x} instead of {expected:#x}"));
        }

        let sets_enables = |write: &Write| write.offset == register::INTERRUPTS && write.strobe & 1 == 1;
        if let Some(write) = events.written {
            self.enables = if sets_enables(&write) { write.value } else { self.enables };
            if let Some(Route::Host(left)) = &mut self.route {
                *left -= 1;
                responses.write_taken = *left == 0;
            }
        }
        self.route.take_if(|_| responses.write_taken);
        let enables = (!self.host.writes.iter().any(sets_enables)).then_some(self.enables);
        self.monitor.check(self.rtl.simulation(), &responses, counter_taken(&requests, &responses), enables)?;
        Ok(responses)
    }
}

impl Engine for Hosted {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let cycle = self.rtl.simulation().cycle();
        self.cycle(requests, memory).unwrap_or_else(|what| {
            self.divergence.get_or_insert(Divergence { cycle, command: None, what: format!("went wrong: {what}") });
            Responses::default()
        })
    }

    fn divergence(&self) -> Option<&Divergence> {
        self.divergence.as_ref()
    }

    fn finish(&mut self) -> std::io::Result<()> {
        self.rtl.finish()
    }
}
