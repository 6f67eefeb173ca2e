//! Arbitrary input ends in a result or an error, and never in a panic or a hang. Every case is seeded.

use fastrand::Rng;
use warpmesh::isa::fields::GROUPS;
use warpmesh::isa::map::{RAM_BASE, register};
use warpmesh::isa::{Command, Opcode};
use warpmesh::{Config, EngineKind, Gemm, Job, Program, Quiet, Settings, Simulator, Stream, npy, sw};
use warpmesh_sweep::Grid;

use crate::matrix::Matrix;
use crate::support::Folder;

/// Words that sit at the edges of what parsers expect.
const AWKWARD: [&str; 24] = [
    "",
    "0",
    "1",
    "3",
    "-1",
    "255",
    "65535",
    "65536",
    "4294967295",
    "4294967296",
    "18446744073709551616",
    "1e9",
    "0x",
    "0xffffffff",
    "nan",
    "true",
    "[]",
    "[[1]]",
    "{a=1}",
    "'",
    "\"\\u0000\"",
    "é",
    "#",
    "\n",
];

/// Runs `case` on many seeds, each of which says whether it got past every refusal. Some must, and some must not.
fn cases(is_long: bool, count: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    struct SeedGuard(u64);
    impl Drop for SeedGuard {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("the seed was {}", self.0);
            }
        }
    }
    let count = if is_long { 20 * count } else { count };
    let passed = (0..count).map(SeedGuard).filter(|seed| case(&mut Rng::with_seed(seed.0))).count() as u64;
    assert!((1..count).contains(&passed), "{passed} of {count} cases were accepted");
}

/// A number of any length in bits.
fn number(random: &mut Rng) -> u64 {
    random.u64(..).checked_shr(random.u32(..=64)).unwrap_or(0)
}

/// `text` with some of its words replaced, repeated or dropped.
fn garbled(text: &str, random: &mut Rng) -> String {
    let mut words: Vec<_> = text.split_inclusive([' ', '\n', '=', ',']).map(String::from).collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())].clone());
        let ending = words[at].pop().map(String::from).unwrap_or_default();
        words[at] = match random.u8(..4) {
            0 => other,
            1 => format!("{:#x}{ending}", number(random)),
            2 => format!("{}{ending}", number(random)),
            _ => format!("{}{ending}", random.choice(AWKWARD).unwrap()),
        };
    }
    words.concat()
}

fn tiny() -> Config {
    Settings::from_toml("dim = 2").unwrap().resolve().unwrap()
}

fn command(random: &mut Rng) -> Command {
    let mut operands = if random.bool() { u128::from(RAM_BASE) | 0x2_0002 << 96 } else { 0 };
    for (_, field) in random.choice(GROUPS).unwrap().fields {
        operands |= field.put(if random.bool() { random.u64(..3) } else { number(random) });
    }
    let known = *random.choice(Opcode::ALL).unwrap() as u8;
    Command::from_operands(if random.u8(..20) == 0 { random.u8(..128) } else { known }, operands)
}

fn commands(is_long: bool) {
    let presets = Config::PRESETS.map(|name| (Config::preset(name).unwrap(), EngineKind::Model));
    let machines = [&presets[..], &[(tiny(), EngineKind::Rtl)]].concat();
    cases(is_long, 240, |random| {
        let (config, engine) = random.choice(&machines).unwrap().clone();
        let mut simulator = Simulator::new(config, engine);
        simulator.lockstep = engine == EngineKind::Rtl;
        let mut unit = simulator.unit(&mut Quiet).unwrap();
        for _ in 0..random.usize(1..60) {
            match random.u8(..10) {
                0 => unit.write_register(register::CISC, number(random) as u32).unwrap(),
                _ => drop(unit.issue(command(random)).unwrap()),
            }
        }
        unit.fence().inspect_err(|error| assert!(matches!(error, warpmesh::Error::Refused(_)), "{error}")).is_ok()
    });
}

