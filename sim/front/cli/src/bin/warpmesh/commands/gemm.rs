//! `warpmesh gemm`

use anyhow::{Result, bail, ensure};
use warpmesh::sw::gemm::{Bias, Kernel, Problem};
use warpmesh::{Activation, Config, Gemm, Scalar, Shape, Size, npy};

use crate::input::{ArrayFile, product_size};
use crate::output::{Outputs, is_npy};
use crate::session::Session;
use crate::terminal::Terminal;
use crate::{Status, arguments};

pub fn execute(arguments: &arguments::Gemm) -> Result<Status> {
    let mut outputs = Outputs::sparing(arguments.inputs().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let gemm = read(arguments, &session.simulator.config)?;

    let mut terminal = Terminal::new(outputs.any());
    let product = gemm.run(&session.simulator, &mut terminal)?;
    let mut failures = terminal.close();
    let how = if gemm.activation == Activation::Swish { "within the tolerance for swish" } else { "bit for bit" };
    let verdict = format!("C matches the reference {how} ({})", gemm.size()?);
    let status = session.finish_with(&product.run, &[("C", &product.c)], Some(&verdict));
    if let Some(out) = out.filter(|_| product.run.report.is_success()) {
        failures.note(out.write(|out| npy::write(&product.c, out)));
    }
    failures.or(status)
}

/// Whatever can be refused is, before the time goes into reading or making large matrices.
fn read(arguments: &arguments::Gemm, config: &Config) -> Result<Gemm> {
    let &arguments::Gemm { ref size_or_a, transpose_a, transpose_b, .. } = arguments;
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
    let kernel = match arguments.kernel {
        arguments::Kernel::Unit => Kernel::Unit,
        arguments::Kernel::Wmma => Kernel::Wmma,
        arguments::Kernel::Simt => Kernel::Simt,
    };
    let activation = match arguments.activation {
        arguments::Activation::None => Activation::None,
        arguments::Activation::Relu => Activation::Relu,
        arguments::Activation::Swish => Activation::Swish,
    };
    let [m, n, k] = [m, n, size.k].map(|side| side as u32);
    Problem { m, n, k, transpose_a, transpose_b, bias: Bias::None, activation }.check(config)?;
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
    (gemm.transpose_a, gemm.transpose_b, gemm.kernel, gemm.activation) = (transpose_a, transpose_b, kernel, activation);
    gemm.options = arguments.compilation.options(None);
    Ok(gemm)
}
