//! Transposes blocks as they stream by.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use crate::control::Wired;
use crate::job::Count;
use crate::permute::swizzle;
use crate::shape::{Shape, Widths};
use crate::stream::{sink, source};

/// Keeps the places of a ring of two blocks, one of which fills while the other drains.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
struct TransposeControl {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub line_valid: Signal<In, Bit>,
    pub line_ready: Signal<Out, Bit>,
    pub transposed: Signal<In, Bit>,
    pub row_valid: Signal<Out, Bit>,
    pub row_ready: Signal<In, Bit>,
    pub fills: Signal<Out, Bit>,
    /// The line that comes next, and the column that leaves next. The bit above those names the block.
    pub line: Signal<Out, Count>,
    pub column: Signal<Out, Count>,
    pub is_draining: Signal<Out, Bit>,
    shape: Shape,
    filled: DFF<Count>,
    drained: DFF<Count>,
    /// At least one block is whole, or both are.
    has_block: DFF<Bit>,
    is_full: DFF<Bit>,
    drains: Signal<Local, Bit>,
    gains_block: Signal<Local, Bit>,
    loses_block: Signal<Local, Bit>,
}

impl Logic for TransposeControl {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, filled, drained, has_block, is_full);
        self.line.next = self.filled.q.val();
        self.column.next = self.drained.q.val();
        self.is_draining.next = self.has_block.q.val();
        self.fills.next = self.line_valid.val() && self.transposed.val() && !self.is_full.q.val();
        self.drains.next = self.has_block.q.val() && self.row_ready.val();
        self.row_valid.next = self.has_block.q.val() || (self.line_valid.val() && !self.transposed.val());
        self.line_ready.next =
            self.fills.val() || (!self.transposed.val() && !self.has_block.q.val() && self.row_ready.val());

        if self.fills.val() {
            self.filled.d.next = self.filled.q.val() + 1;
        }
        if self.drains.val() {
            self.drained.d.next = self.drained.q.val() + 1;
        }
        self.gains_block.next = self.fills.val() && !(!self.filled.q.val() & (self.shape.dim.val() - 1)).any();
        self.loses_block.next = self.drains.val() && !(!self.drained.q.val() & (self.shape.dim.val() - 1)).any();
        if self.gains_block.val() != self.loses_block.val() {
            self.has_block.d.next = self.gains_block.val() || self.is_full.q.val();
            self.is_full.d.next = self.gains_block.val() && self.has_block.q.val();
        }
        if self.rst.val() {
            self.filled.d.next = 0.into();
            self.drained.d.next = 0.into();
            self.has_block.d.next = false;
            self.is_full.d.next = false;
        }
    }
}

/// DIM small RAMs, of which number `r ^ c` holds element `c` of line `r`. So each line and each column of a block has
/// one element in every RAM. It takes a line a cycle and delays a block by DIM cycles.
///
/// `lines` marked `transposed` come DIM at a time. Others pass straight to `rows`, in their turn.
///
/// Cost: LUT RAM as wide as a row, between two networks of log2(DIM) multiplexers for each bit.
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

    let bits = dim.ilog2() as usize;
    let entering = swizzle(&mut m, "entering", &lines.data, &sequencer.line.resize(bits));
    let keep = |(lane, value): (usize, Net)| {
        let ram = m.memory(&format!("lane_{lane}"), element, bits + 1);
        m.write(&ram, &sequencer.fills, sequencer.line.resize(bits + 1), &value);
        ram.read(sequencer.column.resize(bits + 1) ^ Net::literal(lane as u128, bits + 1))
    };
    let column = Net::from_lanes(entering.lanes(element).into_iter().enumerate().map(keep));
    let column = m.wire("column", column);
    let leaving = swizzle(&mut m, "leaving", &column, &sequencer.column.resize(bits));
    m.drive(&rows.data, sequencer.is_draining.mux(leaving, &lines.data));
    m
}
