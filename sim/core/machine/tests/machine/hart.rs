//! The RV64 hart: traps, CSRs, HTIF and RoCC.

use warpmesh_isa::Config;
use warpmesh_machine::{FindingKind, Machine, Program};
use warpmesh_model::Model;
use warpmesh_sw::{Options, Target};

use crate::support::{RV64, Run, compile, link};

/// `put` appends a register to `out`, through s11. Falling off the end exits with status 0.
const PRELUDE: &str = r"
    .option norelax
    .macro put value; sd \value, (s11); addi s11, s11, 8; .endm
    .macro host request; li t5, \request; sd t5, tohost, t6; .endm
    .macro handler label; la t6, \label; csrw mtvec, t6; .endm
    .macro rocc number, rs1, rs2; li t5, \rs1; li t6, \rs2; .insn r 0x7B, 3, \number, x0, t5, t6; .endm
    .data; .balign 64
    .globl tohost, fromhost
    tohost: .quad 0; fromhost: .quad 0; block: .space 64; out: .space 1024
    .text; .globl _start
    _start: la s11, out";

fn config() -> Config {
    Config::preset("gemmini-int8").unwrap()
}

fn start(body: &str) -> Run {
    Run::traced(&config(), &link(&format!("{PRELUDE}\n{body}\n.text\nhost 1\n"), RV64))
}

/// What a program that succeeds gives to `put`.
fn results<const N: usize>(body: &str) -> [u64; N] {
    let mut run = start(body);
    assert!(run.outcome.is_success(), "{:#?}", run.outcome);
    let bytes = run.bytes(run.address("out"), 8 * N);
    std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
}

#[test]
fn exceptions_set_the_cause_the_value_and_the_address() {
    let float_on = "li t0, 1 << 13; csrs mstatus, t0";
    let cases = [
        ("", "ecall", 11, 0),
        ("", ".word 0xFFFFFFFF", 2, 0xFFFF_FFFF),
        ("", ".half 0, 1", 2, 0),
        ("", ".word 0x0000000B", 2, 0xB),
        ("", "csrw mhartid, a0", 2, 0xF145_1073),
        ("", "csrr x0, 0xC80", 2, 0xC800_2073),
        ("", "csrr x0, 0x3A1", 2, 0x3A10_2073),
        ("", "fmv.w.x f0, x0", 2, 0xF000_0053),
        ("", "frcsr x0", 2, 0x0030_2073),
        ("", "fsw f0, (x0)", 2, 0x0000_2027),
        (&format!("{float_on}; fsrmi 5"), "fadd.s f0, f0, f0", 2, 0x0000_7053),
        ("li a0, 0xC0000004", "ld a1, (a0)", 4, 0xC000_0004),
        ("li a0, 0xC0000001", "sh a1, (a0)", 6, 0xC000_0001),
        ("li a0, 0xC0000002", "amoadd.w a1, a1, (a0)", 6, 0xC000_0002),
        ("li a0, 0x1000", "lr.d a1, (a0)", 5, 0x1000),
        ("li a0, 0x1000", "sc.d a1, a1, (a0)", 7, 0x1000),
        ("li a0, 0x1C0000000", "lb a1, (a0)", 5, 0x1_C000_0000),
        ("li a0, -0x40000000", "sw a1, (a0)", 7, 0xFFFF_FFFF_C000_0000),
    ];
    let report = ".balign 4; 1: csrr a0, mcause; put a0; csrr a0, mtval; put a0; csrr a0, mepc; sub a0, a0, s1; put a0";
    for (set_up, instruction, cause, value) in cases {
        let body = format!("handler 1f; la s1, here; {set_up}; here: {instruction}; host 3; {report}");
        assert_eq!(results(&body), [cause, value, 0], "{instruction}");
    }
    assert_eq!(results(&format!("handler 1f; li s1, 0x180000000; jr s1; {report}")), [1, 0x1_8000_0000, 0]);
    let [cause, _, offset] = results(&format!("handler 1f; la s1, here; here: ebreak; {report}"));
    assert_eq!([cause, offset], [3, 0]);
}

