//! Each row of the timing table.

use warpmesh_isa::Config;
use warpmesh_machine::{Machine, Program, RunOptions};

use crate::support::{Run, assemble, run, run_on, shaped};

/// Cycles from the issue of `first` to that of `second`, once all that `set_up` started has ended.
fn gap_on(config: &Config, set_up: &str, first: &str, second: &str) -> u64 {
    let run = run_on(config, &format!("{set_up}; fence; csrr x0, LANE; first: {first}; second: {second}; 1:"));
    run.at("second")[0].cycle - run.at("first")[0].cycle
}

fn gap(set_up: &str, first: &str, second: &str) -> u64 {
    gap_on(&shaped(1, 8, 8), set_up, first, second)
}

/// The latency of an instruction that writes a0 or f0.
fn latency(set_up: &str, instruction: &str) -> u64 {
    gap(set_up, instruction, if instruction.contains(" f0,") { "fmv.x.w a5, f0" } else { "mv a5, a0" }) - 4
}

#[test]
fn arithmetic() {
    let rows: [(u64, &[&str]); 6] = [
        (1, &["add a0, a1, a2", "lui a0, 1", "auipc a0, 1", "cmov a0, a1, a2, a3"]),
        (
            4,
            &["mul a0, a1, a2", "mulhu a0, a1, a2", "fadd.s f0, f1, f2", "fmul.s f0, f1, f2", "fmadd.s f0, f1, f2, f3"],
        ),
        (33, &["div a0, a1, a2", "remu a0, a1, a2"]),
        (2, &["flt.s a0, f1, f2", "fsgnj.s f0, f1, f2", "fmax.s f0, f1, f2", "fmv.w.x f0, a1"]),
        (5, &["fcvt.w.s a0, f1", "fcvt.s.w f0, a1"]),
        (16, &["fdiv.s f0, f1, f2", "fsqrt.s f0, f1"]),
    ];
    for (cycles, instructions) in rows {
        instructions.iter().for_each(|it| assert_eq!(latency("nop", it), cycles, "{it}"));
    }
}

#[test]
fn every_operand_is_a_dependency_and_nothing_else_is() {
    for user in ["fmadd.s f5, f0, f1, f1", "fmadd.s f5, f1, f0, f1", "fmadd.s f5, f1, f1, f0", "fsw f0, (a1)"] {
        assert_eq!(gap("la a1, cell", "fdiv.s f0, f1, f2", user), 20, "{user}");
    }
    assert_eq!(gap("nop", "fdiv.s f10, f1, f2", "mv a1, a0"), 4);
    assert_eq!(gap("nop", "div x0, a1, a2", "li a1, 1"), 4);
}

#[test]
fn only_the_divider_is_not_pipelined() {
    assert_eq!(gap("nop", "div a1, a2, a2; div a0, a2, a2", "mv a5, a0"), 2 * 33 + 4);
    assert_eq!(gap("nop", "fdiv.s f1, f2, f2; fdiv.s f0, f2, f2", "fmv.x.w a5, f0"), 4 + 16 + 4);
}

#[test]
fn control_holds_the_warp() {
    let controls =
        ["beqz x0, second", "bnez x0, 1f", "j second", "csrr a0, LANE", "tmc a1", "split a0, a1", "vote ANY, a0, a1"];
    for control in controls {
        assert_eq!(gap("li a1, 1", control, "nop"), 10, "{control}");
    }
}

#[test]
fn gaps_follow_the_configuration() {
    let mut config = shaped(1, 1, 8);
    (config.timing.issue_gap, config.timing.dependency_gap, config.timing.control_gap) = (1, 7, 3);
    (config.timing.l1_latency, config.dram_latency, config.timing.shared_latency) = (5, 40, 30);
    assert_eq!(gap_on(&config, "nop", "nop", "nop"), 1);
    assert_eq!(gap_on(&config, "nop", "j second", "nop"), 3);
    assert_eq!(gap_on(&config, "nop", "csrr a0, LANE", "mv a1, a0"), 2 + 7);
    assert_eq!(gap_on(&config, "la a1, cell; mv x0, a1", "lw a0, (a1)", "mv a1, a0"), 45 + 7);
    assert_eq!(gap_on(&config, "li a1, SHARED; mv x0, a1", "lw a0, (a1)", "mv a1, a0"), 30 + 7);
}

/// Points each lane's a1 `stride` bytes past the last one's.
fn strided(base: &str, stride: u32) -> String {
    format!("lanes; li a2, {stride}; mul a2, a2, s0; li a1, {base}; add a1, a1, a2")
}

#[test]
fn global_loads_hit_miss_and_pay_for_each_line() {
    for (stride, lines) in [(0, 1), (4, 1), (8, 2), (32, 8), (8208, 8)] {
        let set_up = strided("0xC0000000", stride);
        assert_eq!(latency(&set_up, "lw a0, (a1)"), 120 + lines - 1, "stride {stride}");
        assert_eq!(latency(&format!("{set_up}; lw a3, (a1)"), "lw a0, (a1)"), 20 + lines - 1, "stride {stride}");
    }
}

#[test]
fn the_l1_holds_16_kib() {
    let sweep = |kib: u32| {
        let walk =
            format!("li a3, {kib} * 32; mv a4, a1; 2: lw x0, (a4); addi a4, a4, 32; addi a3, a3, -1; bnez a3, 2b");
        latency(&format!("li a1, 0xC0000000; {walk}"), "lw a0, (a1)")
    };
    assert_eq!([sweep(16), sweep(32)], [20, 120]);
}

