//! What the parts share: a GEMM to time, and the rows of the table.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use warpmesh::{Config, EngineKind, Gemm, Monitor, Report, Simulator, Stage};

/// A GEMM of random operands, and the machine to run it on.
pub struct Work {
    pub gemm: Gemm,
    pub simulator: Simulator,
}

impl Work {
    pub fn new(preset: &str, size: &str, engine: EngineKind) -> Result<Self> {
        let config = Config::preset(preset).with_context(|| format!("there is no preset `{preset}`"))?;
        Ok(Self { gemm: Gemm::random(&config, size.parse()?, 0), simulator: Simulator::new(config, engine) })
    }

    pub fn run(&self, monitor: &mut dyn Monitor) -> Result<Report> {
        let report = self.gemm.run(&self.simulator, monitor)?.run.report;
        ensure!(report.is_success(), "the GEMM failed: {:?}", report.findings);
        Ok(report)
    }

    /// CPU seconds on one thread from the first cycle to the last, so without compiling, building and checking.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let (mut stopwatch, mut alone) =
            (Stopwatch::default(), Self { gemm: self.gemm.clone(), simulator: self.simulator.clone() });
        alone.simulator.threads = Some(NonZeroUsize::MIN);
        alone.run(&mut stopwatch)?;
        Ok(stopwatch.seconds)
    }
}

#[derive(Default)]
struct Stopwatch {
    start: Option<ThreadTime>,
    seconds: f64,
}

impl Monitor for Stopwatch {
    fn progress(&mut self, stage: Stage) {
        match (stage, self.start) {
            (Stage::Simulating { .. }, None) => self.start = Some(ThreadTime::now()),
            (Stage::Checking, Some(start)) => self.seconds = start.elapsed().as_secs_f64(),
            _ => {}
        }
    }
}

/// Times two things by turns, and returns the least time of each, which is the one that was disturbed least.
pub fn least_by_turns(turns: usize, sides: [&dyn Fn() -> Result<f64>; 2]) -> Result<[f64; 2]> {
    (0..turns).try_fold([f64::INFINITY; 2], |[a, b], _| Ok([a.min(sides[0]()?), b.min(sides[1]()?)]))
}

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub struct Row {
    pub what: String,
    pub figure: f64,
    pub target: Target,
    /// The measurements behind the figure.
    pub from: String,
}

impl Row {
    pub const HEADER: &str = "| Figure | Measured | Target | From |\n|---|---|---|---|";

    pub fn print(self) {
        let Self { what, figure, target, from } = self;
        let (target, is_met) = match target {
            Target::AtLeast(least) => (format!("≥ {least}"), figure >= least),
            Target::AtMost(most) => (format!("≤ {most}"), figure <= most),
            Target::None => (String::new(), true),
        };
        let decimals = if figure < 20.0 { 2 } else { 0 };
        println!("| {what} | {figure:.decimals$} | {target}{} | {from} |", if is_met { "" } else { " (missed)" });
    }
}
