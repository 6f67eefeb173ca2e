//! One device of a board: its clusters, the host's way into its memory, and its clock.
//!
//! A lone cluster stops for the dispatcher in the very cycle in which it needs it. Several meet it between rounds.

use std::io;
use std::ops::Range;

use warpmesh_engine::{Engine, Interconnect, MainMemory};
use warpmesh_isa::Config;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE, STACK_TOP};
use warpmesh_simt::Cluster;

use super::channels::Channels;
use super::dispatch::{Dispatcher, Note};
use crate::machine::{account, check_engines, shuffle};
use crate::node::Node;
use crate::rounds::{Rounds, Seat};
use crate::{Channel, ChannelId, Error, Finding, Launch, LaunchId, Outcome, Program, RunOptions};

const WINDOW: Range<u64> = LOCAL_WINDOW as u64..(LOCAL_WINDOW + LOCAL_WINDOW_BYTES) as u64;

/// The longest round of several clusters while a kernel uses channels, since those are served only between rounds.
const CHANNEL_ROUND_CYCLES: u64 = 16;

/// Fewer cycles than this are not worth starting host threads for.
const THREADED_CYCLES: u64 = 1024;

/// Clusters and their main memory. The host's accesses take no cycles.
pub struct Device {
    pub(super) nodes: Vec<Node>,
    pub(super) engines: Vec<Box<dyn Engine + Send>>,
    /// Holds main memory, if there are several clusters.
    interconnect: Option<Interconnect>,
    pub(super) dispatcher: Dispatcher,
    pub(super) now: u64,
}

/// Whether bytes are in main memory, and not in the part that the local window hides.
pub(super) fn is_in_main_memory(address: u32, bytes: usize) -> bool {
    let (start, end) = (u64::from(address), u64::from(address).saturating_add(bytes as u64));
    address >= RAM_BASE && end <= SHARED_BASE.into() && (end <= WINDOW.start || start >= WINDOW.end)
}

impl Device {
    pub(super) fn new(
        config: &Config,
        number: usize,
        engines: Vec<Box<dyn Engine + Send>>,
        channels: Channels,
    ) -> Result<Self, Error> {
        let clusters = config.clusters;
        check_engines(config, engines.len())?;
        config.check_stacks(STACK_TOP - WINDOW.end as u32).map_err(|rule| Error::Unsupported(rule.to_string()))?;
        let node = |index| Cluster::for_groups(config, index).map(|cores| Node::new(config, Box::new(cores)));
        Ok(Self {
            nodes: (0..clusters).map(node).collect::<Result<_, _>>().map_err(Error::Unsupported)?,
            engines,
            interconnect: (clusters > 1).then(|| Interconnect::new(MainMemory::default(), config.dram_bytes_per_cycle)),
            dispatcher: Dispatcher::new(config, number, channels),
            now: 0,
        })
    }

    /// As [`crate::Machine::shuffle`].
    pub fn shuffle(&mut self, seed: u64) {
        shuffle(&mut self.nodes, seed);
    }

    /// Copies a program's segments to where they are linked, but for any in the local window.
    pub fn load(&mut self, program: &Program) -> Result<(), Error> {
        if program.is_rv64() {
            return Err(Error::Unsuitable("is for RV64, and work-groups run on the RV32 cores".into()));
        }
        for segment in program.segments.iter().filter(|it| !WINDOW.contains(&it.address)) {
            let (address, mut bytes) = (segment.address as u32, program.file[segment.in_file.clone()].to_vec());
            check(address, segment.bytes as usize)?;
            bytes.resize(segment.bytes as usize, 0);
            self.write(address, &bytes)?;
        }
        Ok(())
    }

