//! A host process's objects, by their handles.
//!
//! A handle is the address of a word in the process that points at the dispatch table. None is used twice, so a stale
//! one is always recognised. An object lives while the host has a reference to it or another object needs it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::{Rc, Weak};

use crate::cl::{self, Result, ensure};
use crate::queue::{Event, Queue};
use crate::wire::{Address, Errand, Host};

/// Handles are made this many at a time.
const HANDLES_AT_ONCE: usize = 1024;
const WORD: u64 = size_of::<Address>() as u64;

pub trait Object: Any {
    /// The status for a handle that is not one of these.
    const INVALID: i32;
}

struct Entry {
    object: Weak<dyn Any>,
    /// The host's references.
    references: Vec<Rc<dyn Any>>,
}

/// What objects leave to be done in their process, as when they are dropped.
pub type Errands = Rc<RefCell<Vec<Errand>>>;

#[derive(Default)]
pub struct Process {
    pub dispatch_table: Address,
    /// The platform's handle, which the devices' follow.
    pub platform: Address,
    entries: HashMap<Address, Entry>,
    unused: Range<Address>,
    pub errands: Errands,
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
            let start = host.allocate(bytes)?.ok_or(cl::OUT_OF_HOST_MEMORY)?;
            host.write(start, &[self.dispatch_table; HANDLES_AT_ONCE])?;
            host.settle()?;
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
}
