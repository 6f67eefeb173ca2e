//! The scratchpad, which is also the cores' shared memory.

use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Module, Net, ports};
use warpmesh_isa::Config;
use warpmesh_isa::map::SHARED_LINE_BYTES;

use super::banked::{Banking, banked};
use super::layout::BankLayout;
use super::{ReadPort, Side, WritePort};
use crate::shape::Widths;

const LINE_BYTES: usize = SHARED_LINE_BYTES as usize;

ports! {
    /// The cores' port.
    struct Shared { valid, ready, line, strobe, wdata, rvalid, rdata }
}

/// Read ports of one row, highest priority first: the array's three operands, then the store engine.
pub const READERS: [&str; 4] = ["read_d", "read_a", "read_b", "read_store"];

/// How many of the [`writers`] are DMA engines.
const DMA_WRITERS: usize = 2;

/// Write ports of one row. The array, if it has one, cannot wait, so it comes first.
pub fn writers(config: &Config) -> &'static [&'static str] {
    &["write_execute", "write_load", "write_store"][usize::from(!config.features.compute_to_scratchpad)..]
}

/// Four banks, interleaved word by word, where a word is a row or what the cores' port moves in a cycle, whichever is
/// larger. Two streams of rows that meet in a bank fall out of step and then never meet again. While `a_can_wait`, A
/// gives way to B: with blocks of few rows, it is B that must be read in every cycle.
///
/// The cores' port, `shared`, has the lowest priority, but that a line in slices is written ahead of the DMA engines,
/// which could hold up each slice in turn. Its answer to a read comes three cycles after it is taken, or later.
///
/// Cost: block RAM with byte enables, and for each bank a multiplexer over the readers and one over the writers.
#[docs_const]
pub fn scratchpad(config: &Config) -> Module {
    let mut m = Module::new("scratchpad").documented(SCRATCHPAD_DOCS);
    let widths = Widths::new(config);
    let [word, slice] = [config.bank_word_bytes(), config.smem_slice_bytes()].map(|bytes| 8 * bytes as usize);
    let writers = writers(config);
    let ports = |rows: &[&'static str], cores, place| {
        let mut ports = Vec::from_iter(rows.iter().map(|&name| (name, widths.row)));
        ports.insert(place, (cores, slice));
        ports
    };
    let dma_writers_behind = if config.slices.smem_slices > 1 { DMA_WRITERS } else { 0 };
    let shape = Banking {
        address: (config.scratchpad_bytes() as usize / (word / 8)).ilog2() as usize,
        data: word,
        granule: 8,
        layout: BankLayout::scratchpad(config),
        readers: &ports(&READERS, "read_cores", READERS.len()),
        writers: &ports(writers, "write_cores", writers.len() - dma_writers_behind),
    };
    let banks = m.instance("banks", banked("scratchpad_banks", &shape));

    let [_, a, b, _] = READERS.map(|name| {
        let port = Side::Memory.read_port(&mut m, name, widths.scratchpad_address, widths.row);
        let bank: ReadPort = banks.get(name);
        m.drive(&bank.address, &port.address);
        m.drive(&port.data, &bank.data);
        if name != "read_a" {
            m.drive(&bank.valid, &port.valid);
            m.drive(&port.ready, &bank.ready);
        }
        port
    });
    let bank_of = |port: &ReadPort| port.address.slice((word / widths.row).ilog2() as usize, shape.layout.bank_bits);
    let a_can_wait = m.input("a_can_wait", 1);
    let a_gives_way = m.wire("a_gives_way", a_can_wait & &b.valid & bank_of(&a).equals(bank_of(&b)));
    m.drive(&banks["read_a_valid"], &a.valid & !&a_gives_way);
    m.drive(&a.ready, &banks["read_a_ready"] & !a_gives_way);

    for name in writers {
        let port = Side::Memory.write_port(&mut m, name, widths.scratchpad_address, widths.dim, widths.row);
        let bytes = Net::from_lanes(port.strobe.lanes(1).iter().map(|element| element.repeat(widths.element / 8)));
        let bank: WritePort = banks.get(name);
        bank.offer(&mut m, port.valid, &port.address, &bytes, &port.data);
        m.drive(&port.ready, bank.ready);
    }
    cores_port(&mut m, config, &banks.get("read_cores"), &banks.get("write_cores"));
    m
}

/// Adds `shared`, which moves a line a cycle, or a slice of one, while the banks serve it, and `serves_cores`, which
/// says that they do.
fn cores_port(m: &mut Module, config: &Config, read: &ReadPort, write: &WritePort) {
    let line = (config.scratchpad_bytes() as usize / LINE_BYTES).ilog2() as usize;
    let request = [("valid", In, 1), ("ready", Out, 1), ("line", In, line), ("strobe", In, LINE_BYTES)];
    let data = [("wdata", In, 8 * LINE_BYTES), ("rvalid", Out, 1), ("rdata", Out, 8 * LINE_BYTES)];
    let port = Shared::from(m.port_group("shared", &[&request[..], &data].concat()));
    let fires = &port.valid & &port.ready;

    // The request waits in a register, so that the banks' arbitration owes nothing to the unit's inputs.
    let waiting = m.state_reset("cores_waiting", 1);
    let [line, strobe, data] =
        [("cores_line", &port.line), ("cores_strobe", &port.strobe), ("cores_wdata", &port.wdata)]
            .map(|(name, value)| m.reg_when(name, &fires, value));
    let writes = m.reg_when("cores_write", fires, port.strobe.any());
    let is_served = m.wire("cores_served", &waiting & writes.mux(&write.ready, &read.ready));
    m.output("serves_cores", &is_served);

    let count = config.slices.smem_slices as usize;
    let slice = (count > 1).then(|| m.state_reset("cores_slice", count.ilog2() as usize));
    let ends_line = slice.iter().fold(is_served.clone(), |is_served, it| is_served & it.all());
    m.drive(&port.ready, !&waiting | &ends_line);
    m.update(&waiting, &port.ready, &port.valid);
    let address = Net::concat([&line].into_iter().chain(&slice));
    let part = |whole: Net| slice.as_ref().map_or(whole.clone(), |it| it.select(&whole.lanes(whole.width() / count)));
    write.offer(m, &waiting & &writes, &address, &part(strobe), &part(data));
    m.drive(&read.valid, &waiting & !&writes);
    m.drive(&read.address, address);
    if let Some(slice) = &slice {
        m.update(slice, &is_served, slice + Net::literal(1, slice.width()));
    }

    // Slices come in at the top, and move down.
    let answered = m.reg_reset("cores_answered", is_served & !&writes);
    let held = m.state_reset("cores_answer", 8 * LINE_BYTES);
    let earlier = held.lanes(read.data.width()).into_iter().skip(1);
    m.update(&held, answered, Net::from_lanes(earlier.chain([read.data.clone()])));
    let valid = m.delay_reset("cores_answer_valid", ends_line & !writes, 2);
    m.drive(&port.rvalid, valid);
    m.drive(&port.rdata, held);
}
