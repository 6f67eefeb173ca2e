//! The cluster's side of the unit's ports: shared memory, register writes and register reads.
//!
//! The three go on independently, so a command that stalls keeps nobody from polling or from shared memory.
//!
//! - Shared memory has one queue for the whole cluster, so accesses take effect in the order of issue. The lanes of an
//!   instruction that touch one line share a transfer. An AMO keeps the head of the queue from its read to its write.
//! - A warp issues nothing more until its register accesses are done, which keeps them in program order. All warps that
//!   wait for one register share a read.

use std::collections::VecDeque;

use warpmesh_engine::{Line, Lookahead, RegisterWrite, Requests, Responses, SharedAccess};
use warpmesh_isa::map::{SHARED_LINE_BYTES, register};

use super::warp::Warp;
use crate::lanes::{MAX_LANES, Mask, each};
use crate::riscv::{AmoOp, Width};
use crate::{CoreEvent, Journal, Site, Stall};

/// A warp that leaves more transfers than this in the queue waits for its own.
const QUEUE_DEPTH: usize = 32;

/// The registers whose values a [`Lookahead`] gives.
const POLLED: [u32; 2] = [register::BUSY, register::OCCUPANCY];

fn promised(lookahead: &Lookahead) -> [u32; POLLED.len()] {
    [lookahead.busy.into(), lookahead.occupancy]
}

#[derive(Default)]
pub struct Port {
    /// Transfers that the unit has not taken.
    queue: VecDeque<Transfer>,
    /// Reads that it has taken and not answered.
    in_flight: VecDeque<Transfer>,
    /// The transfers of the instruction being issued.
    gathered: Vec<Transfer>,
    /// Transfers so far, which numbers them from 1.
    serial: u64,
    /// Warps that are held until every transfer up to a number has ended.
    draining: Vec<(usize, u64)>,
    writes: VecDeque<Write>,
    reads: VecDeque<Read>,
    /// Warps that may have become ready. The cluster empties it.
    pub woken: Vec<usize>,
    /// Cycles for which a shuffled run keeps the next transfer back.
    pub pause: u32,
    /// Counts every exchange, but for reads of [`POLLED`] registers that gave what `seen` had or was empty for.
    pub changes: u64,
    /// The latest value of each of the [`POLLED`] registers, since this was last cleared.
    pub seen: [Option<u32>; POLLED.len()],
}

struct Transfer {
    serial: u64,
    /// The warp's index in the cluster.
    warp: usize,
    access: SharedAccess,
    /// The lanes that want a value, and where in the line each one's is.
    lanes: Mask,
    offsets: [u8; MAX_LANES],
    load: Load,
    /// For an AMO, the operand of each of `lanes` in turn.
    operands: Vec<u32>,
    /// It completes its instruction's result.
    is_last: bool,
}

/// What to do with a line that has been read.
#[derive(Clone, Copy)]
pub struct Load {
    pub rd: u8,
    pub width: Width,
    pub amo: Option<AmoOp>,
}

struct Write {
    warp: usize,
    write: RegisterWrite,
    site: Site,
}

struct Read {
    warp: usize,
    offset: u32,
    rd: u8,
    site: Site,
}

