//! The memory that a command's jobs touch, swept a row at a time.

use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};
use warpmesh_model::{Job, Memory, Piece, Queue, Usage};

use crate::Checker;
use crate::findings::Trouble;
use crate::layout::CLUSTER_STRIDE;
use crate::shadow::{Cell, PAGE_BYTES, Stamp, WORD_BYTES, words};

/// One job's reads, or its writes, of one memory.
struct Sweep {
    stamp: Stamp,
    issuer: usize,
    writes: bool,
    /// The unit itself orders its earlier reads and writes up to these times before this.
    after_reads: u32,
    after_writes: u32,
    /// The latest cell that was changed, and what it became. Its neighbours are most likely the same.
    latest: Option<(Cell, Cell)>,
    /// Each is reported once for the job.
    troubles: Vec<(Trouble, u32)>,
}

impl Sweep {
    fn note(&mut self, trouble: Trouble, address: u32) {
        if !self.troubles.iter().any(|(it, _)| it.identity() == trouble.identity()) {
            self.troubles.push((trouble, address));
        }
    }
}

impl Checker<'_> {
    /// `stamps` are those of its reads and of its writes.
    pub(crate) fn run(&mut self, job: &Job, cluster: usize, issuer: usize, stamps: [Stamp; 2]) {
        let sweep = |writes: bool, [after_reads, after_writes]: [u32; 2]| {
            let stamp = stamps[usize::from(writes)];
            Sweep { stamp, issuer, writes, after_reads, after_writes, latest: None, troubles: Vec::new() }
        };
        let source = self.units[cluster].trace(job);
        let mut main = if job.queue() == Queue::Load { sweep(false, [0; 2]) } else { sweep(true, [source, u32::MAX]) };
        job.for_each_burst(|address, bytes| {
            // The bus refuses the rest.
            if address >= RAM_BASE && bytes <= SHARED_BASE.saturating_sub(address) {
                self.sweep(&mut main, address, bytes);
            }
        });

        let mut local = [false, true].map(|writes| sweep(writes, [u32::MAX; 2]));
        let first = SHARED_BASE + cluster as u32 * CLUSTER_STRIDE;
        job.for_each_piece(|Piece { memory, row, columns, usage, .. }| {
            if memory == Memory::Scratchpad {
                let (address, bytes) = (first + row * self.config.row_bytes(), columns * self.config.element.bytes());
                return self.sweep(&mut local[usize::from(usage != Usage::Read)], address, bytes);
            }
            let written = &mut self.units[cluster].sums[row as usize];
            if usage != Usage::Write && *written < columns {
                local[0].note(Trouble::UnwrittenSum { by: stamps[0], row, column: *written, usage }, 0);
            }
            if usage != Usage::Read {
                *written = columns.max(*written);
            }
        });
        let troubles = [main].into_iter().chain(local).flat_map(|it| it.troubles);
        troubles.for_each(|(trouble, address)| self.report(trouble, address));
    }

    #[inline]
    fn sweep(&mut self, sweep: &mut Sweep, mut address: u32, bytes: u32) {
        let end = address + bytes;
        while address < end {
            let page = self.shadow.page(address, |first| self.layout.page(first));
            let page_end = end.min((address | (PAGE_BYTES - 1)) + 1);
            let is_owned = page.is_owned || self.layout.judge(sweep.issuer, address..page_end).is_none();
            if let Some((old, new)) = sweep.latest.filter(|_| is_owned && address.is_multiple_of(WORD_BYTES)) {
                while address + WORD_BYTES <= page_end && *page.cell(address) == old {
                    *page.cell(address) = new;
                    address += WORD_BYTES;
                }
            }
            if let Some((_, length)) = words(address, page_end - address).next() {
                self.sweep_word(sweep, address, length, is_owned);
                address += length;
            }
        }
    }

    #[inline(never)]
    fn sweep_word(&mut self, sweep: &mut Sweep, address: u32, bytes: u32, is_owned: bool) {
        let mut doubtful = (address..address + bytes).filter(|_| !is_owned);
        if let Some((stray, at)) = doubtful.find_map(|at| Some((self.layout.judge(sweep.issuer, at..at + 1)?, at))) {
            sweep.note(Trouble::Stray(sweep.stamp, stray), at);
        }
        let view = &self.order.threads[sweep.issuer].view;
        let Sweep { stamp, after_reads, after_writes, .. } = *sweep;
        let follows = |earlier: Stamp, wrote: bool| {
            let (agent, known) = (earlier.agent(), view.of(earlier.agent()));
            earlier.time()
                <= match agent {
                    _ if agent == view.unit => known.done.max(if wrote { after_writes } else { after_reads }),
                    _ if wrote || self.order.is_unit(agent) => known.done,
                    _ if agent == view.me => view.now,
                    _ => known.issued,
                }
        };
        for (cell, at) in self.shadow.cells(address, bytes).iter_mut().zip(address..) {
            let old = *cell;
            if !follows(old.write, true) {
                sweep.note(Trouble::Race(old.write, stamp), at);
            }
            if sweep.writes {
                let rivals = old.reads.into_iter().filter(|read| !follows(*read, false));
                rivals.for_each(|read| sweep.note(Trouble::Race(read, stamp), at));
                *cell = Cell::written(stamp);
            } else {
                if old.write == Stamp::UNWRITTEN {
                    sweep.note(Trouble::Unwritten(stamp), at);
                }
                cell.note_read(stamp, |read| follows(read, false));
            }
            sweep.latest = Some((old, *cell));
        }
    }
}
