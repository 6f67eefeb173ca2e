//! `warpmesh gemm`

use anyhow::{Result, ensure};
use warpmesh::{Activation, Config, Gemm, Scalar, Shape, Size, npy};
use warpmesh_sw::gemm::Kernel;

use crate::input::{ArrayFile, product_size};
use crate::output::{Outputs, is_npy};
use crate::session::Session;
use crate::terminal::Terminal;
use crate::{Status, arguments};

pub fn execute(arguments: &arguments::Gemm) -> Result<Status> {
    let mut outputs = Outputs::default();
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let gemm = read(arguments, &session.simulator.config)?;

    let product = gemm.run(&session.simulator, &mut Terminal::new(outputs.any()))?;
    let how = if gemm.activation == Activation::Swish { "within the tolerance for swish" } else { "bit for bit" };
    let status = session.finish(&product.run, Some(&format!("C matches the reference {how} ({})", gemm.size()?)))?;
    if let Some(out) = out.filter(|_| product.run.report.is_success()) {
        out.write(|out| npy::write(&product.c, out))?;
    }
    Ok(status)
}

fn read(arguments: &arguments::Gemm, config: &Config) -> Result<Gemm> {
    let arguments::Gemm { size_or_a, transpose_a, transpose_b, .. } = arguments;
    let mut gemm = if let Some(b) = &arguments.b {
        let (a, b, scalar) = (ArrayFile::open(size_or_a)?, ArrayFile::open(b)?, Scalar::operand(config.element));
        product_size(&a, &b, [*transpose_a, *transpose_b])?;
        Gemm::new(a.read_as(scalar)?, b.read_as(scalar)?)
    } else {
        ensure!(!is_npy(size_or_a), "{} is only A: give the file that holds B after it", size_or_a.display());
        let mut gemm = Gemm::random(config, size_or_a.to_string_lossy().parse()?, arguments.simulation.seed);
        for (matrix, _) in [(&mut gemm.a, transpose_a), (&mut gemm.b, transpose_b)].into_iter().filter(|it| *it.1) {
            *matrix = matrix.transposed();
        }
        gemm
    };
    (gemm.transpose_a, gemm.transpose_b) = (*transpose_a, *transpose_b);
    gemm.options = arguments.compilation.options(None);
    gemm.kernel = match arguments.kernel {
        arguments::Kernel::Unit => Kernel::Unit,
        arguments::Kernel::Wmma => Kernel::Wmma,
        arguments::Kernel::Simt => Kernel::Simt,
    };
    gemm.activation = match arguments.activation {
        arguments::Activation::None => Activation::None,
        arguments::Activation::Relu => Activation::Relu,
        arguments::Activation::Swish => Activation::Swish,
    };
    if let Some(path) = &arguments.bias {
        let (bias, size @ Size { m, n, .. }) = (ArrayFile::open(path)?, gemm.size()?);
        let (name, shape) = (path.display(), Shape(bias.shape()));
        ensure!(size.fits_bias(bias.shape()), "{name} is {shape}, but the bias must be {m}x{n} or one row of {n}");
        gemm.bias = Some(bias.read_as(Scalar::accumulator(config.element))?);
    }
    Ok(gemm)
}
