//! The load engine against a copy made byte by byte.

use std::collections::VecDeque;
use std::sync::LazyLock;

use warpmesh_isa::Config;
use warpmesh_unit::blocks::{Transfer, load_engine};

use crate::arith::reference::{scale_element, widen};
use crate::bench::dma::{self as dma, BASE, SLVERR, Segment};
use crate::bench::local::Write;
use crate::bench::record::Record;
use crate::bench::{Bench, Variants};

static ENGINES: LazyLock<Variants> = LazyLock::new(|| Variants::build("loads", &dma::configs(), load_engine));

fn write_of(config: &Config, memory: &[u8], job: &Record, segment: &Segment) -> (&'static str, Write) {
    let size = dma::element_bytes(config, job);
    let value = |bytes: &[u8]| {
        let mut x = bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
        if config.features.load_scale && !job.flag("wide") {
            x = scale_element(config.element, x, job["scale"] as u32);
        }
        if job.flag("accumulator") && !job.flag("wide") {
            x = widen(config.element, x);
        }
        if job.flag("local_only") { 0 } else { x }
    };
    let values = memory[segment.start - BASE..].chunks(size).skip(segment.skipped).take(segment.columns).map(value);
    let write = Write { row: segment.row, adds: job.flag("accumulate"), values: values.collect() };
    (if job.flag("accumulator") { "accumulator" } else { "scratchpad" }, write)
}

/// Plays both memories, with a read error now and then. Returns the cycles in which rows were written.
fn run(b: &mut Bench, jobs: &[Record]) -> Vec<usize> {
    let (memory, bus) = (b.noise(dma::MEMORY_BYTES), b.config.axi_bytes as usize);
    let (mut expected, mut job_ends, mut wanted_bytes) = (Vec::new(), Vec::new(), 0);
    for job in jobs {
        for segment in dma::segments(&b.config, job) {
            expected.push(write_of(&b.config, &memory, job, &segment));
            if segment.skipped == 0 && !job.flag("local_only") {
                wanted_bytes += job["columns"] * dma::element_bytes(&b.config, job);
            }
        }
        job_ends.push(expected.len());
    }

    let packed: Vec<_> = jobs.iter().map(Record::pack::<Transfer>).collect();
    let (mut sent, mut done, mut bytes, mut errors, mut failures) = (0, 0, 0, 0, 0);
    let (mut asked, mut beats, mut cycles) = (Vec::new(), VecDeque::<(usize, bool)>::new(), Vec::new());
    while done < jobs.len() {
        b.offer_word("jobs", packed.get(sent));
        b.accept("m_axi_ar", &["addr", "len"]);
        let (address, is_last) = beats.front().copied().unwrap_or((BASE, false));
        let is_error = (address / bus).is_multiple_of(13);
        b.set_bytes("m_axi_rdata", &memory[address - BASE..][..bus]).set("m_axi_rlast", is_last.into());
        b.set("m_axi_rresp", if is_error { SLVERR } else { 0 }).offer("m_axi_r", !beats.is_empty());
        for port in ["scratchpad", "accumulator"] {
            b.accept(port, &["address", "strobe"]);
        }

        sent += usize::from(b.settle().moves("jobs"));
        if b.moves("m_axi_r") {
            beats.pop_front();
            errors += usize::from(is_error);
        }
        let burst = dma::burst(b, "m_axi_ar");
        beats.extend(burst.iter().map(|beat| (*beat, Some(beat) == burst.last())));
        asked.extend(burst);
        if b.is_high("done") {
            assert!(cycles.len() >= job_ends[done], "job {done} is done before its writes");
            done += 1;
        }
        for port in ["scratchpad", "accumulator"] {
            if let Some(write) = b.written(port) {
                let job = &jobs[job_ends.partition_point(|&end| end <= cycles.len())];
                assert_eq!((port, write), expected[cycles.len()], "{job:x?}");
                cycles.push(b.cycle());
            }
        }
        (bytes, failures) = (bytes + b.get("bytes"), failures + b.get("failed"));
        b.tick();
    }
    assert!(asked == dma::beats(&b.config, jobs), "it must ask for the beats that hold its rows and no others");
    assert_eq!((beats.len(), bytes, failures), (0, wanted_bytes, errors));
    cycles
}

fn ragged_matrices_arrive_from_every_alignment_and_across_pages(is_long: bool) {
    for mut b in ENGINES.stalling(is_long) {
        let jobs = dma::random_jobs(&mut b);
        run(&mut b, &jobs);
    }
}

#[test]
fn it_writes_a_row_a_cycle_and_loses_at_most_one_between_jobs() {
    for mut b in ENGINES.steady() {
        let jobs = dma::steady_jobs(&b);
        let cycles = run(&mut b, &jobs);
        dma::assert_steady(&b, &cycles, &jobs, |_| b.config.features.load_scale);
    }
}

warpmesh_testing::tiers!(long_blocks: ragged_matrices_arrive_from_every_alignment_and_across_pages);
