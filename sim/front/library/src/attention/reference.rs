//! Attention in binary64, and for each element how far rounding to binary32 can move it.
//!
//! The bound is a forward error analysis of the online softmax, for sums that are made in blocks of `dim` terms.
//!
//! 1. A score is off by a rounding of its terms' magnitudes for each addition that a term passes through.
//! 2. So a weight is off by a factor. A factor that all weights share cancels, so each is measured against the
//!    greatest.
//! 3. An error in weight `j` moves the output by that error times `|v[j] - o|`, over the least that their sum can be.
//! 4. The sums of weights, and of weights times values, are rounded too. Only this part is in proportion to `|v|`.

use warpmesh_sw::attention::MOST_KEYS;

use super::AttentionSize;
use crate::{Array, Finding, FindingKind};

/// The greatest relative error of one rounding.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// The error of a rounding that underflows is less than this.
const UNDERFLOW: f64 = f32::from_bits(1) as f64;

/// Roundings of a score's distance from the maximum: three make the scale, and three more apply it.
const SCALING_ROUNDINGS: f64 = 6.0;

/// The error of one exponential, in roundings.
const EXPONENTIAL_ROUNDINGS: f64 = 4.0;

/// Correcting large scores may leave the greatest weight this many times smaller than 1, or larger.
pub const WEIGHT_RANGE: f64 = 4096.0;

/// An element of O.
#[derive(Clone, Copy)]
pub struct Expected {
    value: f64,
    /// How far a right result can be from that.
    bound: f64,
}

/// A key's weight, as a fraction of the greatest.
struct Weight {
    value: f64,
    /// How much greater it can come out. It cannot come out smaller by more.
    error: f64,
    least: f64,
}

/// O for `[q, k, v]`, on a unit whose array has the side `dim`.
pub fn expected(operands: [&Array; 3], size: AttentionSize, is_causal: bool, dim: usize) -> Vec<Expected> {
    let ([q, k, v], head) = (operands.map(|array| array.values().collect::<Vec<_>>()), size.head);
    let row = |(row, query)| {
        let seen = head * if is_causal { row + 1 } else { size.length };
        let (weights, least_scale) = weights(query, &k[..seen], dim);
        output(&weights, least_scale, &v[..seen], dim)
    };
    q.chunks(head).enumerate().flat_map(row).collect()
}

/// The weights, and the least that the kernel may take the greatest of them to be.
fn weights(query: &[f64], keys: &[f64], dim: usize) -> (Vec<Weight>, f64) {
    let head = query.len();
    let (scale, additions) = ((head as f64).sqrt().recip(), (head.min(dim) + head.div_ceil(dim)) as f64);
    let score = |key: &[f64]| {
        let terms = query.iter().zip(key).map(|(q, k)| q * k);
        let (sum, magnitude) = terms.fold((0.0, 0.0), |(sum, magnitude), term| (sum + term, magnitude + term.abs()));
        (scale * sum, scale * magnitude * additions * ROUNDING)
    };
    let scores: Vec<(f64, f64)> = keys.chunks(head).map(score).collect();
    let top = (0..scores.len()).max_by(|&a, &b| scores[a].0.total_cmp(&scores[b].0)).expect("a query sees a key");
    let (maximum, top_error) = scores[top];

    // Each time that the running maximum rises, one more exponential scales the weights so far.
    let (mut exponentials, mut running) = (1.0, f64::MIN);
    for block in scores.chunks(dim) {
        let highest = block.iter().map(|it| it.0).fold(running, f64::max);
        exponentials += f64::from(highest > running);
        running = highest;
    }
    let weight = |(key, &(score, error)): (usize, &(f64, f64))| {
        let below = maximum - score;
        let roundings = SCALING_ROUNDINGS * below + EXPONENTIAL_ROUNDINGS * exponentials;
        let doubt = if key == top { 0.0 } else { error + top_error + roundings * ROUNDING };
        let (value, flushed) = ((-below).exp(), WEIGHT_RANGE * f64::from(f32::MIN_POSITIVE));
        // No error can do more than give this key all the weight.
        let error = ((doubt - below).exp() - value + flushed).min(scores.len() as f64);
        Weight { value, error, least: (-doubt - below).exp() }
    };
    let worst = scores.iter().map(|it| it.1).fold(0.0, f64::max);
    (scores.iter().enumerate().map(weight).collect(), (-worst).exp().max(WEIGHT_RANGE.recip()))
}

fn output(weights: &[Weight], least_scale: f64, values: &[f64], dim: usize) -> Vec<Expected> {
    let (keys, head) = (weights.len(), values.len() / weights.len());
    let rows = || weights.iter().zip(values.chunks(head));
    let (total, least) = weights.iter().fold((0.0, 0.0), |(total, least), it| (total + it.value, least + it.least));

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
        columns.iter_mut().zip(row).for_each(|(it, value)| it.bound += weight.error * (value - it.value).abs());
    }

    // A term passes through its block and its step. The steps, each of at least a block, join a running sum.
    let (in_step, steps) = (keys.min(MOST_KEYS as usize), keys.div_ceil(dim) as f64);
    let within = (in_step.min(dim) + in_step.div_ceil(dim)) as f64;
    // The sum of the weights has no blocks, and each step also scales it. The division is two roundings.
    let of_total = in_step as f64 + 2.0 * steps + 2.0;
    let underflows = UNDERFLOW * (within + keys as f64 + steps) / least_scale;
    for (it, [_, farthest, magnitude]) in columns.iter_mut().zip(sums) {
        let rounded = within * magnitude + steps * farthest + of_total * it.value.abs() * total;
        it.bound = (it.bound + ROUNDING * rounded) / least + underflows;
    }
    columns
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
             by more than binary32 rounding allows"
        );
        Finding::new(FindingKind::Mismatch, message)
    });
    (errors().fold(0.0, f64::max) / largest, finding)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scalar;
    use crate::attention::Attention;

    const DIM: usize = 8;

    /// What a faulty kernel might do to a score, given its query and its key.
    type Fault<'a> = &'a dyn Fn(usize, usize, f32) -> f32;

    const SOUND: Fault = &|_, _, score| score;

    /// The textbook's way, in binary32.
    fn plain(it: &Attention, fault: Fault) -> Vec<f32> {
        let AttentionSize { length, head } = it.size().unwrap();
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
        let expected = expected([&it.q, &it.k, &it.v], it.size().unwrap(), it.causal, DIM);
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
        Attention::random(AttentionSize { length, head }, 1)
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
