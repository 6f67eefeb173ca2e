//! Waiting for events, asking about them, callbacks, and user events.

use std::rc::Rc;

use super::wait::Returned;
use super::{Call, Info, Reply, Wait};
use crate::cl::*;
use crate::objects::Context;
use crate::queue::{Callback, Event};
use crate::wire::Address;

impl Call<'_> {
    pub(super) fn create_user_event(&mut self) -> Result<Address> {
        let event = Event::new(self.get::<Context>(self.arguments[0])?, None, CL_COMMAND_USER, 0);
        self.process.open.push(event.clone());
        self.process.add(self.host, |_| event)
    }

    pub(super) fn set_user_event(&mut self) -> Result<()> {
        let (event, status) = (self.get::<Event>(self.arguments[0])?, self.arguments[1] as i32);
        ensure(event.queue.is_none(), CL_INVALID_EVENT)?;
        ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
        ensure(!event.has_ended(), CL_INVALID_OPERATION)?;
        event.status.set(status);
        self.process.open.retain(|it| !it.has_ended());
        Ok(self.process.advance(self.host, self.devices)?)
    }

    pub(super) fn wait_for_events(&mut self) -> Result<Reply> {
        let [count, list, ..] = self.arguments;
        ensure(count > 0, CL_INVALID_VALUE)?;
        let handles = self.read_words(count, list, CL_INVALID_VALUE)?;
        let events = handles.into_iter().map(|it| self.get::<Event>(it)).collect::<Result<Vec<_>>>()?;
        events.iter().try_for_each(|it| it.context.check_same(&events[0].context))?;
        Ok(Reply::Later(Wait::Events { events, returns: Returned::WhetherAnyFailed }))
    }

    pub(super) fn event_info(&mut self) -> Result<Reply> {
        let [handle, name, _, place, ..] = self.arguments;
        let event = self.get::<Event>(handle)?;
        let info = match name as u32 {
            CL_EVENT_COMMAND_QUEUE => Info::word(event.queue.as_ref().map_or(0, |it| it.handle)),
            CL_EVENT_CONTEXT => Info::word(event.context.handle),
            CL_EVENT_COMMAND_TYPE => Info::uint(event.command_type),
            CL_EVENT_COMMAND_EXECUTION_STATUS => Info::list(&[event.report_status()]),
            CL_EVENT_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))?;
        let is_poll = name as u32 == CL_EVENT_COMMAND_EXECUTION_STATUS && !event.has_ended();
        Ok(if is_poll { Reply::Later(Wait::Slice { event, place, is_over: false }) } else { ().into() })
    }

    pub(super) fn profiling_info(&mut self) -> Result<()> {
        let event = self.get::<Event>(self.arguments[0])?;
        let index = (self.arguments[1] as u32).wrapping_sub(CL_PROFILING_COMMAND_QUEUED) as usize;
        let time = *event.times.get().get(index).ok_or(CL_INVALID_VALUE)?;
        let is_profiled = event.queue.as_ref().is_some_and(|it| it.properties & CL_QUEUE_PROFILING_ENABLE != 0);
        ensure(is_profiled && event.status.get() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE)?;
        self.return_info(Info::word(self.devices.nanoseconds(time)), self.three_arguments(2))
    }

    pub(super) fn set_callback(&mut self) -> Result<()> {
        let [handle, status, function, data, ..] = self.arguments;
        let event = self.get::<Event>(handle)?;
        ensure(function != 0 && status <= CL_SUBMITTED as u64, CL_INVALID_VALUE)?;
        if !self.process.has_callback_thread {
            ensure(self.host.start_thread()?, CL_OUT_OF_HOST_MEMORY)?;
            self.process.has_callback_thread = true;
        }
        event.callbacks.borrow_mut().push(Callback { status: status as i32, function, event: handle, data });
        if event.has_ended() {
            self.process.deferred.borrow_mut().extend(event.take_due_callbacks());
        } else if !self.process.watched.iter().any(|it| Rc::ptr_eq(it, &event)) {
            self.process.watched.push(event);
        }
        Ok(())
    }
}
