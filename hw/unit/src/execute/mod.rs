//! The execute engine: feeds the array from the scratchpad, and writes its results.
//!
//! ```text
//!                      ┌▶ fetch B ▶ transpose ─▶ weights ─┐
//! Product ▶ walker ────┼▶ fetch A ▶ transpose ─▶ a ───────┼▶ feeder ▶ mesh ▶ accumulator or scratchpad
//!                      └▶ fetch D ─────────────▶ bias ────┘     ▲        │
//!                                                               └─ sums ─┘ (output-stationary only)
//! ```
//!
//! The array never stalls: whatever could hold a row up is settled before the feeder sends it.
//!
//! The output-stationary dataflow runs on the same array. Its sums wait in a RAM at the edge and re-enter as the bias,
//! which continues each fused chain exactly as a cell that kept its sum would. A product that continues another has to
//! wait for those sums, so such a chain takes the array's latency for each block.

pub mod convolution;
pub mod feeder;
pub mod fetch;
pub mod transposer;
pub mod walker;

use warpmesh_hdl::{Module, Net, ports};
use warpmesh_isa::Config;

use self::convolution::{ConvolutionWalker, convolution_walker};
use self::feeder::{Feeder, held_pass};
use self::fetch::{Operand, held_fetch, operand};
use self::walker::BlockWalker;
use crate::arith::{row_narrow, row_shift, row_widen};
use crate::control::Wired;
use crate::memory::{ReadPort, Side, WritePort, accumulator, first_elements};
use crate::mesh::mesh;
use crate::queue::narrow_buffer;
use crate::shape::Widths;
use crate::sideband::{clock_enable, sideband};
use crate::stream::Stream;

/// Blocks that the walker may be ahead of the fetchers and the feeder.
const BLOCKS_AHEAD: usize = 4;
/// The same with a transposer, which holds one more block of weights.
const TRANSPOSED_BLOCKS_AHEAD: usize = 8;
/// The same with convolutions, whose blocks may be a few rows long and must still hide the fetch of the next weights.
const SHORT_BLOCKS_AHEAD: usize = 16;

ports! {
    /// The ports of the [`execute_engine`].
    pub struct ExecuteEngine {
        jobs: Stream, done, read_a: ReadPort, read_b: ReadPort, read_d: ReadPort, a_can_wait,
        accumulator: WritePort, adds, keeps_addend, scratchpad: Option<WritePort>, is_due, feeds,
    }
}

