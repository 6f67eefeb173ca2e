//! The unit takes the cycles that `cycles.toml` records.

use warpmesh_cosim::Builder;
use warpmesh_isa::Config;
use warpmesh_qualify::{CYCLES, MACHINES, STREAMS, Suite, Timing};

/// Other tests build these too.
const PRESETS: [&str; 2] = ["virgo-fp32", "gemmini-int8"];
const PRESET_STREAMS: u64 = 40;

warpmesh_testing::tiers!(long_qualify: streams_take_their_recorded_cycles);

fn streams_take_their_recorded_cycles(is_long: bool) {
    let blesses = std::env::var_os("WARPMESH_BLESS").is_some_and(|value| value == "1");
    let presets = PRESETS.map(|name| (name, Config::preset(name).unwrap(), PRESET_STREAMS));
    let small = MACHINES.iter().filter(|it| it.is_mutated && (blesses || is_long));
    let mut timing = Timing::new(CYCLES).unwrap();
    for (name, config, streams) in presets.into_iter().chain(small.map(|it| (it.name, it.config(), STREAMS.get()))) {
        let library = Builder::default().quick(true).probed(true).build(&warpmesh_unit::export(&config)).unwrap();
        let cycles = Suite::of_streams(&config, streams).pass(&library).unwrap();
        match timing.hold(name, &cycles) {
            Err(_) if blesses => eprintln!("{name}: {}", timing.moved(name, &cycles).unwrap()),
            result => result.unwrap(),
        }
        timing.set(name, cycles);
    }
    if blesses {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/cycles.toml"), timing.to_string()).unwrap();
    }
}

/// The model that runs use leaves out the clock edges of idle blocks, and has the array apart.
#[test]
fn the_fast_model_takes_the_same_cycles() {
    let config = Config::preset(PRESETS[1]).unwrap();
    let library = Builder::default().probed(true).build(&warpmesh_unit::export(&config)).unwrap();
    let cycles = Suite::of_streams(&config, PRESET_STREAMS).pass(&library).unwrap();
    Timing::new(CYCLES).unwrap().hold(PRESETS[1], &cycles).unwrap();
}

#[test]
fn a_complaint_says_which_streams_moved_and_by_how_much() {
    let timing = Timing::new("toy = [100, 200, 700, 50]").unwrap();
    assert_eq!(Timing::new(&timing.to_string()).unwrap(), timing);
    assert_eq!(timing.moved("toy", &[100, 200]), None);
    assert_eq!(
        timing.moved("toy", &[99, 200, 721]).unwrap(),
        "the cycles of 2 of 3 streams moved, by +2.00 % in all: stream 2 from 700 by +21, stream 0 from 100 by -1"
    );
    assert!(timing.hold("other", &[100]).unwrap_err().to_string().contains("WARPMESH_BLESS=1"));
}
