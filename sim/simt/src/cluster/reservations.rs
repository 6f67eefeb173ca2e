//! The reservations of `lr.w`: one word for each thread, lost when any thread stores to that word.

const BUCKETS: usize = 1024;

pub struct Reservations {
    /// The word that each thread holds.
    words: Box<[Option<u32>]>,
    /// How many reservations hash to each bucket, so that nearly every store is dismissed with one look.
    counts: Box<[u32; BUCKETS]>,
}

impl Reservations {
    pub fn new(threads: u32) -> Self {
        Self { words: vec![None; threads as usize].into(), counts: Box::new([0; BUCKETS]) }
    }

    pub fn reserve(&mut self, thread: usize, address: u32) {
        self.release(thread, address);
        self.words[thread] = Some(address / 4);
        self.counts[address as usize / 4 % BUCKETS] += 1;
    }

    /// Ends a thread's reservation, and says whether it was for `address`.
    pub fn release(&mut self, thread: usize, address: u32) -> bool {
        let Some(word) = self.words[thread].take() else { return false };
        self.counts[word as usize % BUCKETS] -= 1;
        word == address / 4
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
                self.release(thread, address);
            }
        }
    }
}
