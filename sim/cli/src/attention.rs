//! The bundled attention kernel, from the operands to a checked result.

use anyhow::{Result, bail, ensure};
use warpmesh_isa::map::ARGUMENTS;
use warpmesh_sw::attention::{Addresses, Problem};

use crate::gemm::Layout;
pub use crate::size::AttentionSize;
use crate::{Array, Config, Finding, FindingKind, Job, Monitor, Program, Run, Scalar, Simulator, Stage};

/// How far an element of O may be from the float64 reference, as a fraction of the largest.
pub const TOLERANCE: f64 = 1e-4;

/// Outputs can cancel to nothing, which no rounding survives. So the largest counts as at least this much of V's.
const LEAST_OUTPUT: f64 = 0.01;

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
    /// O's greatest error, in the terms of [`TOLERANCE`]. It is infinite if the kernel did not finish.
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

    /// Compiles the kernel, runs it, and checks O against the host's own in float64.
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
        let (error, mismatch) = compare(&o, &self.reference(size), largest(self.v.values()));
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
            ensure!(array.scalar() == Scalar::F32, "{name} must hold {}", Scalar::F32);
            if let Some(n) = array.values().position(|value| !value.is_finite()) {
                bail!("{name}{:?} is {}, but attention needs finite numbers", array.index(n), array.get(n));
            }
        }
        let [q, k, v] = self.operands().map(|(_, array)| largest(array.values()));
        // The kernel doubles a large score to refine it, and may then give it a weight of up to 2¹².
        let fits = |sum: f64| sum <= f32::MAX.into();
        ensure!(
            fits(2.0 * size.head as f64 * q * k),
            "Q reaches {q:.1e} and K {k:.1e}, so scores may overflow float32"
        );
        ensure!(fits(4096.0 * size.length as f64 * v), "V reaches {v:.1e}, so its sums may overflow float32");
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

    fn reference(&self, AttentionSize { length, head }: AttentionSize) -> Vec<f64> {
        let [q, k, v] = self.operands().map(|(_, array)| array.values().collect::<Vec<_>>());
        let mut o = vec![0.0; length * head];
        for (row, (query, output)) in q.chunks(head).zip(o.chunks_mut(head)).enumerate() {
            let score = |key: &[f64]| query.iter().zip(key).map(|(q, k)| q * k).sum::<f64>() / (head as f64).sqrt();
            let scores: Vec<_> = k.chunks(head).take(if self.causal { row + 1 } else { length }).map(score).collect();
            let maximum = scores.iter().copied().fold(f64::MIN, f64::max);
            let weights: Vec<_> = scores.iter().map(|score| (score - maximum).exp()).collect();
            let total: f64 = weights.iter().sum();
            for (weight, value) in weights.iter().map(|weight| weight / total).zip(v.chunks(head)) {
                output.iter_mut().zip(value).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        o
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

/// The greatest relative error, and the finding that names its element if it is too great.
fn compare(o: &Array, reference: &[f64], largest_value: f64) -> (f64, Option<Finding>) {
    let least = (LEAST_OUTPUT * largest_value).max(f32::MIN_POSITIVE.into());
    let scale = largest(reference.iter().copied()).max(least);
    let error = |(found, expected): (f64, &f64)| (found - expected).abs() / scale;
    let errors = || o.values().zip(reference).map(error).map(|it| if it.is_nan() { f64::INFINITY } else { it });
    let (n, worst) = errors().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).expect("O is not empty");
    let finding = (worst > TOLERANCE).then(|| {
        let (index, found, expected) = (o.index(n), o.get(n), reference[n]);
        let (count, all) = (errors().filter(|&error| error > TOLERANCE).count(), reference.len());
        let message = format!(
            "O{index:?} is {found:?}, but should be {expected:?}; {count} of {all} elements are off by more than \
             {TOLERANCE:e} of the largest"
        );
        Finding::new(FindingKind::Mismatch, message)
    });
    (worst, finding)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(found: [f64; 2], reference: [f64; 2]) -> Option<String> {
        let o = Array::from_fn(Scalar::F64, &[1, 2], |n| found[n]).unwrap();
        compare(&o, &reference, 1.0).1.map(|finding| finding.to_string())
    }

    #[test]
    fn errors_are_measured_against_the_largest_output() {
        assert_eq!(judge([-0.5, 4e-5], [-0.5, 0.0]), None);
        assert_eq!(
            judge([-0.5, 6e-5], [-0.5, 0.0]).unwrap(),
            "mismatch: O[0, 1] is 6e-5, but should be 0.0; 1 of 2 elements are off by more than 1e-4 of the largest"
        );
        assert!(judge([f64::NAN, 0.0], [-0.5, 0.0]).is_some());
    }

    #[test]
    fn outputs_that_cancel_are_measured_against_the_values() {
        assert_eq!(judge([9e-7, 0.0], [0.0, 0.0]), None);
        assert!(judge([2e-6, 0.0], [0.0, 0.0]).is_some());
    }
}
