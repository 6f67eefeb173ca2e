//! Mutation: how many single changes to the Verilog the suite catches.
//!
//! All mutants of a machine share one Verilator build, and each runs the suite until a case fails.

mod changes;
mod draw;
mod equivalence;
mod report;

use anyhow::{Context, Result};
use rayon::prelude::*;
use warpmesh_cosim::Builder;

pub use self::changes::Mutant;
pub use self::draw::{Draw, INPUT};
pub use self::equivalence::prove;
pub use self::report::{Outcome, Score, Trial};
use crate::suite::{Machine, Suite};
use crate::{CYCLES, Timing};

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
    let library = Builder::default().quick(true).probed(true).build(&draw.design(&machine.netlist()))?;
    let original = suite
        .pass(&library.tied(INPUT, 0))
        .with_context(|| format!("{} fails with no mutant selected", machine.name))?;
    timing.hold(machine.name, &suite.timed(&original))?;
    let numbered: Vec<_> = (1..).zip(&draw.mutants).filter(|(_, mutant)| wanted(mutant)).collect();
    let try_one = |&(number, mutant): &(u64, &Mutant)| {
        let outcome = suite.run(&library.tied(INPUT, number))?.map_or_else(Outcome::Wrong, |cycles| {
            let survived = Outcome::Survived { moves_cycles: cycles != original };
            timing.moved(machine.name, &suite.timed(&cycles)).map_or(survived, Outcome::Mistimed)
        });
        let trial = Trial { machine: machine.name, mutant: mutant.clone(), outcome };
        progress(&trial);
        Ok(trial)
    };
    numbered.par_iter().with_max_len(1).map(try_one).collect()
}

/// Marks the survivors that can be proved to be equivalent. The proof is slow, so a mutant that was caught, or that
/// moved any cycle, is spared it.
pub fn prove_survivors(machine: &Machine, mut trials: Vec<Trial>) -> Result<Vec<Trial>> {
    let unseen: Vec<_> =
        trials.iter_mut().filter(|it| it.outcome == Outcome::Survived { moves_cycles: false }).collect();
    let proofs = prove(&machine.netlist(), &unseen.iter().map(|it| &it.mutant).collect::<Vec<_>>())?;
    unseen.into_iter().zip(proofs).filter(|it| it.1).for_each(|(trial, _)| trial.outcome = Outcome::Proved);
    Ok(trials)
}
