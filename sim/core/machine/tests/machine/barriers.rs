//! Barriers span the cluster, count warps of each core, and match by id.

use warpmesh_isa::Config;
use warpmesh_machine::FindingKind;

use crate::support::{Run, finding, run, run_on, shaped};

/// Delays each thread by an amount that grows with its number.
const STAGGER: &str = "csrr a0, mhartid; 9: addi a0, a0, -8; bgez a0, 9b";

fn assert_ordered(run: &Run, before: &str, after: &str) {
    let (last, first) = (run.at(before).last().unwrap().cycle, run.at(after)[0].cycle);
    assert!(last < first, "`{after}` ran in cycle {first}, and `{before}` as late as {last}");
}

#[test]
fn a_barrier_holds_every_warp_of_every_core() {
    for count in [8, 0, 32] {
        let body = format!("warps; lanes; {STAGGER}; before: barrier 3, {count}; after: nop");
        let run = run_on(&Config::default(), &body);
        assert_ordered(&run, "before", "after");
        assert_eq!(run.groups("after"), [0xFF; 32]);
    }
}

#[test]
fn counts_go_up_to_the_number_of_warps() {
    for warps in [1, 3, 32] {
        let run = run_on(&shaped(2, warps, 2), &format!("warps; {STAGGER}; before: barrier 0, {warps}; after: nop"));
        assert_ordered(&run, "before", "after");
    }
}

#[test]
fn an_id_can_be_reused_at_once() {
    let mut run = run_on(
        &shaped(2, 4, 1),
        "
        warps; la a1, cell; li a2, 1; li s1, 5
    1:  amoadd.w x0, a2, (a1); barrier 0, 4; lw a3, (a1); add s2, s2, a3; barrier 0, 4
        addi s1, s1, -1; bnez s1, 1b; put s2",
    );
    assert_eq!(run.out(8), [8 + 16 + 24 + 32 + 40; 8]);
}

#[test]
fn ids_are_independent_and_taken_modulo_8() {
    let run = run_on(
        &Config::default(),
        "
        warps; csrr a1, WARP; li a2, 4; bgeu a1, a2, slow
        slli a1, a1, 3; bar a1, a2; quick: tmc x0
    slow: li a0, 100; 1: addi a0, a0, -1; bnez a0, 1b; late: barrier 1, 4",
    );
    assert_ordered(&run, "quick", "late");
    assert_eq!(run.at("quick").len(), 16);
}

#[test]
fn lanes_at_different_pcs_make_one_arrival() {
    let run = run("
        warps 2; lanes; andi a1, s0, 1; bnez a1, 1f
        barrier 2, 2; after: tmc x0
    1:  li a0, 100; 2: addi a0, a0, -1; bnez a0, 2b; before: barrier 2, 2");
    assert_ordered(&run, "before", "after");
    assert_eq!(run.groups("after"), [0x55; 2]);
}

#[test]
fn collectives_come_before_barriers_and_barriers_before_tmc() {
    let run = run("
        lanes 7; li a1, 1; beqz s0, 1f; beq s0, a1, 2f
        vote ANY, a0, a1; voted: tmc x0
    1:  li a1, 3; tmc a1; masked: tmc x0
    2:  barrier 0, 1; released: tmc x0");
    assert_ordered(&run, "voted", "released");
    assert_ordered(&run, "released", "masked");
}

#[test]
fn stopped_warps_and_idle_cores_are_not_excused() {
    let stopped_warp = finding(&shaped(1, 8, 8), "warps 2; csrr a0, WARP; bnez a0, 1f; barrier 0, 2; 1:");
    let idle_core = finding(&shaped(2, 8, 8), "csrr a0, CORE; bnez a0, 1f; barrier 0, 1; 1:");
    let lanes_for_warps = finding(&shaped(1, 8, 8), "lanes; barrier 0, 2");
    for finding in [stopped_warp, idle_core, lanes_for_warps] {
        assert_eq!(finding.kind, FindingKind::Deadlock, "{finding}");
    }
}

#[test]
fn polling_for_other_warps_is_a_deadlock_only_if_the_next_pass_cannot_end_it() {
    // The loop is entered at its test, twice, with a value that is not the mask.
    let body = |awaited: u32| {
        format!(
            "
            li a1, {awaited}; li a2, 2
        1:  li a0, 0; j 3f
        2:  csrr a0, WARP_MASK
        3:  bne a0, a1, 2b
            addi a2, a2, -1; bnez a2, 1b; put a0"
        )
    };
    assert_eq!(run(&body(1)).out(1), [1]);
    assert_eq!(finding(&shaped(1, 8, 8), &body(3)).kind, FindingKind::Deadlock);
}