/// Takes a row every cycle, with no bubble between blocks or jobs, unless operands meet in a bank or a row is added to
/// again within the accumulator's latency.
///
/// Ports: `jobs` and `done`; the read ports `read_a`, `read_b` and `read_d`, with `a_can_wait`; the write port
/// `accumulator`, with `adds` and `keeps_addend`; and, if results may go there, the write port `scratchpad`. `is_due`
/// says that a row should enter the array, and `feeds` that it does.
#[docs_const]
pub fn execute_engine(config: &Config) -> Module {
    let mut m = Module::new("execute").documented(EXECUTE_ENGINE_DOCS);
    let widths = Widths::new(config);
    let walker = BlockWalker::new(config).instance(&mut m, "walker");
    let feeder = Feeder::new(config).instance(&mut m, "feeder");
    let ahead = if config.features.convolution {
        let blocks = ConvolutionWalker::from(m.instance("convolution", convolution_walker(config)));
        m.expose("jobs", &blocks.jobs);
        m.join(&blocks.products, &walker.jobs);
        SHORT_BLOCKS_AHEAD
    } else {
        m.expose("jobs", &walker.jobs);
        if config.features.transposes { TRANSPOSED_BLOCKS_AHEAD } else { BLOCKS_AHEAD }
    };
    narrow_buffer(&mut m, "passes", [&walker.passes, &feeder.passes], held_pass(config), ahead);
    m.output("feeds", &feeder.feeds);
    m.output("is_due", &feeder.is_due);
    m.drive(&walker.operands_read, &feeder.operands_read);

    let operands = [
        ("a", &walker.a, &feeder.a_valid, &feeder.a_ready),
        ("b", &walker.b, &feeder.b_valid, &feeder.b_ready),
        ("d", &walker.d, &feeder.d_valid, &feeder.d_ready),
    ];
    let [a, b, d] = operands.map(|(name, fetches, valid, ready)| {
        let reader = Operand::from(m.instance(name, operand(config, name != "d" && config.features.transposes)));
        narrow_buffer(&mut m, &format!("{name}_fetches"), [fetches, &reader.fetches], held_fetch(config), ahead);
        m.expose(&format!("read_{name}"), &reader.read);
        m.drive(valid, &reader.rows.valid);
        m.drive(&reader.rows.ready, ready);
        reader
    });
    m.output("a_can_wait", &a.is_ahead);
    let [a, b, d] = [a.rows, b.rows, d.rows];

    let widen = m.instance("widen", row_widen(config));
    m.drive(&widen["x"], &d.data);
    let mut bias = feeder.has_bias.mux(&widen["y"], Net::zero(widths.sums));
    let sums = config.features.output_stationary.then(|| m.memory("sums", widths.sums, widths.dim.ilog2() as usize));
    let line = |writeback: &Net| writeback.field("line").resize(widths.dim.ilog2() as usize);
    if let Some(sums) = &sums {
        bias = feeder.continues.mux(sums.read(line(&feeder.writeback)), bias);
    }

    let array = mesh(config);
    let mesh = m.instance("mesh", array.module);
    // A row that is held up leaves no trace in the array, so these enables need not wait for the feeder's decision.
    for (name, enable, value) in
        [("a", &feeder.is_due, &a.data), ("bias", &feeder.is_due, &bias), ("weights", &b.valid, &b.data)]
    {
        let held = m.reg_when(&format!("next_{name}"), enable, value);
        m.drive(&mesh[name], held);
    }
    for (name, value) in [("swap", feeder.swap.clone()), ("capture", feeder.capture.resize(widths.dim))] {
        let held = m.reg_reset(&format!("next_{name}"), value);
        m.drive(&mesh[name], held);
    }

    let (mut valid, mut writeback) = sideband(&mut m, "in_mesh", &feeder.feeds, &feeder.writeback, 1 + array.latency);
    let mut result = mesh["y"].clone();
    let keeps = m.wire("keeps_sums", &valid & writeback.field("output_stationary"));
    m.drive(&feeder.sums_returned, &keeps);
    if let Some(sums) = &sums {
        m.write(sums, &keeps, line(&writeback), &result);
        let unit = row_shift(config);
        let shifter = m.instance("shifter", unit.module);
        let enable = clock_enable(&mut m, "shifter", &keeps, unit.latency);
        m.drive(&shifter["enable"], enable);
        m.drive(&shifter["x"], &result);
        m.drive(&shifter["shift"], writeback.field("shift"));
        let unshifted = m.delay("unshifted", result, unit.latency);
        (valid, writeback) = sideband(&mut m, "in_shifter", &valid, &writeback, unit.latency);
        result = m.wire("result", writeback.field("output_stationary").mux(&shifter["y"], unshifted));
    }
    write_results(&mut m, config, &valid, &writeback, &result);
    m
}

/// Adds the write ports, which never wait, and `done`, which pulses as a job's last row is written.
fn write_results(m: &mut Module, config: &Config, valid: &Net, writeback: &Net, result: &Net) {
    let widths = Widths::new(config);
    let offer = |m: &mut Module, port: &WritePort, wanted: Net, writeback: &Net, data: &Net| {
        let strobe = first_elements(&writeback.field("columns"), widths.dim);
        port.offer(m, wanted, &writeback.field("row"), &strobe, data);
    };
    let to_scratchpad = writeback.field("to_scratchpad");
    let port = Side::User.write_port(m, "accumulator", widths.accumulator_address, widths.dim, widths.sums);
    offer(m, &port, valid & writeback.field("to_accumulator"), writeback, result);
    m.output("adds", writeback.field("accumulate"));
    m.output("keeps_addend", writeback.field("keeps_addend"));

    if config.features.compute_to_scratchpad {
        let unit = row_narrow(config);
        let narrow = m.instance("narrow", unit.module);
        m.drive(&narrow["x"], result);
        m.drive(&narrow["relu"], writeback.field("relu"));
        let (wanted, writeback) = sideband(m, "in_narrow", &(valid & to_scratchpad), writeback, unit.latency);
        let port = Side::User.write_port(m, "scratchpad", widths.scratchpad_address, widths.dim, widths.row);
        offer(m, &port, wanted, &writeback, &narrow["y"]);
    }

    let ends_job = valid & writeback.field("ends_job");
    let done = m.delay_reset("done", ends_job, accumulator::write_latency(config) - 1);
    m.output("done", done);
}
