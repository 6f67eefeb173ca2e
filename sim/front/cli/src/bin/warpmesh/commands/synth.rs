//! `warpmesh synth`

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use warpmesh::fpga::{Family, Part, Synthesis};

use crate::Status;
use crate::options::Configuration;
use crate::output::Outputs;
use crate::terminal::{Terminal, say};

/// Synthesise the unit for an FPGA, and on an ECP5 also place and route it
#[derive(Args)]
#[command(after_help = "Example:\n  warpmesh synth --target ecp5 --config fpga-small --report ecp5.json")]
pub struct Arguments {
    /// The Xilinx 7 series, or the Lattice ECP5
    #[arg(long, value_name = "xc7|ecp5")]
    pub target: Family,

    /// The FPGA that the design must fit [default: XC7A200T or LFE5U-85F]
    #[arg(long, value_name = "NAME")]
    pub part: Option<String>,

    /// Stop after synthesis, and finish that even if the design is too big
    #[arg(long)]
    pub no_route: bool,

    /// Build every memory from LUTs. An xc7 netlist can then be simulated with the models that `--out` keeps
    #[arg(long)]
    pub no_block_ram: bool,

    /// The ECP5's speed grade [default: 6, the slowest]
    #[arg(long, value_name = "6|7|8", value_parser = value_parser!(u8).range(6..=8))]
    pub speed_grade: Option<u8>,

    /// Seed of the placer [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(i32::MAX)))]
    pub seed: Option<u32>,

    /// Write the figures of every block and the critical path, also when the design is too big
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,

    /// Keep the script, the netlists and the logs in this folder
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub configuration: Configuration,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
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
