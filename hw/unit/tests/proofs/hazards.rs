//! The hazard tracker never lets conflicting jobs run together.

use warpmesh_hdl::export;
use warpmesh_unit::blocks::tracker;

use crate::sby::{Fault, Method};
use crate::{check, proof, small};

#[test]
fn the_tracker_keeps_conflicting_jobs_apart() {
    let config = small(&[]);
    let faults = [
        Fault("conflicts_wait", "tracker_store_ledger_entry", "scan_first < rows[79:60]", "scan_end < rows[79:60]"),
        Fault("starts_in_order", "tracker", ".push_data(product)", ".push_data(~product)"),
        Fault("only_waiting_jobs_start", "tracker", "load_queue_pop_valid & load_ledger_can_start", "jobs_valid"),
        Fault("says_when_holding", "tracker", "scanner_holding | (|unfinished)", "|unfinished"),
    ];
    check(&proof("tracker", &config, export(tracker(&config)), 18), Method::InductionByParts, &faults);
}
