//! Cuts a failing stream down.

use crate::plan::plan;
use crate::{Data, Step, Stream};

/// A stream that still `fails`, and from which no step or pair of neighbouring steps can be removed.
///
/// `fails` sees only correct programs: ones that wait where they must, stay in main memory, and have no command refused
/// that `stream` did not have refused for the same cause.
pub fn shrink(stream: &Stream, mut fails: impl FnMut(&Stream) -> bool) -> Stream {
    let refusals = |steps: &[Step]| {
        let effects = plan(&stream.config, steps).ok().filter(|all| !all.iter().any(|it| it.leaves_main_memory()))?;
        let refused = steps.iter().zip(effects).filter(|(_, effects)| !effects.refusals.is_empty());
        Some(refused.map(|(&step, effects)| (step, effects.refusals)).collect::<Vec<_>>())
    };
    let Some(allowed) = refusals(&stream.steps) else { return stream.clone() };
    let mut still_fails = |candidate: &Stream| {
        refusals(&candidate.steps).is_some_and(|all| all.iter().all(|it| allowed.contains(it))) && fails(candidate)
    };

    let mut best = stream.clone();
    let longest = best.steps.len().next_power_of_two().ilog2();
    for length in (2..=longest).rev().map(|power| 1 << power) {
        cut(&mut best, length, &mut still_fails);
    }
    // Each simplification may allow another that has been tried already.
    loop {
        let before = best.clone();
        cut(&mut best, 2, &mut still_fails);
        cut(&mut best, 1, &mut still_fails);
        let plain = Stream { data: Data { specials: 0, ..best.data }, ..best.clone() };
        if plain != best && still_fails(&plain) {
            best = plain;
        }
        if best == before {
            return best;
        }
    }
}

/// Leaves out each run of `length` steps that the failure does not need. The runs overlap by half.
fn cut(stream: &mut Stream, length: usize, still_fails: &mut impl FnMut(&Stream) -> bool) {
    // From the end, since a step can be needed only by those after it.
    for start in (0..stream.steps.len()).step_by(length.div_ceil(2)).rev() {
        let mut candidate = stream.clone();
        candidate.steps.drain(start..stream.steps.len().min(start + length));
        if still_fails(&candidate) {
            *stream = candidate;
        }
    }
}
