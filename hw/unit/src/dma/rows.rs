//! From a transfer to its matrix rows.

use rust_hdl::prelude::*;

use crate::job::{Count, Pooling, Row, Transfer, Word};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// Gives the rows of a transfer, one a cycle, with a cycle between transfers: each is the transfer itself, with
/// `address` and `row` moved on, and with `is_continued` and the `ends_` flags as they hold for the row.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct RowWalker {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub jobs: Sink<Transfer>,
    pub rows: Source<Transfer>,
    shape: Shape,
    active: DFF<Bit>,
    /// `strips` counts those left, this one included.
    job: DFF<Transfer>,
    rows_left: DFF<Count>,
    next_strip_address: DFF<Word>,
    strip_row: DFF<Row>,
    pooling: Signal<Local, Pooling>,
    ends_strip: Signal<Local, Bit>,
    ends_job: Signal<Local, Bit>,
    next_strip_row: Signal<Local, Row>,
}

impl Logic for RowWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, job, rows_left, next_strip_address, strip_row);
        self.pooling.next = self.job.q.val().pooling;
        self.ends_strip.next = self.rows_left.q.val() == 1;
        self.ends_job.next = self.ends_strip.val() && self.job.q.val().strips == 1;
        self.rows.valid.next = self.active.q.val();
        self.rows.data.next = self.job.q.val();
        self.rows.data.next.ends_strip = self.ends_strip.val();
        self.rows.data.next.ends_job = self.ends_job.val();
        self.rows.data.next.is_continued = self.job.q.val().is_continued
            && (!self.ends_strip.val() || (self.job.q.val().joins_strips && !self.ends_job.val()));
        self.jobs.ready.next = !self.active.q.val();

        // A strip takes as many local rows as it has columns, in whole blocks.
        self.next_strip_row.next =
            (self.strip_row.q.val() + ((self.job.q.val().columns - 1) | (self.shape.block.val() - 1))) + 1;

        if self.jobs.ready.val() {
            self.active.d.next = self.jobs.valid.val();
            if self.jobs.valid.val() {
                self.job.d.next = self.jobs.data.val();
                self.next_strip_address.d.next = self.jobs.data.val().address + self.jobs.data.val().strip_stride;
                self.strip_row.d.next = self.jobs.data.val().row;
                self.rows_left.d.next = self.jobs.data.val().strip_rows;
                if self.jobs.data.val().strips == 1 {
                    self.rows_left.d.next = self.jobs.data.val().last_strip_rows;
                }
            }
        } else if self.rows.ready.val() {
            self.active.d.next = !self.ends_job.val();
            if self.ends_strip.val() {
                self.job.d.next.strips = self.job.q.val().strips - 1;
                self.job.d.next.address = self.next_strip_address.q.val();
                self.job.d.next.row = self.next_strip_row.val();
                self.next_strip_address.d.next = self.next_strip_address.q.val() + self.job.q.val().strip_stride;
                self.strip_row.d.next = self.next_strip_row.val();
                self.rows_left.d.next = self.job.q.val().strip_rows;
                if self.job.q.val().strips == 2 {
                    self.rows_left.d.next = self.job.q.val().last_strip_rows;
                }
            } else {
                self.job.d.next.address = self.job.q.val().address + self.job.q.val().row_stride;
                self.job.d.next.row = self.job.q.val().row + 1;
                self.rows_left.d.next = self.rows_left.q.val() - 1;
            }
            // Every pooled pixel is found from the image's first row.
            if self.shape.has_pooling.val() && self.pooling.val().stride.any() {
                self.job.d.next.row = self.job.q.val().row;
            }
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}
