//! From beats to segments: the R channel, and the load engine's window.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Net};

use super::axi::response_channel;
use super::segments::{Placement, Segment};
use crate::job::Cursor;
use crate::shape::{Shape, Widths};
use crate::stream::Sink;

/// Admits beats while the window has space, and releases a segment once its bytes are all there. It can do both in
/// every cycle. Without `room`, the window fills and then R waits.
///
/// A segment of zeros needs no bytes.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Unpacker {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub beat_valid: Signal<In, Bit>,
    pub beat_ready: Signal<Out, Bit>,
    /// Where this cycle's beat goes.
    pub beat_position: Signal<Out, Cursor>,
    pub segments: Sink<Segment>,
    /// What lies downstream can take a segment.
    pub room: Signal<In, Bit>,
    shape: Shape,
    filled: DFF<Cursor>,
    freed: DFF<Cursor>,
    placement: Signal<Local, Placement>,
    /// Bytes that have arrived beyond the segment; negative while it lacks some.
    surplus: Signal<Local, Cursor>,
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, filled, freed);
        self.placement.next = self.segments.data.val().placement;
        self.beat_position.next = self.filled.q.val();
        self.beat_ready.next = self.filled.q.val() - self.freed.q.val() < self.shape.window_bytes.val();
        if self.beat_valid.val() && self.beat_ready.val() {
            self.filled.d.next = self.filled.q.val() + self.shape.bus_bytes.val();
        }

        self.surplus.next = self.filled.q.val() - self.placement.val().end;
        self.segments.ready.next =
            self.room.val() && (self.segments.data.val().local_only || !self.surplus.val().get_bit(11));
        if self.segments.valid.val() && self.segments.ready.val() && !self.segments.data.val().local_only {
            self.freed.d.next = self.placement.val().settled;
        }

        if self.rst.val() {
            self.filled.d.next = 0.into();
            self.freed.d.next = 0.into();
        }
    }
}

/// Adds the R channel and the window, and returns the bytes from `position` on, a cycle after `takes`.
///
/// Cost: [`crate::shape::WINDOW_CHUNKS`] chunks of registers, and a shifter as wide as two.
pub fn window(m: &mut Module, widths: &Widths, unpacker: &UnpackerPorts, takes: &Net, position: &Net) -> Net {
    let (valid, ready) = response_channel(m, "r");
    let data = m.input("m_axi_rdata", widths.bus);
    m.input("m_axi_rlast", 1);
    m.drive(&unpacker.beat_valid, &valid);
    m.drive(&ready, &unpacker.beat_ready);

    let [bus_log, chunk_log, window_log] = widths.cursor_bits();
    let slot = unpacker.beat_position.bits(window_log - 1, bus_log);
    let arrives = m.wire("beat_arrives", valid & ready);
    let beats: Vec<Net> =
        (0..1 << slot.width()).map(|n| m.reg_when(&format!("beat_{n}"), &arrives & slot.is(n), &data)).collect();
    let mut chunks: Vec<Net> = beats.chunks(widths.chunk / widths.bus).map(Net::from_lanes).collect();

    let chunk = position.bits(window_log - 1, chunk_log);
    let lower = chunk.select(&chunks);
    chunks.rotate_left(1);
    let pair = m.declare("aligned", 2 * widths.chunk);
    let skipped = position.resize(chunk_log).shifted_up(3);
    m.update(&pair, takes, Net::concat([chunk.select(&chunks), lower]) >> skipped);
    pair.resize(widths.sums)
}