#[test]
fn a_trap_and_mret_stack_and_unstack_mstatus() {
    let [inside, after] = results(
        "
        handler 1f; csrsi mstatus, 8; ecall; csrr a0, mstatus; put a0; host 1
        .balign 4
    1:  csrr a0, mstatus; put a0; csrr a0, mepc; addi a0, a0, 4; csrw mepc, a0; mret",
    );
    assert_eq!([inside, after], [0x2_0000_1880, 0x2_0000_0088]);
}

#[test]
fn float_instructions_make_the_state_dirty() {
    let body = "li a0, 1 << 13; csrs mstatus, a0; csrr a0, mstatus; put a0; fmv.d.x f0, x0; csrr a0, mstatus; put a0";
    assert_eq!(results(body), [0x2_0000_2000, 0x8000_0002_0000_6000]);
}

/// The steps of the RISC-V test suite's start-up: probe optional CSRs under a handler that skips them, turn off
/// translation, protection and delegation, drop to user mode, and exit from the handler of an `ecall`.
#[test]
fn start_up_code_may_probe_and_then_run_in_user_mode() {
    let probes =
        ["csrwi 0x744, 8", "csrwi satp, 0", "li a0, -1; csrw pmpaddr0, a0; csrwi pmpcfg0, 0x1F", "csrwi medeleg, 0"];
    let probes = probes.map(|probe| format!("handler 1f; {probe}; .balign 4; 1:\n")).concat();
    let causes = results(&format!(
        "
        csrr a0, mhartid; 1: bnez a0, 1b
        {probes} csrwi mideleg, 0; csrwi mie, 0; csrwi mcounteren, 1; handler 2f
        csrwi mstatus, 0; la a0, 1f; csrw mepc, a0; mret
    1:  rdcycle a0; rdinstret a0; csrr a0, mscratch; mret; ecall
        .balign 4
    2:  csrr a0, mcause; put a0; csrr a1, mepc; addi a1, a1, 4; csrw mepc, a1; li a1, 8; beq a0, a1, 3f; mret
    3:  li a0, 1; sw a0, tohost, t6; sw x0, tohost + 4, t6; j 3b"
    ));
    assert_eq!(causes, [2, 2, 2, 8]);
}

#[test]
fn counters_advance_with_each_instruction_and_can_be_set() {
    let body = "rdcycle a0; nop; csrr a1, mcycle; sub a0, a1, a0; put a0
        li a0, 100; csrw minstret, a0; rdinstret a0; put a0; csrw mcycle, x0; nop; rdcycle a0; put a0
        csrr a0, misa; put a0";
    assert_eq!(results(body), [2, 100, 1, 0x8000_0000_0090_112D]);
}

#[test]
fn an_odd_request_exits_with_its_upper_bits() {
    for (request, status) in [("1", 0), ("1337 << 1 | 1", 1337), ("-1", -1), ("1 << 40 | 1", 1)] {
        let outcome = start(&format!("host {request}; ebreak")).outcome;
        assert_eq!((outcome.exit_status, outcome.findings), (status, vec![]));
    }
}

/// Makes a system call with the text `hello` and these other words.
fn system_call(number: u32, first: u32, length: &str) -> String {
    format!(
        r#".data; text: .ascii "hello"; .text
        la a0, block; li a1, {number}; sd a1, (a0); li a1, {first}; sd a1, 8(a0)
        la a1, text; sd a1, 16(a0); li a1, {length}; sd a1, 24(a0); sd a0, tohost, t6
    1:  ld a1, fromhost; beqz a1, 1b; ld a1, (a0); put a1; ld a1, tohost; put a1"#
    )
}

