//! Where a run's cycles and bytes went.

use std::ops::AddAssign;

use serde::{Serialize, Serializer};
use warpmesh_engine::{Bandwidth, MeshCycles};
use warpmesh_isa::MeshState;
use warpmesh_simt::{Journal, Stall, WarpCycles};

/// The account of one cluster, or the sum of several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// What the mesh did. For each cluster the parts add up to the run's cycles.
    #[serde(serialize_with = "by_state")]
    pub mesh_cycles: MeshCycles,
    /// What the warps did. For each warp the parts add up to the run's cycles.
    pub warp_cycles: WarpTotals,
    /// The bytes that moved.
    pub traffic: Traffic,
}

/// Cycles, summed over warps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WarpTotals {
    issued: u64,
    stalled: [u64; Stall::ALL.len()],
}

/// Bytes moved. The DMA's are whole beats of its bus, and the cores' are what their lanes asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Traffic {
    /// By the DMA, from main memory.
    pub dma_read: u64,
    /// By the DMA, to main memory.
    pub dma_written: u64,
    /// By the cores, from main memory.
    pub main_read: u64,
    /// By the cores, to main memory.
    pub main_written: u64,
    /// By the cores, from shared memory.
    pub shared_read: u64,
    /// By the cores, to shared memory.
    pub shared_written: u64,
}

impl Profile {
    /// Each state of the mesh under its name in a report, in the report's order.
    pub const MESH_STATES: [(&str, MeshState); MeshState::ALL.len()] = [
        ("busy", MeshState::Busy),
        ("load", MeshState::Load),
        ("store", MeshState::Store),
        ("bank", MeshState::Bank),
        ("command", MeshState::Command),
    ];

    pub(crate) fn new(mesh_cycles: MeshCycles, warps: &[WarpCycles], dma: &Bandwidth, journal: &Journal) -> Self {
        let warp_cycles = WarpTotals {
            issued: warps.iter().map(|warp| warp.issued).sum(),
            stalled: std::array::from_fn(|cause| warps.iter().map(|warp| warp.stalled(Stall::ALL[cause])).sum()),
        };
        let cores = &journal.traffic;
        let traffic = Traffic {
            dma_read: dma.read(),
            dma_written: dma.written(),
            main_read: cores.main_read,
            main_written: cores.main_written,
            shared_read: cores.shared_read,
            shared_written: cores.shared_written,
        };
        Self { mesh_cycles, warp_cycles, traffic }
    }
}

impl AddAssign<&Self> for Profile {
    fn add_assign(&mut self, Self { mesh_cycles, warp_cycles, traffic }: &Self) {
        self.mesh_cycles += *mesh_cycles;
        self.warp_cycles.issued += warp_cycles.issued;
        self.warp_cycles.stalled.iter_mut().zip(warp_cycles.stalled).for_each(|(sum, cycles)| *sum += cycles);
        self.traffic.dma_read += traffic.dma_read;
        self.traffic.dma_written += traffic.dma_written;
        self.traffic.main_read += traffic.main_read;
        self.traffic.main_written += traffic.main_written;
        self.traffic.shared_read += traffic.shared_read;
        self.traffic.shared_written += traffic.shared_written;
    }
}

impl WarpTotals {
    /// Cycles in which a warp issued an instruction.
    pub fn issued(&self) -> u64 {
        self.issued
    }

    /// Each cause for which a warp did not, with its cycles.
    pub fn stalls(&self) -> impl Iterator<Item = (Stall, u64)> {
        Stall::ALL.iter().copied().zip(self.stalled)
    }
}

impl Serialize for WarpTotals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stalls = self.stalls().map(|(cause, cycles)| (cause.name(), cycles));
        serializer.collect_map([("issued", self.issued)].into_iter().chain(stalls))
    }
}

fn by_state<S: Serializer>(mesh: &MeshCycles, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Profile::MESH_STATES.map(|(name, state)| (name, mesh[state])))
}
