//! The AXI4 signals that reads and writes have in common.

use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::{AXI_ID_BITS, Config};

use crate::stream::Stream;

const BURST_INCR: u128 = 0b01;

/// Adds the address channel `m_axi_ar` or `m_axi_aw`, and sends `bursts` down it. Between bursts the low 32 bits
/// of the address and the length are 0, so that no output is unknown after reset.
pub fn address_channel(m: &mut Module, config: &Config, channel: &str, bursts: &Stream) {
    let (valid, bus) = (&bursts.valid, config.bus);
    let known = |name: &str| {
        let value = bursts.data.field(name);
        valid.mux(&value, Net::zero(value.width()))
    };
    let high_bits = (bus.axi_address_bits - u32::BITS) as usize;
    let high = (high_bits > 0).then(|| Net::constant("AXI_ADDRESS_HIGH", bus.axi_address_high.into(), high_bits));
    let signals = [
        ("id", Net::zero(AXI_ID_BITS)),
        ("addr", Net::concat(high.into_iter().chain([known("address")]))),
        ("len", known("length")),
        ("size", Net::literal(config.axi_bytes.ilog2().into(), 3)),
        ("burst", Net::constant("BURST_INCR", BURST_INCR, 2)),
        ("lock", Net::flag(false)),
        ("cache", Net::constant("AXI_CACHE", bus.axi_cache.into(), 4)),
        ("prot", Net::constant("AXI_PROT", bus.axi_prot.into(), 3)),
        ("valid", valid.clone()),
    ];
    for (name, value) in signals {
        m.output(&format!("m_axi_{channel}{name}"), value);
    }
    let ready = m.input(&format!("m_axi_{channel}ready"), 1);
    m.drive(&bursts.ready, ready);
}

/// Adds the signals that the two response channels share, and the output `failed`, which pulses for an error response.
/// Returns `valid` and `ready`.
pub fn response_channel(m: &mut Module, channel: &str) -> (Net, Net) {
    let [id, resp, valid, ready] = ["id", "resp", "valid", "ready"].map(|name| format!("{channel}{name}"));
    let port = m.port_group("m_axi", &[(&id, In, AXI_ID_BITS), (&resp, In, 2), (&valid, In, 1), (&ready, Out, 1)]);
    // SLVERR and DECERR have the upper bit set.
    let failed = m.reg_reset("was_error", &port[&valid] & &port[&ready] & port[&resp].msb());
    m.output("failed", failed);
    (port[&valid].clone(), port[&ready].clone())
}
