//! The read-out's table of scales, one for each column.

use warpmesh_hdl::{Layout, Module, Net, ports, width_for};
use warpmesh_isa::Config;

use crate::shape::Widths;

ports! {
    /// The ports of the [`column_scales`].
    pub struct ColumnScales { valid, tap, x, scale, y_valid, y_tap, y, y_scales }
}

/// Delays a row or slice `x` and its `tap` by a cycle, and gives `y_scales` beside them: a word of the table if the
/// store goes by columns, and else `scale` in every lane. A job that sets the scales writes its rows to the table as
/// they pass, so it reaches just the stores after it.
///
/// Cost: block RAM for up to 4096 scales.
#[docs_const]
pub fn column_scales(config: &Config, tap: Layout) -> Module {
    let mut m = Module::new("column_scales").documented(COLUMN_SCALES_DOCS);
    let Widths { dim, sum, sliced_sums, slice, .. } = Widths::new(config);
    let (valid, tap, x, scale) = (m.input("valid", 1), m.input("tap", tap), m.input("x", slice), m.input("scale", sum));
    let (conversion, address_bits) = (tap.field("conversion"), width_for(config.column_scales() as usize / dim - 1));

    let block = m.state_reset("block", address_bits);
    let next =
        tap.field("segment").field("ends_row").mux(Net::zero(address_bits), &block + Net::literal(1, address_bits));
    let (segment, slice_bits) = (tap.field("segment"), config.slices.dma_slices.ilog2() as usize);
    m.update(&block, &valid & tap.field("is_last") & !segment.field("is_partial"), next);
    let in_table = |block: Net| match slice_bits {
        0 => block,
        _ => Net::concat([block, segment.field("slice").resize(slice_bits)]),
    };
    let table = m.memory("scales", sliced_sums, address_bits + slice_bits);
    m.write(&table, &valid & conversion.field("sets_scales"), in_table(block.clone()), &x.resize(sliced_sums));
    let address = m.wire("address", in_table(conversion.field("first_block").resize(address_bits) + block));

    let own = m.reg_when("own_scales", &valid, table.read(address));
    let [tap, x, scale] =
        [("held_tap", tap), ("held_x", x), ("held_scale", scale)].map(|(name, it)| m.reg_when(name, &valid, it));
    let valid = m.reg_reset("held_valid", valid);
    m.output("y_scales", tap.field("conversion").field("by_columns").mux(own, scale.repeat(sliced_sums / sum)));
    for (name, value) in [("y_valid", valid), ("y_tap", tap), ("y", x)] {
        m.output(name, value);
    }
    m
}
