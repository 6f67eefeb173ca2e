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

pub mod feeder;
pub mod fetch;
pub mod transposer;
pub mod walker;

use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::Config;

use self::feeder::{Feeder, Outcome};
use self::fetch::operand;
use self::walker::BlockWalker;
use crate::arith::{row_narrow, row_shift, row_widen};
use crate::control::control;
use crate::escort::{escort, in_flight};
use crate::memory::{Side, accumulator, first_elements, offer_write};
use crate::mesh::mesh;
use crate::queue::buffer;
use crate::shape::Widths;

/// Blocks that the walker may be ahead of the fetchers and the feeder.
const BLOCKS_AHEAD: usize = 4;

/// Takes a row every cycle, with no bubble between blocks or jobs, unless operands meet in a bank or a row is added to
/// again within the accumulator's latency.
///
/// Ports: `jobs` and `done`; the read ports `read_a`, `read_b` and `read_d`; the write port `accumulator`, with `adds`;
/// and, if results may go there, the write port `scratchpad`. `is_due` says that a row should enter the array, and
/// `feeds` that it does.
pub fn execute_engine(config: &Config) -> Module {
    let mut m = Module::new("execute");
    let widths = Widths::new(config);
    let walker = m.instance("walker", control("block_walker", BlockWalker::new(config)));
    let feeder = m.instance("feeder", control("feeder", Feeder::new(config)));
    m.expose("jobs", &walker.group("jobs"));
    let passes = buffer(&mut m, "passes", &walker.group("passes"), BLOCKS_AHEAD);
    m.join(&passes, &feeder.group("passes"));
    m.output("feeds", &feeder["feeds"]);
    m.output("is_due", &feeder["is_due"]);
    m.drive(&walker["operands_read"], &feeder["operands_read"]);

    let [a, b, d] = [("a", true), ("b", true), ("d", false)].map(|(name, may_transpose)| {
        let fetches = buffer(&mut m, &format!("{name}_fetches"), &walker.group(name), BLOCKS_AHEAD);
        let reader = m.instance(name, operand(config, may_transpose && config.features.transposes));
        m.join(&fetches, &reader.group("fetches"));
        m.expose(&format!("read_{name}"), &reader.group("read"));
        m.drive(&feeder[&format!("{name}_valid")], &reader["rows_valid"]);
        m.drive(&reader["rows_ready"], &feeder[&format!("{name}_ready")]);
        reader.group("rows")
    });

    let widen = m.instance("widen", row_widen(config));
    m.drive(&widen["x"], &d["data"]);
    let mut bias = feeder["has_bias"].mux(&widen["y"], Net::zero(widths.sums));
    let sums = config.features.output_stationary.then(|| m.memory("sums", widths.sums, widths.dim.ilog2() as usize));
    let line = |outcome: &Net| outcome.field::<Outcome>("line").resize(widths.dim.ilog2() as usize);
    if let Some(sums) = &sums {
        bias = feeder["continues"].mux(sums.read(line(&feeder["outcome"])), bias);
    }

    let array = mesh(config);
    let mesh = m.instance("mesh", array.module);
    // A row that is held up leaves no trace in the array, so these enables need not wait for the feeder's decision.
    for (name, enable, value) in
        [("a", &feeder["is_due"], &a["data"]), ("bias", &feeder["is_due"], &bias), ("weights", &b["valid"], &b["data"])]
    {
        let held = m.reg_when(&format!("next_{name}"), enable, value);
        m.drive(&mesh[name], held);
    }
    for (name, value) in [("swap", feeder["swap"].clone()), ("capture", feeder["capture"].resize(widths.dim))] {
        let held = m.reg_reset(&format!("next_{name}"), value);
        m.drive(&mesh[name], held);
    }

    let (mut valid, mut outcome) = escort(&mut m, "in_mesh", &feeder["feeds"], &feeder["outcome"], 1 + array.latency);
    let mut result = mesh["y"].clone();
    let keeps = m.wire("keeps_sums", &valid & outcome.field::<Outcome>("output_stationary"));
    m.drive(&feeder["sums_landed"], &keeps);
    if let Some(sums) = &sums {
        m.write(sums, &keeps, line(&outcome), &result);
        let unit = row_shift(config);
        let shifter = m.instance("shifter", unit.module);
        let enable = in_flight(&mut m, "shifter", &keeps, unit.latency);
        m.drive(&shifter["enable"], enable);
        m.drive(&shifter["x"], &result);
        m.drive(&shifter["shift"], outcome.field::<Outcome>("shift"));
        let unshifted = m.delay("unshifted", result, unit.latency);
        (valid, outcome) = escort(&mut m, "in_shifter", &valid, &outcome, unit.latency);
        result = m.wire("result", outcome.field::<Outcome>("output_stationary").mux(&shifter["y"], unshifted));
    }
    write_results(&mut m, config, &valid, &outcome, &result);
    m
}

/// Adds the write ports, which never wait, and `done`, which pulses as a job's last row lands.
fn write_results(m: &mut Module, config: &Config, valid: &Net, outcome: &Net, result: &Net) {
    let widths = Widths::new(config);
    let offer = |m: &mut Module, port: &Bundle, wanted: Net, outcome: &Net, data: &Net| {
        let strobe = first_elements(&outcome.field::<Outcome>("columns"), widths.dim);
        offer_write(m, port, wanted, &outcome.field::<Outcome>("row"), &strobe, data);
    };
    let to_scratchpad = outcome.field::<Outcome>("to_scratchpad");
    let port = Side::User.write_port(m, "accumulator", widths.accumulator_address, widths.dim, widths.sums);
    offer(m, &port, valid & outcome.field::<Outcome>("to_accumulator"), outcome, result);
    m.output("adds", outcome.field::<Outcome>("accumulate"));

    if config.features.compute_to_scratchpad {
        let unit = row_narrow(config);
        let narrow = m.instance("narrow", unit.module);
        m.drive(&narrow["x"], result);
        m.drive(&narrow["relu"], outcome.field::<Outcome>("relu"));
        let (wanted, outcome) = escort(m, "in_narrow", &(valid & to_scratchpad), outcome, unit.latency);
        let port = Side::User.write_port(m, "scratchpad", widths.scratchpad_address, widths.dim, widths.row);
        offer(m, &port, wanted, &outcome, &narrow["y"]);
    }

    let ends_job = valid & outcome.field::<Outcome>("ends_job");
    let done = m.delay_reset("done", ends_job, accumulator::write_latency(config) - 1);
    m.output("done", done);
}
