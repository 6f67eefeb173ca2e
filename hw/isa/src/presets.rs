//! The named configurations.

use crate::{
    BusSettings, CiscVersion, Config, CoreTiming, Element, Features, MemorySettings, QueueDepths, Slices, Stacks,
};

impl Default for Config {
    /// The `virgo-fp32` preset.
    fn default() -> Self {
        Self {
            base: Self::PRESETS[0].into(),
            dim: 8,
            element: Element::Fp32,
            scratchpad_kib: 64,
            accumulator_kib: 16,
            pe_stages: 4,
            axi_bytes: 32,
            bus: BusSettings::default(),
            queues: QueueDepths::default(),
            cisc: CiscVersion::V1,
            cisc_tile: [8, 8, 8],
            slices: Slices::default(),
            features: Features {
                output_stationary: false,
                transposes: true,
                compute_to_scratchpad: true,
                load_scale: true,
                store_scale: true,
                full_width_store: true,
                pooling: false,
                counters: false,
                convolution: false,
                normalization: false,
                column_scale: false,
            },
            clusters: 1,
            cores: 4,
            warps: 8,
            lanes: 8,
            stacks: Stacks::default(),
            timing: CoreTiming {
                issue_gap: 4,
                dependency_gap: 4,
                control_gap: 10,
                shared_latency: 10,
                l1_latency: 20,
                l1_kib: 16,
                barrier_latency: 4,
            },
            memory: MemorySettings::default(),
            dram_latency: 100,
            dram_bytes_per_cycle: 32,
        }
    }
}

impl Config {
    /// Names of the presets, the default first.
    pub const PRESETS: [&str; 6] =
        ["virgo-fp32", "virgo-fp16", "virgo-attention", "gemmini-int8", "fpga-small", "fpga-tiny"];

    /// The preset with this name.
    pub fn preset(name: &str) -> Option<Self> {
        let virgo = Self { base: name.into(), ..Self::default() };
        let v2_features = Features { compute_to_scratchpad: false, ..virgo.features };
        let int8 = Self { element: Element::Int8, pe_stages: 1, cisc: CiscVersion::None, ..virgo.clone() };
        Some(match name {
            "virgo-fp32" => virgo,
            "virgo-fp16" => Self {
                dim: 16,
                element: Element::Fp16,
                scratchpad_kib: 128,
                accumulator_kib: 32,
                cisc: CiscVersion::V2,
                cisc_tile: [8, 4, 8],
                features: Features { store_scale: false, full_width_store: false, ..v2_features },
                ..virgo
            },
            "virgo-attention" => Self { scratchpad_kib: 256, cisc: CiscVersion::V2, features: v2_features, ..virgo },
            "gemmini-int8" => Self {
                dim: 16,
                scratchpad_kib: 256,
                accumulator_kib: 64,
                features: Features {
                    output_stationary: true,
                    pooling: true,
                    counters: true,
                    convolution: true,
                    normalization: true,
                    column_scale: true,
                    ..virgo.features
                },
                ..int8
            },
            "fpga-small" => Self {
                pe_stages: 2,
                axi_bytes: 16,
                slices: Slices { dma_slices: 2, smem_slices: 4 },
                features: v2_features,
                ..int8
            },
            "fpga-tiny" => Self {
                scratchpad_kib: 32,
                axi_bytes: 8,
                queues: QueueDepths { load_jobs: 6, execute_jobs: 3, store_jobs: 2 },
                slices: Slices { dma_slices: 8, smem_slices: 4 },
                features: Features { transposes: false, load_scale: false, store_scale: false, ..v2_features },
                ..int8
            },
            _ => return None,
        })
    }
}
