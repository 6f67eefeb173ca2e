//! One in-order queue of jobs, and when each of those that have started ends.

use std::collections::VecDeque;
use std::ops::Range;

use warpmesh_commands::{Queue, UnitJob};
use warpmesh_engine::{Direction, DmaPort, Request};
use warpmesh_isa::Config;

use super::bursts::{Burst, for_each_burst};
use super::cost::Cost;
use super::normalization::Statistics;

/// For each queue, a number of jobs counted from reset.
pub(crate) type Marks = [u64; 3];

pub(super) struct Entry {
    pub job: UnitJob,
    /// The jobs that must first give up their rows.
    pub after: Marks,
    /// The cycle from which it may start.
    pub scanned: u64,
    pub cost: Cost,
    /// Once it has started: when its lead ends, and the serial numbers of its requests to the memory system.
    pub ready: u64,
    pub requests: Range<u64>,
    /// When it flows, and when it finishes, once those are known.
    pub flow: Range<u64>,
    pub finish: u64,
    /// When other jobs may have its rows, once that is known. Only for a store is that before it finishes.
    pub release: Option<u64>,
}

#[derive(Default)]
pub(super) struct Lane {
    /// The unfinished jobs. The first so many have started, and of those the first so many know when they finish.
    pub entries: VecDeque<Entry>,
    pub started: usize,
    pub timed: usize,
    pub finished: u64,
    /// When the next address can go out, when the next job can flow, and when the latest finishes.
    address_free: u64,
    flow_free: u64,
    last_finish: u64,
    statistics: Statistics,
    /// Bytes carried, and cycles spent waiting for main memory, over all jobs.
    pub bytes: u32,
    pub latency: u32,
}

impl Entry {
    fn direction(&self) -> Direction {
        if self.job.queue() == Queue::Load { Direction::Read } else { Direction::Write }
    }

    /// When a store that has started gives up its rows, if that has just become known. They leave as they flow, or
    /// as the memory system finds room for them.
    fn new_release(&self, dma: &DmaPort) -> Option<u64> {
        if self.release.is_some() || self.requests.is_empty() || self.direction() == Direction::Read {
            return None;
        }
        let queue = &dma[Direction::Write];
        let room = match queue.makes_room_for(self.requests.end - 1) {
            Some(older) => queue.answer(older)?.last,
            None => 0,
        };
        Some(self.flow.end.max(room) + 1)
    }
}

impl Lane {
    pub fn waiting(&self) -> Option<&Entry> {
        self.entries.get(self.started)
    }

    /// Starts the waiting job. A load asks for one of its rows in each cycle, and a store for each as it flows.
    pub fn start(&mut self, now: u64, config: &Config, dma: &mut DmaPort) {
        self.wait_for_statistics(now);
        let entry = &mut self.entries[self.started];
        let (Cost { lead, cycles, main_rows, .. }, direction) = (entry.cost, entry.direction());
        (entry.ready, self.started) = (now + lead, self.started + 1);
        let (mut start, mut step) = (entry.ready.max(self.address_free), 1);
        if direction == Direction::Write {
            start = entry.ready.max(self.flow_free);
            (entry.flow, self.flow_free) = (start..start + cycles, start + cycles);
            step = cycles / u64::from(main_rows.max(1));
        }
        // What a cache keeps depends on the order of its requests, so there each beat is written by itself, as on the
        // bus.
        let (beat_bytes, is_write) = (config.axi_bytes, direction == Direction::Write);
        let most_bytes = if is_write && config.memory.l2_kib > 0 { beat_bytes } else { u32::MAX };
        dma.limit_to(DmaPort::depth(config));
        entry.requests.start = dma[direction].issued();
        for_each_burst(&entry.job, config, |burst @ Burst { address, bytes, row }| {
            let cycle = start + u64::from(row) * step;
            let [first, last] = [address, address.wrapping_add(bytes)].map(|end| end & (beat_bytes - 1) != 0);
            let ((address, all), mut done) = (burst.whole_beats(beat_bytes), 0);
            while done < all {
                let (cycle, bytes) =
                    (cycle + u64::from(done >> beat_bytes.ilog2()).min(step), most_bytes.min(all - done));
                let is_partial = [first && done == 0, last && done + bytes == all];
                dma.request(Request { cycle, address: address.wrapping_add(done), bytes, is_write, is_partial });
                (done, self.address_free) = (done + bytes, cycle + 1);
            }
        });
        entry.requests.end = dma[direction].issued();
    }

