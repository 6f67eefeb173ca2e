//! The commands that read, write, copy, fill and map buffers.

use std::rc::Rc;

use super::enqueue::Events;
use super::wait::Returned;
use super::{Call, Reply, Wait};
use crate::cl::*;
use crate::devices::ALIGNMENT;
use crate::objects::Buffer;
use crate::objects::buffer::Mapping;
use crate::queue::Work;
use crate::queue::transfer::{Layout, Place, Region, Transfer};
use crate::wire::Address;

/// From a buffer to the host if `reads`, and else the other way.
fn between(buffer: Place, host: Place, region: Region, reads: bool) -> Work {
    let (from, to) = if reads { (buffer, host) } else { (host, buffer) };
    Work::Transfer(Transfer { from, to, region })
}

impl Mapping {
    fn transfer(&self, buffer: &Rc<Buffer>, reads: bool) -> Result<Work> {
        let (layout, region) = (Layout::at(self.offset), [self.bytes, 1, 1]);
        let place = Place::in_buffer(buffer, layout, region)?;
        Ok(between(place, Place::in_host(buffer.in_host.get(), layout, region)?, region, reads))
    }
}

impl Call<'_> {
    /// A buffer in the context of the command's queue.
    fn operand(&self, handle: Address) -> Result<Rc<Buffer>> {
        let (queue, buffer) = (self.queue()?, self.get::<Buffer>(handle)?);
        buffer.context.check_same(&queue.context).map(|()| buffer)
    }

    fn read_triple(&mut self, place: Address) -> Result<[u64; 3]> {
        ensure(place != 0, CL_INVALID_VALUE)?;
        Ok(self.host.read(place)?)
    }

    /// Two origins and a region, then two pairs of pitches, from the fourth argument on.
    fn read_rects(&mut self) -> Result<([Layout; 2], Region)> {
        let [_, _, _, first, second, region, a, b, c, d, ..] = self.arguments;
        let first = Layout { origin: self.read_triple(first)?, pitches: [a, b] };
        Ok(([first, Layout { origin: self.read_triple(second)?, pitches: [c, d] }], self.read_triple(region)?))
    }

    pub(super) fn read_or_write(&mut self, command_type: u32) -> Result<Reply> {
        let [_, _, _, offset, bytes, ..] = self.arguments;
        self.exchange(command_type, [Layout::at(offset), Layout::at(0)], [bytes, 1, 1], 5)
    }

    pub(super) fn read_or_write_rect(&mut self, command_type: u32) -> Result<Reply> {
        let (layouts, region) = self.read_rects()?;
        self.exchange(command_type, layouts, region, 10)
    }

    /// The host's pointer is the argument at `index`, and the events follow it.
    fn exchange(&mut self, command_type: u32, layouts: [Layout; 2], region: Region, index: usize) -> Result<Reply> {
        let (buffer, blocks) = (self.operand(self.arguments[1])?, self.arguments[2] != 0);
        let reads = [CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_BUFFER_RECT].contains(&command_type);
        buffer.check_host_access(reads, !reads)?;
        let place = Place::in_buffer(&buffer, layouts[0], region)?;
        let work = between(place, Place::in_host(self.arguments[index], layouts[1], region)?, region, reads);
        self.enqueue(command_type, work, self.three_arguments(index + 1), blocks)
    }

    pub(super) fn copy(&mut self) -> Result<Reply> {
        let [from, to, bytes] = self.three_arguments(3);
        self.copy_region(CL_COMMAND_COPY_BUFFER, [from, to].map(Layout::at), [bytes, 1, 1], self.three_arguments(6))
    }

    pub(super) fn copy_rect(&mut self) -> Result<Reply> {
        let (layouts, region) = self.read_rects()?;
        self.copy_region(CL_COMMAND_COPY_BUFFER_RECT, layouts, region, self.three_arguments(10))
    }

    fn copy_region(&mut self, command: u32, layouts: [Layout; 2], region: Region, events: Events) -> Result<Reply> {
        let place = |side: usize| Place::in_buffer(&self.operand(self.arguments[1 + side])?, layouts[side], region);
        let transfer = Transfer { from: place(0)?, to: place(1)?, region };
        ensure(!transfer.overlaps(), CL_MEM_COPY_OVERLAP)?;
        self.enqueue(command, Work::Transfer(transfer), events, false)
    }

    pub(super) fn fill(&mut self) -> Result<Reply> {
        let [_, buffer, pattern, period, offset, bytes, ..] = self.arguments;
        let buffer = self.operand(buffer)?;
        ensure(pattern != 0 && period.is_power_of_two() && period <= ALIGNMENT.into(), CL_INVALID_VALUE)?;
        let fits = offset.saturating_add(bytes) <= buffer.bytes();
        ensure(fits && (offset | bytes).is_multiple_of(period), CL_INVALID_VALUE)?;
        let start = buffer.range.start + offset as u32;
        let work = Work::Fill(buffer, start..start + bytes as u32, self.host.read_list(pattern, period)?);
        self.enqueue(CL_COMMAND_FILL_BUFFER, work, self.three_arguments(6), false)
    }

    pub(super) fn map(&mut self) -> Result<Reply> {
        let [_, buffer, blocks, flags, offset, bytes, _, _, _, status_place, ..] = self.arguments;
        let (buffer, discards) = (self.operand(buffer)?, flags == CL_MAP_WRITE_INVALIDATE_REGION);
        ensure(discards || flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0, CL_INVALID_VALUE)?;
        let mapping = Mapping { offset, bytes, is_written: flags != CL_MAP_READ };
        buffer.check_host_access(flags & CL_MAP_READ != 0, mapping.is_written)?;
        if buffer.in_host.get() == 0 {
            buffer.in_host.set(self.host.allocate(buffer.bytes())?.ok_or(CL_MAP_FAILURE)?);
        }
        let work = mapping.transfer(&buffer, true)?;
        let work = if discards { Work::Nothing } else { work };
        let events = vec![self.submit(CL_COMMAND_MAP_BUFFER, work, self.three_arguments(6))?];
        buffer.mappings.borrow_mut().push(mapping);
        let pointer = buffer.in_host.get() + offset;
        let wait = Wait::Events { events, returns: Returned::Pointer(pointer, status_place) };
        Ok(if blocks == 0 { pointer.into() } else { Reply::Later(wait) })
    }

    pub(super) fn unmap(&mut self) -> Result<Reply> {
        let (buffer, pointer) = (self.operand(self.arguments[1])?, self.arguments[2]);
        let mut mappings = buffer.mappings.borrow_mut();
        let index =
            mappings.iter().rposition(|it| buffer.in_host.get() + it.offset == pointer).ok_or(CL_INVALID_VALUE)?;
        let work = if mappings[index].is_written { mappings[index].transfer(&buffer, false)? } else { Work::Nothing };
        let reply = self.enqueue(CL_COMMAND_UNMAP_MEM_OBJECT, work, self.three_arguments(3), false)?;
        mappings.remove(index);
        Ok(reply)
    }

    /// Every device of a context has every buffer already.
    pub(super) fn migrate(&mut self) -> Result<Reply> {
        let [_, count, list, flags, ..] = self.arguments;
        let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        ensure(count > 0 && flags & !known == 0, CL_INVALID_VALUE)?;
        self.read_words(count, list, CL_INVALID_VALUE)?.into_iter().try_for_each(|it| self.operand(it).map(drop))?;
        self.mark(CL_COMMAND_MIGRATE_MEM_OBJECTS, self.three_arguments(4), false)
    }
}
