//! Mutation: how many single changes to the Verilog the suite catches.
//!
//! All mutants of a machine share one Verilator build, and each runs the suite until a case fails.

mod changes;
mod draw;
mod report;

use anyhow::{Context, Result};
use rayon::prelude::*;
use warpmesh_cosim::Builder;

pub use self::changes::Mutant;
pub use self::draw::{Draw, INPUT};
pub use self::report::Score;
use crate::suite::{Machine, Suite};
use crate::{CYCLES, Timing};

/// What became of one mutant.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The name of the machine.
    pub machine: &'static str,
    /// The change.
    pub mutant: Mutant,
    /// What the suite made of it.
    pub fate: Fate,
}

/// How a trial ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The first case that failed, and how.
    Wrong(String),
    /// Every case passed, but these streams did not take their recorded cycles.
    Mistimed(String),
    /// It passed, and is proved to be equivalent.
    Proved,
    /// It passed.
    Survived {
        /// A case whose cycles are not recorded took another number than on the original.
        moves_cycles: bool,
    },
}

/// Runs the suite on each mutant of `draw` that `wanted` accepts, and tells `progress` of each as it ends. It is an
/// error if the suite fails, or takes other cycles than are recorded, with no mutant selected.
pub fn try_mutants(
    machine: &Machine,
    suite: &Suite,
    draw: &Draw,
    wanted: impl Fn(&Mutant) -> bool,
    progress: impl Fn(&Trial) + Sync,
) -> Result<Vec<Trial>> {
    let timing = Timing::new(CYCLES)?;
    let library = Builder::default().quick(true).probed(true).build(&draw.design(&machine.design()))?;
    let original = suite
        .pass(&library.tied(INPUT, 0))
        .with_context(|| format!("{} fails with no mutant selected", machine.name))?;
    timing.hold(machine.name, &suite.timed(&original))?;
    let numbered: Vec<_> = (1..).zip(&draw.mutants).filter(|(_, mutant)| wanted(mutant)).collect();
    let try_one = |&(number, mutant): &(u64, &Mutant)| {
        let fate = suite.run(&library.tied(INPUT, number))?.map_or_else(Fate::Wrong, |cycles| {
            let survived = Fate::Survived { moves_cycles: cycles != original };
            timing.moved(machine.name, &suite.timed(&cycles)).map_or(survived, Fate::Mistimed)
        });
        let trial = Trial { machine: machine.name, mutant: mutant.clone(), fate };
        progress(&trial);
        Ok(trial)
    };
    numbered.par_iter().with_max_len(1).map(try_one).collect()
}

/// Marks the survivors that can be proved to be equivalent. The proof is slow, so a mutant that was caught, or that
/// moved any cycle, is spared it.
pub fn prove_survivors(machine: &Machine, mut trials: Vec<Trial>) -> Result<Vec<Trial>> {
    let unseen: Vec<_> = trials.iter_mut().filter(|it| it.fate == Fate::Survived { moves_cycles: false }).collect();
    let proofs = Draw::prove(&machine.design(), &unseen.iter().map(|it| &it.mutant).collect::<Vec<_>>())?;
    unseen.into_iter().zip(proofs).filter(|it| it.1).for_each(|(trial, _)| trial.fate = Fate::Proved);
    Ok(trials)
}
