//! Makes one product of those that project one tensor into attention's queries, keys and values. Attention takes
//! strided operands, so its parts need no copy.

use std::collections::{HashMap, HashSet};

use crate::graph::{Attention, Epilogue, Graph, MatMul, Move, Node, Op, Tensor, TensorId, Type};

/// A product with a constant matrix, which has no more than a bias.
struct Projection {
    node: Node,
    matmul: MatMul,
}

pub fn merge(graph: &mut Graph) {
    let mut projected = HashSet::new();
    for node in graph.nodes.iter().rev() {
        match node.op {
            Op::Attention(Attention { q, keys, v, .. }) => projected.extend([q, keys, v]),
            Op::Move { x, .. } if projected.contains(&node.output) => projected.extend([x]),
            _ => {}
        }
    }
    let mut groups = HashMap::<TensorId, Vec<Projection>>::new();
    for node in graph.nodes.iter().filter(|it| projected.contains(&it.output) && graph[it.output].ty == Type::Float) {
        if let Op::MatMul(matmul @ MatMul { epilogue: Epilogue { residual: None, activation: None, .. }, .. }) =
            &node.op
            && let Tensor { shape, constant: Some(_), .. } = &graph[matmul.b]
            && let [(1..), (1..)] = shape[..]
        {
            groups.entry(matmul.a).or_default().push(Projection { node: node.clone(), matmul: matmul.clone() });
        }
    }
    groups.retain(|_, group| group.len() > 1);
    let members = groups.iter().flat_map(|(&a, group)| group.iter().map(move |it| (it.node.output, a)));
    let members: HashMap<_, _> = members.collect();
    for node in std::mem::take(&mut graph.nodes) {
        match members.get(&node.output) {
            Some(a) => groups.remove(a).into_iter().for_each(|group| push_merged(graph, &group)),
            None => graph.nodes.push(node),
        }
    }
}

/// Appends one product under the first one's name, and a slice of it for each.
fn push_merged(graph: &mut Graph, group: &[Projection]) {
    let Projection { node: first, matmul: MatMul { a, b, .. } } = &group[0];
    let (depth, widths) = (graph[*b].shape[0], Vec::from_iter(group.iter().map(|it| graph[it.matmul.b].shape[1])));
    let side_by_side = |rows: usize, part: fn(&MatMul) -> Option<TensorId>| {
        let mut values = Vec::new();
        for (row, (it, &width)) in (0..rows).flat_map(|row| group.iter().zip(&widths).map(move |it| (row, it))) {
            match part(&it.matmul).and_then(|id| graph[id].constant.as_deref()) {
                Some(own) => values.extend(&own[row * width..][..width]),
                None => values.resize(values.len() + width, 0.0),
            }
        }
        values
    };
    let (weights, bias) = (side_by_side(depth, |it| Some(it.b)), side_by_side(1, |it| it.epilogue.bias));
    let mut shape = graph[first.output].shape.clone();
    let (last, width) = (shape.len() - 1, bias.len());
    shape[last] = width;
    let b = graph.add(Tensor::constant(&[depth, width], Type::Float, weights));
    let epilogue =
        Epilogue { bias: Some(graph.add(Tensor::constant(&[width], Type::Float, bias))), ..Epilogue::default() };
    let label = format!("{} x {}", group.len(), first.label);
    let x =
        graph.push(&first.name, &label, Op::MatMul(MatMul { a: *a, b, epilogue }), Tensor::new(&shape, Type::Float));
    let mut slices = vec![(0, 1); shape.len()];
    for (it, width) in group.iter().zip(widths) {
        let op = Op::Move { x, how: Move::Slice(slices.clone()) };
        graph.nodes.push(Node { op, output: it.node.output, ..first.clone() });
        slices[last].0 += width;
    }
}
