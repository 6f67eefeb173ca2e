//! The `model` engine's cycle count against the `rtl` engine's.

use anyhow::Result;
use fastrand::Rng;
use warpmesh::{Activation, Config, EngineKind, Gemm, Quiet, Settings, Simulator};

use crate::support::{Row, Target, Work};

/// GEMMs on each preset, with each kind of memory.
const CASES: usize = 12;

const DEVICES: [&str; 4] = ["ddr3-1600", "ddr4-3200", "lpddr4-2400", "hbm2"];

pub fn measure() -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    for (kind, has_device, most) in [("`simple` memory", false, 3.0), ("a device", true, 5.0)] {
        let presets = Config::PRESETS.iter().flat_map(|preset| [preset; CASES]);
        let mut errors = presets.map(|preset| case(preset, has_device, rng)).collect::<Result<Vec<_>>>()?;
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mean = errors.iter().map(|it| it.0).sum::<f64>() / errors.len() as f64;
        Row {
            what: format!("Largest error of the model's cycles in percent, with {kind}"),
            figure: errors[0].0,
            target: Target::AtMost(most),
            from: format!("{}; the mean of {} is {mean:.2}", errors[0].1, errors.len()),
        }
        .print();
    }
    Ok(())
}

/// The error of one random GEMM, and what that was. With swish, the cores compete with the unit.
fn case(preset: &str, has_device: bool, rng: &mut Rng) -> Result<(f64, String)> {
    let memory = match has_device {
        true => format!("dram={} dram_channels={}", DEVICES[rng.usize(..DEVICES.len())], rng.u32(1..=2)),
        false => format!("dram_latency={} dram_bytes_per_cycle={}", rng.u32(1..400), rng.u32(2..80)),
    } + &format!(" l2_kib={}", [0, 0, 16, 512][rng.usize(..4)]);
    let mut settings = Settings::preset(preset)?;
    memory.split(' ').try_for_each(|it| settings.set(it))?;
    let (config, [m, n, k]) = (settings.resolve()?, [(); 3].map(|()| 2f64.powf(1.0 + 7.0 * rng.f64()) as u32));
    let mut gemm = Gemm::random(&config, format!("{m}x{n}x{k}").parse()?, 0);
    let activations = [Activation::None, Activation::Relu, Activation::Swish];
    gemm.activation = activations[rng.usize(..if config.element.is_float() { 3 } else { 2 })];
    let what = format!("`{preset}`, {m}x{n}x{k}, {:?}, {memory}", gemm.activation);
    let mut work = Work { gemm, simulator: Simulator::new(config, EngineKind::Rtl) };
    let rtl = work.run(&mut Quiet)?.kernel_cycles as f64;
    work.simulator.engine = EngineKind::Model;
    Ok((100.0 * (work.run(&mut Quiet)?.kernel_cycles as f64 / rtl - 1.0).abs(), what))
}
