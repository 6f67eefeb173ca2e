//! Cores that run ahead and jump while they wait count exactly what they count when every cycle is ticked.

use std::collections::VecDeque;
use std::io;

use fastrand::Rng;
use warpmesh_engine::{Engine, Lookahead, MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::{RESULT, register};
use warpmesh_machine::{CoreEvent, Event, FindingKind, Interest, Machine, Observer, Outcome, Program, RunOptions};

use crate::support::{RV64, assemble, link, shaped};

/// A unit whose every write or command is a job of as many cycles as it says. It holds two jobs, and stores at
/// [`RESULT`] how many have ended.
#[derive(Default)]
struct Timer {
    jobs: VecDeque<u64>,
    ended: u32,
}

impl Timer {
    fn is_full(&self) -> bool {
        self.jobs.len() == 2
    }
}

impl Engine for Timer {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let read_value = match requests.read {
            Some(register::BUSY) => (!self.jobs.is_empty()).into(),
            Some(register::OCCUPANCY) => self.jobs.len() as u32,
            _ => self.jobs.front().map_or(0, |&left| left as u32 / 256),
        };
        let write = requests.write.filter(|_| !self.is_full());
        let command = requests.command.filter(|_| !self.is_full());
        if self.jobs.pop_front_if(|left| *left == 0).is_some() {
            self.ended += 1;
            memory.store(RESULT, self.ended.to_le_bytes()).unwrap();
        } else if let Some(left) = self.jobs.front_mut() {
            *left -= 1;
        }
        self.jobs.extend(write.map(|it| it.value.into()).or(command.map(|it| it.rs1)));
        Responses {
            write_taken: write.is_some(),
            command_taken: command.is_some(),
            shared_taken: requests.shared.is_some(),
            shared_data: requests.shared.filter(|it| it.strobe == 0).map(|_| [self.jobs.len() as u8; _]),
            read_value,
            busy: !self.jobs.is_empty(),
            ..Responses::default()
        }
    }

    fn lookahead(&self, offered: &Requests, _: &MainMemory) -> Lookahead {
        let would_take = (offered.write.is_some() || offered.command.is_some()) && !self.is_full();
        let cycles = if would_take { 0 } else { self.jobs.front().copied().unwrap_or(u64::MAX) };
        Lookahead { cycles, busy: !self.jobs.is_empty(), occupancy: self.jobs.len() as u32 }
    }
}

/// Counts the cores' events.
struct EventCount(Interest, u64);

impl Observer for EventCount {
    fn observe(&mut self, _: u64, event: &Event<'_>) -> io::Result<()> {
        self.1 += u64::from(matches!(event, Event::Core(it) if !matches!(it, CoreEvent::Issue { .. })));
        Ok(())
    }

    fn interest(&self) -> Interest {
        self.0
    }
}

/// Runs a program cycle by cycle, unwatched, and watched only for order, and insists that the three agree. Returns the
/// outcome, and how many times as many events the first had as the last.
fn agrees(config: &Config, elf: &[u8], max_cycles: u64, what: &str) -> (Outcome, u64) {
    let program = Program::parse(elf).unwrap();
    let [ticked, unwatched, ordered] = [Some(true), None, Some(false)].map(|every_cycle| {
        let mut machine = Machine::new(config, &program, Box::<Timer>::default()).unwrap();
        let (mut console, mut count, mut out) = (Vec::new(), EventCount(Interest::NONE, 1), vec![0; 16384]);
        (count.0.every_cycle, count.0.order) = (every_cycle == Some(true), true);
        let options = RunOptions::new(&mut console).max_cycles(max_cycles);
        let outcome = machine.run(if every_cycle.is_some() { options.observer(&mut count) } else { options }).unwrap();
        machine.read(program.symbol("out").unwrap().address, &mut out).unwrap();
        (outcome, out, count.1)
    });
    for other in [&unwatched, &ordered] {
        assert_eq!(other.0, ticked.0, "{what}");
        assert!(other.1 == ticked.1, "the threads saw other times: {what}");
    }
    (ticked.0, ticked.2 / ordered.2)
}

