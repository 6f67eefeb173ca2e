//! What a convolution or a product can do on the way out: scales, biases, a residual, an activation and pooling.

use warpmesh_isa::Element;

use super::rewriter::{Rewriter, either_way, operands_of};
use crate::call::array_cycles;
use crate::graph::{Conv, Epilogue, Function, MatMul, Node, Op, Pooling, Tensor, TensorId, Type, Window};
use crate::schedule::hides;

/// Thread instructions for each element, roughly.
const NORM_INSTRUCTIONS: usize = 33;
const ACTIVATION_INSTRUCTIONS: usize = 36;
const FP32_ACTIVATION_INSTRUCTIONS: usize = 100;

/// A convolution or a product that has been taken from the graph, to be extended.
struct Open {
    node: Node,
    weights: TensorId,
    epilogue: Epilogue,
    /// The result's axis of columns or output channels.
    axis: usize,
    /// How many neighbouring weights belong to one of those.
    run: usize,
}

impl Open {
    /// The producer of `x`, if `reader` may absorb it and it has no activation yet.
    fn new(rewriter: &Rewriter, x: TensorId, reader: &Node) -> Option<Self> {
        let graph = &*rewriter.graph;
        let node = rewriter.absorbable(x).filter(|_| graph[x].shape == graph[reader.output].shape)?.clone();
        let (weights, epilogue, axis, run) = match node.op {
            Op::Conv(Conv { weights, epilogue, pool: None, .. }) => {
                (weights, epilogue, 1, graph[weights].shape[1..].iter().product())
            }
            Op::MatMul(MatMul { b, epilogue, .. }) => (b, epilogue, graph[x].shape.len() - 1, 1),
            _ => return None,
        };
        epilogue.activation.is_none().then_some(Self { node, weights, epilogue, axis, run })
    }

    fn close(self, reader: &Node) -> Node {
        let mut op = self.node.op.clone();
        if let Op::Conv(Conv { weights, epilogue, .. }) | Op::MatMul(MatMul { b: weights, epilogue, .. }) = &mut op {
            (*weights, *epilogue) = (self.weights, self.epilogue);
        }
        self.node.joined(reader, op)
    }
}

/// Whether the warps can do so many instructions for each element of `x` beside this node, if it is a product with
/// constant weights. They then hold it up less than they would by finishing its tiles.
fn hides_behind(rewriter: &Rewriter, product: &Node, x: TensorId, instructions: usize) -> bool {
    let (graph, config) = (&*rewriter.graph, rewriter.config);
    let Op::MatMul(MatMul { a, b, .. }) = product.op else { return false };
    let (&[.., k @ (1..), n], true) = (&graph[b].shape[..], graph[b].constant.is_some()) else { return false };
    hides(config, graph[x].elements(), instructions, array_cycles(config, [1, graph[a].elements() / k, n, k]))
}

/// A constant factor or addend for each channel, as of a batch normalisation or a bias, goes into the weights and bias.
pub fn affine(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let Op::Map { function, operands, activation } = &node.op else { return None };
    let (graph, shape) = (&*rewriter.graph, &rewriter.graph[node.output].shape);
    let at = operands.iter().position(|&id| graph[id].constant.is_none())?;
    let mut open = Open::new(rewriter, operands[at], node)?;
    let rows = operands.iter().enumerate().filter(|it| it.0 != at).map(|it| rewriter.along(*it.1, shape, open.axis));
    let rows = rows.collect::<Option<Vec<_>>>()?;
    let terms = (0..shape[open.axis]).map(|channel| {
        let [a, b] = [0, 1].map(|row| rows.get(row).map_or(0.0, |it| it[channel]));
        match (function, at) {
            (Function::Add, _) => Some((1.0, a)),
            (Function::Subtract, 0) => Some((1.0, -a)),
            (Function::Subtract, _) => Some((-1.0, a)),
            (Function::Multiply, _) => Some((a, 0.0)),
            (Function::Divide, 0) => Some((1.0 / a, 0.0)),
            (Function::MultiplyAdd, 0 | 1) => Some((a, b)),
            _ => None,
        }
    });
    let is_finite = |it: &(f32, f32)| it.0.is_finite() && it.1.is_finite();
    let (factors, mut bias): (Vec<f32>, Vec<f32>) = terms.map(|it| it.filter(is_finite)).collect::<Option<_>>()?;
    if let Some(old) = open.epilogue.bias {
        let old = graph[old].constant.as_deref()?.iter().zip(&factors);
        bias.iter_mut().zip(old).for_each(|(bias, (old, factor))| *bias += old * factor);
    }
    if factors.iter().any(|&it| it != 1.0) {
        let weights = &graph[open.weights];
        let mut values = weights.constant.as_deref().filter(|_| open.epilogue.residual.is_none())?.to_vec();
        for (run, factor) in values.chunks_mut(open.run.max(1)).zip(factors.iter().cycle()) {
            run.iter_mut().for_each(|weight| *weight *= factor);
        }
        let scaled = Tensor::constant(&weights.shape, Type::Float, values);
        open.weights = rewriter.graph.add(scaled);
    }
    open.epilogue.bias = bias.iter().any(|&it| it != 0.0).then(|| rewriter.vector(bias));
    open.epilogue.activation = *activation;
    Some(open.close(node))
}

