//! A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster.
//!
//! This is the library behind the `warpmesh` command. A [`Simulator`] runs a [`Job`], which is any program with its
//! data, and a [`Gemm`] is the bundled kernel with a check of its result.
//!
//! ```
//! use warpmesh::{Config, EngineKind, Gemm, Quiet, Simulator};
//!
//! let simulator = Simulator::new(Config::default(), EngineKind::Model);
//! let gemm = Gemm::random(&simulator.config, "17x33x5".parse()?, 0);
//! let product = gemm.run(&simulator, &mut Quiet)?;
//! assert!(product.run.report.is_success());
//! assert_eq!(product.c.shape(), [17, 33]);
//! # anyhow::Ok(())
//! ```
//!
//! An `Err` means that the work could not be done, for bad input or a missing tool. What goes wrong inside a running
//! program is a finding in its [`Report`]. This library prints nothing.

mod array;
pub mod attention;
mod check;
mod gemm;
mod job;
pub mod npy;
pub mod opencl;
pub mod profile;
pub mod regression;
mod report;
mod simulator;
mod size;
mod trace;

pub use array::{Array, Scalar, Shape};
pub use gemm::{Gemm, Product};
pub use job::{Job, Region};
pub use regression::{RegressionReport, regress, replay};
pub use report::Report;
pub use simulator::{EngineKind, Monitor, Quiet, Run, Simulator, Stage};
pub use size::Size;
pub use trace::{Recording, Trace};
pub use warpmesh_isa::Config;
pub use warpmesh_machine::{Finding, FindingKind, Program};
pub use warpmesh_regress::Stream;
pub use warpmesh_sw::gemm::Activation;
