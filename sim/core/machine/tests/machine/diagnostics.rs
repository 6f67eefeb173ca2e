//! What findings say.

use warpmesh_isa::Config;
use warpmesh_machine::{Finding, FindingKind, Location};
use warpmesh_model::Model;
use warpmesh_sw::{Compiler, Optimization, Options};

use crate::support::{RV32, Run, assemble, compile, finding, link, shaped};

/// The finding as it prints, with `PC` for each instruction's address.
fn text(finding: &Finding) -> String {
    let printed = finding.to_string();
    let mut parts = printed.split("pc 0x");
    parts.next().into_iter().chain(parts.map(|it| &it[8..])).collect::<Vec<_>>().join("PC")
}

#[test]
fn a_deadlock_says_who_waits_and_who_never_came() {
    let finding = finding(
        &Config::default(),
        "
        warps; lanes; csrr a0, mhartid; addi a1, a0, -136; sltiu a1, a1, 8; bnez a1, deserter
        split a2, s0; bnez a0, waiter
    joiner: join a2
    waiter: barrier 5, 8
    deserter:",
    );
    assert_eq!(
        text(&finding),
        "\
deadlock: no thread can run, and nothing can release those that wait
  core 0, warp 0, lane 0: waiting at `join` for the other lanes of the split, PC in joiner
  core 0, warp 0, lanes 1-7; core 0, warps 1-7, lanes 0-7; cores 1,3, warps 0-7, lanes 0-7; \
core 2, warps 0,2-7, lanes 0-7: waiting at barrier 5 for 8 warps of each core, PC in waiter
  core 2, warp 1, lanes 0-7: stopped, PC in deserter
  warps at barrier 5, core by core: 8, 8, 7, 8
  never came to barrier 5: core 2, warp 1, lanes 0-7
  matrix unit: idle, waiting for a command"
    );
}

#[test]
fn a_cycle_limit_says_what_the_threads_and_the_unit_were_doing() {
    let config = shaped(1, 2, 8);
    let elf =
        assemble("warps; csrr a0, WARP; bnez a0, 1f; feeder: csrwi CISC, 1; j feeder; 1: lanes; spinner: j spinner");
    let run = Run::with(&config, &elf, Box::new(Model::new(&config)), 3000, false);
    assert_eq!(run.outcome.cycles, 3000);
    let text = text(&run.finding());
    assert!(
        text.starts_with(
            "\
cycle-limit: the run had not ended after 3000 cycles
  core 0, warp 0, lane 0: waiting for the matrix unit to take a command, PC in feeder
  core 0, warp 1, lanes 0-7: running, PC in spinner
  matrix unit: computing"
        ),
        "{text}"
    );
}

#[test]
fn a_run_that_ends_on_the_limit_has_not_passed_it() {
    let (config, elf) = (shaped(1, 1, 1), assemble("nop"));
    let findings = |limit| Run::with(&config, &elf, Box::new(Model::new(&config)), limit, false).outcome.findings.len();
    assert_eq!([findings(0), findings(4), findings(5)], [1, 1, 0]);
}

#[test]
fn a_long_list_of_places_is_cut_short() {
    let body =
        "warps; lanes; csrr a0, mhartid; slli a0, a0, 2; la a1, 1f; add a0, a0, a1; jr a0; 1: .rept 64; j .; .endr";
    let config = shaped(1, 8, 8);
    let text = Run::with(&config, &assemble(body), Box::new(Model::new(&config)), 1000, false).finding().message;
    assert!(text.lines().count() == 15 && text.contains("and threads in 52 more places"), "{text}");
}

#[test]
fn a_bad_command_is_named_among_its_neighbours() {
    let config = shaped(2, 2, 8);
    let second = "warps; lanes 4; csrr a0, mhartid; li a1, 26; bne a0, a1, 1f; csrwi CISC, 0; csrwi CISC, 16";
    let cases = [
        (
            "command 2, 0xC0000000, 9 << 48 | 8 << 32",
            "MVIN(0xc0000000, 0x9000800000000): `rows` must be between 1 and DIM",
        ),
        ("command 99, 1, 2", "command 99(0x1, 0x2): no command has this number"),
        (
            "csrwi CISC, 20",
            "CISC word 0x00000014: this CISC version has no such opcode, or the word names another unit",
        ),
    ];
    for (command, message) in cases {
        let finding = finding(&config, &format!("{second}; culprit: {command}; later: csrwi CISC, 16; 1:"));
        let who = "issued by core 1, warp 1, lane 2: PC in culprit";
        assert_eq!(text(&finding), format!("bad-command: the matrix unit refused {message}\n  {who}"));
    }
    let from_word = finding(&shaped(1, 1, 1), "command 10, 0xA0000000, 0xA1000000; csrwi CISC, 12").message;
    assert!(
        from_word.contains("refused LOOP_WS(0x1, 0x2e0) from CISC word 0x0000000c: the loop loads A and B"),
        "{from_word}"
    );
}

