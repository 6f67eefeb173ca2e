//! The settings of the memory system, and the DRAM devices that they can name.

use serde::{Deserialize, Serialize};

/// What lies behind the memory controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Dram {
    /// Nothing but a latency and a bandwidth.
    #[serde(rename = "simple")]
    Simple,
    /// DDR3-1600, 64 bits to a channel.
    #[serde(rename = "ddr3-1600")]
    Ddr3,
    /// DDR4-3200, 64 bits to a channel.
    #[serde(rename = "ddr4-3200")]
    Ddr4,
    /// LPDDR4-2400, 64 bits to a channel.
    #[serde(rename = "lpddr4-2400")]
    Lpddr4,
    /// HBM2 at 2 Gbit/s a pin, 128 bits to a channel. A stack has eight channels.
    #[serde(rename = "hbm2")]
    Hbm2,
}

/// The data bus of one channel of DRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DramBus {
    /// Its clock. There are two transfers in each period.
    pub clock_mhz: u32,
    /// Its width.
    pub bytes: u32,
    /// The transfers of one access.
    pub burst_length: u32,
}

impl Dram {
    /// The bus of a device; `simple` has none.
    pub const fn bus(self) -> Option<DramBus> {
        let (clock_mhz, bytes, burst_length) = match self {
            Self::Simple => return None,
            Self::Ddr3 => (800, 8, 8),
            Self::Ddr4 => (1600, 8, 8),
            Self::Lpddr4 => (1200, 8, 16),
            Self::Hbm2 => (1000, 16, 4),
        };
        Some(DramBus { clock_mhz, bytes, burst_length })
    }
}

impl DramBus {
    /// The least that an access moves.
    pub const fn burst_bytes(self) -> u32 {
        self.bytes * self.burst_length
    }

    /// Its peak bandwidth.
    pub const fn megabytes_per_second(self) -> u32 {
        2 * self.clock_mhz * self.bytes
    }
}

/// The memory system, but for its latency and bandwidth. A report from before these were settings has the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MemorySettings {
    /// Misses and write-backs that each core's L1 cache may have outstanding.
    pub l1_mshrs: u32,
    /// Size of the cache that all cores and units share, or 0 for none.
    pub l2_kib: u32,
    /// Its associativity.
    pub l2_ways: u32,
    /// Cycles from a request to it until the answer to a hit.
    pub l2_latency: u32,
    /// The device.
    pub dram: Dram,
    /// Its channels.
    pub dram_channels: u32,
    /// The clock of the cores and the units, which relates cycles to the device's timing and to seconds.
    pub clock_mhz: u32,
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self {
            l1_mshrs: 32,
            l2_kib: 0,
            l2_ways: 8,
            l2_latency: 32,
            dram: Dram::Simple,
            dram_channels: 1,
            clock_mhz: 1000,
        }
    }
}
