//! Normalisation and column scales: what they keep between stores, and what they make of an integer sum.

use warpmesh_commands::UnitJob;
use warpmesh_commands::work::{Constants, Conversion, Inspection, Purpose, Work};
use warpmesh_isa::map::{
    ACTIVATION_IGELU, ACTIVATION_LAYERNORM, ACTIVATION_RELU, ACTIVATION_SOFTMAX, STATISTICS_SETS, step,
};

use crate::number::scale;

#[derive(Clone, Copy, Default)]
struct Statistics {
    sum: i32,
    count: u16,
    peak: Option<i32>,
    top: i32,
    mean: i32,
    factor: f32,
}

impl Statistics {
    fn clear(&mut self) {
        (self.sum, self.count, self.peak) = (0, 0, None);
    }

    /// The count wraps, and dividing by 0 then gives a magnitude of all ones.
    fn average(&self) -> i32 {
        let magnitude = self.sum.unsigned_abs().checked_div(self.count.into()).unwrap_or(u32::MAX) as i32;
        if self.sum < 0 { magnitude.wrapping_neg() } else { magnitude }
    }

    fn take(&mut self, step: u32, row: &[i32], constants: &Constants, scale: f32) {
        for &x in row {
            let (term, counts) = match step {
                step::SUM | step::MEAN => (x, 1),
                step::VARIANCE | step::DEVIATION => (x.wrapping_sub(self.mean).wrapping_pow(2), 1),
                step::MAXIMUM => {
                    self.top = self.peak.map_or(x, |peak| peak.max(x));
                    self.peak = Some(self.top);
                    continue;
                }
                _ => (exponential(x.wrapping_sub(self.top), constants), 0),
            };
            (self.sum, self.count) = (self.sum.wrapping_add(term), self.count.wrapping_add(counts));
        }
        match step {
            step::MEAN => self.mean = self.average(),
            step::DEVIATION => self.factor = 1.0 / (self.average() as u32).isqrt().max(1) as f32 * scale,
            step::RECIPROCAL => self.factor = f32::from(i8::MAX) / self.sum as f32 * scale,
            _ => return,
        }
        self.clear();
    }
}

fn exponential(q: i32, &Constants { qb, qc, qln2, qln2_inv }: &Constants) -> i32 {
    let z = (i64::from(q.wrapping_neg()) * i64::from(qln2_inv)).div_euclid(1 << 16);
    if !(0..32).contains(&z) {
        return 0;
    }
    q.wrapping_add(qln2.wrapping_mul(z as i32)).wrapping_add(qb).wrapping_pow(2).wrapping_add(qc) >> z
}

fn gelu(x: i32, &Constants { qb, qc, .. }: &Constants) -> i32 {
    let e = x.wrapping_abs().min(qb.wrapping_neg()).wrapping_add(qb).wrapping_pow(2).wrapping_add(qc);
    x.wrapping_mul(if x < 0 { qc.wrapping_sub(e) } else { qc.wrapping_add(e) })
}

#[derive(Default)]
pub(crate) struct Converter {
    sets: [Statistics; STATISTICS_SETS as usize],
    scales: Vec<f32>,
    /// That of the present job, with the set of its present row.
    job: Conversion,
}

impl Converter {
    /// Every store from the accumulator clears its set, unless it works on the statistics itself.
    pub fn start(&mut self, job: &UnitJob) {
        self.job = job.conversion.unwrap_or_default();
        let has_step = matches!(job.work, Work::Inspect(Inspection { purpose: Purpose::Step { .. }, .. }));
        if job.conversion.is_some() && !has_step && !self.job.by_rows {
            self.sets[self.job.stat_id as usize].clear();
        }
    }

    /// Whether ReLU and the store scale are all that the job applies.
    pub fn is_plain(&self) -> bool {
        self.job.activation <= ACTIVATION_RELU && self.job.columns.is_none()
    }

    pub fn goes_by_rows(&self) -> bool {
        self.job.by_rows
    }

    /// What pooling finds outside the image. With an offset, 0 is a value like any other, so it is the least.
    pub fn padding(&self) -> i32 {
        self.job.columns.map_or(0, |it| it.least.into())
    }

    pub fn inspect(&mut self, purpose: Purpose, row: &[i32]) {
        match purpose {
            Purpose::Step { step, scale } => {
                self.sets[self.job.stat_id as usize].take(step, row, &self.job.constants, scale)
            }
            Purpose::Scales => self.scales = row.iter().map(|&bits| f32::from_bits(bits as u32)).collect(),
        }
    }

    /// The first two passes over the row with this `number` in its strip.
    pub fn measure_row(&mut self, number: u32, row: &[i32], scale: f32) {
        self.job.stat_id = number % STATISTICS_SETS;
        let is_softmax = self.job.activation == ACTIVATION_SOFTMAX;
        let steps = if is_softmax { [step::MAXIMUM, step::RECIPROCAL] } else { [step::MEAN, step::DEVIATION] };
        steps.into_iter().for_each(|step| self.inspect(Purpose::Step { step, scale }, row));
    }

    /// The element that the sum `x` in a column becomes.
    pub fn convert(&self, x: i32, column: usize, store_scale: f32) -> i32 {
        let (set, constants) = (&self.sets[self.job.stat_id as usize], &self.job.constants);
        let (value, factor) = match self.job.activation {
            ACTIVATION_RELU => (x.max(0), store_scale),
            ACTIVATION_LAYERNORM => (x.wrapping_sub(set.mean), set.factor),
            ACTIVATION_IGELU => (gelu(x, constants), store_scale),
            ACTIVATION_SOFTMAX => (exponential(x.wrapping_sub(set.top), constants), set.factor),
            _ => (x, store_scale),
        };
        let Some(it) = self.job.columns else { return scale::<i8>(value, factor).into() };
        let rounded: i32 = scale(value, self.scales[it.first as usize + column]);
        rounded.saturating_add(it.offset.into()).clamp(it.least.into(), it.most.into())
    }
}
