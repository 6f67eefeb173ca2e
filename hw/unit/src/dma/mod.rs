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
pub mod image;
pub mod load;
pub mod packer;
pub mod pool;
pub mod read_out;
pub mod repeater;
pub mod rows;
pub mod segments;
pub mod store;
pub mod unpacker;

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use self::bursts::BurstSplitter;
use self::image::{Direction, walk_images};
use self::rows::RowWalker;
use self::segments::Segmenter;
use crate::control::Wired;
use crate::job::transfer_layout;
use crate::queue::{Fifo, fifo};
use crate::stream::{Stream, fork, sink};

/// Segments that wait between the walkers and the local memories.
const SEGMENTS_AHEAD: usize = 2;

/// Adds the stream `jobs`, which holds at most `depth` at a time, and returns their bursts and their segments.
fn split_jobs(m: &mut Module, config: &Config, direction: Direction, depth: usize) -> (Stream, Stream) {
    let jobs = sink(m, "jobs", transfer_layout(config));
    let queues = ["burst_jobs", "segment_jobs"]
        .map(|name| Fifo::from(m.instance(name, fifo("transfer_queue", jobs.data.layout(), depth))));
    fork(m, &jobs, &[&queues[0].push, &queues[1].push]);
    let splitter = BurstSplitter::new(config).instance(m, "splitter");
    let segmenter = Segmenter::new(config).instance(m, "segmenter");
    for ((name, rows), queue) in
        [("burst_rows", &splitter.rows), ("segment_rows", &segmenter.rows)].into_iter().zip(queues)
    {
        let walker = RowWalker::new(config).instance(m, name);
        if config.features.convolution {
            walk_images(m, &format!("{name}_of_images"), direction, &walker, &queue.pop, rows);
        } else {
            m.join(&queue.pop, &walker.jobs);
            m.join(&walker.rows, rows);
        }
    }
    (splitter.bursts, segmenter.segments)
}

/// Adds the output `bytes`: how many `segment` has, if it `moves`. Returns where they start in the window.
fn count_bytes(m: &mut Module, moves: &Net, segment: &Net) -> Net {
    let [first, end] = ["first", "end"].map(|name| segment.field("placement").field(name));
    m.output("bytes", moves.mux(end - &first, Net::zero(first.width())));
    first
}
