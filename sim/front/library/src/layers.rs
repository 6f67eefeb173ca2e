//! What a report says of a network.

use std::collections::BTreeMap;

use serde::Serialize;

/// One layer: a node of the model, with those that were fused into it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Layer {
    /// The node's name.
    pub name: String,
    /// Its operators, as in `Conv+Relu`.
    pub op: String,
    /// The first of its `cycles`, from reset.
    pub start: u64,
    /// From the end of the layer before to its own.
    pub cycles: u64,
    /// For a product that began beside the layer before, that layer's `cycles`; otherwise 0.
    pub shared_cycles: u64,
    /// Multiply-adds, as the model states them.
    pub macs: u64,
    /// The fewest cycles that the array and the memory allow.
    pub bound_cycles: u64,
    /// `macs` over what all processing elements could do in `cycles` and `shared_cycles`.
    pub utilization: f64,
    /// What crossed the DRAM's pins, in both directions.
    pub dram_bytes: u64,
    /// What the mesh waited for most: `load`, `store`, `bank`, or the `cores`, which give it its commands.
    pub waited_for: &'static str,
    /// How the meshes spent its `cycles`, by the names of the report's `mesh_cycles`, and summed over clusters.
    /// Several clusters are counted at the ends of rounds, so the sum may then be off by a round.
    pub mesh_cycles: BTreeMap<&'static str, u64>,
    /// The [`Accuracy::error`] of its result, if the reference has that.
    pub error: Option<f64>,
}

/// How far a tensor is from the reference.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The tensor's name.
    pub name: String,
    /// The length of the difference over that of the reference.
    pub error: f64,
    /// The largest `error` that counts as right.
    pub tolerance: f64,
    /// Of the angle between the two.
    pub cosine: f64,
    /// The largest difference in one element.
    pub largest_difference: f64,
    /// The reference has an infinity or a NaN where the tensor has a number.
    #[serde(skip)]
    pub(crate) reference_overflows: bool,
}
