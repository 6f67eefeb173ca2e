//! Verilating on demand: from a [`Design`] to a shared [`Library`] in the user's cache.

mod compile;
mod recipe;
mod tools;

use std::fmt;
use std::path::{Path, PathBuf};

use warpmesh_hdl::{Design, Port};
use warpmesh_tools::{Cache, Entry, key};

use compile::Build;
use recipe::Recipe;
use tools::Program;
pub use tools::{COMPILER, VERILATOR};

use crate::coverage::Tally;
use crate::{CoveragePoint, Error};

/// A step of a build that has just begun. A model that is in the cache reports none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Another run is building the same model.
    Waiting,
    /// Verilator is translating the Verilog.
    Verilating,
    /// The C++ compiler is at work.
    Compiling {
        /// Parts that are finished.
        done: usize,
        /// Parts in all.
        total: usize,
    },
    /// The parts are being joined.
    Linking,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting => write!(f, "waiting for another run that is building the same model"),
            Self::Verilating => write!(f, "running Verilator"),
            Self::Compiling { done, total } => write!(f, "compiling the model ({done} of {total} parts done)"),
            Self::Linking => write!(f, "linking the model"),
        }
    }
}

/// How to build a model. The default is the fastest model, without tracing, in the user's cache, by the programs named
/// in `WARPMESH_VERILATOR` and `WARPMESH_CXX`, or else by `verilator` and `g++`.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    recipe: Recipe,
    cache: Option<PathBuf>,
    verilator: Option<PathBuf>,
    compiler: Option<PathBuf>,
}

impl Builder {
    /// Whether to optimise little, which suits a model that will run for less than about a million cycles.
    pub fn quick(mut self, quick: bool) -> Self {
        self.recipe.quick = quick;
        self
    }

    /// Whether the model can [record](crate::Simulation::record) a waveform. One that can is slower, to build and to
    /// run.
    pub fn traced(mut self, traced: bool) -> Self {
        self.recipe.traced = traced;
        self
    }

    /// Whether the design's [probes](Design::probes) can be read like outputs.
    pub fn probed(mut self, probed: bool) -> Self {
        self.recipe.probed = probed;
        self
    }

    /// Whether the model counts its [line coverage](Library::coverage).
    pub fn covered(mut self, covered: bool) -> Self {
        self.recipe.covered = covered;
        self
    }

    /// Uses another cache folder.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self
    }

    /// Uses another Verilator.
    pub fn verilator(mut self, program: impl Into<PathBuf>) -> Self {
        self.verilator = Some(program.into());
        self
    }

    /// Uses another C++ compiler.
    pub fn compiler(mut self, program: impl Into<PathBuf>) -> Self {
        self.compiler = Some(program.into());
        self
    }

    /// Finds the model of `design` in the cache, or builds it there.
    pub fn build(&self, design: &Design) -> Result<Library, Error> {
        self.build_with_progress(design, &mut |_| ())
    }

    /// Like [`Self::build`], and tells `progress` of each step.
    pub fn build_with_progress(&self, design: &Design, progress: &mut dyn FnMut(Progress)) -> Result<Library, Error> {
        let recipe = self.recipe;
        let verilator = &Program::find(&VERILATOR, self.verilator.as_deref())?;
        let compiler = &Program::find(&COMPILER, self.compiler.as_deref())?;
        let namespace = &self.cache.as_deref().map_or_else(Cache::of_user, Cache::at)?.namespace("models");

        let key = key([&design.verilog, &recipe.describe(design), &verilator.identity, &compiler.identity]);
        let label: String = design.top.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(64).collect();
        let path = match namespace.entry(&format!("{label}-{key}.so"), || progress(Progress::Waiting))? {
            Entry::Present(path) => path,
            Entry::Absent(claim) => {
                let build = Build { design, recipe, verilator, compiler, namespace, claim: &claim };
                let result = build.run(progress);
                if let Err(Error::ToolFailed { output, .. }) = &result {
                    claim.check_space(output)?;
                }
                result?;
                claim.publish(compile::LIBRARY)?
            }
        };
        let ports = [&design.ports, recipe.probes(design)].concat();
        Ok(Library { path, ports, traced: recipe.traced, ties: Vec::new(), tally: recipe.covered.then(Tally::default) })
    }
}

/// A built model, of which any number of instances can run at once.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) path: PathBuf,
    pub(crate) ports: Vec<Port>,
    pub(crate) traced: bool,
    pub(crate) ties: Vec<(String, u64)>,
    pub(crate) tally: Option<Tally>,
}

impl Library {
    /// The shared library's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same model, whose instances have `value` on `input` from before their `initial` blocks run.
    pub fn tied(&self, input: &str, value: u64) -> Self {
        let mut library = self.clone();
        library.ties.push((input.into(), value));
        library
    }

    /// Every point of a model that was built with [`Builder::covered`], in order of line, summed over the instances
    /// that have been dropped. What an instance did before its first [reset](crate::Simulation::reset) took hold is
    /// left out.
    pub fn coverage(&self) -> Vec<CoveragePoint> {
        self.tally.as_ref().map(Tally::points).unwrap_or_default()
    }
}
