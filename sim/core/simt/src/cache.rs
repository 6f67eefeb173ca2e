//! A core's direct-mapped, write-back L1 cache. It holds tags and no data, so it is never stale.
//!
//! A store allocates its line without fetching it, and the line remembers which bytes were written. A load of any
//! others fetches it. Each fetch and each write-back is a request to the memory system, and holds an MSHR until it is
//! answered.

use std::hint::black_box;
use std::ops::Range;

use warpmesh_isa::Config;
use warpmesh_memory::{Request, RequestQueue};

/// The size of a line, for each byte of which there is a bit in a word.
pub const L1_LINE_BYTES: u32 = u32::BITS;

/// A cycle, or the answer to a request that has yet to tell its cycle. Such a one is the later of any two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival(u64);

impl Arrival {
    const AWAITED: u64 = 1 << 58;

    fn of_request(serial: u64) -> Self {
        Self(Self::AWAITED | serial)
    }

    /// Its cycle, if that is known.
    #[inline(always)]
    pub fn cycle(self) -> Option<u64> {
        (self.0 < Self::AWAITED).then_some(self.0)
    }
}

/// The parts of the tags are kept apart, since most loads need only the first two.
pub struct L1 {
    /// Each line's number if all of it is there or on its way, and otherwise 0.
    whole: Box<[u32]>,
    filled: Box<[Arrival]>,
    /// The last cycle in which it was touched, which tells whether an instruction has counted it already.
    used: Box<[u64]>,
    lines: Box<[Line]>,
    /// A bit for each line that a fence must write back.
    unshared: Box<[u64]>,
    /// The lines of the stacks, which are written back only when they are evicted.
    private: Range<u32>,
    index_bits: u32,
    hit_latency: u64,
    pub queue: RequestQueue,
    /// The answers that have been taken in.
    received: u64,
}

#[derive(Clone, Copy, Default)]
struct Line {
    number: u32,
    /// Its bytes that have been stored to, and whether main memory lacks any of that.
    written: u32,
    is_dirty: bool,
}

/// The main-memory lines that one instruction touches.
#[derive(Clone, Copy, Default)]
pub struct Coalesced {
    lines: u64,
    /// When the last that it loads arrives. It is awaited, too, whenever the instruction has fetched anything.
    pub slowest: Arrival,
}

impl L1 {
    /// `stacks` are their addresses.
    pub fn new(config: &Config, hit_latency: u32, stacks: Range<u32>) -> Self {
        let index_bits = (config.timing.l1_kib * (1024 / L1_LINE_BYTES)).ilog2();
        let lines = 1 << index_bits;
        Self {
            whole: vec![0; lines].into(),
            filled: vec![Arrival::default(); lines].into(),
            used: vec![u64::MAX; lines].into(),
            lines: vec![Line::default(); lines].into(),
            unshared: vec![0; lines.div_ceil(64)].into(),
            private: stacks.start.div_ceil(L1_LINE_BYTES)..stacks.end / L1_LINE_BYTES,
            index_bits,
            hit_latency: hit_latency.into(),
            queue: RequestQueue::new(L1_LINE_BYTES, Some(config.memory.l1_mshrs)),
            received: 0,
        }
    }

    /// Each cache-sized stretch of memory starts at a scattered index, or the lanes' stacks would evict each other.
    #[inline(always)]
    fn slot(&self, line: u32) -> u32 {
        let scatter = (line >> self.index_bits).wrapping_mul(0x9E37_79B9) >> 12;
        line.wrapping_add(scatter) & (self.whole.len() as u32 - 1)
    }

    /// Fetches or writes back the line that is in a slot.
    #[inline(always)]
    fn request(&mut self, slot: usize, is_write: bool, cycle: u64) -> u64 {
        let (address, is_partial) = (self.lines[slot].number * L1_LINE_BYTES, [self.whole[slot] == 0; 2]);
        self.queue.push(Request { cycle, address, bytes: L1_LINE_BYTES, is_write, is_partial })
    }

    /// Gives a slot to another line, of which it holds nothing.
    #[inline(never)]
    fn allocate(&mut self, slot: usize, number: u32, now: u64) {
        if self.lines[slot].is_dirty {
            self.request(slot, true, now);
            self.unshared[slot / 64] &= !(1 << (slot % 64));
        }
        self.lines[slot] = Line { number, ..Line::default() };
        (self.whole[slot], self.filled[slot], self.used[slot]) = (0, Arrival::default(), u64::MAX);
    }

    #[inline(never)]
    fn fetch(&mut self, slot: usize, number: u32, now: u64) {
        if self.lines[slot].number != number {
            self.allocate(slot, number, now);
        }
        (self.whole[slot], self.filled[slot]) = (number, Arrival::of_request(self.request(slot, false, now)));
    }

