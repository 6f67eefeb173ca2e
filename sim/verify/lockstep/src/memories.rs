//! What the hardware's two memories really hold, going by its probes, and the cores' side of the scratchpad.

use std::collections::VecDeque;

use warpmesh_commands::Memory;
use warpmesh_engine::{Line, Requests, Responses, SharedAccess};
use warpmesh_isa::Config;
use warpmesh_isa::map::{SHARED_BASE, SHARED_LINE_BYTES};
use warpmesh_model::Replay;

use crate::log::{Access, Stamp, Stored};

pub struct Memories {
    dim: usize,
    row_bytes: usize,
    scratchpad: Vec<u8>,
    accumulator: Vec<u8>,
    /// For each scratchpad byte: whether anybody has written it; when a core last did, and what; and when the unit did,
    /// in the last write that has been checked.
    is_known: Vec<bool>,
    stored_at: Vec<Stamp>,
    stored: Vec<u8>,
    pub written_at: Vec<Stamp>,
    /// Accesses that the cores' port has taken and not served.
    taken: VecDeque<SharedAccess>,
    /// The bytes that it serves at a time, and those of the oldest access that it has.
    slice_bytes: usize,
    served: usize,
    /// For each read that has been served but not answered, its first byte and what it must give.
    answers: VecDeque<(usize, [Option<u8>; size_of::<Line>()])>,
}

impl Memories {
    pub fn new(config: &Config) -> Self {
        let bytes = config.scratchpad_bytes() as usize;
        Self {
            dim: config.dim as usize,
            row_bytes: config.row_bytes() as usize,
            scratchpad: vec![0; bytes],
            accumulator: vec![0; (config.accumulator_rows() * config.accumulator_row_bytes()) as usize],
            is_known: vec![false; bytes],
            stored_at: vec![0; bytes],
            stored: vec![0; bytes],
            written_at: vec![0; bytes],
            taken: VecDeque::new(),
            slice_bytes: config.smem_slice_bytes() as usize,
            served: 0,
            answers: VecDeque::new(),
        }
    }

    /// The unit writes a row.
    pub fn write(&mut self, memory: Memory, write: &Access) {
        let (first, size) = (write.address as usize * write.data.len(), write.data.len() / self.dim);
        for column in (0..self.dim).filter(|column| write.strobe >> column & 1 != 0) {
            let (place, element) =
                (first + column * size..first + (column + 1) * size, &write.data[column * size..][..size]);
            if memory == Memory::Scratchpad {
                self.scratchpad[place.clone()].copy_from_slice(element);
                self.is_known[place].fill(true);
            } else {
                self.accumulator[place].copy_from_slice(element);
            }
        }
    }

    /// The bytes of a scratchpad row that cores have stored, unless the unit is known to have written over them.
    pub fn stored_by_cores(&self, row: u32) -> Vec<Stored> {
        let (first, mut bytes) = (row as usize * self.row_bytes, Vec::new());
        for (offset, &when) in self.stored_at[first..][..self.row_bytes].iter().enumerate() {
            if when > self.written_at[first + offset] {
                bytes.reserve(self.row_bytes - offset);
                bytes.push((offset, when, self.stored[first + offset]));
            }
        }
        bytes
    }

    /// The next slice of the oldest access that the port has taken reaches the RAM.
    pub fn serve(&mut self, cycle: u64) {
        let Some(&SharedAccess { line, strobe, data }) = self.taken.front() else { return };
        let first = (line * SHARED_LINE_BYTES) as usize % self.scratchpad.len();
        let slice = self.served..self.served + self.slice_bytes;
        self.served = slice.end % data.len();
        if self.served == 0 {
            self.taken.pop_front();
        }
        if strobe == 0 && slice.start == 0 {
            self.answers.push_back((first, Default::default()));
        }
        for (offset, at) in slice.map(|offset| (offset, first + offset)) {
            if let Some((_, answer)) = self.answers.back_mut().filter(|_| strobe == 0) {
                answer[offset] = self.is_known[at].then(|| self.scratchpad[at]);
            } else if strobe >> offset & 1 != 0 {
                (self.scratchpad[at], self.is_known[at], self.stored[at], self.stored_at[at]) =
                    (data[offset], true, data[offset], cycle + 1);
            }
        }
    }

    /// Notes what the port took in one cycle, and checks what it answered.
    pub fn check_port(&mut self, requests: &Requests, responses: &Responses) -> Result<(), String> {
        self.taken.extend(requests.shared.filter(|_| responses.shared_taken));
        let Some(line) = responses.shared_data else { return Ok(()) };
        let (first, expected) = self.answers.pop_front().ok_or("answered a shared-memory read that was never made")?;
        let wrong = |(offset, (found, expected)): (usize, (u8, Option<u8>))| {
            let (expected, address) = (expected.filter(|&it| it != found)?, SHARED_BASE as usize + first + offset);
            Some(format!("gave a core {found:#04x} from {address:#x}, where {expected:#04x} was last written"))
        };
        line.into_iter().zip(expected).enumerate().find_map(wrong).map_or(Ok(()), Err)
    }

    /// After a reset, gives the model what the jobs that were cut short really left, and empties the port.
    pub fn hand_over(&mut self, model: &mut Replay) {
        model.memory_mut(Memory::Scratchpad).copy_from_slice(&self.scratchpad);
        model.memory_mut(Memory::Accumulator).copy_from_slice(&self.accumulator);
        model.reset();
        self.stored_at = vec![0; self.stored_at.len()];
        self.taken.clear();
        self.served = 0;
        self.answers.clear();
    }
}
