//! The first half of the store engine: from segments to the values that they stand for.
//!
//! ```text
//! segments ▶ taps ▶ local memory ▶ normalizer ▶ column scales ▶ ReLU, scale, narrow ▶ maximum ▶ FIFO
//! ```

use warpmesh_hdl::{Layout, Module, Net};
use warpmesh_isa::Config;
use warpmesh_isa::map::ACTIVATION_RELU;

use super::SEGMENTS_AHEAD;
use super::columns::{ColumnScales, column_scales};
use super::normalizer::{Normalizer, normalizer};
use super::pool::{PoolWalker, Tap};
use super::segments::{with_value, with_value_layout};
use crate::arith::{readout, row_max, row_relu};
use crate::control::Wired;
use crate::hazard::STORE_JOBS;
use crate::job::converts;
use crate::memory::Side;
use crate::queue::{CreditFifo, Fifo, UncheckedFifo, credit_fifo, fifo, unchecked_fifo};
use crate::record::extended;
use crate::shape::Widths;
use crate::sideband::{clock_enable, sideband};
use crate::stream::Stream;

/// Adds the read ports and the read-out pipeline. Returns a stream of segments, each with its value.
///
/// It reads a row a cycle. The pipeline cannot stall, so a read waits until the FIFO at its end has room.
pub fn read_rows(m: &mut Module, config: &Config, jobs: &Stream, segments: &Stream) -> Stream {
    let widths = Widths::new(config);
    let width = if config.features.full_width_store { widths.sums } else { widths.row };
    let unit = readout(config);
    let normalizing = config.features.normalization.then(|| normalizer(config));
    let stages = [normalizing.as_ref().map_or(0, |it| it.latency), config.features.column_scale.into(), unit.latency];
    let latency = 2 + stages.iter().sum::<usize>() + usize::from(config.features.pooling);
    let queue =
        CreditFifo::from(m.instance("read_out", credit_fifo("store_credit_fifo", with_value_layout(width), latency)));
    let mut taps = taps(m, config, segments);
    if converts(config) {
        taps.data = with_conversion(m, jobs, &taps);
    }
    let normalizing = normalizing.map(|it| Normalizer::from(m.instance("normalizer", it.module)));
    let of_tap = |tap: &Net, name: &str| tap.field("segment").field(name);

    // A copy within the scratchpad may overlap itself, so each of its rows waits until the last one is written.
    let from_sums = of_tap(&taps.data, "accumulator");
    let is_serial = of_tap(&taps.data, "local_only") & !&from_sums;
    let has_room = is_serial.mux(&queue.idle, &queue.has_credit);
    let may_read = m.wire("may_read", normalizing.iter().fold(has_room, |may_read, it| may_read & !&it.holds));
    let is_padding = taps.data.field("is_padding");
    let rows = Side::User.read_port(m, "scratchpad_read", widths.scratchpad_address, widths.row);
    let sums = Side::User.read_port(m, "accumulator_read", widths.accumulator_address, widths.sums);
    for (port, is_chosen) in [(&rows, !&from_sums), (&sums, from_sums.clone())] {
        m.drive(&port.valid, &taps.valid & &may_read & !&is_padding & is_chosen);
        m.drive(&port.address, of_tap(&taps.data, "row").resize(port.address.width()));
    }
    m.drive(&taps.ready, may_read & (is_padding | from_sums.mux(&sums.ready, &rows.ready)));
    m.drive(&queue.reserve, taps.fires() & taps.data.field("is_last"));

    let answered = m.reg_reset("read_answered", taps.fires());
    let tap = m.reg_when("read_tap", &taps.valid, &taps.data);
    let raw = of_tap(&tap, "accumulator").mux(&sums.data, rows.data.resize(widths.sums));
    let mut raw = m.reg_when("raw", &answered, raw);
    let mut tap = m.reg_when("raw_tap", &answered, tap);
    let mut valid = m.reg_reset("raw_valid", answered);
    let mut scale = of_tap(&tap, "scale");
    if let Some(it) = normalizing {
        for (port, value) in
            [(&it.next, &taps.data), (&it.issues, &taps.fires()), (&it.valid, &valid), (&it.tap, &tap), (&it.x, &raw)]
        {
            m.drive(port, value);
        }
        (valid, tap, raw, scale) = (it.y_valid, it.y_tap, it.y, it.y_scale);
    }
    if config.features.column_scale {
        let it = ColumnScales::from(m.instance("column_scales", column_scales(config, tap.layout())));
        for (port, value) in [(&it.valid, &valid), (&it.tap, &tap), (&it.x, &raw), (&it.scale, &scale)] {
            m.drive(port, value);
        }
        (valid, tap, raw, scale) = (it.y_valid, it.y_tap, it.y, it.y_scales);
    }

    let converter = m.instance("readout", unit.module);
    let is_converted = |tap: &Net| of_tap(tap, "accumulator") & !of_tap(tap, "wide");
    let enable = clock_enable(m, "readout", &(&valid & is_converted(&tap)), unit.latency);
    m.drive(&converter["enable"], enable);
    m.drive(&converter["x"], &raw);
    let of_conversion = |tap: &Net, name: &str| tap.field("conversion").field(name);
    let mut relu = of_tap(&tap, "relu");
    if converts(config) {
        relu = of_tap(&tap, "wide").mux(relu, of_conversion(&tap, "activation").is(ACTIVATION_RELU as usize));
    }
    let relu = m.wire("applies_relu", of_tap(&tap, "accumulator") & relu);
    m.drive(&converter["relu"], &relu);
    if config.features.full_width_store {
        // The converter starts with the same gates on the same nets, so synthesis keeps one set.
        let rectifier = m.instance("rectifier", row_relu(config));
        m.drive(&rectifier["x"], &raw);
        m.drive(&rectifier["relu"], relu);
        raw = rectifier["y"].clone();
    }
    if config.features.store_scale {
        m.drive(&converter["scale"], scale);
    }
    for name in ["offset", "least", "most"].into_iter().filter(|_| config.features.column_scale) {
        m.drive(&converter[name], of_conversion(&tap, name));
    }
    let passing = Net::record([("value", raw.resize(width)), ("tap", tap)]);
    let (mut valid, passing) = sideband(m, "passing", &valid, &passing, unit.latency);
    let mut tap = passing.field("tap");
    let mut data = m.wire("value", is_converted(&tap).mux(converter["y"].resize(width), passing.field("value")));

    if config.features.pooling {
        let mut padding = Net::zero(width);
        if config.features.column_scale {
            let least = of_conversion(&tap, "least").repeat(widths.dim).resize(width);
            padding = of_conversion(&tap, "by_columns").mux(least, padding);
        }
        let value = m.wire("tap_value", tap.field("is_padding").mux(padding, data));
        let (best, larger) = (m.declare("best", width), m.instance("larger", row_max(config)));
        m.drive(&larger["a"], best.resize(widths.row));
        m.drive(&larger["b"], value.resize(widths.row));
        m.update(&best, &valid, tap.field("is_first").mux(value, larger["y"].resize(width)));
        let completes = &valid & tap.field("is_last");
        (tap, valid, data) = (m.reg_when("best_tap", valid, tap), m.reg_reset("best_valid", completes), best);
    }
    m.drive(&queue.push_valid, valid);
    m.drive(&queue.push_data, with_value(tap.field("segment"), data));
    queue.pop
}

