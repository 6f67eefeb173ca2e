//! `warpmesh attention`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use warpmesh::attention::{Attention, AttentionSize};
use warpmesh::sw::attention::Problem;
use warpmesh::{Config, Scalar, npy};

use crate::Status;
use crate::input::ArrayFile;
use crate::options::{Compilation, Simulation};
use crate::output::{Outputs, is_npy};
use crate::session::Session;
use crate::terminal::Terminal;

/// Compute softmax(Q K^T / sqrt(DIM)) V with the bundled FlashAttention kernel, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh attention 256x64 --config virgo-attention
  warpmesh attention Q.npy K.npy V.npy --causal --out O.npy")]
pub struct Arguments {
    /// The sequence length and head size of random matrices, or the file that holds the queries (SEQ x DIM)
    #[arg(value_name = "SEQxDIM|Q.npy")]
    pub size_or_q: PathBuf,

    /// The file that holds the keys (SEQ x DIM)
    #[arg(value_name = "K.npy")]
    pub k: Option<PathBuf>,

    /// The file that holds the values (SEQ x DIM)
    #[arg(value_name = "V.npy")]
    pub v: Option<PathBuf>,

    /// Write the result
    #[arg(long, value_name = "O.npy")]
    pub out: Option<PathBuf>,

    /// Let each query see only the keys up to its own position
    #[arg(long)]
    pub causal: bool,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

impl Arguments {
    /// The files that hold its matrices.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.k.iter().flat_map(|k| [&self.size_or_q, k]).chain(&self.v)
    }
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut outputs = Outputs::sparing(arguments.inputs().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let mut attention = read(arguments, &session.simulator.config)?;
    (attention.causal, attention.options) = (arguments.causal, arguments.compilation.options(None));

    let mut terminal = Terminal::new(outputs.any());
    let result = attention.run(&session.simulator, &mut terminal)?;
    let mut failures = terminal.close();
    let (error, size) = (result.error, attention.size()?);
    let verdict = format!(
        "O matches the float64 reference within binary32 rounding, to {error:.1e} of its largest element ({size})"
    );
    let status = session.finish(&result.run, &[], Some(&verdict));
    if let Some(out) = out.filter(|_| result.run.report.is_success()) {
        failures.note(out.write(|out| npy::write(&result.o, out)));
    }
    failures.or(status)
}

/// Whatever can be refused is, before the time goes into reading or making large matrices.
fn read(arguments: &Arguments, config: &Config) -> Result<Attention> {
    let check = |size: AttentionSize| {
        Problem { length: size.length as u32, head: size.head as u32, causal: arguments.causal }.check(config)?;
        anyhow::Ok(size)
    };
    match (&arguments.size_or_q, &arguments.k, &arguments.v) {
        (q, Some(k), Some(v)) => {
            let files = [ArrayFile::open(q)?, ArrayFile::open(k)?, ArrayFile::open(v)?];
            let names = [q, k, v].map(|path| path.to_string_lossy());
            check(AttentionSize::of([0, 1, 2].map(|n| (&*names[n], files[n].shape())))?)?;
            let [q, k, v] = files;
            Ok(Attention::new(q.read_as(Scalar::F32)?, k.read_as(Scalar::F32)?, v.read_as(Scalar::F32)?))
        }
        (size, None, _) if !is_npy(size) => {
            Ok(Attention::random(check(size.to_string_lossy().parse()?)?, arguments.simulation.seed))
        }
        _ => bail!("give either a size, such as 256x64, or three files: Q, K and V"),
    }
}
