//! The `model` engine's cycle count against the `rtl` engine's.

use anyhow::{Context, Result};
use warpmesh::{Activation, Config, EngineKind, Gemm, Quiet, Simulator};

use crate::support::{Row, Target, Work};

/// GEMMs on each preset.
const CASES: usize = 12;

pub fn measure() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    for preset in Config::PRESETS {
        let (mut sum, mut worst) = (0.0, (0.0, String::new()));
        for _ in 0..CASES {
            let mut config = Config::preset(preset).context("a preset")?;
            config.dram_latency = rng.u32(1..400);
            config.dram_bytes_per_cycle = rng.u32(2..80);
            let [m, n, k] = [(); 3].map(|()| 2f64.powf(1.0 + 7.0 * rng.f64()) as u32);
            let case =
                format!("{m}x{n}x{k}, latency {}, {} bytes a cycle", config.dram_latency, config.dram_bytes_per_cycle);
            let mut gemm = Gemm::random(&config, format!("{m}x{n}x{k}").parse()?, 0);
            gemm.activation = if rng.bool() { Activation::None } else { Activation::Relu };
            let mut work = Work { gemm, simulator: Simulator::new(config, EngineKind::Rtl) };
            let rtl = work.run(&mut Quiet)?.kernel_cycles as f64;
            work.simulator.engine = EngineKind::Model;
            let error = 100.0 * (work.run(&mut Quiet)?.kernel_cycles as f64 / rtl - 1.0).abs();
            sum += error;
            if error >= worst.0 {
                worst = (error, case);
            }
        }
        Row {
            what: format!("Largest error of the model's cycles in percent, `{preset}`"),
            figure: worst.0,
            target: Target::AtMost(3.0),
            from: format!("{}; the mean of {CASES} is {:.2}", worst.1, sum / CASES as f64),
        }
        .print();
    }
    Ok(())
}
