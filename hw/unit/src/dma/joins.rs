//! Which rows of a transfer follow one another in main memory.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::{Config, Element};

use crate::job::Word;

/// `job`, with `is_continued` and `joins_strips` worked out.
///
/// A store that normalises joins no rows, since it makes other passes between them.
pub fn with_joins(m: &mut Module, config: &Config, job: &Net) -> Net {
    let times = |name: &str, factor: u32| {
        let places = factor.ilog2() as usize;
        job.field(name).resize(Word::BITS - places).shifted_up(places)
    };
    let [sums, elements] = [Element::ACCUMULATOR_BYTES, config.element.bytes()].map(|size| times("columns", size));
    let is_dense = job.field("row_stride").equals(job.field("wide").mux(sums, elements));
    let is_continued = m.wire("is_continued", is_dense & !job.field("step").any());
    let pools = job.field("pooling").field("stride").any();
    let joins_strips =
        m.wire("joins_strips", job.field("strip_stride").equals(times("row_stride", config.dim)) & !pools);
    let value = |name: &str| match name {
        "is_continued" => is_continued.clone(),
        "joins_strips" => joins_strips.clone(),
        _ => job.field(name),
    };
    Net::record(job.layout().fields().map(|(name, ..)| (name, value(name))))
}
