//! Decides, cycle by cycle, what enters the array.

use rust_hdl::prelude::*;
use warpmesh_hdl::Layout;
use warpmesh_isa::Config;

use crate::control::{self, sections};
use crate::job::{Count, JobBits, Row, only_if};
use crate::memory::accumulator::write_latency;
use crate::record::narrowed;
use crate::shape::Shape;
use crate::stream::Sink;

/// One block's trip through the array: `beats` rows, of which the first `rows` are written from `row` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Pass {
    pub row: Row,
    pub step: Bits<16>,
    pub beats: Count,
    pub rows: Count,
    pub columns: Count,
    pub shift: Bits<5>,
    /// It starts by changing to the next block of weights.
    pub swaps: Bit,
    pub has_bias: Bit,
    pub accumulate: Bit,
    /// All rows of its column of blocks add to the sums that the first of them found.
    pub keeps_addend: Bit,
    pub ends_column: Bit,
    pub to_scratchpad: Bit,
    pub relu: Bit,
    pub output_stationary: Bit,
    pub continues: Bit,
    pub ends_job: Bit,
}

/// The bits of a [`Pass`] that can be set.
pub fn held_pass(config: &Config) -> Layout {
    let (JobBits { row, count, .. }, features) = (JobBits::new(config), config.features);
    let row = if features.compute_to_scratchpad { row } else { config.accumulator_rows().ilog2() as usize };
    let mut widths = vec![("row", row), ("step", row), ("beats", count), ("rows", count), ("columns", count)];
    widths.extend(["to_scratchpad", "relu"].map(|name| (name, only_if(features.compute_to_scratchpad))));
    widths.extend(["output_stationary", "continues", "shift"].map(|name| (name, only_if(features.output_stationary))));
    narrowed(&Layout::of::<Pass>(), &widths)
}

/// What to do with one row of results. It may go to neither memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Writeback {
    pub row: Row,
    pub columns: Count,
    /// Its place in the block.
    pub line: Count,
    pub shift: Bits<5>,
    pub accumulate: Bit,
    /// The next row adds to the same sums as this one.
    pub keeps_addend: Bit,
    pub to_accumulator: Bit,
    pub to_scratchpad: Bit,
    pub relu: Bit,
    pub output_stationary: Bit,
    pub ends_job: Bit,
}

/// Sends a row of A when its bias, its weights and the row it adds to are ready. Meanwhile it fills the array's shadow
/// weights, starting in the very cycle of a swap, so that even blocks of DIM rows follow each other with no bubble.
///
/// This is the last place at which a row can wait: `feeds` commits it to the array, which cannot stall.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Feeder {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub passes: Sink<Pass>,
    pub a_valid: Signal<In, Bit>,
    pub a_ready: Signal<Out, Bit>,
    pub b_valid: Signal<In, Bit>,
    pub b_ready: Signal<Out, Bit>,
    pub d_valid: Signal<In, Bit>,
    pub d_ready: Signal<Out, Bit>,
    /// A row enters the array.
    pub feeds: Signal<Out, Bit>,
    /// A row is due, whether or not its operands are here.
    pub is_due: Signal<Out, Bit>,
    pub writeback: Signal<Out, Writeback>,
    /// Its bias is a row of D.
    pub has_bias: Signal<Out, Bit>,
    /// Its bias is the row of sums that the last pass left.
    pub continues: Signal<Out, Bit>,
    pub swap: Signal<Out, Bit>,
    /// One-hot: the row of the array that takes this cycle's row of B.
    pub capture: Signal<Out, Bits<64>>,
    /// An output-stationary row has left the array.
    pub sums_returned: Signal<In, Bit>,
    /// A pass whose result goes to the scratchpad has had its last row.
    pub operands_read: Signal<Out, Bit>,
    shape: Shape,
    /// The length of `recent_row`. The underscore keeps a field out of the hardware.
    _recent: usize,
    active: DFF<Bit>,
    /// What is left of the pass.
    rest: DFF<Pass>,
    is_last: DFF<Bit>,
    line: DFF<Count>,
    shadow_rows: DFF<Count>,
    sums_in_flight: DFF<Count>,
    /// The accumulator rows sent in the last few cycles, whose writes the next row would overtake.
    recent_row: Vec<DFF<Row>>,
    recent_valid: Vec<DFF<Bit>>,
    /// The row that is due is one of them.
    is_too_soon: DFF<Bit>,
    pass: Signal<Local, Pass>,
    sum_row: Signal<Local, Row>,
    writes_sums: Signal<Local, Bit>,
    moves_on: Signal<Local, Bit>,
    ends_pass: Signal<Local, Bit>,
    this_is_too_soon: Signal<Local, Bit>,
    next_is_too_soon: Signal<Local, Bit>,
    next_row: Signal<Local, Row>,
    next_sum_row: Signal<Local, Row>,
    shadow_is_full: Signal<Local, Bit>,
    shadow_row: Signal<Local, Count>,
    sends_sums: Signal<Local, Bit>,
}

