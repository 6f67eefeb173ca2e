//! COUNTER commands to mix into a stream, and what they must answer, worked out cycle by cycle from outside.
//!
//! Which bytes of a beat a load wants does not show on the bus. So two counters count bytes throughout, and are
//! compared with the reference model's at the end.

use warpmesh_isa::fields::counter::{BIND, EVENT, INDEX, LEAVE_SNAPSHOT, LEVEL, RESET, TAKE_SNAPSHOT};
use warpmesh_isa::map::event;
use warpmesh_isa::{Command, Field, Opcode};
use warpmesh_regress::{Step, Stream};

const COUNTERS: usize = 1 << INDEX.width;

/// The readings of the bytes that were moved come this far from the end of all readings, and are two.
pub const BYTES_FROM_END: usize = 3 + COUNTERS;

/// The memory's latency in a long run, and how often the counters are read meanwhile.
const LONG_LATENCY: u32 = 1000;
const LONG_READINGS: u32 = 30;

/// What the counters can see in a cycle. Engines are in the order load, execute, store.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub running: [bool; 3],
    pub jobs: [u32; 3],
    pub reads_outstanding: u32,
    pub writes_outstanding: u32,
}

fn step(fields: &[(Field, u64)]) -> Step {
    Step::Direct(Command::new(Opcode::Counter, fields))
}

fn bind(index: u64, level: u64, event: u32) -> Step {
    step(&[(BIND, 1), (INDEX, index), (LEVEL, level), (EVENT, event.into())])
}

fn read_all() -> impl Iterator<Item = Step> {
    (0..COUNTERS as u64).map(|index| step(&[(INDEX, index)]))
}

/// `loads`, which has thousands of reads in flight, while every counter sums their latency. Nothing grows faster.
pub fn long_run(loads: &Stream) -> Option<Stream> {
    let mut stream = loads.clone();
    stream.config.dram_latency = LONG_LATENCY;
    stream.steps.splice(..0, (0..COUNTERS as u64).map(|index| bind(index, 1, event::READ_LATENCY)));
    for _ in 0..LONG_READINGS {
        stream.steps.extend([Step::Idle(LONG_LATENCY / 2), step(&[(TAKE_SNAPSHOT, 1)])]);
        stream.steps.extend(read_all().chain([step(&[(LEAVE_SNAPSHOT, 1)])]).chain(read_all()));
    }
    loads.config.features.counters.then_some(stream)
}

/// `steps`, with COUNTER commands of our own in place of theirs.
pub fn mix_into(steps: &[Step], random: &mut fastrand::Rng) -> Vec<Step> {
    let bytes = random.u64(..COUNTERS as u64);
    let bind_at_random = |index, random: &mut fastrand::Rng| {
        let named = random.choice(event::CONSTANTS).expect("there are events").1;
        let event = if random.u32(..8) == 0 { random.u32(..=EVENT.max() as u32) } else { named };
        (index | 1 != bytes | 1).then(|| bind(index, (random.u32(..3) == 0).into(), event))
    };

    let mut mixed: Vec<_> = read_all().collect();
    mixed.extend([bind(bytes, 1, event::BYTES_READ), bind(bytes ^ 1, 1, event::BYTES_WRITTEN)]);
    mixed.extend((0..COUNTERS as u64).filter_map(|index| bind_at_random(index, random)));
    for &own in steps {
        match own {
            Step::Mmio(command) | Step::Direct(command) if command.opcode() == Some(Opcode::Counter) => continue,
            Step::Mmio(command) | Step::Direct(command) if command.opcode() != Some(Opcode::Preload) => {
                mixed.push(own);
                match random.u32(..12) {
                    0 => mixed.extend(read_all()),
                    1 => mixed.extend(bind_at_random(random.u64(..COUNTERS as u64), random)),
                    2 => mixed.push(step(&[(TAKE_SNAPSHOT, 1)])),
                    3 => mixed.push(step(&[(LEAVE_SNAPSHOT, 1), (TAKE_SNAPSHOT, random.u64(..2))])),
                    _ => {}
                }
            }
            _ => mixed.push(own),
        }
    }
    mixed.extend([Step::Fence, step(&[(LEAVE_SNAPSHOT, 1)])].into_iter().chain(read_all()));
    mixed.extend([step(&[(INDEX, bytes)]), step(&[(INDEX, bytes ^ 1), (TAKE_SNAPSHOT, 1)]), step(&[(RESET, 1)])]);
    mixed.extend(read_all());
    mixed
}

#[derive(Clone, Copy, Default)]
struct Counter {
    event: u32,
    is_level: bool,
    count: u32,
    /// It counts bytes, so `count` is not its value.
    is_unknown: bool,
}

#[derive(Default)]
pub struct Counters {
    live: [Counter; COUNTERS],
    snapshot: [Counter; COUNTERS],
    reads_snapshot: bool,
    /// The counters take an event in a cycle after it.
    previous: Moment,
}

impl Counters {
    /// Follows one cycle, in which `taken` may be a COUNTER command. Returns its result, if that is known.
    pub fn clock(&mut self, now: Moment, taken: Option<Command>) -> Option<u32> {
        let before = self.live;
        let moment = std::mem::replace(&mut self.previous, now);
        self.live.iter_mut().for_each(|counter| counter.count(&moment));

        let (command, index) = taken.map(|command| (command, command.get(INDEX) as usize))?;
        let read = if self.reads_snapshot { self.snapshot[index] } else { before[index] };
        if command.flag(TAKE_SNAPSHOT) {
            (self.snapshot, self.reads_snapshot) = (before, true);
        }
        self.reads_snapshot &= !command.flag(RESET) && !command.flag(LEAVE_SNAPSHOT);
        if command.flag(RESET) {
            self.live.iter_mut().for_each(|counter| counter.count = 0);
        }
        if command.flag(BIND) {
            self.live[index] =
                Counter { event: command.get(EVENT) as u32, is_level: command.flag(LEVEL), ..Counter::default() };
        }
        (!read.is_unknown).then_some(read.count)
    }
}

impl Counter {
    fn count(&mut self, moment: &Moment) {
        if !self.is_level {
            self.count += u32::from(matches!(
                (self.event, moment.running),
                (event::ONLY_LOAD, [true, false, false])
                    | (event::ONLY_EXECUTE, [false, true, false])
                    | (event::ONLY_STORE, [false, false, true])
                    | (event::LOAD_AND_EXECUTE, [true, true, false])
                    | (event::LOAD_AND_STORE, [true, false, true])
                    | (event::STORE_AND_EXECUTE, [false, true, true])
                    | (event::ALL_THREE, [true, true, true])
                    | (event::LOAD_ACTIVE, [true, _, _])
                    | (event::EXECUTE_ACTIVE, [_, true, _])
                    | (event::STORE_ACTIVE, [_, _, true])
            ));
            return;
        }
        match self.event {
            event::LOADS_QUEUED => self.count = moment.jobs[0],
            event::EXECUTES_QUEUED => self.count = moment.jobs[1],
            event::STORES_QUEUED => self.count = moment.jobs[2],
            event::READ_LATENCY => self.count += moment.reads_outstanding,
            event::WRITE_LATENCY => self.count += moment.writes_outstanding,
            event::BYTES_READ | event::BYTES_WRITTEN => self.is_unknown = true,
            _ => {}
        }
    }
}
