//! How much more a waveform's file may grow.

use std::fs::File;
use std::io;
use std::sync::Arc;

use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

/// A tenth of the free space is left for other files, but at most and, up to a half, at least so much.
const MOST_RESERVE: u64 = 1 << 30;
const LEAST_RESERVE: u64 = 16 << 20;

/// What one change takes besides a byte for each of its bits.
const BYTES_PER_CHANGE: u64 = 8;

pub struct Room {
    file: Arc<File>,
    reserve: u64,
    /// The bytes after which the room should be measured again.
    pub next_write: usize,
}

impl Room {
    pub fn new(file: Arc<File>) -> Self {
        let free = free_bytes(&file);
        Self { file, reserve: (free / 10).max(LEAST_RESERVE.min(free / 2)).min(MOST_RESERVE), next_write: 0 }
    }

    /// Fails, as a write would, if there may be no room for a cycle of signals with these widths, and an ending.
    pub fn measure(&mut self, widths: &[u32]) -> io::Result<()> {
        let needed = 2 * widths.iter().map(|&bits| u64::from(bits) + BYTES_PER_CHANGE).sum::<u64>();
        let Some(size) = self.file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()) else {
            self.next_write = usize::MAX;
            return Ok(());
        };
        let on_disk = free_bytes(&self.file).saturating_sub(self.reserve);
        let in_file = getrlimit(Resource::Fsize).current.map_or(u64::MAX, |limit| limit.saturating_sub(size));
        let (room, errno) = if on_disk < in_file { (on_disk, Errno::NOSPC) } else { (in_file, Errno::FBIG) };
        self.next_write = (room.saturating_sub(needed) / 2) as usize;
        if room < needed { Err(errno.into()) } else { Ok(()) }
    }
}

/// A file system that does not say has no end.
fn free_bytes(file: &File) -> u64 {
    let known = rustix::fs::fstatvfs(file).ok().filter(|it| it.f_blocks > 0);
    known.map_or(u64::MAX, |it| it.f_bavail.saturating_mul(it.f_frsize))
}
