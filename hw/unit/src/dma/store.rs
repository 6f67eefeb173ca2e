//! The store engine: either local memory to main memory or to the scratchpad.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Bundle, Module, Net, width_for};
use warpmesh_isa::Config;

use super::bursts::Burst;
use super::packer::Packer;
use super::pool::{PoolWalker, Tap};
use super::segments::Segment;
use super::{SEGMENTS_AHEAD, WINDOW_CHUNKS, address_channel, count_bytes, cursor_bits, response_channel, take_apart};
use crate::arith::{readout, row_max};
use crate::hazard::STORE_JOBS;
use crate::memory::{Side, first_elements, masked, offer_write};
use crate::queue::{escort, fifo, fork, in_flight, landing, tally};
use crate::shape::{Widths, control};
use crate::stream::moves;

/// Write bursts that can wait for their response.
const BURSTS_IN_FLIGHT: usize = 256;
/// Bursts whose address can be sent ahead of their data.
const BURSTS_AHEAD: usize = 4;

/// Reads one local row a cycle, passes it through the read-out pipeline, and packs it into beats or writes it to the
/// scratchpad. A job is done when its last write has been answered.
///
/// Ports: `jobs` and `done`; AXI's AW, W and B channels; the read ports `scratchpad_read` and `accumulator_read`; the
/// write port `scratchpad_write`; `failed`; and `bytes`, the number put on their way to the bus in this cycle.
pub fn store_engine(config: &Config) -> Module {
    let mut m = Module::new("store");
    let widths = Widths::new(config);
    let (bursts, segments) = take_apart(&mut m, config, STORE_JOBS);

    // Each channel follows the bursts at its own pace, so W never waits for AW's handshake.
    let depths = [("addresses", BURSTS_AHEAD), ("beats", BURSTS_AHEAD), ("answers", BURSTS_IN_FLIGHT)];
    let [addresses, beats, answers] =
        depths.map(|(name, depth)| m.instance(name, fifo("burst_queue", Burst::BITS, depth)));
    fork(&mut m, &bursts, &[&addresses.group("push"), &beats.group("push"), &answers.group("push")]);
    address_channel(&mut m, config, "aw", &addresses.group("pop"));
    let (answer_valid, answer_ready) = response_channel(&mut m, "b");
    m.drive(&answer_ready, &answers["pop_valid"]);
    m.drive(&answers["pop_ready"], answer_valid);
    let answered =
        m.reg_reset("answered", moves(&answers.group("pop")) & answers["pop_data"].field::<Burst>("ends_job"));

    let rows = read_rows(&mut m, config, &segments);
    let data = rows["data"].resize(rows["data"].width() - Segment::BITS);
    let segment = rows["data"].slice(data.width(), Segment::BITS);
    let field = |name: &str| segment.field::<Segment>(name);

    let packer = m.instance("packer", control("packer", Packer::new(config)));
    m.join(&beats.group("pop"), &packer.group("bursts"));
    m.drive(&packer["segments_valid"], &rows["valid"] & !field("local_only"));
    m.drive(&packer["segments_data"], field("placement"));
    let packs = m.wire("packs", moves(&packer.group("segments")));
    let position = count_bytes(&mut m, &packs, &segment);
    window(&mut m, &widths, &packer, &packs, &position, &data);

    // Jobs finish in order, so a copy holds its last row until earlier stores have been answered.
    let unanswered = tally(&mut m, "unanswered", width_for(STORE_JOBS), packs & field("ends_job"), answered.clone());
    let may_copy = m.wire("may_copy", field("local_only") & !(field("ends_job") & unanswered.any()));
    let port = Side::User.write_port(&mut m, "scratchpad_write", widths.scratchpad_address, widths.dim, widths.row);
    let strobe = first_elements(&field("columns"), widths.dim);
    offer_write(&mut m, &port, &rows["valid"] & &may_copy, &field("destination"), &strobe, &data);
    m.drive(&rows["ready"], field("local_only").mux(may_copy & &port["ready"], &packer["segments_ready"]));
    let copied = m.reg_reset("copied", moves(&port) & field("ends_job"));
    m.output("done", answered | copied);
    m
}

