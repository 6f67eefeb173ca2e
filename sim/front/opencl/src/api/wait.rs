//! Calls that return only after the devices have run.

use std::io;
use std::rc::Rc;

use crate::cl::*;
use crate::process::Process;
use crate::queue::Event;
use crate::wire::{Address, Host};

pub enum Wait {
    /// Until all of these have ended.
    Events { events: Vec<Rc<Event>>, returns: Returned },
    /// Until a slice has been simulated. Then the event's status goes to `place`.
    Slice { event: Rc<Event>, place: Address, is_over: bool },
    /// Until the process has callbacks to make.
    Callbacks,
    /// Until the last commands of a process that is exiting have ended.
    Exit(Vec<Rc<Event>>),
}

pub enum Returned {
    /// As `clWaitForEvents` does.
    WhetherAnyFailed,
    /// The one event's status.
    Status,
    /// A mapped pointer, with that status stored at an address.
    Pointer(Address, Address),
}

impl Wait {
    /// What the call returns, if the wait is over.
    pub fn end(&self, host: &mut Host, process: &Process) -> io::Result<Option<u64>> {
        match self {
            Self::Events { events, returns } if events.iter().all(|it| it.has_ended()) => {
                let status = events.iter().map(|it| it.report_status()).min().unwrap_or(CL_SUCCESS);
                Ok(Some(match *returns {
                    Returned::WhetherAnyFailed if status < 0 => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST as u64,
                    Returned::WhetherAnyFailed | Returned::Status => status as u64,
                    Returned::Pointer(pointer, place) => {
                        host.write(place, &[status]).map(|()| if status < 0 { 0 } else { pointer })?
                    }
                }))
            }
            Self::Slice { event, place, is_over } if *is_over || event.has_ended() => {
                host.write(*place, &[event.report_status()]).map(|()| Some(0))
            }
            Self::Callbacks => Ok(process.watched.iter().any(|it| it.has_due_callbacks()).then_some(0)),
            Self::Exit(events) if events.iter().all(|it| it.has_ended()) => {
                // What its callbacks need has been destroyed.
                process.deferred.take();
                Ok(Some(0))
            }
            _ => Ok(None),
        }
    }
}
