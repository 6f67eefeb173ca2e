//! Joins engines to a machine and runs a job on it.

mod computed;

use std::cell::RefCell;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::time::Instant;

use warpmesh_cosim::{Builder, Rtl};
use warpmesh_engine::Engine;
use warpmesh_isa::Config;
use warpmesh_lockstep::Lockstep;
use warpmesh_machine::{Lap, Machine, Observer, Outcome, Progress, RunOptions, Waveform};

use crate::error::{Result, ensure};
use crate::profile::{Recorder, Timeline};
use crate::{EnergyTable, EngineKind, Job, Monitor, Recording, Report, Stage, Trace};

/// A machine's description, from which each run starts afresh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulator {
    /// The machine.
    pub config: Config,
    /// What serves as its matrix unit.
    pub engine: EngineKind,
    /// A run that is still going after this many cycles ends with a finding.
    pub max_cycles: u64,
    /// The waveform to record, if any.
    pub trace: Option<Trace>,
    /// Whether every write of the RTL is checked against the reference model. The model engine refuses this.
    pub lockstep: bool,
    /// Whether races, stray accesses and uninitialised reads are looked for. They do not end the run.
    pub check: bool,
    /// Whether a [`Timeline`] is recorded.
    pub timeline: bool,
    /// A seed that makes the order of the warps and the delays of memory random.
    pub shuffle: Option<u64>,
    /// The most host threads that the clusters may use; by default, as many as the host has. No result depends on it.
    pub threads: Option<NonZeroUsize>,
    /// The prices from which energy is estimated.
    pub energy: EnergyTable,
}

/// What a run leaves, whether or not it succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its figures and findings.
    pub report: Report,
    /// The bytes of each of [`Job::saves`], if the run succeeded.
    pub saved: Vec<Vec<u8>>,
    /// Its waveform, if the simulator has a [`Trace`].
    pub recording: Option<Recording>,
    /// Its timeline, if [`Simulator::timeline`] is set.
    pub timeline: Option<Timeline>,
    /// Each of the job's laps that was completed, with its bytes.
    pub(crate) laps: Laps,
}

type Laps = Vec<(Lap, Vec<u8>)>;

impl Simulator {
    /// The cycle limit unless another is set.
    pub const DEFAULT_MAX_CYCLES: u64 = 10_000_000_000;

    /// A simulator that records no waveform.
    pub fn new(config: Config, engine: EngineKind) -> Self {
        Self {
            config,
            engine,
            max_cycles: Self::DEFAULT_MAX_CYCLES,
            trace: None,
            lockstep: false,
            check: false,
            timeline: false,
            shuffle: None,
            threads: None,
            energy: EnergyTable::default(),
        }
    }

    /// Runs `job` to its end or its first finding.
    pub fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Result<Run> {
        self.run_with(job, None, monitor)
    }

    /// Like [`Self::run`], and tells `observer` what happens. That changes no cycle.
    pub fn observe(&self, job: &Job, observer: &mut dyn Observer, monitor: &mut dyn Monitor) -> Result<Run> {
        self.run_with(job, Some(observer), monitor)
    }

    fn run_with(&self, job: &Job, observer: Option<&mut dyn Observer>, monitor: &mut dyn Monitor) -> Result<Run> {
        self.config.check()?;
        for region in &job.saves {
            Machine::check_readable(&self.config, region.address, region.bytes.into())?;
        }
        let mut recording = Recording::default();
        let mut machine =
            Machine::with_engines(&self.config, &job.program, self.start_engines(&mut recording, monitor)?)?;
        if let Some(seed) = self.shuffle {
            machine.shuffle(seed);
        }
        for (index, (address, bytes)) in job.loads.iter().enumerate() {
            machine.write(*address, bytes)?;
            if let Some(computed) = job.computed.as_ref().filter(|it| it.pattern == index) {
                machine.watch(computed.region.address, computed.region.bytes)?;
            }
        }

        let mut recorder = self.timeline.then(|| Recorder::new(&self.config, job.program.is_rv64()));
        let mut checker = self.check.then(|| job.checker(&self.config));
        let start = Instant::now();
        let observers = recorder.iter_mut().map(|it| it as &mut dyn Observer);
        let observers =
            observers.chain(checker.iter_mut().map(|it| it as _)).chain(observer.map(|it| it as _)).collect();
        let (mut outcome, laps) = self.simulate(&mut machine, job, observers, &mut recording, monitor)?;
        if let Some(checker) = checker {
            checker.finish(&mut outcome);
        }
        let mut report = Report::new(&self.config, self.engine, &self.energy, outcome, start.elapsed());
        if let Some(computed) = job.computed.as_ref().filter(|_| report.is_success()) {
            monitor.progress(Stage::Checking);
            report.findings.extend(computed.judge(self, job, &mut machine, report.cycles)?);
        }

        let saves = job.saves.iter().filter(|_| report.is_success());
        let saved = saves.map(|region| region.read(&mut machine)).collect::<Result<_>>()?;
        machine.finish()?;
        let timeline = recorder.map(|it| it.finish(&report));
        Ok(Run { report, saved, recording: self.trace.is_some().then(|| recording.complete()), timeline, laps })
    }

