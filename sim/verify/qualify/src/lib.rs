//! Measures how good the hardware's regression suite is.
//!
//! A [`Suite`] runs on a few small [machines](MACHINES) that between them hold all of the hardware's code. [`Coverage`]
//! says which of the exported Verilog it runs, and a [`Score`] how many single changes to that Verilog it catches. What
//! it leaves is explained in [`EXCLUSIONS`] and [`SURVIVORS`]. Its streams must also take the cycles that [`Timing`]
//! records.
//!
//! This is a tool for contributors, and no part of the `warpmesh` command.

mod coverage;
mod mutation;
mod names;
mod suite;
mod timing;

use std::fmt;

pub use coverage::Coverage;
pub use mutation::{Draw, INPUT, Mutant, Outcome, Score, Trial, prove, prove_survivors, try_mutants};
pub use suite::{MACHINES, Machine, STREAMS, Suite};
pub use timing::Timing;

/// The record of [`Timing`].
pub const CYCLES: &str = include_str!("../cycles.toml");

/// Why some points of coverage never run.
pub const EXCLUSIONS: &str = include_str!("../exclusions.toml");

/// Why some mutants of the default draw survive.
pub const SURVIVORS: &str = include_str!("../survivors.toml");

/// Part of a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    /// How many count.
    pub part: usize,
    /// How many there are.
    pub whole: usize,
}

impl Ratio {
    fn of(counts: impl IntoIterator<Item = bool>) -> Self {
        let add = |Self { part, whole }, counts| Self { part: part + usize::from(counts), whole: whole + 1 };
        counts.into_iter().fold(Self { part: 0, whole: 0 }, add)
    }

    /// A complaint, if it is less than `percent` or there is nothing at all.
    pub fn short_of(self, percent: usize) -> Option<String> {
        (self.whole == 0 || 100 * self.part < percent * self.whole).then(|| format!("{self} is short of {percent} %"))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding down never shows a target as met when it is not.
        let tenths = (1000 * self.part).checked_div(self.whole).unwrap_or(0);
        write!(f, "{} of {} ({}.{} %)", self.part, self.whole, tenths / 10, tenths % 10)
    }
}
