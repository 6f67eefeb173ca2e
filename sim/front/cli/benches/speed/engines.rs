//! The `model` engine's speed against the `rtl` engine's.

use anyhow::Result;
use warpmesh::EngineKind;

use crate::support::{Row, Target, Work, least_by_turns};

pub fn measure() -> Result<()> {
    for preset in ["virgo-fp32", "virgo-fp16", "gemmini-int8"] {
        let [rtl, model] = [EngineKind::Rtl, EngineKind::Model].map(|engine| Work::new(preset, "256x256x256", engine));
        let (rtl, model) = (rtl?, model?);
        let [rtl, model] = least_by_turns(3, [&|| rtl.cpu_seconds(), &|| model.cpu_seconds()])?;
        Row {
            what: format!("Speed of `model` against `rtl`, `{preset}`"),
            figure: rtl / model,
            target: Target::AtLeast(50.0),
            from: format!("{:.1} ms and {:.0} ms", 1e3 * model, 1e3 * rtl),
        }
        .print();
    }
    Ok(())
}
