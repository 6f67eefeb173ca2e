//! Names for what a lockstep checker watches: every access to the local memories, each job's end, and what the next
//! waits for. They are wires that nothing reads, so they cost no logic.

use warpmesh_hdl::{Bundle, Module, Ports};
use warpmesh_isa::Config;

use crate::command::status::StatusPorts;
use crate::decode::Decoder;
use crate::dma::load::LoadEngine;
use crate::dma::store::StoreEngine;
use crate::execute::ExecuteEngine;
use crate::hazard::Tracker;
use crate::memory::accumulator::Accumulator;
use crate::memory::scratchpad::{READERS, writers};
use crate::memory::{ReadPort, WritePort};

/// The ports of the top module's instances.
pub struct Parts {
    pub decoder: Decoder,
    pub tracker: Tracker,
    pub load: LoadEngine,
    pub execute: ExecuteEngine,
    pub store: StoreEngine,
    pub scratchpad: Bundle,
    pub accumulator: Accumulator,
    pub registers: StatusPorts,
}

/// Adds the wires `probe_*` to the top module.
pub fn add(m: &mut Module, config: &Config, parts: &Parts) {
    let Parts { decoder, tracker, load, execute, store, scratchpad, accumulator, registers } = parts;
    let mut access = |name: &str, happens, port: Bundle, parts: &[&str]| {
        m.probe(name, happens);
        parts.iter().for_each(|part| m.probe(&format!("{name}_{part}"), &port[part]));
    };
    for name in READERS {
        let port: ReadPort = scratchpad.get(name);
        access(name, &port.valid & &port.ready, port.bundle(), &["address"]);
    }
    let write = ["address", "strobe", "data"];
    for name in writers(config) {
        access(name, scratchpad.get::<WritePort>(name).fires(), scratchpad.group(name), &write);
    }
    access("replace_sum", load.accumulator.fires() & !&load.adds, load.accumulator.bundle(), &write);
    access("write_sum", accumulator.sum["valid"].clone(), accumulator.sum.clone(), &write);

    // Whose write enters the accumulator's pipeline, to come out as `write_sum`.
    m.probe("load_adds", load.accumulator.fires() & &load.adds);
    m.probe("execute_adds", &execute.accumulator.valid);
    m.probe("reads_sums", &store.accumulator_read.valid & &store.accumulator_read.ready);
    m.probe("serves_cores", &scratchpad["serves_cores"]);
    for (name, done) in [("load", &load.done), ("execute", &execute.done), ("store", &store.done)] {
        let queue = tracker.bundle().group(name);
        m.probe(&format!("{name}_done"), done);
        for figure in ["jobs", "running", "waits_for_load", "waits_for_execute", "waits_for_store"] {
            m.probe(&format!("{name}_{figure}"), &queue[figure]);
        }
    }
    m.probe("occupancy", &registers.occupancy);
    m.probe("refusal_cause", &decoder.refusal["cause"]);
    m.probe("refusal_index", &decoder.refusal["index"]);
}
