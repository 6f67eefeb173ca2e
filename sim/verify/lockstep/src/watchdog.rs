//! Notices a unit that has work and does none, and says who waits for whom.

use crate::bus::Bus;
use crate::watch::{QUEUES, QueueState, Signals};

/// This outlasts any stall. Cycles in which the memory system owes the unit something do not count.
const PATIENCE: u64 = 4096;

#[derive(Default)]
pub struct Watchdog {
    still_cycles: u64,
}

impl Watchdog {
    pub fn check(&mut self, now: &Signals, has_work: bool) -> Result<(), String> {
        self.still_cycles = if has_work && !now.moves { self.still_cycles + 1 } else { 0 };
        if self.still_cycles < PATIENCE {
            return Ok(());
        }
        Err(format!("hangs: nothing has moved for {PATIENCE} cycles; {}", waits(now)))
    }
}

/// What each queue that holds a job is waiting for.
pub fn waits(now: &Signals) -> String {
    let engines = [reading(&now.bus), "waits for nothing on the bus".into(), writing(&now.bus)];
    let queues = QUEUES.iter().zip(&now.queues).zip(engines).filter(|((_, queue), _)| queue.jobs > 0);
    let clauses: Vec<_> = queues.map(|((name, queue), engine)| clause(name, queue, &engine)).collect();
    match (clauses.is_empty(), now.busy) {
        (true, true) => "no queue holds a job, so all wait for the decoder".into(),
        (true, false) => "the unit is idle".into(),
        (false, _) => clauses.join("; "),
    }
}

fn clause(name: &str, queue: &QueueState, engine: &str) -> String {
    let others: Vec<_> =
        QUEUES.into_iter().zip(queue.waits_for).filter_map(|(it, waits)| waits.then_some(it)).collect();
    let (jobs, others) = (count(queue.jobs as usize, "job"), others.join(" and the "));
    let state = match (queue.running, others.is_empty()) {
        (true, true) => format!("is running one, which {engine}"),
        (true, false) => format!("is running one, which {engine}, and its next waits for the {others} queue"),
        (false, true) => "is free to start one, and does not".into(),
        (false, false) => format!("waits for the {others} queue"),
    };
    format!("the {name} queue, with {jobs}, {state}")
}

fn reading(bus: &Bus) -> String {
    match *bus {
        Bus { r, .. } if r.waits() => "does not take the beat on R".into(),
        Bus { beats_to_read: beats @ 1.., .. } => format!("waits for {} on R", count(beats, "beat")),
        Bus { ar, .. } if ar.waits() => "waits for ARREADY".into(),
        _ => "waits for nothing on the bus".into(),
    }
}

fn writing(bus: &Bus) -> String {
    match *bus {
        Bus { b, .. } if b.waits() => "does not take the response on B".into(),
        Bus { beats_to_write: beats @ 1.., w, .. } if !w.valid => format!("owes {} on W", count(beats, "beat")),
        Bus { beats_without_address: 1.., aw, .. } if !aw.valid => "owes an address on AW".into(),
        Bus { aw, w, .. } if aw.waits() && w.waits() => "waits for AWREADY and WREADY".into(),
        Bus { aw, .. } if aw.waits() => "waits for AWREADY, and offers nothing on W".into(),
        Bus { w, .. } if w.waits() => "waits for WREADY, and offers nothing on AW".into(),
        Bus { unanswered_writes: bursts @ 1.., .. } => format!("waits for {} on B", count(bursts, "response")),
        _ => "waits for nothing on the bus".into(),
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
