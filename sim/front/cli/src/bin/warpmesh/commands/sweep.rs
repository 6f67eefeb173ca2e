//! `warpmesh sweep`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, CommandFactory, FromArgMatches};
use warpmesh::attention::AttentionSize;
use warpmesh::fpga::{Family, Tool};
use warpmesh::sw::{Sources, is_source};
use warpmesh::{EngineKind, Size};
use warpmesh_sweep::slurm::{JobArray, SBATCH};
use warpmesh_sweep::{Grid, Needs, Progress, Store, Table, Task, Tools};

use super::{Command, CommandLine};
use crate::options::{Compilation, Engine, count};
use crate::output::{Failures, Outputs, is_npy};
use crate::terminal::{Terminal, say};
use crate::{Status, input, interrupt};

/// Run a grid of configurations and workloads, and write a table and a page of plots
#[derive(Args)]
#[command(after_help = r#"Examples:
  warpmesh sweep grid.toml --out results
  warpmesh sweep grid.toml --out results --slurm --sbatch=--time=2:00:00

A grid, in which each list is an axis:
  [[config]]
  base = "virgo-fp32"
  dim = [4, 8, 16]

  [[workload]]
  gemm = ["64x64x64", "256x256x256"]
  activation = ["none", "swish"]

  [[workload]]
  infer = "examples/fashion.onnx"
  input = "examples/shirt.npy""#)]
pub struct Arguments {
    /// The grid
    #[arg(value_name = "FILE.toml")]
    pub file: PathBuf,

    /// The folder for results.csv and index.html. Points that are finished there are not run again
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    /// Run this many points at a time [default: one on each core]
    #[arg(short, long, value_name = "N", conflicts_with = "slurm")]
    pub jobs: Option<NonZeroUsize>,

    /// Run the points as a Slurm job array, and wait for it
    #[arg(long)]
    pub slurm: bool,

    /// Pass an option to sbatch, as in --sbatch=--partition=long; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    pub sbatch: Vec<OsString>,

    /// Use this engine for every point, whatever the grid says
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,

    /// Likewise, this seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Likewise, this limit
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_cycles: Option<u64>,
}

/// How many the summary names.
const MOST_FAILURES: usize = 10;

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { file, out, .. } = arguments;
    let origin = std::path::absolute(file)?.parent().context("the grid must be a file")?.to_owned();
    let text = input::read_toml(file)?;
    let (grid, tasks) = read(arguments, &text, &origin).with_context(|| input::cannot_use(file))?;
    if arguments.slurm {
        SBATCH.find()?;
    }
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let (mut outputs, [csv, html]) = (Outputs::sparing([file]), ["results.csv", "index.html"].map(|it| out.join(it)));
    let files = (outputs.claim(&csv)?, outputs.claim(&html)?);
    // An earlier grid's layers would be taken for those of this one's points.
    let layers = Some(out.join("layers.csv")).filter(|it| grid.has_network() || it.exists());
    let layers = outputs.claim_if(layers.as_ref())?;
    let store = Store::open(out, tasks, &env::current_exe()?, &origin)?;

    run(arguments, &store)?;
    let table = Table::gather(&grid, &store, &file.file_stem().unwrap_or_default().to_string_lossy());
    let mut unwritten = Failures::default();
    unwritten.note(files.0.write(|out| table.write_csv(out)));
    unwritten.note(files.1.write(|out| out.write_all(table.html().as_bytes())));
    if let Some(file) = layers {
        unwritten.note(file.write(|out| table.write_layers_csv(out)));
    }

    for (point, why) in table.failures().take(MOST_FAILURES) {
        // A line that ends in a colon introduces the next.
        let lines = 1 + why.lines().take_while(|line| line.ends_with(':')).count();
        say!("failed: {} on {}: {}", point.workload, point.config, Vec::from_iter(why.lines().take(lines)).join(" "));
    }
    let (count, failed) = (grid.points.len(), table.failures().count());
    say!("{} of {count} points succeeded; see {} and {}", count - failed, csv.display(), html.display());
    unwritten.or(Ok(if failed == 0 { Status::Success } else { Status::Failure }))
}

/// Refuses a grid with a slip of the pen, which would fail many points alike.
fn read(arguments: &Arguments, text: &str, origin: &Path) -> Result<(Grid, Vec<(Task, Needs)>)> {
    let overrides = [
        ("engine", arguments.engine.map(|it| EngineKind::from(it).to_string())),
        ("seed", arguments.seed.map(|it| it.to_string())),
        ("max-cycles", arguments.max_cycles.map(|it| it.to_string())),
    ];
    let overrides: Vec<_> = overrides.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let grid = Grid::parse(text, &overrides)?;
    let mut parser = CommandLine::command().mut_subcommands(|it| it.disable_help_flag(true));
    for (command, key) in &grid.cleared_flags {
        let mut options = parser.find_subcommand(command).into_iter().flat_map(clap::Command::get_arguments);
        let is_flag = options.any(|it| it.get_long() == Some(key) && !it.get_action().takes_values());
        ensure!(is_flag, "`{key}` is false, but `{command}` has no flag --{key}");
    }
    let mut tasks = Vec::new();
    for task in grid.tasks() {
        tasks.push((task.clone(), check(&mut parser, task, origin).with_context(|| format!("in `{task}`"))?));
    }
    let [synthesises, routes] =
        [Tools::Synthesis, Tools::Routing].map(|tools| tasks.iter().any(|it| it.1.tools.contains(&tools)));
    // This also has a WebAssembly build compile itself, which two first runs at once would spoil.
    for tool in [synthesises.then(Tool::yosys), routes.then(Tool::nextpnr)].into_iter().flatten() {
        tool?.check_version()?;
    }
    Ok((grid, tasks))
}

