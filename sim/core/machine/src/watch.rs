//! Whether a program wrote all of its result, and whether it looked at what was there before.

use warpmesh_isa::map::SHARED_BASE;

use crate::{Error, Machine};

impl Machine {
    /// From now on, these bytes of main memory count as unwritten until something stores to them. No cycle changes.
    pub fn watch(&mut self, address: u32, bytes: u32) -> Result<(), Error> {
        let outside = Error::OutsideMemory { address: address.into(), bytes: bytes.into(), end: SHARED_BASE };
        self.system.memory_mut().watch(address, bytes as usize).or(Err(outside))
    }

    /// The addresses of the [watched](Self::watch) bytes that nothing has stored to, in order.
    pub fn unwritten(&self) -> impl Iterator<Item = u32> {
        self.system.memory().unwritten()
    }

    /// Whether a [watched](Self::watch) byte was read while it was unwritten, if only as part of a wider access.
    pub fn has_read_unwritten(&self) -> bool {
        self.system.memory().has_read_unwritten()
    }
}
