//! The queues neither lose nor reorder.

use warpmesh_hdl::export;
use warpmesh_unit::blocks::{fifo, landing};

use crate::sby::{Fault, Method, Proof};
use crate::{check, edit};

#[test]
fn a_fifo_neither_loses_nor_repeats_nor_reorders() {
    let depth = 4;
    let design = export(fifo("fifo", 8, depth));
    let faults = [
        Fault("in_order", "fifo", "push_ready = ~is_full", "push_ready = 1'd1"),
        Fault("none_invented", "fifo", "showing <= has_words", "showing <= 1'd1"),
        Fault("none_lost", "fifo", "showing <= has_words", "showing <= is_full"),
        Fault("has_room", "fifo", "push_ready = ~is_full", "push_ready = ~has_words"),
        Fault("says_when_occupied", "fifo", "occupied = showing | has_words", "occupied = showing"),
        Fault("pop.held", "fifo", "advances = (~showing) | pop_ready", "advances = 1'd1"),
        Fault("pop.quiet_after_reset", "fifo", "showing <= 1'd0", "showing <= showing"),
    ];
    check(&Proof { name: "fifo", design, constants: vec![("DEPTH", depth)], reach: 12 }, Method::Induction(2), &faults);
}

#[test]
fn a_landing_has_room_for_all_that_was_booked() {
    let design = export(landing("landing", 8, 1));
    let faults = [
        Fault("says_when_idle", "landing", "idle = ~(|booked)", "idle = ~queue_occupied"),
        Fault("none_lost", "landing", ".push_valid(land)", ".push_valid(land & room)"),
        Fault("none_invented", "landing", ".push_valid(land)", ".push_valid(book)"),
        Fault("in_order", "landing_landing_queue", "words[head]", "words[head[1:0]]"),
        Fault("pop.held", "landing", "queue_pop_ready = pop_ready", "queue_pop_ready = 1'd1"),
    ];
    check(&Proof { name: "landing", design, constants: vec![], reach: 24 }, Method::Induction(2), &faults);
}

#[test]
fn an_induction_by_parts_fails_on_a_fifo_that_overflows() {
    let depth = 4;
    let mut design = export(fifo("fifo", 8, depth));
    design.verilog = edit::seed(&design.verilog, "fifo", "push_ready = ~is_full", "push_ready = ~is_full | showing");
    let proof = Proof { name: "fifo", design, constants: vec![("DEPTH", depth)], reach: 2 };
    assert_ne!(proof.not_inductive(), [""; 0]);
}
