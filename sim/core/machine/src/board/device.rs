//! The front end for kernel launches: one device of a board, with the host's way into its memory.
//!
//! A lone cluster stops for the dispatcher in the very cycle in which it needs it. Several meet it between rounds.

use std::io;
use std::ops::Range;

use warpmesh_engine::Engine;
use warpmesh_isa::Config;
use warpmesh_isa::map::launch::LOCAL_WINDOW;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE, STACK_TOP};
use warpmesh_simt::Cluster;

use super::channels::Channels;
use super::dispatch::{Dispatcher, Note};
use super::{WINDOW, is_in_main_memory};
use crate::system::{Horizon, PROGRESS_CYCLES, System};
use crate::{Channel, ChannelId, Error, Finding, Launch, LaunchId, Outcome, Program, RunOptions};

/// The longest round of several clusters while a kernel uses channels, since those are served only between rounds.
const CHANNEL_ROUND_CYCLES: u64 = 16;

/// Clusters and their main memory. The host's accesses take no cycles.
pub struct Device {
    pub(super) dispatcher: Dispatcher,
    pub(super) system: System,
}

impl Device {
    pub(super) fn new(
        config: &Config,
        number: usize,
        engines: Vec<Box<dyn Engine + Send>>,
        channels: Channels,
    ) -> Result<Self, Error> {
        config.check_stacks(STACK_TOP - WINDOW.end as u32).map_err(|rule| Error::Unsupported(rule.to_string()))?;
        let cores = |index| Ok(Box::new(Cluster::for_groups(config, index).map_err(Error::Unsupported)?) as _);
        Ok(Self { system: System::new(config, engines, cores)?, dispatcher: Dispatcher::new(config, number, channels) })
    }

    /// As [`crate::Machine::shuffle`].
    pub fn shuffle(&mut self, seed: u64) {
        self.system.shuffle(seed);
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
        self.system.memory_mut().write(address, bytes).expect(CHECKED);
        self.dispatcher.notes.push(Note::Filled(address..address + bytes.len() as u32));
        Ok(())
    }

    /// Fills `bytes` from main memory.
    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Error> {
        check(address, bytes.len())?;
        self.system.memory().read(address, bytes).expect(CHECKED);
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

    pub(super) fn launch(&mut self, id: LaunchId, mut launch: Launch) -> Result<(), Error> {
        launch.local.start -= launch.local.start % 4;
        let refuse = |rule| Error::Unsupported(format!("cannot launch `{}`: {rule}", launch.name));
        launch.check(&self.dispatcher.config).map_err(refuse)?;
        if !launch.channels.iter().all(|it| self.dispatcher.channels.has(it.1)) {
            return Err(refuse("one of its channels is another device's".into()));
        }
        let entry = launch.program.entry_point()?;
        self.write(launch.metadata, &launch.metadata_block())?;
        self.dispatcher.add(id, launch, entry, self.system.now);
        Ok(())
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.dispatcher.launches.is_empty()
    }

    /// Whether only the host or another device could make anything happen.
    pub(super) fn is_stuck(&mut self) -> bool {
        self.dispatcher.is_stuck(&mut self.system.nodes)
    }

    /// Takes on the observers of a call, and tells them what the host has done since the last.
    pub(super) fn subscribe(&mut self, options: &mut RunOptions<'_>) -> io::Result<()> {
        self.system.nodes.iter_mut().for_each(|node| node.subscribe(&options.observers));
        self.dispatcher.notify(&mut self.system.nodes, self.system.now, options)
    }

    /// Runs the cycles before `until`. If it `may_stop`, it does when a launch has ended or nothing can move.
    pub(super) fn advance(&mut self, until: u64, may_stop: bool, options: &mut RunOptions<'_>) -> Result<(), Error> {
        let Self { system, dispatcher } = self;
        system.run(u64::MAX, options, |nodes, now, options| {
            let next = dispatcher.serve(nodes, now, until, may_stop, options)?;
            let longest_round = if dispatcher.uses_channels() { CHANNEL_ROUND_CYCLES } else { PROGRESS_CYCLES };
            Ok(next.map(|until| Horizon { until, longest_round }))
        })?;
        Ok(())
    }

    pub(super) fn conclude(&mut self, cycles: u64, options: &mut RunOptions<'_>) -> io::Result<Outcome> {
        let outcome = self.system.account(cycles, options)?;
        Ok(Outcome {
            kernel_cycles: self.dispatcher.busy_cycles(self.system.now),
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
