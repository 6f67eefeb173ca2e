//! What `gdbstub` takes for the target.

use crate::debugger::Debugger;

/// A debugger, with what `info threads` says of each thread.
pub struct Stub<'a> {
    pub debugger: Debugger<'a>,
    pub descriptions: Vec<String>,
}

/// Copies as much as fits of `length` bytes from `offset` on, and returns how much that is.
pub fn fill(buffer: &mut [u8], bytes: &[u8], offset: u64, length: usize) -> usize {
    let rest = bytes.get(offset as usize..).unwrap_or_default();
    buffer.iter_mut().zip(rest).take(length).map(|(place, byte)| *place = *byte).count()
}

/// Says that the stub has these extensions.
macro_rules! supports {
    ($($method:ident: $ops:ident),*) => {
        $(fn $method(&mut self) -> Option<$ops<'_, Self>> {
            Some(self)
        })*
    };
}
pub(crate) use supports;
