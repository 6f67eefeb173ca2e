//! The bytes between bus beats and segments.

use warpmesh_hdl::{Memory, Module, Net};

use crate::shape::Widths;

/// A ring of [`crate::shape::WINDOW_CHUNKS`] chunks, with a small RAM for each byte of a chunk. Any run of bytes up to
/// a chunk long has at most one in each RAM, so it can be read or written at once, and needs only a rotation.
///
/// Cost: LUT RAM as wide as a chunk.
pub struct Window {
    pub lanes: Vec<Memory>,
    widths: Widths,
}

impl Window {
    pub fn new(m: &mut Module, widths: &Widths) -> Self {
        let [_, chunk_log, window_log] = widths.cursor_bits();
        let lanes = (0..widths.chunk / 8).map(|lane| m.memory(&format!("window_{lane}"), 8, window_log - chunk_log));
        Self { lanes: lanes.collect(), widths: *widths }
    }

    /// The chunk that the cursor `position` lies in.
    pub fn chunk(&self, position: &Net) -> Net {
        let [_, chunk_log, window_log] = self.widths.cursor_bits();
        position.bits(window_log - 1, chunk_log)
    }

    /// Its lane.
    pub fn lane(&self, position: &Net) -> Net {
        position.resize(self.widths.cursor_bits()[1])
    }

    /// Its beat within the chunk, if a chunk has several.
    pub fn beat(&self, position: &Net) -> Option<Net> {
        let [bus_log, chunk_log, _] = self.widths.cursor_bits();
        (chunk_log > bus_log).then(|| position.bits(chunk_log - 1, bus_log))
    }

    /// Each lane, with the address in it of the run that starts at `position`.
    pub fn run(&self, m: &mut Module, position: &Net) -> impl Iterator<Item = (&Memory, Net)> + use<'_> {
        let (first, start) = (m.wire("first_chunk", self.chunk(position)), m.wire("first_lane", self.lane(position)));
        let second = m.wire("second_chunk", &first + Net::literal(1, first.width()));
        let address = move |lane: usize| Net::literal(lane as u128, start.width()).less(&start).mux(&second, &first);
        let (last, others) = self.lanes.split_last().expect("a chunk has bytes");
        let others = others.iter().enumerate().map(move |(lane, memory)| (memory, address(lane)));
        others.chain([(last, self.chunk(position))])
    }
}
