//! The load and store engines, on one AXI4 master.
//!
//! Both take a [`crate::job::Transfer`] apart twice, at their own pace: into bursts for the address channel, and into
//! *segments*, the parts of a matrix row that fall in one local row. So nothing is recorded for a burst in flight, and
//! nothing limits how many there are. Between bus beats and segments lies a *window* of bytes, in which any alignment
//! is a matter of two pointers.
//!
//! ```text
//!            ┌▶ rows ▶ bursts ──────────────────────────────▶ AR, AW
//! Transfer ──┤
//!            └▶ rows ▶ segments ▶ local memory ◀▶ window ◀──▶ R, W
//! ```
//!
//! Every burst has ID 0, so responses come in order and stores to the same bytes land in order.

pub mod bursts;
pub mod load;
pub mod packer;
pub mod pool;
pub mod rows;
pub mod segments;
pub mod store;
pub mod unpacker;

use rust_hdl::prelude::Synth;
use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::{AXI_ID_BITS, Config};

use self::bursts::{Burst, BurstSplitter};
use self::rows::RowWalker;
use self::segments::{Placement, Segment, Segmenter};
use crate::job::Transfer;
use crate::queue::{fifo, fork};
use crate::shape::{Widths, control};
use crate::stream::sink;

/// The window holds this many chunks: two that a segment may straddle, and two to keep the bus moving.
pub const WINDOW_CHUNKS: usize = 4;

const BURST_INCR: u128 = 0b01;
/// Normal memory that is not cached and not buffered, so that a write's response comes from the memory itself.
const CACHE_NORMAL: u128 = 0b0010;

/// How many low bits of a cursor count the bytes of a beat, of a chunk and of the whole window.
fn cursor_bits(widths: &Widths) -> [usize; 3] {
    [widths.bus, widths.chunk, WINDOW_CHUNKS * widths.chunk].map(|bits| (bits / 8).ilog2() as usize)
}

/// Segments that wait between the walkers and the local memories.
const SEGMENTS_AHEAD: usize = 2;

/// Adds the stream `jobs`, which holds at most `depth` at a time, and returns their bursts and their segments.
fn take_apart(m: &mut Module, config: &Config, depth: usize) -> (Bundle, Bundle) {
    let jobs = sink(m, "jobs", Transfer::BITS);
    let queues =
        ["burst_jobs", "segment_jobs"].map(|name| m.instance(name, fifo("transfer_queue", Transfer::BITS, depth)));
    fork(m, &jobs, &[&queues[0].group("push"), &queues[1].group("push")]);
    let walker = std::rc::Rc::new(control("row_walker", RowWalker::new(config)));
    let splitter = m.instance("splitter", control("burst_splitter", BurstSplitter::new(config)));
    let segmenter = m.instance("segmenter", control("segmenter", Segmenter::new(config)));
    for (name, queue, next) in [("burst_rows", &queues[0], &splitter), ("segment_rows", &queues[1], &segmenter)] {
        let walker = m.instance(name, walker.clone());
        m.join(&queue.group("pop"), &walker.group("jobs"));
        m.join(&walker.group("rows"), &next.group("rows"));
    }
    (splitter.group("bursts"), segmenter.group("segments"))
}

/// Adds the output `bytes`: how many `segment` has, if it `moves`. Returns where they start in the window.
fn count_bytes(m: &mut Module, moves: &Net, segment: &Net) -> Net {
    let [first, end] = ["first", "end"].map(|name| segment.field::<Segment>("placement").field::<Placement>(name));
    m.output("bytes", moves.mux(end - &first, Net::zero(first.width())));
    first
}

/// Adds the address channel `m_axi_ar` or `m_axi_aw`, and sends `bursts` down it.
fn address_channel(m: &mut Module, config: &Config, channel: &str, bursts: &Bundle) {
    let valid = &bursts["valid"];
    let known = |name: &str| {
        let value = bursts["data"].field::<Burst>(name);
        valid.mux(&value, Net::zero(value.width()))
    };
    let signals = [
        ("id", Net::zero(AXI_ID_BITS)),
        ("addr", known("address")),
        ("len", known("length")),
        ("size", Net::literal(config.axi_bytes.ilog2().into(), 3)),
        ("burst", Net::literal(BURST_INCR, 2)),
        ("lock", Net::flag(false)),
        ("cache", Net::literal(CACHE_NORMAL, 4)),
        ("prot", Net::zero(3)),
        ("valid", valid.clone()),
    ];
    for (name, value) in signals {
        m.output(&format!("m_axi_{channel}{name}"), value);
    }
    let ready = m.input(&format!("m_axi_{channel}ready"), 1);
    m.drive(&bursts["ready"], ready);
}

/// Adds the signals that the two response channels share, and the output `failed`, which pulses for an error response.
/// Returns `valid` and `ready`.
fn response_channel(m: &mut Module, channel: &str) -> (Net, Net) {
    let [id, resp, valid, ready] = ["id", "resp", "valid", "ready"].map(|name| format!("{channel}{name}"));
    let port = m.port_group("m_axi", &[(&id, In, AXI_ID_BITS), (&resp, In, 2), (&valid, In, 1), (&ready, Out, 1)]);
    // SLVERR and DECERR have the upper bit set.
    let failed = m.reg_reset("was_error", &port[&valid] & &port[&ready] & port[&resp].msb());
    m.output("failed", failed);
    (port[&valid].clone(), port[&ready].clone())
}
