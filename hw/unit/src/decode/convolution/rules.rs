//! Whether a convolution is legal.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::Net;
use warpmesh_isa::fields::config_store;
use warpmesh_isa::{Config, Field, Violation, map};

use super::layer::Layer;
use super::sizes::Sizes;
use crate::job::{Cause, Row};

fn any<const N: usize>(terms: [Net; N]) -> Net {
    Net::concat(terms).any()
}

fn any_zero<const N: usize>(fields: [&Net; N]) -> Net {
    !Net::concat(fields.map(Net::any)).all()
}

/// Whether any of `fields` is too large for the field that a store's CONFIG has for the same purpose.
fn any_beyond<const N: usize>(limit: Field, fields: [&Net; N]) -> Net {
    Net::concat(fields.map(|it| it.bits(it.width() - 1, limit.width))).any()
}

/// The first rule that the loop breaks, or 0, given the `execute` and `store` settings.
pub fn violation(config: &Config, it: &Layer, sizes: &Sizes, execute: &Net, store: &Net, preload_waits: &Net) -> Net {
    use Violation::*;
    let has = config.features;
    let is_empty = any_zero([
        &it.batches,
        &it.orows,
        &it.ocols,
        &it.pochs,
        &it.krows,
        &it.kcols,
        &it.kchs,
        &it.stride,
        &it.kernel_dilation,
    ]);
    let transposes = &it.input_3120 | &it.weights_0132;
    let is_pointwise = it.krows.is(1) & it.kcols.is(1) & !Net::concat([&it.lpad, &it.rpad, &it.upad, &it.dpad]).any();
    let flags_clash = any([
        &it.weights_0132 & (&it.weights_1203 | &it.input_3120),
        &it.depthwise & (&transposes | &it.weights_1203 | &it.output_1203 | !it.kchs.is(1) | !it.pochs.is(1)),
        &it.input_dilated & !it.stride.is(1),
        &it.downsample & (!it.stride.is(2) | !is_pointwise | &it.input_3120),
    ]);
    let exceeds_half = |rows: Net, memory: u32| Net::literal((memory / 2).into(), Row::BITS).less(rows);
    let is_too_large = any([
        sizes.overflows.clone(),
        exceeds_half(&sizes.input.rows + &sizes.weights.rows, config.scratchpad_rows()),
        exceeds_half(sizes.sums.rows.clone(), config.accumulator_rows()),
    ]);

    let stores = it.output_address.any();
    let pools = &stores & !&it.no_pool;
    let cannot_pool = any([
        it.output_1203.clone(),
        any_zero([&it.pool_size, &it.pool_stride, &it.porows, &it.pocols]),
        any_beyond(config_store::POOL_SIZE, [&it.pool_size, &it.pool_stride, &it.pupad, &it.plpad]),
        any_beyond(config_store::IMAGE_ROWS, [&it.pool_out_col_dim, &it.porows, &it.pocols, &it.orows, &it.ocols]),
    ]);
    let relu = Net::constant("map::ACTIVATION_RELU", map::ACTIVATION_RELU.into(), it.activation.width());
    let normalizes = it.no_pool.mux(store.field("normalizes"), relu.less(&it.activation));

    // Each rule, after whether this configuration can break it.
    let rules = [
        (true, ConvolutionSize, is_empty),
        (true, ConvolutionFlags, flags_clash),
        (!has.transposes, NoTransposer, transposes),
        (true, LoopDataflow, execute.field("output_stationary")),
        (true, PreloadWaits, preload_waits.clone()),
        (true, LoopDoesNotFit, is_too_large),
        (true, LoopBufferId, it.a_id.all() | it.b_id.all()),
        (!has.pooling, NoPooling, pools.clone()),
        (has.pooling, ConvolutionPooling, pools & cannot_pool),
        (!has.normalization, Normalization, &stores & normalizes),
        (has.pooling, PoolingMisplaced, &stores & &it.no_pool & store.field("pools")),
        (!has.store_scale, NoStoreScale, &stores & store.field("refuses_scale")),
    ];
    rules.into_iter().filter(|rule| rule.0).rfold(Net::zero(Cause::BITS), |later, (_, cause, is_broken)| {
        is_broken.mux(Net::constant(&format!("Violation::{cause:?}"), cause as u128, Cause::BITS), later)
    })
}
