//! The one value from which the Verilog, the reference model and the C headers are made.

use serde::{Deserialize, Serialize};

use crate::fields::identity;
use crate::map::launch::LOCAL_WINDOW_BYTES;
use crate::map::{CONSOLE, MAX_MOVE_BYTES, REGISTERS_OFFSET, SHARED_BASE, SHARED_LINE_BYTES, STACK_STAGGER};
use crate::{BusSettings, Element, Features, MemorySettings, QueueDepths, Slices};

/// Width of the AXI ID signals. The unit uses ID 0 alone, so that responses keep their order.
pub const AXI_ID_BITS: usize = 1;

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
    /// A global load that hits in the L1 cache. A miss adds the memory system's time.
    pub l1_latency: u32,
    /// Size of each core's L1 cache.
    pub l1_kib: u32,
    /// From the last arrival at a barrier to the release.
    pub barrier_latency: u32,
}

/// Sizes of the stacks. A report from before these were settings ran with the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stacks {
    /// That of each thread of a cluster.
    pub stack_kib: u32,
    /// That of the RV64 hart. It follows `stack_kib` where only that is given.
    pub hart_stack_kib: u32,
}

impl Default for Stacks {
    /// The hart's is large, because Gemmini's programs keep whole matrices on it.
    fn default() -> Self {
        Self { stack_kib: 8, hart_stack_kib: 16 << 10 }
    }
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
    /// The bursts on those buses.
    #[serde(flatten)]
    pub bus: BusSettings,
    /// The queues of jobs.
    #[serde(flatten)]
    pub queues: QueueDepths,
    /// The meaning of CISC words.
    pub cisc: CiscVersion,
    /// The tile that CISC words work on, in blocks along I, J and K.
    pub cisc_tile: [u32; 3],
    /// Data paths that are narrower than a row or a line.
    #[serde(flatten)]
    pub slices: Slices,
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
    /// Sizes of the stacks.
    #[serde(flatten)]
    pub stacks: Stacks,
    /// Latencies of the cores.
    #[serde(flatten)]
    pub timing: CoreTiming,
    /// The caches, and the DRAM.
    #[serde(flatten)]
    pub memory: MemorySettings,
    /// Cycles from a request to main memory until its answer, without any wait for bandwidth or for a device.
    pub dram_latency: u32,
    /// Bandwidth of main memory, for all reads and writes together.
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

    /// The most bytes that all units can read from main memory in a cycle: the narrower of their buses and the memory.
    pub fn bytes_per_cycle(&self) -> u32 {
        (self.clusters * self.axi_bytes).min(self.dram_bytes_per_cycle)
    }

    /// The unit cuts its bursts at each multiple of this many bytes.
    pub fn burst_boundary(&self) -> u32 {
        BusSettings::PAGE_BYTES.min(self.bus.axi_burst_beats * self.axi_bytes)
    }

    /// Rows in whichever of the two memories has more.
    pub fn most_rows(&self) -> u32 {
        self.scratchpad_rows().max(self.accumulator_rows())
    }

    /// Unfinished products that the unit holds. Unless it is set, there are enough of one block each to fill the
    /// array's pipeline.
    pub const fn execute_jobs(&self) -> u32 {
        if self.queues.execute_jobs == 0 { self.pe_stages + 6 } else { self.queues.execute_jobs }
    }

    /// The sums, or scaled elements, that a DMA engine moves in a cycle.
    pub const fn dma_lanes(&self) -> u32 {
        self.dim / self.slices.dma_slices
    }

    /// The bytes that the cores' port moves in a cycle.
    pub const fn smem_slice_bytes(&self) -> u32 {
        SHARED_LINE_BYTES / self.slices.smem_slices
    }

    /// The width of each bank of the scratchpad. The banks are interleaved by such words.
    pub fn bank_word_bytes(&self) -> u32 {
        self.row_bytes().max(self.smem_slice_bytes())
    }

    /// Most columns in one MVIN or MVOUT.
    pub fn max_move_columns(&self) -> u32 {
        self.dim.max(MAX_MOVE_BYTES / self.element.bytes())
    }

    /// Scales in the table of the part `column_scale`: a quarter of the accumulator's sums, up to 4096.
    pub fn column_scales(&self) -> u32 {
        (self.accumulator_rows() / 4 * self.dim).min(4096)
    }

    /// Hardware threads in a cluster.
    pub const fn threads(&self) -> u32 {
        self.cores * self.warps * self.lanes
    }

    /// Size of the stack of a cluster's thread.
    pub const fn stack_bytes(&self) -> u32 {
        self.stacks.stack_kib * 1024
    }

    /// Distance from one thread's stack to the next.
    pub const fn stack_stride(&self) -> u32 {
        self.stack_bytes() + STACK_STAGGER
    }

    /// The value of the IDENTITY register.
    pub fn identity(&self) -> u32 {
        let features = self.features;
        let fields = [
            (identity::DIM_LOG, self.dim.ilog2()),
            (identity::ELEMENT, self.element as u32),
            (identity::CISC, self.cisc as u32),
            (identity::SCRATCHPAD_LOG, self.scratchpad_kib.ilog2()),
            (identity::ACCUMULATOR_LOG, self.accumulator_kib.ilog2()),
            (identity::OUTPUT_STATIONARY, features.output_stationary.into()),
            (identity::TRANSPOSES, features.transposes.into()),
            (identity::COMPUTE_TO_SCRATCHPAD, features.compute_to_scratchpad.into()),
            (identity::LOAD_SCALE, features.load_scale.into()),
            (identity::STORE_SCALE, features.store_scale.into()),
            (identity::FULL_WIDTH_STORE, features.full_width_store.into()),
            (identity::POOLING, features.pooling.into()),
            (identity::COUNTERS, features.counters.into()),
            (identity::CONVOLUTION, features.convolution.into()),
            (identity::NORMALIZATION, features.normalization.into()),
            (identity::COLUMN_SCALE, features.column_scale.into()),
        ];
        fields.iter().fold(0, |word, (field, value)| word | field.put((*value).into()) as u32)
    }

    /// The address just past shared memory, where the print buffer starts.
    pub const fn shared_end(&self) -> u32 {
        SHARED_BASE + self.scratchpad_bytes()
    }

    /// How far the console, the counters' area and the exit status lie above their usual addresses. That is 0 unless
    /// shared memory would reach them, and then its size.
    pub const fn console_offset(&self) -> u32 {
        if self.shared_end() < CONSOLE { 0 } else { self.scratchpad_bytes() }
    }

    /// The most local memory that one work-group can have.
    pub fn group_memory_bytes(&self) -> u32 {
        self.scratchpad_bytes().min(LOCAL_WINDOW_BYTES)
    }

    /// The address of the unit's registers.
    pub const fn registers_base(&self) -> u32 {
        self.shared_end() + REGISTERS_OFFSET
    }
}
