//! The ways in which Gemmini's and Virgo's software writes a scale of 1. A unit with no scaler takes only these.

use crate::NumberFormat;

/// Means 1 in every scale of every unit. CISC word 16 sends it to fp16 units too.
pub const BINARY32_ONE: u32 = NumberFormat::FP32.one();

/// Means 1 on an fp16 unit: in the low half of a load scale, and as the whole store scale.
pub const BINARY16_ONE: u32 = NumberFormat::FP16.one();

/// Means 1 where Gemmini's C type for the scale is an integer: in a load of sums that are wider than elements, and as
/// an fp16 unit's store scale.
pub const INTEGER_ONE: u32 = 1;
