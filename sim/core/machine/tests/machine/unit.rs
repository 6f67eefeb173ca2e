//! The cores' use of the unit's ports, and the count of multiply-adds.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use warpmesh_engine::{Engine, MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::register::{self, BUSY, CISC, INST, OCCUPANCY, RS1_LOW, RS2_HIGH};
use warpmesh_machine::FindingKind;
use warpmesh_model::Model;

use crate::support::{Run, assemble, run, run_on, shaped};

/// What a [`Stalling`] engine took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Taken {
    Write(u32, u32),
    Read(u32),
    Shared { line: u32, strobe: u32 },
}

/// The model behind ports that stall at random, and that check the rule that an offer is repeated until it is taken.
struct Stalling {
    model: Model,
    rng: Rng,
    cycle: u64,
    /// No register write is taken before this cycle.
    writes_from: u64,
    refused: Requests,
    taken: Arc<Mutex<Vec<Taken>>>,
}

impl Engine for Stalling {
    fn tick(&mut self, offered: &Requests, memory: &mut MainMemory) -> Responses {
        assert!(self.refused.write.is_none_or(|it| offered.write == Some(it)), "a write was withdrawn");
        assert!(self.refused.shared.is_none_or(|it| offered.shared == Some(it)), "an access was withdrawn");
        self.cycle += 1;
        let write = offered.write.filter(|_| self.cycle > self.writes_from && self.rng.u8(..8) == 0);
        let shared = offered.shared.filter(|_| self.rng.u8(..4) == 0);
        let responses = self.model.tick(&Requests { write, shared, ..*offered }, memory);
        self.refused.write = offered.write.filter(|_| !responses.write_taken);
        self.refused.shared = offered.shared.filter(|_| !responses.shared_taken);

        let mut taken = self.taken.lock().unwrap();
        taken.extend(offered.read.map(Taken::Read));
        taken.extend(write.filter(|_| responses.write_taken).map(|it| Taken::Write(it.offset, it.value)));
        taken.extend(
            shared.filter(|_| responses.shared_taken).map(|it| Taken::Shared { line: it.line, strobe: it.strobe }),
        );
        responses
    }
}

fn run_stalling(config: &Config, writes_from: u64, body: &str) -> (Run, Vec<Taken>) {
    let taken = Arc::default();
    let (model, rng, refused) = (Model::new(config), Rng::with_seed(1), Requests::default());
    let engine = Stalling { model, rng, cycle: 0, writes_from, refused, taken: Arc::clone(&taken) };
    let run = Run::with(config, &assemble(body), Box::new(engine), 1_000_000, true);
    assert!(run.outcome.is_success(), "{:#?}", run.outcome);
    (run, std::mem::take(&mut taken.lock().unwrap()))
}

#[test]
fn one_threads_register_accesses_keep_their_order() {
    let (_, taken) = run_stalling(
        &shaped(1, 1, 8),
        0,
        "
        li a1, UNIT; li a2, 7 << 25
        .rept 10
        sw a2, 0x10(a1); csrwi CISC, 16; lw a3, 0x28(a1); sw x0, 0x1C(a1); sw a2, (a1); csrrwi a4, CISC, 16
        .endr",
    );
    let flush = 7 << 25;
    use Taken::{Read, Write};
    let round = [Write(RS1_LOW, flush), Write(CISC, 16), Read(OCCUPANCY), Write(RS2_HIGH, 0), Write(INST, flush)];
    assert_eq!(taken, [&round[..], &[Read(BUSY), Write(CISC, 16)]].concat().repeat(10));
}

#[test]
fn the_csr_is_written_once_with_the_first_lanes_value() {
    let (mut run, taken) =
        run_stalling(&shaped(1, 1, 8), 0, "lanes 0xFC; addi a0, s0, -1; csrw CISC, a0; csrr a0, CISC; put a0");
    assert_eq!(taken, [Taken::Write(CISC, 1), Taken::Read(BUSY)]);
    assert_eq!(run.out(8), [0, 0, 1, 1, 1, 1, 1, 1]);
}

#[test]
fn a_stalled_command_blocks_neither_polls_nor_shared_memory_nor_fences() {
    let (run, _) = run_stalling(
        &shaped(1, 2, 8),
        5000,
        "
        warps; csrr a0, WARP; bnez a0, 1f; csrwi CISC, 16; issued: tmc x0
    1:  lanes; li a1, UNIT; li a2, SHARED
        .rept 10; lw a0, 0x20(a1); sw a0, (a2); fence; csrr a0, CISC; .endr; polled: nop",
    );
    assert!(run.at("polled")[0].cycle < 1000 && run.at("issued")[0].cycle > 5000);
}

