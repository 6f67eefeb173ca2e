//! Attention in binary64, and for each element how far the kernel's roundings can move it.
//!
//! The bound is a forward error analysis of the online softmax, for sums that are made in blocks of `dim` terms.
//!
//! 1. A score is off by a rounding of its terms' magnitudes for each addition that a term passes through. A 16-bit
//!    element then rounds it, or its distance from the maximum if that is large.
//! 2. So a weight is off by a factor. A factor that all weights share cancels, so each is measured against the
//!    greatest.
//! 3. An error in weight `j` moves the output by that error times `|v[j] - o|`, over the least that their sum can be.
//! 4. The sums of weights, and of weights times values, are rounded too, and a 16-bit element also rounds each weight,
//!    each step's product and the result. Only this part is in proportion to `|v|`.

use warpmesh_isa::{Config, Element};
use warpmesh_sw::attention::{LARGE_SCORE, MAX_HEAD, most_keys};

use super::{Attention, AttentionSize, mask};
use crate::{Array, Finding, FindingKind};

/// The greatest relative error of one rounding to binary32.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// The error of a rounding that underflows is less than this.
const UNDERFLOW: f64 = f32::from_bits(1) as f64;

/// Roundings of a score's distance from the maximum: four make the scale, and three more apply it.
const SCALING_ROUNDINGS: f64 = 7.0;

/// Roundings in adding a mask to a score.
const MASK_ROUNDINGS: f64 = 4.0;

/// The error of the binary32 exponential.
const EXPONENTIAL: f64 = 4.0 * ROUNDING;

/// The relative and the absolute error of the exponential for 16-bit weights.
const SHORT_EXPONENTIAL: [f64; 2] = [1.4e-4, 1.4e-7];

/// An element of O.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    value: f64,
    /// How far a right result can be from that.
    bound: f64,
}

/// How the kernel rounds on one machine.
struct Arithmetic {
    dim: usize,
    most_keys: usize,
    /// The greatest relative error in storing a sum as an element.
    narrowing: f64,
    /// The greatest absolute one where that underflows.
    underflow: f64,
    /// The relative error of the exponential that makes weights, and its absolute one.
    exponential: [f64; 2],
    /// What the kernel takes the greatest weight to be.
    top: f64,
}

/// A scaled product of a query and a key, and what the mask adds to it.
struct Score {
    product: f64,
    addend: f64,
    /// How far binary32 arithmetic and underflow can move their sum.
    error: f64,
}

/// A key's weight, as a fraction of the greatest.
#[derive(Default)]
struct Weight {
    value: f64,
    /// How much greater it can come out. It cannot come out smaller by more.
    error: f64,
    least: f64,
}

/// O, for operands that already have the unit's types.
pub fn expected(it: &Attention, size: AttentionSize, config: &Config) -> Vec<Expected> {
    let (arithmetic, scale) = (Arithmetic::of(config), it.scale_for(size));
    let [q, k, v] = [&it.q, &it.k, &it.v].map(|array| array.values().collect::<Vec<_>>());
    let row = |(n, query)| {
        let (matrix, row): (usize, usize) = (n / size.length, n % size.length);
        let first = matrix / (size.heads / size.key_heads) * size.key_length * size.head;
        let seen = if it.causal { it.past.saturating_add(row + 1).min(size.key_length) } else { size.key_length };
        let [keys, values] = [&k, &v].map(|all| &all[first..][..seen * size.head]);
        let place = [matrix / size.heads, matrix % size.heads, row];
        let addend = |key| it.mask.as_ref().map_or(Some(0.0), |it| mask::addend(it, place, key));
        let score = |(n, key)| addend(n).map(|addend| arithmetic.score(query, key, scale, addend));
        let scores: Vec<_> = keys.chunks(size.head).enumerate().map(score).collect();
        match arithmetic.weights(&scores) {
            Some(weights) => arithmetic.output(&weights, values),
            None => vec![Expected::default(); size.head],
        }
    };
    q.chunks(size.head).enumerate().flat_map(row).collect()
}

impl Score {
    fn value(&self) -> f64 {
        self.product + self.addend
    }
}

