//! From a product to its blocks.

use rust_hdl::prelude::*;

use super::feeder::Pass;
use super::fetch::Fetch;
use crate::control::{self, sections};
use crate::job::{Count, Product, Row};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// Walks a product's blocks, i fastest and k slowest, so that one block of B stays in the array while a column of A's
/// blocks passes. Each block gives a [`Pass`] and up to three [`Fetch`]es, all in one cycle, so the receivers' `ready`
/// must not wait for `valid`. It gives a block a cycle while all four are ready, with a cycle between jobs.
///
/// A result in the scratchpad may replace its own operands. They are all read before its first row leaves the array,
/// provided that nothing takes their banks, so later blocks wait here for `operands_read`.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct BlockWalker {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub jobs: Sink<Product>,
    pub a: Source<Fetch>,
    pub b: Source<Fetch>,
    pub d: Source<Fetch>,
    pub passes: Source<Pass>,
    pub operands_read: Signal<In, Bit>,
    shape: Shape,
    active: DFF<Bit>,
    held: DFF<Bit>,
    /// Its rows are those of the present block.
    job: DFF<Product>,
    i_left: DFF<Bits<16>>,
    j_left: DFF<Bits<16>>,
    k_left: DFF<Bits<16>>,
    is_first_i: DFF<Bit>,
    // The rows of A(0, k), B(k, 0), C(0, j) and C(0, 0).
    a_at_k: DFF<Row>,
    b_at_k: DFF<Row>,
    c_at_j: DFF<Row>,
    c_first: DFF<Row>,
    now: Signal<Local, Product>,
    is_last_i: Signal<Local, Bit>,
    is_last_j: Signal<Local, Bit>,
    is_last_k: Signal<Local, Bit>,
    emits: Signal<Local, Bit>,
    a_rows: Signal<Local, Count>,
    a_columns: Signal<Local, Count>,
    b_rows: Signal<Local, Count>,
    b_columns: Signal<Local, Count>,
    c_rows: Signal<Local, Count>,
    c_columns: Signal<Local, Count>,
    beats: Signal<Local, Count>,
    // Rows from one block to the next along an axis.
    a_along_i: Signal<Local, Row>,
    a_along_k: Signal<Local, Row>,
    b_along_j: Signal<Local, Row>,
    b_along_k: Signal<Local, Row>,
    c_along_i: Signal<Local, Row>,
}

sections!(BlockWalker: Outputs, Advance);

/// Gives the present block's fetches and its pass.
impl control::Section<Outputs> for BlockWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, held, job, i_left, j_left, k_left, is_first_i, a_at_k, b_at_k, c_at_j, c_first);
        self.now.next = self.job.q.val();
        self.is_last_i.next = self.i_left.q.val() == 1;
        self.is_last_j.next = self.j_left.q.val() == 1;
        self.is_last_k.next = self.k_left.q.val() == 1;
        self.emits.next = self.active.q.val()
            && !self.held.q.val()
            && self.a.ready.val()
            && self.b.ready.val()
            && self.d.ready.val()
            && self.passes.ready.val();

        self.a_rows.next = self.shape.dim.val();
        self.c_rows.next = self.shape.dim.val();
        if self.is_last_i.val() {
            self.a_rows.next = self.now.val().a_rows;
            self.c_rows.next = self.now.val().c_rows;
        }
        self.b_columns.next = self.shape.dim.val();
        self.c_columns.next = self.shape.dim.val();
        if self.is_last_j.val() {
            self.b_columns.next = self.now.val().b_columns;
            self.c_columns.next = self.now.val().c_columns;
        }
        self.a_columns.next = self.shape.dim.val();
        self.b_rows.next = self.shape.dim.val();
        if self.is_last_k.val() {
            self.a_columns.next = self.now.val().a_columns;
            self.b_rows.next = self.now.val().b_rows;
        }

        // Rows of padding below C need not pass through the array, but one row must, to carry the swap of weights.
        if self.now.val().transpose_a
            || self.now.val().output_stationary
            || self.now.val().a_rows > self.now.val().c_rows
            || self.now.val().d_rows > self.now.val().c_rows
        {
            self.beats.next = self.shape.dim.val();
        } else if self.c_rows.val().any() {
            self.beats.next = self.c_rows.val();
        } else {
            self.beats.next = 1.into();
        }

        self.a.valid.next = self.emits.val();
        self.a.data.next.row = self.now.val().a_row;
        self.a.data.next.step = self.now.val().a_step;
        self.a.data.next.beats = self.beats.val();
        self.a.data.next.transposed = self.now.val().transpose_a;
        self.a.data.next.lines = self.a_rows.val();
        self.a.data.next.columns = self.a_columns.val();
        if self.now.val().transpose_a {
            self.a.data.next.lines = self.a_columns.val();
            self.a.data.next.columns = self.a_rows.val();
        }

        self.b.valid.next = self.emits.val() && self.now.val().loads_weights && self.is_first_i.q.val();
        self.b.data.next.row = self.now.val().b_row;
        self.b.data.next.step = 1.into();
        self.b.data.next.beats = self.shape.dim.val();
        self.b.data.next.transposed = self.now.val().transpose_b;
        self.b.data.next.lines = self.b_rows.val();
        self.b.data.next.columns = self.b_columns.val();
        if self.now.val().transpose_b {
            self.b.data.next.lines = self.b_columns.val();
            self.b.data.next.columns = self.b_rows.val();
        }

        self.d.valid.next = self.emits.val() && self.now.val().d_rows.any();
        self.d.data.next.row = self.now.val().d_row;
        self.d.data.next.step = 1.into();
        self.d.data.next.beats = self.beats.val();
        self.d.data.next.transposed = false;
        self.d.data.next.lines = self.now.val().d_rows;
        self.d.data.next.columns = self.now.val().d_columns;

        self.passes.valid.next = self.emits.val();
        self.passes.data.next.row = self.now.val().c_row;
        self.passes.data.next.step = self.now.val().c_step;
        self.passes.data.next.beats = self.beats.val();
        self.passes.data.next.rows = self.c_rows.val();
        self.passes.data.next.columns = self.c_columns.val();
        self.passes.data.next.shift = self.now.val().shift;
        self.passes.data.next.swaps = self.now.val().loads_weights && self.is_first_i.q.val();
        self.passes.data.next.has_bias = self.now.val().d_rows.any();
        self.passes.data.next.accumulate = self.now.val().accumulate;
        self.passes.data.next.keeps_addend = self.now.val().has_bias_row;
        self.passes.data.next.ends_column = self.is_last_i.val();
        self.passes.data.next.to_scratchpad = self.now.val().to_scratchpad;
        self.passes.data.next.relu = self.now.val().relu;
        self.passes.data.next.output_stationary = self.now.val().output_stationary;
        self.passes.data.next.continues = self.now.val().continues;
        self.passes.data.next.ends_job = self.is_last_i.val()
            && self.is_last_j.val()
            && self.is_last_k.val()
            && !(self.shape.has_convolution.val() && self.now.val().more_follow);
    }
}

