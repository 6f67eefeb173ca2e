//! A list that grows a chunk at a time, and says so before the host's memory runs out.

use std::ops::{Index, IndexMut};

const CHUNK_ITEMS: usize = 1 << 10;

/// A list smaller than this takes it that there is room.
const SMALL_BYTES: usize = 16 << 20;

/// What must be left for the rest of the process. The simulated memory can grow by half of this during one chunk.
const SPARE_BYTES: usize = 128 << 20;

pub struct Arena<T> {
    chunks: Vec<Vec<T>>,
    /// There is room for only a few more chunks.
    pub is_full: bool,
}

impl<T> Arena<T> {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), is_full: false }
    }

    pub fn bytes(&self) -> usize {
        self.chunks.len() * CHUNK_ITEMS * size_of::<T>()
    }

    /// Returns the item's index.
    pub fn push(&mut self, item: T) -> usize {
        if self.chunks.last().is_none_or(|it| it.len() == CHUNK_ITEMS) {
            self.is_full |= self.bytes() >= SMALL_BYTES && !host_has_room();
            self.chunks.push(Vec::with_capacity(CHUNK_ITEMS));
        }
        let last = self.chunks.len() - 1;
        self.chunks[last].push(item);
        last * CHUNK_ITEMS + self.chunks[last].len() - 1
    }
}

/// The allocator knows of a limit on the process, and Linux of the memory that there really is.
fn host_has_room() -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(SPARE_BYTES).is_ok();
    drop(std::hint::black_box(trial));
    let table = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kib = |name| table.lines().find_map(|it| it.strip_prefix(name)?.split_whitespace().next()?.parse().ok());
    let available = kib("MemAvailable:").map(|it: usize| it + kib("SwapFree:").unwrap_or(0));
    is_granted && available.is_none_or(|kib| kib >= SPARE_BYTES >> 10)
}

impl<T> Index<usize> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK_ITEMS][index % CHUNK_ITEMS]
    }
}

impl<T> IndexMut<usize> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.chunks[index / CHUNK_ITEMS][index % CHUNK_ITEMS]
    }
}