#[test]
fn a_store_fetches_nothing_and_a_load_only_what_was_not_stored() {
    let set_up = "li a1, 0xC0000000; sh a0, 2(a1)";
    assert_eq!(["lh a0, 2(a1)", "lw a0, (a1)"].map(|load| latency(set_up, load)), [20, 120]);
    let traffic = |body: &str| run_on(&shaped(1, 1, 8), body).outcome.clusters[0].traffic;
    let stored = traffic(&format!("{}; sw a0, (a1); sw a0, 4(a1)", strided("0xC0000000", 32)));
    assert_eq!([stored.dram_read, stored.dram_written], [0, 8 * 32]);
}

#[test]
fn a_warp_waits_for_an_mshr_even_if_it_never_uses_what_it_loads() {
    let (mut config, set_up) = (shaped(1, 1, 8), strided("0xC0000000", 32));
    config.memory.l1_mshrs = 8;
    assert_eq!(gap_on(&config, &set_up, "lw x0, (a1)", "nop"), 4);
    assert_eq!(gap_on(&config, &set_up, "lw x0, (a1); lw x0, 256(a1)", "nop"), 120 + 7);
    config.memory.l1_mshrs = 1;
    assert_eq!(gap_on(&config, &set_up, "lw a0, (a1)", "mv a5, a0"), 8 * 100 + 20 + 4);
}

#[test]
fn a_register_that_is_written_again_no_longer_waits_for_its_load() {
    assert_eq!(gap("li a1, 0xC0000000", "lw a0, (a1); li a0, 1", "mv a5, a0"), 4 + 1 + 4);
}

#[test]
fn shared_loads_pay_for_each_line() {
    for (stride, lines) in [(0, 1), (4, 1), (8, 2), (128, 8)] {
        assert_eq!(latency(&strided("SHARED", stride), "lw a0, (a1)"), 10 + lines - 1, "stride {stride}");
    }
    assert_eq!(gap(&strided("SHARED", 128), "lw a0, (a1)", "nop"), 4);
}

#[test]
fn a_store_does_not_hold_the_warp_but_a_fence_after_it_does() {
    // The fence issues after 4 cycles, and writes eight lines back unless they belong to a stack.
    for (base, drained) in [("0xC0000000", 4 + 120 + 7), ("0xFEFFF000", 20 + 7), ("SHARED", 8)] {
        assert_eq!(gap(&strided(base, 32), "sw a0, (a1)", "nop"), 4);
        assert_eq!(gap(&strided(base, 32), "sw a0, (a1); fence", "nop"), drained);
    }
    assert_eq!(gap("la a1, cell", "lw a0, (a1); fence", "nop"), 120);
}

#[test]
fn a_barrier_opens_4_cycles_after_the_last_arrival() {
    let run = run_on(
        &shaped(2, 1, 1),
        "
        li a1, 1; csrr a0, CORE; beqz a0, arrive; div a0, a0, a0; mv a0, a0
    arrive: bar x0, a1; leave: nop",
    );
    let (last, leave) = (run.at("arrive")[1].cycle, run.at("leave"));
    assert_eq!(leave.iter().map(|it| (it.core, it.cycle - last)).collect::<Vec<_>>(), [(0, 4), (1, 10)]);
}

#[test]
fn a_core_issues_once_a_cycle_in_turn() {
    let run = run("warps; barrier 0, 8; .rept 4; nop; .endr; from: .rept 4; nop; .endr; to: .rept 4; nop; .endr");
    let start = run.issues.iter().position(|it| it.pc == run.address("from")).unwrap();
    for pair in run.issues[start..start + 32].windows(2) {
        assert_eq!((pair[1].cycle, pair[1].warp), (pair[0].cycle + 1, (pair[0].warp + 1) % 8));
    }
}

#[test]
fn kernel_cycles_run_from_the_first_mark_to_the_last() {
    let marked = run("nop; .rept 2; slti x0, x1, -1047; nop; slti x0, x1, -499; .endr; nop").outcome;
    assert_eq!((marked.kernel_cycles, marked.cycles), (20, 33));
    let unmarked = run("nop; slti x0, x1, -1047").outcome;
    assert_eq!(unmarked.kernel_cycles, unmarked.cycles);
}

#[test]
fn a_run_in_laps_pauses_at_each_end_mark_and_is_no_different() {
    let (config, mut console) = (shaped(1, 8, 8), Vec::new());
    let elf = assemble("nop; slti x0, x1, -1047; .rept 3; nop; slti x0, x1, -499; .endr; nop");
    let engine = Box::new(warpmesh_model::Model::new(&config));
    let mut machine = Machine::new(&config, &Program::parse(&elf).unwrap(), engine).unwrap();
    let mut options = RunOptions::new(&mut console);
    let laps = std::iter::from_fn(|| Some((machine.run_lap(u64::MAX, &mut options).unwrap()?, machine.now())));
    let laps = Vec::from_iter(laps.map(|(lap, now)| (lap.kernel_cycles, now - lap.cycle)));
    assert_eq!(laps, [(8, 1), (16, 1), (24, 1)]);
    assert_eq!(machine.run(options).unwrap(), Run::new(&config, &elf).outcome);
}

#[test]
fn watching_a_run_does_not_change_it() {
    let pause = "li a0, 100; 1: addi a0, a0, -1; bnez a0, 1b";
    let work = format!("{pause}; csrwi CISC, 0; 2: csrr a0, CISC; bnez a0, 2b; li a1, SHARED; lw a0, (a1); mv a0, a0");
    let elf = assemble(&format!("warps 3; lanes; .rept 2; {work}; .endr"));
    let config = Config::default();
    assert_eq!(Run::new(&config, &elf).outcome, Run::traced(&config, &elf).outcome);
}
