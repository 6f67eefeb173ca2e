//! A buffer or a sub-buffer.
//!
//! A buffer's bytes are in device memory. The memory of one made with `CL_MEM_USE_HOST_PTR` is where it is mapped, and
//! agrees with it from a map until the unmap, as OpenCL requires.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::{Context, Object};
use crate::cl::*;
use crate::devices::Allocation;
use crate::wire::{Address, DeferredAction};

pub struct Buffer {
    pub handle: Address,
    pub context: Rc<Context>,
    pub flags: u64,
    /// In device memory.
    pub range: Range<u32>,
    /// Where it is mapped in the host; 0 until that is needed.
    pub in_host: Cell<Address>,
    pub mappings: RefCell<Vec<Mapping>>,
    pub destructors: RefCell<Vec<DeferredAction>>,
    pub owner: Owner,
}

pub enum Owner {
    Itself { _memory: Allocation },
    Parent(Rc<Buffer>),
}

pub struct Mapping {
    pub offset: u64,
    pub bytes: u64,
    pub is_written: bool,
}

impl Object for Buffer {
    const INVALID: i32 = CL_INVALID_MEM_OBJECT;
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut deferred = self.context.deferred.borrow_mut();
        deferred.extend(self.destructors.take().into_iter().rev());
        if self.host_pointer() != self.in_host.get() {
            deferred.push(DeferredAction::Free(self.in_host.get()));
        }
    }
}

impl Buffer {
    pub fn new(
        handle: Address,
        context: Rc<Context>,
        flags: u64,
        range: Range<u32>,
        pointer: Address,
        owner: Owner,
    ) -> Rc<Self> {
        let in_host = Cell::new(if flags & CL_MEM_USE_HOST_PTR == 0 { 0 } else { pointer });
        let (mappings, destructors) = Default::default();
        Rc::new(Self { handle, context, flags, range, in_host, mappings, destructors, owner })
    }

    pub fn bytes(&self) -> u64 {
        self.range.len() as u64
    }

    /// The host's own memory for it, or 0.
    pub fn host_pointer(&self) -> Address {
        if self.flags & CL_MEM_USE_HOST_PTR == 0 { 0 } else { self.in_host.get() }
    }

    pub fn check_host_access(&self, reads: bool, writes: bool) -> Result<()> {
        let forbidding = u64::from(reads) * CL_MEM_HOST_WRITE_ONLY + u64::from(writes) * CL_MEM_HOST_READ_ONLY;
        ensure(self.flags & (forbidding | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }
}