impl Arithmetic {
    fn of(config: &Config) -> Self {
        let (narrowing, underflow, exponential, top) = match config.element {
            Element::Fp16 => (2f64.powi(-11), 2f64.powi(-25), SHORT_EXPONENTIAL, 2f64.powi(-5)),
            Element::Bf16 => (2f64.powi(-8), 2f64.powi(-134), SHORT_EXPONENTIAL, 2f64.powi(-5)),
            _ => (0.0, 0.0, [0.0, f32::MIN_POSITIVE.into()], 1.0),
        };
        let (dim, most_keys) = (config.dim as usize, most_keys(config.element) as usize);
        Self { dim, most_keys, narrowing, underflow, exponential, top }
    }

    /// The additions that a term passes through in a sum of this many.
    fn additions(&self, terms: usize) -> f64 {
        (terms.min(self.dim) + terms.div_ceil(self.dim)) as f64
    }

    fn score(&self, query: &[f64], key: &[f64], scale: f64, addend: f64) -> Score {
        let add = |[sum, magnitude, keys]: [f64; 3], (q, k): (&f64, &f64)| {
            [sum + q * k, magnitude + (q * k).abs(), keys + k.abs()]
        };
        let [sum, magnitude, keys] = query.iter().zip(key).fold([0.0; 3], add);
        let masking = if addend == 0.0 { 0.0 } else { MASK_ROUNDINGS * (addend.abs() + scale * sum.abs()) };
        // The score may underflow before and after it is masked, and so may each element of Q as it is scaled.
        let underflows = self.underflow * (2.0 + keys) * scale.max(2.0);
        let error = ROUNDING * (scale * magnitude * self.additions(query.len()) + masking) + underflows;
        Score { product: scale * sum, addend, error }
    }

    /// How far each score can be off when it is exponentiated.
    fn score_errors(&self, scores: &[Option<Score>], top: &Score) -> Vec<f64> {
        // It is stored once, and again if the mask changes it.
        let stored = |it: &Score, offset: f64, doubt: f64| {
            let reach = |value: f64| (value - offset).abs() + doubt + it.error;
            let first = self.narrowing * reach(it.product);
            it.error + first + if it.addend == 0.0 { 0.0 } else { self.narrowing * (reach(it.value()) + first) }
        };
        // The kernel goes by its own first estimate of the maximum, which is within `doubt`.
        let maximum = top.value();
        let excess = |it: &Score| it.value() - maximum + stored(it, 0.0, 0.0);
        let doubt = scores.iter().flatten().map(excess).fold(0.0, f64::max);
        let large = f64::from(LARGE_SCORE);
        let may_keep = self.narrowing == 0.0 || maximum.abs() - doubt <= large;
        let may_retry = self.narrowing != 0.0 && maximum.abs() + doubt >= large;
        // A retry starts each sum from the maximum, and adds a block of terms at a time.
        let blocks = MAX_HEAD.div_ceil(self.dim as u32);
        let offsetting = ROUNDING * f64::from(blocks) * (maximum.abs() + doubt);
        let error = |it: &Score| {
            let kept = if may_keep { stored(it, 0.0, 0.0) } else { 0.0 };
            kept.max(if may_retry { stored(it, maximum, doubt) + offsetting } else { 0.0 })
        };
        scores.iter().map(|it| it.as_ref().map_or(0.0, error)).collect()
    }

    /// The weights, unless every key is hidden.
    fn weights(&self, scores: &[Option<Score>]) -> Option<Vec<Weight>> {
        let visible = scores.iter().enumerate().filter_map(|(key, it)| Some((key, it.as_ref()?)));
        let (top_key, top) = visible.max_by(|a, b| a.1.value().total_cmp(&b.1.value()))?;
        let (errors, maximum) = (self.score_errors(scores, top), top.value());

        // Each time that the running maximum rises, one more exponential scales the weights so far.
        let (mut exponentials, mut running) = (1.0, f64::MIN);
        for block in scores.chunks(self.dim) {
            let highest = block.iter().flatten().map(Score::value).fold(running, f64::max);
            exponentials += f64::from(highest > running);
            running = highest;
        }
        let [relative, flushed] = self.exponential;
        let weight = |(key, score): (usize, &Option<Score>)| {
            let below = maximum - score.as_ref()?.value();
            let arithmetic = SCALING_ROUNDINGS * ROUNDING * below + EXPONENTIAL * exponentials + 2.0 * relative;
            let doubt = if key == top_key { 0.0 } else { errors[key] + errors[top_key] + arithmetic };
            let value = (-below).exp();
            // No error can do more than give this key all the weight.
            let error = ((doubt - below).exp() - value + flushed).min(scores.len() as f64);
            Some(Weight { value, error, least: ((-doubt - below).exp() - flushed).max(0.0) })
        };
        Some(scores.iter().enumerate().map(|it| weight(it).unwrap_or_default()).collect())
    }

