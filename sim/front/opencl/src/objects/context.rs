//! A context: some devices, and the host's function that is told of errors.

use std::io;

use super::{DeferredActions, Object};
use crate::cl::*;
use crate::devices::Devices;
use crate::wire::{Address, DeferredAction, Host};

pub struct Context {
    pub handle: Address,
    /// At least one.
    pub devices: Vec<usize>,
    pub deferred: DeferredActions,
    /// With their closing 0, unless the host gave none.
    pub properties: Vec<u64>,
    /// The function that is told of errors, and its argument.
    pub listener: [Address; 2],
}

impl Object for Context {
    const INVALID: i32 = CL_INVALID_CONTEXT;
}

impl Context {
    /// Tells the host's listener, if it has one.
    pub fn notify(&self, host: &mut Host, message: &str) -> io::Result<()> {
        let ([function, data], text) = (self.listener, [message.as_bytes(), b"\0"].concat());
        if function != 0
            && let Some(place) = host.allocate(text.len() as u64)?
        {
            host.write(place, &text)?;
            host.sync()?;
            self.deferred
                .borrow_mut()
                .extend([DeferredAction::Call(function, [place, 0, 0, data]), DeferredAction::Free(place)]);
        }
        Ok(())
    }

    /// Tells the listener and the user what a status cannot.
    pub fn explain(&self, host: &mut Host, devices: &mut Devices, message: String) -> io::Result<()> {
        self.notify(host, &message).map(|()| devices.notes.push(message))
    }

    pub fn check_same(&self, other: &Self) -> Result<()> {
        ensure(self.handle == other.handle, CL_INVALID_CONTEXT)
    }
}
