//! The one value from which the Verilog, the reference model and the C headers are made.

use serde::{Deserialize, Serialize};

use crate::map::MAX_MOVE_BYTES;

/// Width of the AXI ID signals. The unit uses ID 0 alone, so that responses keep their order.
pub const AXI_ID_BITS: usize = 1;

/// The type of a scratchpad element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    /// IEEE binary32, summed in binary32.
    Fp32,
    /// IEEE binary16, summed in binary32.
    Fp16,
    /// bfloat16, summed in binary32.
    Bf16,
    /// Two's complement bytes, summed in 32 bits.
    Int8,
}

impl Element {
    /// Every type.
    pub const ALL: [Self; 4] = [Self::Fp32, Self::Fp16, Self::Bf16, Self::Int8];

    /// Size of an accumulator element, which is the same for all types.
    pub const ACCUMULATOR_BYTES: u32 = 4;

    /// Size of an element.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Fp32 => 4,
            Self::Fp16 | Self::Bf16 => 2,
            Self::Int8 => 1,
        }
    }

    /// Whether sums are binary32 rather than integers.
    pub const fn is_float(self) -> bool {
        !matches!(self, Self::Int8)
    }

    /// The load scale that changes nothing. It has the element's type, except that int8 scales by a binary32.
    pub const fn identity_load_scale(self) -> u32 {
        match self {
            Self::Fp32 | Self::Int8 => 1f32.to_bits(),
            Self::Fp16 => 0x3C00,
            Self::Bf16 => 0x3F80,
        }
    }
}

/// Which meaning CISC words have. Nothing in a word or a program tells the versions apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CiscVersion {
    /// Every word is undefined.
    None,
    /// Tiles sit in fixed quarters of the scratchpad.
    V1,
    /// Words name sixteenths of the scratchpad.
    V2,
}

/// Optional parts of the unit. One that is left out costs no logic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features {
    /// The output-stationary dataflow. Without it, the dataflow bit is ignored.
    pub output_stationary: bool,
    /// Transposed operands.
    pub transposes: bool,
    /// A COMPUTE may write its result to the scratchpad.
    pub compute_to_scratchpad: bool,
    /// Loads of element-width data are scaled. Without it, the scale is ignored.
    pub load_scale: bool,
    /// Values read from the accumulator are scaled. Without it, the scale is ignored.
    pub store_scale: bool,
    /// The accumulator can be stored at its own width.
    pub full_width_store: bool,
    /// Max pooling in MVOUT.
    pub pooling: bool,
    /// The COUNTER command.
    pub counters: bool,
}

/// Latencies of the SIMT cores, in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoreTiming {
    /// Least gap between two instructions of a warp.
    pub issue_gap: u32,
    /// Extra wait before an instruction that uses an earlier one's result.
    pub dependency_gap: u32,
    /// Gap after a branch, jump, CSR access or warp control.
    pub control_gap: u32,
    /// A shared-memory load that meets no conflict.
    pub shared_latency: u32,
    /// A global load that hits in the L1 cache. A miss adds `dram_latency`.
    pub l1_latency: u32,
    /// Size of each core's L1 cache.
    pub l1_kib: u32,
    /// From the last arrival at a barrier to the release.
    pub barrier_latency: u32,
}

/// A whole machine: matrix unit, SIMT cluster and main memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Config {
    /// The preset that this started from.
    pub base: String,
    /// The array is `dim` × `dim`.
    pub dim: u32,
    /// The type of A, B and the scratchpad.
    pub element: Element,
    /// Size of the scratchpad, which is also the cluster's shared memory.
    pub scratchpad_kib: u32,
    /// Size of the accumulator.
    pub accumulator_kib: u32,
    /// Pipeline depth of each processing element, from 1 to [`Config::MAX_PE_STAGES`].
    pub pe_stages: u32,
    /// Width of the AXI data buses: a power of two from 4 to 128.
    pub axi_bytes: u32,
    /// The meaning of CISC words.
    pub cisc: CiscVersion,
    /// The tile that CISC words work on, in blocks along I, J and K.
    pub cisc_tile: [u32; 3],
    /// Optional parts.
    #[serde(flatten)]
    pub features: Features,
    /// Number of clusters.
    pub clusters: u32,
    /// Cores in a cluster.
    pub cores: u32,
    /// Warps in a core.
    pub warps: u32,
    /// Lanes in a warp.
    pub lanes: u32,
    /// Latencies of the cores.
    #[serde(flatten)]
    pub timing: CoreTiming,
    /// Cycles from a request to main memory until its answer.
    pub dram_latency: u32,
    /// Bandwidth of main memory, for reads and writes together.
    pub dram_bytes_per_cycle: u32,
}

impl Config {
    /// Deepest pipeline of a processing element.
    pub const MAX_PE_STAGES: u32 = 6;

    /// Banks of the scratchpad.
    pub const SCRATCHPAD_BANKS: u32 = 4;

    /// Size of the scratchpad.
    pub const fn scratchpad_bytes(&self) -> u32 {
        self.scratchpad_kib * 1024
    }

    /// Size of a scratchpad row.
    pub const fn row_bytes(&self) -> u32 {
        self.dim * self.element.bytes()
    }

    /// Size of an accumulator row.
    pub const fn accumulator_row_bytes(&self) -> u32 {
        self.dim * Element::ACCUMULATOR_BYTES
    }

    /// Rows in the scratchpad, a power of two.
    pub const fn scratchpad_rows(&self) -> u32 {
        self.scratchpad_bytes() / self.row_bytes()
    }

    /// Rows in the accumulator, a power of two.
    pub const fn accumulator_rows(&self) -> u32 {
        self.accumulator_kib * 1024 / self.accumulator_row_bytes()
    }

    /// Most columns in one MVIN or MVOUT.
    pub fn max_move_columns(&self) -> u32 {
        self.dim.max(MAX_MOVE_BYTES / self.element.bytes())
    }

    /// Hardware threads in a cluster.
    pub const fn threads(&self) -> u32 {
        self.cores * self.warps * self.lanes
    }
}
