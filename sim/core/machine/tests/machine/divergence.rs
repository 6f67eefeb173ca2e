//! The warp instructions, and the rules by which lanes part and meet.

use crate::support::{run, run_on, shaped};

#[test]
fn csrs_describe_each_thread() {
    let config = shaped(3, 5, 6);
    let read = |csr: &str| run_on(&config, &format!("warps; lanes; csrr a0, {csr}; put a0")).out(90);
    let each = |value: fn(u32) -> u32| (0..90).map(value).collect::<Vec<_>>();
    assert_eq!(read("LANE"), each(|it| it % 6));
    assert_eq!(read("WARP"), each(|it| it / 6 % 5));
    assert_eq!(read("CORE"), each(|it| it / 30));
    assert_eq!(read("mhartid"), each(|it| it));
    let constants = [("0xFC0", 6), ("0xFC1", 5), ("0xFC2", 3), ("THREAD_MASK", 0x3F), ("misa", 0x4080_1125)];
    for (csr, value) in constants.into_iter().chain(["0xF11", "0xB03", "0xB9F", "0x80B", "0xB80"].map(|it| (it, 0))) {
        assert_eq!(read(csr), [value; 90], "{csr}");
    }
}

#[test]
fn set_up_csrs_ignore_writes() {
    let csrs = [0x180, 0x300, 0x302, 0x303, 0x304, 0x305, 0x341, 0x3A0, 0x3B0, 0x744];
    let body = csrs.map(|csr| format!("csrw {csr}, a1; csrr a2, {csr}; add a0, a0, a2\n")).concat();
    assert_eq!(run(&format!("li a0, 7; li a1, -1; {body} put a0")).out(1), [7]);
}

#[test]
fn counters_count_cycles_and_the_cores_instructions() {
    let mut cycles = run("lanes; here: csrr a0, mcycle; put a0");
    assert_eq!(cycles.out(8), [cycles.at("here")[0].cycle as u32; 8]);
    let mut retired = run("lanes; nop; csrr a0, minstret; put a0");
    assert_eq!(retired.out(8), [4; 8]);
    assert_eq!(retired.outcome.thread_instructions, 2 + 8 * 10);
}

#[test]
fn tmc_starts_lanes_without_copying_registers() {
    assert_eq!(run("li a0, 5; lanes 0x0B; addi a0, a0, 1; put a0").out(5), [6, 1, 0, 1, 0]);
}

#[test]
fn registers_persist_while_a_lane_is_disabled() {
    assert_eq!(run("lanes; addi a0, s0, 10; lanes 1; li a0, 3; lanes 0x07; put a0").out(4), [3, 11, 12, 0]);
}

#[test]
fn tmc_zero_stops_only_its_own_lanes() {
    let mut run = run("lanes; beqz s0, 1f; tmc x0; 1: li a1, 200; 2: addi a0, a0, 1; bne a0, a1, 2b; put a0");
    assert_eq!(run.out(2), [200, 0]);
}