/// Returns the stream of reads that `segments` need.
fn taps(m: &mut Module, config: &Config, segments: &Bundle) -> Bundle {
    let queue = m.instance("taps", fifo("tap_queue", Tap::BITS, SEGMENTS_AHEAD));
    if config.features.pooling {
        let walker = m.instance("pool_walker", control("pool_walker", PoolWalker::default()));
        m.join(segments, &walker.group("segments"));
        m.join(&walker.group("taps"), &queue.group("push"));
    } else {
        let flags = [("is_padding", false), ("is_first", true), ("is_last", true)]
            .map(|(name, is_set)| (name, Net::flag(is_set)));
        m.drive(
            &queue["push_data"],
            Net::record::<Tap>([("segment", segments["data"].clone())].into_iter().chain(flags)),
        );
        m.drive(&queue["push_valid"], &segments["valid"]);
        m.drive(&segments["ready"], &queue["push_ready"]);
    }
    queue.group("pop")
}

/// Adds the read ports and the read-out pipeline. Returns a stream of segments, each above its data.
fn read_rows(m: &mut Module, config: &Config, segments: &Bundle) -> Bundle {
    let widths = Widths::new(config);
    let width = if config.features.full_width_store { widths.sums } else { widths.row };
    let unit = readout(config);
    let latency = 2 + unit.latency + usize::from(config.features.pooling);
    let queue = m.instance("read_out", landing("store_landing", Segment::BITS + width, latency));
    let taps = taps(m, config, segments);
    let of_tap = |tap: &Net, name: &str| tap.field::<Tap>("segment").field::<Segment>(name);

    // A copy within the scratchpad may overlap itself, so each of its rows waits until the last one is written.
    let from_sums = of_tap(&taps["data"], "accumulator");
    let is_serial = of_tap(&taps["data"], "local_only") & !&from_sums;
    let may_read = m.wire("may_read", is_serial.mux(&queue["idle"], &queue["room"]));
    let is_padding = taps["data"].field::<Tap>("is_padding");
    let rows = Side::User.read_port(m, "scratchpad_read", widths.scratchpad_address, widths.row);
    let sums = Side::User.read_port(m, "accumulator_read", widths.accumulator_address, widths.sums);
    for (port, is_chosen) in [(&rows, !&from_sums), (&sums, from_sums.clone())] {
        m.drive(&port["valid"], &taps["valid"] & &may_read & !&is_padding & is_chosen);
        m.drive(&port["address"], of_tap(&taps["data"], "row").resize(port["address"].width()));
    }
    m.drive(&taps["ready"], may_read & (is_padding | from_sums.mux(&sums["ready"], &rows["ready"])));
    m.drive(&queue["book"], moves(&taps) & taps["data"].field::<Tap>("is_last"));

    let answered = m.reg_reset("read_answered", moves(&taps));
    let tap = m.reg_when("read_tap", &taps["valid"], &taps["data"]);
    let raw = of_tap(&tap, "accumulator").mux(&sums["data"], rows["data"].resize(widths.sums));
    let raw = m.reg_when("raw", &answered, raw);
    let tap = m.reg_when("raw_tap", &answered, tap);
    let valid = m.reg_reset("raw_valid", answered);

    let converter = m.instance("readout", unit.module);
    let is_converted = |tap: &Net| of_tap(tap, "accumulator") & !of_tap(tap, "wide");
    let enable = in_flight(m, "readout", &(&valid & is_converted(&tap)), unit.latency);
    m.drive(&converter["enable"], enable);
    m.drive(&converter["x"], &raw);
    m.drive(&converter["relu"], of_tap(&tap, "relu"));
    if config.features.store_scale {
        m.drive(&converter["scale"], of_tap(&tap, "scale"));
    }
    let (mut valid, passing) = escort(m, "passing", &valid, &Net::concat([tap, raw.resize(width)]), unit.latency);
    let passing = m.wire("passed", passing);
    let mut tap = passing.slice(width, Tap::BITS);
    let mut data = m.wire("value", is_converted(&tap).mux(converter["y"].resize(width), passing.resize(width)));

    if config.features.pooling {
        let value = m.wire("tap_value", tap.field::<Tap>("is_padding").mux(Net::zero(width), data));
        let (best, larger) = (m.declare("best", width), m.instance("larger", row_max(config)));
        m.drive(&larger["a"], best.resize(widths.row));
        m.drive(&larger["b"], value.resize(widths.row));
        m.update(&best, &valid, tap.field::<Tap>("is_first").mux(value, larger["y"].resize(width)));
        let completes = &valid & tap.field::<Tap>("is_last");
        (tap, valid, data) = (m.reg_when("best_tap", valid, tap), m.reg_reset("best_valid", completes), best);
    }
    m.drive(&queue["land"], valid);
    m.drive(&queue["word"], Net::concat([tap.field::<Tap>("segment"), data]));
    queue.group("pop")
}

