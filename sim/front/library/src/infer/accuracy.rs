//! Compares a network's tensors with the reference.

use warpmesh_graph::{Graph, Node, Op};
use warpmesh_isa::Element;

use crate::layers::{Accuracy, Layer};
use crate::{Finding, FindingKind};

/// Masks use numbers below this for minus infinity, which is what they become in a narrow float.
const HIDDEN: f32 = -1e8;

/// A reference whose elements are smaller than this is taken for rounding noise around 0.
const NOISE: f64 = 1e-4;

/// The largest relative error that the precision of this graph on this unit explains.
pub fn tolerance(graph: &Graph, element: Element) -> f64 {
    let quantizes = |node: &Node| graph[node.output].quantization().is_some() && !matches!(node.op, Op::Move { .. });
    match if graph.nodes.iter().any(quantizes) { Element::Int8 } else { element } {
        Element::Int8 => 0.25,
        Element::Bf16 => 0.1,
        Element::Fp16 => 0.02,
        Element::Fp32 => 0.001,
    }
}

impl Accuracy {
    /// An element that is not finite must be the same in both, or the error is infinite.
    pub(super) fn new(name: &str, values: &[f32], reference: &[f32], tolerance: f64) -> Self {
        let (mut differences, mut products, mut own, mut theirs, mut largest) = (0.0, 0.0, 0.0, 0.0, 0f64);
        for (&value, &right) in values.iter().zip(reference) {
            if value.is_nan() && right.is_nan()
                || value.is_infinite() && value == right
                || value.max(right) < HIDDEN && value.is_infinite()
            {
                continue;
            }
            let (value, right) = (f64::from(value), f64::from(right));
            let difference = if (value - right).is_nan() { f64::INFINITY } else { (value - right).abs() };
            differences += difference * difference;
            (products, own, theirs) = (products + value * right, own + value * value, theirs + right * right);
            largest = largest.max(difference);
        }
        let length = f64::sqrt(theirs).max(NOISE * (values.len() as f64).sqrt());
        let error = if largest == 0.0 || largest.is_infinite() { largest } else { f64::sqrt(differences) / length };
        let cosine = if largest == 0.0 { 1.0 } else { products / f64::sqrt(own * theirs) };
        let reference_overflows = values.iter().zip(reference).any(|it| it.0.is_finite() && !it.1.is_finite());
        Self { name: name.into(), error, tolerance, cosine, largest_difference: largest, reference_overflows }
    }
}

/// The finding if an output is wrong. It names the first layer that is.
pub fn mismatch(outputs: &[Accuracy], layers: &[Layer]) -> Option<Finding> {
    let Accuracy { name, error, tolerance, reference_overflows, .. } =
        outputs.iter().find(|it| it.error > it.tolerance)?;
    let name = name.escape_debug();
    let mut message = format!("`{name}` has a relative error of {error:.2e}, and at most {tolerance} is expected");
    if *reference_overflows {
        message +=
            "\n  the reference has an infinity or a NaN where the result has a number, so it may be the one at fault";
    }
    let mut before = 0f64;
    for (layer, error) in layers.iter().filter_map(|it| Some((it, it.error?))) {
        if error > *tolerance {
            let (name, op) = (layer.name.escape_debug(), &layer.op);
            message += &format!("\n  the first layer that went wrong is `{name}` ({op}), with {error:.2e}");
            message += &format!("; none before it has more than {before:.2e}");
            break;
        }
        before = before.max(error);
    }
    Some(Finding::new(FindingKind::Mismatch, message))
}
