//! What the data path tells the world outside it.

use warpmesh_commands::Memory;
use warpmesh_engine::{MainMemory, Unmapped};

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

    /// A local row has been written, or `added` to, from `column` on, and now holds `bytes` there.
    fn wrote_local(&mut self, _memory: Memory, _row: u32, _column: usize, _bytes: &[u8], _added: bool) {}
}

impl AccessHooks for MainMemory {
    fn read_main(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Unmapped> {
        self.read(address, bytes)
    }

    fn write_main(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped> {
        self.write(address, bytes)
    }
}
