//! The load engine: main memory to the scratchpad or the accumulator.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::{Config, Element};

use super::axi::address_channel;
use super::segments::Segment;
use super::unpacker::{Unpacker, window};
use super::{SEGMENTS_AHEAD, count_bytes, take_apart};
use crate::arith::{load_scaler, row_widen};
use crate::control::control;
use crate::escort::{escort, in_flight};
use crate::hazard::LOAD_JOBS;
use crate::memory::{Side, accumulator, first_elements, offer_write};
use crate::queue::{buffer, landing};
use crate::shape::Widths;
use crate::stream::moves;

/// Writes one local row a cycle, if the bus delivers its bytes. Beats pass through the window, the scaler and a FIFO in
/// which they wait for a bank. Data that came with an error response is written like any other.
///
/// Addresses run ahead of the data as far as the slave allows. While a bank is busy the FIFO and the window fill, and
/// then R waits. A job is done when its last row can be read.
///
/// Ports: `jobs` and `done`; AXI's AR and R channels; the write ports `scratchpad` and `accumulator`, with `adds`;
/// `failed`; and `bytes`, the number taken from the bus in this cycle.
pub fn load_engine(config: &Config) -> Module {
    let mut m = Module::new("load");
    let widths = Widths::new(config);
    let (bursts, segments) = take_apart(&mut m, config, LOAD_JOBS);
    address_channel(&mut m, config, "ar", &bursts);

    let segments = buffer(&mut m, "segments", &segments, SEGMENTS_AHEAD);
    let unpacker = m.instance("unpacker", control("unpacker", Unpacker::new(config)));
    m.join(&segments, &unpacker.group("segments"));
    let takes = m.wire("takes", moves(&segments));
    let position = count_bytes(&mut m, &(&takes & !segments["data"].field::<Segment>("local_only")), &segments["data"]);

    let aligned = window(&mut m, &widths, &unpacker, &takes, &position);
    let valid = m.reg_reset("aligned_valid", &takes);
    let segment = m.reg_when("aligned_segment", &takes, &segments["data"]);
    let (lands, segment, data, latency) = if config.features.load_scale {
        let is_scaled = m.reg_reset("aligned_is_scaled", &takes & needs_scaling(config, &segments["data"]));
        scale(&mut m, config, [&valid, &is_scaled], &segment, &aligned)
    } else {
        (valid, segment, aligned, 0)
    };
    let is_zeros = segment.field::<Segment>("local_only");

    let queue = m.instance("scaled", landing("load_landing", Segment::BITS + widths.sums, 1 + latency));
    m.drive(&queue["book"], &takes);
    m.drive(&unpacker["room"], &queue["room"]);
    m.drive(&queue["land"], lands);
    m.drive(&queue["word"], Net::concat([segment, is_zeros.mux(Net::zero(widths.sums), data)]));
    write_rows(&mut m, config, &queue.group("pop"));
    m
}

/// Only element-width data is scaled. A scale of 1 leaves an integer as it is, but not a NaN.
fn needs_scaling(config: &Config, segment: &Net) -> Net {
    let is_narrow = !segment.field::<Segment>("wide");
    match config.element {
        Element::Fp32 => Net::flag(true),
        Element::Fp16 | Element::Bf16 => is_narrow,
        Element::Int8 => {
            is_narrow & !segment.field::<Segment>("scale").is(config.element.identity_load_scale() as usize)
        }
    }
}

/// Scales `data` if it `is_scaled`, and else lets it pass by. Returns `valid`, `segment` and `data` as they come out,
/// and the cycles that takes.
fn scale(
    m: &mut Module,
    config: &Config,
    [valid, is_scaled]: [&Net; 2],
    segment: &Net,
    data: &Net,
) -> (Net, Net, Net, usize) {
    let widths = Widths::new(config);
    let unit = load_scaler(config);
    let scaler = m.instance("scaler", unit.module);
    let enable = in_flight(m, "scaler", is_scaled, unit.latency);
    m.drive(&scaler["enable"], enable);
    m.drive(&scaler["x"], data.resize(widths.row));
    m.drive(&scaler["scale"], segment.field::<Segment>("scale"));
    let (lands, segment) = escort(m, "scaling", valid, segment, unit.latency);
    let mut scaled = scaler["y"].resize(widths.sums);
    if widths.row < widths.sums {
        let (_, passed) = escort(m, "passing", valid, &Net::concat([is_scaled, data]), unit.latency);
        scaled = passed.msb().mux(scaled, passed.resize(widths.sums));
    }
    (lands, segment, scaled, unit.latency)
}

/// Adds the write ports, and `done`, which pulses as a job's last row lands.
fn write_rows(m: &mut Module, config: &Config, rows: &Bundle) {
    let widths = Widths::new(config);
    let data = rows["data"].resize(widths.sums);
    let segment = rows["data"].slice(widths.sums, Segment::BITS);
    let field = |name: &str| segment.field::<Segment>(name);
    let strobe = m.wire("strobe", first_elements(&field("columns"), widths.dim));
    let widen = m.instance("widen", row_widen(config));
    m.drive(&widen["x"], data.resize(widths.row));

    let to_rows = Side::User.write_port(m, "scratchpad", widths.scratchpad_address, widths.dim, widths.row);
    let to_sums = Side::User.write_port(m, "accumulator", widths.accumulator_address, widths.dim, widths.sums);
    offer_write(m, &to_rows, &rows["valid"] & !field("accumulator"), &field("row"), &strobe, &data);
    let sums = field("wide").mux(&data, &widen["y"]);
    offer_write(m, &to_sums, &rows["valid"] & field("accumulator"), &field("row"), &strobe, &sums);
    m.output("adds", field("accumulate"));
    m.drive(&rows["ready"], field("accumulator").mux(&to_sums["ready"], &to_rows["ready"]));

    let done = m.delay_reset("done", moves(rows) & field("ends_job"), accumulator::write_latency(config) - 1);
    m.output("done", done);
}
