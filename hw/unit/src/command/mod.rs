//! The way in for commands: registers, CISC expander, command queue and counters.

pub mod cisc;
pub mod counters;
pub mod host;
pub mod intake;
pub mod status;

use warpmesh_hdl::{Bundle, Layout, Module, Net, ports, width_for};
use warpmesh_isa::{Config, Opcode};

use crate::control::{Wired, code};
use crate::job::Command;
use crate::queue::{Fifo, fifo, up_down_counter};
use crate::stream::Stream;

/// Commands that can wait to be decoded.
const QUEUE_DEPTH: usize = 16;

ports! {
    /// The ports of the [`command_port`].
    pub struct CommandPort {
        write: Bundle, skipped_bytes, direct: Bundle, commands: Stream, entering: Bundle, loop_queued, loop_pending,
        holding, free,
    }
}

/// Merges the register port, CISC words and the direct port into one stream, `commands`, in the order accepted.
///
/// It takes a command a cycle and shows it two cycles later. While the queue is full, only the ways in that issue a
/// command wait.
///
/// `skipped_bytes` marks the bytes of RS1 or RS2 that a write leaves as they are.
///
/// `holding` says that an accepted command is still here. `loop_queued` pulses as a LOOP_WS enters the queue, and
/// `loop_pending` says that a CISC word is about to queue one. `entering` shows each command as it enters. `free` is
/// how many more are sure to be taken.
#[docs_const]
pub fn command_port(config: &Config) -> Module {
    let mut m = Module::new("command_port").documented(COMMAND_PORT_DOCS);
    let intake = intake::Intake::default().instance(&mut m, "intake");
    let rom = m.instance("cisc", cisc::cisc_rom(config));
    let queue = Fifo::from(m.instance("queue", fifo("command_queue", Layout::of::<Command>(), QUEUE_DEPTH)));
    m.expose("write", &intake.write);
    let skipped = m.input("skipped_bytes", 4);
    let operands = intake::operand_registers(&mut m, &intake.write, &skipped);
    m.drive(&intake.operands, operands);
    m.expose("direct", &intake.direct);
    m.join(&intake.cisc, &rom.group("cisc"));
    m.join(&intake.commands, &queue.push);
    m.expose("commands", &queue.pop);

    let enters = m.output("entering_valid", queue.push.fires());
    let command = m.output("entering_data", &queue.push.data);
    let is_loop = command.field("number").equals(code(Opcode::LoopWs, 7));
    m.output("loop_queued", Net::concat([enters, is_loop, !command.field("undefined")]).all());
    m.output("loop_pending", &intake.expanding & &rom["has_loop"]);
    m.output("holding", &intake.expanding | &queue.occupied);

    // The queue's register holds one more than its RAM.
    let (places, width) = (QUEUE_DEPTH + 1, width_for(QUEUE_DEPTH + 1));
    let held = up_down_counter(&mut m, "held", width, queue.push.fires(), queue.pop.fires());
    m.output("free", intake.expanding.mux(Net::zero(width), Net::constant("PLACES", places as u128, width) - held));
    m
}
