//! The store engine: either local memory to main memory or to the scratchpad.

use warpmesh_hdl::{Bundle, Module, ports, width_for};
use warpmesh_isa::Config;

use super::axi::{address_channel, response_channel};
use super::image::Direction;
use super::packer::{Packer, window};
use super::read_out::read_rows;
use super::{count_bytes, split_jobs};
use crate::control::Wired;
use crate::job::{converts, store_layout};
use crate::memory::{ReadPort, Side, WritePort, first_elements};
use crate::queue::{Fifo, fifo, up_down_counter};
use crate::shape::Widths;
use crate::stream::{Stream, fork, sink};

/// The depth of the FIFO in which write bursts wait for their response.
pub const BURSTS_IN_FLIGHT: usize = 256;
/// Bursts whose address can be sent ahead of their data.
const BURSTS_AHEAD: usize = 4;

ports! {
    /// The ports of the [`store_engine`].
    pub struct StoreEngine {
        jobs: Stream, frees, done, m_axi: Bundle, scratchpad_read: ReadPort, accumulator_read: ReadPort,
        scratchpad_write: WritePort, failed, failed_address, bytes,
    }
}

/// Reads one local row a cycle, passes it through the read-out pipeline, and packs it into beats or writes it to the
/// scratchpad. A job `frees` its local rows when the last has left the pipeline, and is `done` when its last write has
/// been answered.
///
/// A read waits for its bank, and for room in the FIFO behind the pipeline, which fills while W is stalled. A copy
/// within the scratchpad has one row in the pipeline at a time.
///
/// Ports: `jobs`, `frees` and `done`; AXI's AW, W and B channels; the read ports `scratchpad_read` and
/// `accumulator_read`; the write port `scratchpad_write`; `failed`, with the burst's `failed_address`; and `bytes`, the
/// number put on their way to the bus in this cycle.
#[docs_const]
pub fn store_engine(config: &Config) -> Module {
    let mut m = Module::new("store").documented(STORE_ENGINE_DOCS);
    let widths = Widths::new(config);
    let jobs = sink(&mut m, "jobs", store_layout(config));
    let (bursts, segments) = split_jobs(&mut m, config, &jobs, Direction::Store);

    // Each channel follows the bursts at its own pace, so W never waits for AW's handshake.
    let depths = [("addresses", BURSTS_AHEAD), ("beats", BURSTS_AHEAD), ("answers", BURSTS_IN_FLIGHT)];
    let [addresses, beats, answers] =
        depths.map(|(name, depth)| Fifo::from(m.instance(name, fifo("burst_queue", bursts.data.layout(), depth))));
    fork(&mut m, &bursts, &[&addresses.push, &beats.push, &answers.push]);
    address_channel(&mut m, config, "aw", &addresses.pop);
    let (answer_valid, answer_ready) = response_channel(&mut m, "b");
    m.drive(&answer_ready, &answers.pop.valid);
    m.drive(&answers.pop.ready, answer_valid);
    let answered = m.reg_reset("answered", answers.pop.fires() & answers.pop.data.field("ends_job"));
    let answered_address = m.reg("answered_address", answers.pop.data.field("address"));
    m.output("failed_address", answered_address);

    let rows = read_rows(&mut m, config, &jobs, &segments);
    let (data, segment) = (rows.data.field("value"), rows.data.field("segment"));
    let field = |name: &str| segment.field(name);

    let packer = Packer::new(config).instance(&mut m, "packer");
    m.join(&beats.pop, &packer.bursts);
    m.drive(&packer.segments.valid, &rows.valid & !field("local_only"));
    m.drive(&packer.segments.data, field("placement"));
    let packs = m.wire("packs", packer.segments.fires());
    let position = count_bytes(&mut m, &packs, &segment);
    window(&mut m, &widths, &packer, &packs, &position, &data);

    // Jobs finish in order, so a copy holds its last row until earlier stores have been answered.
    let unanswered = up_down_counter(
        &mut m,
        "unanswered",
        width_for(config.queues.store_jobs as usize),
        packs & field("ends_job"),
        answered.clone(),
    );
    let may_copy = m.wire("may_copy", field("local_only") & !(field("ends_job") & unanswered.any()));
    let port = Side::User.write_port(&mut m, "scratchpad_write", widths.scratchpad_address, widths.dim, widths.row);
    let strobe = first_elements(&field("columns"), widths.dim);
    let offers = &rows.valid & &may_copy;
    let writes = if converts(config) { &offers & !field("is_silent") } else { offers.clone() };
    port.offer(&mut m, writes, &field("destination"), &strobe, &data);
    m.drive(&rows.ready, field("local_only").mux(may_copy & &port.ready, &packer.segments.ready));
    let copied = m.reg_reset("copied", offers & &port.ready & field("ends_job"));
    let frees = m.reg_reset("last_row_left", rows.fires() & field("ends_job"));
    m.output("frees", frees);
    m.output("done", answered | copied);
    m
}
