//! Cuts a failing stream down.

use crate::plan::plan;
use crate::{Step, Stream};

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
    let mut length = best.steps.len().next_power_of_two();
    loop {
        // From the end, since a step can be needed only by those after it.
        let before = best.steps.len();
        for start in (0..before).step_by(length.div_ceil(2)).rev() {
            let mut candidate = best.clone();
            let left = best.steps.len();
            candidate.steps.drain(start.min(left)..left.min(start + length));
            if start < left && still_fails(&candidate) {
                best = candidate;
            }
        }
        length = match length {
            1 if best.steps.len() == before => break,
            1 => 2,
            _ => length / 2,
        };
    }

    let mut plain = best.clone();
    plain.data.specials = 0;
    if best.data.specials != 0 && still_fails(&plain) { plain } else { best }
}
