//! The load engine: main memory to the scratchpad or the accumulator.

use warpmesh_hdl::{Bundle, Module, Net, ports};
use warpmesh_isa::Config;

use super::axi::address_channel;
use super::image::Direction;
use super::pool::one_tap_each;
use super::repeater::{Repeater, repeater};
use super::segments::{with_value, with_value_layout};
use super::slices::{gather, has_slices, slice};
use super::unpacker::{Unpacker, window};
use super::{SEGMENTS_AHEAD, count_bytes, split_jobs};
use crate::arith::{load_scaler, row_widen};
use crate::control::Wired;
use crate::job::transfer_layout;
use crate::memory::{Side, WritePort, accumulator, first_elements};
use crate::queue::{CreditFifo, Fifo, credit_fifo, fifo};
use crate::shape::Widths;
use crate::sideband::{clock_enable, sideband};
use crate::stream::{Stream, sink};

ports! {
    /// The ports of the [`load_engine`].
    pub struct LoadEngine {
        jobs: Stream, done, m_axi: Bundle, scratchpad: WritePort, accumulator: WritePort, adds, failed, bytes,
    }
}

/// Writes one local row a cycle, or one slice, if the bus delivers its bytes. Beats pass through the window, the scaler
/// and a FIFO in which they wait for a bank. Data that came with an error response is written like any other.
///
/// Addresses run ahead of the data as far as the slave allows. While a bank is busy the FIFO and the window fill, and
/// then R waits. A job is done when its last row can be read.
///
/// Ports: `jobs` and `done`; AXI's AR and R channels; the write ports `scratchpad` and `accumulator`, with `adds`;
/// `failed`; and `bytes`, the number taken from the bus in this cycle.
#[docs_const]
pub fn load_engine(config: &Config) -> Module {
    let mut m = Module::new("load").documented(LOAD_ENGINE_DOCS);
    let widths = Widths::new(config);
    let jobs = sink(&mut m, "jobs", transfer_layout(config));
    let (bursts, segments) = split_jobs(&mut m, config, &jobs, Direction::Load);
    address_channel(&mut m, config, "ar", &bursts);

    let waiting = Fifo::from(m.instance("segments", fifo("segments", segments.data.layout(), SEGMENTS_AHEAD)));
    let slices = if has_slices(config) { in_slices(&mut m, config, &segments) } else { segments };
    slices.feed(&mut m, &waiting.push);
    let segments = waiting.pop;
    let unpacker = Unpacker::new(config).instance(&mut m, "unpacker");
    m.join(&segments, &unpacker.segments);
    let takes = m.wire("takes", segments.fires());
    let position = count_bytes(&mut m, &(&takes & !segments.data.field("local_only")), &segments.data);

    let rotated = window(&mut m, &widths, &unpacker, &takes, &position);
    let (is_read, read) = (m.reg_reset("read_valid", &takes), m.reg_when("read_segment", &takes, &segments.data));
    let aligned = m.reg_when("aligned", &is_read, read.field("local_only").mux(Net::zero(widths.slice), rotated));
    let valid = m.reg_reset("aligned_valid", &is_read);
    let segment = m.reg_when("aligned_segment", &is_read, &read);
    let (arrives, segment, data, latency) = if config.features.load_scale {
        let is_scaled = m.reg_reset("aligned_is_scaled", &is_read & needs_scaling(config, &read));
        // Zeros must stay +0, whatever the scale.
        let one = Net::literal(config.element.identity_load_scale().into(), widths.sum);
        let factor = read.field("scale");
        let factor = if config.element.is_narrow() { factor } else { read.field("local_only").mux(one, factor) };
        let factor = m.reg_when("aligned_scale", &is_read, factor);
        scale(&mut m, config, [&valid, &is_scaled], &segment, [&aligned, &factor])
    } else {
        (valid, segment, aligned, 0)
    };

    let queue = credit_fifo("load_credit_fifo", with_value_layout(widths.slice), 2 + latency);
    let queue = CreditFifo::from(m.instance("scaled", queue));
    m.drive(&queue.reserve, &takes);
    m.drive(&unpacker.room, &queue.has_credit);
    m.drive(&queue.push_valid, arrives);
    m.drive(&queue.push_data, with_value(segment, data));
    let value = queue.pop.data.field("value");
    let (rows, values) = if has_slices(config) {
        gathered(&mut m, config, &queue.pop)
    } else {
        (Stream { data: queue.pop.data.field("segment"), ..queue.pop }, [value.resize(widths.row), value])
    };
    write_rows(&mut m, config, &rows, values);
    m
}

/// `segments`, with those cut up that hold sums from main memory or pass through the scaler.
fn in_slices(m: &mut Module, config: &Config, segments: &Stream) -> Stream {
    let segment = &segments.data;
    let mut is_sliced = segment.field("wide") & !segment.field("local_only");
    if config.features.load_scale {
        is_sliced = is_sliced | needs_scaling(config, segment);
    }
    let slices = slice(m, config, &one_tap_each(segments), is_sliced, Net::flag(true));
    Stream { data: slices.data.field("segment"), ..slices }
}

