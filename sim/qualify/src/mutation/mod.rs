//! Mutation: how many single changes to the Verilog the suite catches.
//!
//! All mutants of a machine share one Verilator build, and each runs the suite until a case fails.

mod changes;
mod draw;
mod report;

use anyhow::{Context, Result};
use warpmesh_cosim::Builder;

pub use self::changes::Mutant;
pub use self::draw::{Draw, INPUT};
pub use self::report::Score;
use crate::suite::{Machine, Suite, in_parallel};

/// What became of one mutant.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The name of the machine.
    pub machine: &'static str,
    /// The change.
    pub mutant: Mutant,
    /// The first case that failed, and how. Nothing if the mutant survived.
    pub catch: Option<String>,
    /// It survived, but some case took another number of cycles than on the original. That is no catch, since the
    /// suite has no original to compare with.
    pub moves_cycles: bool,
}

/// Runs the suite on each mutant of `draw` that `wanted` accepts, and tells `progress` of each as it ends. It is an
/// error if the suite fails with no mutant selected.
pub fn try_mutants(
    machine: &Machine,
    suite: &Suite,
    draw: &Draw,
    wanted: impl Fn(&Mutant) -> bool,
    progress: impl Fn(&Trial) + Sync,
) -> Result<Vec<Trial>> {
    let library = Builder::default().quick(true).probed(true).build(&draw.design(&machine.design()))?;
    let original = suite
        .pass(&library.tied(INPUT, 0))
        .with_context(|| format!("{} fails with no mutant selected", machine.name))?;
    let numbered: Vec<_> = (1..).zip(&draw.mutants).filter(|(_, mutant)| wanted(mutant)).collect();
    let try_one = |&(number, mutant): &(u64, &Mutant)| {
        let result = suite.run(&library.tied(INPUT, number))?;
        let moves_cycles = result.as_ref().is_ok_and(|cycles| *cycles != original);
        let trial = Trial { machine: machine.name, mutant: mutant.clone(), catch: result.err(), moves_cycles };
        progress(&trial);
        Ok(trial)
    };
    in_parallel(&numbered, try_one).into_iter().collect()
}
