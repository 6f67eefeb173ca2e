//! A compiled network, and all that a host needs to run it.

use std::ops::Range;
use std::sync::Arc;

use warpmesh_isa::Config;

use crate::call::Worker;
use crate::error::Error;
use crate::graph::{Graph, TensorId};
use crate::lower::{Stage, lower};
use crate::view::{Buffer, View};
use crate::{emit, plan, schedule};

/// To run it: build the `sources`, store the `constants` and the `inputs`, and afterwards read the `outputs`.
///
/// The program executes `MARK_END` after each layer, which may be after the next has begun. If the library refuses a
/// layer's arguments, such as an index that is out of range, it exits with status 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The name and the text of each C file.
    pub sources: Vec<(String, String)>,
    /// All the main memory that the tensors take.
    pub memory: Range<u32>,
    /// Addresses and their bytes.
    pub constants: Vec<(u32, Arc<[u8]>)>,
    /// In the graph's order.
    pub inputs: Vec<Placed>,
    /// Likewise.
    pub outputs: Vec<Placed>,
    /// In the order in which they run.
    pub layers: Vec<Layer>,
}

/// The work for neighbouring nodes of one name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// That name.
    pub name: String,
    /// What the model calls its operators.
    pub label: String,
    /// Multiply-adds, as the model states them.
    pub macs: u64,
    /// The fewest cycles that the array and the memory allow its calls.
    pub bound_cycles: u64,
    /// It is a product that begins beside the layer before.
    pub begins_early: bool,
    /// Its result, which is there when the next layer ends, or the program.
    pub result: Placed,
}

/// A tensor in main memory.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Which it is.
    pub tensor: TensorId,
    /// The bytes that hold it, and perhaps more.
    pub memory: Range<u32>,
    view: View,
}

impl Placed {
    /// The bytes for an input's values, which are in row-major order.
    pub fn encode(&self, values: &[f32]) -> Vec<u8> {
        let mut stored = vec![0.0; values.len()];
        self.view.layout.places().zip(values).for_each(|(place, &value)| stored[place] = value);
        self.view.format.encode(&stored)
    }

    /// The values in those bytes.
    pub fn decode(&self, bytes: &[u8]) -> Vec<f32> {
        self.view.layout.gather(&self.view.format.decode(bytes))
    }
}

/// Compiles a graph for one machine.
pub fn compile(graph: &Graph, config: &Config) -> Result<Compiled, Error> {
    plan::check_size(graph)?;
    let program = lower(graph, config)?;
    let steps = schedule::steps(&program, config);
    let (addresses, end) = plan::addresses(&program, &steps)?;
    let place = |tensor: TensorId, view: &View| {
        let start = addresses[view.buffer];
        Placed { tensor, memory: start..start + program.buffers[view.buffer].bytes() as u32, view: view.clone() }
    };
    let ends = steps.iter().filter(|step| step.ends_stage);
    let early = ends.map(|step| step.beside.as_ref().is_some_and(|it| it.worker == Worker::Unit));
    let layer = |(Stage { name, label, calls, result }, begins_early): (&Stage, bool)| Layer {
        name: name.clone(),
        label: label.clone(),
        macs: calls.iter().map(|call| call.macs()).sum(),
        bound_cycles: calls.iter().map(|call| call.bound_cycles(config)).sum(),
        begins_early,
        result: place(result.0, &result.1),
    };
    let constant = |(buffer, &address): (&Buffer, &u32)| match buffer {
        Buffer::Constant(bytes) => Some((address, bytes.clone())),
        Buffer::Variable(_) => None,
    };
    Ok(Compiled {
        sources: emit::sources(&steps, &addresses),
        memory: plan::BASE..end,
        constants: program.buffers.iter().zip(&addresses).filter_map(constant).collect(),
        inputs: graph.inputs.iter().zip(&program.inputs).map(|(port, view)| place(port.tensor, view)).collect(),
        outputs: graph.outputs.iter().zip(&program.outputs).map(|(port, view)| place(port.tensor, view)).collect(),
        layers: program.stages.iter().zip([false].into_iter().chain(early)).map(layer).collect(),
    })
}
