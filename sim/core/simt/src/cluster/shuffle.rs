//! Seeded disorder, which makes a program's races bite: warps take their turns at random, start and leave barriers
//! at different times, and meet slow memory. Every such run is one that the rules of ordering allow.

use fastrand::Rng;

use super::scheduler::Warps;
use super::warp::Warp;
use crate::stall::{Stall, Until};

/// Delays are spread over every scale up to 2 to this power, so that both close and distant races are reversed.
const WARP_DELAY_BITS: u32 = 11;
const PORT_DELAY_BITS: u32 = 9;

/// One access in so many is slow.
const SLOW_ACCESSES: u32 = 8;

pub struct Shuffle(Rng);

impl Shuffle {
    /// Clusters differ in `stream`.
    pub fn new(seed: u64, stream: usize) -> Self {
        Self(Rng::with_seed(Rng::with_seed(seed).u64(..) ^ stream as u64))
    }

    /// The warps that are asked before the others of their core.
    pub fn first(&mut self) -> Warps {
        self.0.u64(..) & self.0.u64(..)
    }

    /// Delays a warp that has started, has started others, or has left a barrier.
    pub fn delay_start(&mut self, warp: &mut Warp) {
        warp.scoreboard.earliest = warp.scoreboard.earliest.later_by(self.cycles(WARP_DELAY_BITS).into());
    }

    /// May delay a warp that has just accessed memory.
    pub fn delay_access(&mut self, warp: &mut Warp, now: u64) {
        if self.0.u32(..SLOW_ACCESSES) == 0 {
            let until = now + u64::from(self.cycles(WARP_DELAY_BITS));
            warp.scoreboard.delay(Until::new(until, Stall::MainMemory));
        }
    }

    /// Cycles before the queue for shared memory starts to move, in which a command can overtake it.
    pub fn pause(&mut self) -> u32 {
        self.cycles(PORT_DELAY_BITS)
    }

    fn cycles(&mut self, most_bits: u32) -> u32 {
        let bits = self.0.u32(..=most_bits);
        self.0.u32(..1 << bits)
    }
}
