//! What hardware, reference model and device software agree on: the configuration, the command encodings, the memory
//! map and the error causes. Every bit field and address is named here and nowhere else.
//!
//! This crate knows nothing of rust-hdl or of simulation.

mod activity;
mod bus;
pub mod cisc;
mod command;
mod config;
pub mod debug_info;
mod element;
mod features;
mod field;
pub mod fields;
pub mod map;
mod memory;
mod presets;
mod queues;
pub mod scale;
pub mod settings;
mod slices;
mod violation;

pub use activity::MeshState;
pub use bus::BusSettings;
pub use command::{Command, ConfigKind, Opcode};
pub use config::{AXI_ID_BITS, CiscVersion, Config, CoreTiming, Stacks};
pub use element::{Element, Formats, NumberFormat};
pub use features::Features;
pub use field::{Field, FieldGroup};
pub use memory::{Dram, DramBus, MemorySettings};
pub use queues::QueueDepths;
pub use slices::Slices;
pub use violation::Violation;
