//! Clusters and their main memory on one clock: the one run loop, under both bare-metal runs and kernel launches.
//!
//! A front end says how far to go, and is asked again when a lone cluster has got there or has stopped for it. Several
//! clusters go a round at a time, and it is asked between rounds. Whenever the loop is not running, the system can be
//! inspected, and it goes on afterwards as if it had not stopped.

use std::io;

use warpmesh_engine::{Engine, Interconnect, MainMemory};
use warpmesh_isa::Config;
use warpmesh_simt::Processor;

use crate::node::Node;
use crate::threads::Threads;
use crate::{Error, Outcome, RunOptions};

/// Cycles between reports of progress.
pub const PROGRESS_CYCLES: u64 = 4096;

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
    threads: Threads,
    /// The next cycle. A cluster that has ended, or whose ports the host has used, has a clock of its own.
    pub now: u64,
}

impl System {
    /// A system that has just left reset, with one of `engines` for each cluster, whose `cores` are made by number.
    pub fn new(
        config: &Config,
        engines: Vec<Box<dyn Engine + Send>>,
        cores: impl Fn(u32) -> Result<Box<dyn Processor + Send>, Error>,
    ) -> Result<Self, Error> {
        let Config { clusters, dram_bytes_per_cycle, .. } = *config;
        if engines.len() != clusters as usize {
            return Err(Error::Unsupported(format!("{clusters} clusters need as many engines, not {}", engines.len())));
        }
        let nodes =
            engines.into_iter().zip(0..).map(|(engine, index)| Ok(Node::new(config, index, cores(index)?, engine)));
        Ok(Self {
            config: config.clone(),
            nodes: nodes.collect::<Result<_, Error>>()?,
            interconnect: (clusters > 1).then(|| Interconnect::new(dram_bytes_per_cycle)),
            threads: Threads::default(),
            now: 0,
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
    /// cycle `pause`, which several clusters pass by less than a round. Returns whether it was the front end that stopped.
    pub fn run(
        &mut self,
        pause: u64,
        options: &mut RunOptions<'_>,
        mut front_end: impl FnMut(&mut [Node], u64, &mut RunOptions<'_>) -> Result<Option<Horizon>, Error>,
    ) -> Result<bool, Error> {
        let Self { config, nodes, interconnect, threads, now } = self;
        nodes.iter_mut().for_each(|node| options.observers.subscribe(node.cores.journal()));
        *now = nodes.iter().fold(*now, |latest, node| latest.max(node.now));
        // A read is known one latency before it uses any bandwidth, so a round of that length can be planned for.
        // Shorter rounds would be slow, and longer ones would keep stores from the other clusters for too long.
        let round = config.dram_latency.clamp(32, 128).into();
        loop {
            interconnect.iter_mut().for_each(|it| it.begin_round(nodes.iter_mut().map(|node| &mut node.memory)));
            let horizon = front_end(nodes, *now, options);
            let (next, mut result) = (horizon.as_ref().ok().copied().flatten().filter(|_| *now < pause), Ok(()));
            if let Some(Horizon { mut until, longest_round }) = next {
                if let Some(interconnect) = interconnect {
                    let demands = nodes.iter_mut().map(|node| (&mut node.memory, node.engine.demand(round)));
                    interconnect.share_bandwidth(round, demands);
                    until = until.min(*now + longest_round.min(round));
                } else {
                    until = until.min(pause);
                }
                result = threads.run(nodes, until, options.threads, &mut options.observers);
                *now = if interconnect.is_some() { until } else { nodes[0].now };
            }
            interconnect.iter_mut().for_each(|it| it.end_round(nodes.iter_mut().map(|node| &mut node.memory)));
            result?;
            if next.is_none() {
                return Ok(horizon?.is_none());
            }
        }
    }

    /// The outcome of the cycles so far, but for its findings.
    pub fn account(&mut self, options: &mut RunOptions<'_>) -> io::Result<Outcome> {
        let cycles = self.nodes.iter().map(|node| node.now).max().unwrap_or(0);
        let mut outcome = Outcome { cycles, ..Outcome::default() };
        let (mut begins, mut ends) = (Vec::new(), Vec::new());
        for node in &mut self.nodes {
            node.cores.journal().flush_lines();
            options.show_console(node)?;
            options.observers.enter(node.index);
            outcome.clusters.push(node.profile(cycles, &mut options.observers)?);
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

    /// Lets the engines complete their waveforms.
    pub fn finish(&mut self) -> io::Result<()> {
        self.nodes.iter_mut().try_for_each(|node| node.engine.finish())
    }
}
