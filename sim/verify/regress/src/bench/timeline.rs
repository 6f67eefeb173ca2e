//! The jobs of an [`Epoch`] in program order, each with the time that it spent in the hardware's queue.

use warpmesh_commands::{Queue, UnitJob};
use warpmesh_lockstep::Epoch;

/// A job, with the cycles in which it entered its queue and finished, if it did.
pub(crate) struct Timed<'a> {
    pub job: &'a UnitJob,
    pub entered: Option<u64>,
    pub finished: Option<u64>,
}

impl Timed<'_> {
    pub fn is_unfinished_in(&self, cycle: u64) -> bool {
        self.entered.is_some_and(|first| first <= cycle) && self.finished.is_none_or(|last| last >= cycle)
    }
}

/// What a job of `queue` is called in a message.
pub(crate) fn job_name(queue: Queue) -> &'static str {
    match queue {
        Queue::Load => "load",
        Queue::Execute => "product",
        Queue::Store => "store",
    }
}

pub(crate) fn timeline(epoch: &Epoch) -> Vec<Timed<'_>> {
    let mut counts = [0; 3];
    let jobs = epoch.commands.iter().flat_map(|(_, decoded)| decoded.jobs());
    jobs.map(|job| {
        let queue = job.queue() as usize;
        let [entered, finished] = [&epoch.entered, &epoch.finished].map(|it| it[queue].get(counts[queue]).copied());
        counts[queue] += 1;
        Timed { job, entered, finished }
    })
    .collect()
}
