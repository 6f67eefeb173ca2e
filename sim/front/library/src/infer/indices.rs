//! The results of ArgMax and ArgMin. Rounding may decide a near tie either way, and the distance between two indices
//! means nothing, so such a result is judged by the reference's values at the places that it chose.

use std::borrow::Cow;
use std::collections::HashMap;

use warpmesh_graph::{Graph, Move, Op, Reduction, TensorId};

/// The tensors of a graph that hold such indices.
pub struct Indices<'a> {
    graph: &'a Graph,
    /// For each, the tensor and the axis that it indexes.
    sources: HashMap<TensorId, (TensorId, usize)>,
    /// The reference's values of those.
    scores: HashMap<TensorId, Vec<f32>>,
}

impl<'a> Indices<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let mut sources = HashMap::new();
        for node in &graph.nodes {
            let source = match &node.op {
                Op::Reduce { x, reduction: Reduction::Argmax { .. } | Reduction::Argmin { .. }, axes } => {
                    axes.first().map(|&axis| (*x, axis))
                }
                Op::Move { x, how: Move::Reshape } => sources.get(x).copied(),
                _ => None,
            };
            sources.extend(source.map(|it| (node.output, it)));
        }
        Self { graph, sources, scores: HashMap::new() }
    }

    /// Takes note of one of the reference's tensors.
    pub fn see(&mut self, tensor: TensorId, values: &[f32]) {
        if self.sources.values().any(|it| it.0 == tensor) {
            self.scores.insert(tensor, values.into());
        }
    }

    /// What the `values` of a tensor choose if they are indices, with NaN for one out of range. Otherwise, themselves.
    pub fn resolve<'v>(&self, tensor: TensorId, values: &'v [f32]) -> Cow<'v, [f32]> {
        let Some((x, axis)) = self.sources.get(&tensor) else { return values.into() };
        let Some(scores) = self.scores.get(x) else { return values.into() };
        let shape = &self.graph[*x].shape;
        let (count, inner) = (shape[*axis], shape[axis + 1..].iter().product::<usize>());
        let chosen = |(at, &index): (usize, &f32)| match (0.0..count as f32).contains(&index) {
            true => scores[(at / inner * count + index as usize) * inner + at % inner],
            false => f32::NAN,
        };
        values.iter().enumerate().map(chosen).collect()
    }
}
