//! What ten times the multiply-adds cost in time and in memory.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use warpmesh::{EngineKind, Monitor, Stage};

use crate::support::{Row, Target, Work, least_by_turns};

const PRESET: &str = "virgo-fp32";

/// The second has ten times the multiply-adds of the first, and the same C.
const SIZES: [&str; 2] = ["128x256x256", "128x256x2560"];

/// The argument with which this program runs [`print_memory`].
pub const CHILD: &str = "--memory-of";

pub fn measure() -> Result<()> {
    for engine in [EngineKind::Rtl, EngineKind::Model] {
        let (small, large) = (Work::new(PRESET, SIZES[0], engine)?, Work::new(PRESET, SIZES[1], engine)?);
        // Both sides take equally long, since a short run is more likely than a long one to go undisturbed.
        let mean_of_small = || Ok((0..10).map(|_| small.cpu_seconds()).sum::<Result<f64>>()? / 10.0);
        let [small, large] = least_by_turns(3, [&mean_of_small, &|| large.cpu_seconds()])?;
        Row {
            what: format!("Time for ten times the multiply-adds, `{engine}`"),
            figure: large / small,
            target: Target::AtMost(11.0),
            from: format!("{:.0} ms and {:.0} ms", 1e3 * large, 1e3 * small),
        }
        .print();
    }

    let ((small_start, _), (large_start, large_gain)) = (memory(SIZES[0])?, memory(SIZES[1])?);
    let operand_kib = |size| {
        let Work { gemm, .. } = Work::new(PRESET, size, EngineKind::Model)?;
        anyhow::Ok((gemm.a.bytes().len() + gemm.b.bytes().len()) as f64 / 1024.0)
    };
    let (growth, operands) = (large_start - small_start, operand_kib(SIZES[1])? - operand_kib(SIZES[0])?);
    Row {
        what: "Memory at the first cycle, for each byte more of operands".into(),
        figure: growth / operands,
        target: Target::None,
        from: format!("{growth:.0} KiB more for {operands:.0} KiB"),
    }
    .print();
    Row {
        what: "Most memory in the larger run, against that at its first cycle".into(),
        figure: (large_start + large_gain) / large_start,
        target: Target::AtMost(1.1),
        from: format!("{large_gain:.0} KiB more than {large_start:.0} KiB"),
    }
    .print();
    Ok(())
}

/// KiB at the first cycle, and KiB gained by the last. A new process has no freed memory in which growth could hide.
fn memory(size: &str) -> Result<(f64, f64)> {
    let output = Command::new(std::env::current_exe()?).args([CHILD, size]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Resident KiB, each time that the run reports.
struct Gauge(Vec<Option<u64>>);

impl Monitor for Gauge {
    fn progress(&mut self, stage: Stage) {
        let resident = || {
            let status = std::fs::read_to_string("/proc/self/status").ok()?;
            status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?.parse().ok()
        };
        if let Stage::Simulating { .. } = stage {
            self.0.push(resident());
        }
    }
}

pub fn print_memory(size: &str) -> Result<()> {
    let mut gauge = Gauge(Vec::new());
    Work::new(PRESET, size, EngineKind::Rtl)?.run(&mut gauge)?;
    let readings: Vec<u64> = gauge.0.into_iter().collect::<Option<_>>().context("cannot read /proc/self/status")?;
    println!("[{}, {}]", readings[0], readings.iter().max().unwrap_or(&0) - readings[0]);
    Ok(())
}
