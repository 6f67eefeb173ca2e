//! Reads one operand's blocks from the scratchpad.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, Module, Net, ports};
use warpmesh_isa::Config;

use super::transposer::transposer;
use crate::control::Wired;
use crate::job::{Count, JobBits, Row};
use crate::memory::{ReadPort, Side, first_elements, masked};
use crate::queue::{CreditFifo, credit_fifo};
use crate::record::narrowed;
use crate::shape::Widths;
use crate::stream::{Sink, Stream, source};

/// One block as it is stored: `lines` rows of `columns` elements, padded with zeros to `beats` rows of DIM.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Fetch {
    pub row: Row,
    pub step: Bits<16>,
    pub lines: Count,
    pub columns: Count,
    pub beats: Count,
    pub transposed: Bit,
}

/// The bits of a [`Fetch`] that can be set.
pub fn held_fetch(config: &Config) -> Layout {
    let (count, row) = (JobBits::new(config).count, Widths::new(config).scratchpad_address);
    let widths = [("row", row), ("step", row), ("lines", count), ("columns", count), ("beats", count)];
    narrowed(&Layout::of::<Fetch>(), &widths)
}

/// Asks for a row in every cycle where there is `room` for it, with no gap between blocks. Padding reads nothing.
#[derive(Default, Documented, LogicBlock, Wired)]
struct Fetcher {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub fetches: Sink<Fetch>,
    pub room: Signal<In, Bit>,
    pub read_valid: Signal<Out, Bit>,
    pub read_ready: Signal<In, Bit>,
    pub read_row: Signal<Out, Row>,
    /// A row is on its way, of which this many elements count.
    pub issues: Signal<Out, Bit>,
    pub columns: Signal<Out, Count>,
    pub transposed: Signal<Out, Bit>,
    active: DFF<Bit>,
    /// Its `row` is the present one.
    block: DFF<Fetch>,
    /// The number of the next row. The first is 1.
    following: DFF<Count>,
    is_padding: DFF<Bit>,
    is_last: DFF<Bit>,
    moves_on: Signal<Local, Bit>,
    ends_block: Signal<Local, Bit>,
}

impl Logic for Fetcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, block, following, is_padding, is_last);
        self.read_valid.next = self.active.q.val() && self.room.val() && !self.is_padding.q.val();
        self.read_row.next = self.block.q.val().row;
        self.issues.next = self.active.q.val() && self.room.val() && (self.is_padding.q.val() || self.read_ready.val());
        self.transposed.next = self.block.q.val().transposed;
        self.columns.next = self.block.q.val().columns;
        if self.is_padding.q.val() {
            self.columns.next = 0.into();
        }

        self.moves_on.next = !self.active.q.val() || self.issues.val();
        self.ends_block.next = !self.active.q.val() || self.is_last.q.val();
        self.fetches.ready.next = self.moves_on.val() && self.ends_block.val();
        if self.moves_on.val() {
            if self.ends_block.val() {
                self.active.d.next = self.fetches.valid.val();
                self.block.d.next = self.fetches.data.val();
                self.following.d.next = 2.into();
                self.is_padding.d.next = !self.fetches.data.val().lines.any();
                self.is_last.d.next = self.fetches.data.val().beats == 1;
            } else {
                self.block.d.next.row = self.block.q.val().row + bit_cast::<20, _>(self.block.q.val().step);
                self.following.d.next = self.following.q.val() + 1;
                self.is_padding.d.next = self.following.q.val() > self.block.q.val().lines;
                self.is_last.d.next = self.following.q.val() == self.block.q.val().beats;
            }
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}

ports! {
    /// The ports of an [`operand`].
    pub struct Operand { fetches: Stream, read: ReadPort, is_ahead, rows: Stream }
}

/// Takes `fetches`, reads through the port `read`, and gives `rows`, one a cycle, transposed where asked.
///
/// If its bank is free, the first row is offered four cycles after its fetch is taken, or DIM more if it is transposed.
/// While `rows` is stalled a FIFO fills, and then reading stops. `is_ahead` says that so many rows have been read that
/// a cycle without a read leaves no gap in `rows`.
#[docs_const]
pub fn operand(config: &Config, transposes: bool) -> Module {
    let mut m = Module::new(if transposes { "transposing_operand" } else { "operand" }).documented(OPERAND_DOCS);
    let widths = Widths::new(config);
    let fetcher = Fetcher::default().instance(&mut m, "fetcher");
    m.expose("fetches", &fetcher.fetches);
    let read = Side::User.read_port(&mut m, "read", widths.scratchpad_address, widths.row);
    m.drive(&read.valid, &fetcher.read_valid);
    m.drive(&read.address, fetcher.read_row.resize(widths.scratchpad_address));
    m.drive(&fetcher.read_ready, &read.ready);

    let line = Layout::record([("row", widths.row.into()), ("strobe", widths.dim.into()), ("transposed", 1.into())]);
    let queue = CreditFifo::from(m.instance("fetched", credit_fifo("operand_credit_fifo", line, 1)));
    let arrives = m.reg_reset("arrives", &fetcher.issues);
    let strobe = m.reg("strobe", first_elements(&fetcher.columns, widths.dim));
    let transposed = m.reg("transposed", &fetcher.transposed);
    m.drive(&fetcher.room, &queue.has_credit);
    m.output("is_ahead", &queue.is_half_taken);
    m.drive(&queue.reserve, &fetcher.issues);
    m.drive(&queue.push_valid, arrives);
    m.drive(&queue.push_data, Net::record([("row", read.data), ("strobe", strobe), ("transposed", transposed)]));

    let lines = if transposes {
        let transposer = m.instance("transposer", transposer(config));
        m.drive(&transposer["transposed"], queue.pop.data.field("transposed"));
        m.expose("rows", &transposer.group("rows"));
        transposer.get("lines")
    } else {
        source(&mut m, "rows", widths.row)
    };
    m.drive(&lines.valid, &queue.pop.valid);
    m.drive(&lines.data, masked(&queue.pop.data.field("row"), &queue.pop.data.field("strobe")));
    m.drive(&queue.pop.ready, &lines.ready);
    m
}
