//! How long the passes of a normalisation take, with the waits for their statistics.

use warpmesh_commands::work::{Inspection, Purpose, Tiles};
use warpmesh_isa::map::{ACTIVATION_SOFTMAX, STATISTICS_SETS, step};

/// The stages of the normalizer's lanes.
pub(super) const LANES: u32 = 6;

/// From the read of a row's last part until the divider has its totals: the read, the lanes, the tree and a queue.
fn to_divider(dim: u32) -> u32 {
    2 + LANES + dim.ilog2() + 2
}

/// The cycles for which a step keeps the divider after each row.
fn dividing(step: u32) -> u32 {
    let (division, root, reciprocal) = (33, 17, 36);
    match step {
        step::MEAN => 2 + division,
        step::DEVIATION => 1 + division + root + reciprocal,
        step::RECIPROCAL => 1 + reciprocal,
        _ => 0,
    }
}

/// Whatever follows a step is taken to wait for its result.
pub(super) fn of_inspection(Inspection { from, purpose }: Inspection) -> u32 {
    let wait = match purpose {
        Purpose::Step { step, .. } if dividing(step) > 0 => to_divider(from.dim) + dividing(step),
        _ => 0,
    };
    from.rows * (from.blocks_across() + wait)
}

/// A loop takes a few rows through each pass in turn, so that one's division runs under the others' passes.
pub(super) fn of_loop(from: Tiles, activation: u32) -> u32 {
    let is_softmax = activation == ACTIVATION_SOFTMAX;
    let steps = if is_softmax { [step::MAXIMUM, step::RECIPROCAL, 0] } else { [step::MEAN, step::DEVIATION, 0] };
    let (group, mut now, mut divider_free) = (STATISTICS_SETS.min(from.dim), 0, 0);
    for first in (0..from.rows).step_by(group as usize) {
        let mut known = vec![0; group.min(from.rows - first) as usize];
        for step in steps {
            for known in &mut known {
                now = u32::max(now, *known) + from.blocks_across();
                if dividing(step) > 0 {
                    divider_free = divider_free.max(now + to_divider(from.dim)) + dividing(step);
                    *known = divider_free;
                }
            }
            if step == step::MAXIMUM {
                now += to_divider(from.dim) - 2;
            }
        }
    }
    now
}
