//! How many rows the three tiles of a LOOP_WS take.

use rust_hdl::prelude::*;

use super::arithmetic::SerialMultiplier;
use super::loop_slots::Slot;
use crate::job::Row;
use crate::shape::Shape;

/// Rows of each tile. A tile that fits in neither memory has some number that is too large for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct TileRows {
    pub a: Row,
    pub b: Row,
    pub c: Row,
}

/// Multiplies out the bounds of the next loop, a bit a cycle, whenever they change. That runs under the commands which
/// follow the bounds, and a loop with the bounds of the last needs no time at all. `rows` is right from the cycle after
/// `is_busy` is clear.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct LoopSizer {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub slot_values: Signal<In, Slot>,
    pub rows: Signal<Out, TileRows>,
    pub is_busy: Signal<Out, Bit>,
    shape: Shape,
    multiplier: [SerialMultiplier; 3],
    i: DFF<Bits<16>>,
    j: DFF<Bits<16>>,
    k: DFF<Bits<16>>,
    /// The bit of J and K that is due, or 0.
    weight: DFF<Row>,
    starts: Signal<Local, Bit>,
}

impl Logic for LoopSizer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, i, j, k, weight);
        self.i.d.next = self.slot_values.val().i;
        self.j.d.next = self.slot_values.val().j;
        self.k.d.next = self.slot_values.val().k;
        self.starts.next = self.rst.val()
            || self.slot_values.val().i != self.i.q.val()
            || self.slot_values.val().j != self.j.q.val()
            || self.slot_values.val().k != self.k.q.val();
        self.weight.d.next = (self.weight.q.val() >> 1) & (self.shape.most_blocks.val() - 1);
        if self.starts.val() {
            self.weight.d.next = self.shape.most_blocks.val();
        }
        self.is_busy.next = self.starts.val() || (self.weight.q.val() >> 1).any();

        self.multiplier[0].x.next = self.i.q.val();
        self.multiplier[1].x.next = self.j.q.val();
        self.multiplier[2].x.next = self.i.q.val();
        self.multiplier[0].digit.next = (bit_cast::<20, _>(self.k.q.val()) & self.weight.q.val()).any();
        self.multiplier[1].digit.next = (bit_cast::<20, _>(self.k.q.val()) & self.weight.q.val()).any();
        self.multiplier[2].digit.next = (bit_cast::<20, _>(self.j.q.val()) & self.weight.q.val()).any();
        for n in 0..3 {
            self.multiplier[n].clk.next = self.clk.val();
            self.multiplier[n].limit.next = self.shape.most_blocks.val();
            self.multiplier[n].clears.next = self.starts.val();
            self.multiplier[n].steps.next = self.weight.q.val().any();
        }
        self.rows.next.a = self.multiplier[0].product.val() << self.shape.dim_log.val();
        self.rows.next.b = self.multiplier[1].product.val() << self.shape.dim_log.val();
        self.rows.next.c = self.multiplier[2].product.val() << self.shape.dim_log.val();
    }
}