    /// Stores `bytes` in main memory.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        check(address, bytes.len())?;
        self.with_memory(|memory| memory.write(address, bytes)).expect(CHECKED);
        self.dispatcher.notes.push(Note::Filled(address..address + bytes.len() as u32));
        Ok(())
    }

    /// Fills `bytes` from main memory.
    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Error> {
        check(address, bytes.len())?;
        self.with_memory(|memory| memory.read(address, bytes)).expect(CHECKED);
        Ok(())
    }

    /// Tells observers that some of main memory no longer has a value. Its bytes stay as they are.
    pub fn discard(&mut self, bytes: Range<u32>) {
        self.dispatcher.notes.push(Note::Discarded(bytes.start.max(RAM_BASE)..bytes.end.min(SHARED_BASE)));
    }

    /// Adds a finding of the host's to the device's outcome.
    pub fn report(&mut self, finding: Finding) {
        self.dispatcher.findings.push(finding);
    }

    /// Adds a channel, which is empty unless it is the end of a link that holds something.
    pub fn add_channel(&mut self, channel: Channel) -> Result<ChannelId, Error> {
        self.dispatcher.channels.add(channel)
    }

    /// With several clusters, the host uses the first one's view, in a round of no cycles.
    fn with_memory<T>(&mut self, access: impl FnOnce(&mut MainMemory) -> T) -> T {
        let Some(interconnect) = &mut self.interconnect else { return access(&mut self.nodes[0].memory) };
        interconnect.begin_round(0, self.nodes.iter_mut().map(|node| (&mut node.memory, 0)));
        let result = access(&mut self.nodes[0].memory);
        self.nodes.iter_mut().for_each(|node| node.memory.end_turn());
        interconnect.end_round(self.nodes.iter_mut().map(|node| &mut node.memory));
        result
    }

    pub(super) fn launch(&mut self, id: LaunchId, mut launch: Launch) -> Result<(), Error> {
        launch.local.start -= launch.local.start % 4;
        let refuse = |rule| Error::Unsupported(format!("cannot launch `{}`: {rule}", launch.name));
        launch.check(&self.dispatcher.config).map_err(refuse)?;
        if !launch.channels.iter().all(|it| self.dispatcher.channels.has(it.1)) {
            return Err(refuse("one of its channels is another device's".into()));
        }
        let entry = launch.program.entry_point()?;
        self.write(launch.metadata, &launch.metadata_block())?;
        self.dispatcher.add(id, launch, entry, self.now);
        Ok(())
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.dispatcher.launches.is_empty()
    }

    /// Whether only the host or another device could make anything happen.
    pub(super) fn is_stuck(&mut self) -> bool {
        self.dispatcher.is_stuck(&mut self.nodes.iter_mut().collect::<Vec<_>>())
    }

    /// Takes on the observers of a call, and tells them what the host has done since the last.
    pub(super) fn attend(&mut self, options: &mut RunOptions<'_>) -> io::Result<()> {
        self.nodes.iter_mut().for_each(|node| options.audience.subscribe(node.cores.journal()));
        self.dispatcher.tell(&mut self.nodes.iter_mut().collect::<Vec<_>>(), self.now, options)
    }

    /// Runs the cycles before `until`. If it `may_stop`, it does when a launch has ended or nothing can move.
    pub(super) fn advance(&mut self, until: u64, may_stop: bool, options: &mut RunOptions<'_>) -> Result<(), Error> {
        let Self { nodes, engines, interconnect, dispatcher, now } = self;
        let Some(interconnect) = interconnect else {
            let node = &mut nodes[0];
            while let Some(next) = dispatcher.serve(&mut [node], *now, until, may_stop, options)? {
                node.run_until(&mut *engines[0], next, &mut options.audience)?;
                *now = node.now;
            }
            return Ok(());
        };

        let mut seats = nodes.iter_mut().zip(engines).map(|(node, engine)| Seat { node, engine: &mut **engine });
        let Seat { node, engine } = seats.next().expect("there are several");
        let mut rounds = Rounds::new(&dispatcher.config, Seat { node, engine }, seats.collect());
        rounds.now = *now;
        let is_threaded =
            options.audience.is_empty() && !dispatcher.launches.is_empty() && until >= *now + THREADED_CYCLES;
        std::thread::scope(move |scope| {
            rounds.hire(scope, if is_threaded { options.threads } else { 1 });
            loop {
                rounds.begin(interconnect);
                let next = dispatcher.serve(&mut rounds.nodes().collect::<Vec<_>>(), *now, until, may_stop, options);
                let longest = if dispatcher.uses_channels() { *now + CHANNEL_ROUND_CYCLES } else { until };
                let limit = if let Ok(Some(next)) = next { longest.min(next) } else { *now };
                rounds.play(interconnect, limit, &mut options.audience)?;
                *now = rounds.now;
                if !matches!(next, Ok(Some(_))) {
                    // The workers end with their channels.
                    drop(rounds);
                    return next.map(drop);
                }
            }
        })
    }

    pub(super) fn conclude(&mut self, options: &mut RunOptions<'_>) -> io::Result<Outcome> {
        let outcome = account(&mut self.nodes, options)?;
        Ok(Outcome {
            kernel_cycles: self.dispatcher.busy_cycles(self.now),
            findings: self.dispatcher.findings.clone(),
            ..outcome
        })
    }
}

const CHECKED: &str = "the range was checked";

fn check(address: u32, bytes: usize) -> Result<(), Error> {
    match is_in_main_memory(address, bytes) {
        true => Ok(()),
        false => Err(Error::OutsideMemory { address: address.into(), bytes: bytes as u64, end: LOCAL_WINDOW }),
    }
}
