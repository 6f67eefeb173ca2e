//! What the model gives in binary32, node by node.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use tract_onnx::prelude::Tensor;
use warpmesh_graph::TensorId;

use crate::error::{Error, Refusal};
use crate::step::{Fact, Step, guarded, outputs_of};
use crate::value::floats;

/// A model on the host. It shares no arithmetic with the graph that was imported beside it.
#[derive(Default)]
pub struct Reference {
    pub(crate) inputs: Vec<(String, Fact)>,
    /// Outputs that depend on no input.
    pub(crate) constants: Vec<(String, Arc<Tensor>)>,
    pub(crate) steps: Vec<Step>,
    /// The graph's tensors that have each value's elements.
    pub(crate) tensors: HashMap<String, Vec<TensorId>>,
}

impl Reference {
    /// Shows `see` every tensor of the graph that the model names, which includes its inputs and outputs. Values are
    /// kept only until their last use.
    ///
    /// # Panics
    ///
    /// If the inputs do not have the sizes with which the model was imported.
    pub fn evaluate(&self, inputs: &[Vec<f32>], see: &mut dyn FnMut(TensorId, &[f32])) -> Result<(), Error> {
        let mut show = |name: &String, tensor: &Tensor| {
            if let Some(ids) = self.tensors.get(name) {
                let values = floats(tensor).expect("the graph's tensors are numbers");
                ids.iter().for_each(|&id| see(id, &values));
            }
        };
        let given = self.inputs.iter().zip(inputs).map(|((name, fact), values)| {
            (name, fact.with(values).expect("an input has the size with which it was imported"))
        });
        let mut values = HashMap::new();
        for (name, tensor) in given.chain(self.constants.iter().map(|(name, it)| (name, it.clone()))) {
            show(name, &tensor);
            values.insert(name, tensor);
        }

        let uses = self.steps.iter().enumerate().flat_map(|(at, step)| step.inputs.iter().map(move |name| (name, at)));
        let last_uses: HashMap<_, _> = uses.collect();
        for (at, step) in self.steps.iter().enumerate() {
            let operands = step.inputs.iter().map(|name| values[name].clone()).collect();
            values.retain(|name, _| last_uses.get(name).is_some_and(|&last| last > at));
            let results = guarded(|| step.run(operands));
            let results = results.map_err(|it| Error::Evaluation(Refusal::new(&step.node, it.root_cause())))?;
            for (name, tensor) in outputs_of(&step.node).zip(results) {
                show(name, &tensor);
                values.insert(name, tensor);
            }
        }
        Ok(())
    }
}

impl Fact {
    fn with(&self, values: &[f32]) -> Result<Arc<Tensor>> {
        Ok(Tensor::from_shape(&self.shape, values)?.cast_to_dt(self.datum)?.into_owned().into())
    }
}
