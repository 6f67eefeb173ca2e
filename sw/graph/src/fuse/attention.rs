//! Attention: a product, any scales and a mask, a softmax, and another product.

use warpmesh_sw::attention::Problem;

use super::rewriter::{Rewriter, either_way};
use crate::graph::{Attention, Epilogue, Function, MatMul, Node, Op, TensorId, Type};

pub fn recognize(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let (graph, [weights, v]) = (&*rewriter.graph, plain_product(node)?);
    let softmax = rewriter.absorbable(weights)?;
    let &Op::Softmax { x: scores, axis, is_log: false } = &softmax.op else { return None };
    let masked =
        rewriter.absorbable(scores).and(rewriter.made_by(Function::Add, scores)).into_iter().flat_map(either_way);
    let mut readings = masked.map(|[scores, mask]| (scores, Some(mask))).chain([(scores, None)]);
    let ([q, keys], mask, scale) = readings.find_map(|(scores, mask)| {
        let (product, scale) = unscaled(rewriter, scores);
        Some((plain_product(rewriter.absorbable(product)?)?, mask, scale))
    })?;
    let [(q, q_scale), (keys, key_scale)] = [q, keys].map(|it| unscaled(rewriter, it));
    let scale = scale * q_scale * key_scale;

    let (&[ref leading @ .., length, head], &key_length) = (&graph[q].shape[..], graph[keys].shape.last()?) else {
        return None;
    };
    let shapes = [(keys, [head, key_length]), (v, [key_length, head]), (weights, [length, key_length])];
    let fits = |(id, sides): (TensorId, [usize; 2])| graph[id].shape == [leading, &sides].concat();
    let is_regular = leading.len() <= 2 && axis == leading.len() + 1 && shapes.into_iter().all(fits);
    let problem =
        Problem { key_length: key_length as u32, scale: Some(scale), ..Problem::new(length as u32, head as u32) };
    let op = Op::Attention(Attention { q, keys, v, mask, scale });
    let is_possible = is_regular && graph[node.output].ty != Type::Integer && problem.check(rewriter.config).is_ok();
    is_possible.then(|| Node { name: softmax.name.clone(), ..node.recast("Attention", op) })
}

fn plain_product(node: &Node) -> Option<[TensorId; 2]> {
    match node.op {
        Op::MatMul(MatMul { a, b, epilogue }) if epilogue == Epilogue::default() => Some([a, b]),
        _ => None,
    }
}

/// A tensor without the uniform factors that were last applied to it, and their product.
fn unscaled(rewriter: &Rewriter, id: TensorId) -> (TensorId, f32) {
    let peel =
        |&(id, scale): &(TensorId, f32)| rewriter.sole(id).and(rewriter.scaled(id)).map(|it| (it.0, scale * it.1));
    std::iter::successors(Some((id, 1.0)), peel).last().unwrap_or((id, 1.0))
}
