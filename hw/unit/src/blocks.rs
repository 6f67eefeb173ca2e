//! The unit's blocks one by one, for testing each as Verilog. Their ports are not a stable interface.

pub use crate::command::command_port;
pub use crate::decode::decoder;
pub use crate::dma::bursts::Burst;
pub use crate::dma::load::load_engine;
pub use crate::dma::store::store_engine;
pub use crate::execute::execute_engine;
pub use crate::execute::transposer::transposer;
pub use crate::hazard::scanner::Phase;
pub use crate::hazard::tracker;
pub use crate::job::{Command, Footprint, Pooling, Product, Queue, Transfer};
pub use crate::memory::accumulator::{accumulator, write_latency};
pub use crate::memory::scratchpad::scratchpad;
pub use crate::queue::{credit_fifo, fifo};
