//! Yosys's JSON netlist, and the way back from its cells and nets to the design's blocks and signals.
//!
//! A cell belongs to the block that names what it drives. Mapping leaves most LUTs no such name, and those belong to
//! the nearest named cell that they feed. So every cell is counted once, but logic that was merged across a boundary
//! is charged to the block after it.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Family, Resources};
use crate::Error;

/// The attribute of a wire that is driven by its own module's logic. [`Attributes`] repeats it.
pub const SOURCE_MARK: &str = "warpmesh_source";

#[derive(Deserialize)]
pub struct Netlist {
    pub creator: String,
    pub modules: HashMap<String, Module>,
}

#[derive(Deserialize)]
pub struct Module {
    cells: BTreeMap<String, Cell>,
    netnames: BTreeMap<String, Wire>,
}

#[derive(Deserialize)]
struct Cell {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    port_directions: HashMap<String, Direction>,
    connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Deserialize)]
struct Wire {
    bits: Vec<Bit>,
    /// The index of the first bit. Yosys's own wires may start below 0.
    #[serde(default)]
    offset: i64,
    attributes: Attributes,
}

#[derive(Deserialize)]
struct Attributes {
    warpmesh_source: Option<IgnoredAny>,
}

type NetId = u64;

#[derive(Deserialize)]
#[serde(untagged)]
enum Bit {
    Net(NetId),
    Constant(IgnoredAny),
}

impl Bit {
    fn net(&self) -> Option<NetId> {
        if let Self::Net(net) = self { Some(*net) } else { None }
    }
}

impl Cell {
    fn nets(&self, direction: Direction) -> impl Iterator<Item = NetId> {
        let ports =
            self.connections.iter().filter(move |(port, _)| self.port_directions.get(*port) == Some(&direction));
        ports.flat_map(|(_, bits)| bits.iter().filter_map(Bit::net))
    }
}

impl Module {
    /// The net that is known as `WIRE` or `WIRE[BIT]`.
    fn net(&self, alias: &str) -> Option<NetId> {
        if let Some(wire) = self.netnames.get(alias) {
            return wire.bits.first()?.net();
        }
        let (wire, index) = alias.strip_suffix(']')?.rsplit_once('[')?;
        let wire = self.netnames.get(wire)?;
        wire.bits.get(usize::try_from(index.parse::<i64>().ok()? - wire.offset).ok()?)?.net()
    }

    /// The `PORT[BIT]` of `instance` to which the net known as `alias` is wired.
    pub fn port(&self, instance: &str, alias: &str) -> Option<String> {
        let net = self.net(alias)?;
        let mut ports = self.cells.get(instance)?.connections.iter();
        ports.find_map(|(port, bits)| Some(format!("{port}[{}]", bits.iter().position(|it| it.net() == Some(net))?)))
    }
}

impl Netlist {
    /// The cost of those cells in and under `module` that are mapped already.
    pub fn mapped_cost(&self, family: Family, module: &str) -> Resources {
        let cells = self.modules.get(module).into_iter().flat_map(|module| module.cells.values());
        cells.map(|cell| family.cost(&cell.kind).unwrap_or_else(|| self.mapped_cost(family, &cell.kind))).sum()
    }
}

/// A flat, mapped module in the design's own terms. A block is a path of instances such as `execute.mesh`, and the
/// module itself is the empty path.
pub struct NameMap<'a> {
    module: &'a Module,
    /// The best name of each net that has one: a wire, and which bit of it.
    signals: HashMap<NetId, (&'a str, i64)>,
    block_of_cell: HashMap<&'a str, &'a str>,
}

/// Whether Yosys made the name up.
fn is_generated(name: &str) -> bool {
    name.contains('$')
}

/// `a.b` and `a`, for `a.b.c`.
fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('.').map(|(end, _)| &name[..end])
}

