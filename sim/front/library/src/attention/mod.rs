//! The bundled attention kernel, from the operands to a checked result.

mod mask;
mod reference;
mod size;

use warpmesh_isa::Element;
use warpmesh_isa::map::ARGUMENTS;
use warpmesh_sw::attention::{Place, Places, Problem};

pub use self::size::AttentionSize;
use crate::error::{Result, bail, ensure};
use crate::gemm::Layout;
use crate::{Array, Config, Job, Monitor, Run, Scalar, Simulator, Stage, memo};

/// The largest magnitude in V for which no step's product can overflow fp16.
const MOST_FP16_VALUE: f64 = 4000.0;

/// O = softmax(scale·Q·Kᵀ + mask)·V, for each head of each sequence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attention {
    /// The queries, as batch × heads × length × head size, or without the first one or two sides. They must be finite,
    /// and are rounded to the unit's elements.
    pub q: Array,
    /// The keys, likewise. They may have another length, and any divisor of the heads.
    pub k: Array,
    /// The values, with the shape of the keys.
    pub v: Array,
    /// Floats to add to the scaled scores, or booleans or integers that are 1 where a key is seen and 0 where it is
    /// hidden. It is broadcast to batch × heads × queries × keys. A query that sees no key gives zeros.
    pub mask: Option<Array>,
    /// Query `i` sees only keys 0 to `past` + `i`.
    pub causal: bool,
    /// How many keys come before the first query's own, if the attention is causal.
    pub past: usize,
    /// What scores are multiplied by, if not 1/√head size.
    pub scale: Option<f32>,
    /// How the kernel is compiled.
    pub options: warpmesh_sw::Options,
}

/// What an [`Attention`] leaves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attended {
    /// The run. A wrong O is a `mismatch` finding in its report.
    pub run: Run,
    /// O, right or wrong, with the shape of Q and the unit's elements. It is empty if the kernel did not finish.
    pub o: Array,
    /// O's greatest error, as a fraction of its largest element. It is infinite if the kernel did not finish.
    pub error: f64,
}

impl Attention {
    /// Attention with no mask.
    pub fn new(q: Array, k: Array, v: Array) -> Self {
        Self { q, k, v, mask: None, causal: false, past: 0, scale: None, options: Default::default() }
    }

    /// Seeded random arrays from −1 to 1, with no mask.
    pub fn random(size: AttentionSize, seed: u64) -> Self {
        let ([q, k], mut random) = (size.shapes(), fastrand::Rng::with_seed(seed));
        let mut array = |shape| Array::from_fn(Scalar::F32, shape, |_| 2.0 * random.f64() - 1.0).expect("floats");
        Self::new(array(&q), array(&k), array(&k))
    }

    /// The size, if the shapes agree.
    pub fn size(&self) -> Result<AttentionSize> {
        let size = AttentionSize::of(self.operands().map(|(name, array)| (name, array.shape())))?;
        self.mask.as_ref().map(|mask| size.check_mask("the mask", mask.shape())).transpose()?;
        Ok(size)
    }

