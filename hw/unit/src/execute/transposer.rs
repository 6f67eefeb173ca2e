//! Transposes blocks as they stream by.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use crate::control::Wired;
use crate::job::Count;
use crate::shape::{Shape, Widths};
use crate::stream::{sink, source};

/// Counts *passes* of DIM shifts. A pass shifts the last block out, the next one in, or both.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
struct TransposeControl {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub line_valid: Signal<In, Bit>,
    pub line_ready: Signal<Out, Bit>,
    pub transposed: Signal<In, Bit>,
    pub row_valid: Signal<Out, Bit>,
    pub row_ready: Signal<In, Bit>,
    pub shifts: Signal<Out, Bit>,
    pub is_sideways: Signal<Out, Bit>,
    pub is_draining: Signal<Out, Bit>,
    shape: Shape,
    shifted: DFF<Count>,
    /// `shifted` is not 0.
    in_pass: DFF<Bit>,
    filling: DFF<Bit>,
    draining: DFF<Bit>,
    sideways: DFF<Bit>,
    fills: Signal<Local, Bit>,
}

impl Logic for TransposeControl {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, shifted, in_pass, filling, draining, sideways);
        self.is_sideways.next = self.sideways.q.val();
        self.is_draining.next = self.draining.q.val();
        self.fills.next = self.filling.q.val();
        if !self.in_pass.q.val() {
            self.fills.next = self.line_valid.val() && self.transposed.val();
        }

        if self.draining.q.val() {
            self.row_valid.next = !self.fills.val() || self.line_valid.val();
            self.line_ready.next = self.fills.val() && self.row_ready.val();
            self.shifts.next = self.row_ready.val() && (!self.fills.val() || self.line_valid.val());
        } else {
            self.row_valid.next = !self.fills.val() && self.line_valid.val();
            self.line_ready.next = self.fills.val() || self.row_ready.val();
            self.shifts.next = self.fills.val() && self.line_valid.val();
        }

        if self.shifts.val() {
            self.filling.d.next = self.fills.val();
            self.shifted.d.next = (self.shifted.q.val() + 1) & (self.shape.dim.val() - 1);
            self.in_pass.d.next = true;
            if self.shifted.q.val() == self.shape.dim.val() - 1 {
                self.in_pass.d.next = false;
                self.draining.d.next = self.fills.val();
                self.sideways.d.next = !self.sideways.q.val();
            }
        }
        if self.rst.val() {
            self.shifted.d.next = 0.into();
            self.in_pass.d.next = false;
            self.draining.d.next = false;
            self.sideways.d.next = false;
        }
    }
}

/// A square of registers that shifts upwards for one block and sideways for the next, so that each block leaves by
/// columns while its successor enters. It takes a line a cycle and delays a block by DIM cycles.
///
/// `lines` marked `transposed` come DIM at a time. Others pass straight to `rows`, in their turn. A stall on
/// either side holds the whole square.
///
/// Cost: DIM × DIM element registers, each behind a two-way multiplexer.
#[docs_const]
pub fn transposer(config: &Config) -> Module {
    let mut m = Module::new("transposer").documented(TRANSPOSER_DOCS);
    let Widths { dim, element, row: width, .. } = Widths::new(config);
    let (lines, rows) = (sink(&mut m, "lines", width), source(&mut m, "rows", width));
    let transposed = m.input("transposed", 1);
    let sequencer = TransposeControl::new(config).instance(&mut m, "control");
    m.drive(&sequencer.transposed, transposed);
    m.drive(&sequencer.line_valid, &lines.valid);
    m.drive(&lines.ready, &sequencer.line_ready);
    m.drive(&rows.valid, &sequencer.row_valid);
    m.drive(&sequencer.row_ready, &rows.ready);

    let square: Vec<Net> = (0..dim).map(|r| m.declare(&format!("square_{r}"), width)).collect();
    for (r, entering) in lines.data.lanes(element).iter().enumerate() {
        let from_right = Net::concat([entering, &square[r].bits(width - 1, element)]);
        let from_below = square.get(r + 1).unwrap_or(&lines.data);
        m.update(&square[r], &sequencer.shifts, sequencer.is_sideways.mux(from_right, from_below));
    }
    let left_column = Net::from_lanes(square.iter().map(|row| row.resize(element)));
    let leaving = sequencer.is_sideways.mux(left_column, &square[0]);
    m.drive(&rows.data, sequencer.is_draining.mux(leaving, &lines.data));
    m
}
