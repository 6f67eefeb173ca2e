//! The bytes of main memory that the unit's unfinished commands may still use.
//!
//! On Spike a command has finished when it retires, so a program can leave out the `fence` before it reads a result or
//! overwrites an operand. The hart waits for the unit at just those accesses, and the program gets the same bytes.

use std::ops::Range;

/// Beyond this many spans the nearest two are joined, which at worst makes the hart wait needlessly.
const MOST_SPANS: usize = 32;

#[derive(Default)]
pub struct Interlock {
    read: Spans,
    written: Spans,
}

impl Interlock {
    pub fn claim(&mut self, bytes: Range<u64>, is_write: bool) {
        if is_write { &mut self.written } else { &mut self.read }.add(bytes);
    }

    /// Whether the order of this access and the unit's matters.
    pub fn conflicts(&self, bytes: &Range<u64>, is_write: bool) -> bool {
        self.written.overlap(bytes) || is_write && self.read.overlap(bytes)
    }

    pub fn release(&mut self) {
        self.read.0.clear();
        self.written.0.clear();
    }
}

/// In ascending order, with a gap between each two.
#[derive(Default)]
struct Spans(Vec<Range<u64>>);

impl Spans {
    fn add(&mut self, bytes: Range<u64>) {
        let spans = &mut self.0;
        let touched =
            spans.partition_point(|it| it.end < bytes.start)..spans.partition_point(|it| it.start <= bytes.end);
        let joined = spans[touched.clone()].iter().fold(bytes, |all, it| all.start.min(it.start)..all.end.max(it.end));
        spans.splice(touched, [joined]);
        if spans.len() > MOST_SPANS
            && let Some(upper) = (1..spans.len()).min_by_key(|&it| spans[it].start - spans[it - 1].end)
        {
            spans[upper - 1].end = spans.remove(upper).end;
        }
    }

    fn overlap(&self, bytes: &Range<u64>) -> bool {
        self.0.get(self.0.partition_point(|it| it.end <= bytes.start)).is_some_and(|it| it.start < bytes.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_claim_is_lost_and_wide_gaps_stay_free() {
        let mut interlock = Interlock::default();
        let claims = (0..500).map(|index| index % 2 * 1_000_000 + index * 37 % 101 * 16).map(|at| at..at + at % 23 + 1);
        claims.clone().for_each(|bytes| interlock.claim(bytes, true));
        assert!(claims.flatten().all(|at| interlock.conflicts(&(at..at + 1), false)));
        assert!(!interlock.conflicts(&(2_000..1_000_000), true));
        assert_eq!(interlock.written.0.len(), MOST_SPANS);
    }
}