#[test]
fn lanes_share_a_transfer_for_each_line() {
    let (_, taken) = run_stalling(
        &shaped(1, 1, 8),
        0,
        "
        lanes; li a1, SHARED + 64; add a2, a1, s0; sb s0, (a2)
        andi a2, s0, 1; slli a2, a2, 7; add a2, a2, a1; lw a0, (a2); amoadd.w a0, s0, (a2)",
    );
    let expected = [(2, 0xFF), (2, 0), (6, 0), (2, 0), (2, 0xF), (6, 0), (6, 0xF)];
    assert_eq!(taken, expected.map(|(line, strobe)| Taken::Shared { line, strobe }));
}

#[test]
fn a_fence_puts_the_cores_shared_stores_before_a_command() {
    let stores = "lanes; slli a1, s0, 5; li a2, SHARED; add a1, a1, a2; .rept 3; sw s0, (a1); .endr";
    let (_, taken) = run_stalling(&shaped(1, 1, 8), 0, &format!("{stores}; fence; csrwi CISC, 16"));
    assert_eq!((taken.len(), taken[24]), (25, Taken::Write(CISC, 16)));
}

#[test]
fn shared_memory_stays_right_under_stalls() {
    let (mut run, _) = run_stalling(
        &Config::default(),
        0,
        "
        warps; lanes; csrr s1, mhartid; li a1, SHARED; slli a2, s1, 6; add a2, a2, a1; sw x0, 32(a1)
        barrier 0, 8; li s2, 4
    1:  sh s1, 2(a2); sh s2, (a2); lw a3, (a2); lbu a3, (a2); addi a4, a1, 32; amoadd.w x0, a3, (a4)
        addi s2, s2, -1; bnez s2, 1b
        barrier 0, 8; lw a0, 32(a1); lhu a3, 2(a2); add a0, a0, a3; put a0",
    );
    assert!(run.out(256).into_iter().eq(2560..2560 + 256));
}

#[test]
fn a_refusal_says_when_warps_have_mixed_up_their_commands() {
    let is_blamed = |cores| {
        let findings = Run::new(&shaped(cores, 1, 1), &assemble("command 2, 0, 0")).outcome.findings;
        assert_eq!(findings[0].kind, FindingKind::BadCommand);
        findings[0].message.contains("several warps wrote the unit's registers")
    };
    assert!(is_blamed(2) && !is_blamed(1));
}

#[test]
fn a_run_ends_only_when_the_unit_is_idle() {
    let outcome = run("csrwi CISC, 0").outcome;
    assert!(outcome.cycles > 64 * 64 * 64 / 64, "{outcome:?}");
}

#[test]
fn multiply_adds_leave_out_padding_and_skipped_stages() {
    let macs = |body: &str| run(body).outcome.macs;
    assert_eq!(macs("csrwi CISC, 0; csrwi CISC, 9; csrwi CISC, 1"), 2 * 64 * 64 * 64);
    let bounds = "command 9, 3 << 32 | 2 << 16 | 1, 1 << 32 | 3 << 16 | 2";
    let cube = "command 9, 0, 1 << 32 | 1 << 16 | 1";
    // The third loop has the first one's bounds again.
    let loops =
        format!("{bounds}; command 8, 0, 0xB8; {cube}; command 8, 0, 0xB8; command 8, 0, 0xB8; command 8, 0, 0xF8");
    assert_eq!(macs(&loops), 2 * 15 * 22 * 5 + 512);

    let (a, b, c) = ("3 << 48 | 5 << 32", "5 << 48 | 7 << 32 | 64", "3 << 48 | 7 << 32 | 1 << 31");
    let none = "8 << 48 | 8 << 32 | 0xFFFFFFFF";
    assert_eq!(
        macs(&format!("command 6, {b}, {c}; command 4, {a}, {none}; command 6, {b}, {c}; command 4, {none}, {none}")),
        105
    );
    let mut config = shaped(1, 1, 1);
    config.features.output_stationary = true;
    let body = format!("command 0, 1 << 16, 1 << 48; command 6, {none}, {none}; command 4, {a}, {b}");
    assert_eq!(run_on(&config, &body).outcome.macs, 105);
}

#[test]
fn every_register_of_the_map_can_be_read_or_written() {
    for &(name, offset) in register::CONSTANTS {
        let is_allowed = |access: &str| {
            let run = Run::new(&shaped(1, 1, 1), &assemble(&format!("li a1, UNIT; {access} a0, {offset}(a1)")));
            run.outcome.findings.iter().all(|it| it.kind != FindingKind::Fault)
        };
        assert!(is_allowed("lw") || is_allowed("sw"), "{name}");
    }
}
