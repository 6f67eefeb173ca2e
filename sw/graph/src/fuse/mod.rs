//! Rewrites a graph into fewer, larger operators.
//!
//! A rule looks back from one node, and may give it another operator with the same result. The nodes that it no longer
//! reads are then dropped, unless something else does. So no tensor changes its meaning.

mod activation;
mod attention;
mod epilogue;
mod moves;
mod norm;
mod projections;
mod rewriter;

use warpmesh_isa::Config;

use self::rewriter::{Rewriter, Rule};
use crate::graph::Graph;

/// Spelt-out forms are found first, because a product would take their first steps for its own.
const PASSES: [&[Rule]; 3] = [
    &[moves::simplify, activation::recognize, norm::recognize, norm::center, norm::affine, attention::recognize],
    &[epilogue::affine, epilogue::residual, epilogue::activation, epilogue::pool, epilogue::quantization],
    &[norm::residual],
];

/// Fuses all that this machine gains by.
pub fn fuse(graph: &mut Graph, config: &Config) {
    moves::fold_constants(graph);
    graph.prune();
    for rules in PASSES {
        Rewriter::new(graph, config).run(rules);
        graph.prune();
    }
    projections::merge(graph);
    graph.prune();
}
