//! The parts of the memory system, joined.

use std::io;

use warpmesh_isa::Config;

use crate::RequestQueue;
use crate::controller::Controller;
use crate::l2::L2;

/// The least number of cycles from a request until its answer, or until it affects any other.
pub fn lookahead(config: &Config) -> u64 {
    if config.memory.l2_kib > 0 { config.memory.l2_latency } else { config.dram_latency }.into()
}

/// What the memory system has done for one cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Bytes that crossed the DRAM's pins towards the chip.
    pub dram_read: u64,
    /// The same in the other direction.
    pub dram_written: u64,
    /// Beats for which the L2 had the bytes, was already fetching them or, for a write, had the line.
    pub l2_hits: u64,
    /// The other beats.
    pub l2_misses: u64,
    /// The bytes of all those beats, and of the lines that it fetched and wrote back.
    pub l2_bytes: u64,
}

/// Everything between the requesters' queues and the DRAM's cells.
///
/// Its methods take all the queues, cluster by cluster: the unit's reads, the unit's writes, and then each core's. A
/// cluster's cores together get the same share of a bandwidth that is short as the unit's reads do, or its writes.
pub struct MemorySystem {
    lookahead: u64,
    queues_per_cluster: usize,
    l2: Option<L2>,
    controller: Controller,
}

impl MemorySystem {
    /// Queues that a unit has.
    const UNIT_QUEUES: usize = 2;

    /// An idle memory system with empty caches, for some `clusters` that each have so many queues.
    pub fn new(config: &Config, clusters: usize, queues_per_cluster: usize) -> io::Result<Self> {
        config.check().map_err(io::Error::other)?;
        let group = |source: usize| {
            source / queues_per_cluster * (Self::UNIT_QUEUES + 1) + (source % queues_per_cluster).min(Self::UNIT_QUEUES)
        };
        let groups: Vec<_> = (0..clusters * queues_per_cluster).map(group).collect();
        let (l2, controller) = (L2::new(config, &groups), Controller::new(config, &groups)?);
        Ok(Self { lookahead: lookahead(config), queues_per_cluster, l2, controller })
    }

    /// Given every request that was made before the cycle `now`, gives every answer that comes before the cycle that
    /// it returns. While any request waits, it must be called again by that cycle.
    pub fn serve(&mut self, now: u64, queues: &mut [&mut RequestQueue]) -> u64 {
        let until = now + self.lookahead;
        match &mut self.l2 {
            Some(l2) => l2.serve(until, queues, &mut self.controller),
            None => self.controller.serve(until, queues),
        }
        until
    }

    /// Answers every request, and then writes back what is dirty in the L2, as when no more will come from the cycle
    /// `now` on. Returns the first cycle, from that one on, in which nothing moves.
    pub fn drain(&mut self, now: u64, queues: &mut [&mut RequestQueue]) -> u64 {
        let end = self.run_until_idle(now, queues);
        self.l2.iter_mut().for_each(|l2| l2.write_back(end));
        let end = self.run_until_idle(end, queues);
        // The last beat was answered as it began, and is counted once it has ended.
        self.serve(end, queues);
        end
    }

    fn run_until_idle(&mut self, start: u64, queues: &mut [&mut RequestQueue]) -> u64 {
        let mut now = start;
        loop {
            let all = queues.iter().map(|it| &**it).chain(self.l2.iter().flat_map(L2::below));
            if !all.clone().any(RequestQueue::is_waiting) {
                return all.filter(|it| it.issued() > 0).fold(start, |end, it| end.max(it.latest_answer() + 1));
            }
            now = self.serve(now, queues);
        }
    }

    /// What has been done for a cluster, up to the cycle that was last returned.
    pub fn counts(&self, cluster: usize) -> Counts {
        let mut counts = Counts::default();
        for source in cluster * self.queues_per_cluster..(cluster + 1) * self.queues_per_cluster {
            let [read, written] = self.controller.moved(source);
            let [hits, misses, bytes] = self.l2.as_ref().map_or([0; 3], |l2| l2.counts[source]);
            counts.dram_read += read;
            counts.dram_written += written;
            counts.l2_hits += hits;
            counts.l2_misses += misses;
            counts.l2_bytes += if self.l2.is_some() { bytes + read + written } else { 0 };
        }
        counts
    }
}
