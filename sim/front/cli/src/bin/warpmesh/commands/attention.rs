//! `warpmesh attention`

use anyhow::{Result, bail};
use warpmesh::attention::{Attention, AttentionSize};
use warpmesh::sw::attention::Problem;
use warpmesh::{Config, Scalar, npy};

use crate::input::ArrayFile;
use crate::output::{Outputs, is_npy};
use crate::session::Session;
use crate::terminal::Terminal;
use crate::{Status, arguments};

pub fn execute(arguments: &arguments::Attention) -> Result<Status> {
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
    let status = session.finish(&result.run, Some(&verdict));
    if let Some(out) = out.filter(|_| result.run.report.is_success()) {
        failures.note(out.write(|out| npy::write(&result.o, out)));
    }
    failures.or(status)
}

/// Whatever can be refused is, before the time goes into reading or making large matrices.
fn read(arguments: &arguments::Attention, config: &Config) -> Result<Attention> {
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
