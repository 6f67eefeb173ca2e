//! The settings of the AXI master, but for the width of its data.

use serde::{Deserialize, Serialize};

/// What the system around the unit asks of its bursts. A report from before these were settings has the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BusSettings {
    /// The most beats in a burst, a power of two.
    pub axi_burst_beats: u32,
    /// ARCACHE and AWCACHE.
    pub axi_cache: u32,
    /// ARPROT and AWPROT.
    pub axi_prot: u32,
    /// Width of ARADDR and AWADDR.
    pub axi_address_bits: u32,
    /// Their bits above the 32 that commands give.
    pub axi_address_high: u32,
}

impl BusSettings {
    /// The longest burst that AXI4 has.
    pub const MAX_BURST_BEATS: u32 = 256;

    /// No burst may cross a multiple of this many bytes.
    pub const PAGE_BYTES: u32 = 4096;
}

impl Default for BusSettings {
    /// The memory is normal, not cached and not buffered, so that a write's response comes from the memory itself.
    fn default() -> Self {
        Self {
            axi_burst_beats: Self::MAX_BURST_BEATS,
            axi_cache: 0b0010,
            axi_prot: 0,
            axi_address_bits: u32::BITS,
            axi_address_high: 0,
        }
    }
}
