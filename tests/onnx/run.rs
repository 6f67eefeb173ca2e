//! Compiles and runs a model.

use warpmesh::infer::{Feed, Inference, Network};
use warpmesh::{EngineKind, Error, Quiet, Simulator};
use warpmesh_testing::{Folder, config};

/// `machine` is a preset and any settings.
pub fn compile(model: &[u8], feed: &Feed, machine: &str) -> Result<Network, Error> {
    Network::compile(&Folder::with("model.onnx", model).path("model.onnx"), feed, &config(machine))
}

pub fn simulator(machine: &str) -> Simulator {
    Simulator::new(config(machine), EngineKind::Model)
}

/// Runs a model on seeded inputs. It must match its reference, and the checker must find nothing.
#[track_caller]
pub fn matches(what: &str, model: &[u8], machine: &str) -> Inference {
    let mut simulator = simulator(machine);
    simulator.check = true;
    let inference = compile(model, &Feed::default(), machine).and_then(|it| it.run(&simulator, &mut Quiet));
    let inference = inference.unwrap_or_else(|error| panic!("{what} on {machine}: {error}"));
    assert!(inference.run.report.is_success(), "{what} on {machine}: {:#?}", inference.run.report.findings);
    inference
}
