//! Builds and runs test programs.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;
use warpmesh_engine::Engine;
use warpmesh_isa::Config;
use warpmesh_isa::map::RAM_BASE;
use warpmesh_machine::{CoreEvent, Event, Finding, Machine, Observer, Outcome, Program, RunOptions};
use warpmesh_model::Model;

pub const RV32: &[&str] = &["-march=rv32imaf_zifencei", "-mabi=ilp32f"];
pub const RV64: &[&str] = &["-march=rv64gc", "-mabi=lp64d"];

const LINKER_SCRIPT: &str = "
    SECTIONS {
        . = 0x80000000; .text : { *(.text) }
        . = ALIGN(4096); .data : { *(.data) } .bss : { *(.bss) }
        . = 0xFF000000; .shared : { *(.shared) }
    }";

/// The default machine with another shape of cluster.
pub fn shaped(cores: u32, warps: u32, lanes: u32) -> Config {
    let mut config = Config::default();
    (config.cores, config.warps, config.lanes) = (cores, warps, lanes);
    config
}

/// Assembles and links `text`, which has no debug information.
pub fn link(text: &str, flags: &[&str]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("test.S"), text).unwrap();
    fs::write(folder.path().join("test.ld"), LINKER_SCRIPT).unwrap();
    let mut gcc = Command::new("riscv64-unknown-elf-gcc");
    gcc.current_dir(&folder).args(flags).args(["-nostdlib", "-T", "test.ld", "test.S", "-o", "test.elf"]);
    let output = gcc.output().expect("riscv64-unknown-elf-gcc is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(folder.path().join("test.elf")).unwrap()
}

/// A program for the cluster that has `body` after the prelude and then stops.
pub fn assemble(body: &str) -> Vec<u8> {
    link(&format!("{}\n{body}\n.text\ntmc x0\n", include_str!("prelude.S")), RV32)
}

/// Compiles C with the bundled runtime. Debug information calls the file `kernel.c`.
pub fn compile(config: &Config, source: &str, mut options: warpmesh_sw::Options) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("kernel.c");
    fs::write(&path, source).unwrap();
    options.flags.push(format!("-ffile-prefix-map={}=/src", folder.path().display()));
    warpmesh_sw::compile(config, &[Path::new(&path)], &options).unwrap_or_else(|error| panic!("{error}")).elf
}

/// One instruction that a warp issued.
#[derive(Clone, Copy, Debug)]
pub struct Issue {
    pub cycle: u64,
    pub core: u32,
    pub warp: u32,
    pub pc: u32,
    pub lanes: u32,
}

#[derive(Default)]
struct Issues(Vec<Issue>);

impl Observer for Issues {
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()> {
        if let Event::Core(CoreEvent::Issue { core, warp, pc, lanes }) = *event {
            self.0.push(Issue { cycle, core, warp, pc, lanes });
        }
        Ok(())
    }
}

/// A run that has ended.
pub struct Run {
    pub program: Program,
    pub machine: Machine,
    pub outcome: Outcome,
    pub console: String,
    /// Empty unless the run was traced.
    pub issues: Vec<Issue>,
}

/// Runs assembly on one core of 8 warps of 8 lanes, and insists that it succeeds.
pub fn run(body: &str) -> Run {
    run_on(&shaped(1, 8, 8), body)
}

pub fn run_on(config: &Config, body: &str) -> Run {
    let run = Run::traced(config, &assemble(body));
    assert!(run.outcome.is_success(), "{:#?}", run.outcome);
    run
}

/// The only finding of an assembly program.
pub fn finding(config: &Config, body: &str) -> Finding {
    Run::new(config, &assemble(body)).finding()
}

impl Run {
    pub fn new(config: &Config, elf: &[u8]) -> Self {
        Self::with(config, elf, Box::new(Model::new(config)), 2_000_000, false)
    }

    /// A run without the fast paths, which pauses every few cycles.
    pub fn plain(config: &Config, elf: &[u8]) -> Self {
        let program = Program::parse(elf).unwrap();
        let engines = (0..config.clusters).map(|_| Box::new(Model::new(config)) as _).collect();
        let (mut machine, mut console) = (Machine::with_engines(config, &program, engines).unwrap(), Vec::new());
        machine.disable_fast_paths();
        let mut options = RunOptions::new(&mut console).max_cycles(2_000_000);
        let outcome = loop {
            let pause = machine.now() + 77;
            match machine.run_until(pause, &mut options).unwrap() {
                Some(outcome) => break outcome,
                None => assert!(machine.now() == pause || config.clusters > 1 && machine.now() < pause + 128),
            }
            machine.read(RAM_BASE, &mut [0; 4]).unwrap();
            assert!(!machine.threads().is_empty());
        };
        Self { program, machine, outcome, console: String::from_utf8(console).unwrap(), issues: Vec::new() }
    }

    pub fn traced(config: &Config, elf: &[u8]) -> Self {
        Self::with(config, elf, Box::new(Model::new(config)), 2_000_000, true)
    }

    pub fn with(config: &Config, elf: &[u8], engine: Box<dyn Engine + Send>, max_cycles: u64, is_traced: bool) -> Self {
        let program = Program::parse(elf).unwrap();
        let mut machine = Machine::new(config, &program, engine).unwrap();
        let (mut console, mut issues) = (Vec::new(), Issues::default());
        let options = RunOptions::new(&mut console).max_cycles(max_cycles);
        let outcome = machine.run(if is_traced { options.observer(&mut issues) } else { options }).unwrap();
        Self { program, machine, outcome, console: String::from_utf8(console).unwrap(), issues: issues.0 }
    }

    pub fn finding(&self) -> Finding {
        assert_eq!(self.outcome.findings.len(), 1, "{:#?}", self.outcome);
        self.outcome.findings[0].clone()
    }

    pub fn address(&self, symbol: &str) -> u32 {
        self.program.symbol(symbol).unwrap().address
    }

    pub fn bytes(&mut self, address: u32, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.machine.read(address, &mut bytes).unwrap();
        bytes
    }

    pub fn words(&mut self, address: u32, count: usize) -> Vec<u32> {
        self.bytes(address, 4 * count).as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect()
    }

    /// What the first threads gave to `put`.
    pub fn out(&mut self, threads: usize) -> Vec<u32> {
        self.words(self.address("out"), threads)
    }

    pub fn cell(&mut self) -> u32 {
        self.words(self.address("cell"), 1)[0]
    }

    /// Each issue of the instruction at a label.
    pub fn at(&self, label: &str) -> Vec<Issue> {
        let pc = self.address(label);
        self.issues.iter().copied().filter(|it| it.pc == pc).collect()
    }

    /// The group of each issue of the instruction at a label.
    pub fn groups(&self, label: &str) -> Vec<u32> {
        self.at(label).iter().map(|it| it.lanes).collect()
    }
}
