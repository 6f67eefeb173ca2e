//! Pages of main memory, and those that have bytes which a program is expected to write.

use std::ops::Range;

pub(crate) const PAGE_BYTES: usize = 1 << 16;

pub(crate) type Page = [u8; PAGE_BYTES];

/// A page, and which of its bytes are still to be written.
#[derive(Clone)]
pub(crate) struct Watched {
    pub page: Box<Page>,
    is_unwritten: Vec<bool>,
    /// How many are.
    left: usize,
}

impl Watched {
    pub fn new(page: Box<Page>) -> Self {
        Self { page, is_unwritten: vec![false; PAGE_BYTES], left: 0 }
    }

    pub fn expect(&mut self, within: Range<usize>) {
        self.left += within.len() - self.count(within.clone());
        self.is_unwritten[within].fill(true);
    }

    pub fn write(&mut self, within: Range<usize>, bytes: &[u8]) {
        self.left -= self.count(within.clone());
        self.is_unwritten[within.clone()].fill(false);
        self.page[within].copy_from_slice(bytes);
    }

    /// How many of these bytes are still to be written.
    pub fn count(&self, within: Range<usize>) -> usize {
        self.is_unwritten[within].iter().filter(|it| **it).count()
    }

    pub fn is_all_written(&self) -> bool {
        self.left == 0
    }

    /// The offsets of the bytes that are still to be written, in order.
    pub fn unwritten(&self) -> impl Iterator<Item = usize> {
        (0..PAGE_BYTES).filter(|&offset| self.is_unwritten[offset])
    }
}
