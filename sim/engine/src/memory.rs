//! Main memory.

use std::fmt;
use std::ops::Range;

use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use crate::Bandwidth;
use crate::interconnect::View;

const PAGE_BYTES: usize = 1 << 16;
const SIZE: usize = (SHARED_BASE - RAM_BASE) as usize;

type Page = [u8; PAGE_BYTES];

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
#[derive(Clone, Default)]
pub struct MainMemory {
    pub(crate) pages: Pages,
    /// Present while there are other clusters.
    pub(crate) view: Option<Box<View>>,
    pub(crate) bandwidth: Bandwidth,
    pub(crate) writes: u64,
    first_refusal: Option<Unmapped>,
}

impl MainMemory {
    /// The size of what [`Self::page_around`] gives.
    pub const PAGE_BYTES: usize = PAGE_BYTES;

    #[inline]
    fn page(&self, index: usize) -> Option<&Page> {
        self.pages.0.get(index)?.as_deref().or_else(|| self.view.as_ref()?.common.as_ref()?.0[index].as_deref())
    }

    /// The aligned page that holds `address`, for many small reads at once. There is none outside main memory, and may
    /// be none where nothing has been written.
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
                None => bytes[part].fill(0),
            }
        }
        Ok(())
    }

    /// Stores `bytes` from `address` on.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped> {
        check(address, bytes.len())?;
        self.writes += 1;
        self.pages.write(self.view.as_ref().and_then(|view| view.common.as_deref()), address, bytes);
        if let Some(view) = &mut self.view {
            view.stores.push(address, bytes);
        }
        Ok(())
    }

    /// [`Self::read`] for a few bytes, quick enough to call for every instruction.
    #[inline]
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
    #[inline]
    pub fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> Result<(), Unmapped> {
        let offset = address.wrapping_sub(RAM_BASE) as usize;
        if self.view.is_none()
            && let Some(Some(page)) = self.pages.0.get_mut(offset / PAGE_BYTES)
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

    /// The account of this cluster's unit.
    #[inline]
    pub fn bandwidth(&self) -> &Bandwidth {
        &self.bandwidth
    }

    /// The same, to draw on.
    #[inline]
    pub fn bandwidth_mut(&mut self) -> &mut Bandwidth {
        &mut self.bandwidth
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
#[derive(Clone)]
pub(crate) struct Pages(Vec<Option<Box<Page>>>);

impl Default for Pages {
    fn default() -> Self {
        Self(vec![None; SIZE / PAGE_BYTES])
    }
}

impl Pages {
    /// A page that is missing starts as a copy of that of `beneath`, or as zeros.
    pub fn write(&mut self, beneath: Option<&Self>, address: u32, bytes: &[u8]) {
        for (page, within, part) in pieces(address, bytes.len()) {
            let new = || beneath.and_then(|it| it.0[page].clone()).unwrap_or_else(|| Box::new([0; PAGE_BYTES]));
            self.0[page].get_or_insert_with(new)[within].copy_from_slice(&bytes[part]);
        }
    }

    /// Writes only to the pages that are there.
    pub fn update(&mut self, address: u32, bytes: &[u8]) {
        for (page, within, part) in pieces(address, bytes.len()) {
            if let Some(page) = &mut self.0[page] {
                page[within].copy_from_slice(&bytes[part]);
            }
        }
    }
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
    fn an_access_that_leaves_memory_changes_nothing() {
        let mut memory = MainMemory::default();
        assert!(memory.write(SHARED_BASE - 1, &[1, 2]).is_err());
        assert!(memory.write(RAM_BASE - 1, &[1, 2]).is_err());
        let mut byte = [9];
        memory.read(SHARED_BASE - 1, &mut byte).unwrap();
        assert_eq!(byte, [0]);
    }
}
