//! What the hardware has done that the model has not yet caught up with.

use std::collections::VecDeque;

use warpmesh_commands::Queue;

/// The cycle after a write, so that 0 can stand for never and large tables cost nothing until they are used.
pub type Stamp = u64;

/// A byte of a row that a core has stored: its offset, when, and its value.
pub type Stored = (usize, Stamp, u8);

/// A write to a local row, or a beat on the bus.
#[derive(Clone)]
pub struct Access {
    pub cycle: u64,
    /// A row, or the address of the beat.
    pub address: u32,
    /// Whether each element of a row, or each byte of a beat, is written.
    pub strobe: u128,
    pub data: Vec<u8>,
}

/// A read of a scratchpad row.
pub struct RowRead {
    pub cycle: u64,
    pub row: u32,
    /// What cores had stored in the row by then.
    pub from_cores: Vec<Stored>,
}

/// The ways by which local memory is written. Each keeps its own order.
#[derive(Clone, Copy)]
pub enum Path {
    LoadRow,
    LoadReplace,
    LoadAdd,
    ExecuteRow,
    ExecuteSum,
    CopyRow,
}

const PATHS: usize = Path::CopyRow as usize + 1;

#[derive(Default)]
pub struct Log {
    pub writes: [VecDeque<Access>; PATHS],
    /// Indexed by [`warpmesh_model::Reader`].
    pub reads: [VecDeque<RowRead>; 4],
    pub beats_read: VecDeque<Access>,
    pub beats_written: VecDeque<Access>,
    /// Jobs that have finished, indexed by [`Queue`].
    pub finished: [u32; 3],
}

impl Log {
    /// Whether the oldest unchecked job of `queue` has finished. If so, it now counts as checked.
    pub fn take_finished(&mut self, queue: Queue) -> bool {
        let count = &mut self.finished[queue as usize];
        count.checked_sub(1).inspect(|fewer| *count = *fewer).is_some()
    }

    /// Something that no job accounts for, once all are checked, with its cycle if that is known.
    pub fn leftover(&self) -> Option<(Option<u64>, String)> {
        let stray = |access: &Access, what: String| (Some(access.cycle), format!("{what}, which no command asked for"));
        let rows = self.writes.iter().filter_map(|path| path.front());
        let reads = self.reads.iter().filter_map(|reader| reader.front());
        rows.map(|it| stray(it, format!("wrote local row {}", it.address)))
            .chain(self.beats_written.front().map(|it| stray(it, format!("wrote main memory at {:#x}", it.address))))
            .chain(self.beats_read.front().map(|it| stray(it, format!("read main memory at {:#x}", it.address))))
            .chain(reads.map(|it| (Some(it.cycle), format!("read scratchpad row {} for no command", it.row))))
            .chain(self.finished.iter().any(|&it| it > 0).then(|| (None, "finished a job that it never had".into())))
            .next()
    }
}
