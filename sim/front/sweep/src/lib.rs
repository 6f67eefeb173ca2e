//! Runs a grid of configurations and workloads.
//!
//! ```text
//! FILE.toml ─▶ Grid ─▶ a Task for each point and each synthesis ─▶ Store ─▶ Table ─▶ CSV, HTML
//!                                     on this host's cores, or on Slurm ─┘
//! ```
//!
//! A [`Task`] is a `warpmesh` command line, and runs in a process of its own. So a point may use any option, and its
//! failure cannot harm another. This crate knows those commands' reports and tools, and nothing of how they simulate.

mod area;
mod axes;
mod batch;
mod grid;
mod page;
mod pareto;
mod plot;
mod provenance;
mod report;
mod result;
pub mod slurm;
mod store;
mod table;

pub use batch::{Batch, PARENT_VARIABLE, Progress};
pub use grid::{Grid, Point, Task};
pub use provenance::{Needs, Tools};
pub use store::Store;
pub use table::Table;
