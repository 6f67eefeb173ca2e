//! The load and store engines, on one AXI4 master.
//!
//! Both take a [`crate::job::Transfer`] apart twice, at their own pace: into bursts for the address channel, and into
//! *segments*, the parts of a matrix row that fall in one local row. So no record of a burst is needed to place its
//! data. Between bus beats and segments lies a *window* of bytes, in which any alignment is a matter of two pointers.
//!
//! ```text
//!            ┌▶ rows ▶ bursts ──────────────────────────────▶ AR, AW
//! Transfer ──┤
//!            └▶ rows ▶ segments ▶ local memory ◀▶ window ◀──▶ R, W
//! ```
//!
//! Where a row starts at the end of the last, the two share the beat in between, so it crosses the bus once.
//!
//! Every burst has ID 0, so responses come in order and stores to the same bytes land in order.

pub mod axi;
pub mod bursts;
pub mod columns;
pub mod guard;
pub mod image;
pub mod joins;
pub mod load;
pub mod normalizer;
pub mod packer;
pub mod passes;
pub mod pool;
pub mod read_out;
pub mod repeater;
pub mod rows;
pub mod segments;
pub mod store;
pub mod unpacker;
pub mod walkers;

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use self::bursts::BurstSplitter;
use self::image::{Direction, image_walker};
use self::joins::with_joins;
use self::passes::pass_walker;
use self::rows::{RowWalker, RowWalkerPorts};
use self::segments::Segmenter;
use self::walkers::{Walker, share_jobs};
use crate::control::Wired;
use crate::job::{converts, transfer_layout};
use crate::queue::{Fifo, fifo};
use crate::record::reduced;
use crate::stream::{Stream, fork};

/// Segments that wait between the walkers and the local memories.
const SEGMENTS_AHEAD: usize = 2;

/// Takes `jobs`, of which there are at most `depth` at a time, and returns their bursts and their segments.
fn split_jobs(m: &mut Module, config: &Config, jobs: &Stream, direction: Direction, depth: usize) -> (Stream, Stream) {
    let layout = transfer_layout(config);
    let queues = ["burst_jobs", "segment_jobs"]
        .map(|name| Fifo::from(m.instance(name, fifo("transfer_queue", layout.clone(), depth))));
    let transfer = if converts(config) { reduced(&jobs.data, &layout) } else { jobs.data.clone() };
    let transfer = with_joins(m, config, &transfer);
    fork(m, &Stream { data: transfer, ..jobs.clone() }, &[&queues[0].push, &queues[1].push]);
    let splitter = BurstSplitter::new(config).instance(m, "splitter");
    let segmenter = Segmenter::new(config).instance(m, "segmenter");
    // Only the last of a normalisation's passes has bursts, so those come from a plain walk.
    let has_passes = config.features.normalization && matches!(direction, Direction::Store);
    let paths = [("burst", &splitter.rows, false), ("segment", &segmenter.rows, has_passes)];
    for ((name, rows, has_passes), queue) in paths.into_iter().zip(queues) {
        let (job, mut others) = (&queue.pop.data, Vec::new());
        if config.features.convolution {
            let walker = m.instance(&format!("{name}_images"), image_walker(direction, layout.clone()));
            others.push((job.field("image").field("is_present"), walker.into()));
        }
        if has_passes {
            let walker = m.instance(&format!("{name}_passes"), pass_walker(config));
            others.push((job.field("step").any() & !job.field("local_only"), walker.into()));
        }
        let RowWalkerPorts { jobs, rows: plain_rows } = RowWalker::new(config).instance(m, &format!("{name}_rows"));
        share_jobs(m, &queue.pop, &Walker { jobs, rows: plain_rows }, &others, rows);
    }
    (splitter.bursts, segmenter.segments)
}

/// Adds the output `bytes`: how many `segment` has, if it `moves`. Returns where they start in the window.
fn count_bytes(m: &mut Module, moves: &Net, segment: &Net) -> Net {
    let [first, end] = ["first", "end"].map(|name| segment.field("placement").field(name));
    m.output("bytes", moves.mux(end - &first, Net::zero(first.width())));
    first
}
