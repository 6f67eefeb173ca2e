//! The machine: its clusters, a run from beginning to end, and how that run is accounted for.

use std::io;

use warpmesh_engine::{Engine, Interconnect};
use warpmesh_isa::Config;
use warpmesh_isa::map::register;
use warpmesh_simt::{Cluster, Hart, Processor};

use crate::node::{End, Node};
use crate::report::Report;
use crate::rounds::{Rounds, Seat};
use crate::{Error, Finding, Outcome, Program, Progress, RunOptions};

/// Cycles between reports of progress.
pub(crate) const PROGRESS_CYCLES: u64 = 4096;

/// Clusters of cores, each with a matrix unit, and main memory, on one clock.
pub struct Machine {
    pub(crate) config: Config,
    program: Program,
    /// Outside a run, the first one holds all of main memory.
    pub(crate) nodes: Vec<Node>,
    first_engine: Box<dyn Engine>,
    other_engines: Vec<Box<dyn Engine + Send>>,
    /// How the run ended, if it has.
    outcome: Option<Outcome>,
}

impl Machine {
    /// Loads `program` into a machine of one cluster that has just left reset.
    pub fn new(config: &Config, program: &Program, engine: Box<dyn Engine>) -> Result<Self, Error> {
        Self::build(config, program, engine, Vec::new())
    }

    /// [`Self::new`] for any number of clusters, with one of `engines` for each.
    pub fn with_engines(
        config: &Config,
        program: &Program,
        mut engines: Vec<Box<dyn Engine + Send>>,
    ) -> Result<Self, Error> {
        if engines.is_empty() {
            return Err(Error::Unsupported("a machine needs an engine".into()));
        }
        Self::build(config, program, engines.remove(0), engines)
    }

    fn build(
        config: &Config,
        program: &Program,
        first_engine: Box<dyn Engine>,
        other_engines: Vec<Box<dyn Engine + Send>>,
    ) -> Result<Self, Error> {
        let (entry, clusters) = (program.entry_point()?, config.clusters);
        if program.is_rv64() && clusters != 1 {
            return Err(Error::Unsupported(format!(
                "an RV64 program runs on one hart, so `clusters` must be 1, not {clusters}"
            )));
        }
        program.check_settings(config)?;
        check_engines(config, 1 + other_engines.len())?;
        let node = |index| {
            let cores: Box<dyn Processor + Send> = if program.is_rv64() {
                Box::new(Hart::new(entry, program.htif()?, program.stack()))
            } else {
                Box::new(Cluster::numbered(config, index, entry).map_err(Error::Unsupported)?)
            };
            Ok(Node::new(config, cores))
        };
        let nodes = (0..clusters).map(node).collect::<Result<_, Error>>()?;
        let mut machine = Self {
            config: config.clone(),
            program: program.clone(),
            nodes,
            first_engine,
            other_engines,
            outcome: None,
        };
        machine.load(program)?;
        Ok(machine)
    }

    /// Makes the order of the warps and the delays of their accesses random. The same seed gives the same run.
    pub fn shuffle(&mut self, seed: u64) {
        shuffle(&mut self.nodes, seed);
    }

    /// Runs the program to its end or its first finding. Fails only if the console or an observer cannot be written.
    /// A machine runs once: a second call only repeats the outcome.
    pub fn run(&mut self, mut options: RunOptions<'_>) -> Result<Outcome, Error> {
        if let Some(outcome) = &self.outcome {
            return Ok(outcome.clone());
        }
        self.nodes.iter_mut().for_each(|node| options.audience.subscribe(node.cores.journal()));
        let outcome = if self.nodes.len() == 1 {
            self.run_alone(&mut options).and_then(|()| self.conclude(&mut options))?
        } else {
            let memory = std::mem::take(&mut self.nodes[0].memory);
            let mut interconnect = Interconnect::new(memory, self.config.dram_bytes_per_cycle);
            let outcome = self.run_together(&mut interconnect, &mut options).and_then(|()| self.conclude(&mut options));
            self.nodes.iter_mut().for_each(|node| node.memory = Default::default());
            self.nodes[0].memory = interconnect.into_memory();
            outcome?
        };
        Ok(self.outcome.insert(outcome).clone())
    }

    /// Lets the engines complete their waveforms.
    pub fn finish(mut self) -> Result<(), Error> {
        Ok((0..self.nodes.len()).try_for_each(|cluster| self.seat(cluster).engine.finish())?)
    }

    pub(crate) fn seat(&mut self, cluster: usize) -> Seat<'_, dyn Engine + 'static> {
        let engine: &mut (dyn Engine + 'static) = match cluster {
            0 => &mut *self.first_engine,
            _ => &mut *self.other_engines[cluster - 1],
        };
        Seat { node: &mut self.nodes[cluster], engine }
    }

