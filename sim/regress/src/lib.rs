//! Random command streams, for comparing two engines.
//!
//! [`generate`] makes a [`Stream`] that is dense in hazards but correct: it waits exactly where software must.
//! [`compare`] runs it on two engines and names the first difference, and [`shrink`] cuts a failing stream down. A
//! stream prints as text that parses back.
//!
//! This crate uses the reference model's decoder to know what a command touches. It does not know the hardware.

mod bench;
mod data;
mod driver;
mod encode;
mod faults;
mod generate;
mod plan;
mod run;
mod script;
mod shrink;
mod stream;
mod text;

pub use bench::check;
pub use faults::provoke;
pub use generate::{Commands, generate, numbered};
pub use run::{Failure, Outcome, Refusal, compare, run};
pub use shrink::shrink;
pub use stream::{Data, Step, Stream};
pub use text::ParseError;
