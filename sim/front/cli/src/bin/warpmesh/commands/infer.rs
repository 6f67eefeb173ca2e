//! `warpmesh infer`

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use warpmesh::infer::{Feed, Network};
use warpmesh::{Array, Monitor, Stage, npy};

use crate::folder::{Folder, Kind};
use crate::input::ArrayFile;
use crate::options::{Compilation, Simulation};
use crate::output::Outputs;
use crate::session::Session;
use crate::terminal::{Terminal, say};
use crate::{Status, layers};

/// Compile a network from its ONNX file, run it, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh infer examples/fashion.onnx --shape 1x1x28x28 --engine model
  warpmesh infer examples/fashion.onnx --input examples/shirt.npy --config gemmini-int8 --out scores.npy
  warpmesh infer examples/fashion.onnx --input examples/shirt.npy --config fpga-small --engine model --emit network")]
pub struct Arguments {
    /// The network
    #[arg(value_name = "MODEL.onnx")]
    pub model: PathBuf,

    /// An input, which also fixes its shape; NAME= may be left out if there is only one [default: random values]
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = OsStringValueParser::new().map(named_file))]
    pub input: Vec<(String, PathBuf)>,

    /// Fix the free sizes of a random input
    #[arg(long, value_name = "NAME=1x3x224x224", value_parser = named_shape)]
    pub shape: Vec<(String, Vec<usize>)>,

    /// Quantise for an int8 unit from these samples, stacked along the first axis [default: the inputs]
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = OsStringValueParser::new().map(named_file))]
    pub calibrate: Vec<(String, PathBuf)>,

    /// Write an output; NAME= may be left out for the first
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = OsStringValueParser::new().map(named_file))]
    pub out: Vec<(String, PathBuf)>,

    /// Also write the network as C, for a processor that drives the unit
    #[arg(long, value_name = "DIR")]
    pub emit: Option<PathBuf>,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

const EMITTED: Kind = Kind {
    name: "one of `--emit`",
    option: "--emit",
    marks: &["network.h", "network_folds.c", "lib/warpmesh/scalar.h"],
};

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { model, input, calibrate, simulation, .. } = arguments;
    let files = input.iter().chain(calibrate).map(|it| &it.1);
    let mut outputs = Outputs::sparing(files.chain([model]).chain(&simulation.configuration.config));
    let mut session = Session::with_layers(simulation, &mut outputs)?;
    let files = arguments.out.iter().map(|it| outputs.claim(&it.1)).collect::<Result<Vec<_>>>()?;
    let mut feed = Feed::default();
    (feed.inputs, feed.calibration) = (read(input)?, read(calibrate)?);
    (feed.shapes, feed.seed) = (arguments.shape.clone(), simulation.seed);

    let (mut terminal, config) = (Terminal::new(outputs.any() || arguments.emit.is_some()), &session.simulator.config);
    if config.element.is_float() && !calibrate.is_empty() {
        terminal.note("this unit multiplies floats, so --calibrate has no effect");
    }
    terminal.progress(Stage::Compiling);
    let mut network = Network::compile(model, &feed, config)?;
    network.options = arguments.compilation.options(None);
    let chosen = arguments.out.iter().map(|it| find_output(&network, &it.0)).collect::<Result<Vec<_>>>()?;
    let emitted = arguments.emit.as_ref().map(|it| check_emitted(it, &network, &outputs)).transpose()?;
    let layers = simulation.waveform.layers(&Vec::from_iter(network.layers()))?;
    session.simulator.trace.iter_mut().zip(layers).for_each(|(trace, layers)| trace.window = layers);
    let inference = network.run(&session.simulator, &mut terminal)?;
    let mut failures = terminal.close();

    let report = &inference.run.report;
    layers::show(report);
    let results = Vec::from_iter(inference.outputs.iter().map(|(name, array)| (&**name, array)));
    let status = session.finish(&inference.run, &results, Some(&layers::verdict(report)));
    for (file, at) in files.iter().zip(chosen).filter(|_| report.is_success()) {
        failures.note(file.write(|out| npy::write(results[at].1, out)));
    }
    if let Some((folder, path)) = emitted.zip(arguments.emit.as_ref()).filter(|_| report.is_success()) {
        let written = folder.write(&mut outputs);
        failures.note(written.map(|()| say!("wrote the network to {}; see the README.md there", path.display())));
    }
    if !report.is_success() && (!files.is_empty() || arguments.emit.is_some()) {
        say!("--out and --emit write nothing after a finding");
    }
    failures.or(status)
}

fn check_emitted(folder: &Path, network: &Network, outputs: &Outputs) -> Result<Folder> {
    let files = network.emit()?;
    files.iter().try_for_each(|(name, _)| outputs.ensure_free(&folder.join(name)))?;
    Folder::check(folder, files, &EMITTED)
}

fn read(files: &[(String, PathBuf)]) -> Result<Vec<(String, Array)>> {
    files.iter().map(|(name, path)| Ok((name.clone(), ArrayFile::open(path)?.read()?))).collect()
}

fn find_output(network: &Network, name: &str) -> Result<usize> {
    network.outputs().position(|it| name.is_empty() || it == name).with_context(|| {
        let all = Vec::from_iter(network.outputs().map(|it| format!("`{}`", it.escape_debug())));
        format!("the model has no output `{}`; it has {}", name.escape_debug(), all.join(", "))
    })
}

/// Splits at the first `=`, so a file whose name has one needs a NAME, which may be empty.
fn named_file(text: OsString) -> (String, PathBuf) {
    match text.as_bytes().splitn(2, |&byte| byte == b'=').collect::<Vec<_>>()[..] {
        [name, file] => (String::from_utf8_lossy(name).into(), OsStr::from_bytes(file).into()),
        _ => (String::new(), text.into()),
    }
}

fn named_shape(text: &str) -> Result<(String, Vec<usize>), String> {
    let (name, shape) = text.rsplit_once('=').unwrap_or(("", text));
    let sides = shape.split(['x', 'X', '×']).map(|it| it.trim().parse().ok().filter(|&side| side > 0));
    Ok((name.into(), sides.collect::<Option<_>>().ok_or("expected sizes from 1 up, such as 1x3x224x224")?))
}
