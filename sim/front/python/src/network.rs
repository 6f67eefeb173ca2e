//! Networks.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use warpmesh::infer::{self, Feed};
use warpmesh::{Stage, Stop};

use crate::array::{Given, named};
use crate::options::{Machine, Simulation, count};
use crate::outcome::Outcome;
use crate::worker::perform;

/// A model that has been compiled for one machine.
#[pyclass(frozen, module = "warpmesh._native")]
pub struct Network(Arc<infer::Network>);

#[pymethods]
impl Network {
    #[new]
    fn new(
        machine: &Machine,
        watcher: &Bound<'_, PyAny>,
        path: PathBuf,
        inputs: Vec<(String, Given)>,
        shapes: Vec<(String, Vec<i128>)>,
        calibration: Vec<(String, Given)>,
        seed: i128,
    ) -> PyResult<Self> {
        let (config, mut feed) = (machine.0.clone(), Feed::default());
        feed.seed = count("seed", seed, 0)?;
        for (name, sides) in shapes {
            let sides = sides.into_iter().map(|side| Ok(count("a side", side, 1)? as usize));
            feed.shapes.push((name, sides.collect::<PyResult<_>>()?));
        }
        perform(watcher.py(), Some(watcher), &Stop::default(), move |monitor| {
            monitor.progress(Stage::Compiling);
            (feed.inputs, feed.calibration) = (named(&inputs)?, named(&calibration)?);
            Ok(Self(Arc::new(infer::Network::compile(&path, &feed, &config)?)))
        })
    }

    fn outputs(&self) -> Vec<&str> {
        self.0.outputs().collect()
    }

    fn layers(&self) -> Vec<&str> {
        self.0.layers().collect()
    }

    /// With no `inputs`, it runs on those that it was compiled with.
    fn run(
        &self,
        simulation: &Simulation,
        watcher: &Bound<'_, PyAny>,
        inputs: Option<Vec<(String, Given)>>,
    ) -> PyResult<Outcome> {
        let (network, (simulator, stop)) = (self.0.clone(), simulation.start());
        perform(watcher.py(), Some(watcher), &stop, move |monitor| {
            let inference = match inputs {
                Some(inputs) => network.run_on(named(&inputs)?, &simulator, monitor)?,
                None => network.run(&simulator, monitor)?,
            };
            Ok(Outcome::new(&inference.run.report, inference.outputs))
        })
    }
}
