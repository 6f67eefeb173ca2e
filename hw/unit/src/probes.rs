//! Names for what a lockstep checker watches: every access to the local memories, each job's end, and what the next
//! waits for. They are wires that nothing reads, so they cost no logic.

use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::Config;

use crate::memory::scratchpad::{READERS, writers};
use crate::stream::moves;

/// The ports of the top module's instances.
pub struct Parts {
    pub decoder: Bundle,
    pub tracker: Bundle,
    pub load: Bundle,
    pub execute: Bundle,
    pub store: Bundle,
    pub scratchpad: Bundle,
    pub accumulator: Bundle,
    pub registers: Bundle,
}

/// Adds the wires `probe_*` to the top module.
pub fn add(m: &mut Module, config: &Config, parts: &Parts) {
    let Parts { decoder, tracker, load, execute, store, scratchpad, accumulator, registers } = parts;
    let mut access = |name: &str, happens: Net, port: &Bundle, parts: &[&str]| {
        m.probe(name, happens);
        parts.iter().for_each(|part| m.probe(&format!("{name}_{part}"), &port[part]));
    };
    for name in READERS {
        access(name, moves(&scratchpad.group(name)), &scratchpad.group(name), &["address"]);
    }
    let write = ["address", "strobe", "data"];
    for name in writers(config) {
        access(name, moves(&scratchpad.group(name)), &scratchpad.group(name), &write);
    }
    let loaded = load.group("accumulator");
    access("replace_sum", moves(&loaded) & !&load["adds"], &loaded, &write);
    access("write_sum", accumulator["sum_valid"].clone(), &accumulator.group("sum"), &write);

    // Whose write enters the accumulator's pipeline, to come out as `write_sum`.
    m.probe("load_adds", moves(&loaded) & &load["adds"]);
    m.probe("execute_adds", &execute["accumulator_valid"]);
    m.probe("serves_cores", &scratchpad["serves_cores"]);
    for (name, engine) in [("load", load), ("execute", execute), ("store", store)] {
        m.probe(&format!("{name}_done"), &engine["done"]);
        let figures = ["jobs", "running", "waits_for_load", "waits_for_execute", "waits_for_store"];
        figures.map(|figure| format!("{name}_{figure}")).iter().for_each(|port| m.probe(port, &tracker[port]));
    }
    m.probe("occupancy", &registers["occupancy"]);
    m.probe("refusal_cause", &decoder["refusal_cause"]);
    m.probe("refusal_index", &decoder["refusal_index"]);
}
