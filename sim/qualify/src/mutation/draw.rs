//! Draws mutants blindly, and builds the one design that holds them all.

use std::collections::BTreeMap;

use anyhow::Result;
use warpmesh_hdl::{Design, Direction, Port};

use super::changes::{self, Mutant, SELECTOR};
use crate::logic::Variants;
use crate::verilog::Source;

/// The input of [`Draw::design`] that selects a mutant.
pub const INPUT: &str = "mutant";

/// Each block gets at least this many, and otherwise a share in proportion to its sites.
const LEAST_PER_BLOCK: usize = 2;

/// Candidates that are put to the proof for each mutant that is wanted, at most.
const CANDIDATES: usize = 4;

/// The mutants that a seed stands for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// The sites that they were drawn from.
    pub sites: usize,
    /// The mutants, block by block.
    pub mutants: Vec<Mutant>,
    /// Changes that were drawn too, but are proved to alter no output and no state that can reach one.
    pub void: Vec<Mutant>,
}

fn variants<'a>(design: &Design, mutants: impl IntoIterator<Item = &'a Mutant>) -> Result<Variants> {
    let text = changes::apply(&design.verilog, mutants, SELECTOR.0);
    Ok(Variants::new(&Source::parse(&text, &[SELECTOR])?, SELECTOR.0))
}

impl Draw {
    /// Whether each of `mutants` is proved to behave as `design` does, in every state that reset leads to. This can
    /// take seconds for each.
    pub fn prove(design: &Design, mutants: &[&Mutant]) -> Result<Vec<bool>> {
        let mut variants = variants(design, mutants.iter().copied())?;
        (1..=mutants.len()).map(|number| variants.is_equivalent(number)).collect()
    }

    /// About `count` mutants of `design`. With the same seed, a smaller count gives some of a larger one's.
    pub fn new(design: &Design, seed: u64, count: usize) -> Result<Self> {
        let source = Source::parse(&design.verilog, &[])?;
        let mut all = changes::all(&source, seed, |signal| design.probes.iter().any(|probe| probe.name == signal));
        all.sort_by_key(|mutant| mutant.rank);
        let mut draw = Self { sites: all.len(), mutants: Vec::new(), void: Vec::new() };

        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        all.iter().for_each(|mutant| blocks.entry(&*mutant.block).or_default().push(mutant));
        let (mut wanted, mut candidates) = (BTreeMap::new(), Vec::<&Mutant>::new());
        for (block, ranked) in blocks {
            let share = (count * ranked.len()).div_ceil(all.len()).max(LEAST_PER_BLOCK);
            candidates.extend(ranked.into_iter().take(CANDIDATES * share));
            wanted.insert(block, share);
        }

        let mut variants = variants(design, candidates.iter().copied())?;
        for (number, candidate) in (1..).zip(candidates) {
            match wanted.get_mut(&*candidate.block) {
                None | Some(0) => {}
                Some(_) if variants.is_void(number) => draw.void.push(candidate.clone()),
                Some(left) => {
                    *left -= 1;
                    draw.mutants.push(candidate.clone());
                }
            }
        }
        Ok(draw)
    }

    /// `original` with one more input, `mutant`, which is read once, at the start. The value `n`, from 1, selects the
    /// `n`th of the mutants and then the void changes, and 0 selects nothing.
    pub fn design(&self, original: &Design) -> Design {
        let (top, (selector, width)) = (&original.top, SELECTOR);
        let text =
            changes::apply(&original.verilog, self.mutants.iter().chain(&self.void), &format!("{top}.{selector}"));
        let (modules, last) = text.rsplit_once(&format!("module {top} (")).expect("the top module is last");
        let (ports, body) = last.split_once(';').expect("a module has a header");
        // Read straight from an input, the selector would have Verilator evaluate every mutant's logic on both edges.
        let range = format!("[{}:0]", width - 1);
        let added = format!("input wire {range} {INPUT}; reg {range} {selector}; initial {selector} = {INPUT};");

        let mut design = original.clone();
        design.verilog = format!("{modules}module {top} ({INPUT}, {ports}; {added}{body}");
        design.ports.push(Port { name: INPUT.into(), direction: Direction::In, width });
        design
    }
}
