//! Which tensors of a graph should be int8, from what reads them.

use std::collections::HashMap;

use warpmesh_graph::{Conv, Function, Graph, MatMul, Op, Pooling, Reduction, TensorId, Type};

/// What the readers of a tensor, and of the moves of it, want.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// One is a product, or runs sooner on int8 and leads to a product.
    pub int8: bool,
    /// One is quicker with a zero point of 0, or needs that.
    pub symmetry: bool,
    /// One would magnify the rounding, or is an output. So products get a copy.
    pub precision: bool,
}

impl Demand {
    pub fn is_quantized(self) -> bool {
        self.int8 && !self.precision
    }
}

/// The operands that the unit multiplies.
pub fn factors(op: &mut Op) -> Vec<&mut TensorId> {
    match op {
        Op::Conv(Conv { x: a, weights: b, .. }) | Op::MatMul(MatMul { a, b, .. }) => vec![a, b],
        _ => Vec::new(),
    }
}

/// For each float tensor that depends on an input.
pub fn demands(graph: &Graph) -> HashMap<TensorId, Demand> {
    let precise = Demand { precision: true, ..Demand::default() };
    let mut demands: HashMap<_, _> = graph.outputs.iter().map(|port| (port.tensor, precise)).collect();
    for node in graph.nodes.iter().rev() {
        let (result, operands) = (demands.get(&node.output).copied().unwrap_or_default(), node.op.operands());
        let is_variable = |id: &TensorId| graph[*id].constant.is_none();
        let tolerant = Demand { int8: result.is_quantized(), ..Demand::default() };
        let factor = |symmetry| Demand { int8: true, symmetry, precision: false };
        let demand = match &node.op {
            Op::Conv(conv) => {
                let is_padded = conv.windows.iter().any(|it| it.before + it.after > 0);
                factor(is_variable(&conv.weights) || is_padded)
            }
            Op::MatMul(matmul) => factor(is_variable(&matmul.b)),
            Op::Move { .. } => result,
            Op::Concat { .. } | Op::Gather { .. } | Op::Pool { pooling: Pooling::Max, .. } => {
                Demand { symmetry: result.symmetry, ..tolerant }
            }
            Op::Pool { .. } | Op::Reduce { reduction: Reduction::Mean, .. } => tolerant,
            Op::Map { function: Function::Add, .. }
                if operands.iter().all(|id| is_variable(id) && graph[*id].shape == graph[node.output].shape) =>
            {
                tolerant
            }
            Op::Map { function: Function::Identity, activation: Some(it), .. } if it.clamp().is_some() => tolerant,
            // A batch normalisation that follows no product.
            Op::Map { function: Function::MultiplyAdd, .. } if !operands[1..].iter().any(is_variable) => tolerant,
            Op::Map { function: Function::Add | Function::Multiply, .. } => Demand::default(),
            _ => precise,
        };
        for id in operands {
            let all = demands.entry(id).or_default();
            (all.int8, all.symmetry) = (all.int8 || demand.int8, all.symmetry || demand.symmetry);
            all.precision |= demand.precision;
        }
    }
    demands.retain(|&id, _| graph[id].ty == Type::Float && graph[id].constant.is_none());
    demands
}
