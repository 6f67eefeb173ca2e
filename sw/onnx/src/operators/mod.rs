//! The ONNX operators that may depend on an input, and how each is said in the graph's operators.

mod elementwise;
mod indexing;
mod moves;
mod norms;
mod products;
mod quantized;
mod reductions;
mod resize;
mod site;
mod table;
mod windows;

use tract_onnx::pb::NodeProto;

pub use self::quantized::constant_quantization;
use self::site::Operator;
pub use self::site::Site;
use self::table::OPERATORS;

pub fn find(node: &NodeProto) -> Option<&'static Operator> {
    OPERATORS.iter().find(|it| it.name == node.op_type && node.domain.is_empty())
}

/// The names of the operators that run on the device. Those on quantised integers, such as `QLinearConv`, and
/// `Upsample` are first rewritten into these.
pub fn operators() -> impl Iterator<Item = &'static str> {
    OPERATORS.iter().map(|it| it.name)
}
