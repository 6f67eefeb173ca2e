//! Rows that pass through a narrow engine a few columns at a time.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net, ports};
use warpmesh_isa::{Config, Element};

use super::pool::Tap;
use super::segments::{Placement, Segment};
use crate::job::{Count, Cursor};
use crate::record::changed;
use crate::stream::{Stream, sink, source};

ports! {
    struct Slicer { words: Stream, is_sliced, moves_apart, slices: Stream }
}

/// Whether the engines have slicers.
pub fn has_slices(config: &Config) -> bool {
    config.slices.dma_slices > 1
}

/// Puts a [`slicer`] behind `words`, and returns its far end.
pub fn slice(m: &mut Module, config: &Config, words: &Stream, is_sliced: Net, moves_apart: Net) -> Stream {
    let it = Slicer::from(m.instance("slicer", slicer(config)));
    words.feed(m, &it.words);
    m.drive(&it.is_sliced, is_sliced);
    m.drive(&it.moves_apart, moves_apart);
    it.slices
}

/// Gives each [`Tap`] a cycle later. If it `is_sliced`, it is given once for each slice of its `segment` that has a
/// column, with that slice's number, and only the last can end the job. Slices that cross the window one by one, as
/// `moves_apart` says, each get the placement of their own bytes.
#[docs_const]
fn slicer(config: &Config) -> Module {
    let mut m = Module::new("slicer").documented(SLICER_DOCS);
    let (words, slices) = (sink(&mut m, "words", Layout::of::<Tap>()), source(&mut m, "slices", Layout::of::<Tap>()));
    let (is_sliced, moves_apart) = (m.input("is_sliced", 1), m.input("moves_apart", 1));
    let [lane_bits, slice_bits] = [config.dma_lanes(), config.slices.dma_slices].map(|it| it.ilog2() as usize);
    let (is_active, is_partial) = (m.state_reset("is_active", 1), m.state_reset("is_partial", 1));
    let advances = m.wire("advances", !&is_active | &slices.ready);
    let takes = m.wire("takes", &advances & !&is_partial);
    m.drive(&words.ready, &takes);
    m.drive(&slices.valid, &is_active);
    m.update(&is_active, &takes, &words.valid);

    let entering = words.data.field("segment");
    let last_column = m.wire("last_column", entering.field("columns") - Net::literal(1, Count::BITS));
    let last = last_column.slice(lane_bits, slice_bits);
    let [word, final_slice, moves_apart] = [("word", &words.data), ("final_slice", &last), ("is_apart", &moves_apart)]
        .map(|(name, value)| m.reg_when(name, &takes, value));
    let number = m.declare("number", slice_bits);
    let next_number = m.wire("next_number", &number + Net::literal(1, slice_bits));
    m.update(&number, &advances, is_partial.mux(&next_number, Net::zero(slice_bits)));
    let starts = &words.valid & is_sliced & last.any();
    m.update(&is_partial, &advances, is_partial.mux(!next_number.equals(final_slice), starts));

    let (segment, first) = (word.field("segment"), m.declare("first", Cursor::BITS));
    let [sums, elements] = [Element::ACCUMULATOR_BYTES, config.element.bytes()]
        .map(|bytes| Net::literal((bytes * config.dma_lanes()).into(), Cursor::BITS));
    let end = m.wire("slice_end", &first + segment.field("wide").mux(sums, elements));
    let start = entering.field("placement").field("first");
    m.update(&first, &advances & (!&is_partial | moves_apart), is_partial.mux(&end, start));
    let whole = segment.field("placement");
    let settled = &end & !Net::literal((config.axi_bytes - 1).into(), Cursor::BITS);
    let ends = [("end", end), ("settled", settled)].map(|(name, own)| (name, is_partial.mux(own, whole.field(name))));
    let changes = [
        ("placement", changed::<Placement>(&whole, &[&ends[..], &[("first", first)]].concat())),
        ("ends_job", segment.field("ends_job") & !&is_partial),
        ("slice", number),
        ("is_partial", is_partial),
    ];
    m.drive(&slices.data, changed::<Tap>(&word, &[("segment", changed::<Segment>(&segment, &changes))]));
    m
}

/// A register that puts a row together. `row` has the slice with this `number` in its own place, or for number 0
/// may be the whole.
pub fn gather(m: &mut Module, config: &Config, name: &str, takes: &Net, number: &Net, row: &Net) -> Net {
    let count = config.slices.dma_slices as usize;
    let number = number.resize(count.ilog2() as usize);
    let part = |(place, value): (usize, Net)| {
        let is_behind = (place + 1 < count).then(|| Net::literal(place as u128, number.width()).less(&number));
        m.reg_when(&format!("{name}_{place}"), is_behind.map_or(takes.clone(), |it| takes & !it), value)
    };
    let row = Net::from_lanes(row.lanes(row.width() / count).into_iter().enumerate().map(part));
    m.wire(name, row)
}
