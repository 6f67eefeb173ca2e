//! Values from anywhere in a field's range, and what a stream can afford of the long jobs that some of them make.
//!
//! Ordinary values are small, so they never set a field's high bits. A far value may well break a rule or cost too
//! much, and then its proposal is dropped like any other.

use fastrand::Rng;
use warpmesh_commands::UnitJob;
use warpmesh_commands::work::Work;
use warpmesh_isa::Field;

use super::Generator;

/// The rows that any job may work on.
const FREE_ROWS: u32 = 384;
/// A burst costs as much as this many rows, since it may need a page of main memory filled.
const BURST_ROWS: u32 = 2;
/// One stream in N may spend N times this many rows more, up to [`MOST_ROWS`]. So jobs of each order of magnitude
/// take the same share of a regression's time.
const SPARE_ROWS: u32 = 128;
const MOST_ROWS: u32 = 1 << 16;

pub(super) struct Reach {
    /// Of each 32 values, how many are far.
    share: u32,
    /// What is left for jobs that are longer than [`FREE_ROWS`].
    pub spare_rows: u32,
}

impl Reach {
    pub fn new(rng: &mut Rng) -> Self {
        let spare_rows = MOST_ROWS / rng.u32(1..=MOST_ROWS / SPARE_ROWS);
        Self { share: [0, 1, 2, 8][rng.usize(..4)], spare_rows }
    }

    /// Few streams can afford a really long job, so those that can should try.
    pub fn is_ample(&self) -> bool {
        self.spare_rows > 8 * SPARE_ROWS
    }
}

/// What a job takes of [`Reach::spare_rows`].
pub(super) fn excess(job: &UnitJob) -> u32 {
    let mut rows = 0;
    job.for_each_piece(|_| rows += 1);
    let mut bursts = 0;
    job.for_each_main_row(|_| bursts += BURST_ROWS);
    if let Work::Convolution(it) = job.work {
        let pass = if it.transposed_input { it.sums.dim } else { 1 };
        rows = (it.sweeps().count() as u32).saturating_mul((it.sums.pixels * pass).max(it.sums.dim));
    }
    u32::max(rows, bursts).saturating_sub(FREE_ROWS)
}

impl Generator<'_> {
    /// From 1 to `most`, with each length in bits equally likely, and often at or beside a power of two.
    pub(super) fn far(&mut self, most: u32) -> u32 {
        let top = 1 << self.rng.u32(..=most.ilog2());
        let (near, any) = (self.rng.u32(..=self.config.dim), self.rng.u32(..top));
        self.pick(&[top, top + near, top + any, top + any, top + (top - 1)]).min(most)
    }

    /// `usual`, or now and then any value of `field`.
    pub(super) fn or_far(&mut self, usual: u32, field: Field) -> u32 {
        if self.rng.u32(..32) < self.reach.share { self.far(field.max() as u32) } else { usual }
    }

    /// How many times the stream can still afford `rows` in one job: half the time as many as it can.
    pub(super) fn affordable(&mut self, rows: u32) -> u32 {
        let most = ((FREE_ROWS + self.reach.spare_rows) / rows).max(1);
        if self.rng.bool() { self.rng.u32(most.div_ceil(2)..=most) } else { self.far(most) }
    }
}
