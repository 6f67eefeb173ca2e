//! The end of the load engine in a unit with convolutions, where a segment may be written to more than one place.

use warpmesh_hdl::{Layout, Module, Net, ports};
use warpmesh_isa::Config;

use super::segments::Segment;
use crate::memory::masked;
use crate::shape::Widths;

ports! {
    /// The ports of the [`repeater`].
    pub struct Repeater { segment, strobe, elements, writes, row, row_strobe, row_elements, is_last }
}

/// Says, within the cycle, where a `segment` goes next, and with `is_last` that it then has had all its `writes`. The
/// scratchpad gets `row_elements` and `row_strobe` in place of the segment's `elements` and `strobe`.
///
/// It keeps the last write, moved along by one segment's columns. A segment that `repeats` writes that alone, a row
/// lower each time, and stops at the start of its half of the scratchpad. One that `packs` writes it beside its own
/// elements, so packing takes no more cycles. In the accumulator only the row changes: that spreads a bias over a tile.
///
/// Cost: a row of registers, and a shifter as wide.
#[docs_const]
pub fn repeater(config: &Config) -> Module {
    let mut m = Module::new("repeater").documented(REPEATER_DOCS);
    let Widths { dim, element, row: width, scratchpad_address, .. } = Widths::new(config);
    let (segment, writes) = (m.input("segment", Layout::of::<Segment>()), m.input("writes", 1));
    let (strobe, elements) = (m.input("strobe", dim), m.input("elements", width));

    let is_copy = m.state_reset("is_copy", 1);
    let mut count_down = |name: &str, field: &str| {
        let lower = m.declare(&format!("lower_{name}"), segment.field(field).width());
        let value = m.wire(name, is_copy.mux(&lower, segment.field(field)));
        m.update(&lower, &writes, &value - Net::literal(1, value.width()));
        value
    };
    let (row, copies_left) = (count_down("place", "row"), count_down("copies_left", "repeats"));
    let starts_half = !segment.field("accumulator") & !row.resize(scratchpad_address - 1).any();
    let is_last = m.output("is_last", !copies_left.any() | starts_half);
    m.update(&is_copy, &writes, !is_last);
    m.output("row", row);

    let own_strobe = m.wire("own_strobe", is_copy.mux(Net::zero(dim), strobe));
    let keeps = m.wire("keeps", &is_copy | segment.field("packs"));
    let columns = segment.field("columns").resize(dim.ilog2() as usize + 1);
    for (name, own, bits) in [("strobe", own_strobe.clone(), 1), ("elements", masked(&elements, &own_strobe), element)]
    {
        let kept = m.declare(&format!("kept_{name}"), own.width());
        let written = m.output(&format!("row_{name}"), keeps.mux(&kept, Net::zero(own.width())) | own);
        m.update(&kept, &writes, written << columns.shifted_up(bits.ilog2() as usize));
    }
    m
}
