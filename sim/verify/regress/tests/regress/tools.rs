//! The generator, the runner, the shrinker and the text form, on the model and on models that were broken on purpose.

use warpmesh_engine::{MainMemory, Requests, Responses};
use warpmesh_isa::fields::{config_execute, config_load, config_store, local, loop_bounds, loop_ws, transfer};
use warpmesh_isa::{Command, ConfigKind, Field, Opcode};
use warpmesh_model::Model;
use warpmesh_regress::{Failure, compare, numbered, shrink};

use crate::*;

/// The model behind something that tampers with its requests.
struct Tampered<F>(Model, F);

impl<F: FnMut(&mut Requests)> Engine for Tampered<F> {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let mut requests = *requests;
        self.1(&mut requests);
        self.0.tick(&requests, memory)
    }
}

fn against(stream: &Stream, tamper: impl FnMut(&mut Requests)) -> Result<(), Failure> {
    compare(stream, &mut Model::new(&stream.config), &mut Tampered(Model::new(&stream.config), tamper)).map(drop)
}

/// Makes a field of one command read as zero.
fn losing(opcode: Opcode, field: Field) -> impl FnMut(&mut Requests) {
    move |requests| {
        if let Some(command) = requests.command.as_mut().filter(|it| it.opcode() == Some(opcode)) {
            *command = Command::from_operands(command.number, command.operands() & !field.put(u64::MAX));
        }
    }
}

fn parse(steps: &str) -> Result<Stream, String> {
    crate::parse("virgo-fp32 dim=4", steps)
}

#[test]
fn the_model_reports_every_violation() {
    machines().for_each(|config| assert_refusals(&config, |_| Model::new(&config)));
    for &violation in Violation::ALL {
        assert!(machines().any(|config| !provoke(&config, violation).is_empty()), "nothing provokes {violation:?}");
    }
}

fn legal_streams_are_accepted_and_repeat_and_parse_back(is_long: bool) {
    for config in machines().chain(cover::configurations()) {
        for seed in 0..if is_long { 50 } else { 2 } {
            let stream = generate(&config, seed, Commands::Legal);
            assert_eq!(run(&stream, &mut Model::new(&config)).map(|it| it.refusals), Ok(vec![]), "\n{stream}");
            assert_eq!(generate(&config, seed, Commands::Legal), stream);
            // The second of these has illegal commands, resets and bus errors.
            for stream in [seed, 101 + 105 * seed].map(|seed| numbered(&config, seed)) {
                assert_eq!(stream.to_string().parse(), Ok(stream));
            }
        }
    }
}

#[test]
fn streams_use_every_kind_of_step() {
    let config = config("gemmini-int8 dim=4 cisc=v1 cisc_tile=2x2x2");
    let text: String = (0..60).map(|seed| numbered(&config, seed).to_string()).collect();
    let commands = Opcode::ALL.iter().map(|it| format!(" {} ", it.name()));
    let steps =
        ["mmio", "direct", "cisc", "read", "write", "drain", "occupancy", "idle", "fence", "reset", "bus-error"];
    for word in commands.chain(steps.map(|it| format!("\n{it} "))) {
        assert!(text.matches(&word).count() >= 3, "`{word}` is rare");
    }
}

#[test]
fn losing_any_one_field_is_noticed_within_a_few_streams() {
    let adds = local::ACCUMULATE.within(transfer::TILE);
    let loop_flags = fields::GROUPS.iter().find(|group| group.name == "loop_ws").unwrap().fields;
    let loop_flags = loop_flags.iter().filter(|it| it.1 != loop_ws::ACTIVATION).map(|it| (Opcode::LoopWs, it.1));
    let others = [
        (Opcode::Mvin2, adds),
        (Opcode::Preload, adds),
        (Opcode::LoopBounds, loop_bounds::PAD_K),
        (Opcode::Config, config_execute::TRANSPOSE_B),
        (Opcode::Config, config_execute::STEPS_ONLY),
        (Opcode::Config, config_load::SHRUNK),
        (Opcode::Config, config_store::LEFT_PAD),
    ];
    let config = config("gemmini-int8 dim=4 dram_latency=5 convolution=false normalization=false column_scale=false");
    let streams: Vec<_> = (0..40).map(|seed| generate(&config, seed, Commands::Legal)).collect();
    for (opcode, field) in loop_flags.chain(others) {
        let differs = |stream| matches!(against(stream, losing(opcode, field)), Err(Failure::Differs(_)));
        assert!(streams.iter().any(differs), "{opcode:?} {field:?}");
    }
}

