//! Random command streams on the RTL, in lockstep with the reference model.

use std::io;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use serde::Serialize;
use warpmesh_cosim::{Builder, Library, Options, Waveform};
use warpmesh_hdl::Design;
use warpmesh_isa::Config;
use warpmesh_regress::{Coverage, Failure, Outcome, Stream, check, numbered, shrink, validate};

use crate::error::bail;
use crate::trace::Tracer;
use crate::{EngineKind, Finding, FindingKind, Monitor, Recording, Result, Stage, Trace, Window};

/// What a regression found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RegressionReport {
    /// The version of this layout.
    pub format: u32,
    /// The resolved configuration.
    pub config: Config,
    /// What was under test.
    pub engine: EngineKind,
    /// Streams that ran on both engines, a failing one included.
    pub streams: u64,
    /// The commands and CISC words in them.
    pub commands: u64,
    /// Cycles that the RTL took over the streams that passed, without filling and reading back its memories.
    pub cycles: u64,
    /// The same, since a stream marks no kernel.
    pub kernel_cycles: u64,
    /// The multiply-adds that those streams asked for.
    pub macs: u64,
    /// `macs` over what the array could do in `cycles`, from 0 to 1.
    pub utilization: f64,
    /// Always 0, since no core runs.
    pub thread_instructions: u64,
    /// Time spent simulating, without builds.
    pub host_seconds: f64,
    /// What the streams that passed have exercised.
    pub coverage: CoverageReport,
    /// The failure, if there is one.
    pub findings: Vec<Finding>,
    /// The stream that failed, cut down to what it takes.
    #[serde(skip)]
    pub failing: Option<Stream>,
}

/// Functional coverage: commands × flags × hazards, and the other events that the configuration allows.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CoverageReport {
    /// How many bins there are.
    pub bins: usize,
    /// The names of those that no stream hit.
    pub empty: Vec<String>,
}

/// The results so far.
struct Tally {
    config: Config,
    start: Instant,
    streams: u64,
    commands: u64,
    cycles: u64,
    macs: u64,
    coverage: Coverage,
}

impl Tally {
    fn new(config: &Config) -> Self {
        let (config, coverage) = (config.clone(), Coverage::new(config));
        Self { config, start: Instant::now(), streams: 0, commands: 0, cycles: 0, macs: 0, coverage }
    }

    /// Counts a stream, and gives it back if it failed.
    fn add(&mut self, stream: Stream, result: Result<Outcome, Failure>) -> Option<(Stream, Failure)> {
        self.streams += 1;
        self.commands += stream.commands() as u64;
        if let Ok(outcome) = &result {
            self.cycles += outcome.cycles;
            self.macs += outcome.macs;
            self.coverage.add(outcome);
        }
        result.err().map(|failure| (stream, failure))
    }

    fn report(self, failed: Option<(Stream, Failure)>) -> RegressionReport {
        let Self { config, start, streams, commands, cycles, macs, coverage } = self;
        let utilization = macs as f64 / (u64::from(config.dim.pow(2)) * cycles.max(1)) as f64;
        let empty = coverage.bins().filter(|&(_, hits)| hits == 0).map(|(name, _)| name.to_string()).collect();
        let message = |(stream, failure): &(Stream, Failure)| format!("seed {}: {failure}", stream.data.seed);
        RegressionReport {
            format: 1,
            config,
            engine: EngineKind::Rtl,
            streams,
            commands,
            cycles,
            kernel_cycles: cycles,
            macs,
            utilization,
            thread_instructions: 0,
            host_seconds: start.elapsed().as_secs_f64(),
            coverage: CoverageReport { bins: coverage.bins().len(), empty },
            findings: failed.iter().map(|it| Finding::new(FindingKind::Mismatch, message(it))).collect(),
            failing: failed.map(|(stream, _)| stream),
        }
    }
}

/// Runs the streams with seeds `seed`, `seed + 1` and so on, on all host cores, until `count` have passed or one fails.
/// The result does not depend on the number of cores: of several failures, the first in that order is kept.
pub fn regress(config: &Config, seed: u64, count: u64, monitor: &mut dyn Monitor) -> Result<RegressionReport> {
    let library = build(&design(config)?, None, monitor)?;
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let work = |results: mpsc::Sender<_>| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| number < end.load(Ordering::Relaxed)) {
            let stream = numbered(config, seed.wrapping_add(number));
            let result = check(&library, &stream, Options::default());
            if !matches!(result, Ok(Ok(_))) {
                end.fetch_min(number, Ordering::Relaxed);
            }
            if results.send((number, stream, result)).is_err() {
                return;
            }
        }
    };

    let mut tally = Tally::new(config);
    let failed = std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; std::thread::available_parallelism().map_or(1, NonZero::get)] {
            scope.spawn(|| work(sender));
        }
        let mut early = std::collections::BTreeMap::new();
        for (number, stream, result) in results {
            early.insert(number, (stream, result));
            while let Some((stream, result)) = early.remove(&tally.streams) {
                if let Some(failed) = tally.add(stream, result?) {
                    return Ok(Some(failed));
                }
                monitor.progress(Stage::Regressing { done: tally.streams, count });
            }
        }
        Result::<_>::Ok(None)
    })?;

    let shrunk = failed.map(|(stream, failure)| {
        monitor.progress(Stage::Shrinking);
        let failure_of = |stream: &Stream| check(&library, stream, Options::default()).ok()?.err();
        let shrunk = shrink(&stream, |candidate| failure_of(candidate).is_some());
        let failure = failure_of(&shrunk).unwrap_or(failure);
        (shrunk, failure)
    });
    Ok(tally.report(shrunk))
}

/// Runs one stream, on the configuration and with the stalls that it was saved with. The window of a `trace` must be
/// one of cycles.
pub fn replay(
    stream: &Stream,
    trace: Option<&Trace>,
    monitor: &mut dyn Monitor,
) -> Result<(RegressionReport, Option<io::Result<Recording>>)> {
    // A stream that is not a correct program says nothing about the hardware, and needs none built.
    validate(stream)?;
    let design = design(&stream.config)?;
    let mut config = stream.config.clone();
    config.clusters = 1;
    let tracer = trace.map(|trace| Tracer::start(trace, &config, None, Some(&design.hints))).transpose()?;
    let mut options = Options::default();
    options.waveform = tracer.as_ref().and_then(|it| it.unit(0));
    if let Some((waveform, trace)) = options.waveform.as_mut().zip(trace) {
        let Window::Cycles(cycles) = &trace.window else {
            bail!(Options, "a stream's waveform is chosen by its cycles")
        };
        waveform.cycles = cycles.clone();
    }
    let library = build(&design, options.waveform.as_ref(), monitor)?;

    let mut tally = Tally::new(&stream.config);
    let failed = tally.add(stream.clone(), check(&library, stream, options)?);
    Ok((tally.report(failed), tracer.map(Tracer::finish)))
}

fn design(config: &Config) -> Result<Design> {
    config.check()?;
    Ok(warpmesh_unit::export(config))
}

fn build(design: &Design, waveform: Option<&Waveform>, monitor: &mut dyn Monitor) -> Result<Library> {
    let builder = Builder::default().traced(waveform).probed(true);
    Ok(builder.build_with_progress(design, &mut |step| monitor.progress(Stage::Building(step)))?)
}
