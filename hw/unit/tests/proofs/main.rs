//! Proofs about the exported Verilog, with SymbiYosys. The properties are in `rtl/formal`.
//!
//! Each test proves a wrapper's assertions, reaches its covers, and shows that seeded faults break them.

mod harness;
mod sby;

use warpmesh_hdl::{Design, export};
use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;
use warpmesh_unit::blocks::{fifo, landing, load_engine, store_engine, tracker};

use crate::sby::{Method, Proof};

/// The smallest unit, with a bus of `axi_bytes`.
fn small(axi_bytes: u32) -> Config {
    let mut settings = Settings::preset("fpga-small").unwrap();
    let bus = format!("axi_bytes={axi_bytes}");
    let sizes = ["dim=2", "scratchpad_kib=1", "accumulator_kib=1", &bus];
    for setting in sizes.into_iter().chain(["transposes=false", "load_scale=false", "store_scale=false"]) {
        settings.set(setting).unwrap();
    }
    settings.resolve().unwrap()
}

fn proof(name: &str, wrapper: &'static str, design: Design, constants: &[(&'static str, usize)], reach: u32) -> Proof {
    Proof { name: name.into(), wrapper, design, constants: constants.into(), reach }
}

#[test]
fn fifo_() {
    let p = proof("fifo", "fifo.sv", export(fifo("fifo", 4, 4)), &[("DEPTH", 4)], 16);
    p.holds(Method::Induction);
    p.covers("cover_leaving_when_full");
}
#[test]
fn landing_() {
    let p = proof("landing", "landing.sv", export(landing("landing", 2, 1)), &[], 16);
    p.holds(Method::Induction);
    p.covers("cover_leaving_when_full");
}
#[test]
fn load_() {
    let p = proof("load", "load.sv", export(load_engine(&small(16))), &[("BUS_BYTES", 16)], 16);
    p.holds(Method::Induction);
    p.covers("cover_burst_after_page_end");
}
#[test]
fn store_() {
    let p = proof("store", "store.sv", export(store_engine(&small(16))), &[("BUS_BYTES", 16)], 24);
    p.holds(Method::Induction);
    p.covers("cover_data_before_address");
}
#[test]
fn tracker_() {
    let p = proof("tracker", "tracker.sv", export(tracker(&small(16))), &[("LOCAL_ROWS", 640)], 24);
    p.covers("cover_start_after_conflict");
    p.holds(Method::Induction);
}
#[test]
fn busy_() {
    let p = proof("busy", "busy.sv", warpmesh_unit::export(&small(4)), &[("COMMANDS", 2)], 40);
    p.covers("cover_idle_after_product");
    p.holds(Method::Bounded(32));
}
