//! When things really happened in the hardware, for measuring what a test has exercised.

use warpmesh_commands::{Decoded, Queue};
use warpmesh_cosim::Direction;

use crate::watch::Signals;

/// A wait is recorded once it has lasted this long, which is more than the news of a job's end takes to travel.
const WAIT_CYCLES: u32 = 5;

/// The next job of one queue has been held back by another queue for some cycles, in which no job finished.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Wait {
    /// The last of those cycles.
    pub cycle: u64,
    /// The queue that waits.
    pub queue: Queue,
    /// The one that it waits for.
    pub on: Queue,
    /// Whether older jobs of `queue` are running.
    pub is_running: bool,
}

/// The time from one reset to the next. Arrays of three are indexed by [`Queue`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Epoch {
    /// The commands, in order, each with the cycle in which the unit took it.
    pub commands: Vec<(u64, Decoded)>,
    /// For each job of a queue, the first cycle that it spent there.
    pub entered: [Vec<u64>; 3],
    /// For each job of a queue, the last.
    pub finished: [Vec<u64>; 3],
    /// The waits, in order.
    pub waits: Vec<Wait>,
    /// The error responses that the unit took, and whether each was DECERR.
    pub bus_errors: Vec<(Direction, bool)>,
    /// Whether each queue was running a job when a reset ended the epoch.
    pub interrupted: [bool; 3],
    /// Whether a burst was then under way in each [`Direction`].
    pub interrupted_bursts: [bool; 2],
    /// How long each queue has waited for each.
    waited: [[u32; 3]; 3],
}

impl Epoch {
    pub(crate) fn note(&mut self, cycle: u64, now: &Signals) {
        for ((queue, entered), finished) in now.queues.iter().zip(&mut self.entered).zip(&mut self.finished) {
            entered.resize(entered.len().max(finished.len() + queue.jobs as usize), cycle);
            if queue.done {
                finished.push(cycle);
            }
        }
        let some_job_ends = now.queues.iter().any(|it| it.done);
        for ((queue, state), waited) in Queue::ALL.into_iter().zip(&now.queues).zip(&mut self.waited) {
            for (on, cycles) in Queue::ALL.into_iter().zip(waited) {
                *cycles = if state.waits_for[on as usize] && !some_job_ends { *cycles + 1 } else { 0 };
                if *cycles == WAIT_CYCLES {
                    self.waits.push(Wait { cycle, queue, on, is_running: state.running });
                }
            }
        }
        self.bus_errors.extend(now.bus.errors());
    }

    /// Ends the epoch by a reset.
    pub(crate) fn interrupt(&mut self, now: &Signals) {
        self.interrupted = now.queues.map(|queue| queue.running);
        self.interrupted_bursts = [now.bus.beats_to_read > 0, now.bus.unanswered_writes > 0];
    }
}
