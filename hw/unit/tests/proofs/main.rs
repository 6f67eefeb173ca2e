//! Proofs about the exported Verilog, with SymbiYosys. The properties are in `rtl/formal`.
//!
//! Each test proves a wrapper's assertions, and shows that seeded faults break them.

mod harness;
mod sby;

use warpmesh_hdl::{Design, export};
use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;
use warpmesh_unit::blocks::{fifo, landing, load_engine, store_engine};

use crate::sby::{Method, Proof, Solver};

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

fn proof(name: &'static str, design: Design, constants: &[(&'static str, usize)], reach: u32, solver: Solver) -> Proof {
    Proof { name, design, constants: constants.into(), reach, solver }
}

#[test]
fn a_fifo_neither_loses_nor_repeats_nor_reorders() {
    let depth = 4;
    let proof = proof("fifo", export(fifo("fifo", 8, depth)), &[("DEPTH", depth)], 12, Solver::Abc);
    proof.holds(Method::Induction);
    proof.covers("cover_leaving_when_full");
    proof.catches("in_order", "fifo", "push_ready = ~stored[2]", "push_ready = 1'd1");
    proof.catches("none_invented", "fifo", "showing <= |stored", "showing <= 1'd1");
}

#[test]
fn a_landing_has_room_for_all_that_was_booked() {
    let proof = proof("landing", export(landing("landing", 8, 1)), &[], 24, Solver::Abc);
    proof.holds(Method::Induction);
    proof.covers("cover_leaving_when_full");
    proof.catches("none_lost", "landing", ".push_valid(land)", ".push_valid(land & room)");
}

const BUS_BYTES: u32 = 16;

#[test]
fn the_load_engine_keeps_the_axi_rules() {
    let design = export(load_engine(&small(BUS_BYTES)));
    let proof = proof("load", design, &[("BUS_BYTES", BUS_BYTES as usize)], 10, Solver::Z3);
    proof.holds(Method::Induction);
    proof.covers("cover_burst_after_page_end");
    let splitter = "load_burst_splitter";
    proof.catches("within_4_kib", splitter, "(first ^ last) & (~32'hfff)", "(first ^ last) & (~32'h1fff)");
    proof.catches("ar.held", splitter, "else if (bursts_ready)", "else if (1'd1)");
}

#[test]
fn the_store_engine_keeps_the_axi_rules() {
    let design = export(store_engine(&small(BUS_BYTES)));
    let proof = proof("store", design, &[("BUS_BYTES", BUS_BYTES as usize)], 10, Solver::Z3);
    proof.holds(Method::Induction);
    let splitter = "store_burst_splitter";
    proof.catches("within_4_kib", splitter, "(first ^ last) & (~32'hfff)", "(first ^ last) & (~32'h1fff)");
}
