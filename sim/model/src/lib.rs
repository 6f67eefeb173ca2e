//! The sequential reference model of the matrix unit, with a cycle estimate.
//!
//! A [`Decoder`] checks each command and turns it into [`Job`]s. The data path carries a job out at once, so results
//! are those of running commands one at a time. A separate estimate decides when the job counts as finished. [`Model`]
//! puts these behind the unit's ports. [`Gemm`] rounds a whole product as the unit does, for checking kernels.
//!
//! This crate knows nothing of the hardware that it judges, and shares no arithmetic with it.

mod counters;
mod datapath;
mod decode;
mod engine;
mod footprint;
mod fused;
mod gemm;
mod job;
mod number;
mod replay;
mod timing;

pub use decode::Decoder;
pub use engine::Model;
pub use footprint::{Piece, Strides, Usage};
pub use gemm::Gemm;
pub use job::{Job, Memory, Queue, Rows};
pub use number::{Scalar, Sum};
pub use replay::{Reader, Replay, Witness};

// Rows are viewed as bytes in place.
const _: () = assert!(cfg!(target_endian = "little"));