impl Feeder {
    pub fn new(config: &Config) -> Self {
        let recent = write_latency(config) - 2;
        Self {
            shape: Shape::new(config),
            _recent: recent,
            recent_row: vec![DFF::default(); recent],
            recent_valid: vec![DFF::default(); recent],
            ..Self::default()
        }
    }
}

sections!(Feeder: Rows, Bookkeeping);

/// Sends the rows of a pass.
impl control::Section<Rows> for Feeder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, rest, is_last, line, shadow_rows, sums_in_flight, is_too_soon);
        self.pass.next = self.rest.q.val();
        self.sum_row.next = self.pass.val().row & (self.shape.accumulator_rows.val() - 1);
        self.writes_sums.next = self.pass.val().rows.any() && !self.pass.val().to_scratchpad;
        self.shadow_is_full.next = (self.shadow_rows.q.val() & self.shape.dim.val()).any();
        self.continues.next = self.shape.has_output_stationary.val() && self.pass.val().continues;

        // The sums that a row continues were sent DIM output-stationary rows before it.
        self.feeds.next = self.active.q.val()
            && self.a_valid.val()
            && (self.d_valid.val() || !self.pass.val().has_bias)
            && (self.shadow_is_full.val() || !self.pass.val().swaps)
            && (self.sums_in_flight.q.val() < self.shape.dim.val() || !self.continues.val())
            && !(self.is_too_soon.q.val() && self.writes_sums.val() && self.pass.val().accumulate);
        self.has_bias.next = self.pass.val().has_bias;
        self.is_due.next = self.active.q.val();
        self.a_ready.next = self.feeds.val();
        self.d_ready.next = self.feeds.val() && self.pass.val().has_bias;
        self.swap.next = self.feeds.val() && self.pass.val().swaps;
        self.operands_read.next = self.feeds.val() && self.is_last.q.val() && self.pass.val().to_scratchpad;

        self.writeback.next.row = self.pass.val().row;
        self.writeback.next.columns = self.pass.val().columns;
        self.writeback.next.line = self.line.q.val();
        self.writeback.next.shift = self.pass.val().shift;
        self.writeback.next.accumulate = self.pass.val().accumulate;
        self.writeback.next.keeps_addend =
            self.pass.val().keeps_addend && !(self.pass.val().ends_column && self.pass.val().rows == 1);
        self.writeback.next.to_accumulator = self.writes_sums.val();
        self.writeback.next.to_scratchpad = self.pass.val().rows.any() && self.pass.val().to_scratchpad;
        self.writeback.next.relu = self.pass.val().relu;
        self.writeback.next.output_stationary =
            self.shape.has_output_stationary.val() && self.pass.val().output_stationary;
        self.writeback.next.ends_job = self.pass.val().ends_job && self.is_last.q.val();

        // `feeds` is known late in the cycle. So what would follow this row is worked out first, and `feeds` only
        // enables.
        self.moves_on.next = !self.active.q.val() || self.feeds.val();
        self.ends_pass.next = !self.active.q.val() || self.is_last.q.val();
        self.passes.ready.next = self.moves_on.val() && self.ends_pass.val();
        self.next_row.next = self.pass.val().row + bit_cast::<20, _>(self.pass.val().step);
        if self.ends_pass.val() {
            self.next_row.next = self.passes.data.val().row;
        }
        if self.moves_on.val() {
            if self.ends_pass.val() {
                self.active.d.next = self.passes.valid.val();
                self.rest.d.next = self.passes.data.val();
                self.is_last.d.next = self.passes.data.val().beats == 1;
                self.line.d.next = 0.into();
            } else {
                self.line.d.next = self.line.q.val() + 1;
                self.is_last.d.next = self.pass.val().beats == 2;
                self.rest.d.next.row = self.next_row.val();
                self.rest.d.next.swaps = false;
                self.rest.d.next.beats = (self.pass.val().beats - 1) & (self.shape.dim.val() - 1);
                if self.pass.val().rows.any() {
                    self.rest.d.next.rows = (self.pass.val().rows - 1) & (self.shape.dim.val() - 1);
                }
            }
        }
    }
}

