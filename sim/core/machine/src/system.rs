//! Clusters and their main memory on one clock: the one run loop, under both bare-metal runs and kernel launches.
//!
//! A front end says how far to go, and is asked again when a lone cluster has got there or has stopped for it. Several
//! clusters go a round at a time, and it is asked between rounds. Whenever the loop is not running, the system can be
//! inspected, and it goes on afterwards as if it had not stopped.

use std::io;

use warpmesh_engine::{Engine, Interconnect, MainMemory};
use warpmesh_isa::Config;
use warpmesh_memory::{MemorySystem, RequestQueue};
use warpmesh_simt::Processor;

use crate::node::Node;
use crate::threads::Threads;
use crate::{Error, Lap, Outcome, RunOptions};

/// Cycles between reports of progress.
pub const PROGRESS_CYCLES: u64 = 4096;

/// Longer rounds would keep stores from the other clusters for too long.
const LONGEST_ROUND: u64 = 128;

/// How far a front end lets the clusters go before it is asked again.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// The first cycle that must not run.
    pub until: u64,
    /// Several clusters also end their round after this many cycles.
    pub longest_round: u64,
}

pub struct System {
    pub config: Config,
    /// By cluster. A lone one holds main memory.
    pub nodes: Vec<Node>,
    /// Holds main memory, if there are several clusters.
    interconnect: Option<Interconnect>,
    memory_system: MemorySystem,
    threads: Threads,
    /// The next cycle. A cluster that has ended, or whose ports the host has used, has a clock of its own.
    pub now: u64,
    /// Several clusters too stop at the very cycle of a pause.
    pub pauses_exactly: bool,
}

impl System {
    /// A system that has just left reset, with one of `engines` for each cluster, whose `cores` are made by number.
    pub fn new(
        config: &Config,
        engines: Vec<Box<dyn Engine + Send>>,
        cores: impl Fn(u32) -> Result<Box<dyn Processor + Send>, Error>,
    ) -> Result<Self, Error> {
        let clusters = config.clusters;
        if engines.len() != clusters as usize {
            return Err(Error::Unsupported(format!("{clusters} clusters need as many engines, not {}", engines.len())));
        }
        let nodes =
            engines.into_iter().zip(0..).map(|(engine, index)| Ok(Node::new(config, index, cores(index)?, engine)));
        let mut nodes = nodes.collect::<Result<Vec<_>, Error>>()?;
        Ok(Self {
            config: config.clone(),
            interconnect: (clusters > 1).then(Interconnect::default),
            memory_system: MemorySystem::new(config, clusters as usize, queues(&mut nodes[..1]).len())?,
            nodes,
            threads: Threads::default(),
            now: 0,
            pauses_exactly: false,
        })
    }

    /// Makes the order of the warps and the delays of their accesses random. The same seed gives the same run.
    pub fn shuffle(&mut self, seed: u64) {
        self.nodes.iter_mut().zip(0u64..).for_each(|(node, cluster)| node.cores.shuffle(seed ^ cluster.reverse_bits()));
    }

    /// The host's way into main memory, which takes no cycles.
    pub fn memory(&self) -> &MainMemory {
        self.interconnect.as_ref().map_or(&self.nodes[0].memory, Interconnect::memory)
    }

    pub fn memory_mut(&mut self) -> &mut MainMemory {
        match &mut self.interconnect {
            Some(interconnect) => interconnect.memory_mut(self.nodes.iter_mut().map(|it| &mut it.memory)),
            None => &mut self.nodes[0].memory,
        }
    }

