//! What a run leaves behind: text, events, counts and the exit status.

use crate::riscv::{Mark, Operations};
use crate::{CoreEvent, Detail};

/// What a run has produced. Its reader empties `console`, `events` and `regions`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Journal {
    /// Text that is ready to be shown.
    pub console: Vec<u8>,
    /// Lines that threads have begun and not ended, by thread.
    unfinished_lines: Vec<Vec<u8>>,
    /// Events are recorded only while this is `Some`.
    pub events: Option<Vec<CoreEvent>>,
    /// Which kinds of event are recorded.
    pub detail: Detail,
    /// Instructions, summed over lanes, up to the latest [`crate::Processor::account`] at least.
    pub thread_instructions: u64,
    /// What those used, up to the same point.
    pub operations: Operations,
    /// What the lanes have read and written.
    pub traffic: Traffic,
    /// The first non-zero exit status, or 0.
    pub exit_status: i32,
    /// The marks of regions, in order.
    pub regions: Vec<RegionMark>,
    /// How many `MARK_END`s there have been.
    pub ends: u64,
    /// A `MARK_END` has come since its reader last cleared this.
    pub has_new_end: bool,
    /// While that is so, the cores are [interrupted](crate::Processor::is_interrupted).
    pub ends_interrupt: bool,
    first_begin: Option<u64>,
    last_end: Option<u64>,
}

/// Some lanes of a warp have entered a named region, or left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegionMark {
    /// The core, counted across all clusters.
    pub core: u32,
    /// The warp within the core.
    pub warp: u32,
    /// Bit `i` stands for lane `i`. Lanes that are not enabled leave with any others, and never enter.
    pub lanes: u32,
    /// When.
    pub cycle: u64,
    /// The address of the name.
    pub name: u32,
    /// Whether it enters.
    pub enters: bool,
}

/// Bytes that loads, stores and atomics have moved, summed over lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From main memory.
    pub main_read: u64,
    /// To main memory.
    pub main_written: u64,
    /// From shared memory.
    pub shared_read: u64,
    /// To shared memory.
    pub shared_written: u64,
    /// Not bytes, but the lines that the L1 caches have fetched or written back.
    pub l1_lines: u64,
}

impl Journal {
    /// A line that grows this long is shown without waiting for its end.
    const LONGEST_LINE: usize = 1 << 16;

    /// The cycles of the first `MARK_BEG` and of the last `MARK_END`.
    pub fn marks(&self) -> (Option<u64>, Option<u64>) {
        (self.first_begin, self.last_end)
    }

    /// Moves the unfinished lines to the console, in order of thread.
    pub fn flush_lines(&mut self) {
        self.console.extend(self.unfinished_lines.drain(..).flatten());
    }

    pub(crate) fn put_character(&mut self, thread: usize, character: u8) {
        if self.unfinished_lines.len() <= thread {
            self.unfinished_lines.resize(thread + 1, Vec::new());
        }
        let line = &mut self.unfinished_lines[thread];
        line.push(character);
        if character == b'\n' || line.len() == Self::LONGEST_LINE {
            self.console.append(line);
        }
    }

    /// Some `lanes` of a warp have executed a mark, with `operand` in `rs1`.
    pub(crate) fn mark(&mut self, mark: Mark, [core, warp, lanes, enabled, operand]: [u32; 5], now: u64) {
        match mark {
            Mark::Enter | Mark::Leave => {
                let enters = mark == Mark::Enter;
                let lanes = if enters { lanes } else { lanes | !enabled };
                self.regions.push(RegionMark { core, warp, lanes, cycle: now, name: operand, enters });
            }
            Mark::Begin => self.first_begin = self.first_begin.or(Some(now)),
            Mark::End => (self.last_end, self.has_new_end, self.ends) = (Some(now), true, self.ends + 1),
        }
    }

    /// Whether events are being recorded, and `kind` picks one that is among them.
    #[inline(always)]
    pub(crate) fn wants(&self, kind: impl FnOnce(Detail) -> bool) -> bool {
        self.events.is_some() && kind(self.detail)
    }

    #[inline(always)]
    pub(crate) fn record_if(&mut self, kind: impl FnOnce(Detail) -> bool, event: impl FnOnce() -> CoreEvent) {
        if let Some(events) = &mut self.events
            && kind(self.detail)
        {
            events.push(event());
        }
    }

    /// Records an access, or something that orders accesses.
    #[inline(always)]
    pub(crate) fn record_order(&mut self, event: impl FnOnce() -> CoreEvent) {
        self.record_if(|detail| detail.order, event);
    }

    pub(crate) fn record_stop(&mut self, core: u32, warp: u32) {
        self.record_if(|_| true, || CoreEvent::Stop { core, warp });
    }
}
