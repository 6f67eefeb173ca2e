//! Draws mutants blindly, and builds the one design that holds them all.

use std::collections::BTreeMap;

use warpmesh_hdl::{Design, Module, Netlist, Statement, Trigger};

use super::changes::{self, Mutant, SELECTOR};

/// The input of [`Draw::design`] that selects a mutant.
pub const INPUT: &str = "mutant";

/// Each block gets at least this many, and otherwise a share in proportion to its sites.
const LEAST_PER_BLOCK: usize = 2;

/// The mutants that a seed stands for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// The sites that they were drawn from.
    pub sites: usize,
    /// The mutants, block by block.
    pub mutants: Vec<Mutant>,
}

impl Draw {
    /// About `count` mutants of `netlist`. With the same seed, a smaller count gives some of a larger one's.
    pub fn new(netlist: &Netlist, seed: u64, count: usize) -> Self {
        let mut all = changes::all(netlist, seed);
        all.sort_by_key(|mutant| mutant.rank);
        let (sites, mut blocks) = (all.len(), BTreeMap::<_, Vec<_>>::new());
        all.into_iter().for_each(|mutant| blocks.entry(mutant.block.clone()).or_default().push(mutant));
        let share = |ranked: Vec<Mutant>| {
            let share = (count * ranked.len()).div_ceil(sites).max(LEAST_PER_BLOCK);
            ranked.into_iter().take(share)
        };
        Self { sites, mutants: blocks.into_values().flat_map(share).collect() }
    }

    /// `original` with one more input, `mutant`, which is read once, at the start. The value `n`, from 1, selects the
    /// `n`th of the mutants, and 0 selects nothing.
    pub fn design(&self, original: &Netlist) -> Design {
        // Read straight from an input, the selector would have Verilator evaluate every mutant's logic on both edges.
        let hold = |top: &mut Module| {
            let (input, selector) = (top.input(INPUT, SELECTOR.1), top.declare(SELECTOR.0, SELECTOR.1));
            top.add_process(&selector, Trigger::Initial, vec![Statement::assign(&selector, input)]);
            selector
        };
        changes::apply(original, &Vec::from_iter(&self.mutants), hold).export()
    }
}
