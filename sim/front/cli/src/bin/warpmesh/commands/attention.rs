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

/// Compute softmax(Q K^T / sqrt(DIM) + mask) V with the bundled FlashAttention kernel, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh attention 256x64 --config virgo-attention
  warpmesh attention 12x128x32 --config virgo-fp16 --mask padding.npy
  warpmesh attention Q.npy K.npy V.npy --causal --out O.npy")]
pub struct Arguments {
    /// The size of random queries, as [[BATCHx]HEADSx]SEQxDIM, or the file that holds the queries in such a shape
    #[arg(value_name = "SIZE|Q.npy")]
    pub size_or_q: PathBuf,

    /// The file that holds the keys, which may have another length and fewer heads
    #[arg(value_name = "K.npy")]
    pub k: Option<PathBuf>,

    /// The file that holds the values, in the shape of the keys
    #[arg(value_name = "V.npy")]
    pub v: Option<PathBuf>,

    /// Write the result
    #[arg(long, value_name = "O.npy")]
    pub out: Option<PathBuf>,

    /// Let each query see only the keys up to its own position
    #[arg(long)]
    pub causal: bool,

    /// With --causal: how many keys come before the first query's own
    #[arg(long, value_name = "N", requires = "causal")]
    pub past: Option<usize>,

    /// Floats to add to the scaled scores, or booleans that are true where a key is seen (broadcast to BATCH x HEADS x
    /// SEQ x KEYS)
    #[arg(long, value_name = "MASK.npy")]
    pub mask: Option<PathBuf>,

    /// Multiply the scores by this, in place of 1 / sqrt(DIM)
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    pub scale: Option<f32>,

    /// How many random keys and values a head has [default: SEQ]
    #[arg(long, value_name = "N", conflicts_with = "k")]
    pub keys: Option<usize>,

    /// How many heads of random keys and values there are [default: HEADS]
    #[arg(long, value_name = "N", conflicts_with = "k")]
    pub key_heads: Option<usize>,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

impl Arguments {
    /// The files that hold its arrays.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.k.iter().flat_map(|k| [&self.size_or_q, k]).chain(&self.v).chain(&self.mask)
    }
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut outputs = Outputs::sparing(arguments.inputs().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let mut attention = read(arguments, &session.simulator.config)?;
    (attention.causal, attention.options) = (arguments.causal, arguments.compilation.options(None));
    (attention.past, attention.scale) = (arguments.past.unwrap_or(0), arguments.scale);

    let mut terminal = Terminal::new(outputs.any());
    let result = attention.run(&session.simulator, &mut terminal)?;
    let mut failures = terminal.close();
    let (error, size, element) = (result.error, attention.size()?, result.o.scalar());
    let verdict = format!(
        "O matches the float64 reference within {element} rounding, to {error:.1e} of its largest element ({size})"
    );
    let status = session.finish(&result.run, &[], Some(&verdict));
    if let Some(out) = out.filter(|_| result.run.report.is_success()) {
        failures.note(out.write(|out| npy::write(&result.o, out)));
    }
    failures.or(status)
}

/// Whatever can be refused is, before the time goes into reading or making large matrices.
fn read(arguments: &Arguments, config: &Config) -> Result<Attention> {
    let mask = arguments.mask.as_deref().map(ArrayFile::open).transpose()?;
    let check = |size: AttentionSize| {
        Problem { scale: arguments.scale, ..size.problem() }.check(config)?;
        if let Some((path, file)) = arguments.mask.as_ref().zip(mask.as_ref()) {
            size.check_mask(&path.to_string_lossy(), file.shape())?;
        }
        anyhow::Ok(size)
    };
    let mut attention = match (&arguments.size_or_q, &arguments.k, &arguments.v) {
        (q, Some(k), Some(v)) => {
            let files = [ArrayFile::open(q)?, ArrayFile::open(k)?, ArrayFile::open(v)?];
            let names = [q, k, v].map(|path| path.to_string_lossy());
            check(AttentionSize::of([0, 1, 2].map(|n| (&*names[n], files[n].shape())))?)?;
            let ([q, k, v], element) = (files, Scalar::operand(config.element));
            Attention::new(q.read_as(element)?, k.read_as(element)?, v.read_as(element)?)
        }
        (size, None, _) if !is_npy(size) => {
            let size: AttentionSize = size.to_string_lossy().parse()?;
            let size = size.with_keys(arguments.key_heads.unwrap_or(size.heads), arguments.keys.unwrap_or(size.length));
            Attention::random(check(size?)?, arguments.simulation.seed)
        }
        _ => bail!("give either a size, such as 256x64, or three files: Q, K and V"),
    };
    attention.mask = mask.map(ArrayFile::read).transpose()?;
    Ok(attention)
}
