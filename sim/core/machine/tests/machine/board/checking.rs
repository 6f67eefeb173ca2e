//! What the checker finds in launches, and what it lets pass.

use warpmesh_machine::{Channel, FindingKind};

use super::*;

/// Insists on one finding of a kind, at a line and with some words.
fn expect(bench: Bench, kind: FindingKind, line: &str, words: &[&str]) {
    let findings = bench.outcome().findings;
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    let has_words = words.iter().all(|it| finding.message.contains(it));
    assert!(finding.kind == kind && names(finding, line) && has_words, "{finding}");
}

#[test]
fn barriers_atomics_channels_and_the_end_of_a_launch_order_accesses() {
    for clusters in [1, 2] {
        let mut bench = Bench::checked(&clustered(clusters));
        let (first, second, sum) = (bench.filled(0..1500), bench.empty(1500), bench.filled([0]));
        bench.launch("reverse", [1500, 30], [second, first], 1);
        bench.launch("tally", [1000, 50], [sum, sum], 0);
        bench.succeed(2);
        bench.launch("reverse", [1500, 250], [first, second], 1);
        bench.succeed(1);

        let channel = bench.board.device(0).add_channel(Channel::new("ready", 8, 2, None)).unwrap();
        for (kernel, buffers) in [("publish", [first; 2]), ("subscribe", [second, first])] {
            let mut launch = bench.prepare(kernel, [1500, 50], buffers, 0);
            launch.channels.push((1, channel));
            bench.start(launch);
        }
        bench.succeed(2);
        assert_eq!(bench.read(second), Vec::from_iter(1..=1500));
        assert_eq!(bench.outcome().findings, []);
    }
}

#[test]
fn a_missing_barrier_is_a_race_in_local_memory() {
    let mut bench = Bench::checked(&clustered(2));
    let (input, out) = (bench.filled(0..1024), bench.empty(1024));
    bench.launch("reverse", [1024, 64], [out, input], 0);
    bench.succeed(1);
    expect(bench, FindingKind::Race, "use", &["of local memory (0xfd000", "of `reverse`", "put a `barrier` between"]);
}

#[test]
fn groups_race_even_if_they_run_one_after_the_other_on_the_same_threads() {
    let mut bench = Bench::checked(&Config::default());
    let (input, out) = (bench.filled(0..512), bench.empty(256));
    bench.launch("copy_by_local_id", [512, 256], [out, input], 0);
    bench.succeed(1);
    expect(bench, FindingKind::Race, "clash", &["of `out`", "in group 0)", "in group 1)", "256 times"]);
}

#[test]
fn launches_that_overlap_race() {
    let mut bench = Bench::checked(&Config::default());
    let (input, out) = (bench.filled(0..256), bench.empty(256));
    bench.launch("copy", [256, 256], [out, input], 0);
    bench.launch("copy", [256, 256], [out, input], 0);
    bench.succeed(2);
    expect(bench, FindingKind::Race, "copy", &["wait for the other's event"]);
}

#[test]
fn a_buffer_owns_exactly_its_bytes() {
    let mut bench = Bench::checked(&Config::default());
    let (input, out) = (bench.filled(0..64), bench.filled(0..64));
    let mut launch = bench.prepare("copy", [64, 64], [out, input], 0);
    launch.buffers[0].1.end -= 1;
    bench.start(launch);
    bench.succeed(1);
    expect(bench, FindingKind::OutOfBounds, "copy", &["byte 252 of `out`", "work-item 63 "]);
}

#[test]
fn new_buffers_and_each_groups_local_memory_have_no_value() {
    let mut bench = Bench::checked(&Config::default());
    let (input, out) = (bench.filled(0..64), bench.empty(64));
    bench.board.device(0).discard(input.address + 40..input.address + 44);
    bench.launch("copy", [64, 64], [out, input], 0);
    bench.succeed(1);
    expect(bench, FindingKind::Uninitialized, "copy", &["byte 40 of `in`"]);

    let mut bench = Bench::checked(&Config::default());
    let (input, out) = (bench.filled(0..64), bench.empty(64));
    for kernel in ["reverse", "peek"] {
        bench.launch(kernel, [64, 64], [out, input], 1);
        bench.succeed(1);
    }
    expect(bench, FindingKind::Uninitialized, "peek", &["local memory", "64 times"]);
}