#[test]
fn tmc_waits_for_the_warp_and_takes_the_lowest_lanes_mask() {
    // Lanes 4 to 7 come first, with a mask that loses. Survivors go on from their own `tmc`.
    let mut run = run("
        lanes; li a0, 4; bltu s0, a0, 1f
        li a1, 0xFF; tmc a1; li a0, 2; j 2f
    1:  addi a1, s0, 0x33; tmc a1; li a0, 1
    2:  put a0");
    assert_eq!(run.out(8), [1, 1, 0, 0, 2, 2, 0, 0]);
}

#[test]
fn wspawn_starts_lane_0_of_the_other_warps() {
    let mut run = run("warps 3; csrr a0, WARP_MASK; put a0; barrier 0, 3");
    let out = run.out(64);
    assert_eq!([out[0], out[8], out[16]], [0b111; 3]);
    assert_eq!(out.iter().filter(|&&it| it != 0).count(), 3);
}

#[test]
fn a_stopped_warp_leaves_the_mask_and_can_be_spawned_again() {
    let mut run = run("
        li s1, 2
    1:  li a0, 100; la a1, worker; wspawn a0, a1
    2:  csrr a0, WARP_MASK; addi a0, a0, -1; bnez a0, 2b
        addi s1, s1, -1; bnez s1, 1b; tmc x0
    worker: la a0, cell; li a1, 1; amoadd.w x0, a1, (a0)");
    assert_eq!(run.cell(), 14);
}

#[test]
fn split_narrows_the_mask_until_join() {
    let mut run = run("
        lanes; andi a1, s0, 1; split a2, a1; csrr a0, THREAD_MASK
        beqz a1, 1f
        srli a3, s0, 1; split a4, a3; csrr a0, THREAD_MASK; join a4; add a0, a0, a4
    1:  join a2
    met: csrr a5, THREAD_MASK; slli a5, a5, 8; or a0, a0, a5; put a0");
    assert_eq!(run.out(8), [0xFF55, 0xFF23, 0xFF55, 0xFF89, 0xFF55, 0xFF23, 0xFF55, 0xFF89]);
    assert_eq!(run.groups("met"), [0xFF]);
}

#[test]
fn a_split_on_which_lanes_agree_gives_token_0_and_needs_no_join() {
    let mut run = run("lanes; li a1, 2; .rept 9; li a0, 9; split a0, a1; .endr; join a0; addi a0, a0, 5; put a0");
    assert_eq!(run.out(8), [5; 8]);
}

#[test]
fn join_holds_lanes_that_the_lowest_pc_would_let_run_ahead() {
    let body = |join| format!("lanes; andi a1, s0, 1; split a2, a1; bnez a1, 2f; 1: {join}; met: tmc x0; 2: nop; j 1b");
    assert_eq!(run(&body("join a2")).groups("met"), [0xFF]);
    assert_eq!(run(&body("nop")).groups("met"), [0x55, 0xAA]);
}

#[test]
fn join_does_not_wait_for_lanes_that_have_stopped() {
    let mut run = run("
        lanes; andi a1, s0, 1; split a2, a1; bnez a1, 1f
        join a2; lanes; csrr a0, THREAD_MASK; put a0
    1:  tmc x0");
    assert_eq!(run.out(8), [0xFF; 8]);
}

#[test]
fn pred_drops_lanes_from_a_loop_and_then_restores_them() {
    let mut run = run("
        lanes; csrr a3, THREAD_MASK
    1:  sltu a1, a0, s0; pred a1, a3; beqz a1, 2f
    body: addi a0, a0, 1; j 1b
    2:  put a0");
    assert_eq!(run.out(8), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(run.groups("body"), [0xFE, 0xFC, 0xF8, 0xF0, 0xE0, 0xC0, 0x80]);
}

#[test]
fn pred_with_no_true_lane_keeps_only_its_mask() {
    assert_eq!(run("lanes 0x0F; li a1, 0x3C; pred x0, a1; here: nop").groups("here"), [0x3C]);
}

#[test]
fn cmov_tests_the_whole_word() {
    assert_eq!(
        run("lanes; andi a1, s0, 2; li a2, 50; cmov a0, a1, a2, s0; put a0").out(8),
        [0, 1, 50, 50, 4, 5, 50, 50]
    );
}

#[test]
fn votes_look_at_bit_0_of_each_participant() {
    for (ayes, results) in [(0x00, [0, 0, 1, 0]), (0x7E, [1, 1, 1, 0x7E]), (0x25, [0, 1, 0, 0x24])] {
        for (kind, result) in ["ALL", "ANY", "UNI", "BALLOT"].into_iter().zip(results) {
            let mut run = run(&format!("lanes 0x7E; li a1, {ayes}; srl a1, a1, s0; vote {kind}, a0, a1; put a0"));
            assert_eq!(run.out(7)[1..], [result; 6], "{kind} of {ayes:#x}");
        }
    }
}

#[test]
fn shuffles_stay_within_their_segment_and_participants() {
    let cases = [
        ("UP", 0xFF, [2, 7, 0], [0, 1, 0, 1, 2, 3, 4, 5]),
        ("DOWN", 0xFF, [3, 7, 0], [3, 4, 5, 6, 7, 5, 6, 7]),
        ("BFLY", 0xFF, [5, 7, 0], [5, 4, 7, 6, 1, 0, 3, 2]),
        ("IDX", 0xFF, [6, 7, 0], [6; 8]),
        ("UP", 0xFF, [1, 3, 4], [0, 0, 1, 2, 4, 4, 5, 6]),
        ("DOWN", 0xFF, [1, 3, 4], [1, 2, 3, 3, 5, 6, 7, 7]),
        ("IDX", 0xFF, [5, 3, 4], [1, 1, 1, 1, 5, 5, 5, 5]),
        ("DOWN", 0xFF, [40, 63, 0], [0, 1, 2, 3, 4, 5, 6, 7]),
        ("DOWN", 0xDB, [1, 7, 0], [1, 1, 0, 4, 4, 0, 7, 7]),
    ];
    for (kind, lanes, [b, c, s], expected) in cases {
        let control = b | c << 6 | s << 12;
        let mut run = run(&format!("lanes {lanes}; li a1, {control}; shfl {kind}, s0, s0, a1; put s0"));
        assert_eq!(run.out(8), expected, "{kind} {b} {c} {s}");
    }
}

#[test]
fn collectives_meet_by_operation_whatever_their_pcs_and_registers() {
    let mut run = run("
        lanes; li a1, 1; li a2, 1; li t0, 3; remu t0, s0, t0; beqz t0, 1f; beq t0, a1, 2f
        vote ANY, a0, a1; j 3f
    1:  vote BALLOT, a0, a1; j 3f
    2:  vote BALLOT, a3, a2; mv a0, a3
    3:  put a0");
    assert_eq!(run.out(8), [0xDB, 0xDB, 1, 0xDB, 0xDB, 1, 0xDB, 0xDB]);
}

#[test]
fn a_warp_of_32_lanes_votes_and_shuffles() {
    let body = "lanes; vote BALLOT, a0, s0; li a1, 31 | 31 << 6; shfl BFLY, a2, s0, a1; add a0, a0, a2; put a0";
    let expected: Vec<_> = (0..32).map(|lane| 0xAAAA_AAAA + 31 - lane).collect();
    assert_eq!(run_on(&shaped(1, 1, 32), body).out(32), expected);
}

#[test]
fn the_lowest_pc_goes_first_and_the_sides_of_a_branch_meet() {
    let run = run("lanes; andi a1, s0, 1; bnez a1, odd; even: j met; odd: nop; met: nop");
    assert!(run.at("even")[0].cycle < run.at("odd")[0].cycle);
    assert_eq!([run.groups("even"), run.groups("odd"), run.groups("met")], [[0x55], [0xAA], [0xFF]]);
}

#[test]
fn a_call_finishes_before_lanes_at_lower_pcs_go_on() {
    let calls =
        [("jal ra, 2f", "ret"), ("jal t0, 2f", "jr t0"), ("la a2, 2f; jalr ra, a2", "ret"), ("c.jal 2f", "c.jr ra")];
    for (call, back) in calls {
        let body = format!(".option rvc; lanes; andi a1, s0, 1; beqz a1, met; {call}; met: nop; tmc x0; 2: {back}");
        assert_eq!(run(&body).groups("met"), [0xFF], "{call}");
    }
    assert_eq!(
        run("lanes; andi a1, s0, 1; beqz a1, met; jal a2, 2f; met: tmc x0; 2: jr a2").groups("met"),
        [0x55, 0xAA]
    );
}

#[test]
fn the_group_takes_lanes_of_any_depth() {
    let run = run("lanes; andi a1, s0, 1; beqz a1, met; jal ra, met; met: nop");
    assert_eq!(run.groups("met"), [0xFF]);
}

#[test]
fn a_passed_over_lane_gets_its_turn_after_64_loops() {
    for back in ["beqz a0, spin", "bnez a0, 2f; j spin"] {
        let run = run(&format!(
            "lanes 3; la a1, cell; bnez s0, late; spin: lw a0, (a1); {back}; 2: tmc x0; late: sw s0, (a1)"
        ));
        let turn = run.at("late")[0].cycle;
        assert_eq!(run.at("spin").iter().filter(|it| it.cycle < turn).count(), 64);
    }
}

#[test]
fn groups_that_spin_apart_do_not_starve_a_third() {
    let separate = "beqz s0, 1f; j 2f; 1: lw a0, (a1); beqz a0, 1b; tmc x0; 2: lw a0, (a1); beqz a0, 2b";
    let entwined = "1: lw a0, (a1); bnez a0, 3f; bnez s0, 2f; j 1b; 2: j 1b; 3:";
    for spin in [separate, entwined] {
        let body = format!("lanes 7; la a1, cell; li a2, 2; beq s0, a2, late; {spin}; tmc x0; late: sw s0, (a1)");
        assert_eq!(run(&body).groups("late"), [4], "{spin}");
    }
}

#[test]
fn every_thread_gets_a_spin_lock() {
    for place in ["la a1, cell", "li a1, SHARED"] {
        let mut run = run_on(
            &shaped(2, 4, 8),
            &format!(
                "{place}; sw x0, (a1); sw x0, 4(a1); fence; barrier 0, 1
            warps; lanes; {place}; li a2, 1
        1:  amoswap.w.aq a0, a2, (a1); bnez a0, 1b
            lw a0, 4(a1); addi a0, a0, 1; sw a0, 4(a1); amoswap.w.rl x0, x0, (a1); put a0"
            ),
        );
        let mut tickets = run.out(64);
        tickets.sort_unstable();
        assert_eq!(tickets, (1..=64).collect::<Vec<_>>());
    }
}

#[test]
fn a_chain_of_threads_that_poll_their_neighbours_ends() {
    let mut run = run("
        warps; lanes; csrr a2, mhartid; li a3, 63; beq a2, a3, 2f
        slli a1, a2, 2; la a3, out; add a1, a1, a3
    1:  lw a0, 4(a1); beqz a0, 1b
    2:  addi a0, a0, 1; put a0");
    assert_eq!(run.out(64), (1..=64).rev().collect::<Vec<_>>());
}
