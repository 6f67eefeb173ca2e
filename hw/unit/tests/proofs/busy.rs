//! BUSY is 0 only when all is idle: each engine keeps its contract, and the unit around the contracts keeps the rest.
//! The tracker's contract is proved with its hazards.

use warpmesh_hdl::{Module, Net, Netlist};
use warpmesh_isa::Config;
use warpmesh_unit::blocks::{execute_engine, load_engine, store_engine};

use crate::edit::Fault;
use crate::sby::Method;
use crate::{check, edit, proof, small};

/// The narrowest bus gives the most beats in the fewest cycles.
fn config() -> Config {
    small("axi_bytes=4 compute_to_scratchpad=true")
}

fn the_unit_is_at_rest_whenever_busy_is_clear(is_long: bool) {
    let mut design = warpmesh_unit::netlist(&config());
    for block in ["tracker", "load", "execute", "store", "scratchpad", "status", "settings", "guard"] {
        edit::black_box(&mut design[&format!("warpmesh_{block}")]);
    }
    let faults = [
        Fault("no_command_is_held", "warpmesh.busy", "decoder_jobs_valid", |_| Net::flag(false)),
        Fault("no_job_is_held", "warpmesh.busy", "tracker_holding", |_| Net::flag(false)),
        Fault("the_bus_is_at_rest", "warpmesh.busy", "tracker_holding", |_| Net::flag(false)),
        Fault("the_rows_are_at_rest", "warpmesh_accumulator.valid_1", "valid", |m| &m["valid"] | &m["valid_1"]),
        Fault("rises_with_a_command", "warpmesh_command_port.holding", "intake_expanding", |_| Net::flag(false)),
        Fault("only_running_jobs_end", "warpmesh.tracker_load_done", "load_done", |m| m["store_done"].clone()),
        Fault("rows_are_freed_once", "warpmesh.tracker_store_frees", "store_frees", |m| m["load_done"].clone()),
    ];
    check(&proof("busy", &config(), design, 20), Method::Induction(4), &faults, is_long);
}

/// Checks an engine's contract for `reach` cycles, with the named FIFOs cut down to two words and their register. The
/// short form only checks that the faults fit the design.
fn check_engine(name: &'static str, engine: Module, fifos: &[&str], reach: u32, faults: &[Fault], is_long: bool) {
    let mut design = Netlist::new(engine);
    for fifo in fifos {
        edit::resize_fifo(&mut design[fifo], 2);
    }
    faults.iter().for_each(|fault| drop(edit::seed(&design, fault)));
    if is_long {
        let proof = proof(name, &config(), design, reach);
        [false, true].into_iter().for_each(|is_long| check(&proof, Method::Bounded, faults, is_long));
    }
}

fn the_load_engine_is_at_rest_when_it_has_no_job(is_long: bool) {
    let faults = [
        Fault("load_is_not_done", "load_segmenter.segment", "in_last_row && cut_is_last", |_| Net::flag(true)),
        Fault("load_writes_no_row", "load.done", "done_3", |m| m["done_2"].clone()),
        Fault("load_leaves_the_bus", "load_unpacker.segments_ready", "", |m| {
            &m["room"] | m["segments_data"].field("local_only") | !m["surplus"].msb()
        }),
    ];
    check_engine("load_idle", load_engine(&config()), &["load_row_queue"], 20, &faults, is_long);
}

fn the_execute_engine_is_at_rest_when_it_has_no_job(is_long: bool) {
    let faults = [
        Fault("execute_is_not_done", "execute_feeder.writeback", "is_last", |_| Net::flag(true)),
        Fault("execute_writes_no_row", "execute.done", "done_3", |m| m["done_2"].clone()),
        Fault("execute_reads_no_row", "execute_block_walker_2.b_valid", "emits", |_| Net::flag(true)),
    ];
    let fifos = ["execute_passes", "execute_fetches"];
    check_engine("execute_idle", execute_engine(&config()), &fifos, 23, &faults, is_long);
}

fn the_store_engine_is_at_rest_when_it_has_no_job(is_long: bool) {
    let faults = [
        Fault("store_is_not_done", "store.copied", "scratchpad_write_ready", |_| Net::flag(true)),
        Fault("store_touches_no_row", "store.copied", "scratchpad_write_ready", |_| Net::flag(true)),
        Fault("store_frees_its_rows_once", "store.frees", "", |_| Net::flag(false)),
        Fault("store_leaves_the_bus", "store.answered", "answers_pop_valid & answers_pop_ready", |m| {
            &m["answers_pop_valid"] | &m["answers_pop_ready"]
        }),
    ];
    let fifos = ["store_row_queue", "store_burst_queue", "store_burst_queue_2"];
    check_engine("store_idle", store_engine(&config()), &fifos, 20, &faults, is_long);
}

warpmesh_testing::tiers! {
    long_proofs:
    the_unit_is_at_rest_whenever_busy_is_clear,
    the_load_engine_is_at_rest_when_it_has_no_job,
    the_execute_engine_is_at_rest_when_it_has_no_job,
    the_store_engine_is_at_rest_when_it_has_no_job,
}
