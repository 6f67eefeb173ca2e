//! Joins engines to a machine and runs a job on it.

mod computed;
mod driver;

use std::cell::RefCell;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use warpmesh_cosim::{Builder, Rtl};
use warpmesh_engine::Engine;
use warpmesh_gdb::{Debuggee, Ending};
use warpmesh_hdl::Design;
use warpmesh_isa::Config;
use warpmesh_lockstep::Lockstep;
use warpmesh_machine::{Finding, Machine, Observer, Outcome, Progress, RunOptions, Site};

use self::driver::{Console, Driver, Laps};
use crate::error::{Result, ensure};
use crate::profile::{LineProfile, Profiler, Recorder, Timeline};
use crate::trace::Tracer;
use crate::{EnergyTable, EngineKind, Error, Job, Monitor, Recording, Report, Stage, Stop, Trace, Window};

/// Cycles between looks at [`Simulator::stop`].
const STOP_CYCLES: u64 = 1 << 14;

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
    /// Whether a [`LineProfile`] is recorded.
    pub profile: bool,
    /// A port of the loopback address on which each run waits for GDB. With 0, the monitor is told of a free one.
    pub gdb: Option<u16>,
    /// A seed that makes the order of the warps and the delays of memory random.
    pub shuffle: Option<u64>,
    /// The most host threads that a run may use; by default, as many as the host has. No result depends on it.
    pub threads: Option<NonZeroUsize>,
    /// The prices from which energy is estimated.
    pub energy: EnergyTable,
    /// What another thread may set, to end a run within a few thousand cycles.
    pub stop: Option<Stop>,
}

