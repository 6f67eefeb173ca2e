//! The L2 cache that all cores and units share: set-associative and write-back, replacing the least recently used.
//!
//! A write allocates its line without fetching it. A read of bytes that are not there, or whose beat was only partly
//! written, fetches the whole line. A request is answered once the write-back and the fetch that it caused have ended,
//! and later hits on the line wait for that fetch too.

use std::collections::VecDeque;

use warpmesh_isa::Config;

use crate::arbiter::Arbiter;
use crate::controller::Controller;
use crate::queue::{Piece, Request, RequestQueue};

/// A line is this long, or as long as the device's burst.
const LEAST_LINE_BYTES: u32 = 64;

#[derive(Clone, Copy, Default)]
struct Line {
    /// Its address over its size.
    number: u32,
    /// The words that it holds or is fetching.
    valid: u32,
    /// The count of accesses at its latest, or 0 if it is empty.
    used: u64,
    /// The source that wrote it last, while it is dirty.
    writer: Option<u16>,
    fetch: Fetch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fetch {
    /// The cycle in which its data comes.
    Ends(u64),
    /// The source and the serial number of a request to the controller that has no answer yet.
    Awaits(u16, u64),
}

impl Default for Fetch {
    fn default() -> Self {
        Self::Ends(0)
    }
}

/// A request to the controller.
struct Transfer {
    slot: usize,
    /// The pieces that wait for it, each with its source and the cycle of its lookup.
    waiters: Vec<(usize, Piece, u64)>,
}

pub struct L2 {
    latency: u64,
    line_bytes: u32,
    ways: usize,
    arbiter: Arbiter,
    /// Set by set.
    lines: Vec<Line>,
    accesses: u64,
    /// Each source's fetches and write-backs, which keeps the sharing of DRAM fair, and those without an answer.
    below: Vec<RequestQueue>,
    transfers: Vec<VecDeque<Transfer>>,
    /// Each source's hits and misses, and the bytes that it has read and written.
    pub counts: Vec<[u64; 3]>,
}

impl L2 {
    /// It moves a line a cycle for each cluster. `groups` has each source's group.
    pub fn new(config: &Config, groups: &[usize]) -> Option<Self> {
        let line_bytes = config.memory.dram.bus().map_or(0, |bus| bus.burst_bytes()).max(LEAST_LINE_BYTES);
        let lines = (config.memory.l2_kib * (1024 / line_bytes)) as usize;
        let ways = lines.min(config.memory.l2_ways as usize);
        (lines > 0).then(|| Self {
            latency: config.memory.l2_latency.into(),
            line_bytes,
            ways,
            arbiter: Arbiter::new(line_bytes * config.clusters, groups),
            lines: vec![Line::default(); lines - lines % ways],
            accesses: 0,
            below: groups.iter().map(|_| RequestQueue::new(line_bytes, None)).collect(),
            transfers: groups.iter().map(|_| VecDeque::new()).collect(),
            counts: vec![[0; 3]; groups.len()],
        })
    }

    /// Runs the cycles before `until`.
    pub fn serve(&mut self, until: u64, queues: &mut [&mut RequestQueue], controller: &mut Controller) {
        queues.iter().enumerate().for_each(|(source, queue)| self.arbiter.set_due(source, queue.due(self.latency)));
        while let Some(turn) = self.arbiter.pick(until) {
            let (source, queue) = (turn.source, &mut *queues[turn.source]);
            let piece = queue.take(queue.beat_bytes().min(self.line_bytes));
            let now = self.arbiter.charge(source, piece.bytes, piece.bytes);
            self.look_up(source, piece, now, queue);
            self.arbiter.set_due(source, queue.due(self.latency));
        }
        controller.serve(until, &mut self.below);
        for (source, (below, transfers)) in self.below.iter_mut().zip(&mut self.transfers).enumerate() {
            let first = below.issued() - transfers.len() as u64;
            for (serial, transfer) in (first..).zip(transfers.drain(..(below.answered() - first) as usize)) {
                let end = below.answer(serial).expect("it has been answered").last;
                let fetch = &mut self.lines[transfer.slot].fetch;
                if *fetch == Fetch::Awaits(source as u16, serial) {
                    *fetch = Fetch::Ends(end);
                }
                for (source, piece, cycle) in transfer.waiters {
                    queues[source].finish(piece, end.max(cycle));
                }
            }
            below.retire(below.answered());
        }
    }

