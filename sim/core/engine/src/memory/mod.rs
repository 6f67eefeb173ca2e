//! Main memory.

mod view;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use self::view::View;
use crate::DmaPort;
use crate::page::{PAGE_BYTES, Page, Watched};

const SIZE: usize = (SHARED_BASE - RAM_BASE) as usize;

/// The pages that a work-group's local memory hides.
const WINDOW_PAGES: Range<usize> = {
    let start = (LOCAL_WINDOW - RAM_BASE) as usize;
    start / PAGE_BYTES..(start + LOCAL_WINDOW_BYTES as usize).div_ceil(PAGE_BYTES)
};

static ZEROS: Page = [0; PAGE_BYTES];

/// An access that is not wholly inside main memory. It has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unmapped {
    /// First byte of the access.
    pub address: u32,
    /// Length of the access.
    pub bytes: usize,
}

impl fmt::Display for Unmapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, bytes } = self;
        write!(f, "{bytes} bytes at {address:#010x} are not in main memory ({RAM_BASE:#x}..{SHARED_BASE:#x})")
    }
}

impl std::error::Error for Unmapped {}

/// The RAM from [`RAM_BASE`] up to shared memory, as one cluster sees it. It starts as zeros, and a page is allocated
/// when first written.
#[derive(Default)]
pub struct MainMemory {
    /// Where this cluster's unit pays for its accesses, which by themselves take no time.
    pub dma: DmaPort,
    pub(crate) pages: Pages,
    /// Present while there are other clusters.
    pub(crate) view: Option<Box<View>>,
    pub(crate) writes: u64,
    first_refusal: Option<Unmapped>,
}

impl MainMemory {
    /// The size of what [`Self::page_around`] gives.
    pub const PAGE_BYTES: usize = PAGE_BYTES;

    /// Zeros, behind this port.
    pub fn new(dma: DmaPort) -> Self {
        Self { dma, ..Self::default() }
    }

    #[inline(always)]
    fn page(&self, index: usize) -> Option<&Page> {
        self.pages.plain.get(index)?.as_deref().or_else(|| self.unwritten_page(index))
    }

    /// One that this cluster has not written.
    #[inline]
    fn unwritten_page(&self, index: usize) -> Option<&Page> {
        let common = self.common().unwrap_or(&self.pages);
        let is_plain = self.pages.watched.is_empty() && common.watched.is_empty() && !WINDOW_PAGES.contains(&index);
        common.plain[index].as_deref().or(is_plain.then_some(&ZEROS))
    }

    #[inline]
    fn common(&self) -> Option<&Pages> {
        self.view.as_ref()?.common_pages()
    }

    /// The aligned page that holds `address`, for many small reads at once. There is none outside main memory, and none
    /// in the local window unless it has been written. There may be none while something is [watched](Self::watch).
    #[inline]
    pub fn page_around(&self, address: u32) -> Option<&[u8; PAGE_BYTES]> {
        self.page(address.wrapping_sub(RAM_BASE) as usize / PAGE_BYTES)
    }

    /// Fills `bytes` from `address` on.
    pub fn read(&self, address: u32, bytes: &mut [u8]) -> Result<(), Unmapped> {
        check(address, bytes.len())?;
        for (page, within, part) in pieces(address, bytes.len()) {
            match self.page(page) {
                Some(page) => bytes[part].copy_from_slice(&page[within]),
                None => self.read_absent(page, within, &mut bytes[part]),
            }
        }
        Ok(())
    }

    /// A byte, for a debugger. Unlike [`Self::read`], this never counts as reading what is unwritten.
    pub fn peek(&self, address: u32) -> Option<u8> {
        check(address, 1).ok()?;
        let (page, within, _) = pieces(address, 1).next()?;
        let contents = self.page(page).or_else(|| Some(&self.pages.watched.get(&page)?.page));
        Some(contents.map_or(0, |it| it[within.start]))
    }

    fn read_absent(&self, page: usize, within: Range<usize>, bytes: &mut [u8]) {
        let common = self.common().unwrap_or(&self.pages);
        let Some(watched) = self.pages.watched.get(&page).or_else(|| common.watched.get(&page)) else {
            return bytes.fill(0);
        };
        if watched.count(within.clone()) > 0 {
            common.has_read_unwritten.store(true, Ordering::Relaxed);
        }
        bytes.copy_from_slice(&watched.page[within]);
    }

