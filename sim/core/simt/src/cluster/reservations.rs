//! The reservations of `lr.w`: one word for each thread, lost when any thread stores to that word.
//!
//! Other clusters' stores show in the word's [`warpmesh_engine::MainMemory::stamp`].

const BUCKETS: usize = 1024;

pub struct Reservations {
    /// The word that each thread holds.
    words: Box<[Option<u32>]>,
    /// Its stamp when it was reserved.
    stamps: Box<[u64]>,
    /// How many reservations hash to each bucket, so that nearly every store is dismissed with one look.
    counts: Box<[u32; BUCKETS]>,
}

impl Reservations {
    pub fn new(threads: u32) -> Self {
        Self {
            words: vec![None; threads as usize].into(),
            stamps: vec![0; threads as usize].into(),
            counts: Box::new([0; BUCKETS]),
        }
    }

    pub fn reserve(&mut self, thread: usize, address: u32, stamp: u64) {
        self.release(thread);
        self.stamps[thread] = stamp;
        self.words[thread] = Some(address / 4);
        self.counts[address as usize / 4 % BUCKETS] += 1;
    }

    /// Ends a thread's reservation, and says whether it was for `address` and still held.
    pub fn redeem(&mut self, thread: usize, address: u32, stamp: u64) -> bool {
        self.release(thread) == Some(address / 4) && self.stamps[thread] == stamp
    }

    fn release(&mut self, thread: usize) -> Option<u32> {
        self.words[thread].take().inspect(|&word| self.counts[word as usize % BUCKETS] -= 1)
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: u32) {
        if self.counts[address as usize / 4 % BUCKETS] != 0 {
            self.break_all(address);
        }
    }

    fn break_all(&mut self, address: u32) {
        for thread in 0..self.words.len() {
            if self.words[thread] == Some(address / 4) {
                self.release(thread);
            }
        }
    }
}
