//! Fits a design's ports, which outnumber any package's pins, to four pins.
//!
//! Each input bit, and the reset, comes from a flip-flop of its own, and each output bit goes to one, so the paths
//! through the ports are timed as they would be in a larger design. Every one of those flip-flops can be set from
//! `serial_in` or seen at `serial_out`, so none is idle. Synthesis keeps the boundary between wrapper and design, so
//! it cannot tell that neighbouring inputs are related, either.

use warpmesh_hdl::{Design, Direction, Module, Net};

/// The name of the design's instance.
pub const INSTANCE: &str = "unit";

/// The wrapper alone, whose pins are `clk`, `reset`, `serial_in` and `serial_out`.
pub fn wrap(design: &Design) -> Design {
    let ports =
        |direction| design.ports.iter().filter(move |port| port.direction == direction && !port.is_clock_or_reset());
    design.wrap(|inner| {
        let mut m = Module::new("pins");
        let reset = m.input("reset", 1);
        m.reg("rst", reset);
        let unit = m.instance(INSTANCE, inner);

        let serial_in = m.input("serial_in", 1);
        let inputs = m.declare("inputs", ports(Direction::In).map(|port| port.width).sum::<usize>());
        m.update(&inputs, Net::flag(true), shifted(&inputs, serial_in));
        let mut low = 0;
        for port in ports(Direction::In) {
            m.drive(&unit[&port.name], inputs.slice(low, port.width));
            low += port.width;
        }

        // Each output joins the signature at a stage of its own, so two equal ones cannot cancel.
        let outputs = m.reg("outputs", Net::from_lanes(ports(Direction::Out).map(|port| &unit[&port.name])));
        let signature = m.declare("signature", outputs.width());
        m.update(&signature, Net::flag(true), shifted(&signature, Net::flag(false)) ^ outputs);
        m.output("serial_out", signature.msb());
        m
    })
}

fn shifted(register: &Net, bit: Net) -> Net {
    Net::concat([register.slice(0, register.width() - 1), bit])
}
