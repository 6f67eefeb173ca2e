//! Events: a command's status, its times, and who is to be told.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Queue;
use crate::cl::*;
use crate::objects::{Context, Object};
use crate::wire::{Address, DeferredAction};

pub struct Event {
    pub context: Rc<Context>,
    /// A user event has none.
    pub queue: Option<Rc<Queue>>,
    pub command_type: u32,
    /// Counts down to `COMPLETE`, which is 0, and is negative after a failure.
    pub status: Cell<i32>,
    /// The cycles in which it was queued, could start, started and ended.
    pub times: Cell<[u64; 4]>,
    pub callbacks: RefCell<Vec<Callback>>,
}

pub struct Callback {
    /// The status at which it is made.
    pub status: i32,
    pub function: Address,
    pub event: Address,
    pub data: Address,
}

impl Object for Event {
    const INVALID: i32 = CL_INVALID_EVENT;
}

impl Event {
    pub fn new(context: Rc<Context>, queue: Option<Rc<Queue>>, command_type: u32, now: u64) -> Rc<Self> {
        // Nothing waits for a flush.
        let status = Cell::new(CL_SUBMITTED);
        Rc::new(Self { context, queue, command_type, status, times: [now; 4].into(), callbacks: RefCell::default() })
    }

    pub fn has_ended(&self) -> bool {
        self.status.get() <= CL_COMPLETE
    }

    pub fn has_failed(&self) -> bool {
        self.status.get() < CL_COMPLETE
    }

    /// The status, for the host. A queue whose failure has been reported takes commands again.
    pub fn report_status(&self) -> i32 {
        if let Some(queue) = self.queue.as_ref().filter(|_| self.has_failed()) {
            queue.has_unreported_failure.set(false);
        }
        self.status.get()
    }

    pub fn has_due_callbacks(&self) -> bool {
        self.callbacks.borrow().iter().any(|it| self.status.get() <= it.status)
    }

    pub fn take_due_callbacks(&self) -> Vec<DeferredAction> {
        let call = |it: Callback| {
            let status = if self.has_failed() { self.report_status() } else { it.status };
            DeferredAction::Call(it.function, [it.event, status as u64, it.data, 0])
        };
        self.callbacks.borrow_mut().extract_if(.., |it| self.status.get() <= it.status).map(call).collect()
    }
}
