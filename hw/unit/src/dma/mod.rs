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

pub mod axi;
pub mod bursts;
pub mod load;
pub mod packer;
pub mod pool;
pub mod read_out;
pub mod rows;
pub mod segments;
pub mod store;
pub mod unpacker;

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::Config;

use self::bursts::BurstSplitter;
use self::rows::RowWalker;
use self::segments::{Placement, Segment, Segmenter};
use crate::control::control;
use crate::job::Transfer;
use crate::queue::fifo;
use crate::shape::Widths;
use crate::stream::{fork, sink};

/// The window holds this many chunks: two that a segment may straddle, and two to keep the bus moving.
pub const WINDOW_CHUNKS: usize = 4;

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
