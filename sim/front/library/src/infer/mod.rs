//! A network, from its ONNX file to checked outputs and the cycles of each layer.
//!
//! ```no_run
//! # use warpmesh_library::{Config, EngineKind, Quiet, Simulator, infer::{Feed, Network}};
//! let simulator = Simulator::new(Config::default(), EngineKind::Model);
//! let network = Network::compile("model.onnx".as_ref(), &Feed::default(), &simulator.config)?;
//! let inference = network.run(&simulator, &mut Quiet)?;
//! # Ok::<(), warpmesh_library::Error>(())
//! ```

mod accuracy;
mod feed;
mod indices;
mod standalone;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use warpmesh_graph::{Compiled, Graph, Port};
use warpmesh_isa::MeshState;
use warpmesh_machine::{Lap, Profile};
use warpmesh_onnx::{Input, Model, Reference};

pub use self::feed::Feed;
use self::indices::Indices;
use crate::error::{Result, ensure};
pub use crate::layers::{Accuracy, Layer};
use crate::{Array, Config, Finding, FindingKind, Job, Monitor, Region, Run, Simulator, Stage, memo};

/// A model that has been compiled for one machine, with its inputs.
pub struct Network {
    /// How its C is compiled.
    pub options: warpmesh_sw::Options,
    config: Config,
    graph: Graph,
    reference: Reference,
    compiled: Compiled,
    /// The inputs, with the shapes that it was compiled for.
    ports: Vec<Input>,
    inputs: Vec<Vec<f32>>,
}

/// What a [`Network`] leaves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inference {
    /// The run. Its report has the layers, and a `mismatch` finding if an output is wrong.
    pub run: Run,
    /// The outputs by name, right or wrong, in the model's own types and layouts. None if the program did not finish.
    pub outputs: Vec<(String, Array)>,
}

impl Network {
    /// The other files in which an ONNX file keeps weights.
    pub fn weight_files(path: &Path) -> impl Iterator<Item = std::path::PathBuf> + use<> {
        Model::weight_files(path).into_iter()
    }

    /// Reads an ONNX file and compiles it, which for an int8 unit includes quantising it.
    pub fn compile(path: &Path, feed: &Feed, config: &Config) -> Result<Self> {
        config.check()?;
        let model = Model::open(path)?;
        let given = feed.values(&model.inputs(), config)?;
        let samples = feed.samples(&model.inputs(), &given)?;
        let (shapes, inputs): (Vec<_>, _) = given.into_iter().map(|it| (it.shape, it.values)).unzip();
        let (mut graph, reference) = model.import(&shapes, config)?;
        warpmesh_graph::check_size(&graph)?;
        warpmesh_graph::fuse(&mut graph, config);
        if !config.element.is_float() {
            warpmesh_onnx::quantize(&mut graph, &reference, &samples)?;
        }
        let compiled = warpmesh_graph::compile(&graph, config)?;
        let mut ports = model.inputs();
        ports.iter_mut().zip(shapes).for_each(|(port, shape)| port.shape = shape.into_iter().map(Some).collect());
        Ok(Self { options: Default::default(), config: config.clone(), graph, reference, compiled, ports, inputs })
    }