    /// Fetches a line, unless it has these bytes.
    #[inline(always)]
    fn provide(&mut self, slot: usize, address: u32, bytes: u32, now: u64) {
        let number = address / L1_LINE_BYTES;
        if self.whole[slot] != number {
            let line = self.lines[slot];
            if line.number != number || !line.written & mask(address, bytes) != 0 {
                self.fetch(slot, number, now);
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, slot: usize, now: u64, all: &mut Coalesced) {
        all.lines += u64::from(std::mem::replace(&mut self.used[slot], now) != now);
    }

    /// Adds one lane's load to `all`.
    #[inline(always)]
    pub fn load(&mut self, address: u32, bytes: u32, now: u64, all: &mut Coalesced) {
        let slot = self.slot(address / L1_LINE_BYTES) as usize;
        self.provide(slot, address, bytes, now);
        self.count(slot, now, all);
        all.slowest = all.slowest.max(self.filled[slot]);
    }

    /// Adds a store within one line to `all`.
    #[inline(always)]
    pub fn store(&mut self, address: u32, bytes: u32, now: u64, all: &mut Coalesced) {
        let number = address / L1_LINE_BYTES;
        let slot = self.slot(number) as usize;
        if self.lines[slot].number != number {
            self.allocate(slot, number, now);
        }
        let line = &mut self.lines[slot];
        line.written |= mask(address, bytes);
        if line.written == u32::MAX {
            self.whole[slot] = number;
        }
        if !std::mem::replace(&mut line.is_dirty, true) && !self.private.contains(&number) {
            self.unshared[slot / 64] |= 1 << (slot % 64);
        }
        self.count(slot, now, all);
    }

    /// [`Self::load`] for a whole instruction that loads from one line, unless that is only partly there.
    #[inline(always)]
    pub fn load_line(&mut self, address: u32, now: u64) -> Option<Coalesced> {
        let number = address / L1_LINE_BYTES;
        let slot = self.slot(number) as usize;
        if self.whole[slot] != number {
            std::hint::cold_path();
            if self.lines[slot].number == number {
                return None;
            }
            self.fetch(slot, number, now);
        }
        Some(Coalesced { lines: 1, slowest: self.filled[slot] })
    }

    /// The same for any load, unless its lines descend anywhere. None of them then comes up twice.
    #[inline(always)]
    pub fn load_ascending<const N: usize>(&mut self, addresses: &[u32; N], bytes: u32, now: u64) -> Option<Coalesced> {
        // The black boxes end the vector code, which the compiler would otherwise tangle with the rest.
        let (mut lines, mut slots) = (*addresses, [0; N]);
        for lane in 0..N {
            lines[lane] /= L1_LINE_BYTES;
            slots[lane] = self.slot(lines[lane]);
        }
        let (lines, slots) = (black_box(lines), black_box(slots));
        let mut all = Coalesced { lines: 1, slowest: Arrival::default() };
        for pair in lines.windows(2) {
            if pair[1] < pair[0] {
                return None;
            }
            all.lines += u64::from(pair[1] != pair[0]);
        }
        for (slot, &address) in slots.into_iter().zip(addresses) {
            self.provide(slot as usize, address, bytes, now);
            all.slowest = all.slowest.max(self.filled[slot as usize]);
        }
        Some(all)
    }

    /// When an instruction that was issued `now` has been through its lines, if they are all there.
    #[inline(always)]
    pub fn done(&self, all: Coalesced, now: u64) -> u64 {
        if all.lines == 0 { now + 1 } else { now + self.hit_latency + all.lines - 1 }
    }

    /// Writes back the dirty lines, but for those of the stacks. They stay in the cache.
    pub fn write_back(&mut self, now: u64) {
        for word in 0..self.unshared.len() {
            while self.unshared[word] != 0 {
                let slot = 64 * word + self.unshared[word].trailing_zeros() as usize;
                self.unshared[word] &= self.unshared[word] - 1;
                self.lines[slot].is_dirty = false;
                self.request(slot, true, now);
            }
        }
    }

    /// When every request so far will have ended.
    pub fn drained(&self) -> Arrival {
        self.queue.issued().checked_sub(1).map_or(Arrival::default(), |last| self.resolve(Arrival::of_request(last)))
    }

    /// When the latest request has an MSHR.
    #[inline]
    pub fn admitted(&self) -> Arrival {
        let awaited = self.queue.issued().checked_sub(1).and_then(|last| self.queue.makes_room_for(last));
        awaited.map_or(Arrival::default(), |serial| self.resolve(Arrival::of_request(serial)))
    }

    /// The same time, as a cycle if that has become known.
    #[inline]
    pub fn resolve(&self, arrival: Arrival) -> Arrival {
        let answer = arrival.0.checked_sub(Arrival::AWAITED).and_then(|serial| self.queue.answer(serial));
        answer.map_or(arrival, |answer| Arrival(answer.last + self.hit_latency))
    }

    /// Takes in the memory system's answers, and returns whether there were any. Every [`Arrival`] that is kept
    /// elsewhere must then be [resolved](Self::resolve) before the next call.
    pub fn receive(&mut self) -> bool {
        self.queue.retire(self.received.saturating_sub(1));
        let serials = self.received..self.queue.answered();
        self.received = serials.end;
        for serial in serials.clone() {
            let slot = self.slot(self.queue.request(serial).address / L1_LINE_BYTES) as usize;
            if self.filled[slot] == Arrival::of_request(serial) {
                self.filled[slot] = self.resolve(self.filled[slot]);
            }
        }
        !serials.is_empty()
    }
}

/// The bits of [`Line::written`] for some bytes of a line.
#[inline(always)]
fn mask(address: u32, bytes: u32) -> u32 {
    (u32::MAX >> (L1_LINE_BYTES - bytes)) << (address % L1_LINE_BYTES)
}
