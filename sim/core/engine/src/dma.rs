//! A unit's way into the memory system.

use std::io;
use std::ops::Index;
use std::sync::Mutex;

use warpmesh_isa::Config;
use warpmesh_memory::{MemorySystem, Request, RequestQueue};

/// One direction of the unit's bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// AR and R.
    Read,
    /// AW, W and B.
    Write,
}

impl Direction {
    /// In the order of any array that a direction indexes.
    pub const ALL: [Self; 2] = [Self::Read, Self::Write];
}

/// The queue of each [`Direction`], and the clock by which an engine dates its requests and reads their answers.
pub struct DmaPort {
    queues: [RequestQueue; 2],
    moved: [u64; 2],
    now: u64,
    /// The memory system and the cycle by which it must be served again, if the unit has one to itself. The lock only
    /// lets threads share a [`crate::MainMemory`].
    own: Option<(Box<Mutex<MemorySystem>>, u64)>,
}

impl Default for DmaPort {
    fn default() -> Self {
        Self::shared(&Config::default())
    }
}

impl DmaPort {
    /// Bursts that a unit may have outstanding in each direction, and beats of writes: one for each cycle of fixed
    /// latency, a few to spare, and enough for the queues of a device.
    pub fn depth(config: &Config) -> u32 {
        let cache = if config.memory.l2_kib > 0 { config.memory.l2_latency } else { 0 };
        cache + config.dram_latency + 16 + config.memory.dram.bus().map_or(0, |_| 256)
    }

    /// Has the memory system keep to a depth, for an engine that makes its requests without waiting for answers.
    pub fn limit_to(&mut self, depth: u32) {
        self.queues.iter_mut().for_each(|queue| queue.set_window(depth));
    }

    /// A port whose owner has a memory system serve its [`Self::queues`].
    pub fn shared(config: &Config) -> Self {
        Self { queues: [(); 2].map(|()| RequestQueue::new(config.axi_bytes, None)), moved: [0; 2], now: 0, own: None }
    }

    /// A port with a memory system of its own, for a unit without cores.
    pub fn alone(config: &Config) -> io::Result<Self> {
        Ok(Self {
            own: Some((Box::new(MemorySystem::new(config, 1, Direction::ALL.len())?.into()), 0)),
            ..Self::shared(config)
        })
    }

    /// The present cycle.
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Moves the clock on to `now`. An engine does so as it ends each cycle, and its owner after any that it left out.
    #[inline]
    pub fn advance_to(&mut self, now: u64) {
        self.now = now;
        if let Some((system, horizon)) = self.own.as_mut().filter(|own| now >= own.1) {
            *horizon = system.get_mut().expect("it is never locked").serve(now, &mut self.queues.each_mut());
        }
    }

    /// Makes a request, and returns its serial number.
    #[inline]
    pub fn request(&mut self, request: Request) -> u64 {
        let direction = if request.is_write { Direction::Write } else { Direction::Read };
        self.moved[direction as usize] += u64::from(request.bytes);
        self.queues[direction as usize].push(request)
    }

    /// Says that the answers before this one have been read.
    #[inline]
    pub fn retire(&mut self, direction: Direction, serial: u64) {
        self.queues[direction as usize].retire(serial);
    }

    /// Whether some request lacks its answer.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.queues.iter().any(RequestQueue::is_waiting)
    }

    /// Whether the memory system still owes the unit something in the present cycle.
    pub fn is_under_way(&self) -> bool {
        self.is_waiting() || self.queues.iter().any(|it| it.latest_answer() > self.now)
    }

    /// The bytes that have been asked for.
    pub fn moved(&self, direction: Direction) -> u64 {
        self.moved[direction as usize]
    }

    /// For the memory system.
    pub fn queues(&mut self) -> &mut [RequestQueue] {
        &mut self.queues
    }
}

impl Index<Direction> for DmaPort {
    type Output = RequestQueue;

    #[inline]
    fn index(&self, direction: Direction) -> &RequestQueue {
        &self.queues[direction as usize]
    }
}
