//! The programs that warpmesh runs, and the cache of what they build.
//!
//! A [`Tool`] says how one is found, how old it may be and how to install it. A [`Cache`] keeps files under a [`key`]
//! of all that went into them. A [`Scratch`] folder and a [`Replacement`] file leave nothing for good, even if their
//! process is killed.
//!
//! This crate prints nothing, and knows no tool by name.

mod cache;
mod error;
mod package;
mod temporary;
mod tool;

pub use cache::{Cache, Claim, Entry, Item, Namespace, key};
pub use error::Error;
pub use package::{Package, Version};
pub use temporary::{Replacement, Scratch, clear_abandoned};
pub use tool::{Tool, identity, program};
