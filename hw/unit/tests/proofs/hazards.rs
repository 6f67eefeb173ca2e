//! The hazard tracker never lets conflicting jobs run together.

use warpmesh_hdl::{Net, Netlist};
use warpmesh_unit::blocks::tracker;

use crate::edit::Fault;
use crate::sby::Method;
use crate::{check, proof, small};

fn the_tracker_keeps_conflicting_jobs_apart(is_long: bool) {
    let config = small("");
    let faults = [
        Fault("conflicts_wait", "tracker_store_scoreboard_entry.conflicts", "scan_first < rows_a_end", |m| {
            m["scan_end"].less(m["rows"].field("a_end"))
        }),
        Fault("starts_in_order", "tracker.execute_queue_push_data", "", |m| {
            !Net::zero(m["execute_queue_push_data"].width())
        }),
        Fault("only_waiting_jobs_start", "tracker.start_load_valid", "", |m| m["jobs_valid"].clone()),
        Fault("says_when_holding", "tracker.holding", "scanner_holding", |_| Net::flag(false)),
    ];
    check(&proof("tracker", &config, Netlist::new(tracker(&config)), 18), Method::InductionByParts, &faults, is_long);
}

warpmesh_testing::tiers!(long_proofs: the_tracker_keeps_conflicting_jobs_apart);
