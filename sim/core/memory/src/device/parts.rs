//! The geometry and timing of each device, as DRAMsim3 wants them.
//!
//! Times are in periods of the device's clock, and are those of DRAMsim3's own models of a 4 Gbit DDR3-1600 x8, an
//! 8 Gbit DDR4-3200 x8, an 8 Gbit LPDDR4-2400 x16 and an 8 Gbit HBM2. A channel has one rank.

use std::fmt::Write;

use warpmesh_isa::{Dram, DramBus};

/// DRAMsim3 writes statistics to a folder that must exist, under a prefix. With these two, no such file can be made.
pub const OUTPUT_FOLDER: &str = "/dev";
const OUTPUT_PREFIX: &str = "null/";

/// From the highest address bits down: row, rank, bank, column, bank group, channel. A stream thus alternates between
/// the channels and the bank groups, and finds its next row in another bank.
const ADDRESS_MAPPING: &str = "rorabacobgch";

/// Each time, for DDR3, DDR4, LPDDR4 and HBM2.
const TIMES: [(&str, [u32; 4]); 19] = [
    ("tREFI", [6240, 12480, 8660, 3900]),
    ("tRFC", [208, 560, 392, 260]),
    ("CL", [11, 22, 17, 14]),
    ("CWL", [8, 16, 14, 4]),
    ("tRCD", [11, 22, 15, 14]),
    ("tRCDRD", [11, 22, 15, 14]),
    ("tRCDWR", [11, 22, 15, 14]),
    ("tRP", [11, 22, 15, 14]),
    ("tRAS", [28, 52, 32, 34]),
    ("tRRD_S", [5, 4, 8, 4]),
    ("tRRD_L", [5, 8, 8, 6]),
    ("tFAW", [24, 34, 32, 30]),
    ("tCCD_S", [4, 4, 4, 1]),
    ("tCCD_L", [4, 8, 6, 2]),
    ("tWTR_S", [6, 4, 8, 6]),
    ("tWTR_L", [6, 12, 16, 8]),
    ("tWR", [12, 24, 30, 16]),
    ("tRTP", [6, 12, 12, 5]),
    ("tPPD", [0, 0, 2, 0]),
];

pub struct Part {
    pub bus: DramBus,
    /// Its column of [`TIMES`].
    index: usize,
    protocol: &'static str,
    /// Bank groups, banks in each, rows, columns and data pins of one chip. DRAMsim3 doubles the columns of HBM.
    geometry: [u32; 5],
    channel_mib: u32,
}

impl Part {
    pub fn of(dram: Dram) -> Option<Self> {
        let (index, protocol, geometry, channel_mib) = match dram {
            Dram::Simple => return None,
            Dram::Ddr3 => (0, "DDR3", [1, 8, 65536, 1024, 8], 4096),
            Dram::Ddr4 => (1, "DDR4", [4, 4, 65536, 1024, 8], 8192),
            Dram::Lpddr4 => (2, "LPDDR4", [2, 4, 65536, 1024, 16], 4096),
            Dram::Hbm2 => (3, "HBM", [4, 4, 32768, 64, 128], 1024),
        };
        Some(Self { bus: dram.bus()?, index, protocol, geometry, channel_mib })
    }

    /// Ticks from one refresh to the next.
    pub fn refresh_interval(&self) -> u64 {
        TIMES[0].1[self.index].into()
    }

    /// DRAMsim3's configuration file.
    pub fn ini(&self, channels: u32) -> String {
        let Self { bus, index, protocol, geometry: [groups, banks, rows, columns, pins], channel_mib } = *self;
        let mut text = format!(
            "[dram_structure]\nprotocol = {protocol}\nbankgroups = {groups}\nbanks_per_group = {banks}\n\
             rows = {rows}\ncolumns = {columns}\ndevice_width = {pins}\nBL = {burst}\n\
             [system]\nchannels = {channels}\nchannel_size = {channel_mib}\nbus_width = {bits}\n\
             address_mapping = {ADDRESS_MAPPING}\nrow_buf_policy = OPEN_PAGE\n\
             cmd_queue_size = 8\ntrans_queue_size = 32\n\
             [other]\noutput_level = -1\noutput_prefix = {OUTPUT_PREFIX}\nepoch_period = {never}\n\
             [timing]\ntCK = {period}\ntRTRS = 1\n",
            burst = bus.burst_length,
            bits = 8 * bus.bytes,
            never = i32::MAX,
            period = 1000.0 / f64::from(bus.clock_mhz),
        );
        TIMES.iter().for_each(|(name, times)| writeln!(text, "{name} = {}", times[index]).expect("a string has room"));
        text
    }
}
