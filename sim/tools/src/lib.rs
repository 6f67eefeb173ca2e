//! The programs that warpmesh runs, and the cache of what they build.
//!
//! A [`Tool`] says how one is found, how old it may be and how to install it. A [`Cache`] keeps files under a [`key`] of
//! all that went into them.
//!
//! This crate prints nothing, and knows no tool by name.

mod cache;
mod error;
mod tool;

pub use cache::{Cache, Claim, Entry, Item, Shelf, key};
pub use error::Error;
pub use tool::{Package, Tool, Version, identity, program};
