//! The second top module.

use warpmesh_hdl::{Design, Direction, Module, Net};

/// The unit as a block for an AXI system, with only its two buses, its interrupt, a clock and an active-low reset.
/// The reset is synchronous: hold it for four cycles. The ports that only a cluster of cores needs are tied off.
#[docs_const]
pub fn axi_top(unit: &Design) -> Design {
    unit.wrap(|inner| {
        let mut m = Module::new(&format!("{}_axi", unit.top)).documented(AXI_TOP_DOCS);
        let (clock, reset) = (m.input("aclk", 1), !m.input("aresetn", 1));
        m.use_clock(clock);
        m.use_reset(reset);
        let ports = m.instance("unit", inner);
        let buses = ["s_axil", "m_axi"];
        buses.iter().for_each(|bus| m.expose(bus, &ports.group(bus)));
        m.output("irq", &ports["irq"]);
        for port in unit.ports.iter().filter(|it| it.direction == Direction::In && !it.is_clock_or_reset()) {
            if !buses.iter().any(|bus| port.name.starts_with(bus)) {
                m.drive(&ports[&port.name], Net::zero(port.width));
            }
        }
        m
    })
}
