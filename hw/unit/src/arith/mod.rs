//! The unit's arithmetic, a row at a time.
//!
//! Every block takes `dim` elements with lane 0 in the low bits, or in a DMA engine a slice of them, and is
//! combinational or a pipeline without a reset.
//! The scaler, the read-out and the shifter, which are mostly idle, advance only while their input `enable` is set.
//!
//! Floating point follows IEEE 754: it rounds to nearest with ties to even, keeps subnormals and raises no flags. Any
//! NaN that comes out of arithmetic or a conversion is the default quiet NaN.
//!
//! An operation is a chain of steps on a `Float`, which ends in the one rounding stage that all of them share:
//!
//! ```text
//! unpack ──┬── times ── plus ──┬── round      fused multiply-add
//!          ├── times ──────────┤              scaling
//!          ├─────────── plus ──┤              accumulation
//!          └───────────────────┘              conversion
//! ```
//!
//! No signal within a lane is wider than 64 bits, which keeps Verilator on single machine words.

mod bits;
mod float;
mod format;
mod integer;
mod integer_scale;
mod normalize;
mod pipeline;
mod round;
mod rows;

use std::rc::Rc;

use warpmesh_hdl::Module;
use warpmesh_isa::{Config, Element};

pub(crate) use float::Float;
pub(crate) use format::Format;
pub(crate) use normalize::{factor_multiplier, integer_to_float, row_function};
pub(crate) use pipeline::{Depth, Pipeline};
pub use rows::{load_scaler, readout, row_adder, row_max, row_narrow, row_relu, row_shift, row_widen};

/// Width of a partial sum, an accumulator element and a scale.
pub(crate) const SUM_BITS: usize = Element::ACCUMULATOR_BYTES as usize * 8;

/// A module that takes new inputs every cycle.
#[derive(Clone)]
pub struct Pipelined {
    /// The hardware.
    pub module: Rc<Module>,
    /// Cycles from the inputs to their result.
    pub latency: usize,
}

pub(crate) fn element_bits(config: &Config) -> usize {
    config.element.bytes() as usize * 8
}
