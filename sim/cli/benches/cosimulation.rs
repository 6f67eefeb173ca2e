//! The speed of the whole cosimulation on a 256³ GEMM, beside that of the bare mesh:
//! `cargo bench -p warpmesh [-- PRESET...]`.
//!
//! Both are in cycles per second of CPU time. They are measured in alternating slices, so that whatever else the
//! machine is doing slows both alike.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use warpmesh::{Config, EngineKind, Gemm, Monitor, Simulator, Stage};
use warpmesh_cosim::BareMesh;

const SIZE: &str = "256x256x256";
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

fn measure(preset: &str) -> Result<()> {
    let config = Config::preset(preset).with_context(|| format!("there is no preset `{preset}`"))?;
    let gemm = Gemm::random(&config, SIZE.parse()?, 0);
    let mut race = Race { mesh: BareMesh::new(&config)?, slice: None, whole: Tally::default(), bare: Tally::default() };
    let simulator = Simulator::new(config, EngineKind::Rtl);
    for _ in 0..ROUNDS {
        ensure!(gemm.run(&simulator, &mut race)?.run.report.is_success(), "the GEMM failed");
    }
    let (whole, bare) = (race.whole.speed(), race.bare.speed());
    println!("{preset}, {SIZE}: cosimulation {whole:.0} cycles/s, bare mesh {bare:.0}, ratio {:.2}", whole / bare);
    Ok(())
}

fn main() -> Result<()> {
    let presets: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if presets.is_empty() {
        return measure(&Config::default().base);
    }
    presets.iter().try_for_each(|preset| measure(preset))
}
