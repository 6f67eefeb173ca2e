//! Where a run's cycles and bytes went.

use std::ops::AddAssign;

use serde::{Serialize, Serializer};
use warpmesh_engine::{Direction, DmaPort, MeshCycles};
use warpmesh_isa::{Config, Element, MeshState};
use warpmesh_memory::Counts;
use warpmesh_simt::{Journal, L1_LINE_BYTES, Stall, WarpCycles};

use crate::commands::CommandLog;

/// The account of one cluster, or the sum of several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, derive_more::AddAssign)]
#[non_exhaustive]
pub struct Profile {
    /// What the mesh did. For each cluster the parts add up to the run's cycles.
    #[serde(serialize_with = "by_state")]
    pub mesh_cycles: MeshCycles,
    /// What the warps did. For each warp the parts add up to the run's cycles.
    pub warp_cycles: WarpTotals,
    /// The bytes that moved.
    pub traffic: Traffic,
    /// What else costs energy.
    pub events: Events,
}

/// Cycles, summed over warps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WarpTotals {
    issued: u64,
    stalled: [u64; Stall::ALL.len()],
}

/// Bytes moved. The DMA's are whole beats of its bus, and the cores' are what their lanes asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, derive_more::AddAssign)]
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
    /// By the cores and the DMA together, across the DRAM's pins towards the chip.
    pub dram_read: u64,
    /// The same in the other direction.
    pub dram_written: u64,
    /// Not bytes but accesses: lines of an L1 and beats of the DMA that the L2 had, or was already fetching.
    pub l2_hits: u64,
    /// The other such accesses.
    pub l2_misses: u64,
}

/// The events that cost energy, beside the instructions that warps issue and the bytes of DRAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, derive_more::AddAssign)]
#[non_exhaustive]
pub struct Events {
    /// Multiply-adds in the unit's commands, on elements of its type.
    pub unit_macs: u64,
    /// The lanes' integer operations other than those below, comparisons and addresses included.
    pub integer_adds: u64,
    /// Their integer multiplications and divisions.
    pub integer_multiplies: u64,
    /// Their float operations other than those below. A fused multiply-add counts as one of each.
    pub float_adds: u64,
    /// Their float multiplications, divisions and roots.
    pub float_multiplies: u64,
    /// Reads and writes of a lane's register.
    pub register_accesses: u64,
    /// Bytes read and written in the scratchpad, by the unit and the cores.
    pub scratchpad_bytes: u64,
    /// The same for the accumulator, where an addition is a read and a write.
    pub accumulator_bytes: u64,
    /// The same for the L1 caches, with the lines that they fetch and write back.
    pub l1_bytes: u64,
    /// The same for the L2.
    pub l2_bytes: u64,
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

    pub(crate) fn new(
        config: &Config,
        mesh_cycles: MeshCycles,
        warps: &[WarpCycles],
        (dma, commands): (&DmaPort, &CommandLog),
        memory: Counts,
        journal: &Journal,
    ) -> Self {
        let warp_cycles = WarpTotals {
            issued: warps.iter().map(|warp| warp.issued).sum(),
            stalled: std::array::from_fn(|cause| warps.iter().map(|warp| warp.stalled(Stall::ALL[cause])).sum()),
        };
        let (cores, lanes) = (&journal.traffic, &journal.operations);
        let traffic = Traffic {
            dma_read: dma.moved(Direction::Read),
            dma_written: dma.moved(Direction::Write),
            main_read: cores.main_read,
            main_written: cores.main_written,
            shared_read: cores.shared_read,
            shared_written: cores.shared_written,
            dram_read: memory.dram_read,
            dram_written: memory.dram_written,
            l2_hits: memory.l2_hits,
            l2_misses: memory.l2_misses,
        };
        let [elements, sums] = commands.accesses;
        let events = Events {
            unit_macs: commands.macs,
            integer_adds: lanes.integer_adds,
            integer_multiplies: lanes.integer_multiplies,
            float_adds: lanes.float_adds,
            float_multiplies: lanes.float_multiplies,
            register_accesses: lanes.register_accesses,
            scratchpad_bytes: elements * u64::from(config.element.bytes()) + cores.shared_read + cores.shared_written,
            accumulator_bytes: sums * u64::from(Element::ACCUMULATOR_BYTES),
            l1_bytes: cores.main_read + cores.main_written + cores.l1_lines * u64::from(L1_LINE_BYTES),
            l2_bytes: memory.l2_bytes,
        };
        Self { mesh_cycles, warp_cycles, traffic, events }
    }
}

impl AddAssign for WarpTotals {
    fn add_assign(&mut self, other: Self) {
        self.issued += other.issued;
        self.stalled.iter_mut().zip(other.stalled).for_each(|(sum, cycles)| *sum += cycles);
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