/// Adds the window and the W channel.
fn window(m: &mut Module, widths: &Widths, packer: &Bundle, packs: &Net, position: &Net, data: &Net) {
    let [bus_log, chunk_log, window_log] = cursor_bits(widths);
    let first = position.bits(window_log - 1, chunk_log);
    let skipped = position.resize(chunk_log);
    // Rotated, a segment's start lies right for the first chunk and its rest for the second.
    let unrotated = m.wire("unrotated", data.resize(widths.chunk));
    let rotate = |data: Net, bit: usize| {
        let (kept, wrapped) = (widths.chunk - (8 << bit), 8 << bit);
        let turned = Net::concat([data.resize(kept), data.slice(kept, wrapped)]);
        m.wire(&format!("rotated_{bit}"), skipped.bit(bit).mux(turned, data))
    };
    let rotated = (0..chunk_log).fold(unrotated, rotate).lanes(8);
    let is_earlier = m.wire("is_earlier", first_elements(&skipped, rotated.len())).lanes(1);
    let mut beats = Vec::new();
    for n in 0..WINDOW_CHUNKS {
        let chunk = m.declare(&format!("chunk_{n}"), widths.chunk);
        let (is_first, is_second) = (first.is(n), first.is((n + WINDOW_CHUNKS - 1) % WINDOW_CHUNKS));
        let byte = |((old, new), is_earlier): ((Net, &Net), &Net)| (&is_first & is_earlier).mux(old, new);
        let bytes = Net::from_lanes(chunk.lanes(8).into_iter().zip(&rotated).zip(&is_earlier).map(byte));
        m.update(&chunk, packs & (&is_first | is_second), bytes);
        beats.extend(chunk.lanes(widths.bus));
    }

    let bytes = widths.bus / 8;
    let up_to_last = !(!Net::literal(1, bytes) << &packer["last_byte"]);
    let strobe = m.wire("strobe", up_to_last & !first_elements(&packer["first_byte"], bytes));
    let beat = m.wire("beat", packer["beat_position"].bits(window_log - 1, bus_log).select(&beats));
    for (name, value) in [("wdata", masked(&beat, &strobe)), ("wstrb", strobe)] {
        let register = m.state_reset(name, value.width());
        m.update(&register, &packer["sends"], value);
        m.output(&format!("m_axi_{name}"), register);
    }
    m.output("m_axi_wlast", &packer["beat_last"]);
    m.output("m_axi_wvalid", &packer["beat_valid"]);
    let ready = m.input("m_axi_wready", 1);
    m.drive(&packer["beat_ready"], ready);
}
