//! The bare-metal front end: one program, from reset to its end or its first finding.

use warpmesh_engine::{Engine, SignalSink};
use warpmesh_isa::Config;
use warpmesh_isa::map::register;
use warpmesh_simt::{Activity, Cluster, Hart, Site};

use crate::node::{End, Node};
use crate::report::Report;
use crate::system::{Horizon, PROGRESS_CYCLES, System};
use crate::waveform::Waveform;
use crate::window::{Recorder, Window};
use crate::{Error, Finding, FindingKind, Lap, Outcome, Program, Progress, RunOptions};

/// Clusters of cores, each with a matrix unit, and main memory, which run one program.
pub struct Machine {
    pub(crate) system: System,
    pub(crate) program: Program,
    /// What the finding that ended the run is about.
    pub(crate) culprit: Option<Site>,
    /// How the run ended, if it has.
    outcome: Option<Outcome>,
}

impl Machine {
    /// Loads `program` into a machine of one cluster that has just left reset.
    pub fn new(config: &Config, program: &Program, engine: Box<dyn Engine + Send>) -> Result<Self, Error> {
        Self::with_engines(config, program, vec![engine])
    }

    /// [`Self::new`] for any number of clusters, with one of `engines` for each.
    pub fn with_engines(
        config: &Config,
        program: &Program,
        engines: Vec<Box<dyn Engine + Send>>,
    ) -> Result<Self, Error> {
        let (entry, clusters) = (program.entry_point()?, config.clusters);
        if program.is_rv64() && clusters != 1 {
            return Err(Error::Unsupported(format!(
                "an RV64 program runs on one hart, so `clusters` must be 1, not {clusters}"
            )));
        }
        program.check_settings(config)?;
        let system = System::new(config, engines, |index| match program.is_rv64() {
            true => Ok(Box::new(Hart::new(config, entry, program.htif()?, program.stack()))),
            false => Ok(Box::new(Cluster::numbered(config, index, entry).map_err(Error::Unsupported)?)),
        })?;
        let mut machine = Self { system, program: program.clone(), culprit: None, outcome: None };
        machine.load(program)?;
        Ok(machine)
    }

    /// Makes the order of the warps and the delays of their accesses random. The same seed gives the same run.
    pub fn shuffle(&mut self, seed: u64) {
        self.system.shuffle(seed);
    }

    /// Has the cores run each instruction by its plain meaning, which is slower and changes nothing.
    pub fn disable_fast_paths(&mut self) {
        self.system.nodes.iter_mut().for_each(|node| node.cores.disable_fast_paths());
    }

    /// Records the warps and the unit's ports in `window`, and has the engines record the same cycles if they were
    /// asked for a waveform. Each cluster writes a VCD with the one top scope `cluster` to the sink that `open` gives
    /// for its number. [`Self::finish`] completes them.
    pub fn record(&mut self, window: &Window, mut open: impl FnMut(u32) -> SignalSink) {
        for node in &mut self.system.nodes {
            let waveform = Waveform::new(&self.system.config, &self.program, open(node.index));
            node.recorder = Some(Recorder::new(waveform, window.clone(), &mut *node.engine).into());
        }
    }

    /// The next cycle.
    pub fn now(&self) -> u64 {
        self.system.now
    }

    /// Where the threads are and what they are doing. Of a stopped warp, only the last lanes to stop appear.
    pub fn threads(&self) -> Vec<(Site, Activity)> {
        self.system.nodes.iter().flat_map(|node| node.cores.threads()).collect()
    }

    /// Runs the program to its end or its first finding. Fails only if the console or an observer cannot be written.
    /// A machine runs once: a second call only repeats the outcome.
    pub fn run(&mut self, mut options: RunOptions<'_>) -> Result<Outcome, Error> {
        Ok(self.run_until(u64::MAX, &mut options)?.expect("the cycle limit comes first"))
    }

    /// As [`Self::run`], but pauses with no outcome when the cycle `pause` has come, or with several clusters at the
    /// end of that round. Pausing changes no result and no cycle count, and nor does reading main memory meanwhile.
    pub fn run_until(&mut self, pause: u64, options: &mut RunOptions<'_>) -> Result<Option<Outcome>, Error> {
        self.advance(pause, false, options)
    }

    /// Runs until the first cluster's next `MARK_END`, and pauses likewise. Returns nothing if the cycle `pause` or the
    /// end of the run comes first.
    pub fn run_lap(&mut self, pause: u64, options: &mut RunOptions<'_>) -> Result<Option<Lap>, Error> {
        self.advance(pause, true, options)?;
        Ok(self.system.take_lap())
    }