/// A tap, with the conversion of its job.
fn with_conversion(m: &mut Module, jobs: &Stream, taps: &Stream) -> Net {
    let conversion = jobs.data.field("conversion");
    let queue = UncheckedFifo::from(
        m.instance("conversions", unchecked_fifo("conversion_queue", conversion.layout(), STORE_JOBS)),
    );
    m.drive(&queue.push_valid, jobs.fires());
    m.drive(&queue.push_data, conversion);
    m.drive(&queue.pop.ready, taps.fires() & taps.data.field("is_last") & taps.data.field("segment").field("ends_job"));
    extended(&taps.data, "conversion", &queue.pop.data)
}

/// Returns the stream of reads that `segments` need.
fn taps(m: &mut Module, config: &Config, segments: &Stream) -> Stream {
    let queue = Fifo::from(m.instance("taps", fifo("tap_queue", Layout::of::<Tap>(), SEGMENTS_AHEAD)));
    if config.features.pooling {
        let walker = PoolWalker::new(config).instance(m, "pool_walker");
        m.join(segments, &walker.segments);
        m.join(&walker.taps, &queue.push);
    } else {
        let flags = [("is_padding", false), ("is_first", true), ("is_last", true)]
            .map(|(name, is_set)| (name, Net::flag(is_set)));
        m.drive(&queue.push.data, Net::record([("segment", segments.data.clone())].into_iter().chain(flags)));
        m.drive(&queue.push.valid, &segments.valid);
        m.drive(&segments.ready, &queue.push.ready);
    }
    queue.pop
}
