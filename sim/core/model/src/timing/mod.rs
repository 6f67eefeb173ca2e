//! The cycle estimate: three in-order queues whose jobs wait for conflicting rows and share main memory's bandwidth.
//!
//! A job that has started *leads in*, then *flows* once the job before it has, and *drains* while the next one flows.
//! Between such events everything moves at a steady pace, so any number of cycles passes in one step, with the same
//! outcome as in many. Nothing here touches data.

mod cost;

use std::collections::VecDeque;

use warpmesh_commands::Queue::{self, Execute, Load, Store};
use warpmesh_commands::{Rows, UnitJob};
use warpmesh_engine::{Activity, Bandwidth};
use warpmesh_isa::{Config, MeshState};

use self::cost::Cost;
pub(crate) use self::cost::scan_cycles;

/// Progress, paces and demands are fixed-point numbers with this many fraction bits.
const FRACTION: u32 = 20;
const FULL_PACE: u64 = 1 << FRACTION;

/// Cycles that a job spends in registers before and after the tracker scans it.
const AROUND_SCAN: u64 = 2;

/// For each queue, a number of jobs counted from reset.
pub(crate) type Marks = [u64; 3];

struct Entry {
    rows: Vec<Rows>,
    /// The jobs that must finish first.
    after: Marks,
    /// The cycle from which it may start.
    scanned: u64,
    cost: Cost,
    /// Bytes in each cycle at full pace.
    demand: u64,
}

impl Entry {
    /// Bytes that have crossed the bus at some progress.
    fn moved(&self, progress: u64) -> u64 {
        (((u128::from(progress) * u128::from(self.demand)) >> (2 * FRACTION)) as u64).min(self.cost.bus_bytes)
    }
}

#[derive(Default)]
struct Lane {
    /// The unfinished jobs: those that drain, then those that have started, then those that wait.
    entries: VecDeque<Entry>,
    /// When each job that drains will finish.
    draining: VecDeque<u64>,
    /// When each other job that has started may flow.
    started: VecDeque<u64>,
    /// How many of its cycles the flowing job has done, and does in each cycle. The pace is 0 if none flows.
    progress: u64,
    pace: u64,
    finished: u64,
    /// Bytes carried, and cycles spent waiting for main memory, over all jobs.
    bytes: u32,
    latency: u32,
}

impl Lane {
    fn flowing(&self, now: u64) -> Option<&Entry> {
        self.started.front().filter(|&&from| from <= now).map(|_| &self.entries[self.draining.len()])
    }

    fn waiting(&self) -> Option<&Entry> {
        self.entries.get(self.draining.len() + self.started.len())
    }
}

#[derive(Default)]
pub(crate) struct Timing {
    config: Config,
    lanes: [Lane; 3],
    now: u64,
    // What follows holds until the next event.
    /// When the next job starts, begins to flow or finishes, if that is known.
    alarm: Option<u64>,
    /// The most that a cycle can draw from main memory.
    most_bytes: u64,
    activity: Activity,
}

impl Timing {
    pub fn new(config: &Config) -> Self {
        Self { config: config.clone(), ..Self::default() }
    }

    fn lane(&self, queue: Queue) -> &Lane {
        &self.lanes[queue as usize]
    }

    pub fn has_room(&self, queue: Queue) -> bool {
        let depth = match queue {
            Load => 8,
            Execute => self.config.pe_stages as usize + 6,
            Store => 4,
        };
        self.pending(queue) < depth
    }

    /// Jobs in a queue that have not finished.
    pub fn pending(&self, queue: Queue) -> usize {
        self.lane(queue).entries.len()
    }

    pub fn is_idle(&self) -> bool {
        self.lanes.iter().all(|lane| lane.entries.is_empty())
    }

    /// Whether the next job of a queue waits for an older one.
    pub fn is_blocked(&self, queue: Queue) -> bool {
        self.lane(queue).waiting().is_some_and(|next| !self.has_finished(next.after))
    }

    /// Whether a queue has a job that has started and not finished.
    pub fn is_active(&self, queue: Queue) -> bool {
        !self.lane(queue).draining.is_empty() || !self.lane(queue).started.is_empty()
    }

    /// What the engines do until the next event.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Running totals of a queue's bytes, and of its bursts' latencies. They wrap.
    pub fn traffic(&self, queue: Queue) -> (u32, u32) {
        (self.lane(queue).bytes, self.lane(queue).latency)
    }

    /// Every job queued so far.
    pub fn marks(&self) -> Marks {
        self.lanes.each_ref().map(|lane| lane.finished + lane.entries.len() as u64)
    }

    pub fn has_finished(&self, marks: Marks) -> bool {
        self.lanes.iter().zip(marks).all(|(lane, mark)| lane.finished >= mark)
    }

    pub fn push(&mut self, job: &UnitJob) {
        let after = Queue::ALL.map(|queue| {
            // An engine writes in order, so within one queue only a read has to wait.
            let exposed = || job.rows().iter().filter(|rows| queue != job.queue() || !rows.written);
            let conflicts = |older: &Entry| older.rows.iter().any(|a| exposed().any(|b| a.conflicts_with(b)));
            let lane = self.lane(queue);
            lane.entries.iter().rposition(conflicts).map_or(0, |position| lane.finished + position as u64 + 1)
        });
        let cost = Cost::of(job, &self.config);
        let lane = &mut self.lanes[job.queue() as usize];
        lane.bytes = lane.bytes.wrapping_add(cost.payload);
        lane.latency = lane.latency.wrapping_add(cost.bursts.wrapping_mul(self.config.dram_latency));
        lane.entries.push_back(Entry {
            rows: job.rows().to_vec(),
            after,
            scanned: self.now + scan_cycles(job.queue()) + AROUND_SCAN,
            demand: (cost.bus_bytes << FRACTION).div_ceil(cost.cycles),
            cost,
        });
        self.settle();
    }

