//! An estimate of a run's dynamic energy: its counted events, priced from a table.

mod table;

use serde::{Deserialize, Serialize};
use warpmesh_isa::Config;
use warpmesh_machine::Profile;

pub use self::table::EnergyTable;

/// Picojoules, from reset to the end of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Energy {
    /// The sum of the others.
    pub total: f64,
    /// The units' multiply-adds.
    pub mesh: f64,
    /// The scratchpads, also as the cores' shared memory.
    pub scratchpad: f64,
    /// The accumulators.
    pub accumulator: f64,
    /// Fetching, decoding and issuing instructions.
    pub instructions: f64,
    /// The lanes' register files.
    pub registers: f64,
    /// The lanes' arithmetic, `mma` included.
    pub lanes: f64,
    /// The cores' caches.
    pub l1: f64,
    /// The shared cache.
    pub l2: f64,
    /// The DRAM's interface.
    pub dram: f64,
}

impl Energy {
    pub(crate) fn new(
        config: &Config,
        Profile { events, traffic, warp_cycles, .. }: &Profile,
        table: &EnergyTable,
    ) -> Self {
        let sram = |bytes: u64, kib: u32| bytes as f64 * table.sram_byte(kib);
        let mut energy = Self {
            total: 0.0,
            mesh: events.unit_macs as f64 * table.mac(config.element),
            scratchpad: sram(events.scratchpad_bytes, config.scratchpad_kib.div_ceil(Config::SCRATCHPAD_BANKS)),
            accumulator: sram(events.accumulator_bytes, config.accumulator_kib),
            instructions: warp_cycles.issued() as f64 * table.instruction,
            registers: events.register_accesses as f64 * table.register,
            lanes: events.integer_adds as f64 * table.add.int32
                + events.integer_multiplies as f64 * table.multiply.int32
                + events.float_adds as f64 * table.add.fp32
                + events.float_multiplies as f64 * table.multiply.fp32,
            l1: sram(events.l1_bytes, config.timing.l1_kib),
            l2: sram(events.l2_bytes, config.memory.l2_kib),
            dram: (traffic.dram_read + traffic.dram_written) as f64 * table.dram_byte(config.memory.dram),
        };
        energy.total = energy.parts().iter().map(|part| part.1).sum();
        energy
    }

    /// Each part under its name in a report.
    pub fn parts(&self) -> [(&'static str, f64); 9] {
        [
            ("mesh", self.mesh),
            ("scratchpad", self.scratchpad),
            ("accumulator", self.accumulator),
            ("instructions", self.instructions),
            ("registers", self.registers),
            ("lanes", self.lanes),
            ("l1", self.l1),
            ("l2", self.l2),
            ("dram", self.dram),
        ]
    }
}
