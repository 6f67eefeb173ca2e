//! What `--check` costs in time and in memory.

use anyhow::{Context, Result};
use warpmesh::{Activation, EngineKind};

use crate::support::{Row, Target, Work, least_by_turns};

/// With swish, every warp is at work. Without it, nearly all accesses are the unit's.
const CASES: [(&str, &str, Activation, EngineKind); 6] = [
    ("virgo-fp32", "256x256x256", Activation::None, EngineKind::Rtl),
    ("virgo-fp32", "256x256x256", Activation::Swish, EngineKind::Rtl),
    ("virgo-fp32", "512x512x512", Activation::None, EngineKind::Model),
    ("virgo-fp32", "512x512x512", Activation::Swish, EngineKind::Model),
    ("virgo-fp16", "512x512x512", Activation::Swish, EngineKind::Model),
    ("gemmini-int8", "512x512x512", Activation::None, EngineKind::Model),
];

pub fn measure() -> Result<()> {
    for (preset, size, activation, engine) in CASES {
        let [checked, plain] = [true, false].map(|check| {
            let mut work = Work::new(preset, size, engine)?;
            (work.gemm.activation, work.simulator.check) = (activation, check);
            anyhow::Ok(work)
        });
        let (checked, plain) = (checked?, plain?);
        let [checked, plain] = least_by_turns(2, [&|| checked.cpu_seconds(), &|| plain.cpu_seconds()])?;
        let swish = if activation == Activation::Swish { " with swish" } else { "" };
        Row {
            what: format!("Time with `--check`, {size}{swish}, `{preset}`, `{engine}`"),
            figure: checked / plain,
            target: Target::AtMost(5.0),
            from: format!("{:.0} ms and {:.0} ms", 1e3 * checked, 1e3 * plain),
        }
        .print();
    }

    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Row {
        what: "MiB of memory with `--check`, 512x512x512".into(),
        figure: peak.context("no VmHWM in /proc/self/status")?.parse::<f64>()? / 1024.0,
        target: Target::AtMost(2000.0),
        from: "the peak of the whole benchmark so far".into(),
    }
    .print();
    Ok(())
}
