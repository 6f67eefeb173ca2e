//! The OpenCL objects that queues and calls share.

pub mod buffer;
mod context;
mod program;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

pub use self::buffer::Buffer;
pub use self::context::Context;
pub use self::program::{Build, Entry, Executable, Program};
use crate::wire::DeferredAction;

pub trait Object: Any {
    /// The status for a handle that is not one of these.
    const INVALID: i32;
}

/// What objects leave to be done in their process, as when they are dropped.
pub type DeferredActions = Rc<RefCell<Vec<DeferredAction>>>;
