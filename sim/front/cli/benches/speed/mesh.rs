//! The whole cosimulation, busy with a GEMM, against the bare mesh.
//!
//! Both are in cycles per second of CPU time. They are measured in alternating slices, so that whatever else the
//! machine is doing slows both alike.

use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;
use warpmesh::{EngineKind, Monitor, Stage};
use warpmesh_cosim::BareMesh;

use crate::support::{Row, Target, Work};

const ROUNDS: usize = 3;

/// How long each side runs at a time.
const SLICE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Tally {
    cycles: f64,
    seconds: f64,
}

impl Tally {
    fn add(&mut self, cycles: f64, time: Duration) {
        self.cycles += cycles;
        self.seconds += time.as_secs_f64();
    }

    fn speed(&self) -> f64 {
        self.cycles / self.seconds
    }
}

/// Interrupts a run after each slice, to give the bare mesh one.
struct Race {
    mesh: BareMesh,
    /// When, and at which cycle, the cosimulation's slice began.
    slice: Option<(ThreadTime, u64)>,
    whole: Tally,
    bare: Tally,
}

impl Monitor for Race {
    fn progress(&mut self, stage: Stage) {
        let Stage::Simulating { cycles, .. } = stage else {
            self.slice = None;
            return;
        };
        if let Some((start, first_cycle)) = self.slice {
            let elapsed = start.elapsed();
            if elapsed < SLICE {
                return;
            }
            self.whole.add((cycles - first_cycle) as f64, elapsed);
            self.bare.add(self.mesh.cycles_per_second(SLICE) * SLICE.as_secs_f64(), SLICE);
        }
        self.slice = Some((ThreadTime::now(), cycles));
    }
}

pub fn measure() -> Result<()> {
    for preset in ["virgo-fp32", "gemmini-int8"] {
        let work = Work::new(preset, "256x256x256", EngineKind::Rtl)?;
        let mesh = BareMesh::new(&work.simulator.config)?;
        let mut race = Race { mesh, slice: None, whole: Tally::default(), bare: Tally::default() };
        (0..ROUNDS).try_for_each(|_| work.run(&mut race).map(drop))?;
        let (whole, bare) = (race.whole.speed(), race.bare.speed());
        Row {
            what: format!("Cosimulation against the bare mesh, `{preset}`"),
            figure: whole / bare,
            target: Target::AtLeast(0.5),
            from: format!("{:.0} k and {:.0} k cycles/s", whole / 1e3, bare / 1e3),
        }
        .print();
    }
    Ok(())
}
