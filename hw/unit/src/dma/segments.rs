//! From matrix rows to local rows.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, Net};
use warpmesh_isa::Config;

use crate::control::Fixed;
use crate::job::{Count, Cursor, Pooling, Row, Transfer, Word};
use crate::record::record;
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// Where a segment's bytes lie in the window. A matrix row starts in a new beat, unless it continues the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Placement {
    pub first: Cursor,
    pub end: Cursor,
    /// No later segment has a byte in the beats before this.
    pub settled: Cursor,
}

/// Up to DIM elements that belong in one local row. The flags are those of its [`Transfer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Segment {
    pub scale: Word,
    pub row: Row,
    /// Where a copy puts it.
    pub destination: Row,
    pub columns: Count,
    /// Which of its [slices](super::slices) this is.
    pub slice: Count,
    pub repeats: Bits<16>,
    pub placement: Placement,
    pub pooling: Pooling,
    pub step: Bits<3>,
    pub set: Bits<2>,
    pub accumulator: Bit,
    pub wide: Bit,
    pub accumulate: Bit,
    pub relu: Bit,
    pub local_only: Bit,
    pub is_silent: Bit,
    pub packs: Bit,
    /// More slices follow.
    pub is_partial: Bit,
    /// It is the last of its matrix row.
    pub ends_row: Bit,
    pub ends_strip: Bit,
    pub ends_plane: Bit,
    pub ends_job: Bit,
}

/// A segment with its `value`, as they wait in a FIFO together.
pub fn with_value(segment: Net, value: Net) -> Net {
    Net::record([("value", value), ("segment", segment)])
}

/// The type of [`with_value`], for values of `width` bits.
pub fn with_value_layout(width: usize) -> Layout {
    Layout::record([("value", width.into()), ("segment", Layout::of::<Segment>())])
}

/// The first segment of some columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Cut {
    pub columns: Count,
    pub is_last: Bit,
}

/// The [`Cut`] of so many `columns`.
pub fn cut(config: &Config, columns: &Net) -> Net {
    let (dim, low) = (config.dim as usize, config.dim.ilog2() as usize);
    let is_full = columns.bits(columns.width() - 1, low).any();
    let taken = is_full.mux(Net::literal(dim as u128, low + 1), columns.resize(low).resize(low + 1));
    record::<Cut>(&[("columns", taken), ("is_last", !is_full | columns.is(dim))])
}

/// Cuts each matrix row into segments, one a cycle and with no gap between rows, and places them in the window. The
/// first is offered a cycle after its row is taken.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Segmenter {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub rows: Sink<Transfer>,
    /// The [`cut`] of the row that is offered. A load's comes late in the cycle, from block RAM, so it is made earlier.
    pub first_cut: Signal<In, Cut>,
    /// What is left of the present row, and its [`cut`].
    pub later_columns: Signal<Out, Row>,
    pub later_cut: Signal<In, Cut>,
    pub segments: Source<Segment>,
    shape: Shape,
    active: DFF<Bit>,
    /// Its placement is filled in on the way out.
    segment: DFF<Segment>,
    unplaced: Fixed<Placement>,
    /// Columns after this segment.
    columns_left: DFF<Row>,
    block_step: DFF<Bits<16>>,
    row_ends_job: DFF<Bit>,
    row_is_continued: DFF<Bit>,
    /// The start of the row's first beat, plus the bytes of its earlier segments.
    cursor: DFF<Cursor>,
    /// Where the row starts in that beat.
    offset: DFF<Cursor>,
    bytes: Signal<Local, Cursor>,
    beat_mask: Signal<Local, Cursor>,
    segment_first: Signal<Local, Cursor>,
    segment_end: Signal<Local, Cursor>,
    placement: Signal<Local, Placement>,
    // Of the next segment, which may start a row.
    remaining: Signal<Local, Row>,
    in_last_row: Signal<Local, Bit>,
    cut: Signal<Local, Cut>,
}

impl Logic for Segmenter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clk,
            active,
            segment,
            columns_left,
            block_step,
            row_ends_job,
            row_is_continued,
            cursor,
            offset
        );
        self.beat_mask.next = self.shape.bus_bytes.val() - 1;
        self.bytes.next = bit_cast::<12, _>(self.segment.q.val().columns) << self.shape.element_log.val();
        if self.segment.q.val().wide {
            self.bytes.next = bit_cast::<12, _>(self.segment.q.val().columns) << self.shape.sum_log.val();
        }
        self.segment_first.next = self.cursor.q.val() + self.offset.q.val();
        self.segment_end.next = self.segment_first.val() + self.bytes.val();
        self.placement.next.first = self.segment_first.val();
        self.placement.next.end = self.segment_end.val();
        self.placement.next.settled = self.segment_end.val() & !self.beat_mask.val();
        if self.segment.q.val().ends_row && !self.row_is_continued.q.val() {
            self.placement.next.settled = (self.segment_end.val() + self.beat_mask.val()) & !self.beat_mask.val();
        }
        self.segments.valid.next = self.active.q.val();
        self.segments.data.next = self.segment.q.val();
        self.segments.data.next.placement = self.placement.val();
        if self.active.q.val() && self.segments.ready.val() && !self.segment.q.val().local_only {
            self.cursor.d.next = self.cursor.q.val() + self.bytes.val();
            if self.segment.q.val().ends_row {
                self.cursor.d.next = self.placement.val().settled;
            }
        }

        self.rows.ready.next = !self.active.q.val() || (self.segments.ready.val() && self.segment.q.val().ends_row);
        self.later_columns.next = self.columns_left.q.val();
        if self.active.q.val() && !self.segment.q.val().ends_row {
            self.remaining.next = self.columns_left.q.val();
            self.in_last_row.next = self.row_ends_job.q.val();
            self.cut.next = self.later_cut.val();
        } else {
            self.remaining.next = self.rows.data.val().columns;
            self.in_last_row.next = self.rows.data.val().ends_job;
            self.cut.next = self.first_cut.val();
        }

        if !self.active.q.val() || self.segments.ready.val() {
            self.segment.d.next.columns = self.cut.val().columns;
            self.segment.d.next.placement = self.unplaced.val();
            self.segment.d.next.slice = 0.into();
            self.segment.d.next.is_partial = false;
            self.segment.d.next.ends_row = self.cut.val().is_last;
            self.segment.d.next.ends_job = self.in_last_row.val() && self.cut.val().is_last;
            self.columns_left.d.next = self.remaining.val() - self.shape.block.val();
            self.segment.d.next.row = self.segment.q.val().row + bit_cast::<20, _>(self.block_step.q.val());
            self.segment.d.next.destination = self.segment.q.val().destination + self.shape.block.val();
        }
        if self.rows.ready.val() {
            self.active.d.next = self.rows.valid.val();
            self.block_step.d.next = self.rows.data.val().block_step;
            self.offset.d.next = bit_cast::<12, _>(self.rows.data.val().address) & self.beat_mask.val();
            self.row_ends_job.d.next = self.rows.data.val().ends_job;
            self.row_is_continued.d.next = self.rows.data.val().is_continued;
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
            self.segment.d.next.repeats = self.rows.data.val().repeats;
            self.segment.d.next.packs = self.rows.data.val().packs;
            self.segment.d.next.ends_plane = self.rows.data.val().ends_plane;
            self.segment.d.next.step = self.rows.data.val().step;
            self.segment.d.next.set = self.rows.data.val().set;
            self.segment.d.next.is_silent = self.rows.data.val().is_silent;
        }
        if self.rst.val() {
            self.active.d.next = false;
            self.cursor.d.next = 0.into();
        }
    }
}
