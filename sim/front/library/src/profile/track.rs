//! One row of a timeline, in bounded memory.
//!
//! A track is exact until it has more spans than it may keep. From then on, neighbours that are both shorter than its
//! *grain* are merged, and the grain doubles whenever that is not enough. A merged span keeps a count of each state, so
//! no cycle is lost, and a span that is longer than the grain keeps its exact ends.

use super::State;

/// Cycles in each of a track's states.
pub type Counts = [u64; super::WARP.len()];

/// Consecutive cycles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u64,
    pub cycles: u64,
    pub counts: Counts,
}

impl Span {
    /// The state that has most of its cycles.
    pub fn state(&self) -> usize {
        most(&self.counts)
    }

    pub fn is_mixed(&self) -> bool {
        self.counts[self.state()] != self.cycles
    }
}

/// The index of the greatest count.
pub fn most(counts: &Counts) -> usize {
    (0..counts.len()).max_by_key(|&state| counts[state]).expect("there are states")
}

#[derive(Clone, Debug)]
pub struct Track {
    pub states: &'static [State],
    spans: Vec<Span>,
    most_spans: usize,
    grain: u64,
    /// The state of the cycles from the end of `spans` until `end`.
    current: usize,
    end: u64,
}

impl Track {
    pub fn new(states: &'static [State], most_spans: usize) -> Self {
        Self { states, spans: Vec::new(), most_spans, grain: 0, current: 0, end: 0 }
    }

    /// Gives a state to the cycles before `until` that have none yet.
    #[inline]
    pub fn extend(&mut self, until: u64, state: usize) {
        if until > self.end {
            if state != self.current {
                self.close();
            }
            (self.current, self.end) = (state, until);
        }
    }

    /// Makes [`Self::spans`] complete.
    pub fn close(&mut self) {
        let start = self.spans.last().map_or(0, |last| last.start + last.cycles);
        if start < self.end {
            let mut span = Span { start, cycles: self.end - start, ..Span::default() };
            span.counts[self.current] = span.cycles;
            self.push(span);
        }
        while self.spans.len() > self.most_spans {
            self.grain = (2 * self.grain).max(2);
            std::mem::take(&mut self.spans).into_iter().for_each(|span| self.push(span));
        }
    }

    fn push(&mut self, span: Span) {
        match self.spans.last_mut() {
            Some(last) if last.cycles.max(span.cycles) < self.grain => {
                last.cycles += span.cycles;
                last.counts.iter_mut().zip(span.counts).for_each(|(sum, cycles)| *sum += cycles);
            }
            _ => self.spans.push(span),
        }
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Adds its cycles to `columns`, which divide the whole track evenly, in units of one part in `columns.len()` of a
    /// cycle. The states of a merged span are spread over all of it.
    pub fn spread(&self, columns: &mut [Counts]) {
        let (scale, width) = (columns.len() as u64, self.end.max(1));
        for span in &self.spans {
            let (from, to) = (span.start * scale, (span.start + span.cycles) * scale);
            for column in from / width..to.div_ceil(width) {
                let overlap = to.min((column + 1) * width) - from.max(column * width);
                for (sum, cycles) in columns[column as usize].iter_mut().zip(span.counts) {
                    *sum += (u128::from(cycles) * u128::from(overlap) / u128::from(span.cycles)) as u64;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::WARP;
    use super::*;

    #[test]
    fn a_long_track_stays_short_and_loses_no_cycle() {
        let (mut track, mut random) = (Track::new(WARP, 64), fastrand::Rng::with_seed(0));
        let mut expected = Counts::default();
        for step in 0..100_000 {
            let (state, cycles) = if step == 500 { (0, 1_000_000) } else { (random.usize(1..4), random.u64(1..9)) };
            expected[state] += cycles;
            track.extend(expected.iter().sum(), state);
        }
        track.close();
        let spans = track.spans();
        assert!((16..=64).contains(&spans.len()), "{}", spans.len());
        assert!(spans.windows(2).all(|pair| pair[0].start + pair[0].cycles == pair[1].start));
        assert_eq!(std::array::from_fn(|state| spans.iter().map(|it| it.counts[state]).sum::<u64>()), expected);
        assert!(spans.iter().any(|it| it.cycles == 1_000_000 && !it.is_mixed()));
    }

    #[test]
    fn columns_get_their_share_of_each_span() {
        let mut track = Track::new(WARP, 64);
        track.extend(3, 1);
        track.extend(10, 2);
        track.close();
        let mut columns = [Counts::default(); 4];
        track.spread(&mut columns);
        assert_eq!(columns.map(|it| [it[1], it[2]]), [[10, 0], [2, 8], [0, 10], [0, 10]]);
    }
}
