//! Random command streams on the RTL, in lockstep with the reference model.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Result, bail};
use serde::Serialize;
use warpmesh_cosim::{Builder, Library, Options};
use warpmesh_isa::Config;
use warpmesh_model::Model;
use warpmesh_regress::{Failure, Stream, numbered, shrink};

use crate::{EngineKind, Finding, FindingKind, Monitor, Recording, Stage, Trace};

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
    /// Time spent simulating, without builds.
    pub host_seconds: f64,
    /// The failure, if there is one.
    pub findings: Vec<Finding>,
    /// The stream that failed, cut down to what it takes.
    #[serde(skip)]
    pub failing: Option<Stream>,
}

impl RegressionReport {
    fn new(config: &Config) -> Self {
        let (streams, commands, cycles, host_seconds, findings, failing) = Default::default();
        let (config, engine) = (config.clone(), EngineKind::Rtl);
        Self { format: 1, config, engine, streams, commands, cycles, host_seconds, findings, failing }
    }

    fn add(&mut self, stream: &Stream, cycles: u64) {
        self.streams += 1;
        self.commands += stream.commands() as u64;
        self.cycles += cycles;
    }

    fn fail(&mut self, stream: Stream, failure: &Failure) {
        self.findings.push(Finding::new(FindingKind::Mismatch, format!("seed {}: {failure}", stream.data.seed)));
        self.failing = Some(stream);
    }
}

/// Runs the streams with seeds `seed`, `seed + 1` and so on, on all host cores, until `count` have passed or one fails.
/// The result does not depend on the number of cores: of several failures, the first in that order is kept.
pub fn regress(config: &Config, seed: u64, count: u64, monitor: &mut dyn Monitor) -> Result<RegressionReport> {
    let library = build(config, false, monitor)?;
    let (start, next, end) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(count));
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

    let mut report = RegressionReport::new(config);
    let failed = std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; std::thread::available_parallelism().map_or(1, NonZero::get)] {
            scope.spawn(|| work(sender));
        }
        let mut early = std::collections::BTreeMap::new();
        for (number, stream, result) in results {
            early.insert(number, (stream, result));
            while let Some((stream, result)) = early.remove(&report.streams) {
                let result = result?;
                report.add(&stream, *result.as_ref().unwrap_or(&0));
                if let Err(failure) = result {
                    return Ok(Some((stream, failure)));
                }
                monitor.progress(Stage::Regressing { done: report.streams, count });
            }
        }
        anyhow::Ok(None)
    })?;

    if let Some((stream, failure)) = failed {
        monitor.progress(Stage::Shrinking);
        let failure_of = |stream: &Stream| check(&library, stream, Options::default()).ok()?.err();
        let shrunk = shrink(&stream, |candidate| failure_of(candidate).is_some());
        let failure = failure_of(&shrunk).unwrap_or(failure);
        report.fail(shrunk, &failure);
    }
    Ok(RegressionReport { host_seconds: start.elapsed().as_secs_f64(), ..report })
}

/// Runs one stream, on the configuration and with the stalls that it was saved with.
pub fn replay(
    stream: &Stream,
    trace: Option<&Trace>,
    monitor: &mut dyn Monitor,
) -> Result<(RegressionReport, Recording)> {
    // A stream that is not a correct program says nothing about the hardware, and needs none built.
    if let Err(failure @ Failure::Invalid(_)) = warpmesh_regress::run(stream, &mut Model::new(&stream.config)) {
        bail!(failure);
    }
    let library = build(&stream.config, trace.is_some(), monitor)?;
    let (mut recording, mut options) = (Recording::default(), Options::default());
    options.waveform = trace.map(|trace| recording.add_unit(trace)).transpose()?;

    let (start, mut report) = (Instant::now(), RegressionReport::new(&stream.config));
    let result = check(&library, stream, options)?;
    report.add(stream, *result.as_ref().unwrap_or(&0));
    if let Err(failure) = result {
        report.fail(stream.clone(), &failure);
    }
    Ok((RegressionReport { host_seconds: start.elapsed().as_secs_f64(), ..report }, recording))
}

fn build(config: &Config, traced: bool, monitor: &mut dyn Monitor) -> Result<Library> {
    config.check()?;
    let (builder, design) = (Builder::default().traced(traced).probed(true), warpmesh_unit::export(config));
    Ok(builder.build_with_progress(&design, &mut |step| monitor.progress(Stage::Building(step)))?)
}

/// The cycles that the stream took on the RTL, or why it failed.
fn check(library: &Library, stream: &Stream, options: Options) -> Result<Result<u64, Failure>> {
    Ok(warpmesh_regress::check(library, stream, options)?.map(|outcome| outcome.cycles))
}
