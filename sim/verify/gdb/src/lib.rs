//! Serves GDB's remote protocol for a machine. Each warp is a thread, which shows one of its lanes.
//!
//! The machine has one clock, so all warps and units move whenever any does, and all stop between two cycles. A warp is
//! held back only while it stands at a breakpoint or a watchpoint that GDB has yet to be told of.
//!
//! | Part | Modules |
//! |---|---|
//! | The protocol, through `gdbstub` | `server`, `connection`; `stub`, with `target`, `arch` and `program` |
//! | Running until there is something to tell | `debugger`, `traps` |
//! | The `monitor` commands | `monitor` |

mod arch;
mod connection;
mod debuggee;
mod debugger;
mod monitor;
mod program;
mod server;
mod stub;
mod target;
mod traps;

pub use debuggee::Debuggee;
pub use server::{Ending, serve};