    /// From now on, these bytes count as unwritten until something stores to them. They keep their values.
    pub fn watch(&mut self, address: u32, bytes: usize) -> Result<(), Unmapped> {
        check(address, bytes)?;
        let Pages { plain, watched, .. } = &mut self.pages;
        for (page, within, _) in pieces(address, bytes).filter(|it| !it.1.is_empty()) {
            let new = || Watched::new(plain[page].take().unwrap_or_else(zeros));
            watched.entry(page).or_insert_with(new).expect(within);
        }
        Ok(())
    }

    /// The addresses of the watched bytes that nothing has stored to, in order.
    pub fn unwritten(&self) -> impl Iterator<Item = u32> {
        let pages = self.pages.watched.iter();
        pages.flat_map(|(page, it)| it.unwritten().map(move |offset| RAM_BASE + (page * PAGE_BYTES + offset) as u32))
    }

    /// Whether a watched byte was read before anything had stored to it.
    pub fn has_read_unwritten(&self) -> bool {
        self.pages.has_read_unwritten.load(Ordering::Relaxed)
    }

    /// Stores `bytes` from `address` on.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped> {
        check(address, bytes.len())?;
        self.writes += 1;
        self.pages.write(self.view.as_ref().and_then(|view| view.common_pages()), address, bytes);
        if let Some(view) = &mut self.view {
            view.stores.push(address, bytes);
        }
        Ok(())
    }

    /// [`Self::read`] for a few bytes, quick enough to call for every instruction.
    #[inline(always)]
    pub fn load<const N: usize>(&self, address: u32) -> Result<[u8; N], Unmapped> {
        let offset = address.wrapping_sub(RAM_BASE) as usize;
        if let Some(page) = self.page(offset / PAGE_BYTES)
            && let Some(bytes) = page[offset % PAGE_BYTES..].first_chunk()
        {
            return Ok(*bytes);
        }
        let mut bytes = [0; N];
        self.read(address, &mut bytes).map(|()| bytes)
    }

    /// [`Self::write`] for a few bytes, quick enough to call for every instruction.
    #[inline(always)]
    pub fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> Result<(), Unmapped> {
        let offset = address.wrapping_sub(RAM_BASE) as usize;
        if self.view.is_none()
            && let Some(Some(page)) = self.pages.plain.get_mut(offset / PAGE_BYTES)
            && let Some(place) = page[offset % PAGE_BYTES..].first_chunk_mut()
        {
            *place = bytes;
            self.writes += 1;
            return Ok(());
        }
        self.write(address, &bytes)
    }

    /// A number that grows whenever the contents may have changed, whoever changed them.
    #[inline]
    pub fn writes(&self) -> u64 {
        self.writes
    }

    /// Records that the unit's DMA was refused this access, so that a report can name the address.
    pub fn note_refusal(&mut self, access: Unmapped) {
        self.first_refusal.get_or_insert(access);
    }

    /// The first DMA access that was refused.
    pub fn first_refusal(&self) -> Option<Unmapped> {
        self.first_refusal
    }
}

/// The pages that have been written. Accesses have passed [`check`].
pub(crate) struct Pages {
    plain: Vec<Option<Box<Page>>>,
    /// These are not among the plain ones until all their watched bytes are written, so quick accesses never see them.
    watched: BTreeMap<usize, Watched>,
    has_read_unwritten: Arc<AtomicBool>,
}

impl Default for Pages {
    fn default() -> Self {
        Self { plain: vec![None; SIZE / PAGE_BYTES], watched: BTreeMap::new(), has_read_unwritten: Arc::default() }
    }
}

impl Pages {
    /// A page that is missing starts as a copy of that of `beneath`, or as zeros.
    pub fn write(&mut self, beneath: Option<&Self>, address: u32, bytes: &[u8]) {
        for (page, within, part) in pieces(address, bytes.len()) {
            if self.plain[page].is_none() && !self.watched.contains_key(&page) {
                match beneath.and_then(|it| it.watched.get(&page)) {
                    Some(watched) => _ = self.watched.insert(page, watched.clone()),
                    None => {
                        self.plain[page] = Some(beneath.and_then(|it| it.plain[page].clone()).unwrap_or_else(zeros))
                    }
                }
            }
            self.update_page(page, within, &bytes[part]);
        }
    }

