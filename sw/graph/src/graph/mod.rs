//! A network as a list of operators on tensors of fixed shapes.

mod op;
mod tensor;

use std::ops::{Index, IndexMut};

pub use op::*;
pub use tensor::*;

/// One operator, which defines one tensor.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its name in the model. Neighbours with one name are reported as one layer.
    pub name: String,
    /// What the model calls the operator. Fusion joins these, as in `Conv+Relu`.
    pub label: String,
    /// What it computes.
    pub op: Op,
    /// The result.
    pub output: TensorId,
}

/// An input or an output of the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    /// Its name in the model.
    pub name: String,
    /// NumPy's name for its type in the model.
    pub scalar: &'static str,
    /// Its values.
    pub tensor: TensorId,
}

/// A network. Passes add tensors and rewrite nodes, but a [`TensorId`] always stands for the same values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    tensors: Vec<Tensor>,
    /// Each comes after those whose results it reads.
    pub nodes: Vec<Node>,
    /// In the model's order.
    pub inputs: Vec<Port>,
    /// Likewise. One may be a constant or an input.
    pub outputs: Vec<Port>,
}

impl Graph {
    /// Adds a tensor.
    pub fn add(&mut self, tensor: Tensor) -> TensorId {
        self.tensors.push(tensor);
        TensorId(self.tensors.len() - 1)
    }

    /// Appends a node, and returns its result.
    pub fn push(&mut self, name: &str, label: &str, op: Op, output: Tensor) -> TensorId {
        let output = self.add(output);
        self.nodes.push(Node { name: name.into(), label: label.into(), op, output });
        output
    }

    /// Removes the nodes on which no output depends, and frees the constants that are then unused.
    pub fn prune(&mut self) {
        let mut is_needed = vec![false; self.tensors.len()];
        self.outputs.iter().for_each(|port| is_needed[port.tensor.0] = true);
        for node in self.nodes.iter().rev() {
            if is_needed[node.output.0] {
                node.op.operands().into_iter().for_each(|it| is_needed[it.0] = true);
            }
        }
        self.nodes.retain(|node| is_needed[node.output.0]);
        self.tensors.iter_mut().zip(is_needed).filter(|it| !it.1).for_each(|it| it.0.constant = None);
    }
}

impl Index<TensorId> for Graph {
    type Output = Tensor;

    fn index(&self, id: TensorId) -> &Tensor {
        &self.tensors[id.0]
    }
}

impl IndexMut<TensorId> for Graph {
    fn index_mut(&mut self, id: TensorId) -> &mut Tensor {
        &mut self.tensors[id.0]
    }
}