    fn output(&self, weights: &[Weight], values: &[f64]) -> Vec<Expected> {
        let (keys, head) = (weights.len(), values.len() / weights.len());
        let rows = || weights.iter().zip(values.chunks(head));
        let (total, least) = weights.iter().fold((0.0, 0.0), |(total, least), it| (total + it.value, least + it.least));
        let flushed = self.underflow / self.top;

        // For each column: the sum, the farthest from 0 that it gets on the way, and its terms' magnitudes.
        let mut sums = vec![[0.0f64; 3]; head];
        for (weight, row) in rows() {
            for ([sum, farthest, magnitude], value) in sums.iter_mut().zip(row) {
                *sum += weight.value * value;
                *farthest = farthest.max(sum.abs());
                *magnitude += (weight.value + weight.error) * value.abs();
            }
        }
        let mut columns: Vec<_> = sums.iter().map(|[sum, ..]| Expected { value: sum / total, bound: 0.0 }).collect();
        for (weight, row) in rows() {
            let lost = if weight.error > 0.0 { flushed } else { 0.0 }; // a hidden key's weight is exact
            for (it, value) in columns.iter_mut().zip(row) {
                it.bound += weight.error * (value - it.value).abs() + lost * value.abs();
            }
        }

        // A term passes through its block and its step. The steps, each of at least a block, join a running sum.
        let (in_step, steps) = (keys.min(self.most_keys), keys.div_ceil(self.dim) as f64);
        let within = self.additions(in_step);
        // The sum of the weights has no blocks, and each step also scales it. The division is two roundings.
        let of_total = in_step as f64 + 2.0 * steps + 2.0;
        let underflows = UNDERFLOW * (within + keys as f64 + steps) + flushed * steps / least + self.underflow;
        for (it, [_, farthest, magnitude]) in columns.iter_mut().zip(sums) {
            let rounded = within * magnitude + steps * farthest + of_total * it.value.abs() * total;
            let bound = (it.bound + ROUNDING * rounded + 2.0 * self.narrowing * magnitude) / least;
            it.bound = bound + self.narrowing * (it.value.abs() + bound) + underflows;
        }
        columns
    }
}

