//! The store engine: either local memory to main memory or to the scratchpad.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, width_for};
use warpmesh_isa::Config;

use super::axi::{address_channel, response_channel};
use super::bursts::Burst;
use super::packer::{Packer, window};
use super::read_out::read_rows;
use super::segments::Segment;
use super::{count_bytes, take_apart};
use crate::control::control;
use crate::hazard::STORE_JOBS;
use crate::memory::{Side, first_elements, offer_write};
use crate::queue::{fifo, tally};
use crate::shape::Widths;
use crate::stream::{fork, moves};

/// The depth of the FIFO in which write bursts wait for their response.
const BURSTS_IN_FLIGHT: usize = 256;
/// Bursts whose address can be sent ahead of their data.
const BURSTS_AHEAD: usize = 4;

/// Reads one local row a cycle, passes it through the read-out pipeline, and packs it into beats or writes it to the
/// scratchpad. A job is done when its last write has been answered.
///
/// A read waits for its bank, and for room in the FIFO behind the pipeline, which fills while W is stalled. A copy
/// within the scratchpad has one row in the pipeline at a time.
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
