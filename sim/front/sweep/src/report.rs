//! The parts of the commands' reports that a sweep reads.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::area::Resources;

/// What the array can be doing: its name in a report's `mesh_cycles`, and its name in `waited_for`.
pub const STATES: [(&str, &str); 5] =
    [("busy", "busy"), ("load", "load"), ("store", "store"), ("bank", "bank"), ("command", "cores")];

/// Of `gemm`, `attention`, `infer` and `run`.
#[derive(Clone, Debug, Deserialize)]
pub struct Simulated {
    pub config: warpmesh_library::Config,
    pub cycles: u64,
    pub kernel_cycles: u64,
    pub macs: u64,
    pub utilization: f64,
    pub exit_status: i32,
    pub findings: Vec<Finding>,
    /// A report from before there was an estimate has none.
    pub energy_pj: Option<warpmesh_library::Energy>,
    /// Only a network has any.
    #[serde(default)]
    pub layers: Vec<Layer>,
    traffic: Traffic,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Layer {
    pub name: String,
    pub op: String,
    pub cycles: u64,
    pub macs: u64,
    pub bound_cycles: u64,
    pub utilization: f64,
    pub dram_bytes: u64,
    pub waited_for: String,
    mesh_cycles: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Traffic {
    dma_read: u64,
    dma_written: u64,
    main_read: u64,
    main_written: u64,
    dram_read: Option<u64>,
    dram_written: Option<u64>,
}

/// Of `synth`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Synthesised {
    pub luts: Option<u64>,
    pub ffs: Option<u64>,
    pub dsps: Option<u64>,
    pub brams: Option<u64>,
    pub fmax_mhz: Option<f64>,
    shortages: Vec<Shortage>,
}

#[derive(Clone, Debug, Deserialize)]
struct Shortage {
    resource: String,
    needed: u64,
    available: u64,
}

impl Simulated {
    /// What the DMA moved to and from main memory.
    pub fn dma_bytes(&self) -> u64 {
        self.traffic.dma_read + self.traffic.dma_written
    }

    /// The same, with what the cores moved.
    pub fn main_bytes(&self) -> u64 {
        self.dma_bytes() + self.traffic.main_read + self.traffic.main_written
    }

    /// What crossed the DRAM's pins, and so took its bandwidth. A report that does not say charged only the DMA.
    pub fn dram_bytes(&self) -> u64 {
        let Traffic { dram_read, dram_written, .. } = self.traffic;
        dram_read.zip(dram_written).map_or(self.dma_bytes(), |(read, written)| read + written)
    }

    /// The processing elements of all clusters.
    pub fn elements(&self) -> u32 {
        self.config.clusters * self.config.dim * self.config.dim
    }

    /// Why the run failed, if it did.
    pub fn failure(&self) -> Option<String> {
        let finding = self.findings.first().map(|it| format!("{}: {}", it.kind, it.message));
        finding
            .or_else(|| (self.exit_status != 0).then(|| format!("the program ended with status {}", self.exit_status)))
    }
}

impl Layer {
    /// Its `cycles`, divided among [`STATES`] as those of the average cluster are.
    pub fn cycles_by_state(&self) -> [f64; STATES.len()] {
        let counts = STATES.map(|(key, _)| self.mesh_cycles.get(key).map_or(0.0, |&it| it as f64));
        counts.map(|count| self.cycles as f64 * count / counts.iter().sum::<f64>().max(1.0))
    }
}

impl Synthesised {
    pub fn resources(&self) -> Option<Resources> {
        Some(Resources { luts: self.luts? as f64, dsps: self.dsps? as f64, brams: self.brams? as f64 })
    }

    /// Why the design does not fit, if it does not.
    pub fn failure(&self) -> Option<String> {
        let Shortage { resource, needed, available } = self.shortages.first()?;
        Some(format!("it needs at least {needed} {resource}, and the part has {available}"))
    }
}
