//! Main memory as an AXI4 slave, for a master that uses one ID and INCR bursts of full-width, aligned beats.
//!
//! Each cycle the slave makes an [`Offer`], which depends on no signal of that cycle, and then sees the [`Master`]'s
//! signals at the clock edge. A channel transfers when one side is valid and the other ready.

mod jitter;
mod memory;
mod monitor;
mod pins;
#[cfg(test)]
mod tests;

pub(crate) use memory::Slave;
pub(crate) use monitor::Monitor;
pub use monitor::ProtocolError;
pub(crate) use pins::Pins;
pub use warpmesh_engine::Direction;

/// Bytes in the widest beat.
const MAX_BEAT_BYTES: usize = 128;

/// The value of AxBURST for an incrementing burst.
const INCR: u8 = 1;

/// An error response that main memory gives once. The data moves as if nothing were wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusError {
    /// Whether a beat on R gets it, or a response on B.
    pub direction: Direction,
    /// DECERR, and not SLVERR.
    pub is_decode_error: bool,
    /// How many go well before it.
    pub after: u32,
}

/// The value of RRESP and BRESP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// OKAY.
    Okay = 0,
    /// SLVERR.
    SlaveError = 2,
    /// DECERR.
    DecodeError = 3,
}

/// The payload of AR or AW.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Burst {
    id: u8,
    address: u32,
    /// AxLEN + 1.
    beats: u32,
    /// AxSIZE: log2 of the bytes in a beat.
    size: u8,
    /// AxBURST.
    kind: u8,
}

/// The payload of W.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WriteBeat<'a> {
    data: &'a [u8],
    strobe: u128,
    last: bool,
}

impl WriteBeat<'_> {
    /// The data, and zeros up to the widest beat.
    fn padded(&self) -> [u8; MAX_BEAT_BYTES] {
        let mut data = [0; MAX_BEAT_BYTES];
        data[..self.data.len()].copy_from_slice(self.data);
        data
    }
}

/// The payload of R.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadBeat<'a> {
    id: u8,
    data: &'a [u8],
    response: Response,
    last: bool,
}

/// What the master drives in one cycle. A payload is present when its channel is valid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Master<'a> {
    ar: Option<Burst>,
    aw: Option<Burst>,
    w: Option<WriteBeat<'a>>,
    r_ready: bool,
    b_ready: bool,
}

/// Which of the master's channels the slave will take from in this cycle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ready {
    ar: bool,
    aw: bool,
    w: bool,
}

/// What the slave drives in one cycle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer<'a> {
    ready: Ready,
    r: Option<ReadBeat<'a>>,
    /// BID and BRESP.
    b: Option<(u8, Response)>,
    /// What R and B carry while they are not valid, unless they keep their last payload.
    noise: Option<u32>,
}