    fn look_up(&mut self, source: usize, piece: Piece, now: u64, queue: &mut RequestQueue) {
        let number = piece.address / self.line_bytes;
        let (slot, wanted) = (self.slot_for(number), piece.words(self.line_bytes));
        let old = self.lines[slot];
        let is_there = old.used != 0 && old.number == number;
        let is_hit = is_there && (piece.is_write || old.valid & wanted == wanted);
        self.counts[source][usize::from(!is_hit)] += 1;
        self.counts[source][2] += u64::from(piece.bytes);
        self.accesses += 1;

        let mut line = Line { used: self.accesses, ..if is_there { old } else { Line { number, ..Line::default() } } };
        if !is_there && old.writer.is_some() {
            let serial = self.transfer(source, slot, old.number, true, now);
            self.await_transfer((source, serial), (source, piece, now), queue);
        }
        if piece.is_write {
            (line.valid, line.writer) =
                (line.valid | if queue.is_partial(piece) { 0 } else { wanted }, Some(source as u16));
        } else if !is_hit {
            (line.valid, line.fetch) =
                (u32::MAX, Fetch::Awaits(source as u16, self.transfer(source, slot, number, false, now)));
        }
        self.lines[slot] = line;
        let end = match line.fetch {
            _ if piece.is_write => now,
            Fetch::Ends(end) => end.max(now),
            Fetch::Awaits(owner, serial) => {
                self.await_transfer((owner.into(), serial), (source, piece, now), queue);
                now
            }
        };
        queue.finish(piece, end);
    }

    /// Where a line is, or else the line that it replaces.
    fn slot_for(&self, number: u32) -> usize {
        let sets = (self.lines.len() / self.ways) as u32;
        // Each stretch of memory starts at a scattered set, or the rows of a wide matrix would all share a few.
        let scatter = (number / sets).wrapping_mul(0x9E37_79B9) >> 8;
        let first = (number.wrapping_add(scatter) % sets) as usize * self.ways;
        let mut set = first..first + self.ways;
        let found = set.clone().find(|&slot| self.lines[slot].number == number && self.lines[slot].used != 0);
        found.or_else(|| set.by_ref().min_by_key(|&slot| self.lines[slot].used)).expect("a set has a way")
    }

    /// Asks the controller to move a line, and returns the serial number of that request.
    fn transfer(&mut self, source: usize, slot: usize, number: u32, is_write: bool, cycle: u64) -> u64 {
        self.transfers[source].push_back(Transfer { slot, waiters: Vec::new() });
        let (address, bytes) = (number * self.line_bytes, self.line_bytes);
        self.below[source].push(Request { cycle, address, bytes, is_write, ..Request::default() })
    }

    fn await_transfer(&mut self, (owner, serial): (usize, u64), waiter: (usize, Piece, u64), queue: &mut RequestQueue) {
        let transfers = &mut self.transfers[owner];
        let index = transfers.len() - (self.below[owner].issued() - serial) as usize;
        transfers[index].waiters.push(waiter);
        queue.hold(waiter.1);
    }

    /// Starts to write back every dirty line.
    pub fn write_back(&mut self, now: u64) {
        for slot in 0..self.lines.len() {
            if let Some(writer) = self.lines[slot].writer.take() {
                self.transfer(writer.into(), slot, self.lines[slot].number, true, now);
            }
        }
    }

    /// Its requests to the controller.
    pub fn below(&self) -> &[RequestQueue] {
        &self.below
    }
}