    /// Runs for as long as `front_end`, given the clusters and the next cycle, answers with a horizon; or until the
    /// cycle `pause`, which several clusters pass by less than a round. Returns whether it was the front end that
    /// stopped.
    pub fn run(
        &mut self,
        pause: u64,
        options: &mut RunOptions<'_>,
        mut front_end: impl FnMut(&mut [Node], u64, &mut RunOptions<'_>) -> Result<Option<Horizon>, Error>,
    ) -> Result<bool, Error> {
        self.nodes.iter_mut().for_each(|node| node.subscribe(&options.observers));
        self.now = self.nodes.iter().fold(self.now, |latest, node| latest.max(node.now));
        loop {
            self.interconnect.iter_mut().for_each(|it| it.begin_round(self.nodes.iter_mut().map(|it| &mut it.memory)));
            if self.nodes[0].recorder.is_some() {
                let laps = self.nodes[0].cores.journal().ends;
                self.nodes.iter_mut().flat_map(|node| &mut node.recorder).for_each(|it| it.laps = laps);
            }
            let horizon = front_end(&mut self.nodes, self.now, options);
            let next = horizon.as_ref().ok().copied().flatten().filter(|_| self.now < pause);
            let result = match next {
                Some(horizon) if self.interconnect.is_some() => {
                    let until = if self.pauses_exactly { horizon.until.min(pause) } else { horizon.until };
                    self.run_round(Horizon { until, ..horizon }, options)
                }
                Some(horizon) => self.run_alone(horizon.until.min(pause), options),
                None => Ok(()),
            };
            self.interconnect.iter_mut().for_each(|it| it.end_round(self.nodes.iter_mut().map(|it| &mut it.memory)));
            result?;
            if next.is_none() {
                return Ok(horizon?.is_none());
            }
        }
    }

    /// Does something to each cluster that takes no cycle, while it can see main memory.
    pub fn settle(&mut self, action: impl FnMut(&mut Node)) {
        self.interconnect.iter_mut().for_each(|it| it.begin_round(self.nodes.iter_mut().map(|it| &mut it.memory)));
        self.nodes.iter_mut().for_each(action);
        self.interconnect.iter_mut().for_each(|it| it.end_round(self.nodes.iter_mut().map(|it| &mut it.memory)));
    }

    /// A round is within the memory system's lookahead, so all of its answers are known before it begins.
    fn run_round(&mut self, Horizon { until, longest_round }: Horizon, options: &mut RunOptions<'_>) -> io::Result<()> {
        let answered_until = self.serve_memory();
        self.now = until.min(answered_until).min(self.now + longest_round.min(LONGEST_ROUND));
        self.threads.run(&mut self.nodes, self.now, options.threads, &mut options.observers)
    }

    fn run_alone(&mut self, until: u64, options: &mut RunOptions<'_>) -> io::Result<()> {
        options.observers.enter(0);
        loop {
            let node = &mut self.nodes[0];
            node.run_until(until, &mut options.observers)?;
            self.now = node.now;
            if node.now >= until || node.end.is_some() || node.cores.is_interrupted() {
                return Ok(());
            }
            self.serve_memory();
        }
    }

    /// Gives the clusters every answer that comes before the cycle that it returns.
    fn serve_memory(&mut self) -> u64 {
        let until = self.memory_system.serve(self.now, &mut queues(&mut self.nodes));
        for node in &mut self.nodes {
            node.cores.receive(node.now);
            node.answered_until = until;
        }
        until
    }

    /// The cycles so far. If the work `has_finished`, they last until what the caches write back is in DRAM.
    pub fn cycles(&mut self, has_finished: bool) -> u64 {
        let now = self.nodes.iter().map(|node| node.now).max().unwrap_or(0);
        if has_finished { self.memory_system.drain(now, &mut queues(&mut self.nodes)) } else { now }
    }

    /// The counts so far, if the first cluster has executed a `MARK_END` since the last call.
    pub fn take_lap(&mut self) -> Option<Lap> {
        let journal = self.nodes[0].cores.journal();
        let cycle = journal.marks().1.filter(|_| std::mem::take(&mut journal.has_new_end))?;
        let begins = self.nodes.iter_mut().filter_map(|node| node.cores.journal().marks().0);
        let mut lap = Lap { cycle, kernel_cycles: cycle.saturating_sub(begins.min().unwrap_or(0)), ..Lap::default() };
        for node in &self.nodes {
            let counts = self.memory_system.counts(node.index as usize);
            lap.mesh_cycles += node.mesh;
            lap.dram_bytes += counts.dram_read + counts.dram_written;
        }
        Some(lap)
    }

    /// The outcome of a run of at least [`Self::cycles`], but for its findings.
    pub fn account(&mut self, cycles: u64, options: &mut RunOptions<'_>) -> io::Result<Outcome> {
        self.serve_memory();
        let mut outcome = Outcome { cycles, ..Outcome::default() };
        let (mut begins, mut ends) = (Vec::new(), Vec::new());
        for node in &mut self.nodes {
            node.cores.journal().flush_lines();
            options.show_console(node)?;
            options.observers.enter(node.index);
            let counts = self.memory_system.counts(node.index as usize);
            outcome.clusters.push(node.profile(&self.config, cycles, counts, &mut options.observers)?);
            node.regions.add_to(&mut outcome.regions, cycles);
            outcome.macs = outcome.macs.saturating_add(node.commands.macs);
            let journal = node.cores.journal();
            outcome.thread_instructions += journal.thread_instructions;
            if outcome.exit_status == 0 {
                outcome.exit_status = journal.exit_status;
            }
            let (begin, end) = journal.marks();
            begins.extend(begin);
            ends.extend(end);
        }
        let marked = ends.into_iter().max().zip(begins.into_iter().min());
        outcome.kernel_cycles = marked.and_then(|(end, begin)| end.checked_sub(begin)).unwrap_or(cycles);
        Ok(outcome)
    }

    /// Completes the waveforms, and lets the engines report what they have kept for the end.
    pub fn finish(&mut self) -> io::Result<()> {
        self.nodes.iter_mut().for_each(|node| node.hand_over_signals(u64::MAX));
        self.nodes.iter_mut().try_for_each(|node| node.engine.finish())
    }
}

/// Every cluster's queues, in the memory system's order.
fn queues(nodes: &mut [Node]) -> Vec<&mut RequestQueue> {
    let mut all = Vec::with_capacity(8 * nodes.len());
    for Node { memory, cores, .. } in nodes {
        all.extend(memory.dma.queues());
        cores.queues(&mut all);
    }
    all
}
