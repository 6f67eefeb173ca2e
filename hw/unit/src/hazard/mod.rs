//! The hazard tracker: lets loads, products and stores overlap wherever no program could tell.
//!
//! Every unfinished job has an entry in its queue's [`Ledger`]. A new job's rows are compared with all entries, one
//! range a cycle, and the entries that it conflicts with become its *blockers*. A job starts once it is the oldest in
//! its queue that has not, and its blockers have finished. Blockers are always older, so no cycle of waiting can form.

pub mod ledger;
pub mod scanner;

use rust_hdl::prelude::*;
use warpmesh_hdl::{Bundle, Module};
use warpmesh_isa::Config;

use self::ledger::Ledger;
use self::scanner::Scanner;
use crate::control::control;
use crate::job::{Footprint, Product, Queue, Transfer};
use crate::queue::trusting_fifo;
use crate::stream::{moves, sink, source};

/// A bit for each entry of the load, execute and store ledgers.
pub type Entries = Bits<32>;

/// Jobs that the load queue holds: the loads of two loops and most of a third.
pub const LOAD_JOBS: usize = 8;
/// Jobs that the store queue holds.
pub const STORE_JOBS: usize = 4;
/// Loops that can be past the decoder and unfinished.
const LOOPS: usize = 8;

/// Enough one-block products to fill the array's pipeline.
fn execute_jobs(config: &Config) -> usize {
    config.pe_stages as usize + 6
}

/// Takes `jobs` with the `transfer` or `product` beside each, and hands them to the streams `start_load`,
/// `start_execute` and `start_store` when they may start. An engine pulses `NAME_done` once for each job, in order,
/// when its writes have landed.
///
/// For each engine, `NAME_jobs` counts unfinished jobs, `NAME_running` says that one has started, and `NAME_blocked`
/// that the next must wait; `NAME_waits_for_OTHER` says for which engines. `loop_finished` pulses for each loop marker,
/// and `holding` says that anything is here.
///
/// It takes a job every three to six cycles, as the [`Scanner`] says. A job whose queue is full holds up all later
/// ones, whatever their queues.
///
/// Cost: an entry keeps its ranges in registers, with two comparators each. A load has one range, a store two and a
/// product four.
pub fn tracker(config: &Config) -> Module {
    let mut m = Module::new("tracker");
    let jobs = sink(&mut m, "jobs", Footprint::BITS);
    let (transfer, product) = (m.input("transfer", Transfer::BITS), m.input("product", Product::BITS));
    let scanner = m.instance("scanner", control("scanner", Scanner::new(config)));
    let unfinished = m.declare("unfinished", Entries::BITS);

    let mut first_entry = 0;
    let mut add_ledger = |m: &mut Module, name: &str, queue: Queue, depth: usize| {
        let block = control(&format!("{name}_ledger"), Ledger::new(queue, depth, first_entry));
        let ledger = m.instance(&format!("{name}_ledger"), block);
        first_entry += depth;
        m.join(&scanner.group("scan"), &ledger.group("scan"));
        m.drive(&ledger["unfinished"], &unfinished);
        ledger
    };
    let engines = [
        ("load", Queue::Load, LOAD_JOBS, &transfer),
        ("execute", Queue::Execute, execute_jobs(config), &product),
        ("store", Queue::Store, STORE_JOBS, &transfer),
    ];
    let mut ledgers = Vec::new();
    for (name, queue, depth, payload) in engines {
        let ledger = add_ledger(&mut m, name, queue, depth);
        // It holds a job for each entry and, in the register behind its RAM, one more: the one that is being scanned.
        let queue_name = format!("{name}_queue");
        let waiting = m.instance(&queue_name, trusting_fifo(&queue_name, payload.width(), depth));
        m.drive(&waiting["push_valid"], moves(&jobs) & jobs["data"].field::<Footprint>("queue").is(queue as usize));
        m.drive(&waiting["push_data"], payload);

        let engine = source(&mut m, &format!("start_{name}"), payload.width());
        m.drive(&engine["valid"], &waiting["pop_valid"] & &ledger["can_start"]);
        m.drive(&engine["data"], &waiting["pop_data"]);
        m.drive(&waiting["pop_ready"], moves(&engine));
        m.drive(&ledger["start"], moves(&engine));
        let done = m.input(&format!("{name}_done"), 1);
        m.drive(&ledger["finish"], done);
        for figure in ["jobs", "running", "blocked"] {
            m.output(&format!("{name}_{figure}"), &ledger[figure]);
        }
        ledgers.push(ledger);
    }
    for ((name, ..), ledger) in engines.iter().zip(&ledgers) {
        let mut first = 0;
        for (other, _, depth, _) in engines {
            m.output(&format!("{name}_waits_for_{other}"), ledger["blockers"].slice(first, depth).any());
            first += depth;
        }
    }
    let loops = add_ledger(&mut m, "loop", Queue::Loop, LOOPS);
    m.drive(&loops["start"], &loops["can_start"]);
    m.drive(&loops["finish"], &loops["can_start"]);
    m.output("loop_finished", &loops["can_start"]);

    m.drive(&unfinished, Bundle::merge("live", &ledgers));
    m.join(&jobs, &scanner.group("jobs"));
    m.drive(&scanner["unfinished"], &unfinished);
    m.drive(&scanner["conflicts"], Bundle::merge("conflicts", &ledgers));
    m.drive(&scanner["has_room"], Bundle::merge("has_room", &ledgers) | &loops["has_room"]);
    m.output("holding", &scanner["holding"] | unfinished.any() | loops["jobs"].any());
    m
}
