//! The memory that a command's jobs touch, swept a row at a time.

use std::ops::Range;

use warpmesh_commands::{MainRow, Memory, Piece, Queue, UnitJob, Usage};
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use super::Checker;
use crate::defect::Defect;
use crate::shadow::{Cell, Stamp, WORD_BYTES, pages, words};
use crate::tag::Tag;

/// One job's reads, or its writes, of one memory.
#[derive(Default)]
struct Sweep {
    stamp: Stamp,
    issuer: usize,
    writes: bool,
    /// That of the address in the command.
    tag: Tag,
    /// The unit itself orders its earlier reads and writes up to these times before this.
    after_reads: u32,
    after_writes: u32,
    /// The latest cell that was changed, and what it became. Its neighbours are most likely the same.
    latest: Option<(Cell, Cell)>,
    /// Each is reported once for the job.
    defects: Vec<(Defect, u32)>,
}

impl Sweep {
    fn note(&mut self, defect: Defect, address: u32) {
        if !self.defects.iter().any(|(it, _)| it.identity() == defect.identity()) {
            self.defects.push((defect, address));
        }
    }
}

impl Checker<'_> {
    /// `stamps` are those of its reads and of its writes, and `tag` is that of its address in main memory.
    pub(super) fn run(&mut self, job: &UnitJob, cluster: usize, issuer: usize, stamps: [Stamp; 2], tag: Tag) {
        let sweep = |writes: bool, [after_reads, after_writes]: [u32; 2]| Sweep {
            stamp: stamps[usize::from(writes)],
            issuer,
            writes,
            after_reads,
            after_writes,
            ..Sweep::default()
        };
        let (source, stored) = (self.units[cluster].trace(job), self.units[cluster].loads_after);
        let mut main =
            if job.queue() == Queue::Load { sweep(false, [0, stored]) } else { sweep(true, [source, u32::MAX]) };
        main.tag = tag;
        job.for_each_main_row(|MainRow { address, bytes, .. }| {
            // The bus refuses the rest.
            if address >= RAM_BASE && bytes <= SHARED_BASE.saturating_sub(address) {
                self.sweep(&mut main, address, bytes);
            }
        });

        let mut local = [false, true].map(|writes| sweep(writes, [u32::MAX; 2]));
        let first = SHARED_BASE + cluster as u32 * self.layout.cluster_stride;
        job.for_each_piece(|Piece { memory, row, first_column, columns, usage, .. }| {
            if memory == Memory::Scratchpad {
                let size = self.config.element.bytes();
                let (address, bytes) = (first + row * self.config.row_bytes() + first_column * size, columns * size);
                return self.sweep(&mut local[usize::from(usage != Usage::Read)], address, bytes);
            }
            let written = &mut self.units[cluster].sums[row as usize];
            if usage != Usage::Write && *written < columns {
                local[0].note(Defect::UnwrittenSum { by: stamps[0], row, column: *written, usage }, 0);
            }
            if usage != Usage::Read {
                *written = columns.max(*written);
            }
        });
        let defects = [main].into_iter().chain(local).flat_map(|it| it.defects);
        defects.for_each(|(defect, address)| self.report(defect, address));
    }

    #[inline]
    fn sweep(&mut self, sweep: &mut Sweep, address: u32, bytes: u32) {
        for part in pages(address..address + bytes) {
            let Sweep { stamp, tag, writes, .. } = *sweep;
            let outside = self.objects.judge(stamp, tag, part.clone(), part.len() as u32);
            if let Some((defect, at)) =
                outside.or_else(|| writes.then(|| self.objects.judge_write(stamp, part.clone()))?)
            {
                sweep.note(defect, at);
                self.shadow.find(part.start).filter(|_| writes).into_iter().for_each(|page| page.forget_tags(&part));
                continue;
            }
            let is_owned = self.shadow.find(part.start).map(|page| page.is_owned);
            let is_doubtful = is_owned != Some(true) && !self.layout.is_shared(part.start);
            let stray = if is_doubtful { self.first_stray(sweep, &part) } else { None };
            if let Some((defect, at)) = stray {
                sweep.note(defect, at);
            }
            if is_owned.is_none() && (self.shadow.is_full() || stray.is_some() && !self.shadow.admits_stray_page()) {
                continue;
            }
            let (mut address, mut page) = (part.start, self.shadow.page(part.start, |first| self.layout.page(first)));
            if writes {
                page.forget_tags(&part);
            }
            loop {
                if let Some((old, new)) = sweep.latest.filter(|_| address.is_multiple_of(WORD_BYTES)) {
                    while address + WORD_BYTES <= part.end && *page.cell(address) == old {
                        *page.cell(address) = new;
                        address += WORD_BYTES;
                    }
                }
                let Some((_, length)) = words(address, part.end - address).next() else { break };
                self.sweep_word(sweep, address, length);
                address += length;
                page = self.shadow.page(part.start, |first| self.layout.page(first));
            }
        }
    }

    /// The first byte of some main memory that the job's issuer may not use.
    fn first_stray(&mut self, sweep: &Sweep, part: &Range<u32>) -> Option<(Defect, u32)> {
        self.layout.judge(sweep.issuer, part.clone())?;
        part.clone().find_map(|at| Some((Defect::Stray(sweep.stamp, self.layout.judge(sweep.issuer, at..at + 1)?), at)))
    }

    #[inline(never)]
    fn sweep_word(&mut self, sweep: &mut Sweep, address: u32, bytes: u32) {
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
                sweep.note(Defect::Race(old.write, stamp), at);
            }
            if sweep.writes {
                let rivals = old.reads.into_iter().filter(|read| !follows(*read, false));
                rivals.for_each(|read| sweep.note(Defect::Race(read, stamp), at));
                *cell = Cell::written(stamp);
            } else {
                if old.write == Stamp::UNWRITTEN {
                    sweep.note(Defect::Unwritten(stamp), at);
                }
                cell.note_read(stamp, |read| follows(read, false));
            }
            sweep.latest = Some((old, *cell));
        }
    }
}
