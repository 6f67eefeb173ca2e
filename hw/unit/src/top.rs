//! The whole unit.

use documented::Documented;
use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use crate::activity;
use crate::command::host::HostPort;
use crate::command::status::{Reader, Status, queue_status};
use crate::command::{CommandPort, command_port, counters};
use crate::control::control;
use crate::decode::{Decoder, decoder};
use crate::dma::load::{LoadEngine, load_engine};
use crate::dma::store::{StoreEngine, store_engine};
use crate::execute::{ExecuteEngine, execute_engine};
use crate::hazard::{Tracker, tracker};
use crate::job::Word;
use crate::memory::accumulator::{Accumulator, accumulator};
use crate::memory::scratchpad::scratchpad;
use crate::probes::{self, Parts};

/// The top module, which joins the blocks and has no logic of its own beyond BUSY and the ports that report on them.
/// `docs/hardware.md` describes its ports, and gives each queue's capacity and rate.
#[docs_const]
pub fn unit(config: &Config, name: &str) -> Module {
    let mut m = Module::new(name).documented(UNIT_DOCS);
    let port = CommandPort::from(m.instance("command_port", command_port(config)));
    let decoder = Decoder::from(m.instance("decoder", decoder(config)));
    let tracker = Tracker::from(m.instance("tracker", tracker(config)));
    let load = LoadEngine::from(m.instance("load", load_engine(config)));
    let execute = ExecuteEngine::from(m.instance("execute", execute_engine(config)));
    let store = StoreEngine::from(m.instance("store", store_engine(config)));
    let scratchpad = m.instance("scratchpad", scratchpad(config));
    let accumulator = Accumulator::from(m.instance("accumulator", accumulator(config)));
    let registers =
        m.instance("registers", control("status", Status::new(config)).with_parts_documented("reader", Reader::DOCS));
    let host = m.instance("host", control("host_port", HostPort::default()));

    m.expose("reg_write", &host.group("cores"));
    let offset = m.input("reg_read_offset", registers["cores_read_offset"].width());
    m.output("reg_read_data", &registers["cores_read_data"]);
    m.expose("cmd", &port.direct);
    let result = if config.features.counters {
        counters::add(&mut m, &port.entering, &tracker, &load, &store)
    } else {
        Net::zero(Word::BITS)
    };
    m.output("cmd_result", result);
    m.expose("smem", &scratchpad.group("shared"));
    let busy = m.output("busy", &port.holding | &decoder.jobs.valid | &tracker.holding);
    m.output("error", &registers["error"]);
    m.output("irq", &registers["irq"]);
    activity::add(&mut m, &tracker, &execute);
    m.expose("s_axil", &host.group("axil"));
    m.expose("m_axi", &load.m_axi);
    m.expose("m_axi", &store.m_axi);

    m.join(&host.group("write"), &port.write);
    m.drive(&port.skipped_bytes, &host["skipped_bytes"]);
    m.join(&port.commands, &decoder.commands);
    m.join(&decoder.jobs, &tracker.jobs);
    m.drive(&tracker.transfer, &decoder.transfer);
    m.drive(&tracker.product, &decoder.product);
    m.join(&tracker.start_load, &load.jobs);
    m.join(&tracker.start_execute, &execute.jobs);
    m.join(&tracker.start_store, &store.jobs);
    m.drive(&tracker.load.done, &load.done);
    m.drive(&tracker.execute.done, &execute.done);
    m.drive(&tracker.store.done, &store.done);

    m.join(&execute.read_a, &scratchpad.get("read_a"));
    m.join(&execute.read_b, &scratchpad.get("read_b"));
    m.join(&execute.read_d, &scratchpad.get("read_d"));
    m.join(&execute.scratchpad, &scratchpad.get("write_execute"));
    m.join(&load.scratchpad, &scratchpad.get("write_load"));
    m.join(&store.scratchpad_read, &scratchpad.get("read_store"));
    m.join(&store.scratchpad_write, &scratchpad.get("write_store"));
    m.join(&execute.accumulator, &accumulator.write_execute);
    m.join(&load.accumulator, &accumulator.write_load);
    m.join(&store.accumulator_read, &accumulator.read_store);
    m.drive(&accumulator.execute_adds, &execute.adds);
    m.drive(&accumulator.load_adds, &load.adds);

    m.join(&decoder.refusal, &registers.group("refusal"));
    m.join(&host.group("read"), &registers.group("host_read"));
    let sources = [
        ("cores_read_valid", &Net::flag(true)),
        ("cores_read_offset", &offset),
        ("write_valid", &port.write["valid"]),
        ("write_offset", &port.write["offset"]),
        ("write_data", &port.write["data"]),
        ("busy", &busy),
        ("queues", &queue_status(&port.holding, &tracker)),
        ("loop_pending", &port.loop_pending),
        ("loop_queued", &port.loop_queued),
        ("loop_finished", &tracker.loop_finished),
        ("load_failed", &load.failed),
        ("store_failed", &store.failed),
    ];
    for (name, source) in sources {
        m.drive(&registers[name], source);
    }
    probes::add(&mut m, config, &Parts { decoder, tracker, load, execute, store, scratchpad, accumulator, registers });
    m
}
