//! What binaries from Virgo's toolchain do, and ours do not.

use crate::support::{Run, assemble, shaped};

#[test]
fn unused_fields_of_warp_instructions_are_ignored() {
    // Each unused field names x1, which must neither matter nor change.
    let body = "
        li a0, 2; la a1, 1f; custom0 0, 1, x1, a0, a1
        1: li a0, 15; custom0 0, 0, x1, a0, x1
        li x1, 1000; csrr s0, LANE
        custom0 0, 2, a0, s0, x1; custom0 0, 3, x1, a0, x1
        li a0, 2; custom0 0, 4, x1, x0, a0
        li a0, 1; custom0 0, 5, x1, a0, x0
        custom0 1, BALLOT, a0, s0, x1; add a0, a0, x1; put a0";
    let mut run = Run::new(&shaped(1, 2, 4), &assemble(body));
    assert_eq!(run.out(8), [1000 + 0b1010; 8]);
}

#[test]
fn counters_stored_at_exit_neither_print_nor_set_the_status() {
    let dump = "
        csrr a0, CORE; slli a0, a0, 8; li a1, CONSOLE + 0x40; add a0, a0, a1; addi a1, a0, 256; li a2, 0x41
        1: sw a2, (a0); addi a0, a0, 4; bne a0, a1, 1b";
    // The exit status is among the sixteenth core's counters.
    let exit = "csrr a0, CORE; li a1, 15; bne a0, a1, 2f; li a0, EXIT; sw a1, (a0); 2:";
    for (cores, ending, status) in [(4, "", 0), (24, "", 0), (24, exit, 15)] {
        let run = Run::new(&shaped(cores, 1, 1), &assemble(&format!("{dump}\n{ending}")));
        assert_eq!((run.outcome.findings.len(), &*run.console, run.outcome.exit_status), (0, "", status));
    }
}
