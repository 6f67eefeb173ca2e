//! The user's own programs.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use warpmesh::place::{Contents, Place};
use warpmesh::{Config, Error, Job, Monitor, Operands, Program, Result, Stop, files, sw};

use crate::array::Given;
use crate::options::{Compilation, Machine, Simulation};
use crate::outcome::Outcome;
use crate::worker::perform;

/// A program that has been compiled, or read from its ELF file, for one machine.
#[pyclass(frozen, module = "warpmesh._native")]
#[derive(Clone)]
pub struct Kernel {
    program: Program,
    elf: Arc<[u8]>,
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(
        machine: &Machine,
        watcher: &Bound<'_, PyAny>,
        paths: Vec<PathBuf>,
        compilation: Option<&Compilation>,
    ) -> PyResult<Self> {
        let (config, options) = (machine.0.clone(), compilation.map(|it| it.0.clone()));
        perform(watcher.py(), Some(watcher), &Stop::default(), move |monitor| match &paths[..] {
            [path] if !sw::is_source(path) => {
                let (program, elf) = files::read_program(path)?;
                if options.is_some() {
                    let path = path.display();
                    return Err(Error::Options(format!("{path} is already compiled, so no option of a build applies")));
                }
                program.check_settings(&config).map_err(|cause| Error::in_file(path, cause))?;
                Ok(Self { program, elf: elf.into() })
            }
            sources => {
                let image = sw::compile(&config, sources, &options.unwrap_or_default())?;
                if !image.warnings.is_empty() {
                    monitor.note(image.warnings.trim_end());
                }
                Ok(Self { program: Program::parse(&image.elf)?, elf: image.elf.into() })
            }
        })
    }

    fn elf(&self) -> &[u8] {
        &self.elf
    }

    /// An input that is raw is loaded as it is, whatever its place holds.
    fn run(
        &self,
        simulation: &Simulation,
        watcher: &Bound<'_, PyAny>,
        inputs: Vec<(String, Given, bool)>,
        outputs: Vec<String>,
        operands: Option<(Given, Given)>,
    ) -> PyResult<Outcome> {
        let (kernel, (simulator, stop)) = (self.clone(), simulation.start());
        perform(watcher.py(), Some(watcher), &stop, move |monitor| {
            let (config, mut job) = (&simulator.config, Job::new(kernel.program.clone()));
            let find = |name: &String| Place::find(name, &kernel.program, config).map_err(about("output", name));
            let places = outputs.iter().map(find).collect::<Result<Vec<_>>>()?;
            job.saves = places.iter().map(|it| it.region).collect();
            let operands = operands.map(|(a, b)| Operands::new(a.array("A")?, b.array("B")?, config)).transpose()?;
            operands.iter().for_each(|it| it.add_to(&mut job, config, true));
            for input in &inputs {
                kernel.load(&mut job, input, config, monitor).map_err(about("input", &input.0))?;
            }

            let run = simulator.run(&job, monitor)?;
            let mut saved = run.saved.into_iter();
            let arrays = places.iter().zip(&mut saved).map(|(place, bytes)| place.array(bytes));
            let results = Vec::from_iter(outputs.into_iter().zip(arrays));
            let c = operands.zip(saved.next()).map(|(operands, bytes)| ("C".into(), operands.result(config, bytes)));
            Ok(Outcome::new(&run.report, c.into_iter().chain(results)))
        })
    }
}

impl Kernel {
    fn load(
        &self,
        job: &mut Job,
        (name, given, is_raw): &(String, Given, bool),
        config: &Config,
        monitor: &mut dyn Monitor,
    ) -> Result<()> {
        const ARRAY: &str = "the array";
        let (place, mut array) = (Place::find(name, &self.program, config)?, given.array(ARRAY)?);
        place.check_loadable(&self.elf)?;
        match &place.contents {
            Contents::Numbers(numbers) if !is_raw => {
                numbers.check_shape(name, ARRAY, array.shape())?;
                let scalar = numbers.type_for(name, array.scalar(), config)?;
                array = array.convert(scalar)?;
            }
            _ => place.check_unconverted(ARRAY, &array, &format!("state a type, as in `{name}:float32`"))?,
        }
        let (bytes, room) = (array.bytes().len(), place.region.bytes as usize);
        if bytes < room {
            monitor.note(&format!("the input fills only {bytes} of the {room} bytes of {name}"));
        }
        job.reserve(place.region);
        job.loads.push((place.region.address, array.bytes().into()));
        Ok(())
    }
}

/// For `map_err`: says which input or output an error is about.
fn about(kind: &str, name: &str) -> impl FnOnce(Error) -> Error {
    move |cause| Error::Value(format!("the {kind} `{name}`: {cause}"))
}
