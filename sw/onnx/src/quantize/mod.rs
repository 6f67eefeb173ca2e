//! Quantises a float graph for an int8 unit. Only the types of tensors change: the compiler rounds the weights.

mod demand;
mod histogram;

use std::collections::HashMap;

use warpmesh_graph::{Function, Graph, Node, Op, Pooling, Tensor, TensorId, Type};

use self::demand::{Demand, demands, factors};
use self::histogram::Histogram;
use crate::error::Error;
use crate::reference::Reference;

/// Gives the operands of every product, and the tensors between products, the quantisation that best suits their values
/// for these samples. Each sample has the values of all inputs. What is quantised already stays as it is.
pub fn quantize(graph: &mut Graph, reference: &Reference, samples: &[Vec<Vec<f32>>]) -> Result<(), Error> {
    let mut demands = demands(graph);
    for node in graph.nodes.iter().filter(|it| matches!(it.op, Op::Move { .. })) {
        demands.remove(&node.output);
    }
    demands.retain(|_, it| it.int8);

    let mut histograms = HashMap::<_, Histogram>::new();
    for sample in samples.iter().filter(|_| !demands.is_empty()) {
        reference.evaluate(sample, &mut |id, values| {
            if demands.contains_key(&id) {
                histograms.entry(id).or_default().add(values);
            }
        })?;
    }

    let mut for_copies = HashMap::new();
    for (id, histogram) in histograms {
        let ty = Type::Quantized(histogram.quantization(demands[&id].symmetry));
        if demands[&id].is_quantized() {
            graph[id].ty = ty;
        } else {
            for_copies.insert(id, ty);
        }
    }
    share(graph, &demands);
    connect(graph, for_copies);
    Ok(())
}

/// An operator that only selects or joins values is a plain copy, and rounds nothing, if its tensors have one type.
fn share(graph: &mut Graph, demands: &HashMap<TensorId, Demand>) {
    let selections = graph.nodes.iter().filter_map(|node| match node.op {
        Op::Pool { x, pooling: Pooling::Max, .. } | Op::Gather { x, .. } => Some((x, node.output)),
        _ => None,
    });
    let joins = graph.nodes.iter().rev().filter(|node| matches!(node.op, Op::Concat { .. }));
    let parts = joins.flat_map(|node| node.op.operands().into_iter().map(|part| (node.output, part)));
    for (from, to) in Vec::from_iter(selections.chain(parts)) {
        if let (Some(quantization), Some(demand)) = (graph[from].quantization(), demands.get(&to))
            && demand.is_quantized()
            && (quantization.zero_point == 0 || !demand.symmetry)
        {
            graph[to].ty = graph[from].ty;
        }
    }
}

/// Gives each move the type of its source, and each product a copy of any float operand, of these types.
fn connect(graph: &mut Graph, mut types: HashMap<TensorId, Type>) {
    let mut copies = HashMap::new();
    for mut node in std::mem::take(&mut graph.nodes) {
        if let Op::Move { x, .. } = node.op {
            graph[node.output].ty = graph[x].ty;
            types.extend(types.get(&x).map(|&ty| (node.output, ty)));
        }
        let Node { name, label, op, .. } = &mut node;
        for id in factors(op) {
            let Some(&ty) = types.get(id) else { continue };
            let copy = Tensor::new(&graph[*id].shape, ty);
            *id = *copies
                .entry(*id)
                .or_insert_with(|| graph.push(name, label, Op::map(Function::Identity, &[*id]), copy));
        }
        graph.nodes.push(node);
    }
}