/// Each leaves 0 in a0 at last. s1 points at the unit, s2 at [`RESULT`], and s3 is the number of jobs.
const POLLS: [&str; 5] = [
    "lw a0, 0x20(s1)",
    "lw a0, 0x28(s1)",
    "csrr a0, CISC",
    "lw a0, (s2); sub a0, a0, s3",
    "li a0, UNIT; lw a0, 0x28(a0); lw a1, 0x20(s1); or a0, a0, a1",
];

/// Polls that go to the unit each time.
const UNPROMISED_POLLS: [&str; 2] = ["lw a0, 0x34(s1)", "li a0, SHARED; lw a0, (a0)"];

/// Further work in a loop, which still repeats.
const IDLE: [&str; 8] = [
    "nop",
    "div a2, s3, s3; mv a2, a2",
    "fence",
    "call leaf",
    "vote ANY, a2, s0",
    "andi a2, s0, 1; beqz a2, 2f; mul a2, a2, a2; 2:",
    "fdiv.s f1, f2, f3; xori a3, a3, 1",
    "la a2, cell; lb a2, (a2)",
];

/// Work that leaves a trace.
const BUSY: [&str; 6] = [
    "addi s4, s4, 1",
    "csrr a2, mcycle; andi a2, a2, 0x400; or s4, s4, a2; li a2, 0",
    "la a2, cell; amoadd.w x0, s3, (a2)",
    "la a2, cell; lw a3, (a2); addi a3, a3, 1; sw a3, (a2); li a3, 0",
    "slti x0, x1, -1047; slti x0, x1, -499",
    "li a2, CONSOLE; sb s3, (a2)",
];

fn waiter(poll: &str, work: &str) -> String {
    format!("1: {poll}; {work}; bnez a0, 1b")
}

/// Thread 0 issues `jobs`, and the warps take `roles` in turn. At the end each thread notes what it has counted.
fn program(jobs: &[u32], roles: &[String]) -> String {
    let issue = |jobs: &[u32]| {
        let writes: String = jobs.iter().map(|job| format!("li a1, {job}; csrw CISC, a1; ")).collect();
        format!("csrr a0, mhartid; bnez a0, 1f; {writes} 1:")
    };
    let choose: String = (0..roles.len()).map(|role| format!("beqz a0, role{role}; addi a0, a0, -1\n")).collect();
    let bodies: String = roles.iter().enumerate().map(|(role, body)| format!("role{role}: {body}; j done\n")).collect();
    format!(
        "warps; lanes; li s1, UNIT; li s2, {RESULT}; li s3, {}
        {}; csrr t5, 0xFC1; bar x0, t5; {}
        csrr a0, CORE; csrr a1, WARP; add a0, a0, a1; li a1, {}; remu a0, a0, a1
        {choose}{bodies}
    leaf: ret
    done: csrr a0, mcycle; csrr a1, minstret; slli a1, a1, 12; xor a0, a0, a1; la a1, cell; lw a1, (a1)
        add a0, a0, a1; add a0, a0, s4; put a0",
        jobs.len(),
        issue(&jobs[..1]),
        issue(&jobs[1..]),
        roles.len(),
    )
}

const OTHER_WARPS: &str = "csrr a0, WARP; bnez a0, done; li a1, 1; 1: csrr a0, WARP_MASK; bne a0, a1, 1b";

