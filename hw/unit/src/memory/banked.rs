//! A memory with many ports, made of block RAMs that have one read and one write port each.

use warpmesh_hdl::{Bundle, Module, Net};

use super::Side;

/// The shape of a [`banked`] memory.
pub struct Banking<'a> {
    pub address: usize,
    pub data: usize,
    pub strobe: usize,
    /// The low address bits that choose the bank, so that a run of addresses visits each bank in turn.
    pub bank_bits: usize,
    /// If given, the address bits from here on are folded into the choice, so that a run with this stride does too.
    pub fold: Option<usize>,
    /// Names of the ports, highest priority first. The first of each kind is always ready.
    pub readers: &'a [&'a str],
    pub writers: &'a [&'a str],
}

/// Serves, in each cycle and for each bank, the first reader and the first writer that want it. A read of a word that
/// is being written gives the old value.
pub fn banked(name: &str, shape: &Banking) -> Module {
    let mut m = Module::new(name);
    let readers =
        requests(&mut m, shape, shape.readers, |m, name| Side::Memory.read_port(m, name, shape.address, shape.data));
    let writers = requests(&mut m, shape, shape.writers, |m, name| {
        Side::Memory.write_port(m, name, shape.address, shape.strobe, shape.data)
    });

    let index = |port: &Bundle| port["address"].bits(shape.address - 1, shape.bank_bits);
    let mut outputs = Vec::new();
    for bank in 0..1 << shape.bank_bits {
        let name = |part: &str| format!("bank{bank}_{part}");
        let words = m.memory(&name("words"), shape.data, shape.address - shape.bank_bits);

        let wants = wanting(&mut m, &name("read_wanted"), &readers, bank);
        let address = m.wire(&name("read_index"), winner(&wants, &readers, index));
        outputs.push(m.reg(&name("output"), words.read(address)));

        let wants = wanting(&mut m, &name("write_wanted"), &writers, bank);
        let address = m.wire(&name("write_index"), winner(&wants, &writers, index));
        let data = m.wire(&name("write_data"), winner(&wants, &writers, |port| port["data"].clone()));
        let strobe = m.wire(&name("write_strobe"), winner(&wants, &writers, |port| port["strobe"].clone()));
        m.write_parts(&words, wants.any(), address, &strobe, &data);
    }
    for (name, reader) in shape.readers.iter().zip(&readers) {
        let bank = m.reg(&format!("{name}_answering_bank"), &reader.bank);
        m.drive(&reader.port["data"], bank.select(&outputs));
    }
    m
}

struct Request {
    port: Bundle,
    bank: Net,
}

/// Adds ports of one kind, each ready unless an earlier one wants its bank.
fn requests(
    m: &mut Module,
    shape: &Banking,
    names: &[&str],
    add: impl Fn(&mut Module, &str) -> Bundle,
) -> Vec<Request> {
    let mut earlier: Vec<Request> = Vec::new();
    for name in names {
        let port = add(m, name);
        let low = port["address"].slice(0, shape.bank_bits);
        let bank = shape.fold.map_or(low.clone(), |from| low ^ port["address"].slice(from, shape.bank_bits));
        let bank = m.wire(&format!("{name}_bank"), bank);
        let clashes = earlier.iter().map(|other| &other.port["valid"] & other.bank.equals(&bank));
        m.drive(&port["ready"], clashes.reduce(|all, one| all | one).map_or(Net::flag(true), |clash| !clash));
        earlier.push(Request { port, bank });
    }
    earlier
}

fn wanting(m: &mut Module, name: &str, requests: &[Request], bank: usize) -> Net {
    m.wire(name, Net::from_lanes(requests.iter().map(|it| &it.port["valid"] & it.bank.is(bank))))
}

/// `part` of the first request that wants the bank.
fn winner(wants: &Net, requests: &[Request], part: impl Fn(&Bundle) -> Net) -> Net {
    let (last, others) = requests.split_last().expect("a port");
    others.iter().enumerate().rfold(part(&last.port), |later, (n, it)| wants.bit(n).mux(part(&it.port), later))
}