    /// Compiles the kernel, runs it, and checks O against the host's own in float64. Each element may be off by what
    /// the kernel's roundings allow for its inputs.
    pub fn run(&self, simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<Attended> {
        let (config, size) = (&simulator.config, self.size()?);
        ensure!(self.causal || self.past == 0, Options, "past keys are for causal attention only");
        let causal = self.causal.then_some(self.past.min(size.key_length) as u32);
        let problem = Problem { causal, scale: self.scale, ..size.problem() };
        config.check()?;
        problem.check(config)?;
        let element = Scalar::operand(config.element);
        let given = self.converted(element)?;
        given.check_range(size, config)?;
        let mut run = simulator.run(&given.job(config, problem)?, monitor)?;

        let Some(bytes) = run.saved.pop() else {
            return Ok(Attended { run, o: Array::from_bytes(element, &[0, 0], Vec::new()), error: f64::INFINITY });
        };
        let o = Array::from_bytes(element, self.q.shape(), bytes);
        monitor.progress(Stage::Checking);
        let (error, mismatch) = reference::compare(&o, &reference::expected(&given, size, config));
        run.report.set_macs(problem.macs());
        run.report.findings.extend(mismatch);
        Ok(Attended { run, o, error })
    }

    fn operands(&self) -> [(&'static str, &Array); 3] {
        [("Q", &self.q), ("K", &self.k), ("V", &self.v)]
    }

    fn scale_for(&self, size: AttentionSize) -> f64 {
        self.scale.map_or((size.head as f64).sqrt().recip(), f64::from)
    }

    /// The same problem in the types that the kernel takes.
    fn converted(&self, element: Scalar) -> Result<Self> {
        let [q, k, v] = self.operands().map(|(name, array)| {
            if let Some(n) = array.values().position(|value| !value.is_finite()) {
                bail!(Value, "{name}{:?} is {}, but attention needs finite numbers", array.index(n), array.get(n));
            }
            array.clone().convert_named(name, element)
        });
        let mask = self.mask.as_ref().map(|it| mask::convert(it, element)).transpose()?;
        Ok(Self { q: q?, k: k?, v: v?, mask, options: self.options.clone(), ..*self })
    }

    /// Refuses numbers whose sums might not be finite.
    fn check_range(&self, size: AttentionSize, config: &Config) -> Result<()> {
        let (element, scale) = (self.q.scalar(), self.scale_for(size));
        // Scores are kept with this part of the scale applied. Those of the wider types leave room for a difference.
        let (applied, most_score, most_value) = if config.element == Element::Fp16 {
            let power = scale.log2().floor().clamp(-14.0, 0.0).exp2();
            (if config.features.load_scale { power } else { 1.0 }, half::f16::MAX.into(), MOST_FP16_VALUE)
        } else {
            let most = f64::from(half::bf16::MAX);
            (1.0, most / 2.0, most / size.key_length as f64)
        };
        let [q, k] = [&self.q, &self.k].map(|array| longest_row(array, size.head));
        let addend = self.mask.as_ref().map_or(0.0, |it| largest(mask::addends(it)));
        let masked = if addend == 0.0 { String::new() } else { format!(", and the mask adds up to {addend:.1e}") };
        ensure!(
            (q * k + addend / scale) * scale.max(applied) <= most_score,
            Value,
            "rows of Q reach a norm of {q:.1e} and those of K {k:.1e}{masked}, so scores may overflow {element}"
        );
        let v = largest(self.v.values());
        ensure!(
            v <= most_value,
            Value,
            "V reaches {v:.1e}, but beyond {most_value:.1e} its sums may overflow {element}"
        );
        Ok(())
    }

    fn job(&self, config: &Config, problem: Problem) -> Result<Job> {
        let program = memo::program(config, &self.options, [b"attention"], || {
            warpmesh_sw::attention::compile(config, &self.options)
        })?;
        let mut layout = Layout::new(config, program, problem.macs());
        let (q, k, v) = (layout.load(self.q.bytes())?, layout.load(self.k.bytes())?, layout.load(self.v.bytes())?);
        let o = layout.result(self.q.bytes().len())?;
        layout.name([("Q", q, &self.q), ("K", k, &self.k), ("V", v, &self.v), ("O", o, &self.q)]);
        let mut places = Places { q: q.into(), k: k.into(), v: v.into(), o: o.into(), ..Places::default() };
        if let Some(it) = &self.mask {
            places.mask = Place { address: layout.load(it.bytes())?, strides: mask::strides(it).map(|it| it as u32) };
            places.mask_is_boolean = it.scalar() == Scalar::Bool;
        }
        layout.job.loads.push((ARGUMENTS, problem.arguments(&places)));
        Ok(layout.job)
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

/// The greatest Euclidean norm of a row.
fn longest_row(array: &Array, columns: usize) -> f64 {
    let squares = |first| (first..first + columns).map(|n| array.get(n).powi(2)).sum();
    largest((0..array.values().len()).step_by(columns).map(squares)).sqrt()
}
