//! LayerNorm and RMSNorm: their spelt-out forms, their gain and bias, and a residual before them.

use super::rewriter::{Rewriter, either_way, operands_of};
use crate::graph::{Function, Node, Norm, Op, Reduction, TensorId};

/// x / sqrt(mean(x²) + ε)
pub fn recognize(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let inverse = |[x, factor]: [TensorId; 2]| Some([x, rewriter.made_by::<1>(Function::Reciprocal, factor)?[0]]);
    let product = || either_way(operands_of(Function::Multiply, &node.op)?).find_map(inverse);
    let [x, deviation] = operands_of(Function::Divide, &node.op).or_else(product)?;
    let [sum] = rewriter.made_by(Function::Sqrt, deviation)?;
    let mut terms = either_way(rewriter.made_by(Function::Add, sum)?);
    let (variance, epsilon) = terms.find_map(|[it, epsilon]| Some((it, rewriter.graph[epsilon].uniform()?)))?;
    let (averaged, is_squared) = mean(rewriter, variance)?;
    let squares = || {
        let is_power = |[base, power]: [TensorId; 2]| base == x && rewriter.graph[power].uniform() == Some(2.0);
        rewriter.made_by(Function::Multiply, averaged) == Some([x, x])
            || rewriter.made_by(Function::Power, averaged).is_some_and(is_power)
    };
    let is_norm = if is_squared { averaged == x } else { squares() };
    let norm = Norm { x, residual: None, gain: None, bias: None, epsilon, is_rms: true };
    let keeps_shape = rewriter.graph[x].shape == rewriter.graph[node.output].shape;
    (is_norm && keeps_shape && epsilon >= 0.0).then(|| node.recast("RMSNormalization", Op::Norm(norm)))
}

/// RMSNorm of x − mean(x) is LayerNorm.
pub fn center(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let Op::Norm(norm @ Norm { is_rms: true, residual: None, .. }) = &node.op else { return None };
    let [x, center] = rewriter.made_by(Function::Subtract, norm.x)?;
    let op = Op::Norm(Norm { x, is_rms: false, ..*norm });
    (mean(rewriter, center)? == (x, false)).then(|| node.recast("LayerNormalization", op))
}

/// What a tensor is the mean of along the last axis, and whether it is that of the squares.
fn mean(rewriter: &Rewriter, id: TensorId) -> Option<(TensorId, bool)> {
    let (sum, factor) = rewriter.scaled(id).unwrap_or((id, 1.0));
    let Op::Reduce { x, reduction, axes } = &rewriter.exact(sum)?.op else { return None };
    let (&length, others) = rewriter.graph[*x].shape.split_last()?;
    let weight = match reduction {
        Reduction::Mean => factor,
        Reduction::Sum | Reduction::SumOfSquares => factor * length as f32,
        _ => return None,
    };
    (axes == &[others.len()] && (weight - 1.0).abs() < 1e-6).then_some((*x, *reduction == Reduction::SumOfSquares))
}

/// A constant row that multiplies a norm's result, or is added to it.
pub fn affine(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let gain = operands_of(Function::Multiply, &node.op);
    let shape = &rewriter.graph[node.output].shape;
    let (first, mut norm, row) = either_way(gain.or(operands_of(Function::Add, &node.op))?).find_map(|[x, row]| {
        let first = rewriter.absorbable(x).filter(|_| rewriter.graph[x].shape == *shape)?;
        let Op::Norm(norm @ Norm { bias: None, .. }) = &first.op else { return None };
        let row = rewriter.along(row, shape, shape.len() - 1)?;
        (gain.is_none() || norm.gain.is_none()).then(|| (first.clone(), norm.clone(), row))
    })?;
    *(if gain.is_some() { &mut norm.gain } else { &mut norm.bias }) = Some(rewriter.vector(row));
    Some(Node { op: Op::Norm(norm), output: node.output, ..first })
}

/// A sum that only a norm reads.
pub fn residual(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let Op::Norm(norm @ Norm { residual: None, .. }) = &node.op else { return None };
    let sum = rewriter.absorbable(norm.x)?;
    let [x, residual] = operands_of(Function::Add, &sum.op)?;
    let op = Op::Norm(Norm { x, residual: Some(residual), ..*norm });
    let label = format!("{}+{}", sum.label, node.label);
    (rewriter.graph[x].shape == rewriter.graph[residual].shape).then(|| node.recast(&label, op))
}
