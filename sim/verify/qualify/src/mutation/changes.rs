//! Every single change that can be made to a design, and how to put many into one.
//!
//! A change replaces one expression of one module, in all its instances. Its name comes from the module, the signal and
//! the nets nearby, never from a position, so that it lasts through edits elsewhere.

use std::collections::HashMap;

use warpmesh_hdl::{Binary, Module, Net, Netlist, Operator, Statement, Unary};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::names::{Ordinals, short_name};

/// The net that says which change is in force, and its width. 0 selects none.
pub const SELECTOR: (&str, usize) = ("selected_mutant", 16);

/// A single change to the hardware.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mutant {
    /// The instance in the top module that it lies under, or `top`.
    pub block: String,
    /// The module, without the top module's name before it.
    pub module: String,
    /// The signal whose process changes.
    pub signal: String,
    /// What changes. No other mutant of the signal has the same.
    pub change: String,
    /// The expression that is replaced.
    pub before: Net,
    /// What replaces it.
    pub after: Net,
    /// The numbers of the module, the process and the statement, and then of each operand on the way to `before`.
    pub(super) path: Vec<usize>,
    /// A hash of the seed and the names. The lowest are drawn.
    pub(super) rank: u64,
}

/// The ways to change one expression in one manner. Each is a description and the new expression.
type Ways = (&'static str, Vec<(String, Net)>);

struct Site<'a> {
    path: Vec<usize>,
    before: &'a Net,
    /// A net in it or, failing that, near it.
    near: Option<&'a str>,
    ways: Ways,
}

/// One change for each site, in the way that the seed picks, in the order of the text. Clocks and probes are left out.
pub fn all(netlist: &Netlist, seed: u64) -> Vec<Mutant> {
    let (blocks, mut mutants) = (blocks(netlist), Vec::new());
    for (module_number, module) in netlist.modules.iter().enumerate() {
        let name = short_name(netlist, module);
        for (process_number, process) in module.processes.iter().enumerate() {
            let (signal, mut sites, mut ordinals) = (&process.signal, Vec::new(), Ordinals::default());
            if signal.ends_with("_clk") || signal.starts_with("probe_") {
                continue;
            }
            for (number, statement) in Statement::all(&process.body).enumerate() {
                let root = statement.expression();
                let own = if statement.target().is_none() { Some(condition(root)) } else { stuck_bits(root) };
                add_sites(&mut sites, vec![module_number, process_number, number], root, None, own);
            }
            for Site { path, before, near, ways: (manner, mut ways) } in sites {
                let near = near.map_or_else(String::new, |name| format!(" at {name}"));
                let place = near.clone() + &ordinals.next(&format!("{manner}{near}"));
                let rank = xxh3_64_with_seed(format!("{name} {signal} {manner}{place}").as_bytes(), seed);
                // The rank's high bits decide whether it is drawn, and its low bits how it changes.
                let (what, after) = ways.swap_remove(rank as u32 as usize % ways.len());
                let (block, module) = (blocks.get(&*module.name).unwrap_or(&"top").to_string(), name.into());
                let (signal, change, before) = (signal.clone(), what + &place, before.clone());
                mutants.push(Mutant { block, module, signal, change, before, after, path, rank });
            }
        }
    }
    mutants
}

/// `original` with mutant `n`, counted from 1, in force while [`SELECTOR`] is `n`. `declare` adds that net to the top
/// module, and every other module takes it as an input.
pub fn apply(original: &Netlist, mutants: &[&Mutant], declare: impl Fn(&mut Module) -> Net) -> Netlist {
    let (mut netlist, (name, width)) = (original.clone(), SELECTOR);
    for (module_number, module) in netlist.modules.iter_mut().enumerate() {
        let selector = if module.name == original.top().name { declare(module) } else { module.input(name, width) };
        for (process_number, process) in module.processes.iter_mut().enumerate() {
            for (number, root) in Statement::expressions_mut(&mut process.body).into_iter().enumerate() {
                *root = with_mutants(root, &[module_number, process_number, number], mutants, &selector);
            }
        }
        for instance in module.instances.clone() {
            module.wire(&format!("{}_{name}", instance.name), &selector);
        }
    }
    netlist
}

fn with_mutants(net: &Net, path: &[usize], mutants: &[&Mutant], selector: &Net) -> Net {
    if !mutants.iter().any(|mutant| mutant.path.starts_with(path)) {
        return net.clone();
    }
    let inner = |(number, operand)| with_mutants(operand, &[path, &[number]].concat(), mutants, selector);
    let here = (1..).zip(mutants).filter(|(_, mutant)| mutant.path == path);
    let unchanged = net.with_operands(net.operands().iter().enumerate().map(inner));
    here.fold(unchanged, |rest, (number, mutant)| selector.is(number).mux(&mutant.after, rest))
}

