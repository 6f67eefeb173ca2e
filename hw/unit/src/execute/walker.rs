//! From a product to its blocks.

use rust_hdl::prelude::*;

use super::feeder::Pass;
use super::fetch::Fetch;
use crate::control::{self, sections};
use crate::counter::RoundCounter;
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
    i: RoundCounter,
    j: RoundCounter,
    k: RoundCounter,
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
    /// The next block is the first of a job.
    is_between_jobs: Signal<Local, Bit>,
    moves_on: Signal<Local, Bit>,
    // The rows in a line of blocks along each axis.
    i_rows: Signal<Local, Row>,
    j_rows: Signal<Local, Row>,
    k_rows: Signal<Local, Row>,
    // Each row of the next block is a base plus a step.
    a_base: Signal<Local, Row>,
    a_step: Signal<Local, Row>,
    b_base: Signal<Local, Row>,
    b_step: Signal<Local, Row>,
    c_base: Signal<Local, Row>,
    c_step: Signal<Local, Row>,
    next_a: Signal<Local, Row>,
    next_b: Signal<Local, Row>,
    next_c: Signal<Local, Row>,
}

sections!(BlockWalker: Outputs, Next, Advance);

/// Gives the present block's fetches and its pass.
impl control::Section<Outputs> for BlockWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, held, job, is_first_i, a_at_k, b_at_k, c_at_j, c_first);
        self.now.next = self.job.q.val();
        self.is_last_i.next = self.i.is_last.val();
        self.is_last_j.next = self.j.is_last.val();
        self.is_last_k.next = self.k.is_last.val();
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

/// Finds the rows of the next block, with one adder for each operand.
impl control::Section<Next> for BlockWalker {
    #[hdl_gen]
    fn update(&mut self) {
        self.i_rows.next = bit_cast::<20, _>(self.now.val().i) << self.shape.dim_log.val();
        self.j_rows.next = bit_cast::<20, _>(self.now.val().j) << self.shape.dim_log.val();
        self.k_rows.next = bit_cast::<20, _>(self.now.val().k) << self.shape.dim_log.val();
        self.is_between_jobs.next =
            !self.active.q.val() || (self.shape.has_convolution.val() && self.now.val().more_follow);

        self.a_base.next = self.a_at_k.q.val();
        self.b_base.next = self.now.val().b_row;
        self.a_step.next = self.shape.block.val();
        self.b_step.next = self.shape.block.val();
        if self.is_between_jobs.val() {
            self.a_base.next = 0.into();
            self.b_base.next = 0.into();
            self.c_base.next = 0.into();
            self.a_step.next = self.jobs.data.val().a_row;
            self.b_step.next = self.jobs.data.val().b_row;
            self.c_step.next = self.jobs.data.val().c_row;
        } else if !self.is_last_i.val() {
            self.a_base.next = self.now.val().a_row;
            if !self.now.val().a_by_column {
                self.a_step.next = self.k_rows.val();
            }
            self.b_step.next = 0.into();
            self.c_base.next = self.now.val().c_row;
            self.c_step.next = self.j_rows.val();
        } else if !self.is_last_j.val() {
            self.a_step.next = 0.into();
            if self.now.val().b_by_column {
                self.b_step.next = self.k_rows.val();
            }
            self.c_base.next = self.c_at_j.q.val();
            self.c_step.next = self.shape.block.val();
        } else {
            if self.now.val().a_by_column {
                self.a_step.next = self.i_rows.val();
            }
            self.b_base.next = self.b_at_k.q.val();
            if !self.now.val().b_by_column {
                self.b_step.next = self.j_rows.val();
            }
            self.c_base.next = 0.into();
            self.c_step.next = self.c_first.q.val();
        }
        self.next_a.next = self.a_base.val() + self.a_step.val();
        self.next_b.next = self.b_base.val() + self.b_step.val();
        self.next_c.next = self.c_base.val() + self.c_step.val();
    }
}

/// Moves on to it.
impl control::Section<Advance> for BlockWalker {
    #[hdl_gen]
    fn update(&mut self) {
        self.moves_on.next = !self.active.q.val() || self.emits.val();
        self.jobs.ready.next = self.is_between_jobs.val() && self.moves_on.val();
        self.i.clk.next = self.clk.val();
        self.j.clk.next = self.clk.val();
        self.k.clk.next = self.clk.val();
        self.i.starts.next = self.jobs.ready.val();
        self.j.starts.next = self.jobs.ready.val();
        self.k.starts.next = self.jobs.ready.val();
        self.i.rounds.next = self.jobs.data.val().i;
        self.j.rounds.next = self.jobs.data.val().j;
        self.k.rounds.next = self.jobs.data.val().k;
        self.i.steps.next = self.emits.val();
        self.j.steps.next = self.emits.val() && self.is_last_i.val();
        self.k.steps.next = self.emits.val() && self.is_last_i.val() && self.is_last_j.val();

        if self.jobs.ready.val() {
            self.active.d.next = self.jobs.valid.val();
            self.job.d.next = self.jobs.data.val();
            self.c_first.d.next = self.jobs.data.val().c_row;
        } else if self.k.steps.val() {
            self.active.d.next = !self.is_last_k.val();
            self.job.d.next.accumulate = true;
            self.job.d.next.has_bias_row = false;
        }
        if self.moves_on.val() {
            self.is_first_i.d.next = self.is_between_jobs.val() || self.is_last_i.val();
            self.job.d.next.a_row = self.next_a.val();
            self.job.d.next.b_row = self.next_b.val();
            self.job.d.next.c_row = self.next_c.val();
        }
        if self.jobs.ready.val() || self.j.steps.val() {
            self.c_at_j.d.next = self.next_c.val();
        }
        if self.jobs.ready.val() || self.k.steps.val() {
            self.a_at_k.d.next = self.next_a.val();
            self.b_at_k.d.next = self.next_b.val();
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
