//! What the unit tells simulators and waveform viewers about itself.

use warpmesh_hdl::Module;
use warpmesh_isa::{Config, MeshState, Opcode, Violation};

use crate::memory::layout::BankLayout;
use crate::mesh;

/// The blocks that have nothing to do in most cycles of a large product.
const OFTEN_IDLE: [&str; 5] = ["command_port", "decoder", "tracker", "load", "store"];

/// Marks the top module.
pub fn add(m: &mut Module, config: &Config) {
    OFTEN_IDLE.into_iter().for_each(|block| m.mark_often_idle(block));
    m.mark_apart("execute.mesh", mesh::settling(config));
    for memory in [BankLayout::scratchpad(config), BankLayout::accumulator(config)] {
        m.mark_visible(memory.instance);
    }

    for signal in ["cmd_funct", "command_port_entering_data_number", "command_port_commands_data_number"] {
        m.label(signal, Opcode::ALL.iter().map(|&it| (it as u64, it.name().into())));
    }
    for signal in ["decoder_refusal_cause", "registers.cause"] {
        m.label(signal, Violation::ALL.iter().map(|&it| (it as u64, format!("{it:?}"))).chain([(0, "None".into())]));
    }
    m.label("activity_mesh", (0..).zip(MeshState::ALL.map(|it| format!("{it:?}"))));
}
