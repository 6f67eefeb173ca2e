//! The cycle estimate: three in-order queues whose jobs wait for conflicting rows and share main memory's bandwidth.
//!
//! A job *issues* for as many cycles as it has rows or bus beats, and *finishes* a fixed latency later, while the next
//! job of its queue is already issuing. Nothing here touches data.

use std::collections::VecDeque;

use warpmesh_engine::Bandwidth;
use warpmesh_isa::Config;

use crate::job::{Job, Memory, Pair, Queue, Rows, Tiles, Work};

/// Cycles that a row spends in an engine's own registers, beyond the latency of main memory or of the array.
const PIPELINE_CYCLES: u32 = 20;

/// For each queue, a number of jobs counted from reset.
pub(crate) type Marks = [u64; 3];

struct Entry {
    rows: Vec<Rows>,
    /// The jobs that must finish first.
    after: Marks,
    cycles_left: u32,
    bytes_left: u64,
    latency: u32,
}

#[derive(Default)]
struct Lane {
    entries: VecDeque<Entry>,
    /// When each entry that has wholly issued will finish.
    finishing: VecDeque<u64>,
    finished: u64,
    /// Bytes carried, and cycles spent waiting for main memory, over all jobs.
    bytes: u32,
    latency: u32,
}

pub(crate) struct Timing {
    config: Config,
    lanes: [Lane; 3],
    now: u64,
}

impl Timing {
    pub fn new(config: &Config) -> Self {
        Self { config: config.clone(), lanes: Default::default(), now: 0 }
    }

    pub fn has_room(&self, queue: Queue) -> bool {
        let depth = match queue {
            Queue::Load => 8,
            Queue::Execute => self.config.pe_stages as usize + 6,
            Queue::Store => 4,
        };
        self.pending(queue) < depth
    }

    /// Jobs in a queue that have not finished.
    pub fn pending(&self, queue: Queue) -> usize {
        self.lanes[queue as usize].entries.len()
    }

    pub fn is_idle(&self) -> bool {
        self.lanes.iter().all(|lane| lane.entries.is_empty())
    }

    /// Whether the next job of a queue waits for an older one.
    pub fn is_blocked(&self, queue: Queue) -> bool {
        let lane = &self.lanes[queue as usize];
        lane.entries.get(lane.finishing.len()).is_some_and(|next| !self.has_finished(next.after))
    }

    /// Whether a queue has a job that has started and not finished.
    pub fn is_active(&self, queue: Queue) -> bool {
        !self.lanes[queue as usize].finishing.is_empty() || (self.pending(queue) > 0 && !self.is_blocked(queue))
    }

    /// Running totals of a queue's bytes, and of its bursts' latencies. They wrap.
    pub fn traffic(&self, queue: Queue) -> (u32, u32) {
        (self.lanes[queue as usize].bytes, self.lanes[queue as usize].latency)
    }

    /// Every job queued so far.
    pub fn marks(&self) -> Marks {
        self.lanes.each_ref().map(|lane| lane.finished + lane.entries.len() as u64)
    }

    pub fn has_finished(&self, marks: Marks) -> bool {
        self.lanes.iter().zip(marks).all(|(lane, mark)| lane.finished >= mark)
    }

    pub fn push(&mut self, job: &Job) {
        let after = [Queue::Load, Queue::Execute, Queue::Store].map(|queue| {
            // An engine writes in order, so within one queue only a read has to wait.
            let exposed = || job.rows().iter().filter(|rows| queue != job.queue() || !rows.written);
            let conflicts = |older: &Entry| older.rows.iter().any(|a| exposed().any(|b| a.conflicts_with(b)));
            let lane = &self.lanes[queue as usize];
            lane.entries.iter().rposition(conflicts).map_or(0, |position| lane.finished + position as u64 + 1)
        });

        let Config { axi_bytes, dram_latency, dim, pe_stages, .. } = self.config;
        let (mut bursts, mut beats, mut payload) = (0, 0, 0);
        job.for_each_burst(|address, bytes| {
            bursts += 1;
            payload += bytes;
            beats += (address % axi_bytes + bytes).div_ceil(axi_bytes);
        });
        let latency = match job.queue() {
            Queue::Execute => dim * (pe_stages + 1) + dim / 2,
            _ if bursts > 0 => dram_latency,
            _ => 0,
        };
        let lane = &mut self.lanes[job.queue() as usize];
        lane.bytes = lane.bytes.wrapping_add(payload);
        lane.latency = lane.latency.wrapping_add(bursts * dram_latency);
        lane.entries.push_back(Entry {
            rows: job.rows().to_vec(),
            after,
            cycles_left: (row_cycles(&job.work, dim) + adder_waits(&job.work, &self.config)).max(beats),
            bytes_left: u64::from(beats * axi_bytes),
            latency: latency + PIPELINE_CYCLES,
        });
    }

