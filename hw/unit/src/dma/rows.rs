//! From a transfer to its matrix rows.

use rust_hdl::prelude::*;

use crate::counter::RoundCounter;
use crate::job::{Count, Pooling, Row, Transfer, Word};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// Gives the rows of a transfer, one a cycle, with a cycle between transfers: each is the transfer itself, with
/// `address` and `row` moved on, and with `is_continued` and the `ends_` flags as they hold for the row.
///
/// Cost: one adder for the address and one for the row, which also take a new transfer's.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct RowWalker {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub jobs: Sink<Transfer>,
    pub rows: Source<Transfer>,
    shape: Shape,
    active: DFF<Bit>,
    job: DFF<Transfer>,
    strips: RoundCounter,
    rows_left: DFF<Count>,
    ends_strip: DFF<Bit>,
    // Of the strip's first row.
    strip_address: DFF<Word>,
    strip_row: DFF<Row>,
    /// The local rows that a strip takes: as many as it has columns, in whole blocks.
    strip_step: DFF<Row>,
    pooling: Signal<Local, Pooling>,
    ends_job: Signal<Local, Bit>,
    moves_on: Signal<Local, Bit>,
    // The next row's address and local row are a base plus a step.
    base_address: Signal<Local, Word>,
    address_step: Signal<Local, Word>,
    next_address: Signal<Local, Word>,
    base_row: Signal<Local, Row>,
    row_step: Signal<Local, Row>,
    next_row: Signal<Local, Row>,
    next_rows_left: Signal<Local, Count>,
}

impl Logic for RowWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, job, rows_left, ends_strip, strip_address, strip_row, strip_step);
        self.pooling.next = self.job.q.val().pooling;
        self.ends_job.next = self.ends_strip.q.val() && self.strips.is_last.val();
        self.rows.valid.next = self.active.q.val();
        self.rows.data.next = self.job.q.val();
        self.rows.data.next.ends_strip = self.ends_strip.q.val();
        self.rows.data.next.ends_job = self.ends_job.val();
        self.rows.data.next.is_continued = self.job.q.val().is_continued
            && (!self.ends_strip.q.val() || (self.job.q.val().joins_strips && !self.ends_job.val()));
        self.jobs.ready.next = !self.active.q.val();

        self.strips.clk.next = self.clk.val();
        self.strips.starts.next = !self.active.q.val();
        self.strips.rounds.next = self.jobs.data.val().strips;
        self.strips.steps.next = self.rows.ready.val() && self.ends_strip.q.val();
        if !self.active.q.val() {
            self.base_address.next = 0.into();
            self.address_step.next = self.jobs.data.val().address;
            self.base_row.next = 0.into();
            self.row_step.next = self.jobs.data.val().row;
            self.next_rows_left.next = self.jobs.data.val().strip_rows;
            if self.strips.next_is_last.val() {
                self.next_rows_left.next = self.jobs.data.val().last_strip_rows;
            }
        } else if self.ends_strip.q.val() {
            self.base_address.next = self.strip_address.q.val();
            self.address_step.next = self.job.q.val().strip_stride;
            self.base_row.next = self.strip_row.q.val();
            self.row_step.next = self.strip_step.q.val();
            self.next_rows_left.next = self.job.q.val().strip_rows;
            if self.strips.next_is_last.val() {
                self.next_rows_left.next = self.job.q.val().last_strip_rows;
            }
        } else {
            self.base_address.next = self.job.q.val().address;
            self.address_step.next = self.job.q.val().row_stride;
            self.base_row.next = self.job.q.val().row;
            self.row_step.next = 1.into();
            self.next_rows_left.next = self.rows_left.q.val() - 1;
        }
        // Every pooled pixel is found from the image's first row.
        if self.shape.has_pooling.val() && self.active.q.val() && self.pooling.val().stride.any() {
            self.row_step.next = 0.into();
        }
        self.next_address.next = self.base_address.val() + self.address_step.val();
        self.next_row.next = self.base_row.val() + self.row_step.val();

        if !self.active.q.val() {
            self.active.d.next = self.jobs.valid.val();
            self.job.d.next = self.jobs.data.val();
            self.strip_step.d.next =
                (self.jobs.data.val().columns + (self.shape.block.val() - 1)) & !(self.shape.block.val() - 1);
        } else if self.rows.ready.val() {
            self.active.d.next = !self.ends_job.val();
        }
        self.moves_on.next = !self.active.q.val() || self.rows.ready.val();
        if self.moves_on.val() {
            self.job.d.next.address = self.next_address.val();
            self.job.d.next.row = self.next_row.val();
            self.rows_left.d.next = self.next_rows_left.val();
            self.ends_strip.d.next = self.next_rows_left.val() == 1;
            if !self.active.q.val() || self.ends_strip.q.val() {
                self.strip_address.d.next = self.next_address.val();
                self.strip_row.d.next = self.next_row.val();
            }
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}
