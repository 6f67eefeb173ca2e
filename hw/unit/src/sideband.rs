//! What runs beside a pipeline that cannot stall: its valid bits, its tags and its clock enable.

use warpmesh_hdl::{Module, Net, width_for};

/// The clock enable of a pipeline of `latency` cycles: set while a word is entering, as `valid` says, or is not yet in
/// the last register.
pub fn clock_enable(m: &mut Module, name: &str, valid: &Net, latency: usize) -> Net {
    let width = width_for(latency);
    let left = m.state_reset(&format!("{name}_steps_left"), width);
    let moves = m.wire(&format!("{name}_enabled"), valid | left.any());
    m.update(&left, &moves, valid.mux(Net::literal(latency as u128 - 1, width), &left - Net::literal(1, width)));
    moves
}

/// Carries a tag beside a pipeline of `latency` cycles, and returns `valid` and `tag` as they leave it. Only the valid
/// bits shift; the tags wait in a RAM.
pub fn sideband(m: &mut Module, name: &str, valid: &Net, tag: &Net, latency: usize) -> (Net, Net) {
    if latency <= 2 {
        return (m.delay_reset(&format!("{name}_valid"), valid, latency), m.delay(name, tag, latency));
    }
    let valids = m.state_reset(&format!("{name}_valids"), latency);
    m.update(&valids, Net::flag(true), Net::concat([&valids.slice(0, latency - 1), valid]));
    let address_bits = width_for(latency - 1);
    let tags = m.memory(&format!("{name}_tags"), tag.layout(), address_bits);
    let is_next = valids.bit(latency - 2);
    let [tail, head] = [("tail", valid), ("head", &is_next)].map(|(end, steps)| {
        let place = m.state_reset(&format!("{name}_{end}"), address_bits);
        m.update(&place, steps, &place + Net::literal(1, address_bits));
        place
    });
    m.write(&tags, valid, tail, tag);
    (valids.msb(), m.reg_when(name, is_next, tags.read(head)))
}