impl Port {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.is_at_rest() & self.writes.is_empty()
    }

    /// Whether nothing is under way but writes, which the unit may refuse for long.
    #[inline(always)]
    pub fn is_at_rest(&self) -> bool {
        !self.has_transfers() & self.reads.is_empty()
    }

    #[inline(always)]
    pub fn has_transfers(&self) -> bool {
        !(self.queue.is_empty() & self.in_flight.is_empty())
    }

    pub fn offers_write(&self) -> bool {
        self.offered_write().is_some()
    }

    /// The answer to [`Self::requests`], if it follows from `lookahead`. That covers a write only if it `was_offered`.
    #[inline]
    pub fn predict(&self, lookahead: &Lookahead, was_offered: bool) -> Option<Responses> {
        if self.has_transfers() || self.offers_write() && !was_offered {
            return None;
        }
        let read_value = match self.reads.front() {
            Some(read) => promised(lookahead)[POLLED.iter().position(|&it| it == read.offset)?],
            None => 0,
        };
        Some(Responses { read_value, ..Responses::default() })
    }

    /// Whether the unit is sure to go on answering as it has since `seen` was cleared.
    pub fn stays_as_seen(&self, lookahead: Option<&Lookahead>) -> bool {
        match lookahead {
            Some(lookahead) => {
                self.seen.iter().zip(promised(lookahead)).all(|(seen, value)| seen.is_none_or(|it| it == value))
            }
            None => self.writes.is_empty() && self.seen.iter().all(Option::is_none),
        }
    }

    fn transfer(&mut self, warp: usize, offset: u32) -> &mut Transfer {
        let line = offset / SHARED_LINE_BYTES;
        let index = self.gathered.iter().rposition(|it| it.access.line == line).unwrap_or_else(|| {
            self.serial += 1;
            self.gathered.push(Transfer {
                serial: self.serial,
                warp,
                access: SharedAccess { line, strobe: 0, data: Line::default() },
                lanes: 0,
                offsets: [0; MAX_LANES],
                load: Load { rd: 0, width: Width::I32, amo: None },
                operands: Vec::new(),
                is_last: false,
            });
            self.gathered.len() - 1
        });
        &mut self.gathered[index]
    }

    /// Adds one lane's store, at `offset` in shared memory, to the instruction being issued.
    pub fn store(&mut self, warp: usize, offset: u32, width: Width, value: u32) {
        put(&mut self.transfer(warp, offset).access, (offset % SHARED_LINE_BYTES) as usize, width, value);
    }

    /// Adds one lane's load or AMO to the instruction being issued.
    pub fn load(&mut self, warp: usize, lane: usize, offset: u32, load: Load, operand: u32) {
        let transfer = self.transfer(warp, offset);
        transfer.lanes |= 1 << lane;
        transfer.offsets[lane] = (offset % SHARED_LINE_BYTES) as u8;
        transfer.load = load;
        if load.amo.is_some() {
            transfer.operands.push(operand);
        }
    }

    /// Queues the transfers of the instruction being issued. Returns how many there are and the number of the last.
    #[inline]
    pub fn submit(&mut self, warp: &mut Warp) -> Option<(u64, u64)> {
        let last = self.gathered.last_mut()?;
        last.is_last = true;
        warp.scoreboard.await_fill(last.load.rd);
        let count = self.gathered.len() as u64;
        self.changes += 1;
        self.queue.extend(self.gathered.drain(..));
        if self.queue.len() > QUEUE_DEPTH {
            self.hold_until(warp, self.serial, Stall::SharedMemory);
        }
        Some((count, self.serial))
    }

    /// Drops what an instruction had gathered when it faulted.
    pub fn forget_instruction(&mut self) {
        self.gathered.clear();
    }

    /// Holds a warp until the transfers up to the number `serial` have ended.
    pub fn hold_until(&mut self, warp: &mut Warp, serial: u64, cause: Stall) {
        if self.oldest_unfinished() <= serial {
            warp.scoreboard.hold(cause);
            self.draining.push((warp.index, serial));
        }
    }

    fn oldest_unfinished(&self) -> u64 {
        self.in_flight.front().or(self.queue.front()).map_or(u64::MAX, |it| it.serial)
    }

    pub fn write_register(&mut self, warp: &mut Warp, lane: usize, write: RegisterWrite) {
        warp.scoreboard.hold(Stall::UnitWrite);
        self.changes += 1;
        self.writes.push_back(Write { warp: warp.index, write, site: warp.site(1 << lane) });
    }

    pub fn read_register(&mut self, warp: &mut Warp, lanes: Mask, offset: u32, rd: u8) {
        warp.scoreboard.hold(Stall::UnitRead);
        self.reads.push_back(Read { warp: warp.index, offset, rd, site: warp.site(lanes) });
    }

    /// A write waits for the read that the same `csrrw` makes.
    fn offered_write(&self) -> Option<&Write> {
        self.writes.front().filter(|write| self.reads.iter().all(|read| read.warp != write.warp))
    }

    fn offered_transfer(&self) -> Option<&Transfer> {
        self.queue.front().filter(|_| self.pause == 0 && self.in_flight.back().is_none_or(|it| it.load.amo.is_none()))
    }

    pub fn requests(&self) -> Requests {
        Requests {
            write: self.offered_write().map(|it| it.write),
            read: self.reads.front().map(|it| it.offset),
            command: None,
            shared: self.offered_transfer().map(|it| it.access),
        }
    }

    /// Who made each register write that the unit has yet to take, oldest first.
    pub fn writers(&self) -> impl Iterator<Item = Site> {
        self.writes.iter().map(|it| it.site)
    }

    /// Takes the answer to [`Self::requests`]. A value that arrives can be used from the cycle `ready` on.
    pub fn accept(&mut self, responses: &Responses, warps: &mut [Warp], ready: u64, journal: &mut Journal) {
        let is_write_taken = responses.write_taken && self.offers_write();
        if let Some(offset) = self.reads.front().map(|it| it.offset) {
            let value = responses.read_value;
            let seen = POLLED.iter().position(|&it| it == offset).map(|index| self.seen[index].replace(value));
            self.changes += u64::from(seen.is_none_or(|seen| seen.is_some_and(|it| it != value)));
            self.reads.retain(|read| {
                if read.offset == offset {
                    journal.record_order(|| CoreEvent::RegisterRead { site: read.site, offset, value });
                    warps[read.warp].registers.fill(read.rd, read.site.lanes, value);
                    release(&mut self.woken, warps, read.warp);
                }
                read.offset != offset
            });
        }
        if let Some(Write { warp, write, site }) = self.writes.pop_front_if(|_| is_write_taken) {
            journal.record_order(|| CoreEvent::RegisterWrite { site, offset: write.offset, value: write.value });
            self.changes += 1;
            release(&mut self.woken, warps, warp);
        }
        if !self.has_transfers() {
            return;
        }
        if responses.shared_taken && self.offered_transfer().is_some() {
            self.in_flight.extend(self.queue.pop_front().filter(|it| it.access.strobe == 0));
        }
        self.pause = self.pause.saturating_sub(1);
        if let Some(line) = &responses.shared_data
            && let Some(transfer) = self.in_flight.pop_front()
        {
            self.deliver(transfer, line, warps, ready);
        }
        let oldest = self.oldest_unfinished();
        self.draining.retain(|&(warp, serial)| {
            if serial < oldest {
                release(&mut self.woken, warps, warp);
            }
            serial >= oldest
        });
    }

    fn deliver(&mut self, mut transfer: Transfer, line: &Line, warps: &mut [Warp], ready: u64) {
        let Load { rd, width, amo } = transfer.load;
        let warp = &mut warps[transfer.warp];
        transfer.access.data = *line;
        for (turn, lane) in each(transfer.lanes).enumerate() {
            let offset = usize::from(transfer.offsets[lane]);
            let word = u32::from_le_bytes(transfer.access.data.as_chunks().0[offset / 4]);
            let old = width.extend((word >> (offset % 4 * 8)).into());
            warp.registers.set(rd, lane, old as u32);
            if let Some(op) = amo {
                put(&mut transfer.access, offset, width, op.apply(width, old, transfer.operands[turn].into()) as u32);
            }
        }
        if transfer.is_last {
            warp.scoreboard.filled(rd, ready);
            self.woken.push(transfer.warp);
        }
        if amo.is_some() {
            self.queue.push_front(transfer);
        }
    }
}

fn put(access: &mut SharedAccess, offset: usize, width: Width, value: u32) {
    let bytes = value.to_le_bytes();
    match width.bytes() {
        1 => access.data[offset] = bytes[0],
        2 => access.data[offset..offset + 2].copy_from_slice(&bytes[..2]),
        _ => access.data[offset..offset + 4].copy_from_slice(&bytes),
    }
    access.strobe |= ((1 << width.bytes()) - 1) << offset;
}

fn release(woken: &mut Vec<usize>, warps: &mut [Warp], warp: usize) {
    warps[warp].scoreboard.release();
    woken.push(warp);
}
