//! The Verilated unit against the model, with random AXI stalls, a random initial state and the AXI monitor:
//! in lockstep, and also by its ports alone, which takes no probe on trust.

use warpmesh_cosim::{Options, Rtl};
use warpmesh_engine::{DmaPort, MainMemory, Requests};
use warpmesh_isa::fields::counter::*;
use warpmesh_isa::fields::{tile, transfer};
use warpmesh_isa::map::{OPERAND_A, event};
use warpmesh_isa::{Command, Field, Opcode};
use warpmesh_model::Model;
use warpmesh_regress::{
    Failure, among_undefined_words, check, compare, longest, numbered, partial_loops, shrink, twins,
};

use crate::*;

fn start(library: &Library, config: &Config, seed: u64) -> Rtl {
    let mut options = Options::default();
    (options.stalls, options.random_state, options.monitor) = (Some(seed).filter(|it| it % 4 != 0), Some(seed), true);
    Rtl::start(library, config, &options).unwrap()
}

/// What the counters say around two loads and a store, as far as that does not depend on timing.
fn counter_readings(config: &Config, engine: &mut dyn Engine) -> Vec<u32> {
    let mut memory = MainMemory::new(DmaPort::alone(config).unwrap());
    let mut issue = |opcode, fields: &[(Field, u64)]| {
        let requests = Requests { command: Some(Command::new(opcode, fields)), ..Requests::default() };
        let taken = (0..10).map(|_| engine.tick(&requests, &mut memory)).find(|it| it.command_taken).unwrap();
        assert!((0..100_000).any(|_| !engine.tick(&Requests::default(), &mut memory).busy));
        taken.command_result
    };
    let bindings = [
        (1, event::BYTES_READ),
        (1, event::BYTES_WRITTEN),
        (1, event::LOADS_QUEUED),
        (1, event::READ_LATENCY),
        (0, event::ONLY_LOAD),
        (0, event::STORE_ACTIVE),
        (0, event::EXECUTE_ACTIVE),
        (0, event::LOAD_AND_STORE),
    ];
    for (index, (level, event)) in (0..).zip(bindings) {
        issue(Opcode::Counter, &[(BIND, 1), (INDEX, index), (LEVEL, level), (EVENT, event.into())]);
    }
    let [rows, columns] = [tile::ROWS, tile::COLUMNS].map(|it| it.within(transfer::TILE));
    let block = [(transfer::MAIN_ADDRESS, u64::from(OPERAND_A) + 3), (rows, 2), (columns, config.dim.into())];
    let mut readings = Vec::new();
    for (opcode, fields) in [
        (Opcode::Mvin, &block[..]),
        (Opcode::Counter, &[(TAKE_SNAPSHOT, 1)]),
        (Opcode::Mvin, &block),
        (Opcode::Mvout, &block),
        (Opcode::Counter, &[(LEAVE_SNAPSHOT, 1)]),
        (Opcode::Counter, &[(RESET, 1)]),
    ] {
        issue(opcode, fields);
        // The first three are exact. Of the others, only whether they have counted is.
        readings.extend((0..8).map(|it| issue(Opcode::Counter, &[(INDEX, it)]).min(if it < 3 { u32::MAX } else { 1 })));
    }
    assert_eq!(readings[0], 2 * config.row_bytes());
    readings
}

/// Panics with the shrunk stream, if it fails.
fn passes<T>(stream: &Stream, test: impl Fn(&Stream) -> Result<T, Failure>) -> T {
    test(stream).unwrap_or_else(|failure| {
        let shrunk = shrink(stream, |candidate| test(candidate).is_err());
        panic!("{}\n{shrunk}", test(&shrunk).err().unwrap_or(failure))
    })
}

/// Runs about `effort` / `dim` streams each way, since a larger array makes each one slower.
fn assert_agrees(config: &Config, effort: u64) {
    let library = build(config);
    let start = |stream: &Stream| start(&library, config, stream.data.seed);
    assert_refusals(config, start);
    if config.features.counters {
        let rtl = counter_readings(config, &mut start(&stream(config, 0)));
        assert_eq!(rtl, counter_readings(config, &mut Model::new(config)));
    }

    let (mut estimated, mut measured) = (0, 0);
    for seed in 0..effort / u64::from(config.dim.max(8)) {
        passes(&numbered(config, seed), |stream| check(&library, stream, Options::default()).unwrap());
        let by_ports = |stream: &Stream| compare(stream, &mut Model::new(config), &mut start(stream));
        let [model, rtl] = passes(&stream(config, seed + 1000), by_ports);
        // Only these seeds run without stalls.
        if seed % 4 == 0 {
            (estimated, measured) = (estimated + model.cycles, measured + rtl.cycles);
        }
    }
    assert!(estimated.abs_diff(measured) < measured / 4, "{estimated} cycles were estimated, and {measured} taken");
}

/// In the short test, the first of the `machines` stands for the others.
fn all_agree(machines: &[&str], is_long: bool) {
    let (count, effort) = if is_long { (machines.len(), 3200) } else { (1, 320) };
    machines[..count].iter().for_each(|words| assert_agrees(&config(words), effort));
}

fn jobs_that_span_a_memory(is_long: bool) {
    for config in machines().filter(|it| is_long || it.dim <= 4) {
        let library = build(&config);
        for stream in longest(&config) {
            let outcome = passes(&stream, |it| check(&library, it, Options::default()).unwrap());
            assert_eq!(outcome.refusals, [], "\n{stream}");
        }
    }
}

fn a_rule_binds_only_the_stages_that_run(is_long: bool) {
    for config in machines().filter(|it| is_long || it.dim <= 4) {
        let library = build(&config);
        for stream in partial_loops(&config) {
            let outcome = passes(&stream, |stream| check(&library, stream, Options::default()).unwrap());
            assert!((2..64).contains(&outcome.refusals.len()), "\n{stream}");
        }
    }
}

fn an_undefined_word_changes_nothing(is_long: bool) {
    for config in machines().filter(|it| is_long || it.dim <= 4) {
        let library = build(&config);
        for stream in (0..if is_long { 10 } else { 2 }).map(|seed| among_undefined_words(&config, seed)) {
            let outcome = passes(&stream, |stream| check(&library, stream, Options::default()).unwrap());
            assert_ne!(outcome.refusals, [], "\n{stream}");
        }
    }
}

#[test]
fn a_store_that_needs_no_statistic_waits_for_none() {
    let config = config("gemmini-int8");
    let (library, twins) = (build(&config), twins(&config));
    assert_eq!(twins.len(), 2);
    for pair in twins {
        let [one, other] = pair.each_ref().map(|it| check(&library, it, Options::default()).unwrap().unwrap().cycles);
        assert_eq!(one, other, "\n{}", pair[1]);
    }
}

fn a_pairwise_cover_of_the_settings(is_long: bool) {
    let cover = cover::configurations();
    let quick = cover.iter().filter(|config| config.dim <= 4).take(2);
    let check = |config: &Config| assert_agrees(config, 320);
    if is_long { cover.iter().for_each(check) } else { quick.for_each(check) }
}

warpmesh_testing::tiers!(long_regress:
    float_presets = all_agree(&["virgo-fp32", "virgo-fp16", "virgo-attention"]),
    integer_presets = all_agree(&["gemmini-int8", "fpga-small"]),
    fewest_parts = all_agree(&[BARE]),
    every_part = all_agree(&[FULL]),
    jobs_that_span_a_memory,
    a_rule_binds_only_the_stages_that_run,
    an_undefined_word_changes_nothing,
);
warpmesh_testing::tiers!(long_cover: a_pairwise_cover_of_the_settings);