/// Checks a task, and finds what it needs.
fn check(parser: &mut clap::Command, task: &Task, origin: &Path) -> Result<Needs> {
    let words = ["warpmesh"].into_iter().chain(task.0.iter().map(String::as_str));
    let parsed = parser.try_get_matches_from_mut(words).and_then(|it| CommandLine::from_arg_matches(&it));
    let command = parsed.map_err(complaint)?.command;
    let bundled = |compilation: &Compilation| Some((Sources::Bundled, compilation.options(None)));
    let (simulation, files, build) = match &command {
        Command::Gemm(it) => {
            it.b.is_none().then(|| size::<Size>(&it.size_or_a, r#"gemm = [["A.npy", "B.npy"]]"#)).transpose()?;
            (&it.simulation, it.inputs().cloned().collect(), bundled(&it.compilation))
        }
        Command::Attention(it) => {
            let example = r#"attention = [["Q.npy", "K.npy", "V.npy"]]"#;
            it.k.is_none().then(|| size::<AttentionSize>(&it.size_or_q, example)).transpose()?;
            (&it.simulation, it.inputs().cloned().collect(), bundled(&it.compilation))
        }
        Command::Infer(it) => {
            let arrays = it.input.iter().chain(&it.calibrate).map(|it| it.1.clone());
            (&it.simulation, arrays.chain([it.model.clone()]).collect(), bundled(&it.compilation))
        }
        Command::Run(it) => {
            let build = (Sources::Files(it.files.clone()), it.compilation.options(it.target));
            (&it.simulation, it.inputs()?, it.files.iter().all(|it| is_source(it)).then_some(build))
        }
        Command::Synth(it) => {
            let routing = (it.target == Family::Ecp5 && !it.no_route).then_some(Tools::Routing);
            return Ok(Needs { tools: routing.into_iter().chain([Tools::Synthesis]).collect(), ..Needs::default() });
        }
        _ => unreachable!("a grid has no other command"),
    };
    for file in &files {
        origin.join(file).metadata().with_context(|| input::cannot_use(file))?;
    }
    input::energy_table(simulation.energy.as_deref(), origin)?;
    let mut settings = input::base_settings(simulation.configuration.config.as_deref(), origin)?;
    // Settings that break a rule fail only their own points, which then compile nothing.
    let is_set = simulation.configuration.set.iter().all(|it| settings.set(it).is_ok());
    let config = settings.resolve().ok().filter(|_| is_set);
    let device = build.as_ref().map(|(_, options)| Tools::Device(options.compiler, options.target));
    let rtl = (matches!(simulation.engine, Engine::Rtl) || simulation.lockstep).then_some(Tools::Rtl);
    let build = config.zip(build).map(|(config, (sources, options))| (config, sources, options));
    let network = if let Command::Infer(it) = &command { Some(it.model.clone()) } else { None };
    Ok(Needs { tools: device.into_iter().chain(rtl).collect(), build, network })
}

/// The only operand of a command, which must then be a size.
fn size<T: FromStr<Err: Into<anyhow::Error>>>(operand: &Path, example: &str) -> Result<T> {
    ensure!(!is_npy(operand), "the files of one point go in a list within the list, as in {example}");
    operand.to_string_lossy().parse().map_err(Into::into)
}

/// What clap says, without its advice on typing commands.
fn complaint(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|it| !it.starts_with(['U', 'F']));
    anyhow!(lines.filter(|it| !it.is_empty() && !it.contains("as a value")).collect::<Vec<_>>().join("\n"))
}

fn run(arguments: &Arguments, store: &Store) -> Result<()> {
    if let Some(job) = JobArray::find_running(store)? {
        say!("waiting for Slurm's job {}, which an earlier sweep left running", job.number());
        let _undo = cancel_if_stopped(&job);
        job.wait_until_gone(store, &mut show_progress(store))?;
    }
    let batch = store.pending()?;
    let Progress { count: pending, .. } = batch.progress();
    if pending < store.count() {
        say!("{} of {} runs are finished already", store.count() - pending, store.count());
    }
    if arguments.slurm && pending > 0 {
        let job = JobArray::submit(store, &batch, &arguments.sbatch)?;
        let _undo = cancel_if_stopped(&job);
        say!("submitted {pending} runs to Slurm as job {}", job.number());
        return job.wait(&batch, &mut show_progress(store));
    }
    batch.run(arguments.jobs.map(usize::from), &mut show_progress(store))
}

fn cancel_if_stopped(job: &JobArray) -> interrupt::Undo {
    let doomed = job.clone();
    interrupt::undo_if_stopped(move || doomed.cancel().unwrap_or_else(|error| say!("error: {error:#}")))
}

fn show_progress(store: &Store) -> impl FnMut(Progress) {
    let (mut terminal, all) = (Terminal::new(true), store.count());
    move |Progress { ended, count, .. }| terminal.step(&format!("{} of {all} runs have ended", all - count + ended))
}
