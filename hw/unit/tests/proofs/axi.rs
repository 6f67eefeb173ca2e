//! The DMA engines keep AXI's rules.

use warpmesh_hdl::export;
use warpmesh_unit::blocks::{load_engine, store_engine};

use crate::sby::{Fault, Method};
use crate::{check, edit, proof, small};

fn crosses_a_page(splitter: &str) -> Fault<'_> {
    Fault("within_4_kib", splitter, "<= (32'hfff + 32'd1)", "<= (32'hfff + 32'd2)")
}

fn is_unaligned(splitter: &str) -> Fault<'_> {
    Fault("whole_beats", splitter, "first & (~beat_mask)", "first")
}

#[test]
fn the_load_engine_keeps_the_axi_rules() {
    let (config, splitter) = (small(&[]), "load_burst_splitter");
    let faults = [
        crosses_a_page(splitter),
        is_unaligned(splitter),
        Fault("ar.held", splitter, "first & (~beat_mask)", "(bursts_ready ? first : last) & (~beat_mask)"),
    ];
    check(&proof("load", &config, export(load_engine(&config)), 12), Method::Induction(2), &faults);
}

#[test]
fn the_store_engine_keeps_the_axi_rules() {
    let (config, splitter) = (small(&[]), "store_burst_splitter");
    let mut design = export(store_engine(&config));
    // The queue of bursts that wait for their answer.
    design.verilog = edit::resize_fifo(&design.verilog, "store_burst_queue_2", 4);
    let faults = [
        crosses_a_page(splitter),
        Fault("wlast_matches", "store_packer", "offered_last <= ends_burst", "offered_last <= 1'd1"),
        Fault("beats.held", "store_packer", "else if (beat_ready)", "else if (1'd1)"),
        Fault("aw.held", "store", "awvalid = addresses_pop_valid", "awvalid = addresses_pop_valid & ~m_axi_bvalid"),
        Fault("awlen_matches", "store", "addresses_pop_data[39:32]", "8'd0"),
        is_unaligned(splitter),
    ];
    check(&proof("store", &config, design, 20), Method::Induction(2), &faults);
}