#[test]
fn losing_a_field_of_a_convolution_is_noticed_unless_the_unit_ignores_it() {
    let ignored = ["PIXELS_PER_ROW", "PADDING", "POOL_PADDING", "PDPAD", "PRPAD"];
    let config = config("gemmini-int8 dim=4 dram_latency=5");
    let streams = (0..200).map(|seed| generate(&config, seed, Commands::Legal));
    let streams: Vec<_> = streams.filter(|it| it.to_string().contains("direct LOOP_CONV_WS ")).take(40).collect();
    let groups = ["loop_conv", "conv_1", "conv_2", "conv_3", "conv_4"];
    for (opcode, group) in Opcode::ALL[Opcode::LoopConv as usize..].iter().zip(groups) {
        for (name, field) in fields::GROUPS.iter().find(|it| it.name == group).unwrap().fields {
            let is_noticed = streams.iter().any(|stream| against(stream, losing(*opcode, *field)).is_err());
            assert_eq!(is_noticed, !ignored.contains(name), "{name}");
        }
    }
}

#[test]
fn losing_a_high_bit_of_any_size_is_noticed() {
    let config = config("gemmini-int8 dim=4 dram_latency=5 convolution=false normalization=false column_scale=false");
    let mut streams: Vec<_> = (0..4000).map(|seed| generate(&config, seed, Commands::Legal)).collect();
    for step in streams.iter_mut().flat_map(|it| &mut it.steps) {
        if let Step::Mmio(command) = *step {
            *step = Step::Direct(command);
        }
    }
    let setting = |kind: ConfigKind| (Opcode::Config, Some(kind as u64));
    for ((opcode, kind), field, bit) in [
        (setting(ConfigKind::Store), config_store::IMAGE_ROWS, 7),
        (setting(ConfigKind::Store), config_store::IMAGE_COLUMNS, 7),
        (setting(ConfigKind::Store), config_store::POOLED_ROWS, 7),
        (setting(ConfigKind::Store), config_store::POOLED_COLUMNS, 7),
        (setting(ConfigKind::Store), config_store::POOL_OUT_DIM, 7),
        (setting(ConfigKind::Load), config_load::BLOCK_STEP, 13),
        (setting(ConfigKind::Execute), config_execute::A_STEP, 13),
        (setting(ConfigKind::Execute), config_execute::C_STEP, 10),
        ((Opcode::MvoutSpad, None), fields::copy::STEP, 13),
        ((Opcode::LoopBounds, None), loop_bounds::I, 6),
        ((Opcode::LoopBounds, None), loop_bounds::J, 6),
        ((Opcode::LoopBounds, None), loop_bounds::K, 6),
    ] {
        let lost = Field::bits(bit, bit).within(field);
        let has_bit = |it: &Command| {
            it.opcode() == Some(opcode) && it.flag(lost) && kind.is_none_or(|kind| it.get(fields::config::KIND) == kind)
        };
        let is_hit = |it: &&Stream| it.steps.iter().any(|step| matches!(step, Step::Direct(it) if has_bit(it)));
        let tamper = |requests: &mut Requests| {
            if requests.command.as_ref().is_some_and(has_bit) {
                losing(opcode, lost)(requests);
            }
        };
        let differs = |stream| matches!(against(stream, tamper), Err(Failure::Differs(_)));
        assert!(streams.iter().filter(is_hit).any(differs), "bit {bit} of {opcode:?} {field:?}");
    }
}

#[test]
fn a_failure_shrinks_to_the_one_step_that_shows_it() {
    let config = config("virgo-fp32");
    let fails = |stream: &Stream| against(stream, losing(Opcode::MvoutSpad, fields::copy::STEP)).is_err();
    let long = (0..).map(|seed| stream(&config, seed)).find(|it| it.steps.len() > 100 && fails(it)).unwrap();
    let short = shrink(&long, fails);
    assert!(matches!(short.steps[..], [Step::Direct(it)] if it.opcode() == Some(Opcode::MvoutSpad)), "\n{short}");
}

