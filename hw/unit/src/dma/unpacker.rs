//! The pointers of the load engine's window.

use rust_hdl::prelude::*;
use warpmesh_isa::Config;

use super::segments::{Placement, Segment};
use crate::job::Cursor;
use crate::shape::Shape;
use crate::stream::Sink;

/// Admits beats while the window has space, and releases a segment once its bytes are all there.
///
/// A matrix row always starts in a new beat, `offset` bytes in. A segment of zeros needs no bytes.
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
    /// Where this cycle's segment starts.
    pub position: Signal<Out, Cursor>,
    shape: Shape,
    filled: DFF<Cursor>,
    /// The start of the row's first beat, plus the bytes of the row that have been taken.
    taken: DFF<Cursor>,
    placement: Signal<Local, Placement>,
    beat_mask: Signal<Local, Cursor>,
}

impl Unpacker {
    pub fn new(config: &Config) -> Self {
        Self { shape: Shape::new(config), ..Self::default() }
    }
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, filled, taken);
        self.placement.next = self.segments.data.val().placement;
        self.beat_mask.next = self.shape.bus_bytes.val() - 1;
        self.beat_position.next = self.filled.q.val();
        self.beat_ready.next =
            self.filled.q.val() - (self.taken.q.val() & !self.beat_mask.val()) < self.shape.window_bytes.val();
        if self.beat_valid.val() && self.beat_ready.val() {
            self.filled.d.next = self.filled.q.val() + self.shape.bus_bytes.val();
        }

        self.position.next = self.taken.q.val() + self.placement.val().offset;
        self.segments.ready.next = self.room.val()
            && (self.segments.data.val().local_only
                || self.filled.q.val() - self.taken.q.val()
                    >= self.placement.val().offset + self.placement.val().bytes);
        if self.segments.valid.val() && self.segments.ready.val() && !self.segments.data.val().local_only {
            if self.placement.val().ends_row {
                self.taken.d.next =
                    (self.position.val() + self.placement.val().bytes + self.beat_mask.val()) & !self.beat_mask.val();
            } else {
                self.taken.d.next = self.taken.q.val() + self.placement.val().bytes;
            }
        }

        if self.rst.val() {
            self.filled.d.next = 0.into();
            self.taken.d.next = 0.into();
        }
    }
}
