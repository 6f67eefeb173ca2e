//! Shadow memory: for each word, who wrote it last and some of those who have read it since.
//!
//! A page's shadow is made when the page is first touched, and pages are small, so that sparse accesses cost little.
//! A word that is accessed in parts has a cell for each byte, until those are alike again.

use std::ops::Range;

use crate::arena::Arena;
use crate::clock::Agent;
use crate::origins::{OriginId, Role};
use crate::tag::Tag;

pub const WORD_BYTES: u32 = 4;
pub const PAGE_BYTES: u32 = 128;
const PAGE_WORDS: usize = (PAGE_BYTES / WORD_BYTES) as usize;

/// Pages for addresses with the top bit set, which are all that there are.
const PAGES: usize = (1 << 31) / PAGE_BYTES as usize;

/// Pages that stray accesses may make, so that races among the first of them are found too.
const STRAY_PAGES: u32 = (1 << 20) / PAGE_BYTES;

/// In the directory: a page that has no shadow yet, and that the host has filled.
const FILLED: u32 = u32::MAX;

/// One access: its time in the low word, then its origin, then its agent.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// No access. Time 0 is before everything.
    pub const NONE: Self = Self(0);

    /// In place of a write: the bytes have no value yet.
    pub const UNWRITTEN: Self = Self::new(0, 0, OriginId::unknown(Role::Write));

    /// In place of a write: one to a lock or flag that somebody has seen, and so has taken effect.
    pub const SEEN: Self = Self::new(0, 0, OriginId::unknown(Role::AtomicWrite));

    /// In place of a write: see the bytes' own cells.
    const SPLIT: Self = Self::new(0, 0, OriginId::unknown(Role::Control));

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
    cells: [Cell; PAGE_WORDS],
    /// Only once it has held a pointer.
    tags: Option<Box<[Tag; PAGE_WORDS]>>,
    /// Anybody may access any of it, at any time.
    pub is_owned: bool,
}

impl Page {
    pub fn blank(is_owned: bool) -> Self {
        Self { cells: [Cell::default(); PAGE_WORDS], tags: None, is_owned }
    }

    #[inline]
    pub fn cell(&mut self, address: u32) -> &mut Cell {
        &mut self.cells[word_in_page(address)]
    }

    #[inline]
    pub fn tag(&self, address: u32) -> Tag {
        self.tags.as_ref().map_or(Tag::NONE, |tags| tags[word_in_page(address)])
    }

    #[inline]
    pub fn forget_tags(&mut self, bytes: &Range<u32>) {
        self.set_tag(bytes.start, bytes.len() as u32, Tag::NONE);
    }

    /// Notes a write of some of its bytes, whose first word has this tag and the others none.
    #[inline]
    pub fn set_tag(&mut self, address: u32, bytes: u32, tag: Tag) {
        if tag != Tag::NONE || self.tags.is_some() {
            let (tags, first) = (self.tags.get_or_insert_default(), word_in_page(address));
            let count = (address % WORD_BYTES + bytes).div_ceil(WORD_BYTES) as usize;
            tags[first..PAGE_WORDS.min(first + count)].fill(Tag::NONE);
            tags[first] = tag;
        }
    }
}

#[inline]
fn word_in_page(address: u32) -> usize {
    (address / WORD_BYTES) as usize % PAGE_WORDS
}

#[inline]
fn page_number(address: u32) -> usize {
    (address / PAGE_BYTES) as usize % PAGES
}

pub struct Shadow {
    /// For each page, one more than its place in `pages`, 0 or [`FILLED`]. The host commits only what is touched.
    directory: Vec<u32>,
    pages: Arena<Page>,
    /// The cells of split words, and which of those are unused.
    bytes: Arena<[Cell; WORD_BYTES as usize]>,
    unused: Vec<usize>,
    stray_pages: u32,
}

impl Shadow {
    pub fn new() -> Self {
        Self { directory: vec![0; PAGES], pages: Arena::new(), bytes: Arena::new(), unused: Vec::new(), stray_pages: 0 }
    }

    /// Whether the host is about to run out of memory.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.pages.is_full || self.bytes.is_full
    }

    /// The host's memory that it takes.
    pub fn host_bytes(&self) -> usize {
        self.pages.bytes() + self.bytes.bytes()
    }

    /// The page of an address, if it has been made.
    #[inline]
    pub fn find(&mut self, address: u32) -> Option<&mut Page> {
        let entry = self.directory[page_number(address)];
        (entry != 0 && entry != FILLED).then(|| &mut self.pages[entry as usize - 1])
    }

    /// The page of an address. If it is new, `make` is given its first address.
    #[inline]
    pub fn page(&mut self, address: u32, make: impl FnOnce(u32) -> Page) -> &mut Page {
        let entry = &mut self.directory[page_number(address)];
        if *entry == 0 || *entry == FILLED {
            let mut page = make(address - address % PAGE_BYTES);
            if *entry == FILLED {
                page.cells.fill(Cell::default());
            }
            *entry = self.pages.push(page) as u32 + 1;
        }
        &mut self.pages[*entry as usize - 1]
    }

    /// Says whether the host has filled the whole of a page that has not been made.
    pub fn mark_filled(&mut self, address: u32, is_filled: bool) {
        let (entry, mark) = (&mut self.directory[page_number(address)], if is_filled { FILLED } else { 0 });
        if *entry != mark {
            *entry = mark;
        }
    }

    /// Whether one more page may be made for a stray access.
    pub fn admits_stray_page(&mut self) -> bool {
        self.stray_pages = self.stray_pages.saturating_add(1);
        self.stray_pages <= STRAY_PAGES
    }

    /// The cells of some bytes of one word, in a page that has been made: one for each byte, or one for the word.
    #[inline]
    pub fn cells(&mut self, address: u32, bytes: u32) -> &mut [Cell] {
        let page = self.directory[page_number(address)] as usize - 1;
        let word = self.pages[page].cell(address);
        if !word.is_split() {
            if bytes == WORD_BYTES {
                return std::slice::from_mut(word);
            }
            let index = self.unused.pop().unwrap_or_else(|| self.bytes.push(Default::default()));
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

/// Cuts a range into its parts in each page.
#[inline]
pub fn pages(Range { mut start, end }: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let part = start..end.min((start | (PAGE_BYTES - 1)).saturating_add(1));
        start = part.end;
        (!part.is_empty()).then_some(part)
    })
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
