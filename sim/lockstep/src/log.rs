//! What the hardware has done that the model has not yet caught up with.

use std::collections::VecDeque;

use warpmesh_engine::{Line, Requests, Responses, SharedAccess};
use warpmesh_isa::Config;
use warpmesh_isa::map::{SHARED_BASE, SHARED_LINE_BYTES};
use warpmesh_model::Queue;

/// A write to a local row, or a beat on the bus.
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
    /// The bytes of the row that cores had ever written by then: offset, latest cycle and value.
    pub from_cores: Vec<(usize, u64, u8)>,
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
    /// The index and cause of a command that was refused in this cycle.
    pub refusal: Option<(u32, u8)>,
    /// For each scratchpad byte, the cycle of the last checked write by the unit.
    pub written_at: Vec<Option<u64>>,
    pub cores: Cores,
}

impl Log {
    pub fn new(config: &Config) -> Self {
        let bytes = config.scratchpad_bytes() as usize;
        let cores = Cores { stored: vec![None; bytes], contents: vec![None; bytes], ..Cores::default() };
        Self { written_at: vec![None; bytes], cores, ..Self::default() }
    }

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

/// The cores' side of the scratchpad.
#[derive(Default)]
pub struct Cores {
    /// For each byte, the cycle and value of the last store by a core.
    pub stored: Vec<Option<(u64, u8)>>,
    /// Each byte as the RAM must hold it now, whoever wrote it.
    pub contents: Vec<Option<u8>>,
    taken: VecDeque<SharedAccess>,
    /// For each read that has been served but not answered, its first byte and what it must give.
    answers: VecDeque<(usize, Vec<Option<u8>>)>,
}

impl Cores {
    /// The oldest access that the port has taken reaches the RAM.
    pub fn serve(&mut self, cycle: u64) {
        let Some(SharedAccess { line, strobe, data }) = self.taken.pop_front() else { return };
        let first = (line * SHARED_LINE_BYTES) as usize % self.contents.len();
        if strobe == 0 {
            self.answers.push_back((first, self.contents[first..][..size_of::<Line>()].to_vec()));
        }
        for (offset, &byte) in data.iter().enumerate().filter(|(offset, _)| strobe >> offset & 1 != 0) {
            (self.stored[first + offset], self.contents[first + offset]) = (Some((cycle, byte)), Some(byte));
        }
    }

    /// Notes what the port took in one cycle, and checks what it answered.
    pub fn check(&mut self, requests: &Requests, responses: &Responses) -> Result<(), String> {
        self.taken.extend(requests.shared.filter(|_| responses.shared_taken));
        let Some(line) = responses.shared_data else { return Ok(()) };
        let (first, expected) = self.answers.pop_front().ok_or("answered a shared-memory read that was never made")?;
        let wrong = |(offset, (found, expected)): (usize, (u8, Option<u8>))| {
            let (expected, address) = (expected.filter(|&it| it != found)?, SHARED_BASE as usize + first + offset);
            Some(format!("gave a core {found:#04x} from {address:#x}, where {expected:#04x} was last written"))
        };
        line.into_iter().zip(expected).enumerate().find_map(wrong).map_or(Ok(()), Err)
    }
}
