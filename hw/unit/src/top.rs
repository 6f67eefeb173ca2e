//! The whole unit.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net, Ports};
use warpmesh_isa::Config;

use crate::command::host::HostPort;
use crate::command::status::{Status, queue_status};
use crate::command::{CommandPort, command_port, counters};
use crate::control::Wired;
use crate::decode::{Decoder, decoder};
use crate::dma::guard::{Guard, guard};
use crate::dma::load::{LoadEngine, load_engine};
use crate::dma::store::{StoreEngine, store_engine};
use crate::execute::{ExecuteEngine, execute_engine};
use crate::hazard::main_memory::LoadGate;
use crate::hazard::{Tracker, tracker};
use crate::job::Word;
use crate::memory::accumulator::{Accumulator, accumulator};
use crate::memory::scratchpad::scratchpad;
use crate::probes::{self, Parts};
use crate::{activity, hints};

/// The top module, which joins the blocks and has no logic of its own beyond the soft reset, BUSY and the ports that
/// report on them. `docs/hardware.md` describes its ports, and gives each queue's capacity and rate.
#[docs_const]
pub fn unit(config: &Config, name: &str) -> Module {
    let mut m = Module::new(name).documented(UNIT_DOCS);
    let host = HostPort::default().instance(&mut m, "host");
    let registers = Status::new(config).instance(&mut m, "registers");
    let guard = Guard::from(m.instance("guard", guard()));
    // A soft reset spares those three, which have the state of the two buses.
    let reset = m.wire("any_reset", &m["rst"] | &guard.clears);
    m.use_reset(reset);
    let port = CommandPort::from(m.instance("command_port", command_port(config)));
    let decoder = Decoder::from(m.instance("decoder", decoder(config)));
    let gate = LoadGate::default().instance(&mut m, "gate");
    let tracker = Tracker::from(m.instance("tracker", tracker(config)));
    let load = LoadEngine::from(m.instance("load", load_engine(config)));
    let execute = ExecuteEngine::from(m.instance("execute", execute_engine(config)));
    let store = StoreEngine::from(m.instance("store", store_engine(config)));
    let scratchpad = m.instance("scratchpad", scratchpad(config));
    let accumulator = Accumulator::from(m.instance("accumulator", accumulator(config)));

    m.expose("reg_write", &host.cores);
    let offset = m.input("reg_read_offset", registers.cores_read["offset"].width());
    m.output("reg_read_data", &registers.cores_read["data"]);
    m.expose("cmd", &port.direct);
    let result = if config.features.counters {
        counters::add(&mut m, &port.entering, &tracker, &load, &store)
    } else {
        Net::zero(Word::BITS)
    };
    m.output("cmd_result", result);
    m.expose("smem", &scratchpad.group("shared"));
    let busy = m.output("busy", &port.holding | &decoder.jobs.valid | &tracker.holding);
    m.output("error", &registers.error);
    m.output("irq", &registers.irq);
    activity::add(&mut m, &tracker, &execute);
    m.expose("s_axil", &host.axil);
    guard.expose(&mut m, [&load.m_axi, &store.m_axi]);
    m.drive(&guard.stop, &host.resets);

    m.join(&host.bundle().group("write"), &port.write);
    m.drive(&port.skipped_bytes, &host.skipped_bytes);
    m.join(&port.commands, &decoder.commands);
    m.join(&decoder.jobs, &gate.decoded);
    m.drive(&gate.is_of_loop, &decoder.is_of_loop);
    m.drive(&gate.is_of_mvout, &decoder.is_of_mvout);
    m.drive(&gate.store_done, &store.done);
    m.join(&gate.jobs, &tracker.jobs);
    m.drive(&tracker.transfer, &decoder.transfer);
    m.drive(&tracker.product, &decoder.product);
    if let Some((to, from)) = tracker.conversion.as_ref().zip(decoder.conversion.as_ref()) {
        m.drive(to, from);
    }
    m.join(&tracker.start_load, &load.jobs);
    m.join(&tracker.start_execute, &execute.jobs);
    m.join(&tracker.start_store, &store.jobs);
    m.drive(&tracker.load.done, &load.done);
    m.drive(&tracker.execute.done, &execute.done);
    m.drive(&tracker.store_frees, &store.frees);
    m.drive(&tracker.store.done, &store.done);

    m.join(&execute.read_a, &scratchpad.get("read_a"));
    m.drive(&scratchpad["a_can_wait"], &execute.a_can_wait);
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
    m.drive(&accumulator.keeps_addend, &execute.keeps_addend);
    m.drive(&accumulator.load_adds, &load.adds);

    m.join(&decoder.refusal, &registers.refusal);
    m.join(&host.bundle().group("read"), &registers.host_read);
    m.drive(&registers.cores_read["valid"], Net::flag(true));
    m.drive(&registers.cores_read["offset"], offset);
    m.drive(&registers.write_valid, &port.write["valid"]);
    m.drive(&registers.write_offset, &port.write["offset"]);
    m.drive(&registers.write_data, &port.write["data"]);
    m.drive(&registers.busy, busy);
    m.drive(&registers.queues, queue_status(&port.holding, &tracker));
    m.drive(&registers.loop_pending, &port.loop_pending);
    m.drive(&registers.loop_queued, &port.loop_queued);
    m.drive(&registers.loop_finished, &tracker.loop_finished);
    m.drive(&registers.load_failed, &load.failed);
    m.drive(&registers.load_address, &guard.read_address);
    m.drive(&registers.store_failed, &store.failed);
    m.drive(&registers.store_address, &store.failed_address);
    m.drive(&registers.free, port.free.resize(Word::BITS));
    m.drive(&registers.is_resetting, &guard.is_stopping);
    m.drive(&registers.clears, &guard.clears);
    probes::add(&mut m, config, &Parts { decoder, tracker, load, execute, store, scratchpad, accumulator, registers });
    hints::add(&mut m, config);
    m
}
