//! The calls on buffers and sub-buffers.

use super::{Call, Info};
use crate::cl::*;
use crate::devices::{ALIGNMENT, MOST_BUFFER_BYTES, pieces};
use crate::objects::buffer::Owner;
use crate::objects::{Buffer, Context};
use crate::wire::{Address, DeferredAction};

const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const HOST_POINTER: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Whether there are only flags of `allowed`, and none that exclude each other.
fn are_consistent(flags: u64, allowed: u64) -> bool {
    let with_own_pointer = flags & CL_MEM_USE_HOST_PTR == 0 || flags & HOST_POINTER == CL_MEM_USE_HOST_PTR;
    flags & !allowed == 0
        && with_own_pointer
        && [KERNEL_ACCESS, HOST_ACCESS].iter().all(|it| (flags & it).count_ones() <= 1)
}

impl Call<'_> {
    pub(super) fn create_buffer(&mut self) -> Result<Address> {
        let [context, flags, bytes, pointer, ..] = self.arguments;
        let context = self.get::<Context>(context)?;
        ensure(are_consistent(flags, KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER), CL_INVALID_VALUE)?;
        ensure((1..=MOST_BUFFER_BYTES.into()).contains(&bytes), CL_INVALID_BUFFER_SIZE)?;
        ensure((pointer != 0) == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0), CL_INVALID_HOST_PTR)?;
        let memory = self.devices.allocate(bytes).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let range = memory.range.clone();
        for piece in pieces(0..bytes as u32).filter(|_| pointer != 0) {
            let contents = self.host.read_list(pointer.wrapping_add(piece.start.into()), piece.len() as u64)?;
            self.devices.write(&context.devices, range.start + piece.start, &contents);
        }
        let flags = if flags & KERNEL_ACCESS == 0 { flags | CL_MEM_READ_WRITE } else { flags };
        self.process.add(self.host, |handle| {
            Buffer::new(handle, context, flags, range, pointer, Owner::Itself { _memory: memory })
        })
    }

    pub(super) fn create_sub_buffer(&mut self) -> Result<Address> {
        let [parent, mut flags, kind, region, ..] = self.arguments;
        let parent = self.get::<Buffer>(parent)?;
        ensure(matches!(parent.owner, Owner::Itself { .. }), CL_INVALID_MEM_OBJECT)?;
        ensure(are_consistent(flags, KERNEL_ACCESS | HOST_ACCESS), CL_INVALID_VALUE)?;
        for group in [KERNEL_ACCESS, HOST_ACCESS, HOST_POINTER] {
            // It may do no more than its parent, and does as much unless it says otherwise.
            let (own, inherited) = (flags & group, parent.flags & group);
            let is_narrower = own == CL_MEM_HOST_NO_ACCESS || [0, CL_MEM_READ_WRITE].contains(&inherited);
            ensure(own == 0 || own == inherited || is_narrower, CL_INVALID_VALUE)?;
            flags |= if own == 0 { inherited } else { 0 };
        }
        ensure(kind as u32 == CL_BUFFER_CREATE_TYPE_REGION && region != 0, CL_INVALID_VALUE)?;
        let [offset, bytes]: [u64; 2] = self.host.read(region)?;
        ensure(bytes > 0, CL_INVALID_BUFFER_SIZE)?;
        ensure(offset.saturating_add(bytes) <= parent.bytes(), CL_INVALID_VALUE)?;
        ensure(offset.is_multiple_of(ALIGNMENT.into()), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
        let (start, pointer, context) =
            (parent.range.start + offset as u32, parent.host_pointer() + offset, parent.context.clone());
        self.process.add(self.host, |handle| {
            Buffer::new(handle, context, flags, start..start + bytes as u32, pointer, Owner::Parent(parent))
        })
    }

    pub(super) fn buffer_info(&mut self) -> Result<()> {
        let [handle, name, ..] = self.arguments;
        let buffer = self.get::<Buffer>(handle)?;
        let (parent, offset) = match &buffer.owner {
            Owner::Parent(parent) => (parent.handle, buffer.range.start - parent.range.start),
            Owner::Itself { .. } => (0, 0),
        };
        let info = match name as u32 {
            CL_MEM_TYPE => Info::uint(CL_MEM_OBJECT_BUFFER),
            CL_MEM_FLAGS => Info::word(buffer.flags),
            CL_MEM_SIZE => Info::word(buffer.bytes()),
            CL_MEM_HOST_PTR => Info::word(buffer.host_pointer()),
            CL_MEM_MAP_COUNT => Info::uint(buffer.mappings.borrow().len() as u64),
            CL_MEM_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            CL_MEM_CONTEXT => Info::word(buffer.context.handle),
            CL_MEM_ASSOCIATED_MEMOBJECT => Info::word(parent),
            CL_MEM_OFFSET => Info::word(offset),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }

    pub(super) fn set_destructor(&mut self) -> Result<()> {
        let [handle, function, data, ..] = self.arguments;
        let buffer = self.get::<Buffer>(handle)?;
        ensure(function != 0, CL_INVALID_VALUE)?;
        buffer.destructors.borrow_mut().push(DeferredAction::Call(function, [handle, data, 0, 0]));
        Ok(())
    }
}
