//! Moves cost nothing, but they would hide one operator from the next.

use super::rewriter::{Rewriter, operands_of};
use crate::graph::{Function, Graph, Move, Node, Op, TensorId};
use crate::layout::Layout;

/// Makes constants of the moves of constants, except where that would repeat their values.
pub fn fold_constants(graph: &mut Graph) {
    for node in std::mem::take(&mut graph.nodes) {
        let folded = match &node.op {
            Op::Move { x, how: Move::Reshape } => graph[*x].constant.clone(),
            Op::Move { x, how: how @ (Move::Transpose(_) | Move::Slice(_)) } => {
                let layout = Layout::row_major(&graph[*x].shape).moved(how, &graph[node.output].shape);
                graph[*x].constant.as_ref().zip(layout).map(|(values, layout)| layout.gather(values).into())
            }
            _ => None,
        };
        match folded {
            Some(values) => graph[node.output].constant = Some(values),
            None => graph.nodes.push(node),
        }
    }
}

/// Reads past moves that change nothing, joins two of a kind, and makes a move of a conversion to the same type.
pub fn simplify(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let source = |id: TensorId| match &rewriter.producer(id)?.op {
        Op::Move { x, how } => Some((*x, how)),
        _ => None,
    };
    let graph = &*rewriter.graph;
    let mut op = match &node.op {
        Op::Move { x, how } => match (source(*x), how) {
            (Some((x, Move::Reshape)), Move::Reshape) => Op::Move { x, how: Move::Reshape },
            (Some((x, Move::Transpose(first))), Move::Transpose(second)) => {
                Op::Move { x, how: Move::Transpose(second.iter().map(|&axis| first[axis]).collect()) }
            }
            _ => node.op.clone(),
        },
        op => match operands_of(Function::Identity, op) {
            Some([x]) if graph[x].ty == graph[node.output].ty => Op::Move { x, how: Move::Expand },
            _ => op.clone(),
        },
    };
    for id in op.operands_mut() {
        let changes_nothing = |&(x, how): &(TensorId, &Move)| {
            let layout = Layout::row_major(&graph[x].shape);
            layout.moved(how, &graph[*id].shape) == Some(layout) && graph[x].ty == graph[*id].ty
        };
        *id = source(*id).filter(changes_nothing).map_or(*id, |it| it.0);
    }
    (op != node.op).then(|| node.recast(&node.label, op))
}
