//! The shared cache.

use super::*;

/// Hits, misses, and bytes read and written in DRAM.
fn counts(run: &Run) -> [u64; 4] {
    let counts = run.counts[0];
    [counts.l2_hits, counts.l2_misses, counts.dram_read, counts.dram_written]
}

#[test]
fn what_one_has_fetched_is_a_hit_for_another_and_a_hit_waits_for_the_fetch() {
    let requests = [(CORES[0], read(0, 0, BEAT)), (CORES[1], read(9, BEAT, BEAT)), (READS, read(500, 0, 64))];
    let run = Run::new("l2_kib=64", &requests);
    assert_eq!([CORES[0], CORES[1], READS].map(|it| run.end_of(it)), [32 + 101, 32 + 101, 532]);
    assert_eq!(counts(&run), [3, 1, 64, 0]);
}

#[test]
fn writes_fetch_nothing_and_reach_dram_once() {
    let run = Run::new("l2_kib=64", &Vec::from_iter((0..10).map(|round| (WRITES, write(round, 0, 4096)))));
    assert_eq!(counts(&run), [10 * 128 - 64, 64, 0, 4096]);
    assert_eq!(run.end, run.end_of(WRITES) + 1 + 100 + 4096 / 32);
}

#[test]
fn a_read_of_the_unwritten_half_of_a_line_fetches_it() {
    let requests = [(WRITES, write(0, 0, BEAT)), (READS, read(100, 0, BEAT)), (READS, read(200, BEAT, BEAT))];
    assert_eq!(counts(&Run::new("l2_kib=64", &requests)), [1, 2, 64, 64]);
}

#[test]
fn a_beat_that_was_partly_written_is_fetched_when_it_is_read() {
    let fetched = |is_partial| {
        let requests = [(WRITES, Request { is_partial, ..write(0, 0, 256) }), (READS, read(100, 0, 256))];
        counts(&Run::new("l2_kib=64", &requests))[2]
    };
    assert_eq!([[false; 2], [true, false], [false, true], [true; 2]].map(fetched), [0, 64, 64, 128]);
}

#[test]
fn a_set_keeps_its_most_recently_used_lines() {
    // With 16 ways, 1 KiB is one set.
    let misses = |ways, lines: &[u32]| {
        let requests = (0..16).chain(lines.iter().copied()).zip(0..).map(|(it, at)| (READS, read(at, 64 * it, BEAT)));
        counts(&Run::new(&format!("l2_kib=1 l2_ways={ways}"), &Vec::from_iter(requests)))[1] - 16
    };
    assert_eq!([misses(16, &[0, 16, 0]), misses(16, &[0, 16, 1]), misses(1, &[0, 7, 15])], [1, 2, 0]);
}

#[test]
fn it_holds_its_size_and_no_more_also_of_rows_far_apart() {
    let second_pass = |rows: u32, stride: u32| {
        let requests = (0..2 * rows).map(|row| (READS, read(0, row % rows * stride, 256)));
        counts(&Run::new("l2_kib=128", &Vec::from_iter(requests)))[2] - u64::from(rows) * 256
    };
    assert_eq!([second_pass(512, 256), second_pass(1024, 256), second_pass(64, 16384)], [0, 1024 * 256, 0]);
}
