//! Finds races, stray accesses and uninitialised reads among warps, DMA and the matrix unit.
//!
//! A [`Checker`] observes a machine's events. It keeps vector clocks for the lanes and the units, and for each word of
//! memory a stamp of the latest write and of a few reads. Two accesses race if neither's clock knows of the other, so
//! what it finds does not depend on which came first. A command is checked when it is issued, from what the reference
//! decoder says that it will touch. Where the file has relocations, each register and word also has a tag, which says
//! what it is a pointer to.
//!
//! | Step | Modules |
//! |---|---|
//! | Take an event | `checker`; then `accesses` for the cores', `commands` and `jobs` for the unit's, or `launches` |
//! | Judge it | `order` and `clock` for races, `layout` for ownership, `shadow` and `origins` for what came before |
//! | Follow pointers | `pointers` and `tag`, to the variables and heap blocks in `objects` |
//! | Report it | `defect`, `findings`, `wording`, `strays` and `fix` |
//!
//! This crate never reads the machine's memory, and does not know which engine serves the unit.

mod arena;
mod checker;
mod clock;
mod defect;
mod layout;
mod objects;
mod order;
mod origins;
mod shadow;
mod tag;

pub use checker::Checker;
pub use layout::Area;