#[test]
fn shrinking_goes_on_when_one_cut_allows_another() {
    let idles = |cycles: &[u32]| cycles.iter().copied().map(Step::Idle).collect::<Vec<_>>();
    let failing = [idles(&[1, 2, 3, 4, 5, 6]), idles(&[3, 4, 5, 6]), idles(&[3, 4])];
    let stream = Stream { steps: failing[0].clone(), ..parse("").unwrap() };
    assert_eq!(shrink(&stream, |it| failing.contains(&it.steps)).steps, failing[2]);
}

#[test]
fn a_difference_names_its_step_and_place() {
    let stream = parse("direct MVIN 0 0x1000100000003\nfence\nread 1 1").unwrap();
    let failure = against(&stream, losing(Opcode::Mvin, Field::rs2(0, 0))).unwrap_err().to_string();
    assert!(failure.starts_with("at step 3, scratchpad row 2, from byte 0 holds 00000000 "), "{failure}");
}

#[test]
fn the_watchdog_ends_a_hang() {
    let failure = against(&parse("cisc 16").unwrap(), |requests| requests.write = None).unwrap_err().to_string();
    assert!(failure.starts_with("at step 1, it hangs: still waiting for a register write"), "{failure}");
}

#[test]
fn a_stream_must_wait_exactly_where_software_is_responsible() {
    let (load, store) = ("mmio MVIN 0xa0000000 0x1000100000000", "mmio MVOUT 0xa0000003 0x1000100000000");
    let loops = "cisc 10\ncisc 9\ncisc 2";
    for (first, second, wait) in [
        (load, store, Some("fence")),
        (store, load, Some("fence")),
        (store, store, None),
        (load, "mmio MVOUT 0xa0000004 0x1000100000000", None),
        (load, "read 0 1", Some("fence")),
        (store, "read 0 1", None),
        (load, "write 0 1 0xffff0000", None),
        ("write 0 1 1", store, Some("drain")),
        (loops, "read 0 1", Some("occupancy 1")),
    ] {
        let outcome = |between| against(&parse(&[first, between, second].join("\n")).unwrap(), |_| ());
        assert_eq!(outcome(wait.unwrap_or("")), Ok(()));
        if let Some(wait) = wait {
            assert!(outcome("").unwrap_err().to_string().ends_with(&format!("needs `{wait}` before it")), "{second}");
        }
    }
}

#[test]
fn bad_text_is_refused_with_its_line() {
    let edited = "\u{feff}# edited\r\nwarpmesh-stream 2\r\nconfig dim=4\r\n\r\ndata 4 4 0 Moderate\r\n mmio flush 0 0";
    for text in [edited, &edited.replace('\n', "")] {
        assert_eq!(text.parse().ok(), Some(parse("mmio 7 0 0").unwrap()));
    }
    assert_eq!(parse("fence\nmmio 128 0 0").unwrap_err(), "line 5: `128` is not a command");
    assert_eq!(parse("idle 1e9").unwrap_err(), "line 4: `1e9` is not a number from 0 to 100000");
    assert_eq!(parse("fence 2").unwrap_err(), "line 4: `fence 2` is not a step");
    assert_eq!(parse("reset 0").unwrap_err(), "line 4: a reset lasts a cycle or more");
    assert_eq!(parse("bus-error read OKAY 0").unwrap_err(), "line 4: `OKAY` is neither `SLVERR` nor `DECERR`");
    let error = |text: &str| text.parse::<Stream>().unwrap_err().to_string();
    assert_eq!(error("warpmesh-stream 1"), "line 1: this stream has format 1, and only format 2 can be read");
    assert!(error("warpmesh-stream 2\nconfig\ndata 4 4 0").ends_with("are moderate, coarse, tiny, huge, wide"));
    assert_eq!(error("warpmesh-stream 2"), "line 2: expected `config KEY=VALUE...`");
    for steps in ["read 2047 2", "reset 1"] {
        assert!(matches!(against(&parse(steps).unwrap(), |_| ()), Err(Failure::Invalid(_))), "{steps}");
    }
}

warpmesh_testing::tiers!(long_regress: legal_streams_are_accepted_and_repeat_and_parse_back);