fn random_waiters_count_the_same(is_long: bool) {
    let mut jumped = 0;
    let cases = if is_long { 2000 } else { 60 };
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let (cores, warps, lanes) =
            [(4, 8, 8), (1, 1, 1), (2, 3, 13), (1, 8, 4), (3, 32, 2), (2, 2, 8)][rng.usize(..6)];
        let mut config = shaped(cores, warps, lanes);
        if rng.bool() {
            let timing = &mut config.timing;
            (timing.issue_gap, timing.control_gap, timing.dependency_gap) =
                (rng.u32(1..6), rng.u32(1..90), rng.u32(..6));
            (timing.shared_latency, timing.l1_latency, timing.barrier_latency) = (rng.u32(1..12), rng.u32(1..80), 1);
        }
        let jobs: Vec<_> = (0..rng.usize(1..5)).map(|_| rng.u32(1500..6000)).collect();
        let mut role = |_| match rng.u8(..12) {
            0 => "nop".to_owned(),
            1 => OTHER_WARPS.to_owned(),
            2 => waiter(rng.choice(UNPROMISED_POLLS).unwrap(), "nop"),
            3 | 4 => waiter(rng.choice(POLLS).unwrap(), rng.choice(BUSY).unwrap()),
            _ => waiter(rng.choice(POLLS).unwrap(), rng.choice(IDLE).unwrap()),
        };
        let roles: Vec<_> = (0..=seed % 3).map(&mut role).collect();
        let max_cycles = if rng.u8(..4) == 0 { rng.u64(1000..8000) } else { 100_000 };
        let what = format!("seed {seed}: {roles:?}");
        jumped += u64::from(agrees(&config, &assemble(&program(&jobs, &roles)), max_cycles, &what).1 >= 2);
    }
    assert!(jumped > cases / 8, "only {jumped} cases jumped far");
}

#[test]
fn every_kind_of_polling_is_jumped_over() {
    let plain = POLLS.map(|poll| vec![waiter(poll, "nop")]);
    let working = IDLE.map(|work| vec![waiter(POLLS[0], work)]);
    let mixed = vec![OTHER_WARPS.to_owned(), waiter(POLLS[0], "nop"), waiter(POLLS[1], "nop")];
    for roles in plain.into_iter().chain(working).chain([mixed]) {
        let what = format!("{roles:?}");
        let (outcome, saving) = agrees(&shaped(2, 2, 8), &assemble(&program(&[40_000; 3], &roles)), u64::MAX, &what);
        assert!(outcome.is_success() && saving >= 10, "{what} saved a factor of {saving}: {outcome:#?}");
    }
}

#[test]
fn work_that_leaves_a_trace_is_not_jumped_over() {
    for work in BUSY {
        let elf = assemble(&program(&[8000], &[waiter(POLLS[0], work)]));
        assert_eq!(agrees(&shaped(1, 1, 8), &elf, u64::MAX, work).1, 1, "{work}");
    }
}

#[test]
fn a_deadlock_is_found_in_the_same_cycle() {
    let roles = [OTHER_WARPS.to_owned(), "barrier 1, 2".to_owned()];
    let (outcome, _) = agrees(&shaped(1, 2, 8), &assemble(&program(&[3000], &roles)), u64::MAX, "deadlock");
    assert_eq!(outcome.findings[0].kind, FindingKind::Deadlock);
}

#[test]
fn the_hart_counts_the_same() {
    let job = |cycles: u32| format!("li a0, {cycles}; .insn r 0x7B, 3, 7, x0, a0, x0");
    let note = "csrr a1, mcycle; sd a1, (s0); addi s0, s0, 8";
    let pause = "li a0, 700; 1: addi a0, a0, -1; bnez a0, 1b";
    let steps = [&job(900), &job(5000), &job(300), "fence", &job(1000), pause, "fence", &job(2000), pause, &job(700)];
    let text = format!(
        ".option norelax; .data; .balign 8; .globl tohost, out; tohost: .quad 0; out: .space 16384
        .text; .globl _start; _start: la s0, out; {}; li a0, 1; sd a0, tohost, a1",
        steps.join(&format!("; {note}; "))
    );
    let (config, elf) = (Config::preset("gemmini-int8").unwrap(), link(&text, RV64));
    assert!(agrees(&config, &elf, u64::MAX, "to the end").0.is_success());
    [500, 4000, 6300, 11_000].into_iter().for_each(|limit| drop(agrees(&config, &elf, limit, "to a limit")));
}

warpmesh_testing::tiers!(long_cores: random_waiters_count_the_same);
