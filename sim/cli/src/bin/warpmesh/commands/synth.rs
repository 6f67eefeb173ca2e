//! `warpmesh synth`

use std::fs;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use warpmesh_fpga::{Part, Report, Synthesis};

use crate::Status;
use crate::arguments::Synth;
use crate::output::Outputs;
use crate::terminal::{Terminal, say};

pub fn execute(arguments: &Synth) -> Result<Status> {
    let part = match &arguments.part {
        Some(name) => Part::named(arguments.target, name)?,
        None => Part::default_of(arguments.target),
    };
    let mut synthesis = Synthesis::new(arguments.configuration.resolve()?, part);
    synthesis.routes &= !arguments.no_route;
    ensure!(synthesis.routes || arguments.speed_grade.is_none(), "`--speed-grade` applies only to a routed ECP5");
    synthesis.uses_block_ram = !arguments.no_block_ram;
    synthesis.speed_grade = arguments.speed_grade.unwrap_or(synthesis.speed_grade);
    synthesis.seed = arguments.seed.unwrap_or(synthesis.seed);
    synthesis.folder = arguments.out.clone();
    // The report may belong in that folder.
    if let Some(folder) = &arguments.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let json = Outputs::sparing(&arguments.configuration.config).claim_if(arguments.report.as_ref())?;

    let report = run(&synthesis)?;
    say!("{}", report.to_string().trim_end_matches('\n'));
    if let Some(output) = json {
        output.write_json(&report)?;
    }
    Ok(if report.shortages.is_empty() { Status::Success } else { Status::Failure })
}

/// A signal to stop takes effect once the tools are ended and their temporary files removed.
fn run(synthesis: &Synthesis) -> Result<Report> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    let mut terminal = Terminal::new(true);
    let report = synthesis.run(&mut |step| {
        terminal.step(step);
        if caught.load(Ordering::Relaxed) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(terminal);
    if let signal @ 1.. = caught.load(Ordering::Relaxed) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    Ok(report?)
}
