//! Random command streams, for checking the hardware against the reference model.
//!
//! [`generate`] makes a [`Stream`] that is dense in hazards but correct: it waits exactly where software must.
//! [`compare`] runs it on any two engines and names the first difference. A regression runs [`numbered`] streams, which
//! also hold resets and bus errors, through [`check`], which has the Verilated unit in lockstep, and adds up their
//! [`Coverage`]. [`shrink`] cuts a failing stream down. A stream prints as text that parses back.
//! [`provoke`], [`partial_loops`], [`longest`], [`among_undefined_words`] and [`twins`] give the cases that chance
//! would not.
//!
//! This crate uses the reference model's decoder to know what a command touches. It does not know the hardware's code.

mod bench;
mod coverage;
mod directed;
mod generate;
mod plan;
mod run;
mod shrink;
mod stream;

pub use bench::{check, validate};
pub use coverage::Coverage;
pub use directed::{among_undefined_words, longest, partial_loops, provoke, twins};
pub use generate::{Commands, generate, numbered};
pub use run::outcome::{Failure, Outcome, Refusal};
pub use run::{compare, run};
pub use shrink::shrink;
pub use stream::palette::Palette;
pub use stream::text::ParseError;
pub use stream::{Data, Step, Stream};
