//! The DMA engines keep AXI's rules.

use warpmesh_hdl::{Net, Netlist};
use warpmesh_unit::blocks::{load_engine, store_engine};

use crate::edit::Fault;
use crate::sby::Method;
use crate::{check, edit, proof, small};

fn crosses_a_page(ends_row: &str) -> Fault<'_> {
    Fault("within_4_kib", ends_row, "PAGE_MASK + 32'd1", |_| Net::literal(4097, 32))
}

fn is_unaligned(bursts: &str) -> Fault<'_> {
    Fault("whole_beats", bursts, "first & ~beat_mask", |m| m["first"].clone())
}

fn the_load_engine_keeps_the_axi_rules(is_long: bool) {
    let (config, bursts) = (small(""), "load_burst_splitter.bursts_data");
    let faults = [
        crosses_a_page("load_burst_splitter.ends_row"),
        is_unaligned(bursts),
        Fault("ar.held", bursts, "first & ~beat_mask", |m| {
            m["bursts_ready"].mux(&m["first"], &m["last"]) & !&m["beat_mask"]
        }),
    ];
    let mut design = Netlist::new(load_engine(&config));
    edit::resize_fifo(&mut design["load_row_queue"], 4);
    check(&proof("load", &config, design, 12), Method::Induction(2), &faults, is_long);
}

fn the_store_engine_keeps_the_axi_rules(is_long: bool) {
    let config = small("");
    let mut design = Netlist::new(store_engine(&config));
    edit::resize_fifo(&mut design["store_row_queue"], 4);
    // The queue of bursts that wait for their answer.
    edit::resize_fifo(&mut design["store_burst_queue_2"], 4);
    let faults = [
        crosses_a_page("store_burst_splitter.ends_row"),
        Fault("wlast_matches", "store_packer.offered_last", "ends_burst", |_| Net::flag(true)),
        Fault("beats.held", "store_packer.offered", "beat_ready", |_| Net::flag(true)),
        Fault("aw.held", "store.m_axi_awvalid", "addresses_pop_valid", |m| {
            &m["addresses_pop_valid"] & !&m["m_axi_bvalid"]
        }),
        Fault("awlen_matches", "store.m_axi_awlen", "addresses_pop_data_length", |_| Net::zero(8)),
        is_unaligned("store_burst_splitter.bursts_data"),
    ];
    check(&proof("store", &config, design, 20), Method::Induction(2), &faults, is_long);
}

warpmesh_testing::tiers!(long_proofs: the_load_engine_keeps_the_axi_rules, the_store_engine_keeps_the_axi_rules);
