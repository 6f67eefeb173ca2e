//! What the commands that simulate share: the simulator that the options describe, and the account of its run.

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use warpmesh::{EngineKind, Report, Run, Simulator, Trace};

use crate::arguments::{Engine, Simulation, Waveform};
use crate::output::{Output, Outputs};
use crate::terminal::say;
use crate::{Status, replay};

/// A simulator, and the files that are written however its run ends.
pub struct Session {
    pub simulator: Simulator,
    report: Option<Output>,
    vcd: Option<Output>,
}

impl Session {
    pub fn new(arguments: &Simulation, outputs: &mut Outputs) -> Result<Self> {
        let Simulation { timeline, check, .. } = arguments;
        for (name, is_given) in [("timeline", timeline.is_some()), ("check", *check)] {
            ensure!(!is_given, "the option `--{name}` is not implemented");
        }
        let engine = match arguments.engine {
            Engine::Rtl => EngineKind::Rtl,
            Engine::Model => EngineKind::Model,
        };
        let mut simulator = Simulator::new(arguments.configuration.resolve()?, engine);
        let (report, vcd) =
            (outputs.claim_if(arguments.report.as_ref())?, outputs.claim_if(arguments.waveform.vcd.as_ref())?);
        (simulator.max_cycles, simulator.lockstep) = (arguments.max_cycles, arguments.lockstep);
        simulator.trace = vcd.as_ref().map(|vcd| arguments.waveform.trace(vcd));
        Ok(Self { simulator, report, vcd })
    }

    /// Tells how the run went, with `verdict` as the last line of a success, and writes the report and the waveform.
    pub fn finish(self, run: &Run, verdict: Option<&str>) -> Result<Status> {
        let report = &run.report;
        summarise(report);
        for finding in &report.findings {
            say!("{finding}");
            if let Some(cycle) = finding.cycle {
                say!("  to see it: {}", replay::command(std::env::args_os(), cycle));
            }
        }
        if report.exit_status != 0 {
            say!("the program ended with status {}", report.exit_status);
        }
        if let Some(verdict) = verdict.filter(|_| report.is_success()) {
            say!("{verdict}");
        }
        if let Some(trace) = self.simulator.trace.filter(|trace| trace.window.start >= report.cycles.max(1)) {
            say!("note: the waveform is empty, because the run ended before cycle {}", trace.window.start);
        }

        if let Some(output) = self.report {
            output.write_json(report)?;
        }
        if let Some((output, recording)) = self.vcd.zip(run.recording.as_ref()) {
            output.write(|out| recording.write(out))?;
        }
        Ok(if report.is_success() { Status::Success } else { Status::Failure })
    }
}

impl Waveform {
    /// What to record for the file `vcd`.
    pub fn trace(&self, vcd: &Output) -> Trace {
        let mut trace = Trace::default();
        trace.window = self.vcd_window.clone().unwrap_or(trace.window);
        (trace.depth, trace.folder) = (self.vcd_depth, vcd.folder());
        trace
    }
}

fn summarise(report: &Report) {
    let Report { config, engine, host_seconds, .. } = report;
    let (dim, element) = (config.dim, format!("{:?}", config.element).to_lowercase());
    let estimated = if *engine == EngineKind::Model { " (estimated)" } else { "" };
    say!("machine       {}, {dim}x{dim} {element}, {engine} engine", config.base);
    say!("cycles        {}{estimated}", HumanCount(report.cycles));
    if report.kernel_cycles != report.cycles {
        say!("kernel cycles {}", HumanCount(report.kernel_cycles));
    }
    if report.macs > 0 && report.findings.is_empty() {
        say!("utilisation   {:.1}% ({} multiply-adds)", 100.0 * report.utilization, HumanCount(report.macs));
    }
    say!("host time     {host_seconds:.2} s");
}