#[test]
fn system_calls_write_and_exit() {
    assert_eq!(results(&system_call(64, 1, "4")), [4, 0]);
    assert_eq!(results(&system_call(64, 1, "0")), [0, 0]);
    assert_eq!(results(&system_call(64, 7, "4")), [-9i64 as u64, 0]);
    assert_eq!(start(&format!("{}; host 0x0101 << 48 | 33", system_call(64, 2, "5"))).console, "hello!");
    assert_eq!(start(&system_call(93, 4, "0")).outcome.exit_status, 4);
}

#[test]
fn what_cannot_go_on_is_reported() {
    let cases = [
        (system_call(63, 0, "1"), "fault: HTIF system call 63 is not supported; only `write` (64) and `exit` (93) are"),
        (system_call(64, 1, "1 << 40"), "fault: an HTIF request refers to 0x100800"),
        (system_call(64, 1, "-1"), "fault: an HTIF request refers to 0xffffffffffffffff,"),
        ("host 16".into(), "fault: an HTIF request refers to 0x10, which is not in main memory"),
        (
            "ld a0, 8(x0)".into(),
            "fault: 8-byte load at 0x00000008: nothing is mapped there\n  the hart: pc 0x80000008 in _start",
        ),
        ("fadd.d f0, f0, f0".into(), "fault: illegal instruction 0x02007053: the float unit is off; set `mstatus.FS`"),
        ("handler 1f; ebreak; .balign 4; 1: .word 0".into(), "fault: `ebreak`"),
        ("wfi".into(), "deadlock: "),
        ("j .".into(), "deadlock: "),
        ("rocc 15, 0, 0; fence".into(), "bad-command: the matrix unit refused LOOP_CONV_WS(0x0, 0x0): a side of"),
    ];
    for (body, message) in cases {
        let finding = start(&body).finding().to_string();
        assert!(finding.starts_with(message), "{finding}");
    }
}

#[test]
fn a_handler_that_gives_up_is_put_down_to_its_exception() {
    let run = start("handler 1f; culprit: sw a0, (x0); .balign 4; 1: host 1337 << 1 | 1");
    assert_eq!((run.outcome.exit_status, run.finding().kind), (1337, FindingKind::Fault));
    assert!(run.finding().message.contains("in culprit"));
    let probed = start("handler 1f; csrwi 0x744, 8; .balign 4; 1: handler 1b; host 3").outcome;
    assert_eq!((probed.exit_status, probed.findings), (1, vec![]));
}

#[test]
fn a_program_without_tohost_is_refused() {
    let program = Program::parse(&link(".globl _start; _start: nop", RV64)).unwrap();
    let error = Machine::new(&config(), &program, Box::new(Model::new(&config()))).err().unwrap();
    assert!(error.to_string().contains("no symbol `tohost`"), "{error}");
}

#[test]
fn fence_waits_for_the_unit_and_commands_do_not() {
    let tile = "1 << 48 | 8 << 32";
    let [before, waited, copied] = results(&format!(
        "
        li a0, 0xC0000000; li a1, 0x1122334455667788; sd a1, (a0); rdcycle a2
        rocc 2, 0xC0000000, {tile}; rocc 3, 0xC0000100, {tile}
        rdcycle a3; fence; rdcycle a4; sub a2, a3, a2; put a2; sub a3, a4, a3; put a3; ld a1, 256(a0); put a1"
    ));
    assert!(before < 30 && waited > config().dram_latency.into(), "{before} and {waited} cycles");
    assert_eq!(copied, 0x1122_3344_5566_7788);
}

#[test]
fn a_load_that_misses_waits_for_memory_and_a_store_does_not() {
    let timed = |access| format!("rdcycle a2; {access}; rdcycle a3; sub a3, a3, a2; put a3");
    let all = ["ld a1, (a0)", "ld a1, 24(a0)", "sd a1, 64(a0)", "ld a1, 64(a0)", "ld a1, 72(a0)"].map(timed);
    assert_eq!(results(&format!("li a0, 0xC0001000; {}", all.join(";"))), [101, 2, 2, 2, 101]);
}

