//! Main memory under several clusters, which may run on different host threads.
//!
//! Time passes in *rounds*, no longer than main memory's latency. During a round each cluster has a view of memory:
//! what it held when the round began, and the cluster's own stores. When the round ends, everybody's stores are
//! applied, in order of cluster. An atomic or a fence first waits for the lower-numbered clusters to end the round and
//! takes in their stores, so atomics happen in one order that all agree on.
//!
//! What a cluster sees thus depends on no host timing, and running the clusters one after another, lowest first, gives
//! the same as running them at once.

use std::sync::{Arc, OnceLock};

use crate::MainMemory;
use crate::memory::Pages;

/// Rounds after which the views give up their copies of pages, so that those do not pile up.
const ROUNDS_PER_SWEEP: u64 = 1024;

/// Joins the clusters' views of main memory, which starts as zeros.
///
/// A round is [`Self::begin_round`], then each cluster's cycles and its [`MainMemory::end_turn`], then
/// [`Self::end_round`]. `views` are always all of them, in order of cluster.
#[derive(Default)]
pub struct Interconnect {
    common: Arc<MainMemory>,
    rounds: u64,
}

impl Interconnect {
    /// Gives each cluster its view.
    pub fn begin_round<'a>(&mut self, views: impl ExactSizeIterator<Item = &'a mut MainMemory>) {
        let round: Arc<[_]> = (0..views.len()).map(|_| OnceLock::new()).collect();
        for (cluster, memory) in views.enumerate() {
            let view = memory.view.get_or_insert_default();
            (view.cluster, view.is_ordered) = (cluster, false);
            (view.common, view.round) = (Some(self.common.clone()), round.clone());
        }
    }

    /// Applies the round's stores.
    pub fn end_round<'a>(&mut self, views: impl Iterator<Item = &'a mut MainMemory>) {
        self.rounds += 1;
        let mut round = Arc::default();
        let mut views: Vec<_> = views.collect();
        views.iter_mut().for_each(|view| view.end_turn());
        for MainMemory { pages, view, writes, .. } in views {
            let view = view.as_mut().expect("a round has begun");
            (view.common, round) = (None, view.round.clone());
            if self.rounds.is_multiple_of(ROUNDS_PER_SWEEP) {
                *pages = Pages::default();
            }
            let seen = if view.is_ordered { view.cluster + 1 } else { 0 };
            for (cluster, stores) in round.iter().enumerate().skip(seen) {
                for (address, bytes) in stores.wait().iter() {
                    pages.update(address, bytes);
                    if cluster != view.cluster {
                        view.note_foreign(address, bytes);
                        *writes += 1;
                    }
                }
            }
        }
        let common = &mut self.common_mut().pages;
        round.iter().flat_map(|it| it.wait().iter()).for_each(|(address, bytes)| common.write(None, address, bytes));
    }

    /// The whole of main memory, between rounds.
    pub fn memory(&self) -> &MainMemory {
        &self.common
    }

    /// The same, to change. The views give up their copies of pages.
    pub fn memory_mut<'a>(&mut self, views: impl Iterator<Item = &'a mut MainMemory>) -> &mut MainMemory {
        views.for_each(|view| (view.pages, view.writes) = (Pages::default(), view.writes + 1));
        self.common_mut()
    }

    fn common_mut(&mut self) -> &mut MainMemory {
        Arc::get_mut(&mut self.common).expect("no view holds it between rounds")
    }
}

#[cfg(test)]
mod tests {
    use warpmesh_isa::map::RAM_BASE;

    use super::*;

    /// What the cluster with this number does to its view of memory.
    type Round<'a> = &'a dyn Fn(usize, &mut MainMemory);

    /// Runs each of `rounds` for each of three clusters in turn.
    fn run(rounds: &[Round]) -> [u8; 4] {
        let (mut interconnect, mut views) = (Interconnect::default(), <[MainMemory; 3]>::default());
        interconnect.memory_mut(views.iter_mut()).store(RAM_BASE, [9; 4]).unwrap();
        for round in rounds {
            interconnect.begin_round(views.iter_mut());
            for (cluster, view) in views.iter_mut().enumerate() {
                round(cluster, view);
                view.end_turn();
            }
            interconnect.end_round(views.iter_mut());
        }
        interconnect.memory().load(RAM_BASE).unwrap()
    }

    #[test]
    fn others_see_a_store_in_the_next_round_and_the_highest_cluster_wins() {
        let store = |cluster: usize, view: &mut MainMemory| {
            assert_eq!(view.load(RAM_BASE), Ok([9; 4]));
            view.store(RAM_BASE + cluster as u32, [cluster as u8]).unwrap();
            view.store(RAM_BASE + 3, [cluster as u8]).unwrap();
        };
        assert_eq!(run(&[&store, &|_, view| assert_eq!(view.load(RAM_BASE), Ok([0, 1, 2, 2]))]), [0, 1, 2, 2]);
    }

    #[test]
    fn ordered_increments_are_all_counted() {
        let increment = |cluster: usize, view: &mut MainMemory| {
            view.store(RAM_BASE + 1, [cluster as u8]).unwrap();
            view.order();
            let [count, own] = view.load(RAM_BASE).unwrap();
            assert_eq!(own, cluster as u8);
            view.store(RAM_BASE, [count + 1]).unwrap();
        };
        assert_eq!(run(&[&increment, &increment]), [15, 2, 9, 9]);
    }

    #[test]
    fn a_stamp_counts_each_foreign_store_to_its_word_once() {
        let store = |cluster: usize, view: &mut MainMemory| {
            view.store(RAM_BASE + [2, 1, 4][cluster], [0]).unwrap();
            view.stamp(RAM_BASE);
        };
        let stamps = |expected: [u64; 3]| {
            move |cluster: usize, view: &mut MainMemory| {
                assert_eq!(view.stamp(RAM_BASE), expected[cluster]);
            }
        };
        run(&[&stamps([0; 3]), &store, &stamps([1, 1, 2])]);
    }
}
