//! The graph compiler's front end: from an ONNX file to a [`Graph`](warpmesh_graph::Graph), and a reference for it.
//!
//! | Step | Modules |
//! |---|---|
//! | [`Model::open`] reads the file, and spells old and quantised operators in plain ones | `model`, `rewrite` |
//! | [`Model::import`] has tract find each node's shapes, and its values if they are constant | `import`, `step` |
//! | It turns every other node into the graph's operators | `operators` |
//! | [`Reference::evaluate`] has tract compute the nodes in turn, without any of our code | `reference` |
//! | [`quantize`] chooses int8 types from what the reference gives for some samples | `quantize` |

mod error;
mod import;
mod model;
mod operators;
mod quantize;
mod reference;
mod rewrite;
mod step;
mod value;

pub use error::{Error, Refusal};
pub use model::{Input, Model};
pub use operators::operators;
pub use quantize::quantize;
pub use reference::Reference;
