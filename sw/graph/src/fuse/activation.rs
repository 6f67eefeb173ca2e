//! Recognises an activation however it is spelt, by its values.
//!
//! Where a few maps make a tensor from one other and from uniform constants, they are a function of one number. That is
//! compared with each activation at points from the smallest magnitudes to the largest.

use std::f64::consts::{FRAC_2_PI, SQRT_2};

use super::rewriter::Rewriter;
use crate::graph::Activation::{self, *};
use crate::graph::{Function, Node, Op, TensorId, Type};

/// The longest chain of maps.
const MOST_STEPS: usize = 9;

const ACTIVATIONS: [Activation; 10] =
    [Relu, Relu6, Swish, Gelu, GeluTanh, Sigmoid, HardSwish, HardSigmoid, Softsign, Mish];

pub fn recognize(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let graph = &*rewriter.graph;
    let operand = |node: &Node| match &node.op {
        Op::Map { operands, .. } => operands.iter().copied().find(|&id| graph[id].constant.is_none()),
        _ => None,
    };
    let sources = std::iter::successors(operand(node), |&id| operand(rewriter.exact(id)?)).take(MOST_STEPS);
    let sources = Vec::from_iter(sources.filter(|&id| graph[id].shape == graph[node.output].shape));
    let is_whole = matches!(graph[node.output].ty, Type::Integer | Type::Bool);
    let (source, activation) = sources.into_iter().rev().filter(|_| !is_whole).find_map(|source| {
        let agrees = |activation: Activation, x: f64| {
            let (spelt, exact) = (evaluate(rewriter, node, source, x, MOST_STEPS)?, apply(activation, x));
            // Constants are rounded to binary32, and a sum such as 1 + erf(x) cancels.
            Some((spelt - exact).abs() <= 1e-4 * exact.abs() + 1e-13 * x.abs().min(100.0))
        };
        let found = ACTIVATIONS.into_iter().find(|&it| points().all(|x| agrees(it, x) == Some(true)));
        Some((source, found?))
    })?;
    let op = Op::activate(activation, source);
    (op != node.op).then(|| node.recast(&format!("{activation:?}"), op))
}

fn points() -> impl Iterator<Item = f64> {
    let magnitudes = (1..64).map(|it| f64::from(it) * 0.1427).chain((-100..=120).step_by(4).map(|it| 2f64.powi(it)));
    magnitudes.flat_map(|it| [it, -it]).chain([0.0])
}

/// The value of a node where its `source` is x, if so many steps of simple maps make it from that alone.
fn evaluate(rewriter: &Rewriter, node: &Node, source: TensorId, x: f64, steps: usize) -> Option<f64> {
    let Op::Map { function, operands, activation } = &node.op else { return None };
    let value = |&id: &TensorId| match rewriter.graph[id].uniform() {
        Some(value) => Some(value.into()),
        None if id == source => Some(x),
        None => evaluate(rewriter, rewriter.exact(id)?, source, x, steps.checked_sub(1)?),
    };
    let result = match (function, &operands.iter().map(value).collect::<Option<Vec<f64>>>()?[..]) {
        (Function::Identity, &[a]) => a,
        (Function::Negate, &[a]) => -a,
        (Function::Abs, &[a]) => a.abs(),
        (Function::Reciprocal, &[a]) => 1.0 / a,
        (Function::Exp, &[a]) => a.exp(),
        (Function::Erf, &[a]) => libm::erf(a),
        (Function::Add, &[a, b]) => a + b,
        (Function::Subtract, &[a, b]) => a - b,
        (Function::Multiply, &[a, b]) => a * b,
        (Function::Divide, &[a, b]) => a / b,
        (Function::Min, &[a, b]) => a.min(b),
        (Function::Max, &[a, b]) => a.max(b),
        (Function::Power, &[a, b]) => a.powf(b),
        (Function::MultiplyAdd, &[a, b, c]) => a * b + c,
        (Function::Clip, &[a, b, c]) => a.max(b).min(c),
        _ => return None,
    };
    Some(activation.map_or(result, |it| apply(it, result)))
}

fn apply(activation: Activation, x: f64) -> f64 {
    let elu = |alpha: f64| if x > 0.0 { x } else { alpha * x.exp_m1() };
    match activation {
        Relu => x.max(0.0),
        Relu6 => x.clamp(0.0, 6.0),
        Swish => x * apply(Sigmoid, x),
        Gelu => x * libm::erfc(-x / SQRT_2) / 2.0,
        GeluTanh => x * apply(Sigmoid, 2.0 * FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3))),
        Sigmoid => 1.0 / (1.0 + (-x).exp()),
        Tanh => x.tanh(),
        HardSwish => x * apply(HardSigmoid, x),
        HardSigmoid => apply(Relu6, x + 3.0) / 6.0,
        Elu => elu(1.0),
        Selu => 1.050701 * elu(1.6732632),
        Softplus => x.max(0.0) + (-x.abs()).exp().ln_1p(),
        Softsign => x / (1.0 + x.abs()),
        Mish => x * apply(Softplus, x).tanh(),
    }
}