    fn run_alone(&mut self, options: &mut RunOptions<'_>) -> io::Result<()> {
        let Seat { node, engine } = self.seat(0);
        while node.end.is_none() && node.now < options.max_cycles {
            node.run_until(engine, options.max_cycles.min(node.now + PROGRESS_CYCLES), &mut options.audience)?;
            options.show_console(node)?;
            options.show_progress(Progress { cycles: node.now, macs: node.commands.macs() });
        }
        Ok(())
    }

    fn run_together(&mut self, interconnect: &mut Interconnect, options: &mut RunOptions<'_>) -> io::Result<()> {
        let (node, others) = self.nodes.split_first_mut().expect("there are several");
        let first = Seat { node, engine: &mut *self.first_engine };
        let others = others.iter_mut().zip(&mut self.other_engines).map(|(node, it)| Seat { node, engine: &mut **it });
        let mut rounds = Rounds::new(&self.config, first, others.collect());
        std::thread::scope(move |scope| {
            rounds.hire(scope, if options.audience.is_empty() { options.threads } else { 1 });
            let mut reported = 0;
            while rounds.nodes().any(|node| node.end.is_none() && node.now < options.max_cycles)
                && !rounds.nodes().any(|node| node.has_failed())
            {
                rounds.begin(interconnect);
                rounds.play(interconnect, options.max_cycles, &mut options.audience)?;
                let mut progress = Progress::default();
                for node in rounds.nodes() {
                    options.show_console(node)?;
                    progress.cycles = progress.cycles.max(node.now);
                    progress.macs = progress.macs.saturating_add(node.commands.macs());
                }
                if progress.cycles >= reported + PROGRESS_CYCLES {
                    reported = progress.cycles;
                    options.show_progress(progress);
                }
            }
            // The workers end with their channels.
            drop(rounds);
            Ok(())
        })
    }

    fn conclude(&mut self, options: &mut RunOptions<'_>) -> io::Result<Outcome> {
        let mut outcome = account(&mut self.nodes, options)?;
        outcome.findings.extend(self.explain(outcome.cycles));
        Ok(outcome)
    }

    /// The failure that came first, or else the cycle limit if some cluster is still going.
    fn explain(&mut self, cycles: u64) -> Option<Finding> {
        let (program, config, all) = (self.program.clone(), self.config.clone(), 0..self.nodes.len());
        let report = |cluster: usize| Report::new(&program, &config, cluster as u32);
        let Some(cluster) = all.clone().filter(|&it| self.nodes[it].has_failed()).min_by_key(|&it| self.nodes[it].now)
        else {
            let going: Vec<_> = all.filter(|&it| self.nodes[it].end.is_none()).collect();
            let first = *going.first()?;
            let threads: Vec<_> = self.nodes.iter().flat_map(|node| node.cores.threads()).collect();
            let finding = report(first).cycle_limit(cycles, &threads);
            return Some(going.into_iter().fold(finding, |finding, cluster| {
                let [status, busy] = [register::STATUS, register::BUSY].map(|it| self.seat(cluster).read_register(it));
                report(cluster).with_unit(finding, status, busy)
            }));
        };

        let (report, mut seat) = (report(cluster), self.seat(cluster));
        if let Some(divergence) = seat.engine.divergence() {
            return Some(report.divergence(divergence, &seat.node.commands));
        }
        let threads = seat.node.cores.threads();
        let registers = [register::STATUS, register::BUSY, register::ERROR, register::ERROR_INDEX];
        let [status, busy, error, error_index] = registers.map(|offset| seat.read_register(offset));
        let Node { end, commands, memory, .. } = seat.node;
        Some(match end.as_ref()? {
            End::Finished => return None,
            End::UnitError => report.unit_error(error, error_index, commands, memory.first_refusal()),
            End::Fault(fault) => report.with_unit(report.fault(fault), status, busy),
            End::Deadlock => report.with_unit(report.deadlock(&threads), status, busy),
        })
    }
}

pub(crate) fn check_engines(config: &Config, engines: usize) -> Result<(), Error> {
    if engines != config.clusters as usize {
        return Err(Error::Unsupported(format!("{} clusters need as many engines, not {engines}", config.clusters)));
    }
    Ok(())
}

pub(crate) fn shuffle(nodes: &mut [Node], seed: u64) {
    nodes.iter_mut().zip(0u64..).for_each(|(node, cluster)| node.cores.shuffle(seed ^ cluster.reverse_bits()));
}

/// The outcome of the cycles so far, but for its findings.
pub(crate) fn account(nodes: &mut [Node], options: &mut RunOptions<'_>) -> io::Result<Outcome> {
    let cycles = nodes.iter().map(|node| node.now).max().unwrap_or(0);
    let mut outcome = Outcome { cycles, ..Outcome::default() };
    let (mut begins, mut ends) = (Vec::new(), Vec::new());
    for (node, cluster) in nodes.iter_mut().zip(0..) {
        node.cores.journal().flush_lines();
        options.show_console(node)?;
        options.audience.enter(cluster);
        outcome.clusters.push(node.profile(cycles, &mut options.audience)?);
        outcome.macs = outcome.macs.saturating_add(node.commands.macs());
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