/// Fills the shadow weights, and keeps track of the sums that are in flight.
impl control::Section<Bookkeeping> for Feeder {
    #[hdl_gen]
    fn update(&mut self) {
        self.b_ready.next = !self.shadow_is_full.val() || self.swap.val();
        self.shadow_row.next = self.shadow_rows.q.val() & (self.shape.dim.val() - 1);
        self.capture.next = 0.into();
        if self.b_valid.val() && self.b_ready.val() {
            self.capture.next = bits::<64>(1) << self.shadow_row.val();
            self.shadow_rows.d.next = self.shadow_row.val() + 1;
        } else if self.swap.val() {
            self.shadow_rows.d.next = 0.into();
        }

        self.sends_sums.next = self.feeds.val() && self.writeback.val().output_stationary;
        if !self.shape.has_output_stationary.val() {
            self.sums_in_flight.d.next = 0.into();
        } else if self.sends_sums.val() && !self.sums_returned.val() {
            self.sums_in_flight.d.next = self.sums_in_flight.q.val() + 1;
        } else if self.sums_returned.val() && !self.sends_sums.val() {
            self.sums_in_flight.d.next = self.sums_in_flight.q.val() - 1;
        }

        self.next_sum_row.next = self.next_row.val() & (self.shape.accumulator_rows.val() - 1);
        self.recent_row[0].d.next = self.sum_row.val();
        self.recent_valid[0].d.next = self.feeds.val() && self.writes_sums.val() && !self.rst.val();
        for age in 0..self._recent {
            self.recent_row[age].clock.next = self.clk.val();
            self.recent_valid[age].clock.next = self.clk.val();
        }
        for age in 0..(self._recent - 1) {
            self.recent_row[age + 1].d.next = self.recent_row[age].q.val();
            self.recent_valid[age + 1].d.next = self.recent_valid[age].q.val() && !self.rst.val();
        }
        self.this_is_too_soon.next = false;
        self.next_is_too_soon.next =
            self.active.q.val() && self.writes_sums.val() && self.sum_row.val() == self.next_sum_row.val();
        for age in 0..self._recent {
            if self.recent_valid[age].q.val() && self.recent_row[age].q.val() == self.sum_row.val() {
                self.this_is_too_soon.next = true;
            }
            if self.recent_valid[age].q.val() && self.recent_row[age].q.val() == self.next_sum_row.val() {
                self.next_is_too_soon.next = true;
            }
        }
        self.is_too_soon.d.next = self.this_is_too_soon.val();
        if self.moves_on.val() {
            self.is_too_soon.d.next = self.next_is_too_soon.val();
        }

        if self.rst.val() {
            self.active.d.next = false;
            self.shadow_rows.d.next = 0.into();
            self.sums_in_flight.d.next = 0.into();
        }
    }
}
