//! What fusion and lowering make of small graphs. The system tests run such programs, and check their values.

mod compile;
mod fuse;
mod sketch;