/// The warps add a residual while the unit multiplies. An int8 unit is quicker at adding it afterwards.
pub fn residual(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let graph = &*rewriter.graph;
    let operands = operands_of(Function::Add, &node.op).filter(|_| rewriter.config.element.is_float())?;
    let candidates = either_way(operands).filter_map(|[x, residual]| {
        let mut open = Open::new(rewriter, x, node).filter(|_| graph[x].shape == graph[residual].shape)?;
        open.epilogue.residual.replace(residual).is_none().then_some(open)
    });
    // The longer product hides more of that work.
    let open = candidates.max_by_key(|open| graph[open.weights].elements())?;
    let norm_adds = matches!(rewriter.reader(node), Some(Node { op: Op::Norm(_), .. }));
    (!norm_adds || !hides_behind(rewriter, &open.node, node.output, NORM_INSTRUCTIONS)).then(|| open.close(node))
}

/// An activation after a product, or one that only clamps after any map.
pub fn activation(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let &Op::Map { function: Function::Identity, ref operands, activation: Some(activation) } = &node.op else {
        return None;
    };
    if let Some(mut open) = Open::new(rewriter, operands[0], node) {
        let instructions = if rewriter.config.element == Element::Fp32 {
            FP32_ACTIVATION_INSTRUCTIONS
        } else {
            ACTIVATION_INSTRUCTIONS
        };
        let hides = |product: &Node| hides_behind(rewriter, product, node.output, instructions);
        let stays_apart = activation.clamp().is_none() && hides(&open.node) && rewriter.reader(node).is_some_and(hides);
        open.epilogue.activation = Some(activation);
        return (!stays_apart).then(|| open.close(node));
    }
    let first = rewriter.absorbable(operands[0]).filter(|_| activation.clamp().is_some())?;
    let Op::Map { function, operands, activation: None } = first.op.clone() else { return None };
    Some(first.joined(node, Op::Map { function, operands, activation: Some(activation) }))
}

/// The maximum over square, evenly padded windows after a convolution.
pub fn pool(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let Op::Pool { x, pooling: Pooling::Max, windows: [window, other] } = node.op else { return None };
    let (first, images, pooled) = (rewriter.sole(x)?, &rewriter.graph[x], &rewriter.graph[node.output]);
    let Op::Conv(conv @ Conv { pool: None, epilogue: Epilogue { residual: None, .. }, .. }) = &first.op else {
        return None;
    };
    let is_plain = other == Window { dilation: 1, after: window.before, ..window } && window == other;
    let fits = window.before < window.taps && (2..4).all(|it| pooled.shape[it] == window.outputs(images.shape[it]));
    let op = Op::Conv(Conv { pool: Some(window), ..conv.clone() });
    (is_plain && fits && [Type::Float, pooled.ty].contains(&images.ty)).then(|| first.joined(node, op))
}

/// Any operator but a move can store its result in another type.
pub fn quantization(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let [x] = operands_of(Function::Identity, &node.op)?;
    let first = rewriter.absorbable(x).filter(|it| !matches!(it.op, Op::Move { .. }))?;
    let (source, result) = (&rewriter.graph[x], &rewriter.graph[node.output]);
    (result.quantization().is_some() && source.shape == result.shape)
        .then(|| Node { output: node.output, ..first.clone() })
}