/// Puts `slices` together again, in a register. Returns its segments, and its row as elements and as sums.
fn gathered(m: &mut Module, config: &Config, slices: &Stream) -> (Stream, [Net; 2]) {
    let widths = Widths::new(config);
    let (value, segment) = (slices.data.field("value"), slices.data.field("segment"));
    let (valid, ready) = (m.state_reset("gathered_valid", 1), m.declare("gathered_ready", 1));
    m.drive(&slices.ready, !&valid | &ready);
    m.update(&valid, &slices.ready, &slices.valid & !segment.field("is_partial"));
    let takes = m.wire("gathers", slices.fires());
    let sums = m.wire("spread_sums", value.resize(widths.sliced_sums).repeat(config.slices.dma_slices as usize));
    let values = [("elements", value.resize(widths.row)), ("sums", sums)]
        .map(|(name, row)| gather(m, config, &format!("gathered_{name}"), &takes, &segment.field("slice"), &row));
    (Stream { valid, ready, data: m.reg_when("gathered_segment", takes, segment) }, values)
}

/// Only element-width data from main memory is scaled. A scale of 1 leaves an integer as it is, but not a NaN. Elements
/// that are as wide as sums have no way round the scaler.
fn needs_scaling(config: &Config, segment: &Net) -> Net {
    let (element, is_narrow) = (config.element, !segment.field("wide") & !segment.field("local_only"));
    match (element.is_narrow(), element.is_float()) {
        (false, _) => Net::flag(true),
        (true, true) => is_narrow,
        (true, false) => is_narrow & !segment.field("scale").is(element.identity_load_scale() as usize),
    }
}

/// Scales `data` if it `is_scaled`, and else lets it pass by. Returns `valid`, `segment` and `data` as they come out,
/// and the cycles that takes.
fn scale(
    m: &mut Module,
    config: &Config,
    [valid, is_scaled]: [&Net; 2],
    segment: &Net,
    [data, factor]: [&Net; 2],
) -> (Net, Net, Net, usize) {
    let widths = Widths::new(config);
    let unit = load_scaler(config);
    let scaler = m.instance("scaler", unit.module);
    let enable = clock_enable(m, "scaler", is_scaled, unit.latency);
    m.drive(&scaler["enable"], enable);
    m.drive(&scaler["x"], data.resize(scaler["x"].width()));
    m.drive(&scaler["scale"], factor);
    let (arrives, segment) = sideband(m, "scaling", valid, segment, unit.latency);
    let mut scaled = scaler["y"].repeat(config.slices.dma_slices as usize).resize(widths.slice);
    if widths.row < widths.sums {
        let passing = Net::record([("value", data.clone()), ("is_scaled", is_scaled.clone())]);
        let (_, passed) = sideband(m, "passing", valid, &passing, unit.latency);
        scaled = passed.field("is_scaled").mux(scaled, passed.field("value"));
    }
    (arrives, segment, scaled, unit.latency)
}

/// Adds the write ports, and `done`, which pulses as a job's last row is written.
fn write_rows(m: &mut Module, config: &Config, rows: &Stream, [elements, sums]: [Net; 2]) {
    let (widths, segment) = (Widths::new(config), &rows.data);
    let field = |name: &str| segment.field(name);
    let strobe = m.wire("strobe", first_elements(&field("columns"), widths.dim));
    let widen = m.instance("widen", row_widen(config));
    m.drive(&widen["x"], &elements);

    let to_rows = Side::User.write_port(m, "scratchpad", widths.scratchpad_address, widths.dim, widths.row);
    let to_sums = Side::User.write_port(m, "accumulator", widths.accumulator_address, widths.dim, widths.sums);
    let is_taken = field("accumulator").mux(&to_sums.ready, &to_rows.ready);
    let (row, row_strobe, elements, ready) = if config.features.convolution {
        let it = Repeater::from(m.instance("repeater", repeater(config)));
        m.drive(&it.segment, segment);
        m.drive(&it.strobe, &strobe);
        m.drive(&it.elements, elements);
        m.drive(&it.writes, &rows.valid & &is_taken);
        (it.row, it.row_strobe, it.row_elements, is_taken & it.is_last)
    } else {
        (field("row"), strobe.clone(), elements, is_taken)
    };
    to_rows.offer(m, &rows.valid & !field("accumulator"), &row, &row_strobe, &elements);
    let sums = field("wide").mux(sums, &widen["y"]);
    to_sums.offer(m, &rows.valid & field("accumulator"), &row, &strobe, &sums);
    m.output("adds", field("accumulate"));
    m.drive(&rows.ready, ready);

    let done = m.delay_reset("done", rows.fires() & field("ends_job"), accumulator::write_latency(config) - 1);
    m.output("done", done);
}
