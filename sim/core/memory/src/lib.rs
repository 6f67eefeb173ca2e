//! The memory system: the one owner of main memory's latency and bandwidth.
//!
//! ```text
//! each core's L1 ─────┐
//! each unit's reads ──┼─▶ arbiter ─▶ L2, if any ─▶ arbiter ─▶ controller ─▶ `simple`, or a device in DRAMsim3
//! each unit's writes ─┘
//! ```
//!
//! Every requester has a [`RequestQueue`], into which it puts requests and from which it reads when each is answered.
//! No request has any effect until a [`lookahead`] after it was made. So [`MemorySystem::serve`] can work that far
//! ahead of the requesters, who then run that far without it, on any host threads, and still meet in exact order. How
//! often it is called changes nothing.
//!
//! This crate keeps time and counts bytes. It holds no data.

mod arbiter;
mod controller;
mod device;
mod l2;
mod queue;
mod system;

pub use queue::{Answer, Request, RequestQueue};
pub use system::{Counts, MemorySystem, lookahead};

/// A cycle that does not come.
const NEVER: u64 = u64::MAX;
