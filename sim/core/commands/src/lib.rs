//! The one decoder of the command stream in software.
//!
//! An [`Intake`] tells what was [`Issued`] through the unit's ports. A [`Decoder`] expands CISC words, checks each
//! command and gives it back [`Decoded`]: as [`UnitJob`]s, which know the memory that they touch and their
//! multiply-adds. The model, lockstep, the checker, the random streams and the reports all work from those, and none
//! reads a command's fields to learn what it does. A new command, or a new kind of [`work`], does not compile until
//! every match has it.
//!
//! This crate never looks at data, and knows nothing of time or of the hardware.

mod accesses;
mod decode;
mod decoded;
pub mod encode;
mod footprint;
mod intake;
mod job;
mod main_rows;
mod misuse;
pub mod settings;
pub mod work;

pub use decode::Decoder;
pub use decoded::Decoded;
pub use footprint::{Piece, Usage};
pub use intake::{Intake, Issued};
pub use job::{Queue, UnitJob};
pub use main_rows::MainRow;
pub use misuse::Misuse;
pub use work::{Memory, Rows};
