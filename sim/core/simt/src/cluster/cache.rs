//! A core's direct-mapped L1 cache. It holds tags and no data, so it is never stale.

use std::hint::black_box;

use warpmesh_isa::Config;

use super::registers::{Vector, vector};
use super::timing::NEVER;

pub const L1_LINE_BYTES: u32 = 32;

/// The parts of the tags are kept apart, since most loads need only the first.
pub struct L1 {
    lines: Box<[u32]>,
    /// When each line's data arrives.
    filled: Box<[u64]>,
    /// The last cycle in which it was touched, which tells whether an instruction has counted it already.
    used: Box<[u64]>,
    index_bits: u32,
    hit_latency: u64,
    miss_latency: u64,
    /// The cycle from which no miss so far has any further effect.
    pub settled: u64,
}

/// The main-memory lines that one instruction touches.
#[derive(Clone, Copy, Default)]
pub struct Coalesced {
    lines: u64,
    slowest: u64,
}

impl L1 {
    pub fn new(config: &Config) -> Self {
        let index_bits = (config.timing.l1_kib * (1024 / L1_LINE_BYTES)).max(1).ilog2();
        let hit_latency = config.timing.l1_latency.into();
        Self {
            lines: vec![0; 1 << index_bits].into(),
            filled: vec![0; 1 << index_bits].into(),
            used: vec![NEVER; 1 << index_bits].into(),
            index_bits,
            hit_latency,
            miss_latency: hit_latency + u64::from(config.dram_latency),
            settled: 0,
        }
    }

    /// Each cache-sized stretch of memory starts at a scattered index, or the lanes' stacks would evict each other.
    #[inline(always)]
    fn slot(&self, line: u32) -> u32 {
        let scatter = (line >> self.index_bits).wrapping_mul(0x9E37_79B9) >> 12;
        line.wrapping_add(scatter) & (self.lines.len() as u32 - 1)
    }

    /// Brings a line in unless it is there. A store takes it without waiting for memory. Returns whether it missed.
    #[inline(always)]
    fn fetch(&mut self, slot: usize, line: u32, is_store: bool, now: u64) -> bool {
        let misses = self.lines[slot] != line;
        if misses {
            std::hint::cold_path();
            (self.lines[slot], self.filled[slot]) = (line, if is_store { now } else { now + self.miss_latency });
            self.settled = now + self.miss_latency + 1;
        }
        misses
    }

    /// Adds one lane's access to `all`.
    #[inline(always)]
    pub fn touch(&mut self, address: u32, is_store: bool, now: u64, all: &mut Coalesced) {
        let line = address / L1_LINE_BYTES;
        let slot = self.slot(line) as usize;
        let misses = self.fetch(slot, line, is_store, now);
        all.lines += u64::from(misses | (std::mem::replace(&mut self.used[slot], now) != now));
        all.slowest = all.slowest.max(self.filled[slot]);
    }

    /// [`Self::touch`] for a whole load from one line.
    #[inline(always)]
    pub fn load_line(&mut self, address: u32, now: u64) -> Coalesced {
        let line = address / L1_LINE_BYTES;
        let slot = self.slot(line) as usize;
        self.fetch(slot, line, false, now);
        Coalesced { lines: 1, slowest: self.filled[slot] }
    }

    /// The same for a whole load by one block, unless its lines descend anywhere. None of them then comes up twice.
    #[inline(always)]
    pub fn load_ascending(&mut self, addresses: &Vector, now: u64) -> Option<Coalesced> {
        // The black boxes end the vector code, which the compiler would otherwise tangle with the rest.
        let lines = black_box(vector(|lane| addresses[lane] / L1_LINE_BYTES));
        let slots = black_box(vector(|lane| self.slot(lines[lane])));
        let mut all = Coalesced { lines: 1, slowest: 0 };
        for pair in lines.windows(2) {
            if pair[1] < pair[0] {
                return None;
            }
            all.lines += u64::from(pair[1] != pair[0]);
        }
        assert!(!self.lines.is_empty() && self.filled.len() == self.lines.len(), "this spares the checks below");
        for (slot, line) in slots.into_iter().zip(lines) {
            let slot = slot as usize & (self.lines.len() - 1);
            self.fetch(slot, line, false, now);
            all.slowest = all.slowest.max(self.filled[slot]);
        }
        Some(all)
    }

    /// When an instruction that was issued `now` has all its lines.
    #[inline(always)]
    pub fn done(&self, all: Coalesced, now: u64) -> u64 {
        if all.lines == 0 { now + 1 } else { (all.slowest.max(now + self.hit_latency) + all.lines - 1).max(now + 1) }
    }
}
