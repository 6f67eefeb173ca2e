//! The queues neither lose nor reorder.

use warpmesh_hdl::{Net, Netlist};
use warpmesh_unit::blocks::{credit_fifo, fifo};

use crate::edit::Fault;
use crate::sby::{Method, Proof};
use crate::{check, edit};

fn fifo_proof(reach: u32) -> Proof {
    let depth = 4;
    Proof { name: "fifo", design: Netlist::new(fifo("fifo", 8, depth)), constants: vec![("DEPTH", depth)], reach }
}

fn a_fifo_neither_loses_nor_repeats_nor_reorders(is_long: bool) {
    let faults = [
        Fault("in_order", "fifo.push_ready", "", |_| Net::flag(true)),
        Fault("none_invented", "fifo.showing", "has_words", |_| Net::flag(true)),
        Fault("none_lost", "fifo.showing", "has_words", |m| m["is_full"].clone()),
        Fault("has_room", "fifo.push_ready", "is_full", |m| m["has_words"].clone()),
        Fault("says_when_occupied", "fifo.occupied", "", |m| m["showing"].clone()),
        Fault("pop.held", "fifo.advances", "", |_| Net::flag(true)),
        Fault("pop.quiet_after_reset", "fifo.showing", "1'd0", |m| m["showing"].clone()),
    ];
    check(&fifo_proof(12), Method::Induction(2), &faults, is_long);
}

fn a_credit_fifo_has_room_for_all_that_was_reserved(is_long: bool) {
    let design = Netlist::new(credit_fifo("credit_fifo", 8, 1));
    let faults = [
        Fault("says_when_idle", "credit_fifo.idle", "", |m| !&m["queue_occupied"]),
        Fault("none_lost", "credit_fifo.queue_push_valid", "", |m| &m["push_valid"] & &m["has_credit"]),
        Fault("none_invented", "credit_fifo.queue_push_valid", "", |m| m["reserve"].clone()),
        Fault("in_order", "credit_fifo_credit_fifo_queue.pop_data", "head", |m| m["head"].resize(2).resize(3)),
        Fault("pop.held", "credit_fifo.queue_pop_ready", "", |_| Net::flag(true)),
    ];
    check(&Proof { name: "credit_fifo", design, constants: vec![], reach: 24 }, Method::Induction(2), &faults, is_long);
}

#[test]
fn an_induction_by_parts_fails_on_a_fifo_that_overflows() {
    let mut proof = fifo_proof(2);
    let overflows = Fault("", "fifo.push_ready", "", |m| !&m["is_full"] | &m["showing"]);
    proof.design = edit::seed(&proof.design, &overflows);
    assert_ne!(proof.not_inductive(), [""; 0]);
}

warpmesh_testing::tiers!(long_proofs:
    a_fifo_neither_loses_nor_repeats_nor_reorders,
    a_credit_fifo_has_room_for_all_that_was_reserved,
);