    /// One for each cluster.
    pub(crate) fn start_engines(
        &self,
        recording: &mut Recording,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<Box<dyn Engine + Send>>> {
        let (clusters, most) = (0..self.config.clusters, warpmesh_check::Checker::most_clusters(&self.config));
        ensure!(
            !self.check || clusters.end <= most,
            Options,
            "with scratchpads of {} KiB, at most {most} clusters can be checked",
            self.config.scratchpad_kib
        );
        if self.engine == EngineKind::Model {
            ensure!(!self.lockstep, Options, "lockstep checks the RTL against the model, so it needs the `rtl` engine");
            return Ok(clusters.map(|_| Box::new(warpmesh_model::Model::new(&self.config)) as _).collect());
        }
        let (design, builder) = (
            warpmesh_unit::export(&self.config),
            Builder::default().traced(self.trace.is_some()).probed(self.lockstep),
        );
        let library = builder.build_with_progress(&design, &mut |step| monitor.progress(Stage::Building(step)))?;
        let mut stall_seeds = self.shuffle.map(fastrand::Rng::with_seed);
        let start = |_| -> Result<Box<dyn Engine + Send>> {
            let mut options = warpmesh_cosim::Options::default();
            options.waveform = self.trace.as_ref().map(|trace| recording.add_unit(trace)).transpose()?;
            options.stalls = stall_seeds.as_mut().map(|seeds| seeds.u64(..));
            if self.lockstep {
                return Ok(Box::new(Lockstep::start(&library, &self.config, &options)?));
            }
            Ok(Box::new(Rtl::start(&library, &self.config, &options)?))
        };
        clusters.map(start).collect()
    }

    fn simulate(
        &self,
        machine: &mut Machine,
        job: &Job,
        observers: Vec<&mut dyn Observer>,
        recording: &mut Recording,
        monitor: &mut dyn Monitor,
    ) -> Result<(Outcome, Laps)> {
        let monitor = RefCell::new(monitor);
        let mut console = Console(&monitor);
        let mut progress = |Progress { cycles, macs, .. }| {
            let done = job.macs.map(|all| (macs as f64 / all as f64).min(1.0));
            monitor.borrow_mut().progress(Stage::Simulating { cycles, done });
        };
        let mut waveforms = Vec::new();
        if let Some(trace) = &self.trace {
            for cluster in 0..self.config.clusters {
                let part = BufWriter::new(recording.add_part(trace)?);
                let waveform = Waveform::of_cluster(cluster, part, &self.config, &job.program, trace.window.clone());
                waveforms.push(waveform?);
            }
        }

        progress(Progress::default());
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let options =
            RunOptions::new(&mut console).max_cycles(self.max_cycles).threads(threads).progress(&mut progress);
        let options = observers.into_iter().fold(options, |options, it| options.observer(it));
        let mut options = waveforms.iter_mut().fold(options, |options, it| options.observer(it));
        let mut laps = Vec::new();
        for region in &job.laps {
            let Some(lap) = machine.run_lap(&mut options)? else { break };
            laps.push((lap, region.read(machine)?));
        }
        let outcome = machine.run(options)?;
        waveforms.into_iter().try_for_each(Waveform::finish)?;
        Ok((outcome, laps))
    }
}

struct Console<'a, 'b>(&'a RefCell<&'b mut dyn Monitor>);

impl Write for Console<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().console(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
