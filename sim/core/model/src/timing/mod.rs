//! The cycle estimate: three in-order queues whose jobs wait for conflicting rows and for the memory system.
//!
//! A job that has started *leads in*, then *flows* once the job before it has, and *drains* while the next one flows.
//! Each of those times is worked out before it comes, so the cycles between them need no work. Nothing here touches
//! data.

mod bursts;
mod cost;
mod lane;
mod normalization;

use warpmesh_commands::Queue::{self, Execute, Load, Store};
use warpmesh_commands::UnitJob;
use warpmesh_engine::{Activity, DmaPort};
use warpmesh_isa::{Config, MeshState};

use self::cost::Cost;
pub use self::cost::Demand;
pub(crate) use self::cost::scan_cycles;
pub(crate) use self::lane::Marks;
use self::lane::{Entry, Lane};

/// Cycles through a queue.
const QUEUE: u32 = 2;

/// Cycles that a job spends in registers before and after the tracker scans it.
const AROUND_SCAN: u64 = 2;

#[derive(Default)]
pub(crate) struct Timing {
    config: Config,
    lanes: [Lane; 3],
    /// The cycle after the latest that was run.
    now: u64,
    // What follows holds until the next event.
    /// When the next job starts, begins to flow, gives up its rows or finishes, if that is known.
    alarm: Option<u64>,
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
            Load => self.config.queues.load_jobs,
            Execute => self.config.execute_jobs(),
            Store => self.config.queues.store_jobs,
        };
        self.pending(queue) < depth as usize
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
        self.lane(queue).waiting().is_some_and(|next| !self.has_released(next.after))
    }

    /// Whether a queue has a job that has started and not finished.
    pub fn is_active(&self, queue: Queue) -> bool {
        self.lane(queue).started > 0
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

    /// Every job that has finished.
    pub fn finished(&self) -> Marks {
        self.lanes.each_ref().map(|lane| lane.finished)
    }

    pub fn has_finished(&self, marks: Marks) -> bool {
        self.lanes.iter().zip(marks).all(|(lane, mark)| lane.finished >= mark)
    }

    fn has_released(&self, marks: Marks) -> bool {
        self.lanes.iter().zip(marks).all(|(lane, mark)| lane.has_released(mark, self.now))
    }

    /// Queues a job that has `waited` so many cycles for room. The tracker has scanned it meanwhile.
    pub fn push(&mut self, job: UnitJob, waited: u64, dma: &mut DmaPort) {
        let after = Queue::ALL.map(|queue| {
            // An engine writes in order, so within one queue only a read has to wait.
            let exposed = || job.rows().iter().filter(|rows| queue != job.queue() || !rows.written);
            let conflicts = |older: &Entry| older.job.rows().iter().any(|a| exposed().any(|b| a.conflicts_with(b)));
            let lane = self.lane(queue);
            lane.entries.iter().rposition(conflicts).map_or(0, |position| lane.finished + position as u64 + 1)
        });
        let scanning = (scan_cycles(job.queue()) + AROUND_SCAN).saturating_sub(waited);
        let (cost, scanned) = (Cost::of(&job, &self.config), self.now + scanning);
        let lane = &mut self.lanes[job.queue() as usize];
        lane.bytes = lane.bytes.wrapping_add(cost.payload);
        lane.entries.push_back(Entry {
            job,
            after,
            scanned,
            cost,
            ready: 0,
            requests: 0..0,
            flow: 0..0,
            finish: 0,
            release: None,
        });
        self.settle(dma);
    }

    /// How many cycles, from the port's present one on, pass before the one that has an event.
    pub fn quiet_cycles(&self, dma: &DmaPort) -> u64 {
        if self.has_answers(dma) { 0 } else { self.alarm.map_or(u64::MAX, |alarm| alarm.saturating_sub(dma.now() + 1)) }
    }

    fn has_answers(&self, dma: &DmaPort) -> bool {
        self.lane(Load).has_answers(dma) || self.lane(Store).has_answers(dma)
    }

    /// Runs the port's present cycle.
    pub fn tick(&mut self, dma: &mut DmaPort) {
        self.now = dma.now() + 1;
        if self.quiet_cycles(dma) == 0 {
            self.settle(dma);
        }
    }

    /// Finishes and starts what is due, and works out what holds until the next event.
    fn settle(&mut self, dma: &mut DmaPort) {
        let (now, beat_bytes) = (self.now, self.config.axi_bytes);
        for lane in &mut self.lanes {
            lane.read_answers(beat_bytes, dma);
            lane.retire(now);
        }
        for queue in Queue::ALL {
            while self.lane(queue).waiting().is_some_and(|it| it.scanned <= now && self.has_released(it.after)) {
                self.lanes[queue as usize].start(now, &self.config, dma);
            }
            self.lanes[queue as usize].read_answers(beat_bytes, dma);
        }
        let times = |lane: &Lane| {
            [lane.entries.front().filter(|_| lane.timed > 0).map(|it| it.finish), lane.waiting().map(|it| it.scanned)]
        };
        let mesh = self.on_mesh().into_iter().flat_map(|it| [it.flow.start + it.cost.held, it.flow.end]);
        let releases = self.lane(Store).entries.iter().filter_map(|it| it.release);
        self.alarm =
            self.lanes.iter().flat_map(times).flatten().chain(mesh).chain(releases).filter(|&time| time > now).min();
        self.activity = Activity { mesh: self.mesh(), loading: self.is_active(Load), storing: self.is_active(Store) };
    }

    /// The product that flows, or will next.
    fn on_mesh(&self) -> Option<&Entry> {
        let lane = self.lane(Execute);
        lane.entries.range(..lane.started).find(|it| it.flow.end > self.now)
    }

    fn mesh(&self) -> MeshState {
        let blockers = self.lane(Execute).waiting().map(|next| next.after).filter(|&after| !self.has_released(after));
        let awaits = |queue: Queue| {
            blockers
                .map_or(self.is_active(queue), |after| !self.lane(queue).has_released(after[queue as usize], self.now))
        };
        match self.on_mesh() {
            Some(entry) if self.now >= entry.flow.start + entry.cost.held => MeshState::Busy,
            Some(_) => MeshState::Bank,
            _ if awaits(Load) => MeshState::Load,
            _ if awaits(Store) => MeshState::Store,
            _ if blockers.is_some() => MeshState::Bank,
            _ => MeshState::Command,
        }
    }
}
