//! An OpenCL platform whose devices are a simulator's machine.

use std::cell::RefCell;
use std::io;
use std::os::fd::BorrowedFd;
use std::process::Command;
use std::time::{Duration, Instant};

use warpmesh_check::Checker;
pub use warpmesh_machine::Link;
use warpmesh_machine::{Board, Outcome, Pause, Progress, RunOptions};
use warpmesh_opencl::Runner;
pub use warpmesh_opencl::{Compiler, KernelRun};

use crate::error::{Result, ensure};
use crate::profile::{LineProfile, Profiler, Recorder, Timeline};
use crate::{Monitor, Report, Run, Simulator, Stage};

/// What a platform has besides its machine.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many such machines, from 1 to 8.
    pub devices: usize,
    /// What joins their I/O channels.
    pub link: Link,
    /// How long kernels may all be blocked, while the host waits for them and makes no other call, before that is a
    /// deadlock.
    pub deadlock_after: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { devices: 1, link: Link::default(), deadlock_after: Duration::from_secs(2) }
    }
}

/// The compiler of the platform's programs, which keeps its files in the user's cache.
pub fn compiler(monitor: &mut dyn Monitor) -> Result<Compiler> {
    let announce =
        &mut || monitor.note("compiling OpenCL's built-in functions; later runs will find them in the cache");
    Ok(Compiler::new(&warpmesh_tools::Cache::of_user()?, announce)?)
}

/// Builds a small kernel, runs it on the simulator's machine, and checks its result.
pub fn try_kernel(simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<()> {
    let engines = simulator.start_engines(monitor)?;
    let board = Board::new(&simulator.config, vec![engines], Link::default())?;
    Ok(compiler(monitor)?.try_kernel(&simulator.config, board)?)
}

/// A platform that host programs can be started on.
pub struct Platform {
    server: warpmesh_opencl::Platform,
    observers: Observers,
}

/// What observes the devices.
struct Observers {
    simulator: Simulator,
    devices: Vec<(Option<Recorder>, Option<Checker<'static>>, Option<Profiler>)>,
    time: Duration,
}

struct ObservedRunner<'a> {
    observers: &'a mut Observers,
    monitor: &'a mut dyn Monitor,
}

impl Platform {
    /// Builds what is not in the cache, and starts the devices. The simulator's cycle limit holds for each kernel.
    pub fn start(simulator: &Simulator, options: Options, monitor: &mut dyn Monitor) -> Result<Self> {
        let (config, most) = (&simulator.config, warpmesh_opencl::Platform::MOST_DEVICES);
        config.check()?;
        let count = options.devices;
        ensure!((1..=most).contains(&count), Options, "there must be from 1 to {most} devices, not {count}");
        ensure!(simulator.trace.is_none(), Options, "an OpenCL platform cannot record a waveform");
        ensure!(simulator.gdb.is_none(), Options, "an OpenCL platform cannot serve GDB");
        let compiler = compiler(monitor)?;
        let engines = (0..count).map(|_| simulator.start_engines(monitor));
        let mut board = Board::new(config, engines.collect::<Result<_>>()?, options.link)?;
        for (device, seed) in (0..count).zip(simulator.shuffle.iter().cycle()) {
            board.device(device).shuffle(seed.wrapping_add(device as u64));
        }
        let mut server = warpmesh_opencl::Platform::new(config, board, count, compiler)?;
        server.deadlock_after = options.deadlock_after;
        monitor.progress(Stage::Idle);

        let recorder = || simulator.timeline.then(|| Recorder::new(config, false));
        let checker = || simulator.check.then(|| Checker::for_launches(config));
        let profiler = || simulator.profile.then(|| Profiler::new(config, None));
        let devices = (0..count).map(|_| (recorder(), checker(), profiler())).collect();
        Ok(Self { server, observers: Observers { simulator: simulator.clone(), devices, time: Duration::ZERO } })
    }

    /// Makes this the only platform of a program that is yet to start, and of those that it starts.
    pub fn offer_to(&self, command: &mut Command) {
        for (name, value) in self.server.environment() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    /// Serves host programs until `wakeup` can be read.
    pub fn serve(&mut self, wakeup: BorrowedFd, monitor: &mut dyn Monitor) -> Result<()> {
        Ok(self.server.serve(wakeup, &mut ObservedRunner { observers: &mut self.observers, monitor })?)
    }

    /// Fails every command that has not ended, so that a host program that waits can attend to a signal.
    pub fn interrupt(&mut self) {
        self.server.interrupt();
    }

    /// Stops the devices, and accounts for all that they did. `exit_status` is the host program's.
    pub fn finish(mut self, exit_status: i32, monitor: &mut dyn Monitor) -> Result<Run> {
        let mut runner = ObservedRunner { observers: &mut self.observers, monitor };
        let (mut board, kernels) = self.server.finish(&mut runner);
        let outcomes = runner.with_options(|options| board.conclude(options))?;
        board.finish()?;

        let (mut all, mut recorders, mut profiles) = (Outcome::default(), Vec::new(), Vec::new());
        for (mut outcome, (recorder, checker, profiler)) in outcomes.into_iter().zip(self.observers.devices) {
            if let Some(checker) = checker {
                checker.finish(&mut outcome);
            }
            // The clock runs only while some device has a kernel.
            (all.cycles, all.kernel_cycles, all.exit_status) = (outcome.cycles, outcome.cycles, exit_status);
            all.thread_instructions += outcome.thread_instructions;
            all.clusters.extend(outcome.clusters);
            all.findings.extend(outcome.findings);
            recorders.extend(recorder);
            profiles.extend(profiler.map(Profiler::finish));
        }
        let Simulator { config, engine, energy, .. } = &self.observers.simulator;
        let mut report = Report::new(config, *engine, energy, all, self.observers.time);
        report.kernels = Some(kernels);
        let timeline = recorders.into_iter().map(|it| it.finish(&report)).reduce(Timeline::beside);
        let profile = profiles.into_iter().reduce(LineProfile::beside);
        Ok(Run { report, saved: Vec::new(), recording: None, timeline, profile, laps: Vec::new() })
    }
}

impl ObservedRunner<'_> {
    fn with_options<T>(&mut self, action: impl FnOnce(&mut [RunOptions]) -> T) -> T {
        let (Observers { simulator, devices, time }, monitor) =
            (&mut *self.observers, &RefCell::new(&mut *self.monitor));
        let progress =
            |Progress { cycles, .. }| monitor.borrow_mut().progress(Stage::Simulating { cycles, done: None });
        let mut ends = vec![(io::sink(), progress); devices.len()];
        let mut all = Vec::new();
        for ((recorder, checker, profiler), (console, progress)) in devices.iter_mut().zip(&mut ends) {
            let options = RunOptions::new(console).max_cycles(simulator.max_cycles).progress(progress);
            let options = recorder.iter_mut().fold(options, |options, it| options.observer(it));
            let options = profiler.iter_mut().fold(options, |options, it| options.observer(it));
            all.push(checker.iter_mut().fold(options, |options, it| options.observer(it)));
        }
        let start = Instant::now();
        let result = action(&mut all);
        *time += start.elapsed();
        result
    }
}

impl Runner for ObservedRunner<'_> {
    fn run(&mut self, board: &mut Board, until: u64) -> Result<Pause, warpmesh_machine::Error> {
        self.with_options(|options| board.run(until, options))
    }

    fn idle(&mut self) {
        self.monitor.progress(Stage::Idle);
    }

    fn note(&mut self, text: &str) {
        self.monitor.note(text);
    }
}
