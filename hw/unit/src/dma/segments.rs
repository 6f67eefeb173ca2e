//! From matrix rows to local rows.

use rust_hdl::prelude::*;
use warpmesh_isa::Config;

use crate::job::{Count, Cursor, Pooling, Row, Transfer, Word};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// How a segment's bytes lie on the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Placement {
    pub bytes: Cursor,
    /// Where the matrix row starts in its first beat.
    pub offset: Cursor,
    pub ends_row: Bit,
}

/// Up to DIM elements that belong in one local row. The flags are those of its [`Transfer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Segment {
    pub scale: Word,
    pub row: Row,
    /// Where a copy puts it.
    pub destination: Row,
    pub columns: Count,
    pub placement: Placement,
    pub pooling: Pooling,
    pub accumulator: Bit,
    pub wide: Bit,
    pub accumulate: Bit,
    pub relu: Bit,
    pub local_only: Bit,
    pub ends_strip: Bit,
    pub ends_job: Bit,
}

/// Cuts each matrix row into segments, one a cycle and with no gap between rows.
#[derive(Default, LogicBlock)]
pub struct Segmenter {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub rows: Sink<Transfer>,
    pub segments: Source<Segment>,
    shape: Shape,
    active: DFF<Bit>,
    segment: DFF<Segment>,
    /// Columns after this segment.
    columns_left: DFF<Row>,
    block_step: DFF<Bits<16>>,
    row_ends_job: DFF<Bit>,
    placed: Signal<Local, Placement>,
    // Of the next segment, which may start a row.
    remaining: Signal<Local, Row>,
    wide: Signal<Local, Bit>,
    in_last_row: Signal<Local, Bit>,
    columns: Signal<Local, Count>,
    is_last: Signal<Local, Bit>,
    placement: Signal<Local, Placement>,
}

impl Segmenter {
    pub fn new(config: &Config) -> Self {
        Self { shape: Shape::new(config), ..Self::default() }
    }
}

impl Logic for Segmenter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, segment, columns_left, block_step, row_ends_job);
        self.segments.valid.next = self.active.q.val();
        self.segments.data.next = self.segment.q.val();
        self.placed.next = self.segment.q.val().placement;
        self.rows.ready.next = !self.active.q.val() || (self.segments.ready.val() && self.placed.val().ends_row);

        if self.active.q.val() && !self.placed.val().ends_row {
            self.remaining.next = self.columns_left.q.val();
            self.wide.next = self.segment.q.val().wide;
            self.in_last_row.next = self.row_ends_job.q.val();
            self.placement.next.offset = self.placed.val().offset;
        } else {
            self.remaining.next = self.rows.data.val().columns;
            self.wide.next = self.rows.data.val().wide;
            self.in_last_row.next = self.rows.data.val().ends_job;
            self.placement.next.offset =
                bit_cast::<12, _>(self.rows.data.val().address) & (self.shape.bus_bytes.val() - 1);
        }
        self.is_last.next = self.remaining.val() <= self.shape.block.val();
        self.columns.next = self.shape.dim.val();
        if self.is_last.val() {
            self.columns.next = bit_cast::<8, _>(self.remaining.val());
        }
        self.placement.next.ends_row = self.is_last.val();
        self.placement.next.bytes = bit_cast::<12, _>(self.columns.val()) << self.shape.element_log.val();
        if self.wide.val() {
            self.placement.next.bytes = bit_cast::<12, _>(self.columns.val()) << self.shape.sum_log.val();
        }

        if !self.active.q.val() || self.segments.ready.val() {
            self.segment.d.next.columns = self.columns.val();
            self.segment.d.next.placement = self.placement.val();
            self.segment.d.next.ends_job = self.in_last_row.val() && self.is_last.val();
            self.columns_left.d.next = self.remaining.val() - self.shape.block.val();
            self.segment.d.next.row = self.segment.q.val().row + bit_cast::<20, _>(self.block_step.q.val());
            self.segment.d.next.destination = self.segment.q.val().destination + self.shape.block.val();
        }
        if self.rows.ready.val() {
            self.active.d.next = self.rows.valid.val();
            self.block_step.d.next = self.rows.data.val().block_step;
            self.row_ends_job.d.next = self.rows.data.val().ends_job;
            self.segment.d.next.scale = self.rows.data.val().scale;
            self.segment.d.next.row = self.rows.data.val().row;
            self.segment.d.next.destination = bit_cast::<20, _>(self.rows.data.val().address);
            self.segment.d.next.pooling = self.rows.data.val().pooling;
            self.segment.d.next.accumulator = self.rows.data.val().accumulator;
            self.segment.d.next.wide = self.rows.data.val().wide;
            self.segment.d.next.accumulate = self.rows.data.val().accumulate;
            self.segment.d.next.relu = self.rows.data.val().relu;
            self.segment.d.next.local_only = self.rows.data.val().local_only;
            self.segment.d.next.ends_strip = self.rows.data.val().ends_strip;
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}
