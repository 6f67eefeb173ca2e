//! The groups of options that several functions share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use pyo3::prelude::*;
use warpmesh::{Config, EngineKind, Error, Quiet, Scalar, Settings, Simulator, Stop, files, sw};

use crate::error::{bad_input, exception};

/// A resolved configuration.
#[pyclass(frozen, module = "warpmesh._native")]
pub struct Machine(pub Config);

#[pymethods]
impl Machine {
    #[new]
    fn new(py: Python<'_>, base: Option<PathBuf>, assignments: Vec<String>) -> PyResult<Self> {
        let resolve = || -> Result<_, Error> {
            let base = base.map(|name| files::settings(&name, Path::new(""), &mut Quiet));
            let mut settings: Settings = base.transpose()?.unwrap_or_default();
            assignments.iter().try_for_each(|it| settings.set(it))?;
            Ok(Self(settings.resolve()?))
        };
        py.detach(resolve).map_err(exception)
    }

    fn json(&self) -> String {
        serde_json::to_string(&self.0).expect("settings are plain data")
    }

    /// The names of the types of an element and of a sum.
    fn types(&self) -> (String, String) {
        (Scalar::operand(self.0.element).to_string(), Scalar::accumulator(self.0.element).to_string())
    }

    /// The bits of a load scale of 1.
    fn identity_load_scale(&self) -> u32 {
        self.0.element.identity_load_scale()
    }
}

/// A machine, and how it is simulated.
#[pyclass(frozen, module = "warpmesh._native")]
pub struct Simulation(Simulator);

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (
        machine, *, engine="rtl", max_cycles=None, check=false, lockstep=false, shuffle=None, threads=None
    ))]
    fn new(
        machine: &Machine,
        engine: &str,
        max_cycles: Option<i128>,
        check: bool,
        lockstep: bool,
        shuffle: Option<i128>,
        threads: Option<i128>,
    ) -> PyResult<Self> {
        let engine = choose("engine", engine, &[("rtl", EngineKind::Rtl), ("model", EngineKind::Model)])?;
        let mut simulator = Simulator::new(machine.0.clone(), engine);
        simulator.max_cycles = max_cycles.map_or(Ok(simulator.max_cycles), |it| count("max_cycles", it, 0))?;
        simulator.shuffle = shuffle.map(|it| count("shuffle", it, 0)).transpose()?;
        let threads = threads.map(|it| count("threads", it, 1)).transpose()?;
        simulator.threads = threads.and_then(|it| NonZeroUsize::new(it as usize));
        (simulator.check, simulator.lockstep) = (check, lockstep);
        Ok(Self(simulator))
    }
}

impl Simulation {
    /// A simulator for one piece of work, and what stops that.
    pub fn start(&self) -> (Simulator, Stop) {
        let (mut simulator, stop) = (self.0.clone(), Stop::default());
        simulator.stop = Some(stop.clone());
        (simulator, stop)
    }
}

/// How a program is compiled.
#[pyclass(frozen, module = "warpmesh._native")]
pub struct Compilation(pub sw::Options);

#[pymethods]
impl Compilation {
    #[new]
    #[pyo3(signature = (
        *, compiler=None, optimization=None, target=None, defines=vec![], include_dirs=vec![], flags=vec![]
    ))]
    fn new(
        compiler: Option<&str>,
        optimization: Option<&Bound<'_, PyAny>>,
        target: Option<&str>,
        defines: Vec<String>,
        include_dirs: Vec<PathBuf>,
        flags: Vec<String>,
    ) -> PyResult<Self> {
        let mut options = sw::Options::default();
        options.compiler = parse("compiler", compiler)?;
        options.optimization = parse("optimization", optimization.map(ToString::to_string).as_deref())?;
        options.target = parse("target", target)?;
        (options.defines, options.include_dirs, options.flags) = (defines, include_dirs, flags);
        Ok(Self(options))
    }
}

fn parse<T: FromStr<Err = String> + Default>(option: &str, text: Option<&str>) -> PyResult<T> {
    let parse = |text: &str| text.parse().map_err(|cause| bad_input(format!("{option} is `{text}`: {cause}")));
    text.map_or(Ok(T::default()), parse)
}

/// The one of `choices` that `text` names, in any letter case.
pub fn choose<T: Copy>(option: &str, text: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|it| it.0.eq_ignore_ascii_case(text)).map(|it| it.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|it| it.0)).join(", ");
        bad_input(format!("{option} is `{text}`: expected one of {names}"))
    })
}

/// A whole number from `least` up.
pub fn count(option: &str, value: i128, least: u64) -> PyResult<u64> {
    within(option, value, least, u64::MAX)
}

/// A whole number from `least` to `most`.
pub fn within(option: &str, value: i128, least: u64, most: u64) -> PyResult<u64> {
    let fitting = u64::try_from(value).ok().filter(|it| (least..=most).contains(it));
    fitting.ok_or_else(|| bad_input(format!("{option} is {value}, but must be {least} to {most}")))
}