/// What a run leaves, whether or not it succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its figures and findings.
    pub report: Report,
    /// The bytes of each of [`Job::saves`], if the run succeeded.
    pub saved: Vec<Vec<u8>>,
    /// What its waveform's file holds, if the simulator has a [`Trace`]; or why that file is of no use.
    pub recording: Option<io::Result<Recording>>,
    /// Its timeline, if [`Simulator::timeline`] is set.
    pub timeline: Option<Timeline>,
    /// Its profile by line, if [`Simulator::profile`] is set.
    pub profile: Option<LineProfile>,
    /// Each of the job's laps that was completed, with its bytes.
    pub(crate) laps: Laps,
}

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
            profile: false,
            gdb: None,
            shuffle: None,
            threads: None,
            energy: EnergyTable::default(),
            stop: None,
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
        let listen =
            |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|source| Error::Listen { port, source });
        let (listener, design) = (self.gdb.map(listen).transpose()?, self.design());
        let trace = |it| Tracer::start(it, &self.config, Some(&job.program), design.as_ref().map(|it| &it.hints));
        let tracer = self.trace.as_ref().map(trace).transpose()?;
        let engines = self.engines(design.as_ref(), tracer.as_ref(), monitor)?;
        let mut machine = Machine::with_engines(&self.config, &job.program, engines)?;
        if let Some((trace, tracer)) = self.trace.as_ref().zip(tracer.as_ref()) {
            machine.record(&trace.window, |cluster| tracer.cores(cluster));
        }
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
        let mut profiler = self.profile.then(|| Profiler::new(&self.config, Some(&job.program)));
        let (sender, findings) = mpsc::channel();
        checker.iter_mut().for_each(|checker| checker.tell(sender.clone()));
        let start = Instant::now();
        let observers = recorder.iter_mut().map(|it| it as &mut dyn Observer);
        let observers = observers.chain(profiler.iter_mut().map(|it| it as _));
        let observers =
            observers.chain(checker.iter_mut().map(|it| it as _)).chain(observer.map(|it| it as _)).collect();
        let (mut outcome, laps) = self.simulate(&mut machine, job, observers, listener, findings, monitor)?;
        if let Some(checker) = checker {
            checker.finish(&mut outcome);
        }
        let mut report = Report::new(&self.config, self.engine, &self.energy, outcome, start.elapsed());
        if let Some(computed) = job.computed.as_ref().filter(|_| report.is_success()) {
            monitor.progress(Stage::Checking);
            report.findings.extend(computed.judge(self, job, &mut machine, report.cycles)?);
        }

        let saves = job.saves.iter().filter(|_| report.is_success());
        let saved = saves.map(|region| region.read(&mut machine)).collect::<Result<_, _>>()?;
        machine.finish()?;
        let timeline = recorder.map(|it| it.finish(&report));
        let (recording, profile) = (tracer.map(Tracer::finish), profiler.map(Profiler::finish));
        Ok(Run { report, saved, recording, timeline, profile, laps })
    }

    /// The hardware, if the engine needs it.
    fn design(&self) -> Option<Design> {
        (self.engine == EngineKind::Rtl).then(|| warpmesh_unit::export(&self.config))
    }

    fn host_threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// One for each cluster, with no waveform.
    pub(crate) fn start_engines(&self, monitor: &mut dyn Monitor) -> Result<Vec<Box<dyn Engine + Send>>> {
        self.engines(self.design().as_ref(), None, monitor)
    }

    fn engines(
        &self,
        design: Option<&Design>,
        tracer: Option<&Tracer>,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<Box<dyn Engine + Send>>> {
        let (clusters, most) = (0..self.config.clusters, warpmesh_check::Checker::most_clusters(&self.config));
        ensure!(
            !self.check || clusters.end <= most,
            Options,
            "with scratchpads of {} KiB, at most {most} clusters can be checked",
            self.config.scratchpad_kib
        );
        let Some(design) = design else {
            ensure!(!self.lockstep, Options, "lockstep checks the RTL against the model, so it needs the `rtl` engine");
            return Ok(clusters.map(|_| Box::new(warpmesh_model::Model::new(&self.config)) as _).collect());
        };
        let waveform = |cluster| tracer.and_then(|it| it.unit(cluster));
        let counts_jobs =
            self.gdb.is_some() || self.trace.as_ref().is_some_and(|it| matches!(it.window, Window::Commands(_)));
        // One traced model serves every window.
        let is_probed = self.lockstep || counts_jobs || waveform(0).is_some();
        let builder = Builder::default().traced(waveform(0).as_ref()).probed(is_probed);
        let library = builder.build_with_progress(design, &mut |step| monitor.progress(Stage::Building(step)))?;
        let mut stall_seeds = self.shuffle.map(fastrand::Rng::with_seed);
        let start = |cluster| -> Result<Box<dyn Engine + Send>> {
            let mut options = warpmesh_cosim::Options::default();
            (options.waveform, options.counts_jobs) = (waveform(cluster), counts_jobs);
            options.second_thread = self.host_threads() >= 2 * self.config.clusters as usize;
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
        gdb: Option<TcpListener>,
        findings: Receiver<(Site, Finding)>,
        monitor: &mut dyn Monitor,
    ) -> Result<(Outcome, Laps)> {
        let monitor = RefCell::new(monitor);
        let mut console = Console(&monitor);
        let mut progress = |Progress { cycles, macs, .. }| {
            let done = job.macs.map(|all| (macs as f64 / all as f64).min(1.0));
            monitor.borrow_mut().progress(Stage::Simulating { cycles, done });
        };
        progress(Progress::default());
        let options = RunOptions::new(&mut console).max_cycles(self.max_cycles).threads(self.host_threads());
        let options = observers.into_iter().fold(options.progress(&mut progress), |options, it| options.observer(it));
        let mut driver = Driver { machine, options, job, laps: Laps::new(), monitor: &monitor, findings };
        // The reference would not know of what GDB wrote.
        let ending = gdb.map(|listener| warpmesh_gdb::serve(&listener, &mut driver, !self.lockstep)).transpose()?;
        if ending == Some(Ending::Killed) {
            driver.note("GDB has ended the run");
            driver.options = driver.options.max_cycles(driver.machine.now());
        }
        let mut pause = driver.machine.now();
        loop {
            self.stop.iter().try_for_each(Stop::check)?;
            pause = if self.stop.is_some() { pause.saturating_add(STOP_CYCLES) } else { u64::MAX };
            if let Some(outcome) = driver.run_until(pause)? {
                return Ok((outcome, driver.laps));
            }
        }
    }
}
