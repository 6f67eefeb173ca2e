//! The profiling ports.

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::MeshState;

use crate::execute::ExecuteEngine;
use crate::hazard::Tracker;

/// Adds the ports `activity_*`, which say what the engines did in the cycle before.
pub fn add(m: &mut Module, tracker: &Tracker, execute: &ExecuteEngine) {
    let has_no_product = !&tracker.execute.blocked;
    let causes = [
        (execute.feeds.clone(), MeshState::Busy),
        (execute.is_due.clone(), MeshState::Bank),
        (&tracker.execute.waits_for_load | (&has_no_product & &tracker.load.running), MeshState::Load),
        (&tracker.execute.waits_for_store | (&has_no_product & &tracker.store.running), MeshState::Store),
        (tracker.execute.waits_for_execute.clone(), MeshState::Bank),
    ];
    let code = |state: MeshState| Net::constant(&format!("MeshState::{state:?}"), state as u128, MeshState::BITS);
    let first = |rest, (holds, state): &(Net, MeshState)| holds.mux(code(*state), rest);
    let mesh = causes.iter().rev().fold(code(MeshState::Command), first);
    for (name, value) in [("mesh", &mesh), ("load", &tracker.load.running), ("store", &tracker.store.running)] {
        let held = m.reg_reset(&format!("last_{name}"), value);
        m.output(&format!("activity_{name}"), held);
    }
}