/// The greatest error as a fraction of the largest element, and the finding that names the first to exceed its bound.
pub fn compare(o: &Array, expected: &[Expected]) -> (f64, Option<Finding>) {
    let error = |(found, it): (f64, &Expected)| if found.is_nan() { f64::INFINITY } else { (found - it.value).abs() };
    let errors = || o.values().zip(expected).map(error);
    let largest = expected.iter().map(|it| it.value.abs().max(it.bound)).fold(0.0, f64::max);
    let mut wrong = errors().enumerate().filter(|&(n, error)| error > expected[n].bound);
    let finding = wrong.next().map(|(n, _)| {
        let (index, found, Expected { value, bound }) = (o.index(n), o.get(n), expected[n]);
        let (count, all) = (1 + wrong.count(), expected.len());
        let message = format!(
            "O{index:?} is {found:?}, but should be within {bound:.1e} of {value:?}; {count} of {all} elements are off \
             by more than rounding allows"
        );
        Finding::new(FindingKind::Mismatch, message)
    });
    (errors().fold(0.0, f64::max) / largest.max(f64::MIN_POSITIVE), finding)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scalar;

    /// What a faulty kernel might do to a score, given its query and its key.
    type Fault<'a> = &'a dyn Fn(usize, usize, f32) -> f32;

    const SOUND: Fault = &|_, _, score| score;

    /// The textbook's way, in binary32.
    fn plain(it: &Attention, fault: Fault) -> Vec<f32> {
        let AttentionSize { length, head, .. } = it.size().unwrap();
        let at = |array: &Array, row: usize, column: usize| array.get(row * head + column) as f32;
        let row = |i| {
            let score = |j| (0..head).map(|c| at(&it.q, i, c) * at(&it.k, j, c)).sum::<f32>() / (head as f32).sqrt();
            let scores: Vec<_> = (0..length).map(|j| fault(i, j, score(j))).collect();
            let maximum = scores.iter().copied().fold(f32::MIN, f32::max);
            let weights: Vec<_> = scores.iter().map(|score| (score - maximum).exp()).collect();
            let total: f32 = weights.iter().sum();
            (0..head).map(move |c| weights.iter().enumerate().map(|(j, w)| w * at(&it.v, j, c)).sum::<f32>() / total)
        };
        (0..length).flat_map(row).collect()
    }

    fn judge(it: &Attention, o: &[f32]) -> Option<String> {
        let o = Array::from_fn(Scalar::F32, it.q.shape(), |n| o[n].into()).unwrap();
        let expected = expected(it, it.size().unwrap(), &Config::default());
        compare(&o, &expected).1.map(|finding| finding.to_string())
    }

    /// Scores near `score`, and values whose signs alternate.
    fn cancelling(length: usize, head: usize, score: f64, seed: u64) -> Attention {
        let (mut random, common) = (fastrand::Rng::with_seed(seed), (score / (head as f64).sqrt()).sqrt());
        let mut near = || Array::from_fn(Scalar::F32, &[length, head], |_| common + 1e-3 * random.f64()).unwrap();
        let v = Array::from_fn(Scalar::F32, &[length, head], |n| [1.0, -1.0][n / head % 2]).unwrap();
        Attention::new(near(), near(), v)
    }

    fn random(length: usize, head: usize) -> Attention {
        Attention::random(AttentionSize::new(length, head).unwrap(), 1)
    }

    #[test]
    fn plain_binary32_passes_even_where_values_cancel() {
        let hard = (0..40).map(|seed| cancelling([2, 8][seed % 2], [1, 16, 64, 128][seed / 10], 30.0, seed as u64));
        for it in hard.chain([random(1, 1), random(7, 128), random(200, 5)]) {
            assert_eq!(judge(&it, &plain(&it, SOUND)), None);
        }
    }

    #[test]
    fn a_dropped_key_a_wrong_scale_and_a_wrong_mask_fail() {
        for it in [random(8, 64), random(300, 16), cancelling(8, 64, 30.0, 1)] {
            let dropped = |i, j, score| if (i, j) == (5, 3) { f32::NEG_INFINITY } else { score };
            assert!(judge(&it, &plain(&it, &dropped)).unwrap().starts_with("mismatch: O[5, "));
        }
        for mut it in [random(8, 64), random(300, 16)] {
            assert!(judge(&it, &plain(&it, &|_, _, score| score * 1.001)).is_some());
            it.causal = true;
            let mask = |ahead: usize| move |i: usize, j, score| if j > i + ahead { f32::NEG_INFINITY } else { score };
            assert_eq!(judge(&it, &plain(&it, &mask(0))), None);
            assert!(judge(&it, &plain(&it, &mask(1))).is_some());
        }
    }

    #[test]
    fn one_element_that_is_slightly_wrong_fails_even_beside_far_larger_ones() {
        let mut uneven = random(8, 4);
        uneven.v = Array::from_fn(Scalar::F32, &[8, 4], |n| uneven.v.get(n) * [1e6, 1e-6][n % 2]).unwrap();
        for (it, slip) in [(random(300, 4), 1e-5), (cancelling(2, 4, 30.0, 1), 3e-5), (uneven, 1e-11)] {
            for slip in [slip, f32::NAN] {
                let mut o = plain(&it, SOUND);
                o[5] += slip;
                let message = judge(&it, &o).unwrap();
                assert!(message.starts_with("mismatch: O[1, 1] is") && message.contains("; 1 of "), "{message}");
            }
        }
    }

    #[test]
    fn a_clear_winner_among_huge_scores_leaves_no_doubt() {
        let mut it = random(8, 4);
        it.q = Array::from_fn(Scalar::F32, &[8, 4], |n| it.q.get(n) * 1e20).unwrap();
        let mut o = plain(&it, SOUND);
        assert_eq!(judge(&it, &o), None);
        o[0] += 1e-5;
        assert!(judge(&it, &o).is_some());
    }
}
