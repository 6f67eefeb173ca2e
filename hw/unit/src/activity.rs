//! The profiling ports.

use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::MeshState;

/// Adds the ports `activity_*`, which say what the engines did in the cycle before.
pub fn add(m: &mut Module, tracker: &Bundle, execute: &Bundle) {
    let has_no_product = !&tracker["execute_blocked"];
    let causes = [
        (execute["feeds"].clone(), MeshState::Busy),
        (execute["is_due"].clone(), MeshState::Bank),
        (&tracker["execute_waits_for_load"] | (&has_no_product & &tracker["load_running"]), MeshState::Load),
        (&tracker["execute_waits_for_store"] | (&has_no_product & &tracker["store_running"]), MeshState::Store),
        (tracker["execute_waits_for_execute"].clone(), MeshState::Bank),
    ];
    let code = |state: MeshState| Net::literal(state as u128, MeshState::BITS);
    let first = |rest, (holds, state): &(Net, MeshState)| holds.mux(code(*state), rest);
    let mesh = causes.iter().rev().fold(code(MeshState::Command), first);
    for (name, value) in [("mesh", &mesh), ("load", &tracker["load_running"]), ("store", &tracker["store_running"])] {
        let held = m.reg_reset(&format!("last_{name}"), value);
        m.output(&format!("activity_{name}"), held);
    }
}
