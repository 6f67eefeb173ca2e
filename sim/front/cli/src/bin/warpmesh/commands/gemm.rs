//! `warpmesh gemm`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use warpmesh::sw::gemm::{self, Bias, Problem, Scale};
use warpmesh::{Config, Gemm, Scalar, Shape, Size, npy};

use crate::Status;
use crate::input::{ArrayFile, product_size};
use crate::options::{Compilation, Simulation};
use crate::output::{Outputs, is_npy};
use crate::session::Session;
use crate::terminal::Terminal;

/// Multiply two matrices with the bundled kernel, and check the result
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh gemm 256x256x256
  warpmesh gemm 256x256x256 --kernel wmma
  warpmesh gemm A.npy B.npy --bias D.npy --activation relu --out C.npy")]
pub struct Arguments {
    /// The size of a product of random matrices, or the file that holds A (M x K)
    #[arg(value_name = "MxNxK|A.npy")]
    pub size_or_a: PathBuf,

    /// The file that holds B (K x N)
    #[arg(value_name = "B.npy")]
    pub b: Option<PathBuf>,

    /// What does the multiplying
    #[arg(long, value_enum, ignore_case = true, default_value = "unit")]
    pub kernel: Kernel,

    /// Write the result
    #[arg(long, value_name = "C.npy")]
    pub out: Option<PathBuf>,

    /// Add a bias: M x N, or one row of N
    #[arg(long, value_name = "D.npy")]
    pub bias: Option<PathBuf>,

    /// Make int8 results, with one scale or one for each of the N columns
    #[arg(long, value_name = "S.npy")]
    pub scale: Option<PathBuf>,

    /// Apply a function to each result
    #[arg(long, value_enum, ignore_case = true, default_value = "none")]
    pub activation: Activation,

    /// A is given as K x M
    #[arg(long)]
    pub transpose_a: bool,

    /// B is given as N x K
    #[arg(long)]
    pub transpose_b: bool,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

impl Arguments {
    /// The files that hold its matrices.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.b.iter().flat_map(|b| [&self.size_or_a, b]).chain(&self.bias).chain(&self.scale)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kernel {
    /// The matrix unit
    Unit,
    /// The cores' `mma` instruction, on fragments
    Wmma,
    /// The lanes' own multiply-adds
    Simt,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Activation {
    None,
    Relu,
    Swish,
    Gelu,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut outputs = Outputs::sparing(arguments.inputs().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let gemm = read(arguments, &session.simulator.config)?;

    let mut terminal = Terminal::new(outputs.any());
    let product = gemm.run(&session.simulator, &mut terminal)?;
    let mut failures = terminal.close();
    let how = match arguments.activation {
        Activation::None | Activation::Relu => "bit for bit",
        Activation::Swish => "within the tolerance for swish",
        Activation::Gelu => "within the tolerance for GELU",
    };
    let verdict = format!("C matches the reference {how} ({})", gemm.size()?);
    let status = session.finish(&product.run, &[("C", &product.c)], Some(&verdict));
    if let Some(out) = out.filter(|_| product.run.report.is_success()) {
        failures.note(out.write(|out| npy::write(&product.c, out)));
    }
    failures.or(status)
}

/// Whatever can be refused is, before the time goes into reading or making large matrices.
fn read(arguments: &Arguments, config: &Config) -> Result<Gemm> {
    let &Arguments { ref size_or_a, transpose_a, transpose_b, .. } = arguments;
    let (size @ Size { m, n, .. }, files) = match &arguments.b {
        Some(b) => {
            let (a, b) = (ArrayFile::open(size_or_a)?, ArrayFile::open(b)?);
            (product_size(&a, &b, [transpose_a, transpose_b])?, Some((a, b)))
        }
        None if is_npy(size_or_a) => bail!("{} is only A: give the file that holds B after it", size_or_a.display()),
        None => (size_or_a.to_string_lossy().parse()?, None),
    };
    let bias = arguments.bias.as_deref().map(ArrayFile::open).transpose()?;
    if let Some((path, bias)) = arguments.bias.as_ref().zip(bias.as_ref()) {
        let (name, shape) = (path.display(), Shape(bias.shape()));
        ensure!(size.fits_bias(bias.shape()), "{name} is {shape}, but the bias must be {m}x{n} or one row of {n}");
    }
    let scales = arguments.scale.as_deref().map(ArrayFile::open).transpose()?;
    if let Some((path, scales)) = arguments.scale.as_ref().zip(scales.as_ref()) {
        let (name, shape) = (path.display(), Shape(scales.shape()));
        ensure!(size.fits_scales(scales.shape()), "{name} is {shape}, but there must be one scale, or one row of {n}");
    }
    let kernel = match arguments.kernel {
        Kernel::Unit => gemm::Kernel::Unit,
        Kernel::Wmma => gemm::Kernel::Wmma,
        Kernel::Simt => gemm::Kernel::Simt,
    };
    let activation = match arguments.activation {
        Activation::None => warpmesh::Activation::None,
        Activation::Relu => warpmesh::Activation::Relu,
        Activation::Swish => warpmesh::Activation::Swish,
        Activation::Gelu => warpmesh::Activation::Gelu,
    };
    let [m, n, k] = [m, n, size.k].map(|side| side as u32);
    let scale = if scales.is_some() { Scale::Columns } else { Scale::None };
    Problem { m, n, k, transpose_a, transpose_b, bias: Bias::None, scale, activation }.check(config)?;
    kernel.check(config)?;

    let mut gemm = if let Some((a, b)) = files {
        let scalar = Scalar::operand(config.element);
        Gemm::new(a.read_as(scalar)?, b.read_as(scalar)?)
    } else {
        let mut gemm = Gemm::random(config, size, arguments.simulation.seed);
        for (matrix, _) in [(&mut gemm.a, transpose_a), (&mut gemm.b, transpose_b)].into_iter().filter(|it| it.1) {
            *matrix = matrix.transposed();
        }
        gemm
    };
    gemm.bias = bias.map(|it| it.read_as(Scalar::accumulator(config.element))).transpose()?;
    gemm.scale = scales.map(|it| it.read_as(Scalar::F32)).transpose()?;
    (gemm.transpose_a, gemm.transpose_b, gemm.kernel, gemm.activation) = (transpose_a, transpose_b, kernel, activation);
    gemm.options = arguments.compilation.options(None);
    Ok(gemm)
}