#[test]
fn a_bus_error_names_the_address_and_the_command() {
    let tile = "8 << 48 | 8 << 32";
    let cases = [
        (format!("command 2, 0x1000, {tile}"), "MVIN(0x1000, 0x8000800000000) could not read", 0x1000_u32),
        (
            format!("command 0, 2, 0x1000; command 3, 0xFEFFE000, {tile}"),
            "MVOUT(0xfeffe000, 0x8000800000000) could not write",
            0xFF00_0000,
        ),
        (
            "command 10, 0xA0000000, 0x4000; csrwi CISC, 10".into(),
            "LOOP_WS(0x1, 0x2e0) from CISC word 0x0000000a could not read",
            0x4000,
        ),
    ];
    for (commands, subject, address) in cases {
        let good = format!("command 2, 0xA0000000, {tile}");
        let text = text(&finding(&shaped(1, 1, 1), &format!("{good}; culprit: {commands}; later: {good}")));
        assert!(text.starts_with(&format!("fault: {subject}: ")), "{text}");
        assert!(text.contains(&format!("bytes at {address:#010x} are not in main memory")), "{text}");
        assert!(text.ends_with("\n  issued by core 0, warp 0, lane 0: PC in culprit"), "{text}");
    }
}

const KERNEL: &str = r#"#include <string.h>
#include <vx_intrinsics.h>
#include "include/gemmini.h"
#include "gemmini_mmio.h"
volatile int choice; int *volatile nowhere;
static inline void helper(void) { *nowhere = 1; }
int main(void) {
  if (vx_core_id() != 0) return 0;
  if (choice == 0) helper();
  if (choice == 1) vx_barrier(0, 1);
  if (choice == 2) gemmini_extended_mvin(nowhere, 0, DIM, 0);
  if (choice == 3) choice = strlen((char *)nowhere);
  return 0;
}"#;

#[test]
fn locations_are_the_users_own_lines() {
    let config = Config::default();
    let cases = [
        (FindingKind::Fault, 6, "PC in helper at /src/kernel.c:6"),
        (FindingKind::Deadlock, 10, "PC in vx_barrier, called from main at /src/kernel.c:10"),
        (FindingKind::BadCommand, 11, "main at /src/kernel.c:11"),
        (FindingKind::Fault, 12, "PC in strlen, called from main at /src/kernel.c:12"),
    ];
    for &compiler in Compiler::ALL {
        for optimization in ["0", "2"] {
            let mut options = Options::default();
            (options.compiler, options.optimization) = (compiler, optimization.parse::<Optimization>().unwrap());
            let program = warpmesh_machine::Program::parse(&compile(&config, KERNEL, options)).unwrap();
            for (choice, (kind, line, place)) in cases.into_iter().enumerate() {
                let mut machine =
                    warpmesh_machine::Machine::new(&config, &program, Box::new(Model::new(&config))).unwrap();
                machine.write(program.symbol("choice").unwrap().address, &[choice as u8]).unwrap();
                let outcome =
                    machine.run(warpmesh_machine::RunOptions::new(&mut Vec::new()).max_cycles(1 << 20)).unwrap();
                let finding = &outcome.findings[0];
                assert!(text(finding).contains(place), "{compiler} -O{optimization}: {finding}");
                assert_eq!(
                    (finding.kind, &finding.locations[0]),
                    (kind, &Location { file: "/src/kernel.c".into(), line })
                );
            }
        }
    }
}

#[test]
fn a_pc_is_named_only_after_code_that_may_hold_it() {
    let start = ".globl _start; _start: j 1f";
    for before in [
        ".data; datum: .word 0; .section .more, \"ax\"; nop",
        ".type ended, @function; ended: nop; .size ended, 4",
        ".type table, @object; table: .word 0",
    ] {
        let run = Run::new(&shaped(1, 1, 1), &link(&format!("{start}\n{before}\n1: unimp"), RV32));
        let message = run.finding().message;
        assert!(
            message.lines().nth(1).is_some_and(|line| line.contains("pc 0x8") && !line.contains(" in ")),
            "{message}"
        );
    }
}
