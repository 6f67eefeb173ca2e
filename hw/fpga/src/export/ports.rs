//! `ports.md`. The bench reads its first table.

use warpmesh_hdl::{Design, Direction};
use warpmesh_isa::{Config, MeshState};

/// What each port means, by the start of its name. The first match counts.
const MEANINGS: &[(&str, &str)] = &[
    ("clk", "The clock"),
    ("rst", "Synchronous reset, active high; hold it for four cycles"),
    ("reg_write_valid", "A register write is offered"),
    ("reg_write_ready", "The register write is taken"),
    ("reg_write_offset", "Byte offset of the register to write"),
    ("reg_write_data", "The value to write"),
    ("reg_read_offset", "Byte offset of the register to read"),
    ("reg_read_data", "The register that was named before the last clock edge"),
    ("cmd_valid", "A whole command is offered, as a RoCC instruction gives it"),
    ("cmd_ready", "The command is taken"),
    ("cmd_funct", "The command's number"),
    ("cmd_rs1", "Its first operand"),
    ("cmd_rs2", "Its second operand"),
    ("cmd_result", "The result of a COUNTER command, after the edge that took it"),
    ("smem_valid", "A shared-memory access is offered"),
    ("smem_ready", "The access is taken"),
    ("smem_line", "Which 32-byte line of the scratchpad"),
    ("smem_strobe", "The bytes to write; with none, the access is a read"),
    ("smem_wdata", "The line to write"),
    ("smem_rvalid", "A read is answered, in order; this cannot be stalled"),
    ("smem_rdata", "The line that was read"),
    ("busy", "An accepted command has effects outstanding"),
    ("error", "The ERROR register is not zero"),
    ("irq", "A condition that the INTERRUPTS register enables holds"),
    ("activity_mesh", "What the mesh did in the cycle before, for profiling; the codes are below"),
    ("activity_load", "A load was running in the cycle before"),
    ("activity_store", "A store was running in the cycle before"),
    ("s_axil_", "AXI4-Lite slave: the registers, for a host processor"),
    ("m_axi_ar", "AXI4 read address channel"),
    ("m_axi_r", "AXI4 read data channel"),
    ("m_axi_aw", "AXI4 write address channel"),
    ("m_axi_w", "AXI4 write data channel"),
    ("m_axi_b", "AXI4 write response channel"),
];

pub fn describe(config: &Config, design: &Design) -> String {
    let mut text = format!(
        "# Ports of `{}`\n\n\
         A transfer happens at the rising clock edge where `valid` and `ready` are both high. Hold an offer unchanged\n\
         until it is taken; `ready` may depend on inputs of the same cycle. The AXI4 master uses one ID and INCR\n\
         bursts of up to {} whole {}-byte beats. Tie the inputs of a group that you do not use to 0.\n\n\
         `{0}_axi` has only `s_axil_*`, `m_axi_*` and `irq`, with `aclk` for `clk`, and `aresetn` for the\n\
         inverse of `rst`.\n\n\
         | Port | Direction | Bits | Meaning |\n|---|---|---|---|\n",
        design.top,
        config.burst_boundary() / config.axi_bytes,
        config.axi_bytes
    );
    for port in &design.ports {
        let direction = if port.direction == Direction::In { "input" } else { "output" };
        let meaning = MEANINGS.iter().find(|(start, _)| port.name.starts_with(start)).map_or("", |it| it.1);
        text += &format!("| `{}` | {direction} | {} | {meaning} |\n", port.name, port.width);
    }
    text += "\n| Code on `activity_mesh` | The mesh |\n|---|---|\n";
    for state in MeshState::ALL {
        let meaning = match state {
            MeshState::Command => "waited for a command",
            MeshState::Busy => "took a row",
            MeshState::Load => "waited for a load",
            MeshState::Store => "waited for a store",
            MeshState::Bank => "waited for a bank",
        };
        text += &format!("| {} | {meaning} |\n", state as u8);
    }
    text
}