    /// Delays or lengthens the waiting job, if it needs a statistic that is still being worked out.
    fn wait_for_statistics(&mut self, now: u64) {
        let Entry { job, cost, .. } = &mut self.entries[self.started];
        if let Some(flow) = self.statistics.flow(job, self.flow_free.max(now + cost.lead), cost.cycles) {
            (self.flow_free, cost.cycles) = (flow.start, flow.end - flow.start);
        }
    }

    /// Whether the first `count` jobs since reset have given up their rows by `now`.
    pub fn has_released(&self, count: u64, now: u64) -> bool {
        let unfinished = count.saturating_sub(self.finished) as usize;
        self.entries.range(..unfinished).all(|it| it.release.is_some_and(|cycle| cycle <= now))
    }

    /// Whether [`Self::read_answers`] would learn anything.
    pub fn has_answers(&self, dma: &DmaPort) -> bool {
        self.has_all_answers(dma)
            || self.entries.range(self.timed..self.started).any(|it| it.new_release(dma).is_some())
    }

    /// Whether a job that has started has all its answers, and does not yet know when it finishes.
    fn has_all_answers(&self, dma: &DmaPort) -> bool {
        let next = self.entries.get(self.timed).filter(|_| self.timed < self.started);
        next.is_some_and(|it| it.requests.is_empty() || dma[it.direction()].answered() >= it.requests.end)
    }

    /// Works out when jobs give up their rows and finish, as far as their answers tell.
    pub fn read_answers(&mut self, beat_bytes: u32, dma: &mut DmaPort) {
        for entry in self.entries.range_mut(self.timed..self.started) {
            entry.release = entry.release.or(entry.new_release(dma));
        }
        while self.has_all_answers(dma) {
            let entry = &mut self.entries[self.timed];
            let (Cost { cycles, tail, rows, bursts, .. }, direction) = (entry.cost, entry.direction());
            // When the bus is done with the job's beats, and when the local memory is with its rows.
            let (mut bus, mut local, mut latency) = (self.flow_free, self.flow_free, u64::MAX);
            let mut waited = 0;
            // A convolution's padding has rows and no burst, so a burst's share of the rows need not be whole.
            let rows_before = |burst: u64| u64::from(rows) * burst / u64::from(bursts);
            for (burst, serial) in (0..).zip(entry.requests.clone()) {
                let (request, answer) = (dma[direction].request(serial), dma[direction].answer(serial).expect("known"));
                let beats = u64::from(request.bytes >> beat_bytes.ilog2());
                waited += answer.first - request.cycle;
                if direction == Direction::Read {
                    bus = (bus.max(answer.first + 1) + beats).max(answer.last + 2);
                    local = (local.max(answer.first + 1) + rows_before(burst + 1) - rows_before(burst)).max(bus);
                } else {
                    (local, latency) = (answer.last + 1, latency.min(answer.first - request.cycle));
                }
            }
            let end = match direction {
                Direction::Write if entry.requests.is_empty() => entry.flow.end,
                // The memory system saw each burst whole as it began, and cannot have answered its last beat sooner.
                Direction::Write => local.max(entry.flow.end + latency),
                Direction::Read => {
                    let zeros = entry.ready.max(self.flow_free) + cycles;
                    self.flow_free = if entry.requests.is_empty() { zeros } else { local };
                    self.flow_free
                }
            };
            if !entry.requests.is_empty() {
                let mean = waited / (entry.requests.end - entry.requests.start);
                self.latency = self.latency.wrapping_add((mean as u32).wrapping_mul(bursts));
                dma.retire(direction, entry.requests.end);
            }
            self.last_finish = self.last_finish.max(end + tail);
            (entry.finish, self.timed) = (self.last_finish, self.timed + 1);
            entry.release.get_or_insert(entry.finish);
        }
    }

    /// Drops the jobs that have finished by `now`.
    pub fn retire(&mut self, now: u64) {
        while self.timed > 0 && self.entries.pop_front_if(|entry| entry.finish <= now).is_some() {
            (self.timed, self.started, self.finished) = (self.timed - 1, self.started - 1, self.finished + 1);
        }
    }
}