fn instruction_words(is_long: bool) {
    // Each register points at one of the things that there are, and `words` is then replaced.
    let source = "#include <warpmesh/isa.h>\n.option norvc\n.global main\n\
                  main: la x5, data\n li x6, WM_SHARED_BASE\n li x7, WM_REGISTERS_BASE\n li x10, -1\n li x11, 3\n\
                  .global words\nwords: .fill 16, 4, 0x13\n.size words, 64\n li a0, 0\n ret\n\
                  .data\n.align 6\n.space 4096\ndata: .space 4096\n";
    let (folder, config) = (Folder::with("frame.S", source), Config::preset("gemmini-int8").unwrap());
    let programs = [sw::Target::Cluster, sw::Target::Hart].map(|target| {
        let mut options = sw::Options::default();
        options.target = target;
        Program::parse(&sw::compile(&config, &[folder.path("frame.S")], &options).unwrap().elf).unwrap()
    });
    let word = |random: &mut Rng| {
        let major = [
            0x03, 0x07, 0x0B, 0x0F, 0x13, 0x1B, 0x23, 0x27, 0x2B, 0x2F, 0x33, 0x43, 0x53, 0x5B, 0x63, 0x67, 0x73, 0x7B,
        ];
        let [rd, rs1, rs2] = [(); 3].map(|()| random.choice([0, 1, 2, 5, 6, 7, 10, 11]).unwrap());
        let funct7 = number(random) as u32 % 128;
        let shaped =
            random.choice(major).unwrap() | rd << 7 | random.u32(..8) << 12 | rs1 << 15 | rs2 << 20 | funct7 << 25;
        if random.u8(..8) == 0 { random.u32(..) } else { shaped }
    };
    cases(is_long, 1500, |random| {
        let mut job = Job::new(random.choice(&programs).unwrap().clone());
        let words = (0..random.usize(1..4)).flat_map(|_| word(random).to_le_bytes()).collect();
        job.loads.push((job.program.symbol("words").unwrap().address, words));
        let mut simulator = Simulator::new(config.clone(), EngineKind::Model);
        (simulator.max_cycles, simulator.check) = (5000, random.u8(..4) == 0);
        simulator.run(&job, &mut Quiet).unwrap().report.is_success()
    });
}

fn configurations(is_long: bool) {
    let mut accepted = Vec::new();
    cases(is_long, 3000, |random| {
        let preset = Config::preset(random.choice(Config::PRESETS).unwrap()).unwrap().to_toml();
        let mut text = String::new();
        for (key, value) in preset.lines().filter_map(|line| line.split_once(" = ")) {
            match (random.u8(..8), value.parse::<u32>()) {
                (0, Ok(number)) => {
                    text += &format!("{key} = {}\n", [1, number / 2, number * 2, number + 1][random.usize(..4)])
                }
                (0 | 1, _) => text += &format!("{key} = {}\n", value.replace("true", "false")),
                _ => {}
            }
        }
        let text = if random.bool() { garbled(&(text + "# end\n"), random) } else { text };
        let config = Settings::from_toml(&text).and_then(|it| it.resolve());
        config.map(|config| accepted.push(config)).is_ok()
    });
    // A configuration may have stacks that only the hart has room for.
    accepted.retain(|config| config.check_stacks(Config::STACKS_BYTES).is_ok());
    for (seed, config) in (0..).zip(&accepted).step_by(accepted.len() / if is_long { 200 } else { 8 }) {
        let gemm = Gemm::random(config, "9x5x11".parse().unwrap(), seed);
        let report = gemm.run(&Simulator::new(config.clone(), EngineKind::Model), &mut Quiet).unwrap().run.report;
        assert!(report.is_success(), "{:?} on\n{}", report.findings, config.to_toml());
    }
}

fn replay_files(is_long: bool) {
    let config = tiny();
    cases(is_long, 150, |random| {
        let mut stream = warpmesh_regress::numbered(&config, random.u64(..));
        stream.steps.truncate(20);
        // Some seeds have a memory of their own.
        stream.config = config.clone();
        let Ok(stream) = garbled(&stream.to_string(), random).parse::<Stream>() else { return false };
        // Any other hardware would take a build.
        let replayed = (stream.config == config).then(|| warpmesh::replay(&stream, None, &mut Quiet).ok()).flatten();
        replayed.inspect(|(report, _)| assert_eq!(report.findings, [], "{stream}")).is_some()
    });
}

fn arrays(is_long: bool) {
    let (folder, file) = (Folder::new(), Matrix::small(3, 4, 1).fortran_npy(">f8"));
    let (start, rest) = file.split_at(10);
    let (header, data) = rest.split_at(rest.len() - 3 * 4 * 8);
    cases(is_long, 1000, |random| {
        let header = garbled(str::from_utf8(header).unwrap().trim_end(), random);
        let mut bytes = [&start[..8], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        npy::Reader::open(&folder.write("a.npy", bytes).path("a.npy")).and_then(npy::Reader::read).is_ok()
    });
}

fn grids(is_long: bool) {
    let text = "name = 'a'\nseed = [1, 2]\n[[config]]\nbase = 'fpga-small'\ndim = [2, 4]\ncisc_tile = [1, 1, 1]\n\
                [[workload]]\nrun = [['a.c', 'b.c']]\nD = 'X'\n[[workload]]\ngemm = '1x1x1'\n[synth]\ntarget = 'xc7'\n";
    cases(is_long, 2000, |random| Grid::parse(&garbled(text, random), &[]).is_ok_and(|grid| !grid.tasks().is_empty()));
}

warpmesh_testing::tiers!(long_commands: commands, instruction_words, configurations, replay_files, arrays, grids);