    fn advance(&mut self, pause: u64, in_laps: bool, options: &mut RunOptions<'_>) -> Result<Option<Outcome>, Error> {
        if let [alone] = &mut self.system.nodes[..] {
            alone.cores.journal().ends_interrupt = in_laps;
        }
        let (mut reported, mut is_at_mark) = (self.system.now, false);
        let front_end = |nodes: &mut [Node], now: u64, options: &mut RunOptions<'_>| {
            nodes.iter_mut().try_for_each(|node| options.show_console(node))?;
            is_at_mark = in_laps && nodes[0].cores.journal().has_new_end;
            let is_going = |node: &Node| node.end.is_none() && node.now < options.max_cycles;
            let goes_on = nodes.iter().any(is_going) && !nodes.iter().any(Node::has_failed);
            if now >= reported + PROGRESS_CYCLES || !goes_on {
                reported = nodes.iter().map(|node| node.now).max().unwrap_or(now);
                let macs = nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(node.commands.macs));
                options.show_progress(Progress { cycles: reported, macs });
            }
            let until = options.max_cycles.min(now + PROGRESS_CYCLES);
            Ok((goes_on && !is_at_mark).then_some(Horizon { until, longest_round: PROGRESS_CYCLES }))
        };
        if self.outcome.is_none() && self.system.run(pause, options, front_end)? && !is_at_mark {
            let has_finished = self.system.nodes.iter().all(|node| matches!(node.end, Some(End::Finished)));
            let cycles = self.system.cycles(has_finished);
            let mut outcome = self.system.account(cycles, options)?;
            let System { config, nodes, .. } = &self.system;
            let misuse = |node: &Node| {
                node.commands.misused.as_ref().and_then(|it| Report::new(&self.program, config, node.index).misuse(it))
            };
            outcome.findings.extend(nodes.iter().find_map(misuse));
            outcome.findings.extend(self.explain(outcome.cycles));
            if has_finished && cycles > options.max_cycles {
                let message = format!("the caches were still writing back after {} cycles", options.max_cycles);
                outcome.findings.push(Finding::new(FindingKind::CycleLimit, message));
            }
            self.outcome = Some(outcome);
        }
        Ok(self.outcome.clone())
    }

    /// Completes the waveforms.
    pub fn finish(mut self) -> Result<(), Error> {
        Ok(self.system.finish()?)
    }

    /// The failure that came first, or else the cycle limit if some cluster is still going.
    fn explain(&mut self, cycles: u64) -> Option<Finding> {
        let Self { program, system: System { config, nodes, .. }, culprit, .. } = self;
        let first_going =
            |threads: &[(Site, Activity)]| threads.iter().find(|it| it.1 != Activity::Stopped).map(|it| it.0);
        let all = 0..nodes.len();
        let report = |cluster: usize| Report::new(program, config, cluster as u32);
        let Some(cluster) = all.clone().filter(|&it| nodes[it].has_failed()).min_by_key(|&it| nodes[it].now) else {
            let going: Vec<_> = all.filter(|&it| nodes[it].end.is_none()).collect();
            let first = *going.first()?;
            let threads: Vec<_> = nodes.iter().flat_map(|node| node.cores.threads()).collect();
            *culprit = first_going(&threads);
            let finding = report(first).cycle_limit(cycles, &threads);
            return Some(going.into_iter().fold(finding, |finding, cluster| {
                let [status, busy] = [register::STATUS, register::BUSY].map(|it| nodes[cluster].read_register(it));
                report(cluster).with_unit(finding, status, busy)
            }));
        };

        let (report, node) = (report(cluster), &mut nodes[cluster]);
        if let Some(divergence) = node.engine.divergence() {
            *culprit = divergence.command.and_then(|index| Some(node.commands.numbered(index)?.site));
            return Some(report.divergence(divergence, &node.commands));
        }
        let threads = node.cores.threads();
        let registers = [register::STATUS, register::BUSY, register::ERROR, register::ERROR_INDEX];
        let [status, busy, error, error_index] = registers.map(|offset| node.read_register(offset));
        let Node { end, commands, memory, .. } = node;
        *culprit = match end.as_ref()? {
            End::UnitError => commands.at_fault(error, error_index, memory.first_refusal()).map(|it| it.site),
            End::Fault(fault) => Some(fault.site),
            End::Finished | End::Deadlock => first_going(&threads),
        };
        Some(match end.as_ref()? {
            End::Finished => return None,
            End::UnitError => report.unit_error(error, error_index, commands, memory.first_refusal()),
            End::Fault(fault) => report.with_unit(report.fault(fault), status, busy),
            End::Deadlock => report.with_unit(report.deadlock(&threads), status, busy),
        })
    }
}