/// For each module but the top one, the first instance of the top module that holds it.
fn blocks(netlist: &Netlist) -> HashMap<&str, &str> {
    let mut blocks = HashMap::new();
    for block in &netlist.top().instances {
        let mut rest = vec![block];
        while let Some(instance) = rest.pop() {
            blocks.entry(&*instance.kind).or_insert(&*block.name);
            rest.extend(&netlist[&instance.kind].instances);
        }
    }
    blocks
}

/// Adds the sites of `net` and its operands. `given` is how it can change because of where it stands.
fn add_sites<'a>(
    sites: &mut Vec<Site<'a>>,
    path: Vec<usize>,
    net: &'a Net,
    outer: Option<&'a str>,
    given: Option<Ways>,
) {
    let near = net.nodes().find_map(Net::name).or(outer);
    let site = |ways| Site { path: path.clone(), before: net, near, ways };
    sites.extend(given.into_iter().chain(own_ways(net)).map(site));
    for (number, operand) in net.operands().iter().enumerate() {
        let given = (number == 0 && *net.operator() == Operator::Mux).then(|| condition(operand));
        add_sites(sites, [&path[..], &[number]].concat(), operand, near, given);
    }
}

fn own_ways(net: &Net) -> Vec<Ways> {
    match (net.operator(), net.operands()) {
        (Operator::Literal(_) | Operator::Constant(..), _) => {
            let one = Net::literal(1, net.width());
            vec![("constant", vec![("constant + 1".into(), net + &one), ("constant - 1".into(), net - &one)])]
        }
        (Operator::Unary(old @ (Unary::Not | Unary::Neg)), [operand]) => {
            vec![("unary", vec![(format!("unary {} dropped", old.symbol()), operand.clone())])]
        }
        (Operator::Unary(old), [operand]) => {
            let new = if *old == Unary::Any { Unary::All } else { Unary::Any };
            vec![("unary", vec![(format!("unary {} for {}", new.symbol(), old.symbol()), operand.unary(new))])]
        }
        (Operator::Binary(old), [left, right]) => {
            let mut ways = vec![("binary", vec![swapped(*old, left, right)])];
            if matches!(old, Binary::And | Binary::Or | Binary::LogicalAnd | Binary::LogicalOr) {
                let drop = |(side, kept): (_, &Net)| (format!("{side} term dropped"), kept.clone());
                ways.push(("term", [("left", right), ("right", left)].map(drop).into()));
            }
            ways
        }
        (Operator::Mux, [test, then, otherwise]) => {
            vec![("arms", vec![("arms swapped".into(), test.mux(otherwise, then))])]
        }
        _ => Vec::new(),
    }
}

/// The operator that `old` is most easily mistaken for.
fn swapped(old: Binary, left: &Net, right: &Net) -> (String, Net) {
    use Binary::*;
    let new = match old {
        LtSigned => return ("<= for <".into(), !right.less_signed(left)),
        And | Xor => Or,
        Or => And,
        LogicalAnd => LogicalOr,
        LogicalOr => LogicalAnd,
        Add => Sub,
        Sub | Mul | MulSigned => Add,
        Shl | ShrSigned => Shr,
        Shr => Shl,
        Eq => Ne,
        Ne => Eq,
        Lt => Le,
        Le => Lt,
        Gt => Ge,
        Ge => Gt,
    };
    (format!("{} for {}", new.symbol(), old.symbol()), left.binary(new, right))
}

fn condition(test: &Net) -> Ways {
    let ways = match test.name() {
        Some("rst") => vec![("reset dropped".into(), Net::flag(false))],
        _ => [("false", Net::flag(false)), ("true", Net::flag(true)), ("inverted", !test)]
            .map(|(how, after)| (format!("condition {how}"), after))
            .into(),
    };
    ("condition", ways)
}

/// Nothing for a value that reads no net: its constants are sites already.
fn stuck_bits(value: &Net) -> Option<Ways> {
    let both = |bit| {
        let mask = Net::flag(true).shifted_up(bit).resize(value.width());
        [(0, value & !&mask), (1, value | &mask)].map(|(level, after)| (format!("bit {bit} stuck {level}"), after))
    };
    value.nodes().find_map(Net::name).map(|_| ("stuck", (0..value.width()).flat_map(both).collect()))
}
