//! From a job's rows in main memory to its bursts.

use warpmesh_commands::{MainRow, UnitJob};
use warpmesh_isa::{BusSettings, Config};

/// The bytes that one burst is for.
#[derive(Clone, Copy)]
pub(super) struct Burst {
    pub address: u32,
    pub bytes: u32,
    /// The number of the row that it ends with.
    pub row: u32,
}

impl Burst {
    /// The address and length of the beats, of a size that is a power of two, which cover it.
    pub fn whole_beats(self, beat_bytes: u32) -> (u32, u32) {
        let before = self.address & (beat_bytes - 1);
        (self.address - before, (before + self.bytes + beat_bytes - 1) & !(beat_bytes - 1))
    }
}

/// Each row is a burst, but one that is continued leaves the beat that it does not fill to the next. Bursts
/// are cut as `axi_burst_beats` asks; the cuts that AXI itself asks for are too rare to matter.
pub(super) fn for_each_burst(job: &UnitJob, config: &Config, mut visit: impl FnMut(Burst)) {
    let is_cut = config.bus.axi_burst_beats < BusSettings::MAX_BURST_BEATS;
    let page_mask = if is_cut { config.burst_boundary() - 1 } else { u32::MAX };
    let (beat_bytes, mut row, mut left_over) = (config.axi_bytes, 0, 0);
    job.for_each_main_row(|MainRow { address, bytes, is_continued, .. }| {
        let (mut address, bytes) = (address.wrapping_sub(left_over), left_over + bytes);
        left_over = if is_continued { bytes.min(address.wrapping_add(bytes) & (beat_bytes - 1)) } else { 0 };
        let mut rest = bytes - left_over;
        while rest > 0 {
            let bytes = (rest - 1).min(!address & page_mask) + 1;
            visit(Burst { address, bytes, row });
            (address, rest) = (address.wrapping_add(bytes), rest - bytes);
        }
        row += 1;
    });
}
