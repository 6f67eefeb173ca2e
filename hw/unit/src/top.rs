//! The whole unit.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use crate::activity;
use crate::command::host::HostPort;
use crate::command::status::{Status, queue_status};
use crate::command::{command_port, counters};
use crate::control::control;
use crate::decode::decoder;
use crate::dma::load::load_engine;
use crate::dma::store::store_engine;
use crate::execute::execute_engine;
use crate::hazard::tracker;
use crate::job::Word;
use crate::memory::accumulator::accumulator;
use crate::memory::scratchpad::scratchpad;
use crate::probes::{self, Parts};

/// The top module, which joins the blocks and has no logic of its own beyond BUSY and the ports that report on them.
/// `docs/hardware.md` describes its ports, and gives each queue's capacity and rate.
pub fn unit(config: &Config) -> Module {
    let mut m = Module::new("warpmesh");
    let port = m.instance("command_port", command_port(config));
    let decoder = m.instance("decoder", decoder(config));
    let tracker = m.instance("tracker", tracker(config));
    let load = m.instance("load", load_engine(config));
    let execute = m.instance("execute", execute_engine(config));
    let store = m.instance("store", store_engine(config));
    let scratchpad = m.instance("scratchpad", scratchpad(config));
    let accumulator = m.instance("accumulator", accumulator(config));
    let registers = m.instance("registers", control("status", Status::new(config)));
    let host = m.instance("host", control("host_port", HostPort::default()));

    m.expose("reg_write", &host.group("cores"));
    let offset = m.input("reg_read_offset", registers["cores_read_offset"].width());
    m.output("reg_read_data", &registers["cores_read_data"]);
    m.expose("cmd", &port.group("direct"));
    let result = if config.features.counters {
        counters::add(&mut m, &port, &tracker, &load, &store)
    } else {
        Net::zero(Word::BITS)
    };
    m.output("cmd_result", result);
    m.expose("smem", &scratchpad.group("shared"));
    let busy = m.output("busy", &port["holding"] | &decoder["jobs_valid"] | &tracker["holding"]);
    m.output("error", &registers["error"]);
    m.output("irq", &registers["irq"]);
    activity::add(&mut m, &tracker, &execute);
    m.expose("s_axil", &host.group("axil"));
    m.expose("m_axi", &load.group("m_axi"));
    m.expose("m_axi", &store.group("m_axi"));

    m.join(&host.group("write"), &port.group("write"));
    m.drive(&port["skipped_bytes"], &host["skipped_bytes"]);
    m.join(&port.group("commands"), &decoder.group("commands"));
    m.join(&decoder.group("jobs"), &tracker.group("jobs"));
    m.drive(&tracker["transfer"], &decoder["transfer"]);
    m.drive(&tracker["product"], &decoder["product"]);
    for (name, engine) in [("load", &load), ("execute", &execute), ("store", &store)] {
        m.join(&tracker.group(&format!("start_{name}")), &engine.group("jobs"));
        m.drive(&tracker.group(name)["done"], &engine["done"]);
    }

    for operand in ["read_a", "read_b", "read_d"] {
        m.join(&execute.group(operand), &scratchpad.group(operand));
    }
    if config.features.compute_to_scratchpad {
        m.join(&execute.group("scratchpad"), &scratchpad.group("write_execute"));
    }
    m.join(&load.group("scratchpad"), &scratchpad.group("write_load"));
    m.join(&store.group("scratchpad_read"), &scratchpad.group("read_store"));
    m.join(&store.group("scratchpad_write"), &scratchpad.group("write_store"));
    m.join(&execute.group("accumulator"), &accumulator.group("write_execute"));
    m.join(&load.group("accumulator"), &accumulator.group("write_load"));
    m.join(&store.group("accumulator_read"), &accumulator.group("read_store"));
    m.drive(&accumulator["execute_adds"], &execute["adds"]);
    m.drive(&accumulator["load_adds"], &load["adds"]);

    m.join(&decoder.group("refusal"), &registers.group("refusal"));
    m.join(&host.group("read"), &registers.group("host_read"));
    let sources = [
        ("cores_read_valid", &Net::flag(true)),
        ("cores_read_offset", &offset),
        ("write_valid", &port["write_valid"]),
        ("write_offset", &port["write_offset"]),
        ("write_data", &port["write_data"]),
        ("busy", &busy),
        ("queues", &queue_status(&port, &tracker)),
        ("loop_pending", &port["loop_pending"]),
        ("loop_queued", &port["loop_queued"]),
        ("loop_finished", &tracker["loop_finished"]),
        ("load_failed", &load["failed"]),
        ("store_failed", &store["failed"]),
    ];
    for (name, source) in sources {
        m.drive(&registers[name], source);
    }
    probes::add(&mut m, config, &Parts { decoder, tracker, load, execute, store, scratchpad, accumulator, registers });
    m
}
