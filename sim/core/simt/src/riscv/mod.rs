//! What RISC-V instructions mean, for the cluster and the RV64 hart alike. Nothing here knows of lanes or time.

mod compressed;
pub mod csr;
mod custom;
mod decode;
mod fetch;
pub mod float;
mod idiom;
mod instruction;
mod integer;
pub mod memory;
mod opcode;
mod operations;

pub use decode::hint_for_cluster;
pub use fetch::Fetcher;
pub use idiom::LoadIdiom;
pub use instruction::*;
pub use operations::{ByClass, Operations};
