//! The hazard tracker: lets loads, products and stores overlap wherever no program could tell.
//!
//! Every unfinished job has an entry in its queue's [`Scoreboard`]. A new job's rows are compared with all entries, one
//! range a cycle, and the entries that it conflicts with become its *blockers*. A job starts once it is the oldest in
//! its queue that has not, and its blockers have finished. Blockers are always older, so no cycle of waiting can form.
//! Since a queue starts its jobs in order, it notes for each entry only the first of them that the entry blocks.
//! A store stops blocking sooner, once it is done with its rows. Only a loop's marker waits for main memory too.

pub mod main_memory;
pub mod scanner;
pub mod scoreboard;

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net, Ports, ports};
use warpmesh_isa::Config;

use self::scanner::Scanner;
use self::scoreboard::{Entries, Scoreboard, ScoreboardPorts};
use crate::control::Wired;
use crate::job::{
    Conversion, Footprint, Queue, converts, held_product, held_transfer, product_layout, transfer_layout,
};
use crate::queue::{UncheckedFifo, unchecked_fifo};
use crate::record::{extended, recast};
use crate::stream::{Stream, sink, source};

/// Loops that can be past the decoder and unfinished.
const LOOPS: usize = 8;

ports! {
    /// The ports of the [`tracker`] that concern one engine's queue.
    pub struct QueuePorts { done, jobs, running, blocked, waits_for_load, waits_for_execute, waits_for_store }
}

ports! {
    /// The ports of the [`tracker`].
    pub struct Tracker {
        jobs: Stream, transfer, product, conversion: Option<Net>, start_load: Stream, start_execute: Stream,
        start_store: Stream, load: QueuePorts, execute: QueuePorts, store: QueuePorts, store_frees,
        loop_finished, holding,
    }
}

/// Takes `jobs` with the `transfer` or `product` beside each, and hands them to the streams `start_load`,
/// `start_execute` and `start_store` when they may start. An engine pulses `NAME_done` once for each job, in order,
/// when its writes can be read. The store engine also pulses `store_frees`, no later, when a job is done with its rows.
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
#[docs_const]
pub fn tracker(config: &Config) -> Module {
    let mut m = Module::new("tracker").documented(TRACKER_DOCS);
    let jobs = sink(&mut m, "jobs", Layout::of::<Footprint>());
    let (transfer, product) =
        (m.input("transfer", transfer_layout(config)), m.input("product", product_layout(config)));
    let store = if converts(config) {
        extended(&transfer, "conversion", &m.input("conversion", Layout::of::<Conversion>()))
    } else {
        transfer.clone()
    };
    let scanner = Scanner::new(config).instance(&mut m, "scanner");
    let unfinished = m.declare("unfinished", Entries::BITS);
    let rows_in_use = m.declare("rows_in_use", Entries::BITS);

    let [loads, products, stores] =
        [config.queues.load_jobs, config.execute_jobs(), config.queues.store_jobs].map(|it| it as usize);
    let mut first_entry = 0;
    let mut add_scoreboard = |m: &mut Module, name: &str, queue: Queue, depth: usize| {
        let name = &format!("{name}_scoreboard");
        let scoreboard = ScoreboardPorts::from(
            m.instance(name, Scoreboard::new(queue, depth, first_entry, loads + products + stores).module(name)),
        );
        first_entry += depth;
        m.join(&scanner.bundle().group("scan"), &scoreboard.scan);
        m.drive(&scoreboard.unfinished, if queue == Queue::Loop { &unfinished } else { &rows_in_use });
        scoreboard
    };
    let engines = [
        ("load", Queue::Load, loads, &transfer, held_transfer(config, &transfer.layout(), false)),
        ("execute", Queue::Execute, products, &product, held_product(config)),
        ("store", Queue::Store, stores, &store, held_transfer(config, &store.layout(), true)),
    ];
    let mut scoreboards = Vec::new();
    for &(name, queue, depth, payload, ref held) in &engines {
        let scoreboard = add_scoreboard(&mut m, name, queue, depth);
        // It holds a job for each entry and, in the register behind its RAM, one more: the one that is being scanned.
        let queue_name = format!("{name}_queue");
        let waiting = UncheckedFifo::from(m.instance(&queue_name, unchecked_fifo(&queue_name, held.clone(), depth)));
        let code = Net::constant(&format!("Queue::{queue:?}"), queue as u128, Queue::BITS);
        m.drive(&waiting.push_valid, jobs.fires() & jobs.data.field("queue").equals(code));
        m.drive(&waiting.push_data, recast(payload, held));

        let engine = source(&mut m, &format!("start_{name}"), payload.layout());
        m.drive(&engine.valid, &waiting.pop.valid & &scoreboard.can_start);
        m.drive(&engine.data, recast(&waiting.pop.data, &payload.layout()));
        m.drive(&waiting.pop.ready, engine.fires());
        m.drive(&scoreboard.start, engine.fires());
        let done = m.input(&format!("{name}_done"), 1);
        m.drive(&scoreboard.finish, done);
        for figure in ["jobs", "running", "blocked"] {
            m.output(&format!("{name}_{figure}"), &scoreboard.bundle()[figure]);
        }
        scoreboards.push(scoreboard);
    }
    for ((name, ..), scoreboard) in engines.iter().zip(&scoreboards) {
        let mut first = 0;
        for &(other, _, depth, ..) in &engines {
            m.output(&format!("{name}_waits_for_{other}"), scoreboard.blockers.slice(first, depth).any());
            first += depth;
        }
    }
    let loops = add_scoreboard(&mut m, "loop", Queue::Loop, LOOPS);
    m.drive(&loops.start, &loops.can_start);
    m.drive(&loops.finish, &loops.can_start);
    m.output("loop_finished", &loops.can_start);

    let any =
        |port: fn(&ScoreboardPorts) -> &Net| port(&scoreboards[0]) | port(&scoreboards[1]) | port(&scoreboards[2]);
    m.drive(&unfinished, any(|it| &it.live));
    let first_store = loads + products;
    let freed = freed_stores(&mut m, &unfinished.slice(first_store, stores));
    m.drive(&rows_in_use, &unfinished & !freed.shifted_up(first_store).resize(Entries::BITS));
    m.join(&jobs, &scanner.jobs);
    m.drive(&scanner.unfinished, &unfinished);
    m.drive(&scanner.conflicts, any(|it| &it.conflicts));
    m.drive(&scanner.has_room, any(|it| &it.has_room) | &loops.has_room);
    m.output("holding", &scanner.holding | unfinished.any() | loops.jobs.any());
    m
}

/// Adds `store_frees`, and returns the entries, of the `live` ones of the store queue, for which it has pulsed.
fn freed_stores(m: &mut Module, live: &Net) -> Net {
    let frees = m.input("store_frees", 1);
    let next = m.state_reset("next_to_free", live.width().ilog2() as usize);
    m.update(&next, &frees, &next + Net::literal(1, next.width()));
    let freed = m.declare("freed", live.width());
    m.update(&freed, Net::flag(true), (&freed & live) | (frees.resize(live.width()) << next));
    freed
}
