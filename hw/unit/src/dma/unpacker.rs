//! The pointers of the load engine's window.

use rust_hdl::prelude::*;
use warpmesh_isa::Config;

use super::segments::{Placement, Segment};
use crate::job::Cursor;
use crate::shape::Shape;
use crate::stream::Sink;

/// Admits beats while the window has space, and releases a segment once its bytes are all there.
///
/// A segment of zeros needs no bytes.
#[derive(Default, LogicBlock)]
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

impl Unpacker {
    pub fn new(config: &Config) -> Self {
        Self { shape: Shape::new(config), ..Self::default() }
    }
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