/// Moves on to the next block.
impl control::Section<Advance> for BlockWalker {
    #[hdl_gen]
    fn update(&mut self) {
        self.a_along_i.next = bit_cast::<20, _>(self.now.val().k) << self.shape.dim_log.val();
        self.a_along_k.next = self.shape.block.val();
        if self.now.val().a_by_column {
            self.a_along_i.next = self.shape.block.val();
            self.a_along_k.next = bit_cast::<20, _>(self.now.val().i) << self.shape.dim_log.val();
        }
        self.c_along_i.next = bit_cast::<20, _>(self.now.val().j) << self.shape.dim_log.val();
        self.b_along_j.next = self.shape.block.val();
        self.b_along_k.next = self.c_along_i.val();
        if self.now.val().b_by_column {
            self.b_along_j.next = bit_cast::<20, _>(self.now.val().k) << self.shape.dim_log.val();
            self.b_along_k.next = self.shape.block.val();
        }

        self.jobs.ready.next = !self.active.q.val()
            || (self.shape.has_convolution.val() && self.now.val().more_follow && self.emits.val());
        if self.jobs.ready.val() && self.jobs.valid.val() {
            self.active.d.next = true;
            self.job.d.next = self.jobs.data.val();
            self.i_left.d.next = self.jobs.data.val().i;
            self.j_left.d.next = self.jobs.data.val().j;
            self.k_left.d.next = self.jobs.data.val().k;
            self.is_first_i.d.next = true;
            self.a_at_k.d.next = self.jobs.data.val().a_row;
            self.b_at_k.d.next = self.jobs.data.val().b_row;
            self.c_at_j.d.next = self.jobs.data.val().c_row;
            self.c_first.d.next = self.jobs.data.val().c_row;
        } else if self.emits.val() {
            self.is_first_i.d.next = self.is_last_i.val();
            if !self.is_last_i.val() {
                self.i_left.d.next = self.i_left.q.val() - 1;
                self.job.d.next.a_row = self.now.val().a_row + self.a_along_i.val();
                self.job.d.next.c_row = self.now.val().c_row + self.c_along_i.val();
            } else if !self.is_last_j.val() {
                self.i_left.d.next = self.now.val().i;
                self.j_left.d.next = self.j_left.q.val() - 1;
                self.job.d.next.a_row = self.a_at_k.q.val();
                self.job.d.next.b_row = self.now.val().b_row + self.b_along_j.val();
                self.job.d.next.c_row = self.c_at_j.q.val() + self.shape.block.val();
                self.c_at_j.d.next = self.c_at_j.q.val() + self.shape.block.val();
            } else {
                self.active.d.next = !self.is_last_k.val();
                self.i_left.d.next = self.now.val().i;
                self.j_left.d.next = self.now.val().j;
                self.k_left.d.next = self.k_left.q.val() - 1;
                self.job.d.next.accumulate = true;
                self.job.d.next.has_bias_row = false;
                self.job.d.next.a_row = self.a_at_k.q.val() + self.a_along_k.val();
                self.a_at_k.d.next = self.a_at_k.q.val() + self.a_along_k.val();
                self.job.d.next.b_row = self.b_at_k.q.val() + self.b_along_k.val();
                self.b_at_k.d.next = self.b_at_k.q.val() + self.b_along_k.val();
                self.job.d.next.c_row = self.c_first.q.val();
                self.c_at_j.d.next = self.c_first.q.val();
            }
        }

        if self.rst.val() || self.operands_read.val() {
            self.held.d.next = false;
        } else if self.emits.val() && self.now.val().to_scratchpad {
            self.held.d.next = true;
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}
