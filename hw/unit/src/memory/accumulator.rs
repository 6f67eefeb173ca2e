//! The accumulator: a memory that adds on write.

use warpmesh_hdl::{Bundle, Module, Net, Ports, ports};
use warpmesh_isa::Config;

use super::banked::{Banking, banked};
use super::layout::BankLayout;
use super::{ReadPort, Side, WritePort};
use crate::arith::row_adder;
use crate::shape::Widths;

ports! {
    /// The ports of the [`accumulator`].
    pub struct Accumulator {
        read_store: ReadPort, write_execute: WritePort, write_load: WritePort, execute_adds, keeps_addend, load_adds,
        sum: Bundle,
    }
}

ports! {
    struct Banks { old: ReadPort, read_store: ReadPort, new: WritePort, direct: WritePort }
}

/// Cycles from taking a write until a later one may read its row: the read, a register, the adder and the write.
pub fn write_latency(config: &Config) -> usize {
    3 + row_adder(config).latency
}

/// Two banks behind one pipeline that reads a row, adds to it and writes it back, a row a cycle.
///
/// - `write_execute` is always ready. Its user keeps writes that add [`write_latency`] cycles behind the last write to
///   their row. After a write with `keeps_addend`, the next reads nothing, and adds to the same sums as that one did.
/// - `write_load` waits for its row itself. If it adds, it takes a cycle that the array leaves free, with no addend
///   kept; if not, it goes straight to a bank, so that a bias can be loaded under a running product.
/// - `read_store` reads the bank that the pipeline is not reading.
///
/// `sum` shows each write as it leaves the pipeline. Each write port has an input `NAME_adds`. The bank is the parity
/// of a row's place in its block and of the block's number, so the array, which walks down blocks, and the DMA engines,
/// which walk across them, both alternate.
///
/// Cost: block RAM, and DIM adders.
#[docs_const]
pub fn accumulator(config: &Config) -> Module {
    let mut m = Module::new("accumulator").documented(ACCUMULATOR_DOCS);
    let Widths { dim, sum, sums, accumulator_address: address, .. } = Widths::new(config);
    let shape = Banking {
        address,
        data: sums,
        granule: sum,
        layout: BankLayout::accumulator(config),
        readers: &[("old", sums), ("read_store", sums)],
        writers: &[("new", sums), ("direct", sums)],
    };
    let banks = Banks::from(m.instance("banks", banked("accumulator_banks", &shape)));
    m.expose("read_store", &banks.read_store);
    let execute = Side::Memory.write_port(&mut m, "write_execute", address, dim, sums);
    let load = Side::Memory.write_port(&mut m, "write_load", address, dim, sums);
    let (execute_adds, load_adds) = (m.input("execute_adds", 1), m.input("load_adds", 1));

    let keeps_addend = m.input("keeps_addend", 1);
    let is_kept = m.state_reset("is_kept", 1);
    m.update(&is_kept, &execute.valid, keeps_addend);
    let is_free = m.wire("is_free", !&execute.valid & !&is_kept);

    let load_is_clear = m.declare("load_is_clear", 1);
    let load_goes = m.wire("load_goes", &load.valid & &load_is_clear);
    let valid = m.wire("valid", &execute.valid | (&load_goes & &load_adds & &is_free));
    let adds = m.wire("adds", !&execute.valid | &execute_adds);
    let [row, strobe, term] = ["address", "strobe", "data"]
        .map(|part| m.wire(part, execute.valid.mux(&execute.bundle()[part], &load.bundle()[part])));
    m.drive(&execute.ready, Net::flag(true));
    m.drive(&load.ready, &load_is_clear & load_adds.mux(is_free, &banks.direct.ready));
    let direct = &load_goes & !&load_adds;
    banks.direct.offer(&mut m, direct, &load.address, &load.strobe, &load.data);

    // A write that replaces adds -0, which changes no sum, not even +0.
    let nothing = Net::literal(if config.element.is_float() { (-0f32).to_bits().into() } else { 0 }, sum).repeat(dim);
    // A load that is not clear yet reads all the same, so that the other reader's `ready` need not wait to learn that.
    m.drive(&banks.old.valid, !&is_kept & execute.valid.mux(&execute_adds, &load.valid & &load_adds));
    m.drive(&banks.old.address, &row);
    let was_read = m.reg("was_read", adds);
    let was_kept = m.reg("was_kept", is_kept);
    let old = m.reg_when("old", !was_kept, was_read.mux(&banks.old.data, nothing));
    let term = m.delay("term", term, 2);
    let adder = m.instance("adder", row_adder(config).module);
    m.drive(&adder["a"], old);
    m.drive(&adder["b"], term);

    let (mut valid, mut row, mut clash) = (valid, row, Net::flag(false));
    let stages = write_latency(config) - 1;
    for stage in 1..=stages {
        valid = m.reg_reset(&format!("valid_{stage}"), valid);
        row = m.reg(&format!("row_{stage}"), row);
        clash = clash | (&valid & row.equals(&load.address));
    }
    m.drive(&load_is_clear, !clash);
    let strobe = m.delay("strobe", strobe, stages);
    banks.new.offer(&mut m, valid, &row, &strobe, &adder["y"]);
    for part in ["valid", "address", "strobe", "data"] {
        m.output(&format!("sum_{part}"), &banks.new.bundle()[part]);
    }
    m
}