    /// Bytes that the loads and stores would move in the next `cycles`.
    pub fn demand(&self, cycles: u64) -> u64 {
        let of = |lane: &Lane| {
            let started = lane.entries.iter().skip(lane.draining.len()).zip(&lane.started);
            let (mut bytes, mut progress, mut from) = (0, lane.progress, self.now);
            for (entry, &ready) in started {
                from = from.max(ready);
                let length = ((entry.cost.cycles << FRACTION) - progress).div_ceil(FULL_PACE);
                let inside = length.min((self.now + cycles).saturating_sub(from));
                bytes += entry.moved(progress + (inside << FRACTION)) - entry.moved(progress);
                (progress, from) = (0, from + length);
            }
            bytes
        };
        (of(self.lane(Load)) + of(self.lane(Store))).max(self.most_bytes)
    }

    /// How many cycles [`Self::pass`] can take at once: all but the last of them pass without an event.
    pub fn horizon(&self, account: &Bandwidth) -> u64 {
        let affordable = account.allowance().checked_div(self.most_bytes).unwrap_or(u64::MAX);
        let mut cycles = self.alarm.map_or(u64::MAX, |alarm| alarm - self.now);
        for lane in &self.lanes {
            if let Some(entry) = lane.flowing(self.now).filter(|entry| entry.demand == 0 || affordable > 0) {
                let held_until = entry.cost.held << FRACTION;
                let until = if lane.progress < held_until { held_until } else { entry.cost.cycles << FRACTION };
                cycles = cycles.min((until - lane.progress).div_ceil(lane.pace)).min(affordable.max(1));
            }
        }
        cycles
    }

    /// Lets `cycles` pass, which are within the [`Self::horizon`].
    pub fn pass(&mut self, cycles: u64, account: &mut Bandwidth) {
        let is_starved = account.allowance() < self.most_bytes;
        let (start, mut drawn) = (self.now, [0; 3]);
        self.now += cycles;
        let mut has_event = self.alarm.is_some_and(|alarm| alarm <= self.now);
        for (lane, drawn) in self.lanes.iter_mut().zip(&mut drawn) {
            let Some(entry) = lane.flowing(start).filter(|entry| entry.demand == 0 || !is_starved) else { continue };
            let (Cost { held, cycles: length, tail, .. }, progress) = (entry.cost, lane.progress + cycles * lane.pace);
            *drawn = entry.moved(progress) - entry.moved(lane.progress);
            has_event |= (lane.progress + 1..=progress).contains(&(held << FRACTION));
            lane.progress = progress;
            if progress >= length << FRACTION {
                lane.started.pop_front();
                lane.draining.push_back((self.now + tail).max(lane.draining.back().copied().unwrap_or(0)));
                (lane.progress, has_event) = (0, true);
            }
        }
        account.draw(drawn[Load as usize], drawn[Store as usize]);
        if has_event {
            self.settle();
        }
    }

    /// Finishes and starts what is due, and works out what holds until the next event.
    fn settle(&mut self) {
        let now = self.now;
        for lane in &mut self.lanes {
            while lane.draining.pop_front_if(|time| *time <= now).is_some() {
                lane.entries.pop_front();
                lane.finished += 1;
            }
        }
        for queue in Queue::ALL {
            while let Some(next) =
                self.lane(queue).waiting().filter(|it| it.scanned <= now && self.has_finished(it.after))
            {
                let flows = now + next.cost.lead;
                self.lanes[queue as usize].started.push_back(flows);
            }
        }
        let times = |lane: &Lane| {
            [lane.draining.front().copied(), lane.started.front().copied(), lane.waiting().map(|it| it.scanned)]
        };
        self.alarm = self.lanes.iter().flat_map(times).flatten().filter(|&time| time > now).min();
        self.share_bandwidth();
        self.activity = Activity { mesh: self.mesh(), loading: self.is_active(Load), storing: self.is_active(Store) };
    }

    /// A load and a store each get what they want or half of the whole, and also what the other leaves.
    fn share_bandwidth(&mut self) {
        let whole = u64::from(self.config.dram_bytes_per_cycle) << FRACTION;
        let wants = self.lanes.each_ref().map(|lane| lane.flowing(self.now).map_or(0, |entry| entry.demand));
        self.most_bytes = 0;
        for (lane, wanted) in self.lanes.iter_mut().zip(wants) {
            let others = wants.iter().sum::<u64>() - wanted;
            let share = wanted.min(whole - others.min(whole / 2));
            lane.pace = (share << FRACTION).checked_div(wanted).unwrap_or(FULL_PACE);
            self.most_bytes += share.div_ceil(FULL_PACE);
        }
    }

    fn mesh(&self) -> MeshState {
        let lane = self.lane(Execute);
        let blockers = lane.waiting().map(|next| next.after).filter(|&after| !self.has_finished(after));
        let awaits = |queue: Queue| {
            blockers.map_or(self.is_active(queue), |after| self.lane(queue).finished < after[queue as usize])
        };
        match lane.flowing(self.now) {
            Some(entry) if lane.progress >= entry.cost.held << FRACTION => MeshState::Busy,
            _ if !lane.started.is_empty() => MeshState::Bank,
            _ if awaits(Load) => MeshState::Load,
            _ if awaits(Store) => MeshState::Store,
            _ if blockers.is_some() => MeshState::Bank,
            _ => MeshState::Command,
        }
    }
}
