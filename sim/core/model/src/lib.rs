//! The sequential reference model of the matrix unit, with a cycle estimate.
//!
//! The data path carries out each of the decoder's jobs at once, so results are those of running commands one at a
//! time. A separate estimate decides when the job counts as finished. [`Model`] puts these behind the unit's ports.
//! [`Gemm`] rounds a whole product as the unit does, for checking kernels.
//!
//! This crate knows nothing of the hardware that it judges, and shares no arithmetic with it.

mod conversion;
mod counters;
mod datapath;
mod engine;
mod fused;
mod gemm;
mod hooks;
mod number;
mod replay;
mod timing;

pub use engine::Model;
pub use gemm::Gemm;
pub use hooks::{AccessHooks, Reader};
pub use number::{Scalar, Sum};
pub use replay::Replay;
pub use timing::Demand;

// Rows are viewed as bytes in place.
const _: () = assert!(cfg!(target_endian = "little"));
