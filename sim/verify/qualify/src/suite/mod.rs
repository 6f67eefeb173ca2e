//! The suite that is measured: what `warpmesh regress` runs, the directed streams, streams that a host issues, soft
//! resets, and the outputs after power-up.

mod counters;
mod host;
mod hosted;
mod machines;
mod monitor;
mod recovery;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Error, Result};
use rayon::prelude::*;
use warpmesh_cosim::{Library, Options};
use warpmesh_isa::{Config, Violation};
use warpmesh_regress::{
    Commands, Stream, among_undefined_words, check, generate, longest, numbered, partial_loops, provoke, twins,
};

pub use self::machines::{MACHINES, Machine};

/// The random streams of a whole suite.
pub const STREAMS: NonZero<u64> = NonZero::new(400).unwrap();

/// For this many random streams there is one with a host.
const HOSTED_EVERY: u64 = 5;

/// The random streams that also run among undefined CISC words.
const AMONG_UNDEFINED: u64 = 10;

#[derive(Clone, PartialEq)]
enum Kind {
    Random,
    Hosted,
    /// Hosted, with COUNTER commands of its own.
    Counted,
    Directed,
    /// It must take as many cycles as this other stream.
    Twin(Box<Stream>),
    /// Only its configuration counts.
    PowerUp,
    /// Only its configuration and its seed count.
    Recovery,
}

struct Case {
    name: String,
    stream: Stream,
    kind: Kind,
}

/// The cases for one configuration, in the order in which a mutant meets them.
pub struct Suite {
    cases: Vec<Case>,
}

impl Suite {
    /// A suite with the random streams whose seeds are below `streams`. With fewer than [`STREAMS`] it is only a
    /// slice, and leaves out the slow directed cases.
    pub fn new(config: &Config, streams: u64) -> Self {
        let mut cases = Vec::new();
        let mut add = |name, stream, kind| cases.push(Case { name, stream, kind });
        for seed in 0..streams {
            add(format!("stream {seed}"), numbered(config, seed), Kind::Random);
            if seed % HOSTED_EVERY == 0 {
                // Errors are what raises `irq`.
                let stream = generate(config, seed, if seed % 2 == 0 { Commands::WithErrors } else { Commands::Legal });
                add(format!("hosted stream {seed}"), stream, Kind::Hosted);
            }
        }
        let mut template = numbered(config, 0);
        for violation in Violation::ALL {
            for (index, steps) in provoke(config, *violation).into_iter().enumerate() {
                (template.steps, template.data.seed) = (steps, template.data.seed + 1);
                add(format!("{violation:?} {index}"), template.clone(), Kind::Directed);
            }
        }
        for (index, [stream, twin]) in twins(config).into_iter().enumerate() {
            add(format!("twins {index}"), stream, Kind::Twin(twin.into()));
        }
        for seed in 0..streams {
            template.data.seed = seed;
            add(format!("soft reset {seed}"), template.clone(), Kind::Recovery);
        }
        add("power-up".into(), template, Kind::PowerUp);
        if streams >= STREAMS.get() {
            let mut add_all = |name, streams: Vec<_>, kind: Kind| {
                (0..).zip(streams).for_each(|(index, stream)| add(format!("{name} {index}"), stream, kind.clone()));
            };
            let long = longest(config);
            add_all("partial loops", partial_loops(config), Kind::Directed);
            let interrupted = (0..AMONG_UNDEFINED).map(|seed| among_undefined_words(config, seed));
            add_all("undefined words", interrupted.collect(), Kind::Directed);
            add_all("long count", Vec::from_iter(long.first().and_then(counters::long_run)), Kind::Counted);
            add_all("longest job", long, Kind::Directed);
        }
        Self { cases }
    }

    /// Those random streams alone.
    pub fn of_streams(config: &Config, streams: u64) -> Self {
        let case = |seed| Case { name: format!("stream {seed}"), stream: numbered(config, seed), kind: Kind::Random };
        Self { cases: (0..streams).map(case).collect() }
    }

    /// Of the cycles that each case took, those of the random streams.
    pub(crate) fn timed(&self, cycles: &[u64]) -> Vec<u64> {
        self.cases.iter().zip(cycles).filter(|(case, _)| case.kind == Kind::Random).map(|(_, &it)| it).collect()
    }

    /// Runs every case, on all cores, and is an error unless they all pass. `library` holds the configuration's
    /// design, built with its probes. Returns the cycles that each case took.
    pub fn pass(&self, library: &Library) -> Result<Vec<u64>> {
        self.cases.par_iter().map(|case| case.run(library)?.map_err(Error::msg)).collect()
    }

    /// Runs the cases in order. Returns the cycles that each took, or which was the first to fail and how.
    pub fn run(&self, library: &Library) -> Result<Result<Vec<u64>, String>> {
        self.cases.iter().map(|case| case.run(library)).collect()
    }
}

impl Case {
    /// The outer error is the tools' fault, and says nothing about the design.
    fn run(&self, library: &Library) -> Result<Result<u64, String>> {
        let cycles =
            |stream| Ok(check(library, stream, Options::default())?.map(|it| it.cycles).map_err(|it| it.to_string()));
        let run = || match &self.kind {
            Kind::Hosted | Kind::Counted => hosted::check(library, &self.stream, self.kind == Kind::Hosted),
            Kind::Random | Kind::Directed => cycles(&self.stream),
            Kind::Twin(twin) => Ok(match (cycles(&self.stream)?, cycles(twin)?) {
                (Ok(one), Ok(other)) if one != other => Err(format!("they take {one} and {other} cycles")),
                (one, other) => one.and(other),
            }),
            Kind::Recovery => recovery::check(library, &self.stream.config, self.stream.data.seed),
            Kind::PowerUp => Ok(monitor::check_power_up(library, &self.stream.config)?.map(|()| 0)),
        };
        // A bench may assert that a port holds a legal value, and that fails a test like anything else.
        let verdict = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Ok(Err("the bench panicked".into())))?;
        Ok(verdict.map_err(|failure| format!("{}: {failure}", self.name)))
    }
}