    /// The names of the outputs, in the model's order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.graph.outputs.iter().map(|port| &*port.name)
    }

    /// The names of the layers, in the order in which they run.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.compiled.layers.iter().map(|layer| &*layer.name)
    }

    /// Builds the program, runs it, and compares each layer and each output with a float reference on the host.
    pub fn run(&self, simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<Inference> {
        self.run_values(&self.inputs, simulator, monitor)
    }

    /// Like [`Self::run`], on other inputs of the same shapes, named as in a [`Feed`]. Nothing is quantised again.
    pub fn run_on(
        &self,
        inputs: Vec<(String, Array)>,
        simulator: &Simulator,
        monitor: &mut dyn Monitor,
    ) -> Result<Inference> {
        ensure!(!inputs.is_empty() || self.ports.is_empty(), Value, "no input is given");
        let given = Feed { inputs, ..Feed::default() }.values(&self.ports, &self.config)?;
        self.run_values(&Vec::from_iter(given.into_iter().map(|it| it.values)), simulator, monitor)
    }

    fn run_values(&self, inputs: &[Vec<f32>], simulator: &Simulator, monitor: &mut dyn Monitor) -> Result<Inference> {
        ensure!(simulator.config == self.config, Options, "the network was compiled for another machine");
        monitor.progress(Stage::Compiling);
        let mut run = simulator.run(&self.job(inputs)?, monitor)?;
        monitor.progress(Stage::Checking);
        let (laps, results): (Vec<_>, Vec<_>) = std::mem::take(&mut run.laps).into_iter().unzip();
        let last = run.saved.get(self.compiled.outputs.len()).cloned();
        let results = Vec::from_iter(results.into_iter().skip(1).chain(last));
        let mut layers = self.ended_layers(&laps);
        let values = Vec::from_iter(self.compiled.outputs.iter().zip(&run.saved).map(|(it, bytes)| it.decode(bytes)));
        // What stopped the program, such as a stray index, may stop the reference too.
        let accuracies = match self.compare(inputs, &mut layers, &results, &values) {
            Err(_) if !run.report.is_success() => Vec::new(),
            accuracies => accuracies?,
        };

        let report = &mut run.report;
        if let Some(layer) = self.compiled.layers.get(laps.len()) {
            let place = format!("`{}` ({})", layer.name.escape_debug(), layer.label);
            if report.findings.is_empty() {
                let message = format!("the library refused {place}: an index is out of range, or a size past a limit");
                report.findings.push(Finding::new(FindingKind::Fault, message));
            } else if let Some(last) = report.findings.last_mut() {
                last.message += &format!("\n  the run ended in the layer {place}");
            }
        } else {
            report.set_macs(layers.iter().map(|it| it.macs).sum());
            report.bound_cycles = Some(layers.iter().map(|it| it.bound_cycles).sum()).filter(|&it| it > 0);
        }
        report.findings.extend(accuracy::mismatch(&accuracies, &layers));
        run.timeline.iter_mut().for_each(|timeline| timeline.layers = layers.clone());
        (report.layers, report.outputs) = (Some(layers), Some(accuracies));

        let output = |(Port { name, scalar, tensor }, values): (&Port, Vec<f32>)| {
            Ok((name.clone(), Array::from_fn(scalar.parse()?, &self.graph[*tensor].shape, |n| values[n].into())?))
        };
        Ok(Inference { run, outputs: self.graph.outputs.iter().zip(values).map(output).collect::<Result<_>>()? })
    }

    fn job(&self, given: &[Vec<f32>]) -> Result<Job> {
        let Compiled { sources, memory, constants, inputs, outputs, layers, .. } = &self.compiled;
        let region = |memory: &Range<u32>| Region { address: memory.start, bytes: memory.end - memory.start };
        let build = || warpmesh_sw::compile_generated(&self.config, sources, &self.options);
        let recipe = sources.iter().flat_map(|(name, text)| [name, text]);
        let mut job = Job::new(memo::program(&self.config, &self.options, recipe, build)?);
        job.reserve(region(memory));
        job.loads.extend(constants.iter().map(|(address, bytes)| (*address, bytes.to_vec())));
        job.loads.extend(inputs.iter().zip(given).map(|(it, values)| (it.memory.start, it.encode(values))));
        job.saves.extend(outputs.iter().map(|it| region(&it.memory)));
        // Each layer's result is read when the next ends, and the last one's with the outputs.
        job.laps.push(Region { address: memory.start, bytes: 0 });
        job.laps.extend(layers.iter().map(|it| region(&it.result.memory)));
        job.saves.extend(job.laps.pop());
        job.macs = Some(layers.iter().map(|it| it.macs).sum()).filter(|&it| it > 0);
        Ok(job)
    }

    fn ended_layers(&self, laps: &[Lap]) -> Vec<Layer> {
        let elements = f64::from(self.config.clusters * self.config.dim * self.config.dim);
        let clusters = u64::from(self.config.clusters);
        let (mut layers, mut before) = (Vec::<Layer>::new(), Lap::default());
        for (layer, &lap) in self.compiled.layers.iter().zip(laps) {
            let cycles = lap.kernel_cycles - before.kernel_cycles;
            let shared_cycles = layers.last().filter(|_| layer.begins_early).map_or(0, |it| it.cycles);
            let spent = |state| lap.mesh_cycles[state] - before.mesh_cycles[state];
            // The first lap also counts the start of the program, when the mesh waits for its first command.
            let early = (lap.mesh_cycles.total() - before.mesh_cycles.total()).saturating_sub(clusters * cycles);
            let own = |state| spent(state).saturating_sub(if state == MeshState::Command { early } else { 0 });
            let waits = Profile::MESH_STATES.into_iter().filter(|it| it.1 != MeshState::Busy);
            let longest = waits.max_by_key(|it| spent(it.1));
            layers.push(Layer {
                name: layer.name.clone(),
                op: layer.label.clone(),
                start: lap.cycle - cycles,
                cycles,
                shared_cycles,
                macs: layer.macs,
                bound_cycles: layer.bound_cycles,
                utilization: layer.macs as f64 / (elements * (cycles + shared_cycles).max(1) as f64),
                dram_bytes: lap.dram_bytes - before.dram_bytes,
                waited_for: longest.filter(|it| it.1 != MeshState::Command).map_or("cores", |it| it.0),
                mesh_cycles: BTreeMap::from(Profile::MESH_STATES.map(|(name, state)| (name, own(state)))),
                error: None,
            });
            before = lap;
        }
        layers
    }

    /// Gives the layers, which left these `results`, their errors, and returns the accuracy of the outputs.
    fn compare(
        &self,
        inputs: &[Vec<f32>],
        layers: &mut [Layer],
        results: &[Vec<u8>],
        outputs: &[Vec<f32>],
    ) -> Result<Vec<Accuracy>> {
        let tolerance = accuracy::tolerance(&self.graph, self.config.element);
        let places = self.compiled.layers.iter().take(results.len()).map(|it| &it.result);
        let places: HashMap<_, _> = places.enumerate().map(|(at, place)| (place.tensor, (at, place))).collect();
        let (mut accuracies, mut indices) = (vec![None; outputs.len()], Indices::of(&self.graph));
        self.reference.evaluate(inputs, &mut |tensor, right| {
            indices.see(tensor, right);
            let right = indices.resolve(tensor, right);
            let judge = |name, values: &[f32]| Accuracy::new(name, &indices.resolve(tensor, values), &right, tolerance);
            if let Some(&(at, place)) = places.get(&tensor) {
                layers[at].error = Some(judge("", &place.decode(&results[at])).error);
            }
            for ((port, values), accuracy) in self.graph.outputs.iter().zip(outputs).zip(&mut accuracies) {
                if port.tensor == tensor {
                    *accuracy = Some(judge(&port.name, values));
                }
            }
        })?;
        Ok(accuracies.into_iter().map(|it| it.expect("the reference has every output")).collect())
    }
}
