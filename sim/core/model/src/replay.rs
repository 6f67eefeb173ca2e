//! Running jobs under the eyes of a checker.

use warpmesh_commands::{Job, Memory};
use warpmesh_engine::{MainMemory, Unmapped};
use warpmesh_isa::Config;

use crate::datapath::{self, Datapath};

/// What a scratchpad row is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The left operand of a product.
    A,
    /// Its right operand.
    B,
    /// Its bias.
    D,
    /// A store or a copy.
    Store,
}

/// The world outside the data path. It is told of every access, row by row, in the order of the reference.
pub trait AccessHooks {
    /// Supplies one matrix row of a load.
    fn read_main(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Unmapped>;

    /// Takes one matrix row of a store.
    fn write_main(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped>;

    /// A scratchpad row is being read. Returns the offset and value of each byte that somebody else has changed.
    fn read_local(&mut self, _reader: Reader, _row: u32) -> Vec<(usize, u8)> {
        Vec::new()
    }

    /// The start of a local row has been written, or `added` to, and now holds `bytes`.
    fn wrote_local(&mut self, _memory: Memory, _row: u32, _bytes: &[u8], _added: bool) {}
}

impl AccessHooks for MainMemory {
    fn read_main(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Unmapped> {
        self.read(address, bytes)
    }

    fn write_main(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped> {
        self.write(address, bytes)
    }
}

/// The model's memories and array, without its ports or its clock.
pub struct Replay(Box<dyn Datapath>);

impl Replay {
    /// Memories that hold zeros.
    pub fn new(config: &Config) -> Self {
        Self(datapath::new(config))
    }

    /// The bytes of one memory, row after row.
    pub fn memory_mut(&mut self, memory: Memory) -> &mut [u8] {
        match memory {
            Memory::Scratchpad => self.0.scratchpad_bytes(),
            Memory::Accumulator => self.0.accumulator_bytes(),
        }
    }

    /// Carries out `job`, and returns the first access that `hooks` refused.
    pub fn run(&mut self, job: &Job, hooks: &mut dyn AccessHooks) -> Result<(), Unmapped> {
        self.0.replay(&job.work, hooks)
    }
}
