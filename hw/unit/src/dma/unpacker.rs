//! From beats to segments: the R channel, and the load engine's window.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Net};

use super::axi::response_channel;
use super::segments::{Placement, Segment};
use super::window::Window;
use crate::job::Cursor;
use crate::permute::rotate_down;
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
/// Cost: a [`Window`], and a rotator from a chunk to a slice.
pub fn window(m: &mut Module, widths: &Widths, unpacker: &UnpackerPorts, takes: &Net, position: &Net) -> Net {
    let (valid, ready) = response_channel(m, "r");
    let data = m.input("m_axi_rdata", widths.bus);
    m.input("m_axi_rlast", 1);
    m.drive(&unpacker.beat_valid, &valid);
    m.drive(&ready, &unpacker.beat_ready);

    let (window, arrives) = (Window::new(m, widths), m.wire("beat_arrives", valid & ready));
    for (beat, lanes) in window.lanes.chunks(widths.bus / 8).enumerate() {
        let is_written = window.beat(&unpacker.beat_position).map_or(arrives.clone(), |it| &arrives & it.is(beat));
        for (lane, byte) in lanes.iter().zip(data.lanes(8)) {
            m.write(lane, &is_written, window.chunk(&unpacker.beat_position), &byte);
        }
    }

    let run = Net::from_lanes(window.run(m, position).map(|(lane, address)| lane.read(address)));
    let (run, skipped) = (m.reg_when("run", takes, run), m.reg_when("run_lane", takes, window.lane(position)));
    rotate_down(m, "rotated", &run, &skipped).resize(widths.slice)
}
