//! Narrow data paths, which take several cycles for what a full-width one does in one.

use serde::{Deserialize, Serialize};

/// Into how many slices a word is cut, to move a slice a cycle. This trades cycles for logic, and changes no result. A
/// report from before these were settings ran with the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Slices {
    /// Of a row that a DMA engine moves, if it holds sums or is scaled. It divides the number of scalers too.
    pub dma_slices: u32,
    /// Of a line at the cores' port to the scratchpad.
    pub smem_slices: u32,
}

impl Slices {
    /// With more, a core's store could still be under way when its next command reads the scratchpad.
    pub const MAX_SMEM: u32 = 4;
}

impl Default for Slices {
    fn default() -> Self {
        Self { dma_slices: 1, smem_slices: 1 }
    }
}
