//! `warpmesh synth`

use std::fs;
use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use warpmesh::fpga::{Part, Synthesis};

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
    for (option, is_given) in [("--speed-grade", arguments.speed_grade.is_some()), ("--seed", arguments.seed.is_some())]
    {
        ensure!(synthesis.routes || !is_given, "`{option}` applies only to a routed ECP5");
    }
    synthesis.uses_block_ram = !arguments.no_block_ram;
    synthesis.speed_grade = arguments.speed_grade.unwrap_or(synthesis.speed_grade);
    synthesis.seed = arguments.seed.unwrap_or(synthesis.seed);
    synthesis.folder = arguments.out.clone();
    // The report may belong in that folder.
    if let Some(folder) = &arguments.out {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let json = Outputs::sparing(&arguments.configuration.config).claim_if(arguments.report.as_ref())?;

    let mut terminal = Terminal::new(true);
    let report = synthesis.run(&mut |step| {
        terminal.step(step);
        ControlFlow::Continue(())
    })?;
    drop(terminal);
    say!("{}", report.to_string().trim_end_matches('\n'));
    if let Some(output) = json {
        output.write_json(&report)?;
    }
    Ok(if report.shortages.is_empty() { Status::Success } else { Status::Failure })
}