impl<'a> NameMap<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut wires: Vec<_> = module.netnames.iter().filter(|(name, _)| !is_generated(name)).collect();
        // Later names replace earlier ones, so the marked come last, and the deepest last among equals.
        wires.sort_by_key(|(name, wire)| (wire.attributes.warpmesh_source.is_some(), ancestors(name).count()));
        let (mut signals, mut blocks) = (HashMap::new(), HashSet::new());
        for (name, wire) in wires {
            let nets = (wire.offset..).zip(&wire.bits).filter_map(|(index, bit)| Some((bit.net()?, index)));
            signals.extend(nets.map(|(net, index)| (net, (name.as_str(), index))));
            if wire.attributes.warpmesh_source.is_some() {
                blocks.extend(ancestors(name));
            }
        }
        // Newer releases of Yosys drop more wires, but leave a cell in place of each instance.
        blocks.extend(module.cells.iter().filter(|it| it.1.kind == "$scopeinfo").map(|it| it.0.as_str()));
        // The cells of a memory have dots of their own, as in `bank.0.1`.
        let block_of = |name: &'a str| ancestors(name).find(|path| blocks.contains(path)).unwrap_or("");

        let (mut drivers, mut block_of_cell, mut reached) = (HashMap::new(), HashMap::new(), VecDeque::new());
        for (name, cell) in &module.cells {
            drivers.extend(cell.nets(Direction::Output).map(|net| (net, (name.as_str(), cell))));
            let driven = || cell.nets(Direction::Output).find_map(|net| Some(signals.get(&net)?.0));
            if let Some(named) = if is_generated(name) { driven() } else { Some(name.as_str()) } {
                block_of_cell.insert(name.as_str(), block_of(named));
                reached.push_back((cell, block_of(named)));
            }
        }
        while let Some((cell, block)) = reached.pop_front() {
            for &(name, driver) in cell.nets(Direction::Input).filter_map(|net| drivers.get(&net)) {
                block_of_cell.entry(name).or_insert_with(|| {
                    reached.push_back((driver, block));
                    block
                });
            }
        }
        Self { module, signals, block_of_cell }
    }

    /// The cost of each block, with all that is below it.
    pub fn costs(&self, family: Family) -> Result<BTreeMap<&'a str, Resources>, Error> {
        let mut costs = BTreeMap::from([("", Resources::default())]);
        for (name, cell) in &self.module.cells {
            let cost = family.cost(&cell.kind).ok_or_else(|| Error::UnknownCell(cell.kind.clone()))?;
            let block = self.block(name).unwrap_or_default();
            for path in ancestors(block).chain([block]).filter(|path| !path.is_empty()).chain([""]) {
                *costs.entry(path).or_default() += cost;
            }
        }
        costs.retain(|path, cost| path.is_empty() || *cost != Resources::default());
        Ok(costs)
    }

    /// The block of the cell with this name.
    pub fn block(&self, cell: &str) -> Option<&'a str> {
        self.block_of_cell.get(cell).copied()
    }

    /// The type of the cell with this name.
    pub fn kind(&self, cell: &str) -> Option<&'a str> {
        Some(&self.module.cells.get(cell)?.kind)
    }

    /// The design's name for a net that is known as `WIRE` or `WIRE[BIT]`.
    pub fn signal(&self, alias: &str) -> Option<String> {
        self.name(self.module.net(alias)?)
    }

    /// The design's name for the cell with this name, if it is part of a memory, or else for what it drives.
    pub fn register(&self, cell: &str) -> Option<String> {
        let mut driven = self.module.cells.get(cell)?.nets(Direction::Output);
        if is_generated(cell) { driven.find_map(|net| self.name(net)) } else { Some(cell.into()) }
    }

    fn name(&self, net: NetId) -> Option<String> {
        let &(wire, index) = self.signals.get(&net)?;
        Some(if self.module.netnames[wire].bits.len() == 1 { wire.into() } else { format!("{wire}[{index}]") })
    }
}
