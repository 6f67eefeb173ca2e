//! The bundled attention kernel, from the operands to a checked result.

mod reference;

use warpmesh_isa::map::ARGUMENTS;
use warpmesh_sw::attention::{Addresses, Problem};

use crate::error::{Result, bail, ensure};
use crate::gemm::Layout;
pub use crate::size::AttentionSize;
use crate::{Array, Config, Job, Monitor, Program, Run, Scalar, Simulator, Stage};

/// O = softmax(Q·Kᵀ/√head)·V.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attention {
    /// The queries: a sequence length by a head size of finite [`Scalar::F32`].
    pub q: Array,
    /// The keys, likewise.
    pub k: Array,
    /// The values, likewise.
    pub v: Array,
    /// Query `i` sees only keys 0 to `i`.
    pub causal: bool,
    /// How the kernel is compiled.
    pub options: warpmesh_sw::Options,
}

/// What an [`Attention`] leaves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attended {
    /// The run. A wrong O is a `mismatch` finding in its report.
    pub run: Run,
    /// O, right or wrong. It is empty if the kernel did not finish.
    pub o: Array,
    /// O's greatest error, as a fraction of its largest element. It is infinite if the kernel did not finish.
    pub error: f64,
}

impl Attention {
    /// Attention with no mask.
    pub fn new(q: Array, k: Array, v: Array) -> Self {
        Self { q, k, v, causal: false, options: Default::default() }
    }

    /// Seeded random matrices from −1 to 1, with no mask.
    pub fn random(size: AttentionSize, seed: u64) -> Self {
        let (shape, mut random) = ([size.length, size.head], fastrand::Rng::with_seed(seed));
        let mut matrix = || Array::from_fn(Scalar::F32, &shape, |_| 2.0 * random.f64() - 1.0).expect("values in range");
        Self::new(matrix(), matrix(), matrix())
    }

    /// The size, if the shapes agree.
    pub fn size(&self) -> Result<AttentionSize> {
        AttentionSize::of(self.operands().map(|(name, array)| (name, array.shape())))
    }

    /// Compiles the kernel, runs it, and checks O against the host's own in float64. Each element may be off by what
    /// binary32 rounding allows for its inputs.
    pub fn run(&self, simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<Attended> {
        let (config, size) = (&simulator.config, self.size()?);
        let problem = Problem { length: size.length as u32, head: size.head as u32, causal: self.causal };
        config.check()?;
        problem.check(config)?;
        self.check_range(size)?;
        let mut run = simulator.run(&self.job(config, problem)?, monitor)?;

        let Some(bytes) = run.saved.pop() else {
            return Ok(Attended { run, o: Array::from_bytes(Scalar::F32, &[0, 0], Vec::new()), error: f64::INFINITY });
        };
        let o = Array::from_bytes(Scalar::F32, self.q.shape(), bytes);
        monitor.progress(Stage::Checking);
        let expected = reference::expected([&self.q, &self.k, &self.v], size, self.causal, config.dim as usize);
        let (error, mismatch) = reference::compare(&o, &expected);
        run.report.set_macs(problem.macs());
        run.report.findings.extend(mismatch);
        Ok(Attended { run, o, error })
    }

    fn operands(&self) -> [(&'static str, &Array); 3] {
        [("Q", &self.q), ("K", &self.k), ("V", &self.v)]
    }

    /// Refuses numbers whose sums might not be finite in float32.
    fn check_range(&self, size: AttentionSize) -> Result<()> {
        for (name, array) in self.operands() {
            ensure!(array.scalar() == Scalar::F32, Value, "{name} must hold {}", Scalar::F32);
            if let Some(n) = array.values().position(|value| !value.is_finite()) {
                bail!(Value, "{name}{:?} is {}, but attention needs finite numbers", array.index(n), array.get(n));
            }
        }
        let [q, k, v] = self.operands().map(|(_, array)| largest(array.values()));
        // The kernel doubles a large score to refine it, and may then give it a weight above 1.
        let fits = |sum: f64| sum <= f32::MAX.into();
        let score = 2.0 * size.head as f64 * q * k;
        ensure!(fits(score), Value, "Q reaches {q:.1e} and K {k:.1e}, so scores may overflow float32");
        let sum = reference::WEIGHT_RANGE * size.length as f64 * v;
        ensure!(fits(sum), Value, "V reaches {v:.1e}, so its sums may overflow float32");
        Ok(())
    }

    fn job(&self, config: &Config, problem: Problem) -> Result<Job> {
        let program = Program::parse(&warpmesh_sw::attention::compile(config, &self.options)?.elf)?;
        let mut layout = Layout::new(config, program, problem.macs());
        let (q, k, v) = (layout.load(self.q.bytes())?, layout.load(self.k.bytes())?, layout.load(self.v.bytes())?);
        let o = layout.result(self.q.bytes().len())?;
        layout.name([("Q", q, &self.q), ("K", k, &self.k), ("V", v, &self.v), ("O", o, &self.q)]);
        layout.job.loads.push((ARGUMENTS, problem.arguments(&Addresses { q, k, v, o })));
        Ok(layout.job)
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}
