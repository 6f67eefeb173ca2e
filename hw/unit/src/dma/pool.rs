//! From pooled pixels to the pixels of their windows.

use rust_hdl::prelude::*;
use warpmesh_hdl::Net;

use super::segments::Segment;
use crate::job::Pooling;
use crate::record::record;
use crate::shape::Shape;
use crate::stream::{Sink, Source, Stream};

/// One read of local memory. A segment is the maximum of its taps; without pooling it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Tap {
    pub segment: Segment,
    /// It lies outside the image, and counts as zero.
    pub is_padding: Bit,
    pub is_first: Bit,
    pub is_last: Bit,
}

/// The taps of segments that are not pooled.
pub fn one_tap_each(segments: &Stream) -> Stream {
    let fields = [("segment", segments.data.clone()), ("is_first", Net::flag(true)), ("is_last", Net::flag(true))];
    Stream { data: record::<Tap>(&fields), ..segments.clone() }
}

/// Gives the taps of each segment, one a cycle, a cycle later.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct PoolWalker {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub segments: Sink<Segment>,
    pub taps: Source<Tap>,
    shape: Shape,
    active: DFF<Bit>,
    tap: DFF<Tap>,
    /// The window's corner in the padded image, and the tap's place in the window.
    top: DFF<Bits<16>>,
    left: DFF<Bits<16>>,
    down: DFF<Bits<2>>,
    across: DFF<Bits<2>>,
    pooling: Signal<Local, Pooling>,
    pools: Signal<Local, Bit>,
    y: Signal<Local, Bits<16>>,
    x: Signal<Local, Bits<16>>,
    line: Signal<Local, Bits<32>>,
    segment: Signal<Local, Segment>,
    ends_line: Signal<Local, Bit>,
    is_last: Signal<Local, Bit>,
    advances: Signal<Local, Bit>,
}

impl Logic for PoolWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, tap, top, left, down, across);
        self.taps.valid.next = self.active.q.val();
        self.taps.data.next = self.tap.q.val();
        self.pooling.next = self.segments.data.val().pooling;
        self.pools.next = self.pooling.val().stride.any();

        // Above or left of the image, these wrap to large values.
        self.y.next =
            self.top.q.val() + bit_cast::<16, _>(self.down.q.val()) - bit_cast::<16, _>(self.pooling.val().upper_pad);
        self.x.next =
            self.left.q.val() + bit_cast::<16, _>(self.across.q.val()) - bit_cast::<16, _>(self.pooling.val().left_pad);
        self.line.next = self.y.val() * bit_cast::<16, _>(self.pooling.val().image_columns);
        self.segment.next = self.segments.data.val();
        if self.pools.val() {
            self.segment.next.row =
                self.segments.data.val().row + bit_cast::<20, _>(self.line.val()) + bit_cast::<20, _>(self.x.val());
        }
        self.ends_line.next = self.across.q.val() + 1 == self.pooling.val().size;
        self.is_last.next =
            !self.pools.val() || (self.ends_line.val() && self.down.q.val() + 1 == self.pooling.val().size);
        self.advances.next = !self.active.q.val() || self.taps.ready.val();
        self.segments.ready.next = self.advances.val() && self.is_last.val();

        if self.advances.val() {
            self.active.d.next = self.segments.valid.val();
        }
        if self.advances.val() && self.segments.valid.val() {
            self.tap.d.next.segment = self.segment.val();
            self.tap.d.next.is_first = !self.down.q.val().any() && !self.across.q.val().any();
            self.tap.d.next.is_last = self.is_last.val();
            self.tap.d.next.is_padding = self.pools.val()
                && (self.y.val() >= bit_cast::<16, _>(self.pooling.val().image_rows)
                    || self.x.val() >= bit_cast::<16, _>(self.pooling.val().image_columns));
        }
        if self.advances.val() && self.segments.valid.val() && self.pools.val() {
            self.across.d.next = self.across.q.val() + 1;
            if self.ends_line.val() {
                self.across.d.next = 0.into();
                self.down.d.next = self.down.q.val() + 1;
            }
            if self.is_last.val() {
                self.down.d.next = 0.into();
            }
            // Only a convolution's pixels have several segments, and only its images several planes.
            if self.is_last.val() && (!self.shape.has_convolution.val() || self.segments.data.val().ends_row) {
                self.left.d.next = self.left.q.val() + bit_cast::<16, _>(self.pooling.val().stride);
                if self.segments.data.val().ends_strip {
                    self.left.d.next = 0.into();
                    self.top.d.next = self.top.q.val() + bit_cast::<16, _>(self.pooling.val().stride);
                }
                if self.segments.data.val().ends_job
                    || (self.shape.has_convolution.val() && self.segments.data.val().ends_plane)
                {
                    self.top.d.next = 0.into();
                }
            }
        }

        if self.rst.val() {
            self.active.d.next = false;
            self.top.d.next = 0.into();
            self.left.d.next = 0.into();
            self.down.d.next = 0.into();
            self.across.d.next = 0.into();
        }
    }
}
