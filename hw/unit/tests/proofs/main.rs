//! Proofs about the exported Verilog, with SymbiYosys. The properties are in `rtl/formal`.
//!
//! Each test proves a wrapper's assertions, reaches its covers, and shows that a seeded fault breaks each assertion.

mod axi;
mod busy;
mod edit;
mod harness;
mod hazards;
mod queues;
mod sby;
mod step;
mod tools;

use warpmesh_hdl::Netlist;
use warpmesh_isa::Config;
use warpmesh_isa::map::register;
use warpmesh_unit::blocks::write_latency;

use crate::edit::Fault;
use crate::sby::{Method, Proof};

/// The smallest unit, with `changes`.
fn small(changes: &str) -> Config {
    let bare = "transposes=false load_scale=false store_scale=false";
    warpmesh_testing::config(&format!("fpga-small dim=2 scratchpad_kib=1 accumulator_kib=1 {bare} {changes}"))
}

/// A proof about a part of the unit `config`.
fn proof(name: &'static str, config: &Config, design: Netlist, reach: u32) -> Proof {
    let rows = config.scratchpad_rows() + config.accumulator_rows();
    let constants = vec![
        ("DIM", config.dim as usize),
        ("BUS_BYTES", config.axi_bytes as usize),
        ("ROW_BITS", rows.ilog2() as usize + 1),
        ("WRITE_LATENCY", write_latency(config)),
        ("INST", register::INST as usize),
        ("CISC", register::CISC as usize),
    ];
    Proof { name, design, constants, reach }
}

/// Proves and covers, and seeds the first fault. The long form seeds the others, which must fit the design in any case.
fn check(proof: &Proof, method: Method, faults: &[Fault], is_long: bool) {
    if is_long {
        faults[1..].iter().for_each(|fault| proof.catches(fault));
    } else {
        faults.iter().for_each(|fault| drop(edit::seed(&proof.design, fault)));
        proof.holds(method);
        proof.covers();
        proof.catches(&faults[0]);
    }
}
