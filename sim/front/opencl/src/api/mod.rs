//! The OpenCL functions. Each checks its arguments, which are words, and reaches the host through the call.

mod buffer;
mod build;
mod context;
mod copy;
mod device;
mod dispatch;
mod enqueue;
mod event;
mod kernel;
mod program;
mod range;
mod wait;

use std::rc::Rc;

use bytemuck::Pod;

pub use self::wait::Wait;
use crate::Compiler;
use crate::cl::*;
use crate::devices::Devices;
use crate::objects::Object;
use crate::process::Process;
use crate::wire::protocol::MOST_ARGUMENTS;
use crate::wire::{Address, Host};

/// A call that a host program is making.
pub struct Call<'a> {
    pub host: &'a mut Host,
    pub process: &'a mut Process,
    pub devices: &'a mut Devices,
    pub compiler: &'a Compiler,
    pub arguments: [u64; MOST_ARGUMENTS],
}

pub enum Reply {
    Now(u64),
    Later(Wait),
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Now(0)
    }
}

impl From<Address> for Reply {
    fn from(value: Address) -> Self {
        Self::Now(value)
    }
}

/// The answer to a query.
struct Info(Vec<u8>);

impl Info {
    /// A `size_t`, a `cl_ulong`, a set of flags or a handle.
    fn word(value: impl Into<u64>) -> Self {
        Self::list(&[value.into()])
    }

    /// A `cl_uint`, a `cl_bool` or one of OpenCL's constants.
    fn uint(value: impl Into<u64>) -> Self {
        Self::list(&[value.into() as u32])
    }

    fn list<T: Pod>(values: &[T]) -> Self {
        Self(bytemuck::cast_slice(values).into())
    }

    fn text(text: impl AsRef<[u8]>) -> Self {
        Self([text.as_ref(), b"\0"].concat())
    }
}

impl Call<'_> {
    fn get<T: Object>(&self, handle: Address) -> Result<Rc<T>> {
        self.process.get(handle)
    }

    /// Three arguments in a row, as those of a query or of a command's events are.
    fn three_arguments(&self, first: usize) -> [u64; 3] {
        std::array::from_fn(|index| self.arguments[first + index])
    }

    /// Gives the answer to a query, whose last arguments say how much room there is, where, and where its size goes.
    fn return_info(&mut self, Info(bytes): Info, [room, place, size_place]: [u64; 3]) -> Result<()> {
        ensure(place == 0 || room >= bytes.len() as u64, CL_INVALID_VALUE)?;
        self.host.write(place, &bytes)?;
        Ok(self.host.write(size_place, &[bytes.len() as u64])?)
    }

    /// Gives as many of `handles` as there is room for, and their number.
    fn list_handles(&mut self, handles: &[Address], [room, place, count_place]: [u64; 3]) -> Result<()> {
        ensure(if place == 0 { count_place != 0 } else { room > 0 }, CL_INVALID_VALUE)?;
        self.host.write(place, &handles[..handles.len().min(room as usize)])?;
        Ok(self.host.write(count_place, &[handles.len() as u32])?)
    }

    /// Reads a list that is either empty and null or neither. If it is not, the status is `otherwise`.
    fn read_words(&mut self, count: u64, place: Address, otherwise: i32) -> Result<Vec<u64>> {
        ensure((count == 0) == (place == 0), otherwise)?;
        Ok(self.host.read_list(place, count)?)
    }
}