#[test]
fn without_a_fence_only_an_access_to_a_commands_bytes_waits() {
    let tile = "2 << 48 | 8 << 32";
    let issue = format!(
        "
        li a0, 0xC0000000; ld a1, 248(a0); li a1, 0x11; sd a1, (a0); rocc 0, 0x3F80000000000002, 0x3F80000000000008
        rocc 2, 0xC0000000, {tile}"
    );
    let store = format!("rocc 3, 0xC0000100, {tile}");
    let pool = "rocc 0, 1 << 56 | 2 << 48 | 1 << 40 | 2 << 32 | 1 << 24 | 0x52, 0x3F80000000000008
        rocc 3, 0xC0000100, 8 << 32";
    for store in [&store, pool] {
        let [cycles, copied] = results(&format!(
            "
            {issue}; {store}; rdcycle a2; ld a1, (a0); sd a1, 8(a0); ld a1, 248(a0); sd a1, 272(a0)
            rdcycle a3; sub a2, a3, a2; put a2; ld a1, 264(a0); put a1"
        ));
        assert_eq!([cycles, copied], [5, 0x11], "{store}");
    }
    assert_eq!(results(&format!("{issue}; {store}; sd x0, (a0); fence; ld a1, 256(a0); put a1")), [0x11]);
    assert_eq!(results(&format!("{issue}; {store}; sd x0, 256(a0); fence; ld a1, 256(a0); put a1")), [0]);
}

#[test]
fn a_full_queue_stalls_the_hart_and_loses_nothing() {
    let mut run = start(
        "
        li a0, 0xC0000000; li a1, 1 << 48 | 1 << 32; li a2, 200
    1:  add a3, a0, a2; sb a2, (a3); .insn r 0x7B, 3, 2, x0, a3, a1
        addi a3, a3, 256; .insn r 0x7B, 3, 3, x0, a3, a1; addi a2, a2, -1; bnez a2, 1b",
    );
    assert!(run.outcome.cycles > 2 * run.outcome.thread_instructions);
    assert!(run.bytes(0xC000_0101, 200).into_iter().eq(1..=200));
}

#[test]
fn a_counter_comes_back_in_rd() {
    // Counter 1 is bound to the level of bytes read.
    let [bytes] = results(
        "
        rocc 126, 1 << 31 | 4 << 12 | 1 << 4 | 8, 0; rocc 2, 0xC0000000, 1 << 48 | 64 << 32; fence
        li a1, 1 << 4; .insn r 0x7B, 7, 126, a0, a1, x0; put a0",
    );
    assert_eq!(bytes, 64);
}

#[test]
fn a_c_program_multiplies_on_the_unit() {
    let source = r#"
        #include "include/gemmini.h"
        static elem_t a[17][5], b[5][33], on_unit[17][33], on_hart[17][33];
        static void multiply(elem_t *c, enum tiled_matmul_type_t type) {
          tiled_matmul_auto(17, 33, 5, *a, *b, NULL, c, 5, 33, 33, 33, MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY,
                            MVIN_SCALE_IDENTITY, NO_ACTIVATION, 0.25f, 0, false, false, false, false, false, 0, type);
        }
        int main(void) {
          for (int i = 0; i < 33; i++) for (int k = 0; k < 5; k++) a[i % 17][k] = i - 3 * k, b[k][i] = k * i % 11 - 5;
          multiply(*on_unit, WS);
          multiply(*on_hart, CPU);
          int same = 0;
          for (int i = 0; i < 17; i++) for (int j = 0; j < 33; j++) same += on_unit[i][j] == on_hart[i][j];
          printf("%d the same, %.2f\n", same, same / 8.0);
        }"#;
    let mut options = Options::default();
    options.target = Target::Hart;
    let run = Run::new(&config(), &compile(&config(), source, options));
    assert!(run.outcome.is_success(), "{:#?}", run.outcome);
    assert_eq!((run.console.as_str(), run.outcome.macs), ("561 the same, 70.12\n", 17 * 33 * 5));
}
