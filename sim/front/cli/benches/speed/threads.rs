//! What host threads gain for several clusters.

use std::num::NonZeroUsize;

use anyhow::Result;
use warpmesh::{EngineKind, Quiet};

use crate::support::{Row, Target, Work, least_by_turns};

pub fn measure() -> Result<()> {
    let mut work = Work::new("virgo-fp32", "256x256x256", EngineKind::Rtl)?;
    work.simulator.config.clusters = 4;
    let threads = std::thread::available_parallelism()?.get().min(4);
    let seconds = |threads| {
        let mut work = Work { gemm: work.gemm.clone(), simulator: work.simulator.clone() };
        work.simulator.threads = NonZeroUsize::new(threads);
        Ok(work.run(&mut Quiet)?.host_seconds)
    };
    let [one, all] = least_by_turns(3, [&|| seconds(1), &|| seconds(threads)])?;
    Row {
        what: format!("Speed of 4 clusters on {threads} host threads against 1, `rtl`"),
        figure: one / all,
        target: Target::None,
        from: format!("{:.0} ms and {:.0} ms by the wall clock", 1e3 * all, 1e3 * one),
    }
    .print();
    Ok(())
}
