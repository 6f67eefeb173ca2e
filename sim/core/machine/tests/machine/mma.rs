//! The `mma` collective: its time, its flags and its faults. `tests/programs/fragments.cpp` checks its products.

use crate::support::{finding, run, shaped};

const MMA: &str = "custom0 2, 0, x0, x0, x0";

#[test]
fn a_cores_warps_share_one_unit_that_takes_64_cycles() {
    let alone = run(&format!("lanes\n first: {MMA}\n free: fmv.x.w a0, f8\n used: fmv.x.w a0, f31"));
    let [first, free, used] = ["first", "free", "used"].map(|label| alone.at(label)[0].cycle);
    assert_eq!([free - first, used - first], [10, 64 + 4]);

    let cycles = |count| run(&format!("warps\n lanes\n .rept {count}\n {MMA}\n .endr")).outcome.cycles;
    assert_eq!(cycles(20) - cycles(10), 10 * 8 * 64);
}

#[test]
fn it_waits_for_operands_from_shared_memory_and_raises_flags() {
    // Row i of A is i in column 7, all of B's column 0 is the greatest float, and the other registers are zeros.
    let mut run = run(&format!(
        "lanes\n li t0, 0x7F7FFFFF\n fmv.w.x f10, t0\n fmv.w.x f8, t0\n fcvt.s.w f9, s0
         li t0, SHARED\n slli t1, s0, 5\n add t0, t0, t1\n fsw f9, (t0)\n flw f7, (t0)
         {MMA}\n frflags a0\n fclass.s a1, f24\n feq.s a2, f8, f10\n slli a1, a1, 8\n slli a2, a2, 20
         or a0, a0, a1\n or a0, a0, a2\n put a0"
    ));
    let [zero, normal, infinite] = [4, 6, 7].map(|class| 1 << 20 | 1 << class << 8);
    assert_eq!(run.out(3), [zero, normal, infinite | 0b101]);
}

#[test]
fn it_needs_a_whole_tile_and_work_group_instructions_need_a_group() {
    for (body, words) in [
        (format!("lanes 0x7F\n {MMA}"), "`mma` needs all eight lanes of a tile"),
        (format!("lanes\n fsrmi 5\n {MMA}"), "holds a reserved value"),
        ("custom0 8, 0, x0, x0, x0".into(), "`wgbar` works only in a work-group"),
        ("custom0 8, 1, x0, x0, x0".into(), "a channel works only in a work-group"),
    ] {
        let finding = finding(&shaped(1, 8, 8), &body);
        assert!(finding.message.contains(words), "{finding}");
    }
}
