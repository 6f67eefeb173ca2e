//! The load and store engines, on one AXI4 master.
//!
//! Both walk a [`crate::job::Transfer`] once, and cut each of its rows into bursts for the address channel and into
//! *segments*, the parts of a matrix row that fall in one local row. A FIFO lets one side run ahead: a load's bursts,
//! by the memory's latency, and a store's segments, by the read-out's. So no record of a burst is needed to place its
//! data. Between bus beats and segments lies a *window* of bytes, in which any alignment is a matter of two pointers.
//!
//! ```text
//!                   ┌▶ bursts ──────────────────────────────▶ AR, AW
//! Transfer ▶ rows ──┤
//!                   └▶ segments ▶ local memory ◀▶ window ◀──▶ R, W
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
pub mod slices;
pub mod store;
pub mod unpacker;
pub mod walkers;
pub mod window;

use warpmesh_hdl::{Layout, Module, Net};
use warpmesh_isa::Config;

use self::bursts::BurstSplitter;
use self::image::{Direction, image_walker};
use self::joins::with_joins;
use self::passes::pass_walker;
use self::rows::{RowWalker, RowWalkerPorts};
use self::segments::{Cut, Segmenter, cut};
use self::walkers::{Walker, share_jobs};
use crate::control::Wired;
use crate::job::{Transfer, held_transfer, transfer_layout};
use crate::queue::{Fifo, fifo};
use crate::record::{extended, extended_layout, narrowed, recast};
use crate::stream::{Stream, fork, forward};

/// Segments that wait between the walkers and the local memories.
const SEGMENTS_AHEAD: usize = 2;

/// Rows that a load may have asked for before their data comes. This FIFO is meant for block RAM.
const LOAD_ROWS_AHEAD: usize = 512;
/// Rows that a store may have in its read-out before their bursts are due.
const STORE_ROWS_AHEAD: usize = 32;

/// Takes `jobs`, and returns their bursts and their segments.
fn split_jobs(m: &mut Module, config: &Config, jobs: &Stream, direction: Direction) -> (Stream, Stream) {
    let is_store = matches!(direction, Direction::Store);
    let rows = walk(m, config, jobs, direction);
    let splitter = BurstSplitter::new(config).instance(m, "splitter");
    let segmenter = Segmenter::new(config).instance(m, "segmenter");
    let first_cut = cut(config, &rows.data.field("columns"));
    let held = held_transfer(config, &Layout::of::<Transfer>(), is_store);
    let (ahead, behind, held, depth) = if is_store {
        let is_needed = |name| ["address", "columns", "wide", "local_only", "is_continued", "ends_job"].contains(&name);
        let held = Layout::record(held.fields().filter(|it| is_needed(it.0)).map(|it| (it.0, it.2.clone())));
        (&segmenter.rows, &splitter.rows, held, STORE_ROWS_AHEAD)
    } else {
        let walked = ["row_stride", "strip_stride", "strips", "strip_rows", "last_strip_rows", "joins_strips"];
        let mut widths = Vec::from(walked.map(|name| (name, 0)));
        widths.push(("address", config.axi_bytes.ilog2() as usize));
        let held = extended_layout::<Cut>(narrowed(&held, &widths), Some("cut"));
        (&splitter.rows, &segmenter.rows, held, LOAD_ROWS_AHEAD)
    };
    let queue = Fifo::from(m.instance("later_rows", fifo("row_queue", held, depth)));
    fork(m, &Stream { data: extended(&rows.data, "cut", &first_cut), ..rows }, &[ahead, &queue.push]);
    forward(m, &queue.pop, behind);
    m.drive(&segmenter.first_cut, if is_store { first_cut } else { queue.pop.data.field("cut") });
    m.drive(&segmenter.later_cut, cut(config, &segmenter.later_columns));
    (splitter.bursts, segmenter.segments)
}

/// Adds the walkers, and returns the rows of `jobs`.
fn walk(m: &mut Module, config: &Config, jobs: &Stream, direction: Direction) -> Stream {
    let layout = transfer_layout(config);
    let job = with_joins(m, config, &recast(&jobs.data, &layout));
    let mut others = Vec::new();
    if config.features.convolution {
        let walker = m.instance("images", image_walker(direction, layout));
        others.push((job.field("image").field("is_present"), walker.into()));
    }
    if config.features.normalization && matches!(direction, Direction::Store) {
        let walker = m.instance("passes", pass_walker(config));
        others.push((job.field("step").any() & !job.field("local_only"), walker.into()));
    }
    let RowWalkerPorts { jobs: plain_jobs, rows } = RowWalker::new(config).instance(m, "walker");
    share_jobs(m, &Stream { data: job, ..jobs.clone() }, &Walker { jobs: plain_jobs, rows }, &others)
}

/// Adds the output `bytes`: how many `segment` has, if it `moves`. Returns where they start in the window.
fn count_bytes(m: &mut Module, moves: &Net, segment: &Net) -> Net {
    let [first, end] = ["first", "end"].map(|name| segment.field("placement").field(name));
    m.output("bytes", moves.mux(end - &first, Net::zero(first.width())));
    first
}
