//! The first half of the store engine: from segments to the values that they stand for.
//!
//! ```text
//! segments ▶ taps ▶ slices ▶ memory ▶ normalizer ▶ column scales ▶ ReLU, scale, narrow ▶ gather ▶ maximum ▶ FIFO
//! ```

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net};
use warpmesh_isa::Config;
use warpmesh_isa::map::ACTIVATION_RELU;

use super::SEGMENTS_AHEAD;
use super::columns::{ColumnScales, column_scales};
use super::normalizer::{Normalizer, normalizer};
use super::pool::{PoolWalker, Tap, one_tap_each};
use super::segments::{with_value, with_value_layout};
use super::slices::{gather, has_slices, slice};
use crate::arith::{readout, row_max, row_relu};
use crate::control::Wired;
use crate::job::{Count, converts};
use crate::memory::Side;
use crate::queue::{CreditFifo, Fifo, UncheckedFifo, credit_fifo, fifo, unchecked_fifo};
use crate::record::extended;
use crate::shape::Widths;
use crate::sideband::{clock_enable, sideband};
use crate::stream::Stream;

/// Adds the read ports and the read-out pipeline. Returns a stream of segments, each with its value.
///
/// It takes a row a cycle, or a slice. A row of the accumulator is read for its first slice, and kept for the others.
/// Slices of sums leave one by one, and those that become elements as one row. The pipeline cannot stall, so a read
/// waits until the FIFO at its end has room.
pub fn read_rows(m: &mut Module, config: &Config, jobs: &Stream, segments: &Stream) -> Stream {
    let widths = Widths::new(config);
    let width = if config.features.full_width_store { widths.slice } else { widths.row };
    let is_sliced = has_slices(config);
    let unit = readout(config);
    let normalizing = config.features.normalization.then(|| normalizer(config));
    let stages = [normalizing.as_ref().map_or(0, |it| it.latency), config.features.column_scale.into(), unit.latency];
    let latency = 2 + stages.iter().sum::<usize>() + usize::from(is_sliced) + usize::from(config.features.pooling);
    let queue =
        CreditFifo::from(m.instance("read_out", credit_fifo("store_credit_fifo", with_value_layout(width), latency)));
    let mut taps = taps(m, config, segments);
    if converts(config) {
        taps.data = with_conversion(m, config, jobs, &taps);
    }
    let normalizing = normalizing.map(|it| Normalizer::from(m.instance("normalizer", it.module)));
    let of_tap = |tap: &Net, name: &str| tap.field("segment").field(name);

    // A copy within the scratchpad may overlap itself, so each of its rows waits until the last one is written.
    let from_sums = of_tap(&taps.data, "accumulator");
    let is_serial = of_tap(&taps.data, "local_only") & !&from_sums;
    let has_room = is_serial.mux(&queue.idle, &queue.has_credit);
    let may_read = m.wire("may_read", normalizing.iter().fold(has_room, |may_read, it| may_read & !&it.holds));
    let is_later = |tap: &Net| of_tap(tap, "slice").resize(config.slices.dma_slices.ilog2() as usize).any();
    let leaves = |tap: &Net| !of_tap(tap, "is_partial") | of_tap(tap, "wide");
    let (mut reads_nothing, mut completes) = (taps.data.field("is_padding"), taps.data.field("is_last"));
    if is_sliced {
        (reads_nothing, completes) = (reads_nothing | is_later(&taps.data), completes & leaves(&taps.data));
    }
    let rows = Side::User.read_port(m, "scratchpad_read", widths.scratchpad_address, widths.row);
    let sums = Side::User.read_port(m, "accumulator_read", widths.accumulator_address, widths.sums);
    for (port, is_chosen) in [(&rows, !&from_sums), (&sums, from_sums.clone())] {
        m.drive(&port.valid, &taps.valid & &may_read & !&reads_nothing & is_chosen);
        m.drive(&port.address, of_tap(&taps.data, "row").resize(port.address.width()));
    }
    m.drive(&taps.ready, may_read & (reads_nothing | from_sums.mux(&sums.ready, &rows.ready)));
    m.drive(&queue.reserve, taps.fires() & completes);

    let answered = m.reg_reset("read_answered", taps.fires());
    let tap = m.reg_when("read_tap", &taps.valid, &taps.data);
    let held = m.declare("raw", widths.sums);
    let read = with_low(&sums.data, &of_tap(&tap, "accumulator").mux(sums.data.resize(widths.row), &rows.data));
    let next = if is_sliced {
        let rest = held.bits(widths.sums - 1, widths.sliced_sums);
        is_later(&tap).mux(with_low(&sums.data, &rest), read)
    } else {
        read
    };
    m.update(&held, &answered, next);
    let mut raw = held.resize(widths.slice);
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
    m.drive(&converter["x"], raw.resize(widths.sliced_sums));
    let of_conversion = |tap: &Net, name: &str| tap.field("conversion").field(name);
    let asks_for_relu = |tap: &Net| of_conversion(tap, "activation").is(ACTIVATION_RELU as usize);
    m.drive(&converter["relu"], if converts(config) { asks_for_relu(&tap) } else { of_tap(&tap, "relu") });
    if config.features.store_scale {
        m.drive(&converter["scale"], scale);
    }
    for name in ["offset", "least", "most"].into_iter().filter(|_| config.features.column_scale) {
        m.drive(&converter[name], of_conversion(&tap, name));
    }
    let passing = Net::record([("value", raw.resize(width)), ("tap", tap)]);
    let (mut valid, passing) = sideband(m, "passing", &valid, &passing, unit.latency);
    let mut tap = passing.field("tap");
    let mut passed = passing.field("value");
    if config.features.full_width_store {
        let rectifier = m.instance("rectifier", row_relu(config));
        m.drive(&rectifier["x"], passed.resize(widths.sliced_sums));
        m.drive(&rectifier["relu"], of_tap(&tap, "accumulator") & of_tap(&tap, "relu"));
        passed = with_low(&passed, &rectifier["y"]);
    }
    // What lies above a row of elements falls outside the strobes.
    let converted = converter["y"].repeat(config.slices.dma_slices as usize);
    let passed = m.wire("passed", passed);
    let mut data = m.wire("value", with_low(&passed, &is_converted(&tap).mux(converted, passed.resize(widths.row))));
    if is_sliced {
        // A slice of sums is a row in itself.
        let number = of_tap(&tap, "wide").mux(Net::zero(Count::BITS), of_tap(&tap, "slice"));
        let number = m.wire("gathering", number);
        let elements = gather(m, config, "gathered", &valid, &number, &data.resize(widths.row));
        let rest = m.reg_when("gathered_rest", &valid, data);
        data = m.wire("gathered_value", with_low(&rest, &elements));
        let is_whole = m.reg_reset("gathered_valid", &valid & leaves(&tap));
        (tap, valid) = (m.reg_when("gathered_tap", valid, tap), is_whole);
    }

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

/// `word`, with `low` in place of its lowest bits.
fn with_low(word: &Net, low: &Net) -> Net {
    if low.width() == word.width() {
        low.clone()
    } else {
        Net::concat([&word.bits(word.width() - 1, low.width()), low])
    }
}

/// A tap, with the conversion of its job.
fn with_conversion(m: &mut Module, config: &Config, jobs: &Stream, taps: &Stream) -> Net {
    let conversion = jobs.data.field("conversion");
    let queue = UncheckedFifo::from(m.instance(
        "conversions",
        unchecked_fifo("conversion_queue", conversion.layout(), config.queues.store_jobs as usize),
    ));
    m.drive(&queue.push_valid, jobs.fires());
    m.drive(&queue.push_data, conversion);
    m.drive(&queue.pop.ready, taps.fires() & taps.data.field("is_last") & taps.data.field("segment").field("ends_job"));
    extended(&taps.data, "conversion", &queue.pop.data)
}

/// Returns the stream of reads that `segments` need.
fn taps(m: &mut Module, config: &Config, segments: &Stream) -> Stream {
    let mut taps = if config.features.pooling {
        let walker = PoolWalker::new(config).instance(m, "pool_walker");
        m.join(segments, &walker.segments);
        walker.taps
    } else {
        one_tap_each(segments)
    };
    if has_slices(config) {
        let segment = taps.data.field("segment");
        taps = slice(m, config, &taps, segment.field("accumulator"), segment.field("wide"));
    }
    let queue = Fifo::from(m.instance("taps", fifo("tap_queue", Layout::of::<Tap>(), SEGMENTS_AHEAD)));
    taps.feed(m, &queue.push);
    queue.pop
}
