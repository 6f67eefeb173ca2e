//! The memory controller: `dram_latency`, then `dram_bytes_per_cycle`, then the device if there is one.

use std::borrow::BorrowMut;
use std::collections::VecDeque;
use std::io;

use warpmesh_isa::Config;

use crate::arbiter::Arbiter;
use crate::device::Device;
use crate::queue::{Answer, Piece, RequestQueue};

/// A beat shares one of this many latest bursts of its source, if no other beat has had those bytes of it. That depends
/// on the order of the beats and not on their times, so it is the same on both engines.
const COALESCED_BURSTS: usize = 8;

pub struct Controller {
    latency: u64,
    arbiter: Arbiter,
    device: Option<Box<DevicePath>>,
    /// The bytes that have been read and written for each source.
    moved: Vec<[u64; 2]>,
    /// The latest of those beats while it is still moving: its source, whether it is a write, its bytes and its end.
    unfinished: Option<(usize, bool, u32, u64)>,
}

/// A device moves whole bursts, and may refuse one.
struct DevicePath {
    device: Device<(usize, Piece)>,
    /// The burst that has had its turn, and the cycle from which it is offered. Nothing overtakes it.
    offered: Option<(usize, Piece, u64)>,
    /// Each source's latest bursts.
    recent: Vec<VecDeque<Burst>>,
}

#[derive(Clone, Copy)]
struct Burst {
    address: u32,
    is_write: bool,
    /// Its words that some beat has had.
    used: u32,
}

impl Controller {
    /// `groups` has each source's group.
    pub fn new(config: &Config, groups: &[usize]) -> io::Result<Self> {
        let path = |device| Box::new(DevicePath { device, offered: None, recent: vec![VecDeque::new(); groups.len()] });
        Ok(Self {
            latency: config.dram_latency.into(),
            arbiter: Arbiter::new(config.dram_bytes_per_cycle, groups),
            device: Device::new(&config.memory)?.map(path),
            moved: vec![[0; 2]; groups.len()],
            unfinished: None,
        })
    }

    /// The bytes that have been read and written for a source.
    pub fn moved(&self, source: usize) -> [u64; 2] {
        let mut moved = self.moved[source];
        if let Some((_, is_write, bytes, _)) = self.unfinished.filter(|it| it.0 == source) {
            moved[usize::from(is_write)] -= u64::from(bytes);
        }
        moved
    }

    /// Runs the cycles before `until`.
    pub fn serve(&mut self, until: u64, queues: &mut [impl BorrowMut<RequestQueue>]) {
        for (source, queue) in queues.iter().enumerate() {
            self.arbiter.set_due(source, queue.borrow().due(self.latency));
        }
        match self.device.take() {
            None => self.serve_simple(until, queues),
            Some(mut path) => {
                self.serve_device(&mut path, until, queues);
                self.device = Some(path);
            }
        }
    }

    fn serve_simple(&mut self, until: u64, queues: &mut [impl BorrowMut<RequestQueue>]) {
        self.unfinished.take_if(|it| it.3 < until);
        while let Some(turn) = self.arbiter.pick(until) {
            let (source, queue) = (turn.source, queues[turn.source].borrow_mut());
            let beat = queue.beat_bytes();
            let (piece, end) = queue.take_and_finish(self.arbiter.room(&turn, beat), |bytes| {
                let first = self.arbiter.charge(source, beat, beat);
                Answer {
                    first,
                    last: if bytes > beat { self.arbiter.charge(source, bytes - beat, beat) } else { first },
                }
            });
            self.moved[source][usize::from(piece.is_write)] += u64::from(piece.bytes);
            if end >= until {
                self.unfinished = Some((source, piece.is_write, beat, end));
            }
            self.arbiter.set_due(source, queue.due(self.latency));
        }
    }

    fn serve_device(&mut self, path: &mut DevicePath, until: u64, queues: &mut [impl BorrowMut<RequestQueue>]) {
        while path.device.now() < until {
            if path.offered.is_none() && path.device.is_idle() {
                match self.arbiter.next_turn() {
                    next if next < until => path.device.idle_until(next.max(path.device.now())),
                    _ => return,
                }
            }
            let now = path.device.now();
            self.arbiter.idle_until(now);
            while let Some((source, piece, from)) = path.offered.take().or_else(|| self.next_burst(path, queues)) {
                if from > now || !path.device.add(piece.address, piece.is_write, (source, piece)) {
                    path.offered = Some((source, piece, from));
                    break;
                }
                self.moved[source][usize::from(piece.is_write)] += u64::from(path.device.burst_bytes());
            }
            path.device.tick(|(source, piece)| {
                let queue = queues[source].borrow_mut();
                queue.finish(piece, now + 1);
                self.arbiter.set_due(source, queue.due(self.latency));
            });
        }
    }

    /// Gives out the turns of the device's present cycle, up to one that needs a burst.
    fn next_burst(
        &mut self,
        path: &mut DevicePath,
        queues: &mut [impl BorrowMut<RequestQueue>],
    ) -> Option<(usize, Piece, u64)> {
        let (now, bytes) = (path.device.now(), path.device.burst_bytes());
        loop {
            let source = self.arbiter.pick(now + 1)?.source;
            let (queue, recent) = (queues[source].borrow_mut(), &mut path.recent[source]);
            let piece = queue.take(queue.beat_bytes().min(bytes));
            let burst =
                Burst { address: piece.address & !(bytes - 1), is_write: piece.is_write, used: piece.words(bytes) };
            let fits =
                |it: &&mut Burst| (it.address, it.is_write, it.used & burst.used) == (burst.address, burst.is_write, 0);
            if let Some(earlier) = recent.iter_mut().find(fits) {
                earlier.used |= burst.used;
                // Answers keep their order, so this one comes no sooner than the burst.
                queue.finish(piece, now + 1);
                self.arbiter.set_due(source, queue.due(self.latency));
                continue;
            }
            recent.truncate(COALESCED_BURSTS - 1);
            recent.push_front(burst);
            self.arbiter.set_due(source, queue.due(self.latency));
            return Some((source, piece, self.arbiter.charge(source, bytes, bytes)));
        }
    }
}
