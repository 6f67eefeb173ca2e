//! The mutation score, with the explanation of each survivor.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::Deserialize;

use super::Trial;
use crate::Share;

/// The percentage of mutants that must be caught, once the equivalent ones are left out.
const TARGET: usize = 95;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    survivor: Vec<Explanation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanation {
    module: String,
    signal: String,
    change: String,
    verdict: Verdict,
    reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    /// No correct program can see it, not even in a count of cycles.
    Equivalent,
    /// It moves cycles, and no result.
    Timing,
    /// It is a fault that the suite misses.
    Missed,
}

/// Trials, and what is written about their survivors.
pub struct Score {
    trials: Vec<Trial>,
    explanations: Vec<Explanation>,
}

impl Score {
    /// `explanations` is the text of a file like `survivors.toml`.
    pub fn new(trials: Vec<Trial>, explanations: &str) -> Result<Self> {
        Ok(Self { trials, explanations: toml::from_str::<File>(explanations)?.survivor })
    }

    /// The mutants that were caught, of all.
    pub fn caught(&self) -> Share {
        Share::of(self.trials.iter().map(|trial| trial.catch.is_some()))
    }

    /// The same, without the survivors that are explained as equivalent.
    pub fn caught_of_observable(&self) -> Share {
        let is_equivalent =
            |trial: &&Trial| self.explanation(trial).is_some_and(|it| it.verdict == Verdict::Equivalent);
        let caught = self.caught();
        Share { whole: caught.whole - self.survivors().filter(is_equivalent).count(), ..caught }
    }

    /// What falls short: the score, survivors without an explanation, and explanations without a survivor.
    pub fn complaints(&self) -> Vec<String> {
        let mut complaints = Vec::from_iter(self.caught_of_observable().short_of(TARGET));
        for Trial { mutant, .. } in self.survivors().filter(|trial| self.explanation(trial).is_none()) {
            complaints.push(format!("nothing explains {}.{}: {}", mutant.module, mutant.signal, mutant.change));
        }
        for stale in self.explanations.iter().filter(|it| !self.survivors().any(|trial| it.explains(trial))) {
            complaints.push(format!("no survivor is {}.{}: {}", stale.module, stale.signal, stale.change));
        }
        complaints
    }

    fn survivors(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.catch.is_none())
    }

    fn explanation(&self, trial: &Trial) -> Option<&Explanation> {
        self.explanations.iter().find(|it| it.explains(trial))
    }
}

impl Explanation {
    /// A mutant that was seen to move cycles is not equivalent, whatever is written.
    fn explains(&self, Trial { mutant, moves_cycles, .. }: &Trial) -> bool {
        [&self.module, &self.signal, &self.change] == [&mutant.module, &mutant.signal, &mutant.change]
            && !(*moves_cycles && self.verdict == Verdict::Equivalent)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for trial @ Trial { machine, mutant, .. } in self.survivors() {
            writeln!(f, "{machine}, line {}: {}.{}: {}", mutant.line, mutant.module, mutant.signal, mutant.change)?;
            writeln!(f, "  - {:.200}\n  + {:.200}", mutant.before, mutant.after)?;
            match self.explanation(trial) {
                Some(Explanation { verdict, reason, .. }) => writeln!(f, "  {verdict:?}: {}\n", reason.trim())?,
                None if trial.moves_cycles => writeln!(f, "  NOT EXPLAINED; it moves cycles\n")?,
                None => writeln!(f, "  NOT EXPLAINED\n")?,
            }
        }
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        self.trials.iter().for_each(|it| blocks.entry(&it.mutant.block).or_default().push(it.catch.is_some()));
        for (block, caught) in blocks {
            writeln!(f, "{block:<14}{}", Share::of(caught))?;
        }
        writeln!(f, "\ncaught: {}\nwithout equivalent survivors: {}", self.caught(), self.caught_of_observable())
    }
}
