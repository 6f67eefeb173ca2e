//! What an L2 or a DRAM device costs in the simulator's time.

use anyhow::Result;
use warpmesh::{EngineKind, Settings};

use crate::support::{Row, Target, Work, least_by_turns};

pub fn measure() -> Result<()> {
    for engine in [EngineKind::Rtl, EngineKind::Model] {
        for setting in ["l2_kib=1024", "dram=ddr4-3200"] {
            let [plain, changed] = [(); 2].map(|()| Work::new("gemmini-int8", "256x256x256", engine));
            let (plain, mut changed, mut settings) = (plain?, changed?, Settings::preset("gemmini-int8")?);
            settings.set(setting)?;
            changed.simulator.config = settings.resolve()?;
            let [plain, changed] = least_by_turns(3, [&|| plain.cpu_seconds(), &|| changed.cpu_seconds()])?;
            Row {
                what: format!("Time with `{setting}` against the default memory, on `{engine}`"),
                figure: changed / plain,
                target: Target::None,
                from: format!("{:.1} ms and {:.1} ms", 1e3 * changed, 1e3 * plain),
            }
            .print();
        }
    }
    Ok(())
}
