//! What the commands that simulate share: the simulator that the options describe, and the account of its run.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use warpmesh::{Array, Run, Simulator};

use crate::options::Simulation;
use crate::output::{Failures, Output, Outputs};
use crate::terminal::say;
use crate::waveform::WaveformFile;
use crate::{Status, input, replay, summary};

/// A simulator, and the files that are written however its run ends.
pub struct Session {
    pub simulator: Simulator,
    report: Option<Output>,
    profile: Option<Output>,
    waveform: Option<WaveformFile>,
    /// Each with whether it is a picture.
    timelines: Vec<(bool, Output)>,
}

impl Session {
    pub fn new(arguments: &Simulation, outputs: &mut Outputs) -> Result<Self> {
        arguments.waveform.refuse_layers()?;
        Self::with_layers(arguments, outputs)
    }

    /// For a command that sets the waveform's window itself if layers are chosen.
    pub fn with_layers(arguments: &Simulation, outputs: &mut Outputs) -> Result<Self> {
        let mut simulator = Simulator::new(arguments.configuration.resolve()?, arguments.engine.into());
        simulator.energy = input::energy_table(arguments.energy.as_deref(), Path::new(""))?;
        let (report, profile) =
            (outputs.claim_if(arguments.report.as_ref())?, outputs.claim_if(arguments.profile.as_ref())?);
        (simulator.max_cycles, simulator.lockstep) = (arguments.max_cycles, arguments.lockstep);
        (simulator.check, simulator.profile, simulator.gdb) = (arguments.check, profile.is_some(), arguments.gdb);
        let waveform;
        (waveform, simulator.trace) = arguments.waveform.open(outputs)?.unzip();
        let timelines = arguments.timeline.iter().map(|path| Ok((is_picture(path)?, outputs.claim(path)?)));
        simulator.timeline = !arguments.timeline.is_empty();
        (simulator.shuffle, simulator.threads) = (arguments.shuffle.then_some(arguments.seed), arguments.threads);
        Ok(Self { simulator, report, profile, waveform, timelines: timelines.collect::<Result<_>>()? })
    }

    /// Tells how the run went, with `verdict` as the last line of a success, and writes each file that can be. Each of
    /// its `results` has its name.
    pub fn finish(self, run: &Run, results: &[(&str, &Array)], verdict: Option<&str>) -> Result<Status> {
        let report = &run.report;
        summary::show(report);
        run.profile.iter().for_each(summary::show_hot_lines);
        summary::show_overflows(results);
        for finding in &report.findings {
            say!("{finding}");
            if let Some(cycle) = finding.cycle {
                say!("  to see it: {}", replay::command(std::env::args_os(), cycle));
            }
        }
        if self.simulator.check && report.findings.is_empty() {
            say!("the check found nothing");
        }
        if let Some(seed) = self.simulator.shuffle {
            say!("to replay this order, give `--shuffle --seed {seed}` again; another seed gives another");
        }
        if report.exit_status != 0 {
            say!("the program ended with status {}", report.exit_status);
        }
        if let Some(verdict) = verdict.filter(|_| report.is_success()) {
            say!("{verdict}");
        }

        let mut failures = Failures::default();
        // A waveform that is of no use gives up its room to the others.
        drop(self.simulator);
        if let Some((file, recording)) = self.waveform.zip(run.recording.as_ref()) {
            failures.note(file.keep(recording));
        }
        if let Some((output, profile)) = self.profile.zip(run.profile.as_ref()) {
            let folder = std::env::current_dir().unwrap_or_default();
            failures.note(output.write(|out| profile.write_callgrind(&report.machine(), &folder, out)));
        }
        if let Some(output) = self.report {
            failures.note(output.write_json(report));
        }
        for ((is_picture, output), timeline) in self.timelines.iter().zip(run.timeline.iter().cycle()) {
            let write =
                |out: &mut dyn Write| if *is_picture { timeline.write_svg(out) } else { timeline.write_json(out) };
            failures.note(output.write(write));
        }
        failures.or(Ok(if report.is_success() { Status::Success } else { Status::Failure }))
    }
}

/// Whether `--timeline` is to draw a picture. A name with no extension, such as a device's, gets JSON.
fn is_picture(path: &Path) -> Result<bool> {
    let extension = path.extension().map_or("json".into(), OsStr::to_ascii_lowercase);
    let is_known = extension == "json" || extension == "svg";
    ensure!(is_known, "--timeline {}: the name must end in .json or .svg", path.display());
    Ok(extension == "svg")
}
