//! What the tests of the two DMA engines share: their configurations, random transfers and AXI's rules.

use warpmesh_isa::{Config, Element, map};

use crate::bench::record::{Record, record};
use crate::bench::{Bench, member, small};

pub const BASE: usize = map::RAM_BASE as usize;
pub const MEMORY_BYTES: usize = 0x2_0000;
const PAGE: usize = 4096;
pub const SLVERR: usize = 0b10;

/// Buses narrower than, as wide as, and wider than an accumulator row; and one engine that moves a sum at a time.
pub fn configs() -> [Config; 4] {
    let unscaled = |it: &mut Config| (it.features.load_scale, it.features.store_scale) = (false, false);
    [
        small(Element::Int8, 4, |it| it.axi_bytes = 4),
        small(Element::Fp16, 2, |it| it.axi_bytes = 8),
        small(Element::Int8, 4, unscaled),
        small(Element::Int8, 8, |it| (it.scratchpad_kib, it.axi_bytes, it.slices.dma_slices) = (8, 8, 8)),
    ]
}

/// The part of a matrix row that falls in one local row.
pub struct Segment {
    /// Of the matrix row's first element.
    pub start: usize,
    /// Matrix columns before this segment.
    pub skipped: usize,
    pub row: usize,
    pub columns: usize,
}

/// Bytes in each element in main memory.
pub fn element_bytes(config: &Config, job: &Record) -> usize {
    (if job.flag("wide") { Element::ACCUMULATOR_BYTES } else { config.element.bytes() }) as usize
}

pub fn segments(config: &Config, job: &Record) -> Vec<Segment> {
    let dim = config.dim as usize;
    let blocks = job["columns"].div_ceil(dim);
    let rows = if job.flag("accumulator") { config.accumulator_rows() } else { config.scratchpad_rows() };
    let mut segments = Vec::new();
    for strip in 0..job["strips"] {
        for line in 0..job[if strip + 1 == job["strips"] { "last_strip_rows" } else { "strip_rows" }] {
            segments.extend((0..blocks).map(|block| Segment {
                start: job["address"] + strip * job["strip_stride"] + line * job["row_stride"],
                skipped: block * dim,
                row: (job["row"] + strip * blocks * dim + line + block * job["block_step"]) % rows as usize,
                columns: dim.min(job["columns"] - block * dim),
            }));
        }
    }
    segments
}

/// The address of each beat that must cross the bus. Rows of a dense job that follow one another count as one.
pub fn beats(config: &Config, jobs: &[Record]) -> Vec<usize> {
    let (bus, mut beats) = (config.axi_bytes as usize, Vec::new());
    for job in jobs.iter().filter(|job| !job.flag("local_only")) {
        let bytes = job["columns"] * element_bytes(config, job);
        let starts: Vec<_> = segments(config, job).iter().filter(|it| it.skipped == 0).map(|it| it.start).collect();
        for run in starts.chunk_by(|a, b| job["row_stride"] == bytes && a + bytes == *b) {
            beats.extend((run[0] / bus * bus..run[run.len() - 1] + bytes).step_by(bus));
        }
    }
    beats
}

/// `job`, with no gap between its rows, and with `gap` bytes between its strips.
fn dense(config: &Config, job: &Record, gap: usize) -> Record {
    let bytes = job["columns"] * element_bytes(config, job);
    record! { row_stride: bytes, strip_stride: config.dim as usize * bytes + gap, ..job }
}

/// Ragged transfers that start at each byte of the two beats below a page boundary, and one with very long rows.
pub fn random_jobs(b: &mut Bench) -> Vec<Record> {
    let (dim, bus) = (b.dim(), b.config.axi_bytes as usize);
    let job = |n: usize| {
        let (accumulator, stride) = (b.one_in(2), [0, b.pick(..100), PAGE - 1][b.pick(..3)]);
        let scale = if b.config.element.is_float() { 0x3F00_3C00 } else { 0x3E00_0000 } + b.pick(..1 << 24);
        let job = record! {
            address: BASE + PAGE - n % (2 * bus), row_stride: stride, strip_stride: dim * stride + b.pick(..50),
            strips: if n == 7 { 1 } else { b.pick(1..=3) }, strip_rows: dim, last_strip_rows: b.pick(1..=dim),
            columns: if n == 7 { 1100 } else { b.pick(1..=4 * dim) }, row: b.pick(..200),
            accumulator: accumulator, wide: accumulator && b.one_in(2), accumulate: accumulator && b.one_in(2),
            block_step: b.pick(dim..3 * dim), scale: scale, relu: b.one_in(2),
            local_only: n >= 2 * bus && b.one_in(4),
        };
        if b.one_in(3) { dense(&b.config.clone(), &job, b.pick(..2)) } else { job }
    };
    (0..2 * bus + 40).map(job).collect()
}

/// Jobs each of whose local rows needs at most a beat: whole, aligned blocks, and then dense matrices of odd widths.
pub fn steady_jobs(b: &Bench) -> Vec<Record> {
    let dim = b.dim();
    let job = |n: usize| {
        record! {
            address: BASE + n * PAGE, row_stride: 64, strip_stride: 64 * dim, strips: 1 + n % 2, strip_rows: dim,
            last_strip_rows: dim, columns: dim << (n % 4), block_step: dim, accumulator: n % 3 == 1, scale: 0x3F80_3C00,
        }
    };
    let narrow = |columns| dense(&b.config, &record! { columns: columns, strips: 4, ..job(0) }, 0);
    (0..12).map(job).chain((1..dim).rev().map(narrow)).collect()
}

/// Fails unless the local rows of [`steady_jobs`] came in consecutive cycles, but for one between two jobs. The rows of
/// a job that `is_sliced` take a cycle for each slice.
#[track_caller]
pub fn assert_steady(b: &Bench, mut cycles: &[usize], jobs: &[Record], is_sliced: impl Fn(&Record) -> bool) {
    let (dim, lanes) = (b.dim(), b.config.dma_lanes() as usize);
    let pace = |job: &Record| if is_sliced(job) { job["columns"].min(dim).div_ceil(lanes) } else { 1 };
    for (n, job) in jobs.iter().enumerate() {
        let (own, later) = cycles.split_at(job["strips"] * job["columns"].div_ceil(dim) * job["strip_rows"]);
        assert!(own.windows(2).all(|it| it[1] - it[0] == pace(job)), "job {n} has rows in cycles {own:?}");
        let gap = 1 + jobs.get(n + 1).map_or(0, &pace).max(pace(job));
        assert!(later.first().is_none_or(|next| next - own[own.len() - 1] <= gap), "{own:?} are followed by {later:?}");
        cycles = later;
    }
    assert!(cycles.is_empty());
}

/// The address of each beat of the burst that `channel` starts in this cycle, once checked against AXI's rules.
pub fn burst(b: &Bench, channel: &str) -> Vec<usize> {
    if !b.moves(channel) {
        return Vec::new();
    }
    let [address, length, size, kind] = ["addr", "len", "size", "burst"].map(|part| b.get(&member(channel, part)));
    let bus = b.config.axi_bytes as usize;
    assert_eq!((address % bus, 1 << size, kind), (0, bus, 1), "not an aligned INCR burst of whole beats");
    assert_eq!(address / PAGE, (address + length * bus) / PAGE, "a burst from {address:#x} crosses 4 KiB");
    (0..=length).map(|beat| address + beat * bus).collect()
}
