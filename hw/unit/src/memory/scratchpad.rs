//! The scratchpad, which is also the cores' shared memory.

use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Bundle, Module, Net};
use warpmesh_isa::Config;
use warpmesh_isa::map::SHARED_LINE_BYTES;

use super::Side;
use super::banked::{Banking, banked};
use crate::shape::Widths;
use crate::stream::moves;

const LINE_BYTES: usize = SHARED_LINE_BYTES as usize;

/// Read ports of one row, highest priority first: the array's three operands, then the store engine.
pub const READERS: [&str; 4] = ["read_d", "read_a", "read_b", "read_store"];

/// Write ports of one row. The array, if it has one, cannot wait, so it comes first.
pub fn writers(config: &Config) -> &'static [&'static str] {
    &["write_execute", "write_load", "write_store"][usize::from(!config.features.compute_to_scratchpad)..]
}

/// Four banks, interleaved word by word, where a word is a row or one line of the cores' port, whichever is larger.
/// Two streams of rows that meet in a bank fall out of step and then never meet again.
///
/// The cores' port, `shared`, has the lowest priority. Its answer to a read comes three cycles after it is taken, or
/// later.
pub fn scratchpad(config: &Config) -> Module {
    let mut m = Module::new("scratchpad");
    let widths = Widths::new(config);
    let word = widths.row.max(8 * LINE_BYTES);
    let writers = writers(config);
    let shape = Banking {
        address: (config.scratchpad_bytes() as usize / (word / 8)).ilog2() as usize,
        data: word,
        strobe: word / 8,
        bank_bits: Config::SCRATCHPAD_BANKS.ilog2() as usize,
        fold: None,
        readers: &[&READERS[..], &["read_cores"]].concat(),
        writers: &[writers, &["write_cores"]].concat(),
    };
    let banks = m.instance("banks", banked("scratchpad_banks", &shape));

    for name in READERS {
        let port = Side::Memory.read_port(&mut m, name, widths.scratchpad_address, widths.row);
        let data = read_part(&mut m, name, &banks.group(name), &port["valid"], &port["address"]);
        m.drive(&port["ready"], &banks.group(name)["ready"]);
        m.drive(&port["data"], data);
    }
    for name in writers {
        let port = Side::Memory.write_port(&mut m, name, widths.scratchpad_address, widths.dim, widths.row);
        let bytes = Net::from_lanes(port["strobe"].lanes(1).iter().map(|element| element.repeat(widths.element / 8)));
        write_part(&mut m, &banks.group(name), &port["valid"], &port["address"], &bytes, &port["data"]);
        m.drive(&port["ready"], &banks.group(name)["ready"]);
    }
    cores_port(&mut m, config, &banks.group("read_cores"), &banks.group("write_cores"));
    m
}

fn cores_port(m: &mut Module, config: &Config, read: &Bundle, write: &Bundle) {
    let line = (config.scratchpad_bytes() as usize / LINE_BYTES).ilog2() as usize;
    let request = [("valid", In, 1), ("ready", Out, 1), ("line", In, line), ("strobe", In, LINE_BYTES)];
    let data = [("wdata", In, 8 * LINE_BYTES), ("rvalid", Out, 1), ("rdata", Out, 8 * LINE_BYTES)];
    let port = m.port_group("shared", &[&request[..], &data].concat());

    // The request waits in a register, so that the banks' arbitration owes nothing to the unit's inputs.
    let waiting = m.state_reset("cores_waiting", 1);
    let [line, strobe, data] =
        ["line", "strobe", "wdata"].map(|it| m.reg_when(&format!("cores_{it}"), moves(&port), &port[it]));
    let writes = m.reg_when("cores_write", moves(&port), port["strobe"].any());
    m.drive(&port["ready"], !&waiting | writes.mux(&write["ready"], &read["ready"]));
    m.update(&waiting, &port["ready"], &port["valid"]);

    write_part(m, write, &(&waiting & &writes), &line, &strobe, &data);
    let answer = read_part(m, "cores", read, &(&waiting & !&writes), &line);
    m.output("serves_cores", moves(read) | moves(write));
    let answered = m.reg_reset("cores_answered", moves(read));
    let held = m.state_reset("cores_answer", 8 * LINE_BYTES);
    m.update(&held, &answered, answer);
    let valid = m.reg_reset("cores_answer_valid", answered);
    m.drive(&port["rvalid"], valid);
    m.drive(&port["rdata"], held);
}

/// Reads the part of a word that `address` names, which has as many more bits than a word's address as it takes.
fn read_part(m: &mut Module, name: &str, bank: &Bundle, valid: &Net, address: &Net) -> Net {
    let part_bits = address.width() - bank["address"].width();
    m.drive(&bank["valid"], valid);
    m.drive(&bank["address"], address.bits(address.width() - 1, part_bits));
    if part_bits == 0 {
        return bank["data"].clone();
    }
    let part = m.reg(&format!("{name}_part"), address.slice(0, part_bits));
    part.select(&bank["data"].lanes(bank["data"].width() >> part_bits))
}

fn write_part(m: &mut Module, bank: &Bundle, valid: &Net, address: &Net, bytes: &Net, data: &Net) {
    let part_bits = address.width() - bank["address"].width();
    m.drive(&bank["valid"], valid);
    m.drive(&bank["address"], address.bits(address.width() - 1, part_bits));
    m.drive(&bank["data"], data.repeat(1 << part_bits));
    if part_bits == 0 {
        return m.drive(&bank["strobe"], bytes);
    }
    let first_byte = address.slice(0, part_bits).shifted_up(bytes.width().ilog2() as usize);
    m.drive(&bank["strobe"], bytes.resize(bank["strobe"].width()) << first_byte);
}
