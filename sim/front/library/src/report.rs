//! What `--report` writes.

use std::time::Duration;

use serde::Serialize;
use warpmesh_isa::Config;
use warpmesh_machine::{Finding, Outcome, Profile, RegionCycles};
use warpmesh_opencl::KernelRun;

use crate::layers::{Accuracy, Layer};
use crate::{Energy, EnergyTable, EngineKind};

/// The figures and findings of a run, whether or not it succeeded.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this layout.
    pub format: u32,
    /// The resolved configuration.
    pub config: Config,
    /// What served as the matrix unit.
    pub engine: EngineKind,
    /// From reset until the cores had stopped and the unit was idle, or until the first finding.
    pub cycles: u64,
    /// From the first `MARK_BEG` to the last `MARK_END`; without such a pair, `cycles`.
    pub kernel_cycles: u64,
    /// `kernel_cycles` at the configured `clock_mhz`.
    pub kernel_seconds: f64,
    /// For a GEMM or a network, the fewest cycles that the array and the memory allow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound_cycles: Option<u64>,
    /// Useful multiply-adds, without padding.
    pub macs: u64,
    /// `macs` over what all processing elements could do in `kernel_cycles`, from 0 to 1.
    pub utilization: f64,
    /// Instructions, summed over lanes.
    pub thread_instructions: u64,
    /// Time spent simulating, without builds.
    pub host_seconds: f64,
    /// The first non-zero status that the program gave, or 0.
    pub exit_status: i32,
    /// Where the cycles and bytes went, summed over `clusters`.
    #[serde(flatten)]
    pub profile: Profile,
    /// The same for each cluster, device by device.
    pub clusters: Vec<Profile>,
    /// An estimate of the energy of all `cycles`, by component.
    pub energy_pj: Energy,
    /// The prices behind that.
    pub energy_table: EnergyTable,
    /// The kernels that an OpenCL platform ran, in the order in which they ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernels: Option<Vec<KernelRun>>,
    /// The regions that the program named, in the order in which they were first entered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<RegionCycles>,
    /// The layers of a network, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
    /// How far each output of a network is from the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Vec<Accuracy>>,
    /// What went wrong.
    pub findings: Vec<Finding>,
}

impl Report {
    pub(crate) fn new(
        config: &Config,
        engine: EngineKind,
        prices: &EnergyTable,
        outcome: Outcome,
        time: Duration,
    ) -> Self {
        let mut profile = Profile::default();
        outcome.clusters.iter().for_each(|cluster| profile += cluster.clone());
        let mut report = Self {
            format: 1,
            config: config.clone(),
            engine,
            cycles: outcome.cycles,
            kernel_cycles: outcome.kernel_cycles,
            kernel_seconds: outcome.kernel_cycles as f64 / (1e6 * f64::from(config.memory.clock_mhz)),
            bound_cycles: None,
            macs: 0,
            utilization: 0.0,
            thread_instructions: outcome.thread_instructions,
            host_seconds: time.as_secs_f64(),
            exit_status: outcome.exit_status,
            energy_pj: Energy::new(config, &profile, prices),
            energy_table: prices.clone(),
            profile,
            clusters: outcome.clusters,
            kernels: None,
            regions: outcome.regions,
            layers: None,
            outputs: None,
            findings: outcome.findings,
        };
        report.set_macs(outcome.macs);
        report
    }

    pub(crate) fn set_macs(&mut self, macs: u64) {
        let elements = f64::from(self.config.clusters * self.config.dim * self.config.dim);
        self.macs = macs;
        // A run that is cut short, or marks only a part of its work, has issued more than its cycles could hold.
        self.utilization = (macs as f64 / (elements * self.kernel_cycles.max(1) as f64)).min(1.0);
    }

    /// The machine in a few words, such as `virgo-fp32, 2 clusters of 8x8 fp32, rtl engine`.
    pub fn machine(&self) -> String {
        let Config { base, clusters, dim, element, .. } = &self.config;
        let clusters = if *clusters > 1 { format!("{clusters} clusters of ") } else { String::new() };
        let devices = self.clusters.len() / self.config.clusters as usize;
        let devices = if devices > 1 { format!("{devices} devices of ") } else { String::new() };
        format!(
            "{base}, {devices}{clusters}{dim}x{dim} {}, {} engine",
            format!("{element:?}").to_lowercase(),
            self.engine
        )
    }

    /// Whether the program ran to its end with status 0 and no finding.
    pub fn is_success(&self) -> bool {
        self.exit_status == 0 && self.findings.is_empty()
    }
}
