//! When things really happened in the hardware, for measuring what a test has exercised.

use warpmesh_cosim::Direction;
use warpmesh_isa::{Command, Violation};
use warpmesh_model::Job;

use crate::watch::Signals;

/// A command that the unit accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Accepted {
    /// When.
    pub cycle: u64,
    /// The CISC word that it came from, if any.
    pub word: Option<u32>,
    /// The command, unless the word is undefined.
    pub command: Option<Command>,
    /// What the reference makes of it.
    pub jobs: Result<Vec<Job>, Violation>,
}

/// The time from one reset to the next. Arrays of three are indexed by [`warpmesh_model::Queue`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Epoch {
    /// The commands, in order.
    pub commands: Vec<Accepted>,
    /// For each job of a queue, the first cycle that it spent there.
    pub entered: [Vec<u64>; 3],
    /// For each job of a queue, the last.
    pub finished: [Vec<u64>; 3],
    /// The error responses that the unit took, and whether each was DECERR.
    pub bus_errors: Vec<(Direction, bool)>,
    /// Whether each queue was running a job when a reset ended the epoch.
    pub interrupted: [bool; 3],
    /// Whether a burst was then under way in each [`Direction`].
    pub interrupted_bursts: [bool; 2],
}

impl Epoch {
    pub(crate) fn note(&mut self, cycle: u64, now: &Signals) {
        for ((queue, entered), finished) in now.queues.iter().zip(&mut self.entered).zip(&mut self.finished) {
            entered.resize(entered.len().max(finished.len() + queue.jobs as usize), cycle);
            if queue.done {
                finished.push(cycle);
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