    /// Bytes that the loads and stores which are free to go would move in the next `cycles`.
    pub fn appetite(&self, cycles: u64) -> u64 {
        let of = |queue: Queue| {
            let free = self.lanes[queue as usize].entries.iter().take_while(|it| self.has_finished(it.after));
            free.map(|it| it.bytes_left).sum::<u64>().min(cycles * u64::from(self.config.axi_bytes))
        };
        of(Queue::Load) + of(Queue::Store)
    }

    pub fn tick(&mut self, account: &mut Bandwidth) {
        self.now += 1;
        let mut bandwidth = u64::from(self.config.dram_bytes_per_cycle).min(account.allowance());
        // Loads and stores take turns at having the first claim on main memory.
        let turns = [[Queue::Load, Queue::Store], [Queue::Store, Queue::Load]][self.now as usize % 2];
        for queue in [turns[0], turns[1], Queue::Execute] {
            if self.pending(queue) == 0 {
                continue;
            }
            let blocked = self.is_blocked(queue);
            let lane = &mut self.lanes[queue as usize];
            if let Some(entry) = lane.entries.get_mut(lane.finishing.len()).filter(|_| !blocked) {
                let bytes = entry.bytes_left.min(bandwidth).min(self.config.axi_bytes.into());
                bandwidth -= bytes;
                if queue == Queue::Load {
                    account.draw(bytes, 0)
                } else {
                    account.draw(0, bytes)
                }
                entry.bytes_left -= bytes;
                entry.cycles_left = entry.cycles_left.saturating_sub(1);
                if entry.cycles_left == 0 && entry.bytes_left == 0 {
                    lane.finishing.push_back(self.now + u64::from(entry.latency));
                }
            }
            if lane.finishing.pop_front_if(|time| *time <= self.now).is_some() {
                lane.entries.pop_front();
                lane.finished += 1;
            }
        }
    }
}

/// Cycles lost when a block's results are all added to one accumulator row, so that each waits for the last to land.
fn adder_waits(work: &Work, config: &Config) -> u32 {
    let waiting_rows = |pair: Pair| {
        let result = pair.result.filter(|it| pair.add && it.step == 0 && it.memory == Memory::Accumulator);
        result.map_or(0, |it| it.rows - 1)
    };
    let rows = match *work {
        Work::Pair(pair) => waiting_rows(pair),
        Work::Product(product) if product.c.whole.step == 0 => product.pairs().map(waiting_rows).sum(),
        _ => 0,
    };
    rows * (2 + if config.element.is_float() { config.pe_stages.min(4) } else { 1 })
}

/// Cycles that the local memories or the array take, at a row a cycle.
fn row_cycles(work: &Work, dim: u32) -> u32 {
    let local_rows = |tiles: Tiles| tiles.rows * tiles.blocks_across();
    match work {
        Work::Load(load) => local_rows(load.to),
        Work::Store(store) => local_rows(store.from),
        // Within the scratchpad, each row is written before the next is read.
        Work::Copy(copy) if copy.from.memory == Memory::Scratchpad => local_rows(copy.from) * PIPELINE_CYCLES / 2,
        Work::Copy(copy) => local_rows(copy.from),
        Work::Pool(pool) => pool.window.pooled.0 * pool.window.pooled.1 * pool.window.size.pow(2),
        Work::Pair(_) => dim,
        // The first weights load before any row of A can pass. Later ones load under the rows of the block before.
        Work::Product(product) => dim + product.b.counts().0 * product.b.counts().1 * product.a.whole.rows.max(dim),
    }
}
