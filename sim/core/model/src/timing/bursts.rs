//! From a job's rows in main memory to its bursts.

use warpmesh_commands::{MainRow, UnitJob};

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

/// Each row is a burst, but one that is continued leaves the beat that it does not fill to the next.
pub(super) fn for_each_burst(job: &UnitJob, beat_bytes: u32, mut visit: impl FnMut(Burst)) {
    let (mut row, mut left_over) = (0, 0);
    job.for_each_main_row(|MainRow { address, bytes, is_continued, .. }| {
        let (address, bytes) = (address.wrapping_sub(left_over), left_over + bytes);
        left_over = if is_continued { bytes.min(address.wrapping_add(bytes) & (beat_bytes - 1)) } else { 0 };
        if bytes > left_over {
            visit(Burst { address, bytes: bytes - left_over, row });
        }
        row += 1;
    });
}
