//! Kernels that are launched in work-groups, and the bench that they are tested on.

mod channels;
mod checking;
mod groups;

use std::io::sink;
use std::process::Command;
use std::sync::LazyLock;

use warpmesh_check::Checker;
use warpmesh_engine::Engine;
use warpmesh_isa::Config;
use warpmesh_isa::map::launch::LOCAL_WINDOW;
use warpmesh_machine::{Board, Completion, Finding, Launch, LaunchId, Link, Outcome, Pause, Program, RunOptions};
use warpmesh_model::Model;

const SOURCE: &str = include_str!("kernels.c");

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    warpmesh_sw::write_tree(&Config::default(), folder.path()).unwrap();
    std::fs::write(folder.path().join("kernels.c"), SOURCE).unwrap();
    let flags = "-O1 -g -Wall -Werror -ffreestanding -nostdlib -mno-relax -Iinclude -Ttext=0x80000000 -o out kernels.c";
    let mut gcc = Command::new("riscv64-unknown-elf-gcc");
    let output = gcc.current_dir(&folder).args(crate::support::RV32).args(flags.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Program::parse(&std::fs::read(folder.path().join("out")).unwrap()).unwrap()
});

/// Whether a finding names the line that has this comment.
fn names(finding: &Finding, comment: &str) -> bool {
    let line = SOURCE.lines().position(|it| it.contains(&format!("/* {comment} */"))).unwrap() as u32 + 1;
    finding.locations.iter().any(|it| it.file.ends_with("kernels.c") && it.line == line)
}

fn clustered(clusters: u32) -> Config {
    let mut config = Config::default();
    config.clusters = clusters;
    config
}

#[derive(Clone, Copy, Default)]
struct Buffer {
    address: u32,
    words: u32,
}

/// A board with the kernels loaded. Launches and buffers go to `device`.
struct Bench {
    board: Board,
    checkers: Vec<Option<Checker<'static>>>,
    device: usize,
    free: u32,
    max_cycles: u64,
}

impl Bench {
    fn new(config: &Config) -> Self {
        Self::linked(config, 1, Link::default())
    }

    fn checked(config: &Config) -> Self {
        Self { checkers: vec![Some(Checker::for_launches(config))], ..Self::new(config) }
    }

    fn linked(config: &Config, devices: usize, link: Link) -> Self {
        let engines =
            |_| (0..config.clusters).map(|_| Box::new(Model::new(config)) as Box<dyn Engine + Send>).collect();
        let mut board = Board::new(config, (0..devices).map(engines).collect(), link).unwrap();
        (0..devices).for_each(|device| board.device(device).load(&PROGRAM).unwrap());
        Self {
            board,
            checkers: (0..devices).map(|_| None).collect(),
            device: 0,
            free: 0x9000_0000,
            max_cycles: 1 << 22,
        }
    }

    /// A buffer that touches the one before it.
    fn empty(&mut self, words: u32) -> Buffer {
        self.free += 4 * words;
        Buffer { address: self.free - 4 * words, words }
    }

    fn filled(&mut self, words: impl IntoIterator<Item = u32>) -> Buffer {
        let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let buffer = self.empty(bytes.len() as u32 / 4);
        self.board.device(self.device).write(buffer.address, &bytes).unwrap();
        buffer
    }

    fn read(&mut self, buffer: Buffer) -> Vec<u32> {
        let mut bytes = vec![0; 4 * buffer.words as usize];
        self.board.device(self.device).read(buffer.address, &mut bytes).unwrap();
        bytes.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect()
    }

    /// `items` in groups of `group`, with a word of local memory for each.
    fn prepare(&mut self, kernel: &str, [items, group]: [u32; 2], [out, input]: [Buffer; 2], count: u32) -> Launch {
        let bytes = |it: Buffer| it.address..it.address + 4 * it.words;
        self.empty(64);
        let (metadata, arguments) = (self.empty(14).address, self.filled([out.address, input.address, count]));
        let mut launch = Launch::new(kernel, &PROGRAM, PROGRAM.symbol(kernel).unwrap().address, metadata);
        (launch.global_size[0], launch.local_size[0], launch.arguments) = (items, group, bytes(arguments));
        launch.local = LOCAL_WINDOW + 64..LOCAL_WINDOW + 64 + 4 * group;
        launch.buffers = vec![("out".into(), bytes(out)), ("in".into(), bytes(input))];
        launch
    }

    fn start(&mut self, launch: Launch) -> LaunchId {
        self.board.launch(self.device, launch).unwrap()
    }

    fn launch(&mut self, kernel: &str, range: [u32; 2], buffers: [Buffer; 2], count: u32) -> LaunchId {
        let launch = self.prepare(kernel, range, buffers, count);
        self.start(launch)
    }

    fn with_options<T>(&mut self, call: impl FnOnce(&mut Board, &mut [RunOptions]) -> T) -> T {
        let mut consoles = vec![sink(); self.checkers.len()];
        let options = consoles.iter_mut().zip(&mut self.checkers).map(|(console, checker)| {
            let options = RunOptions::new(console).max_cycles(self.max_cycles).threads(2);
            checker.iter_mut().fold(options, |options, it| options.observer(it))
        });
        call(&mut self.board, &mut options.collect::<Vec<_>>())
    }

    /// Runs for as long as anything moves, in slices of so many cycles.
    fn run_in_slices(&mut self, slice: u64) -> Vec<Completion> {
        let mut all = Vec::new();
        loop {
            match self.with_options(|board, options| board.run(board.now() + slice, options).unwrap()) {
                Pause::Ended(completions) => all.extend(completions),
                Pause::Time => {}
                Pause::Stuck | Pause::Idle => return all,
            }
        }
    }

    fn run(&mut self) -> Vec<Completion> {
        self.run_in_slices(1 << 40)
    }

    /// Runs, and insists that so many launches succeed.
    fn succeed(&mut self, launches: usize) -> Vec<Completion> {
        let completions = self.run();
        assert!(completions.len() == launches && completions.iter().all(|it| it.finding.is_none()), "{completions:#?}");
        completions
    }

    fn outcome(mut self) -> Outcome {
        let mut outcome = self.with_options(|board, options| board.conclude(options).unwrap()).remove(self.device);
        self.checkers.remove(self.device).into_iter().for_each(|checker| checker.finish(&mut outcome));
        outcome
    }
}
