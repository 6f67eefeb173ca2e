//! The store engine against the list of bytes that it must write, so that no strobe can touch another.

use std::collections::VecDeque;
use std::sync::LazyLock;

use warpmesh_isa::Config;
use warpmesh_unit::blocks::{Transfer, store_engine};

use crate::arith::reference::{relu, scale_sum, to_element};
use crate::bench::dma::{self as dma, SLVERR};
use crate::bench::local::{Reads, Rows, Write};
use crate::bench::record::{Record, record};
use crate::bench::{Bench, Variants};

static ENGINES: LazyLock<Variants> = LazyLock::new(|| Variants::build("stores", &dma::configs(), store_engine));

fn read_out(config: &Config, job: &Record, x: u32) -> u32 {
    if !job.flag("accumulator") {
        return x;
    }
    let (element, x) = (config.element, relu(config.element, 32, job["relu"] as u32, x));
    if job.flag("wide") {
        return x;
    }
    if config.features.store_scale { scale_sum(element, x, job["scale"] as u32) } else { to_element(element, x) }
}

#[derive(Default)]
struct Expected {
    /// Each byte beside its address, in order.
    bytes: Vec<(usize, u8)>,
    copies: Vec<Write>,
    /// The lengths of both after each job.
    job_ends: Vec<(usize, usize)>,
}

fn expect(config: &Config, jobs: &[Record], scratchpad: &Rows, accumulator: &Rows) -> Expected {
    let mut it = Expected::default();
    for job in jobs {
        let (rows, size) =
            (if job.flag("accumulator") { accumulator } else { scratchpad }, dma::element_bytes(config, job));
        for segment in dma::segments(config, job) {
            let values = rows[segment.row][..segment.columns].iter().map(|&x| read_out(config, job, x));
            if job.flag("local_only") {
                let row = (segment.start + segment.skipped) % scratchpad.len();
                it.copies.push(Write { row, adds: false, values: values.collect() });
            } else {
                let bytes = values.flat_map(|x| x.to_le_bytes().into_iter().take(size));
                it.bytes.extend((segment.start + segment.skipped * size..).zip(bytes));
            }
        }
        it.job_ends.push((it.bytes.len(), it.copies.len()));
    }
    it
}

/// Plays all three memories, with a write error now and then. Returns the cycles in which rows were read.
fn run(b: &mut Bench, jobs: &[Record]) -> Vec<usize> {
    let scratchpad: Rows = (0..b.config.scratchpad_rows()).map(|_| b.elements()).collect();
    let accumulator: Rows = (0..b.config.accumulator_rows()).map(|_| b.sums()).collect();
    let expected = expect(&b.config, jobs, &scratchpad, &accumulator);
    let packed: Vec<_> = jobs.iter().map(Record::pack::<Transfer>).collect();
    let (mut sent, mut done, mut written, mut answered, mut copied) = (0, 0, 0, 0, 0);
    let (mut bytes, mut errors, mut failures, mut reads) = (0, 0, 0, Reads::default());
    let (mut freed, mut asked) = (0, Vec::new());
    // Data may come before its address. An answer vouches for the bytes written up to its burst's end.
    let (mut addresses, mut beats, mut answers) = (VecDeque::new(), VecDeque::new(), VecDeque::<usize>::new());
    while done < jobs.len() {
        b.offer_word("jobs", packed.get(sent));
        b.accept("m_axi_aw", &["addr", "len"]);
        b.accept("m_axi_w", &["data", "strb", "last"]);
        let is_error = answers.front().is_some_and(|count| count.is_multiple_of(7));
        b.set("m_axi_bresp", if is_error { SLVERR } else { 0 }).offer("m_axi_b", !answers.is_empty());
        b.accept("scratchpad_write", &["address", "strobe", "data"]);
        reads.drive(b, "scratchpad_read");
        reads.drive(b, "accumulator_read");

        sent += usize::from(b.settle().moves("jobs"));
        reads.take(b, "scratchpad_read", &scratchpad);
        reads.take(b, "accumulator_read", &accumulator);
        if b.is_high("frees") {
            let rows: usize = jobs[..=freed].iter().map(|job| dma::segments(&b.config, job).len()).sum();
            assert!(
                reads.cycles.len() >= rows && copied >= expected.job_ends[freed].1,
                "job {freed} frees its rows early"
            );
            freed += 1;
        }
        if b.is_high("done") {
            assert!(done < freed, "job {done} is done before it frees its rows");
            let (last_byte, last_copy) = expected.job_ends[done];
            assert!(answered >= last_byte && copied >= last_copy, "job {done} is done before its writes");
            done += 1;
        }
        if let Some(write) = b.written("scratchpad_write") {
            assert_eq!(write, expected.copies[copied]);
            copied += 1;
        }
        if b.moves("m_axi_b") {
            (answered, errors) = (answers.pop_front().unwrap(), errors + usize::from(is_error));
        }
        let burst = dma::burst(b, "m_axi_aw");
        addresses.extend(burst.iter().map(|beat| (*beat, Some(beat) == burst.last())));
        asked.extend(burst);
        if b.moves("m_axi_w") {
            beats.push_back((b.bytes("m_axi_wdata").to_vec(), b.get("m_axi_wstrb"), b.is_high("m_axi_wlast")));
        }
        let paired = addresses.len().min(beats.len());
        for ((address, ends_burst), (data, strobe, is_last)) in addresses.drain(..paired).zip(beats.drain(..paired)) {
            assert_eq!(is_last, ends_burst);
            for (lane, byte) in data.into_iter().enumerate().filter(|(lane, _)| strobe >> lane & 1 == 1) {
                assert_eq!((address + lane, byte), expected.bytes[written], "at or after {:x?}", jobs[done]);
                written += 1;
            }
            answers.extend(is_last.then_some(written));
        }
        (bytes, failures) = (bytes + b.get("bytes"), failures + b.get("failed"));
        b.tick();
    }
    assert_eq!((addresses.len(), beats.len(), bytes, failures), (0, 0, expected.bytes.len(), errors));
    assert!(asked == dma::beats(&b.config, jobs), "it must write the beats that hold its rows and no others");
    reads.cycles
}

fn ragged_matrices_leave_for_every_alignment_and_touch_no_other_byte(is_long: bool) {
    for mut b in ENGINES.stalling(is_long) {
        let legal = |job: Record| record! { wide: job.flag("wide") && !job.flag("local_only"), ..job };
        let jobs: Vec<_> = dma::random_jobs(&mut b).into_iter().map(legal).collect();
        run(&mut b, &jobs);
    }
}

#[test]
fn it_reads_a_row_a_cycle_and_loses_at_most_one_between_jobs() {
    for mut b in ENGINES.steady() {
        let jobs = dma::steady_jobs(&b);
        let cycles = run(&mut b, &jobs);
        dma::assert_steady(&b, &cycles, &jobs, |job| job.flag("accumulator"));
    }
}

warpmesh_testing::tiers!(long_blocks: ragged_matrices_leave_for_every_alignment_and_touch_no_other_byte);
