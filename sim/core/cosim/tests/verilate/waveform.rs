//! The time axis, window and depth of a waveform.

use std::io::ErrorKind;
use std::os::fd::AsRawFd;

use warpmesh_cosim::{Builder, Error, Simulation, Waveform};
use warpmesh_testing::Trace;

use crate::counter;

fn traced_counter() -> Simulation {
    Builder::default().quick(true).traced(true).build(&counter()).unwrap().start().unwrap()
}

/// Counts in steps of 1, 2, ... 6.
fn record(adjust: impl FnOnce(&mut Waveform)) -> Trace {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut waveform = Waveform::new(file.path());
    adjust(&mut waveform);
    let mut sim = traced_counter();
    sim.record(&waveform).unwrap();
    sim.reset();
    (1..=6).for_each(|step| _ = sim.set("step", step).tick());
    sim.finish().unwrap();
    assert_eq!(sim.get("count"), 21);
    Trace::read(file.path(), &["TOP", "counter"])
}

#[test]
fn a_cycle_starts_with_its_inputs_and_the_rising_clock() {
    let trace = record(|_| ());
    assert_eq!(trace.times, (0..60).step_by(5).collect::<Vec<_>>());
    assert!(trace.times.iter().all(|&time| trace.at("clk", time) == u128::from(time % 10 == 0)));
    assert_eq!(trace.values("rst"), [0; 6]);
    assert_eq!(trace.values("step"), [1, 2, 3, 4, 5, 6]);
    assert_eq!(trace.values("ahead"), [1, 3, 6, 10, 15, 21]);
    assert_eq!(trace.values("sum.state.q"), [0, 1, 3, 6, 10, 15]);
}

#[test]
fn a_window_keeps_the_cycles_numbers() {
    let trace = record(|waveform| waveform.cycles = 2..4);
    assert_eq!(trace.times, [20, 25, 30, 35]);
    assert_eq!(trace.values("count"), [3, 6]);
}

#[test]
fn a_window_past_the_end_leaves_a_readable_file() {
    assert!(record(|waveform| waveform.cycles = 100..200).times.is_empty());
}

#[test]
fn depth_counts_levels_of_modules() {
    for (depth, expected) in
        [(1, [true, false, false]), (2, [true, true, false]), (3, [true; 3]), (u32::MAX, [true; 3])]
    {
        let trace = record(|waveform| waveform.depth = Some(depth));
        let present = ["count", "sum.next", "sum.state.q"].map(|signal| trace.signals.contains_key(signal));
        assert_eq!(present, expected, "depth {depth}");
        assert_eq!(trace.values("count"), [0, 1, 3, 6, 10, 15]);
    }
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let mut sim = traced_counter();
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(sim.record(&Waveform::new(folder.path().join("absent/w.vcd"))), Err(Error::Waveform { .. })));

    let (reader, writer) = std::io::pipe().unwrap();
    sim.record(&Waveform::new(format!("/dev/fd/{}", writer.as_raw_fd()))).unwrap();
    drop(reader);
    (0..10_000).for_each(|_| _ = sim.set("step", 1).tick());
    assert_eq!(sim.finish().unwrap_err().kind(), ErrorKind::BrokenPipe);
}
