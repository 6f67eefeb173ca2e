//! Each thing that a lane may not do ends the run with its own words.

use warpmesh_machine::FindingKind;

use crate::support::{Run, assemble, shaped};

/// Checks that `body` faults at the label `here`, in these lanes.
fn assert_faults(body: &str, lanes: &str, message: &str) {
    let run = Run::new(&shaped(1, 8, 8), &assemble(body));
    let finding = run.finding();
    let place = format!("  core 0, warp 0, {lanes}: pc {:#010x} in here", run.address("here"));
    assert_eq!(finding.kind, FindingKind::Fault);
    assert_eq!(
        finding.message.lines().collect::<Vec<_>>(),
        [message, &place, "  matrix unit: idle, waiting for a command"]
    );
}

#[test]
fn illegal_instructions() {
    let double = ": the cluster has no double precision; compile for rv32imaf";
    let cases = [
        (0x0000_0000_u32, ": there is no code here"),
        (0xFFFF_FFFF, ""),
        (0x0400_040B, ": `mma` takes FP32 or int32, and the same for its inputs and its output"),
        (0x1000_500B, ""), // a work-group instruction with funct3 5
        (0x0020_B07B, ": the cluster has no RoCC port or tensor core; include gemmini_mmio.h to drive the matrix unit"),
        (0x0200_0053, double), // fadd.d
        (0x0000_3007, double), // fld
        (0x0000_600B, ""),     // custom-0 with funct3 6
        (0x0000_5053, ""),     // fadd.s with a reserved rounding mode
        (0x0200_1013, ""),     // slli by 32
        (0x0000_3003, ""),     // ld
        (0x0000_003B, ""),     // addw
        (0x3020_0073, ""),     // mret
        (0x0000_8002, ""),     // c.jr x0
        (0x0000_6101, ""),     // c.addi16sp by 0
        (0x0000_4002, ""),     // c.lwsp into x0
        (0x0000_9001, ""),     // c.srli by 32
        (0x0000_9C01, ""),     // c.subw
    ];
    for (word, reason) in cases {
        let message = format!("illegal instruction {word:#010x}{reason}");
        assert_faults(&format!("lanes 0x2D; here: .word {word}"), "lanes 0,2-3,5", &message);
    }
}

#[test]
fn system_instructions_and_csrs() {
    let cases = [
        ("ecall", "`ecall`: there is no operating system to answer it"),
        ("ebreak", "`ebreak`, as a trap or a failed assertion executes"),
        (
            "unimp",
            "illegal instruction 0xc0001073: `unimp`, as `__builtin_trap()` or code that should be unreachable executes",
        ),
        ("csrr a0, 0x7C0", "unknown CSR 0x7c0"),
        ("csrr a0, 0xCC5", "unknown CSR 0xcc5"),
        ("csrw LANE, a0", "write to the read-only CSR 0xcc0"),
        ("csrsi mcycle, 1", "write to the read-only CSR 0xb00"),
        ("csrsi CISC, 1", "the matrix unit's CSR takes whole words; its bits cannot be set or cleared"),
    ];
    for (instruction, message) in cases {
        assert_faults(&format!("nop; here: {instruction}"), "lane 0", message);
    }
    let message = "a float instruction rounds by `frm`, which holds a reserved value";
    assert_faults("lanes; fsrm s0; fmin.s f0, f0, f0; here: fadd.s f0, f0, f0", "lanes 5-7", message);
}

#[test]
fn bad_accesses() {
    let cases = [
        ("0", "lw a0", "4-byte load at 0x00000000: nothing is mapped there"),
        ("0x7FFFFFFF", "sb a0", "1-byte store at 0x7fffffff: nothing is mapped there"),
        ("PRINT + 0x200", "sw a0", "4-byte store at 0xff010200: nothing is mapped there"),
        ("UNIT + 0x100", "sw a0", "4-byte store at 0xff013100: nothing is mapped there"),
        ("0xC0000002", "flw f0", "4-byte load at 0xc0000002 is misaligned"),
        ("SHARED + 1", "sh a0", "2-byte store at 0xff000001 is misaligned"),
        ("0xC0000002", "amoadd.w a0, a0", "4-byte atomic access at 0xc0000002 is misaligned"),
        ("0xC0000002", "sc.w a0, a0", "4-byte atomic access at 0xc0000002 is misaligned"),
        ("UNIT + 0x20", "lb a0", "1-byte load at 0xff013020: the matrix unit's registers take only 4-byte accesses"),
        ("UNIT", "sh a0", "2-byte store at 0xff013000: the matrix unit's registers take only 4-byte accesses"),
        ("UNIT + 0x10", "lw a0", "4-byte load at 0xff013010: this register of the matrix unit is write-only"),
        ("UNIT + 0x20", "sw a0", "4-byte store at 0xff013020: this register of the matrix unit is read-only"),
        ("UNIT + 4", "sw a0", "4-byte store at 0xff013004: the matrix unit has no register there"),
        ("UNIT + 0x20", "lr.w a0", "4-byte atomic access at 0xff013020: atomics work only in main and shared memory"),
        ("CONSOLE", "lb a0", "1-byte load at 0xff080000: the console is write-only"),
        ("EXIT", "lw a0", "4-byte load at 0xff081000: the exit status is write-only"),
        ("EXIT", "sb a0", "1-byte store at 0xff081000: the exit status takes only 4-byte stores"),
    ];
    for (address, instruction, message) in cases {
        // The lanes before lane 3 are in order, and one of them has a shared-memory access under way.
        let good = "li a1, 0xC0000000; bnez s0, 1f; li a1, SHARED; 1: li a2, 3; bne s0, a2, here";
        assert_faults(&format!("lanes; {good}; li a1, {address}; here: {instruction}, (a1)"), "lane 3", message);
    }
}

#[test]
fn misused_warp_instructions() {
    let spawn = "li a0, 3; la a1, 1f; wspawn a0, a1; here: wspawn a0, a1; 1: j 1b";
    assert_faults(spawn, "lane 0", "`wspawn` would restart warp 1, which is still running");
    let nest = "lanes; .rept 7; split a0, s0; .endr; here: split a0, s0";
    assert_faults(nest, "lanes 0-7", "`split` is nested more than 7 deep");
    assert_faults("lanes; here: join s0", "lanes 1-7", "`join` has no `split` to end");
    for (id, count) in [(1, 1), (0, 2)] {
        let body = format!("lanes; li a1, {id}; li a2, {count}; bnez s0, here; barrier 0, 1; here: bar a1, a2");
        let both = format!("id 0 with count 1, and id {id} with count {count}");
        assert_faults(&body, "lanes 1-7", &format!("lanes of one warp wait at different barriers: {both}"));
    }
}

#[test]
fn a_jump_out_of_memory() {
    let finding = Run::new(&shaped(1, 1, 1), &assemble("li a0, SHARED; jr a0")).finding();
    let expected = "jump to 0xff000000, which is not in main memory\n  core 0, warp 0, lane 0: pc 0xff000000\n";
    assert!(finding.message.starts_with(expected), "{finding}");
}
