//! A host process's objects, by their handles, and its queues that have work.
//!
//! A handle is the address of a word in the process that points at the dispatch table. None is used twice, so a stale
//! one is always recognised. An object lives while the host has a reference to it or another object needs it.

use std::any::Any;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::rc::{Rc, Weak};

use crate::cl::*;
use crate::devices::Devices;
use crate::objects::{DeferredActions, Object};
use crate::queue::{Command, Event, Queue, Work};
use crate::wire::{Address, Host};

/// Handles are made this many at a time.
const HANDLES_AT_ONCE: usize = 1024;
const WORD: u64 = size_of::<Address>() as u64;

struct Entry {
    object: Weak<dyn Any>,
    /// The host's references.
    references: Vec<Rc<dyn Any>>,
}

#[derive(Default)]
pub struct Process {
    pub dispatch_table: Address,
    /// The platform's handle, which the devices' follow.
    pub platform: Address,
    entries: HashMap<Address, Entry>,
    unused: Range<Address>,
    pub deferred: DeferredActions,
    /// The queues that hold commands, in the order in which they came to.
    pub busy: Vec<Rc<Queue>>,
    /// The events that have callbacks yet to be made.
    pub watched: Vec<Rc<Event>>,
    /// The user events that have yet to be set.
    pub open: Vec<Rc<Event>>,
    pub has_callback_thread: bool,
}

impl Process {
    pub fn new(dispatch_table: Address, platform: Address) -> Self {
        Self { dispatch_table, platform, ..Self::default() }
    }

    pub fn device_handle(&self, device: usize) -> Address {
        self.platform + WORD * (1 + device as u64)
    }

    /// Makes an object, to which the host has one reference.
    pub fn add<T: Object>(&mut self, host: &mut Host, make: impl FnOnce(Address) -> Rc<T>) -> Result<Address> {
        if self.unused.is_empty() {
            let bytes = WORD * HANDLES_AT_ONCE as u64;
            let start = host.allocate(bytes)?.ok_or(CL_OUT_OF_HOST_MEMORY)?;
            host.write(start, &[self.dispatch_table; HANDLES_AT_ONCE])?;
            host.sync()?;
            self.unused = start..start + bytes;
            self.entries.retain(|_, entry| entry.object.strong_count() > 0);
        }
        let handle = self.unused.start;
        self.unused.start += WORD;
        let object: Rc<dyn Any> = make(handle);
        self.entries.insert(handle, Entry { object: Rc::downgrade(&object), references: vec![object] });
        Ok(handle)
    }

    pub fn get<T: Object>(&self, handle: Address) -> Result<Rc<T>> {
        let object = self.entries.get(&handle).and_then(|entry| entry.object.upgrade());
        Ok(object.and_then(|it| it.downcast().ok()).ok_or(T::INVALID)?)
    }

    pub fn references(&self, handle: Address) -> u32 {
        self.entries.get(&handle).map_or(0, |entry| entry.references.len() as u32)
    }

    pub fn retain<T: Object>(&mut self, handle: Address) -> Result<()> {
        let object = self.get::<T>(handle)?;
        self.entries.entry(handle).and_modify(|entry| entry.references.push(object));
        Ok(())
    }

    pub fn release<T: Object>(&mut self, handle: Address) -> Result<()> {
        self.get::<T>(handle)?;
        ensure(self.entries.get_mut(&handle).and_then(|entry| entry.references.pop()).is_some(), T::INVALID)
    }

    pub fn enqueue(&mut self, queue: &Rc<Queue>, event: Rc<Event>, after: Vec<Rc<Event>>, work: Work) {
        if !self.busy.iter().any(|it| Rc::ptr_eq(it, queue)) {
            self.busy.push(queue.clone());
        }
        queue.commands.borrow_mut().push_back(Command::new(event, after, work));
    }

    /// Moves every queue on as far as can be without simulating.
    pub fn advance(&mut self, host: &mut Host, devices: &mut Devices) -> io::Result<()> {
        while self.busy.iter().try_fold(false, |any, queue| queue.advance(host, devices).map(|ended| any | ended))? {}
        self.busy.retain(|queue| !queue.commands.borrow().is_empty());
        Ok(())
    }

    /// Fails every command that has not ended. Returns how many of them were kernels.
    pub fn abandon(&mut self, devices: &mut Devices) -> usize {
        let commands = std::mem::take(&mut self.busy).into_iter().flat_map(|it| it.abandon_from(|_| true, devices));
        commands.filter(Command::is_kernel).count()
    }

    /// For a process that is exiting. Fails the commands that it cannot wait for, with all that follow them, and
    /// returns the events of the others.
    pub fn drain_at_exit(&mut self, devices: &mut Devices) -> Vec<Rc<Event>> {
        self.watched.clear();
        self.open.drain(..).for_each(|event| event.status.set(CL_OUT_OF_RESOURCES));
        let mut abandoned = Vec::new();
        loop {
            let before = abandoned.len();
            abandoned.extend(self.busy.iter().flat_map(|it| it.abandon_from(|it| !it.can_run_after_exit(), devices)));
            if abandoned.len() == before {
                break;
            }
        }
        devices.note_unfinished(abandoned.iter().filter(|it| it.is_kernel()).count());
        self.busy.iter().filter_map(|queue| Some(queue.commands.borrow().back()?.event.clone())).collect()
    }
}
