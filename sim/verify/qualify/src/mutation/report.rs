//! The mutation score, with the explanation of each survivor.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::Deserialize;

use super::changes::Mutant;
use crate::Ratio;

/// The percentage of mutants that must be caught.
const TARGET: usize = 95;

/// What became of one mutant.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The name of the machine.
    pub machine: &'static str,
    /// The change.
    pub mutant: Mutant,
    /// What the suite made of it.
    pub outcome: Outcome,
}

/// How a trial ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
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
    /// It moves no result, and only cycles that are not recorded.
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

    /// The mutants that were caught, of all that are not proved to be equivalent.
    pub fn caught(&self) -> Ratio {
        Ratio::of(self.counted().map(Trial::is_caught))
    }

    /// What falls short: the score, survivors without an explanation, and explanations without a survivor.
    pub fn complaints(&self) -> Vec<String> {
        let mut complaints = Vec::from_iter(self.caught().short_of(TARGET));
        for Trial { mutant, .. } in self.survivors().filter(|trial| self.explanation(trial).is_none()) {
            complaints.push(format!("nothing explains {}.{}: {}", mutant.module, mutant.signal, mutant.change));
        }
        // A proof has a time limit, so a mutant that needs most of it may have an explanation too.
        let uncaught = || self.trials.iter().filter(|trial| !trial.is_caught());
        for stale in self.explanations.iter().filter(|it| !uncaught().any(|trial| it.explains(trial))) {
            complaints.push(format!("no survivor is {}.{}: {}", stale.module, stale.signal, stale.change));
        }
        complaints
    }

    fn counted(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.outcome != Outcome::Proved)
    }

    fn survivors(&self) -> impl Iterator<Item = &Trial> {
        self.counted().filter(|trial| !trial.is_caught())
    }

    fn explanation(&self, trial: &Trial) -> Option<&Explanation> {
        self.explanations.iter().find(|it| it.explains(trial))
    }
}

impl Trial {
    fn is_caught(&self) -> bool {
        matches!(self.outcome, Outcome::Wrong(_) | Outcome::Mistimed(_))
    }

    fn moves_cycles(&self) -> bool {
        self.outcome == Outcome::Survived { moves_cycles: true }
    }
}

impl Explanation {
    /// A mutant that was seen to move cycles is not equivalent, whatever is written.
    fn explains(&self, trial @ Trial { mutant, .. }: &Trial) -> bool {
        [&self.module, &self.signal, &self.change] == [&mutant.module, &mutant.signal, &mutant.change]
            && !(trial.moves_cycles() && self.verdict == Verdict::Equivalent)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for trial @ Trial { machine, mutant, .. } in self.trials.iter().filter(|it| !it.is_caught()) {
            writeln!(f, "{machine}: {}.{}: {}", mutant.module, mutant.signal, mutant.change)?;
            writeln!(f, "  - {:.200}\n  + {:.200}", mutant.before, mutant.after)?;
            match self.explanation(trial) {
                _ if trial.outcome == Outcome::Proved => writeln!(f, "  Proved to be equivalent, and passed over\n")?,
                Some(Explanation { verdict, reason, .. }) => writeln!(f, "  {verdict:?}: {}\n", reason.trim())?,
                None if trial.moves_cycles() => writeln!(f, "  NOT EXPLAINED; it moves cycles\n")?,
                None => writeln!(f, "  NOT EXPLAINED\n")?,
            }
        }
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        self.counted().for_each(|it| blocks.entry(&it.mutant.block).or_default().push(it.is_caught()));
        for (block, caught) in blocks {
            writeln!(f, "{block:<14}{}", Ratio::of(caught))?;
        }
        let mistimed = self.trials.iter().filter(|it| matches!(it.outcome, Outcome::Mistimed(_))).count();
        writeln!(f, "\ncaught: {}, {mistimed} of them only by their cycles", self.caught())?;
        writeln!(f, "with those proved equivalent: {}", Ratio::of(self.trials.iter().map(Trial::is_caught)))
    }
}
