//! What the tests share.

use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;

use warpmesh_check::{Area, Checker};
use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, OPERAND_A};
use warpmesh_machine::{Machine, Outcome, Program, RunOptions};
use warpmesh_model::Model;
use warpmesh_sw::{Compiler, Error, Image, Optimization, Options, Target, write_tree};
use warpmesh_testing::Folder;

/// Far more than any test needs, and little enough that a hang ends soon.
const MAX_CYCLES: u64 = 200_000_000;

pub fn in_repository(path: &str) -> PathBuf {
    warpmesh_testing::repository().join(path)
}

/// The machine that `PRESET [KEY=VALUE]... [rv64]` describes.
pub fn machine(description: &str) -> (Config, Target) {
    match description.strip_suffix(" rv64") {
        Some(unit) => (warpmesh_testing::config(unit), Target::Hart),
        None => (warpmesh_testing::config(description), Target::Cluster),
    }
}

/// Options under which any warning is an error.
pub fn strict(compiler: Compiler, optimization: Optimization, target: Target) -> Options {
    let mut options = Options::default();
    (options.compiler, options.optimization, options.target) = (compiler, optimization, target);
    options.flags = ["-Wall", "-Wextra", "-Werror"].map(String::from).into();
    options
}

/// The program of a build that succeeded in silence.
#[track_caller]
pub fn clean(build: Result<Image, Error>) -> Program {
    let image = build.unwrap_or_else(|error| panic!("{error}"));
    assert!(image.warnings.is_empty(), "{}", image.warnings);
    Program::parse(&image.elf).unwrap()
}

/// A problem that a bundled kernel solves.
pub trait Compiled {
    const COMPILE: fn(&Config, &Options) -> Result<Image, Error>;
}

/// The bundled kernel for such problems, built for one machine.
pub struct Bundled<P> {
    pub description: String,
    pub config: Config,
    pub program: Program,
    problem: PhantomData<P>,
}

impl<P: Compiled> Bundled<P> {
    pub fn new(description: &str) -> Self {
        Self::built(description, Compiler::Clang, Optimization::O2)
    }

    pub fn built(description: &str, compiler: Compiler, optimization: Optimization) -> Self {
        let (config, _) = machine(description);
        let program = clean(P::COMPILE(&config, &strict(compiler, optimization, Target::Cluster)));
        Self { description: description.into(), config, program, problem: PhantomData }
    }
}

pub fn load(config: &Config, program: &Program) -> Machine {
    let engines = (0..config.clusters).map(|_| Box::new(Model::new(config)) as _);
    Machine::with_engines(config, program, engines.collect()).unwrap()
}

/// Runs a program that owns `areas` besides its image under `--check`, and returns what it printed too.
pub fn run_checked(machine: &mut Machine, config: &Config, program: &Program, areas: &[Area]) -> (Outcome, String) {
    let (mut console, mut checker) = (Vec::new(), Checker::new(config, program, areas));
    let mut outcome = machine.run(RunOptions::new(&mut console).max_cycles(MAX_CYCLES).observer(&mut checker)).unwrap();
    checker.finish(&mut outcome);
    (outcome, String::from_utf8(console).unwrap())
}

/// Runs a program that must end without a finding.
#[track_caller]
pub fn run(machine: &mut Machine) -> (Outcome, String) {
    let mut console = Vec::new();
    let outcome = machine.run(RunOptions::new(&mut console).max_cycles(MAX_CYCLES)).unwrap();
    let console = String::from_utf8(console).unwrap();
    if let Some(finding) = outcome.findings.first() {
        panic!("{finding}\nafter printing:\n{console}");
    }
    (outcome, console)
}

/// Builds `a.out` with `commands`, which must draw no warning, beside the tree `DIR`. Then runs it.
pub fn run_own_build(folder: &Folder, commands: &str) -> (Outcome, String) {
    write_tree(&Config::default(), &folder.path("DIR")).unwrap();
    assert_eq!(folder.shell(commands, &[]).succeeds().stderr, "");
    run(&mut load(&Config::default(), &Program::parse(&folder.read("a.out")).unwrap()))
}

pub fn read(machine: &mut Machine, address: u32, bytes: usize) -> Vec<u8> {
    let mut data = vec![0; bytes];
    machine.read(address, &mut data).unwrap();
    data
}

/// Main memory from `OPERAND_A` on: pieces with guard bytes around each.
pub struct Arena(Vec<u8>);

impl Arena {
    const GUARD: [u8; 4096] = [0xA5; _];

    pub fn new() -> Self {
        Self(Self::GUARD.into())
    }

    /// A piece is aligned as well as its size is and no better, so that ragged matrices get odd addresses.
    pub fn place(&mut self, bytes: &[u8]) -> Range<usize> {
        let alignment = 1 << (bytes.len() | Self::GUARD.len()).trailing_zeros();
        let start = self.0.len().next_multiple_of(2 * alignment) + alignment;
        self.0.resize(start, Self::GUARD[0]);
        self.0.extend(bytes.iter().chain(&Self::GUARD));
        start..start + bytes.len()
    }

    pub fn address(piece: &Range<usize>) -> u32 {
        OPERAND_A + piece.start as u32
    }

    /// Runs a bundled kernel, which must succeed in silence and change only `outputs`. Returns the bytes that it
    /// leaves.
    pub fn run(
        &self,
        config: &Config,
        program: &Program,
        arguments: &[u8],
        outputs: &[&Range<usize>],
        case: &str,
    ) -> (Outcome, Vec<u8>) {
        let mut machine = load(config, program);
        machine.write(OPERAND_A, &self.0).unwrap();
        machine.write(ARGUMENTS, arguments).unwrap();
        let (outcome, console) =
            run_checked(&mut machine, config, program, &[Area::filled(OPERAND_A, self.0.len() as u32)]);
        assert!(outcome.findings.is_empty(), "{case}\n{}", outcome.findings[0]);
        assert_eq!((outcome.exit_status, console.as_str()), (0, ""), "{case}");
        assert!(outcome.kernel_cycles < outcome.cycles, "no marks: {case}");

        let after = read(&mut machine, OPERAND_A, self.0.len());
        let stray = (0..after.len()).find(|at| after[*at] != self.0[*at] && !outputs.iter().any(|it| it.contains(at)));
        assert_eq!(stray, None, "a byte outside the outputs changed: {case}");
        (outcome, after)
    }
}
