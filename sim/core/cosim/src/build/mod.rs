//! Verilating on demand: from a [`Design`] to a shared [`Library`] in the user's cache.

mod compile;
mod recipe;
mod tools;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use warpmesh_hdl::{Design, Hints, Port};
use warpmesh_tools::{Cache, Entry, key};

use compile::Build;
use recipe::Recipe;
use tools::Program;
pub use tools::{COMPILER, VERILATOR, find_compiler};

use crate::coverage::Tally;
use crate::{CoveragePoint, Error, Waveform};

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
/// in `WARPMESH_VERILATOR` and `WARPMESH_CXX`, or else by `verilator` and what [`find_compiler`] finds.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    recipe: Recipe,
    waveform: Option<Waveform>,
    cache: Option<PathBuf>,
    verilator: Option<PathBuf>,
    compiler: Option<PathBuf>,
}

impl Builder {
    /// Whether to optimise little, which suits a model that will run for less than about a million cycles. Such a
    /// model is one piece, and every block of it gets every clock edge.
    pub fn quick(mut self, quick: bool) -> Self {
        self.recipe.quick = quick;
        self
    }

    /// Whether the model can [record](crate::Simulation::record) a waveform like this one. One that can is slower to
    /// build. It serves any other waveform that [looks inside](Waveform::looks_inside) no more of the design's parts.
    pub fn traced(mut self, waveform: Option<&Waveform>) -> Self {
        (self.recipe.traced, self.waveform) = (waveform.is_some(), waveform.cloned());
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
        let mut design = design.clone();
        if self.recipe.quick || self.recipe.covered {
            design.hints = Hints::default();
        }
        for part in &design.hints.apart {
            assert!(design.verilog.contains(&part.text), "the text of `{}` has been edited", part.scope);
            design.verilog = design.verilog.replace(&part.text, &part.stub);
        }
        let design = Arc::new(design);
        thread::scope(|scope| {
            let build_part = |part: &warpmesh_hdl::Apart| {
                let traced = self.waveform.as_ref().is_some_and(|it| it.looks_inside(&part.scope));
                let (design, recipe) = (Arc::new(part.design.clone()), Recipe { traced, ..Recipe::default() });
                scope.spawn(move || self.build_one(design, recipe, &mut |_| ()))
            };
            let parts = Vec::from_iter(design.hints.apart.iter().map(build_part));
            let library = self.build_one(design.clone(), self.recipe, progress)?;
            let parts = parts.into_iter().map(|it| it.join().expect("building does not panic"));
            Ok(Library { parts: parts.collect::<Result<_, _>>()?, ..library })
        })
    }

    fn build_one(
        &self,
        design: Arc<Design>,
        recipe: Recipe,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Library, Error> {
        let verilator = &Program::find(&VERILATOR, self.verilator.as_deref())?;
        let compilers = match &self.compiler {
            Some(chosen) => vec![Program::find(&COMPILER, Some(chosen))?.path],
            None => tools::compilers()?,
        };
        let identities = String::from_iter(compilers.iter().map(|it| warpmesh_tools::identity(it)));
        let namespace = &self.cache.as_deref().map_or_else(Cache::of_user, Cache::at)?.namespace("models");

        let key = key([&design.verilog, &recipe.describe(&design), &verilator.identity, &identities]);
        let label: String = design.top.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(64).collect();
        let path = match namespace.entry(&format!("{label}-{key}.so"), || progress(Progress::Waiting))? {
            Entry::Present(path) => path,
            Entry::Absent(claim) => {
                let compiler = &Program::find(&COMPILER, Some(tools::first_usable(&compilers)))?;
                let build = Build { design: &design, recipe, verilator, compiler, namespace, claim: &claim };
                let result = build.run(progress);
                if let Err(Error::ToolFailed { output, .. }) = &result {
                    claim.check_space(output)?;
                }
                result?;
                claim.publish(compile::LIBRARY)?
            }
        };
        let ports = recipe.ports(&design).into_iter().map(|it| it.0).collect();
        let (tally, ties, parts) = (recipe.covered.then(Tally::default), Vec::new(), Vec::new());
        Ok(Library { path, design, ports, parts, traced: recipe.traced, ties, tally })
    }
}

/// A built model, of which any number of instances can run at once.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) path: PathBuf,
    pub(crate) design: Arc<Design>,
    /// As [`Recipe::ports`] lists them.
    pub(crate) ports: Vec<Port>,
    /// The model of each block that is Verilated apart.
    pub(crate) parts: Vec<Library>,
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
