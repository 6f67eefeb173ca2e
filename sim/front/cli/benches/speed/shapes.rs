//! Products of random shapes and options against their bounds. `WARPMESH_SEED` draws others.

use anyhow::Result;
use fastrand::Rng;
use warpmesh::{Activation, Array, Config, EngineKind, Gemm, Quiet, Scalar, Simulator, Size};

use crate::support::{Row, Target, Work};

const PRESETS: [&str; 3] = ["gemmini-int8", "virgo-fp16", "virgo-fp32"];

/// Products on each preset.
const CASES: usize = 100;

const LONGEST_SIDE: f64 = 4096.0;

/// What a call may cost besides.
const FIXED_CYCLES: f64 = 1000.0;

/// Longer products are left to the model's estimate, since one of them could take an hour on the RTL.
const MOST_RTL_CYCLES: u64 = 200_000;

/// How many of the worst are named.
const WORST: usize = 4;

struct Case {
    what: String,
    cycles: u64,
    bound: u64,
}

impl Case {
    fn ratio(&self) -> f64 {
        (self.cycles as f64 - FIXED_CYCLES) / self.bound as f64
    }

    /// The cycles over those of a kernel that is within a tenth of the bound.
    fn excess(&self) -> f64 {
        self.cycles as f64 / (1.1 * self.bound as f64 + FIXED_CYCLES)
    }
}

pub fn measure() -> Result<()> {
    let seed = std::env::var("WARPMESH_SEED").map_or(Ok(1), |text| text.parse())?;
    let rng = &mut Rng::with_seed(seed);
    for preset in PRESETS {
        let mut cases = (0..CASES).map(|_| run(draw(preset, rng)?)).collect::<Result<Vec<_>>>()?;
        cases.sort_by(|a, b| b.excess().total_cmp(&a.excess()));
        let what = |which| format!("`{preset}`, seed {seed}: cycles over 1.1 × the bound + {FIXED_CYCLES}, {which}");
        let within = cases.iter().filter(|it| it.excess() <= 1.0).count();
        let (figure, from) = (cases[CASES / 2].excess(), format!("{within} of {CASES} are within 1"));
        Row { what: what("median"), figure, target: Target::AtMost(1.0), from }.print();
        for case in &cases[..WORST] {
            let from = format!("{}: {} cycles, bound {}", case.what, case.cycles, case.bound);
            Row { what: what("among the worst"), figure: case.excess(), target: Target::AtMost(1.0), from }.print();
        }
        let [cycles, bounds] = [|it: &Case| it.cycles, |it: &Case| it.bound].map(|of| cases.iter().map(of).sum());
        let all = Case { what: format!("`{preset}`, seed {seed}: all cycles over all bounds"), cycles, bound: bounds };
        Row { figure: all.ratio(), what: all.what, target: Target::AtMost(1.1), from: format!("{cycles} cycles") }
            .print();
    }
    Ok(())
}

/// Sides are even in their logarithms.
fn draw(preset: &str, rng: &mut Rng) -> Result<(Work, String)> {
    let config = Config::preset(preset).expect("a preset");
    let [m, n, k] = [(); 3].map(|()| LONGEST_SIDE.powf(rng.f64()).round() as usize);
    let size = Size::new(m, n, k)?;
    let (mut gemm, mut what) = (Gemm::random(&config, size, 0), size.to_string());
    let sums = |shape: &[usize]| Array::from_fn(Scalar::accumulator(config.element), shape, |n| (n % 7) as f64);
    let scales = |count| Array::from_fn(Scalar::F32, &[count], |n| 1.0 / (500 + n) as f64);
    match rng.u32(..4) {
        0 => (gemm.bias, what) = (Some(sums(&[m, n])?), what + ", a matrix of bias"),
        1 | 2 => (gemm.bias, what) = (Some(sums(&[n])?), what + ", a row of bias"),
        _ => {}
    }
    match rng.u32(..4) {
        0 => (gemm.a, gemm.transpose_a, what) = (gemm.a.transposed(), true, what + ", A transposed"),
        1 => (gemm.b, gemm.transpose_b, what) = (gemm.b.transposed(), true, what + ", B transposed"),
        _ => {}
    }
    match rng.u32(..3) {
        0 if !config.element.is_float() => (gemm.scale, what) = (Some(scales(1)?), what + ", a scale"),
        1 if !config.element.is_float() => (gemm.scale, what) = (Some(scales(n)?), what + ", column scales"),
        _ => {}
    }
    if rng.bool() {
        (gemm.activation, what) = (Activation::Relu, what + ", ReLU");
    }
    Ok((Work { gemm, simulator: Simulator::new(config, EngineKind::Model) }, what))
}

fn run((mut work, what): (Work, String)) -> Result<Case> {
    let mut report = work.run(&mut Quiet)?;
    if report.kernel_cycles <= MOST_RTL_CYCLES {
        work.simulator.engine = EngineKind::Rtl;
        report = work.run(&mut Quiet)?;
    }
    Ok(Case { what, cycles: report.kernel_cycles, bound: report.bound_cycles.expect("a product on the unit") })
}
