//! Shadow memory: for each word, who wrote it last and some of those who have read it since.
//!
//! A page's shadow is made when the page is first touched. A word that is accessed in parts has a cell for each byte,
//! until those are alike again.

use crate::clock::Agent;
use crate::origins::{Manner, OriginId};

pub const WORD_BYTES: u32 = 4;
pub const PAGE_BYTES: u32 = 1024;
const PAGE_WORDS: usize = (PAGE_BYTES / WORD_BYTES) as usize;

/// Pages for addresses with the top bit set, which are all that there are.
const PAGES: usize = (1 << 31) / PAGE_BYTES as usize;

/// One access: its time in the low word, then its origin, then its agent.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// No access. Time 0 is before everything.
    pub const NONE: Self = Self(0);

    /// In place of a write: the bytes have no value yet.
    pub const UNWRITTEN: Self = Self::new(0, 0, OriginId::unknown(Manner::Write));

    /// In place of a write: one to a lock or flag that somebody has seen, and so has taken effect.
    pub const SEEN: Self = Self::new(0, 0, OriginId::unknown(Manner::AtomicWrite));

    /// In place of a write: see the bytes' own cells.
    const SPLIT: Self = Self::new(0, 0, OriginId::unknown(Manner::Control));

    #[inline]
    pub const fn new(agent: Agent, time: u32, origin: OriginId) -> Self {
        Self(((agent << OriginId::BITS | origin.0) as u64) << u32::BITS | time as u64)
    }

    #[inline]
    pub fn agent(self) -> Agent {
        (self.0 >> (u32::BITS + OriginId::BITS)) as u32
    }

    #[inline]
    pub fn origin(self) -> OriginId {
        OriginId((self.0 >> u32::BITS) as u32 % (1 << OriginId::BITS))
    }

    #[inline]
    pub fn time(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Cell {
    pub write: Stamp,
    pub reads: [Stamp; 3],
}

impl Cell {
    #[inline]
    pub fn written(write: Stamp) -> Self {
        Self { write, reads: Default::default() }
    }

    #[inline]
    fn is_split(&self) -> bool {
        self.write == Stamp::SPLIT
    }

    /// Keeps a read in place of one that it `supersedes`. Failing that, the nearest agent's gives way: those that are
    /// far apart are the least likely to be all ordered before a later write.
    #[inline]
    pub fn note_read(&mut self, read: Stamp, supersedes: impl Fn(Stamp) -> bool) {
        if let Some(own) = self.reads.iter_mut().find(|old| old.agent() == read.agent() || old.time() == 0) {
            *own = read;
            return;
        }
        let distances = self.reads.map(|old| if supersedes(old) { 0 } else { old.agent() ^ read.agent() });
        let nearer = usize::from(distances[1] < distances[0]);
        self.reads[if distances[2] < distances[nearer] { 2 } else { nearer }] = read;
    }
}

pub struct Page {
    cells: Box<[Cell; PAGE_WORDS]>,
    /// Anybody may access any of it, at any time.
    pub is_owned: bool,
}

impl Page {
    pub fn blank(is_owned: bool) -> Self {
        Self { cells: Box::new([Cell::default(); PAGE_WORDS]), is_owned }
    }

    #[inline]
    pub fn cell(&mut self, address: u32) -> &mut Cell {
        &mut self.cells[(address / WORD_BYTES) as usize % PAGE_WORDS]
    }
}

pub struct Shadow {
    /// For each page of memory, one more than its place in `pages`, or 0. The host commits only what is touched.
    directory: Vec<u32>,
    pages: Vec<Page>,
    /// The cells of split words, and which of those are unused.
    bytes: Vec<[Cell; WORD_BYTES as usize]>,
    unused: Vec<usize>,
}

impl Shadow {
    pub fn new() -> Self {
        Self { directory: vec![0; PAGES], pages: Vec::new(), bytes: Vec::new(), unused: Vec::new() }
    }

    pub fn has_page(&self, address: u32) -> bool {
        self.directory[(address / PAGE_BYTES) as usize % PAGES] != 0
    }

    /// The page of an address. If it is new, `make` is given its first address.
    #[inline]
    pub fn page(&mut self, address: u32, make: impl FnOnce(u32) -> Page) -> &mut Page {
        let entry = &mut self.directory[(address / PAGE_BYTES) as usize % PAGES];
        if *entry == 0 {
            self.pages.push(make(address - address % PAGE_BYTES));
            *entry = self.pages.len() as u32;
        }
        &mut self.pages[*entry as usize - 1]
    }

    /// The cells of some bytes of one word, in a page that has been made: one for each byte, or one for the word.
    #[inline]
    pub fn cells(&mut self, address: u32, bytes: u32) -> &mut [Cell] {
        let page = self.directory[(address / PAGE_BYTES) as usize % PAGES] as usize - 1;
        let word = self.pages[page].cell(address);
        if !word.is_split() {
            if bytes == WORD_BYTES {
                return std::slice::from_mut(word);
            }
            let index = self.unused.pop().unwrap_or_else(|| {
                self.bytes.push(Default::default());
                self.bytes.len() - 1
            });
            self.bytes[index].fill(*word);
            *word = Cell { write: Stamp::SPLIT, reads: [Stamp(index as u64); 3] };
        }
        let index = word.reads[0].0 as usize;
        if bytes == WORD_BYTES && self.bytes[index].iter().all(|cell| *cell == self.bytes[index][0]) {
            *word = self.bytes[index][0];
            self.unused.push(index);
            return std::slice::from_mut(word);
        }
        &mut self.bytes[index][(address % WORD_BYTES) as usize..][..bytes as usize]
    }
}

/// Cuts a range into its parts in each word.
#[inline]
pub fn words(address: u32, bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    let (mut at, end) = (address, address + bytes);
    std::iter::from_fn(move || {
        let (start, length) = (at, (WORD_BYTES - at % WORD_BYTES).min(end - at));
        at += length;
        (length > 0).then_some((start, length))
    })
}
