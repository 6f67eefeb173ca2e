//! The parts that a unit may lack.

use serde::{Deserialize, Serialize};

/// Optional parts of the unit. One that is left out costs no logic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features {
    /// The output-stationary dataflow. Without it, a COMPUTE in that dataflow is refused.
    pub output_stationary: bool,
    /// Transposed operands.
    pub transposes: bool,
    /// A COMPUTE may write its result to the scratchpad.
    pub compute_to_scratchpad: bool,
    /// Loads of element-width data are scaled. Without it, a load with a scale other than 1 is refused.
    pub load_scale: bool,
    /// Values read from the accumulator are scaled. Without it, a store with a scale other than 1 is refused.
    pub store_scale: bool,
    /// The accumulator can be stored at its own width.
    pub full_width_store: bool,
    /// Max pooling in MVOUT.
    pub pooling: bool,
    /// The COUNTER command.
    pub counters: bool,
    /// LOOP_CONV_WS, and load `repeats` above 1. A report from before this and the next two were settings ran
    /// without them.
    #[serde(default)]
    pub convolution: bool,
    /// LayerNorm, softmax and iGELU. It needs int8 and `store_scale`.
    #[serde(default)]
    pub normalization: bool,
    /// A store scale for each column, with an offset and a clamp. It needs int8 and `store_scale`.
    #[serde(default)]
    pub column_scale: bool,
}
