//! Lane order, atomics, changing code, and the console.

use warpmesh_isa::Config;
use warpmesh_isa::map::SHARED_BASE;

use crate::support::{Run, assemble, run, run_on, shaped};

/// Each leaves the address of a zeroed word in a1.
const PLACES: [&str; 2] = ["la a1, cell", "li a1, SHARED + 64; sw x0, (a1); sw x0, 4(a1)"];

#[test]
fn the_highest_lane_wins_a_store() {
    for place in PLACES {
        assert_eq!(run(&format!("lanes 0x3F; {place}; sw s0, (a1); lw a0, (a1); put a0")).out(6), [5; 6]);
    }
}

#[test]
fn amos_apply_in_lane_order() {
    for place in PLACES {
        let mut run = run(&format!("lanes; {place}; amoadd.w s0, s0, (a1); put s0"));
        assert_eq!(run.out(8), [0, 0, 1, 3, 6, 10, 15, 21]);
    }
}

#[test]
fn the_lowest_lanes_sc_succeeds() {
    for place in PLACES {
        let mut run =
            run(&format!("lanes 0x1C; {place}; lr.w a0, (a1); sc.w a0, s0, (a1); lw a2, (a1); add a0, a0, a2; put a0"));
        assert_eq!(run.out(5), [0, 0, 2, 3, 3]);
    }
}

#[test]
fn a_reservation_is_lost_to_any_store_to_its_word_and_to_no_other() {
    for place in PLACES {
        for (other, fails) in
            [("sb x0, 3(a1)", 1), ("amoor.w x0, x0, (a1)", 1), ("sw x0, 4(a1)", 0), ("lw a2, (a1)", 0)]
        {
            let body =
                format!("lanes 3; {place}; lr.w a0, (a1); beqz s0, 1f; {other}; tmc x0; 1: sc.w a0, x0, (a1); put a0");
            assert_eq!(run(&body).out(1), [fails], "{other}");
        }
    }
}

#[test]
fn atomic_counts_are_exact_with_every_thread_contending() {
    let increments = ["amoadd.w x0, a2, (a1)", "1: lr.w a0, (a1); add a0, a0, a2; sc.w a0, a0, (a1); bnez a0, 1b"];
    for (place, increment) in PLACES.into_iter().flat_map(|place| increments.map(|it| (place, it))) {
        let body =
            format!("warps; lanes; {place}; barrier 0, 8; li a2, 3; {increment}; barrier 0, 8; lw a0, (a1); put a0");
        assert_eq!(run_on(&Config::default(), &body).out(256), [768; 256], "{increment}");
    }
}

#[test]
fn overwritten_code_is_decoded_again() {
    let mut run = run("
        jal patched; la a1, patched; lw a2, spare; sw a2, (a1); fence.i; jal patched; put a0; tmc x0
    patched: addi a0, a0, 1; ret
    spare: addi a0, a0, 100");
    assert_eq!(run.out(1), [101]);
}

#[test]
fn code_that_the_unit_stores_runs() {
    let mut run = run("
        li a1, SHARED; lw a2, code; sw a2, (a1); lw a2, code + 4; sw a2, 4(a1); fence
        command 3, 0xC0000000, 1 << 48 | 2 << 32
    1:  csrr a2, CISC; bnez a2, 1b
        fence.i; li a1, 0xC0000000; jalr a1; put a0; tmc x0
    code: li a0, 42; ret");
    assert_eq!(run.out(1), [42]);
}

#[test]
fn a_run_ends_only_when_its_stores_have_reached_shared_memory() {
    let body = "warps; lanes; csrr a0, mhartid; slli a1, a0, 5; li a2, SHARED; add a1, a1, a2; sw a0, (a1)";
    let mut run = run_on(&Config::default(), body);
    assert!(run.outcome.cycles > 256);
    assert!(run.words(SHARED_BASE, 2048).into_iter().step_by(8).eq(0..256));
}

#[test]
fn the_print_buffer_shows_a_message_when_its_nul_is_stored() {
    let mut run = run(r"
        li a1, PRINT; li a0, 0x6c6c6548; sw a0, (a1); li a0, 0x0a6f; sh a0, 4(a1); sb x0, 6(a1)
        li a0, 0x0a6948; sw a0, (a1)
        li a0, 0x41; sb a0, (a1); lb a0, 1(a1); put a0");
    assert_eq!(run.console, "Hello\nHi\n");
    assert_eq!(run.out(1), [u32::from(b'i')]);
}

#[test]
fn the_console_keeps_each_threads_line_whole() {
    let run = run("
        lanes 7; li a1, CONSOLE; add a1, a1, s0; addi a0, s0, 0x61; sb a0, (a1); sb a0, (a1)
        beqz s0, 1f; li a0, 10; sb a0, (a1); 1:");
    assert_eq!(run.console, "bb\ncc\naa");
}

#[test]
fn the_first_non_zero_exit_status_is_kept() {
    let run = Run::new(&shaped(1, 1, 8), &assemble("lanes; li a1, EXIT; neg a0, s0; sw a0, (a1); sw x0, (a1)"));
    assert_eq!((run.outcome.exit_status, run.outcome.is_success()), (-1, false));
}
