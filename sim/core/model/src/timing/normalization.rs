//! How long the passes of a normalisation take, with the waits for their statistics.

use std::ops::Range;

use warpmesh_commands::UnitJob;
use warpmesh_commands::work::{Conversion, Inspection, Purpose, Readout, Store, Tiles, Work};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, STATISTICS_SETS, step};

use super::QUEUE;

/// The stages of the normalizer's lanes.
pub(super) const LANES: u32 = 6;

/// From the read of a row's last part until the divider has its totals: the read, the lanes, the tree and a queue.
fn to_divider(dim: u32) -> u32 {
    2 + LANES + dim.ilog2() + QUEUE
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

/// When the statistics that earlier rows have asked for are known.
#[derive(Default)]
pub(super) struct Statistics {
    /// The mean or the factor of each set, and the latest maximum of any.
    closed: [u64; STATISTICS_SETS as usize],
    maximum: u64,
    divider_free: u64,
}

impl Statistics {
    /// When a single command flows, if it has to do with the statistics, and would otherwise start at `start` and take
    /// `cycles`.
    pub fn flow(&mut self, job: &UnitJob, start: u64, cycles: u64) -> Option<Range<u64>> {
        let Conversion { activation, stat_id, .. } = job.conversion.filter(|it| !it.by_rows)?;
        match (job.work, activation) {
            (Work::Inspect(Inspection { from, purpose: Purpose::Step { step, .. } }), _) => {
                Some(start..(0..from.rows).fold(start, |now, _| self.read_row(now, from, stat_id, step)))
            }
            (
                Work::Store(Store { readout: Readout::Element { .. }, .. }),
                ACTIVATION_LAYERNORM | ACTIVATION_SOFTMAX,
            ) => {
                let start = start.max(self.closed[stat_id as usize]);
                Some(start..start + cycles)
            }
            _ => None,
        }
    }

    /// When one row of `from` has been through a step that is due at `now`.
    fn read_row(&mut self, now: u64, from: Tiles, set: u32, step: u32) -> u64 {
        let closed = &mut self.closed[set as usize];
        let known = match step {
            step::SUM | step::MAXIMUM => 0,
            step::EXPONENTIALS => self.maximum,
            step::RECIPROCAL => self.maximum.max(*closed),
            _ => *closed,
        };
        let end = now.max(known) + u64::from(from.blocks_across());
        let totalled = end + u64::from(to_divider(from.dim));
        if step == step::MAXIMUM {
            self.maximum = totalled - u64::from(QUEUE);
        } else if dividing(step) > 0 {
            self.divider_free = self.divider_free.max(totalled) + u64::from(dividing(step));
            *closed = self.divider_free;
        }
        end
    }
}

/// A loop takes a few rows through each pass in turn, so that one's division runs under the others' passes.
pub(super) fn of_loop(from: Tiles, activation: u32) -> u32 {
    let is_softmax = activation == ACTIVATION_SOFTMAX;
    let steps = if is_softmax { [step::MAXIMUM, step::RECIPROCAL, 0] } else { [step::MEAN, step::DEVIATION, 0] };
    let (group, mut statistics, mut now) = (STATISTICS_SETS.min(from.dim), Statistics::default(), 0);
    for first in (0..from.rows).step_by(group as usize) {
        for step in steps {
            now = (0..group.min(from.rows - first)).fold(now, |now, set| statistics.read_row(now, from, set, step));
        }
    }
    now as u32
}
