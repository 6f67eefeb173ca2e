//! What a warp knows of its work-group.

/// A warp's place in a work-group.
#[derive(Clone, Copy)]
pub struct Member {
    pub slot: usize,
    /// The warp's number within the group.
    pub number: u32,
}

/// Where a warp's local memory is. In a bare-metal run it is empty.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub start: u32,
    pub bytes: u32,
    /// The address in shared memory that `start` stands for.
    pub shared: u32,
}

impl Window {
    #[inline(always)]
    pub fn translate(&self, address: u32) -> u32 {
        let offset = address.wrapping_sub(self.start);
        if offset < self.bytes { self.shared + offset } else { address }
    }
}

/// A work-item's access to a channel, whose turn has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The address that names the channel.
    pub channel: u32,
    /// The address of the element.
    pub data: u32,
    /// It writes to the channel.
    pub is_write: bool,
    /// It waits until it can go ahead.
    pub is_blocking: bool,
}
