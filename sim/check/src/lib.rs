//! Finds races, stray accesses and uninitialised reads among warps, DMA and the matrix unit.
//!
//! A [`Checker`] observes a machine's events. It keeps vector clocks for the lanes and the units, and for each word of
//! memory a stamp of the latest write and of a few reads. Two accesses race if neither's clock knows of the other, so
//! what it finds does not depend on which came first. A command is checked when it is issued, from what the reference
//! decoder says that it will touch.
//!
//! | Step | Modules |
//! |---|---|
//! | Take an event | `checker`; then `accesses` for the cores', `commands` and `jobs` for the unit's, or `launches` |
//! | Judge it | `order` and `clock` for races, `layout` for ownership, `shadow` and `origins` for what came before |
//! | Report it | `findings`, `wording` and `cure` |
//!
//! This crate never reads the machine's memory, and does not know which engine serves the unit.

mod accesses;
mod checker;
mod clock;
mod commands;
mod cure;
mod findings;
mod jobs;
mod launches;
mod layout;
mod order;
mod origins;
mod shadow;
mod wording;

pub use checker::Checker;
pub use layout::Area;
