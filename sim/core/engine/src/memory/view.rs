//! One cluster's view of main memory during a round of the [`Interconnect`](crate::Interconnect).

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{MainMemory, Pages};

/// Stores, in order.
#[derive(Clone, Default)]
pub(crate) struct Stores {
    /// The address and length of each.
    places: Vec<(u32, u32)>,
    bytes: Vec<u8>,
}

impl Stores {
    #[inline(never)]
    pub fn push(&mut self, address: u32, bytes: &[u8]) {
        match self.places.last_mut() {
            Some((start, length)) if *start + *length == address => *length += bytes.len() as u32,
            _ => self.places.push((address, bytes.len() as u32)),
        }
        self.bytes.extend_from_slice(bytes);
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let mut rest = self.bytes.as_slice();
        self.places.iter().map(move |&(address, length)| (address, rest.split_off(..length as usize).expect("pushed")))
    }
}

/// What makes a [`MainMemory`] one cluster's view. That memory's own pages are copies of those that it has stored to.
#[derive(Default)]
pub(crate) struct View {
    pub cluster: usize,
    /// Memory as the round began. The interconnect takes it back between rounds.
    pub common: Option<Arc<MainMemory>>,
    pub stores: Stores,
    /// Each cluster's stores, once it has ended the round.
    pub round: Arc<[OnceLock<Stores>]>,
    /// The lower-numbered clusters' stores of this round have been taken in.
    pub is_ordered: bool,
    /// For each word that has been reserved, how often other clusters have stored to it since.
    stamps: BTreeMap<u32, u64>,
}

impl View {
    #[inline]
    pub fn common_pages(&self) -> Option<&Pages> {
        Some(&self.common.as_ref()?.pages)
    }

    pub fn note_foreign(&mut self, address: u32, bytes: &[u8]) {
        self.stamps.range_mut(address & !3..address + bytes.len() as u32).for_each(|(_, stamp)| *stamp += 1);
    }
}

impl MainMemory {
    /// Puts what follows in one order with the other clusters' atomics and fences. Call it before each atomic on main
    /// memory and at each fence. With one cluster it does nothing.
    #[inline]
    pub fn order(&mut self) {
        if self.view.as_ref().is_some_and(|view| !view.is_ordered) {
            self.take_in_earlier_clusters();
        }
    }

    /// [`Self::order`], and a number that changes whenever another cluster stores to the word at `address`. An `sc.w`
    /// may succeed only if it gets the number that its `lr.w` got.
    pub fn stamp(&mut self, address: u32) -> u64 {
        self.order();
        self.view.as_mut().map_or(0, |view| *view.stamps.entry(address & !3).or_default())
    }

    /// Ends this cluster's part in the round, for which higher-numbered ones may be waiting.
    pub fn end_turn(&mut self) {
        if let Some(view) = &mut self.view {
            view.round[view.cluster].get_or_init(|| std::mem::take(&mut view.stores));
        }
    }

    fn take_in_earlier_clusters(&mut self) {
        let Some(view) = &mut self.view else { return };
        view.is_ordered = true;
        let round = view.round.clone();
        for (address, bytes) in round[..view.cluster].iter().flat_map(|stores| stores.wait().iter()) {
            self.pages.write(view.common_pages(), address, bytes);
            view.note_foreign(address, bytes);
            self.writes += 1;
        }
        // This cluster's stores come after theirs.
        view.stores.iter().for_each(|(address, bytes)| self.pages.write(view.common_pages(), address, bytes));
    }
}
