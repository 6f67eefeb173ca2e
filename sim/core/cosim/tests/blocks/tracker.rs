//! The hazard tracker against the definition of a conflict.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::LazyLock;

use warpmesh_isa::Element;
use warpmesh_unit::blocks::{Footprint, Queue, tracker};

use crate::bench::record::{Record, record};
use crate::bench::{Bench, Variants, member, small};

static TRACKER: LazyLock<Variants> =
    LazyLock::new(|| Variants::build("trackers", &[small(Element::Int8, 4, |_| ())], tracker));

/// In the order of [`Queue`].
const ENGINES: [(&str, &str); 3] = [("load", "start_load"), ("execute", "start_execute"), ("store", "start_store")];

#[derive(Debug)]
struct Access {
    queue: Queue,
    writes: Range<usize>,
    reads: [Range<usize>; 3],
}

impl Access {
    /// A job with the ranges that its queue can have, among `rows` rows around the end of the scratchpad.
    fn random(b: &mut Bench, queue: Queue, rows: usize) -> Self {
        let base = b.config.scratchpad_rows() as usize - rows / 2;
        let used = match queue {
            Queue::Loop => 0,
            Queue::Load => 1,
            Queue::Store => 2,
            Queue::Execute => 4,
        };
        let [writes, reads @ ..] = [0, 1, 2, 3].map(|range| {
            let first = base + b.pick(..rows);
            if range < used && !b.one_in(5) { first..first + b.pick(1..=4) } else { 0..0 }
        });
        Self { queue, writes, reads }
    }

    /// An engine keeps its own writes in order, and behind its own earlier reads.
    fn must_wait_for(&self, older: &Access) -> bool {
        let meets = |x: &Range<usize>, y: &Range<usize>| x.clone().any(|row| y.contains(&row));
        let overwrites = older.reads.iter().chain([&older.writes]).any(|rows| meets(rows, &self.writes));
        self.queue == Queue::Loop
            || self.reads.iter().any(|rows| meets(rows, &older.writes))
            || (overwrites && self.queue != older.queue)
    }

    fn footprint(&self) -> Vec<u8> {
        let ranges = ["write", "a", "b", "d"].into_iter().zip([&self.writes].into_iter().chain(&self.reads));
        let add = |it: Record, (name, rows): (&str, &Range<usize>)| {
            it.with(&member(name, "first"), rows.start).with(&member(name, "end"), rows.end)
        };
        ranges.fold(record! { queue: self.queue }, add).pack::<Footprint>()
    }
}

/// Plays the engines, which finish nothing for `patience` cycles, and in which stores free their rows only if they are
/// `prompt`. Returns how many jobs started in that time.
fn run(b: &mut Bench, jobs: &[Access], patience: usize, prompt: bool) -> usize {
    let footprints: Vec<_> = jobs.iter().map(Access::footprint).collect();
    let (mut sent, mut early, thaw) = (0, 0, b.cycle() + patience);
    let (mut unfinished, mut freed): (Vec<usize>, Vec<usize>) = Default::default();
    let (mut waiting, mut running): ([VecDeque<usize>; 4], [VecDeque<usize>; 3]) = Default::default();
    while sent < jobs.len() || !unfinished.is_empty() {
        assert_eq!(b.is_high("holding"), !unfinished.is_empty());
        // A job's number is its payload, and a product's is told from a transfer's.
        b.set("transfer", sent).set("product", sent + jobs.len()).offer_word("jobs", footprints.get(sent));
        let next_to_free = running[Queue::Store as usize].iter().copied().find(|n| !freed.contains(n));
        let frees = next_to_free.filter(|_| prompt || b.cycle() >= thaw && b.one_in(4));
        b.set("store_frees", frees.is_some().into());
        freed.extend(frees);
        let mut finished = Vec::new();
        for ((engine, start), running) in ENGINES.into_iter().zip(&mut running) {
            assert_eq!(b.is_high(&member(engine, "running")), !running.is_empty());
            let may_end = |n: &usize| engine != "store" || freed.contains(n);
            let done = running.pop_front_if(|n| may_end(n) && b.cycle() >= thaw && b.is_willing(engine) && b.one_in(4));
            b.set(&member(engine, "done"), done.is_some().into()).accept(start, &["data"]);
            finished.extend(done);
        }
        b.settle();

        for (queue, waiting) in waiting.iter_mut().enumerate() {
            let engine = ENGINES.get(queue);
            if !engine.map_or(b.is_high("loop_finished"), |(_, start)| b.moves(start)) {
                continue;
            }
            let n = waiting.pop_front().expect("a job to start");
            let counts = |older: usize| older < n && (engine.is_none() || !freed.contains(&older));
            let blocker = unfinished.iter().find(|&&older| counts(older) && jobs[n].must_wait_for(&jobs[older]));
            assert!(blocker.is_none(), "{:?} starts under {:?}", jobs[n], blocker.map(|&older| &jobs[older]));
            early += usize::from(b.cycle() < thaw);
            if let Some((engine, start)) = engine {
                let payload = n + if *engine == "execute" { jobs.len() } else { 0 };
                assert_eq!(b.bytes(&member(start, "data"))[..8], (payload as u64).to_le_bytes());
                running[queue].push_back(n);
            } else {
                finished.push(n);
            }
        }
        if b.moves("jobs") {
            waiting[jobs[sent].queue as usize].push_back(sent);
            unfinished.push(sent);
            sent += 1;
        }
        unfinished.retain(|n| !finished.contains(n));
        b.tick();
    }
    early
}

const QUEUES: [Queue; 4] = [Queue::Load, Queue::Execute, Queue::Store, Queue::Loop];

fn no_job_starts_under_one_that_it_conflicts_with_and_markers_leave_last(is_long: bool) {
    for mut b in TRACKER.stalling(is_long) {
        for rows in [8, 40, 400] {
            let job = |_| {
                let queue = QUEUES[b.pick(..4)];
                Access::random(&mut b, queue, rows)
            };
            let jobs: Vec<_> = (0..200).map(job).collect();
            run(&mut b, &jobs, 300, false);
        }
    }
}

#[test]
fn two_jobs_overlap_exactly_when_they_do_not_conflict() {
    let mut b = TRACKER.start(0, 0);
    for first in &QUEUES[..3] {
        for second in QUEUES {
            for _ in 0..30 {
                let jobs = [*first, second].map(|queue| Access::random(&mut b, queue, 12));
                let waits = jobs[1].must_wait_for(&jobs[0]);
                assert_eq!(run(&mut b, &jobs, 20, false) == 1, waits, "{jobs:?}");
                let is_freed = *first == Queue::Store && second != Queue::Loop;
                assert_eq!(run(&mut b, &jobs, 20, true) == 1, waits && !is_freed, "{jobs:?}");
            }
        }
    }
}

#[test]
fn every_entry_of_every_queue_can_run_at_once() {
    let idle = |queue| Access { queue, writes: 0..0, reads: Default::default() };
    for (queue, entries) in [(Queue::Load, 8), (Queue::Execute, 7), (Queue::Store, 4)] {
        assert_eq!(run(&mut TRACKER.start(0, 0), &[queue; 12].map(idle), 100, false), entries, "{queue:?}");
    }
}

warpmesh_testing::tiers!(long_blocks: no_job_starts_under_one_that_it_conflicts_with_and_markers_leave_last);
