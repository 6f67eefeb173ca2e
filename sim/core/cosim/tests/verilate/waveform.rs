//! The time axis, window and depth of a waveform.

use warpmesh_cosim::{Builder, Simulation, Waveform};
use warpmesh_testing::Trace;

use crate::counter;

fn recording(waveform: &Waveform) -> Simulation {
    let mut sim = Builder::default().quick(true).traced(Some(waveform)).build(&counter()).unwrap().start().unwrap();
    sim.record(waveform);
    sim
}

/// Counts in steps of 1, 2, ... 6.
fn record(adjust: impl FnOnce(&mut Waveform)) -> Trace {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_owned();
    let mut waveform = Waveform::new(vec![("counter".into(), u32::MAX)], move |_| Trace::sink(&path));
    adjust(&mut waveform);
    let mut sim = recording(&waveform);
    sim.reset();
    (1..=6).for_each(|step| _ = sim.set("step", step).tick());
    sim.finish();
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
        let trace = record(|waveform| waveform.scopes[0].1 = depth);
        let present = ["count", "sum.next", "sum.state.q"].map(|signal| trace.signals.contains_key(signal));
        assert_eq!(present, expected, "depth {depth}");
        assert_eq!(trace.values("count"), [0, 1, 3, 6, 10, 15]);
    }
}

#[test]
fn a_sink_that_wants_no_more_gets_no_more() {
    let (sender, pieces) = std::sync::mpsc::channel();
    let mut sim = recording(&Waveform::new(vec![("counter".into(), 1)], move |_| {
        let sender = sender.clone();
        Box::new(move |text, until| sender.send((text.len(), until)).is_ok() && until == 0)
    }));
    (0..10_000).for_each(|_| _ = sim.set("step", 1).tick());
    sim.finish();
    let pieces = Vec::from_iter(pieces.try_iter().map(|(bytes, until)| (bytes > 0, until)));
    assert_eq!(pieces, [(true, 0), (true, 256), (false, u64::MAX)]);
}
