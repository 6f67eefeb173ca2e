//! Command queues, and what all commands share: a list of events to wait for, and an event of their own.

use std::rc::Rc;

use super::wait::Returned;
use super::{Call, Info, Reply, Wait};
use crate::cl::*;
use crate::objects::Context;
use crate::queue::{Event, Queue, Work};
use crate::wire::Address;

/// The last arguments of a command: the length and the address of its list of events, and where its own goes.
pub type Events = [u64; 3];

impl Call<'_> {
    pub(super) fn create_queue(&mut self, properties: u64) -> Result<Address> {
        let context = self.get::<Context>(self.arguments[0])?;
        let device = self.device_among(self.arguments[1], &context.devices)?;
        let known = CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        ensure(properties & !known == 0, CL_INVALID_VALUE)?;
        ensure(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0, CL_INVALID_QUEUE_PROPERTIES)?;
        self.process.add(self.host, |handle| Queue::new(handle, context, device, properties))
    }

    /// This is OpenCL 2.0's, but many programs call it without asking for the version.
    pub(super) fn create_queue_with_properties(&mut self) -> Result<Address> {
        let properties = self.read_properties(self.arguments[2], &[CL_QUEUE_PROPERTIES.into()], CL_INVALID_VALUE)?;
        self.create_queue(properties.first().map_or(0, |it| it[1]))
    }

    pub(super) fn queue_info(&mut self) -> Result<()> {
        let [handle, name, ..] = self.arguments;
        let queue = self.get::<Queue>(handle)?;
        let info = match name as u32 {
            CL_QUEUE_CONTEXT => Info::word(queue.context.handle),
            CL_QUEUE_DEVICE => Info::word(self.process.device_handle(queue.device)),
            CL_QUEUE_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            CL_QUEUE_PROPERTIES => Info::word(queue.properties),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }

    /// The queue of a command, which is its first argument.
    pub(super) fn queue(&self) -> Result<Rc<Queue>> {
        self.get(self.arguments[0])
    }

    /// Enqueues a command that does nothing.
    pub(super) fn mark(&mut self, command_type: u32, events: Events, blocks: bool) -> Result<Reply> {
        self.enqueue(command_type, Work::Nothing, events, blocks)
    }

    pub(super) fn enqueue(&mut self, command_type: u32, work: Work, events: Events, blocks: bool) -> Result<Reply> {
        let events = vec![self.submit(command_type, work, events)?];
        Ok(if blocks { Reply::Later(Wait::Events { events, returns: Returned::Status }) } else { ().into() })
    }

    pub(super) fn submit(&mut self, command_type: u32, work: Work, [count, list, place]: Events) -> Result<Rc<Event>> {
        let queue = self.queue()?;
        let mut after = Vec::new();
        for handle in self.read_words(count, list, CL_INVALID_EVENT_WAIT_LIST)? {
            let event = self.get::<Event>(handle).or(Err(CL_INVALID_EVENT_WAIT_LIST))?;
            event.context.check_same(&queue.context)?;
            after.push(event);
        }
        let event = Event::new(queue.context.clone(), Some(queue.clone()), command_type, self.devices.board.now());
        if place != 0 {
            let handle = self.process.add(self.host, |_| event.clone())?;
            self.host.write(place, &[handle])?;
        }
        self.process.enqueue(&queue, event.clone(), after, work);
        self.process.advance(self.host, self.devices)?;
        Ok(event)
    }
}
