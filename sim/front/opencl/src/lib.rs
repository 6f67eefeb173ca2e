//! An OpenCL 1.2 platform whose devices are warpmesh machines.
//!
//! ```text
//! host program ─▶ ICD loader ─▶ driver/driver.c ══ socket ══▶ server ─▶ api ─▶ queue ─▶ devices ─▶ Board
//!                               forwards each call,                      └──▶ compiler: Clang, LLD, device/
//!                               and lends its memory
//! ```
//!
//! All of OpenCL's logic is on this side of the socket, in safe Rust on one thread. So a host program may crash, fork
//! or use threads without harm to the simulation, and nothing here can panic into it.
//!
//! This crate prints nothing, starts no host program, and does not know which engines its devices have.

mod api;
mod cl;
mod compiler;
mod devices;
mod error;
mod objects;
mod process;
mod queue;
mod self_test;
mod server;
mod wire;

pub use compiler::{CLANG, Compiler};
pub use devices::KernelRun;
pub use error::Error;
pub use server::{Platform, Runner};