    /// Writes only to the pages that are there.
    pub fn update(&mut self, address: u32, bytes: &[u8]) {
        pieces(address, bytes.len()).for_each(|(page, within, part)| self.update_page(page, within, &bytes[part]));
    }

    fn update_page(&mut self, page: usize, within: Range<usize>, bytes: &[u8]) {
        if let Some(plain) = &mut self.plain[page] {
            plain[within].copy_from_slice(bytes);
        } else if let Some(watched) = self.watched.get_mut(&page) {
            watched.write(within, bytes);
            if watched.is_all_written() {
                self.plain[page] = self.watched.remove(&page).map(|it| it.page);
            }
        }
    }
}

fn zeros() -> Box<Page> {
    Box::new([0; PAGE_BYTES])
}

fn check(address: u32, bytes: usize) -> Result<(), Unmapped> {
    if address.wrapping_sub(RAM_BASE) as usize + bytes > SIZE { Err(Unmapped { address, bytes }) } else { Ok(()) }
}

/// Splits an access at page boundaries: the page, the range within it, and the range within the access.
fn pieces(address: u32, bytes: usize) -> impl Iterator<Item = (usize, Range<usize>, Range<usize>)> {
    let start = address.wrapping_sub(RAM_BASE) as usize;
    let end = start + bytes;
    (start / PAGE_BYTES..end.div_ceil(PAGE_BYTES)).map(move |page| {
        let base = page * PAGE_BYTES;
        let (from, to) = (start.max(base), end.min(base + PAGE_BYTES));
        (page, from - base..to - base, from - start..to - start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_access_may_straddle_pages() {
        let mut memory = MainMemory::default();
        memory.write(RAM_BASE + 0xFFFE, &[1, 2, 3, 4]).unwrap();
        let mut bytes = [9; 6];
        memory.read(RAM_BASE + 0xFFFD, &mut bytes).unwrap();
        assert_eq!(bytes, [0, 1, 2, 3, 4, 0]);
    }

    #[test]
    fn an_unwritten_page_is_zeros_unless_it_is_in_the_local_window() {
        let memory = MainMemory::default();
        assert_eq!(memory.page_around(LOCAL_WINDOW - 1), Some(&ZEROS));
        assert!([0, LOCAL_WINDOW_BYTES - 1].iter().all(|offset| memory.page_around(LOCAL_WINDOW + offset).is_none()));
    }

    #[test]
    fn short_accesses_agree_with_long_ones() {
        let mut memory = MainMemory::default();
        assert_eq!(memory.load(RAM_BASE), Ok([0; 4]));
        for address in [RAM_BASE + 8, RAM_BASE + 16, RAM_BASE + 0xFFFE] {
            memory.store(address, [1, 2, 3, 4]).unwrap();
            assert_eq!(memory.load(address - 1), Ok([0, 1, 2, 3, 4, 0]));
        }
        assert!(memory.store(SHARED_BASE - 1, [1, 2]).is_err() && memory.load::<1>(RAM_BASE - 1).is_err());
    }

    #[test]
    fn watched_bytes_keep_their_values_and_tell_who_came_first() {
        let (mut memory, start) = (MainMemory::default(), RAM_BASE + 0xFFFE);
        memory.write(start - 1, &[1, 2, 3, 4, 5, 6]).unwrap();
        memory.watch(start, 4).unwrap();
        memory.store(start, [2, 9, 9]).unwrap();
        assert_eq!(memory.load(start - 1), Ok([1, 2, 9, 9]));
        assert_eq!((memory.unwritten().collect(), memory.has_read_unwritten()), (vec![start + 3], false));
        assert_eq!(memory.load(start + 2), Ok([9, 5, 6]));
        memory.store(start + 3, [5]).unwrap();
        assert_eq!((memory.unwritten().count(), memory.has_read_unwritten()), (0, true));
    }

    #[test]
    fn an_access_that_leaves_memory_changes_nothing() {
        let mut memory = MainMemory::default();
        assert!(memory.write(SHARED_BASE - 1, &[1, 2]).is_err());
        assert!(memory.write(RAM_BASE - 1, &[1, 2]).is_err());
        let mut byte = [9];
        memory.read(SHARED_BASE - 1, &mut byte).unwrap();
        assert_eq!(byte, [0]);
    }
}
