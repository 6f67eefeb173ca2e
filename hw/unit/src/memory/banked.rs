//! A memory with many ports, made of block RAMs that have one read and one write port each.

use warpmesh_hdl::{Bundle, Module, Net, Ports};

use super::Side;
use super::layout::BankLayout;

/// The shape of a [`banked`] memory.
pub struct Banking<'a> {
    /// The bits of a word's address, of a word, and of what one bit of a strobe covers.
    pub address: usize,
    pub data: usize,
    pub granule: usize,
    pub layout: BankLayout,
    /// Names and widths of the ports, highest priority first. The first of each kind is always ready. A port that is
    /// narrower than a word has more address bits, which choose a part of it.
    pub readers: &'a [(&'a str, usize)],
    pub writers: &'a [(&'a str, usize)],
}

/// Serves, in each cycle and for each bank, the first reader and the first writer that want it. A read of a word that
/// is being written gives the old value. A read takes one cycle, and a port that loses is not `ready`.
///
/// Neighbouring ports of one width share the logic that picks or places a part in each bank, so only their own width
/// has to be routed between the banks.
#[docs_const]
pub fn banked(name: &str, shape: &Banking) -> Module {
    let mut m = Module::new(name).documented(BANKED_DOCS);
    let readers = requests(&mut m, shape, shape.readers, |m, name, address, data| {
        Side::Memory.read_port(m, name, address, data).bundle()
    });
    let writers = requests(&mut m, shape, shape.writers, |m, name, address, data| {
        Side::Memory.write_port(m, name, address, data / shape.granule, data).bundle()
    });

    let mut answers = vec![Vec::new(); readers.len()];
    for bank in 0..1 << shape.layout.bank_bits {
        let name = |part: &str| format!("bank{bank}_{part}");
        let words = m.memory(&name("words"), shape.data, shape.address - shape.layout.bank_bits);

        let contenders = contenders_for(&mut m, &name("read_wanted"), &readers, bank);
        let index = m.wire(&name("read_index"), granted(&contenders, |it| it.index.clone()));
        let word = m.reg(&name("output"), words.read(index));
        let mut answers = answers.iter_mut();
        for group in groups(&contenders) {
            let answer = part(group).map_or(word.clone(), |part| {
                let first = group[0].1.name;
                let part = m.reg(&name(&format!("{first}_place")), part);
                m.wire(&name(&format!("{first}_part")), part.select(&word.lanes(group[0].1.width())))
            });
            answers.by_ref().take(group.len()).for_each(|banks| banks.push(answer.clone()));
        }

        let contenders = contenders_for(&mut m, &name("write_wanted"), &writers, bank);
        let index = m.wire(&name("write_index"), granted(&contenders, |it| it.index.clone()));
        let writes: Vec<_> =
            groups(&contenders).map(|group| (is_wanted(group), whole_write(&mut m, &name, group, shape))).collect();
        let [data, strobe] = [(0, "write_data"), (1, "write_strobe")]
            .map(|(which, net)| m.wire(&name(net), granted(&writes, |write| write[which].clone())));
        m.write_parts(&words, &is_wanted(&contenders), &index, &strobe, &data);
    }
    for (((name, _), reader), banks) in shape.readers.iter().zip(&readers).zip(answers) {
        let bank = m.reg(&format!("{name}_answering_bank"), &reader.bank);
        m.drive(&reader.port["data"], bank.select(&banks));
    }
    m
}

/// A port, with its address taken apart.
struct Request<'a> {
    name: &'a str,
    port: Bundle,
    index: Net,
    bank: Net,
    part: Option<Net>,
}

impl Request<'_> {
    fn width(&self) -> usize {
        self.port["data"].width()
    }
}

/// A request, after whether it wants a certain bank.
type Contender<'a> = (Net, &'a Request<'a>);

/// Adds ports of one kind, each ready unless an earlier one wants its bank.
fn requests<'a>(
    m: &mut Module,
    shape: &Banking,
    ports: &[(&'a str, usize)],
    add: impl Fn(&mut Module, &str, usize, usize) -> Bundle,
) -> Vec<Request<'a>> {
    let mut earlier: Vec<Request> = Vec::new();
    for &(name, width) in ports {
        let part_bits = (shape.data / width).ilog2() as usize;
        let port = add(m, name, shape.address + part_bits, width);
        let address = &port["address"];
        let bank_from = |low: usize| address.slice(part_bits + low, shape.layout.bank_bits);
        let bank = m.wire(
            &format!("{name}_bank"),
            shape.layout.fold.map_or(bank_from(0), |from| bank_from(0) ^ bank_from(from)),
        );
        let index = address.bits(address.width() - 1, part_bits + shape.layout.bank_bits);
        let part = (part_bits > 0).then(|| address.slice(0, part_bits));

        let clashes = earlier.iter().map(|other| &other.port["valid"] & other.bank.equals(&bank));
        m.drive(&port["ready"], clashes.reduce(|all, one| all | one).map_or(Net::flag(true), |clash| !clash));
        earlier.push(Request { name, port, index, bank, part });
    }
    earlier
}

fn contenders_for<'a>(m: &mut Module, name: &str, requests: &'a [Request], bank: usize) -> Vec<Contender<'a>> {
    let wants = m.wire(name, Net::from_lanes(requests.iter().map(|it| &it.port["valid"] & it.bank.is(bank))));
    wants.lanes(1).into_iter().zip(requests).collect()
}

/// The runs of ports that have one width.
fn groups<'a, 'b>(contenders: &'a [Contender<'b>]) -> impl Iterator<Item = &'a [Contender<'b>]> {
    contenders.chunk_by(|a, b| a.1.width() == b.1.width())
}

fn is_wanted(contenders: &[Contender]) -> Net {
    Net::concat(contenders.iter().map(|it| &it.0)).any()
}

/// `value` of the first whose flag is set, or else of the last.
fn granted<T>(contenders: &[(Net, T)], value: impl Fn(&T) -> Net) -> Net {
    let (last, others) = contenders.split_last().expect("a port");
    others.iter().rfold(value(&last.1), |later, (wants, it)| wants.mux(value(it), later))
}

/// The part of a word that the granted port of a narrow group wants.
fn part(group: &[Contender]) -> Option<Net> {
    group[0].1.part.is_some().then(|| granted(group, |it| it.part.clone().expect("a group has one width")))
}

/// The data and the strobe of a group's granted port, as wide as a word.
fn whole_write(m: &mut Module, name: &impl Fn(&str) -> String, group: &[Contender], shape: &Banking) -> [Net; 2] {
    let [data, strobe] = ["data", "strobe"].map(|signal| granted(group, |it| it.port[signal].clone()));
    let Some(part) = part(group) else { return [data, strobe] };
    let data = m.wire(&name(&format!("{}_part", group[0].1.name)), data);
    let skipped = part.shifted_up(strobe.width().ilog2() as usize);
    [data.repeat(shape.data / data.width()), strobe.resize(shape.data / shape.granule) << skipped]
}
