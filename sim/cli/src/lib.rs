//! A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster.
//!
//! This is the library behind the `warpmesh` command.
//!
//! | To | Use | Example |
//! |---|---|---|
//! | Choose a machine | [`Settings`], which resolve to a [`Config`] | `export` |
//! | Write its Verilog, or synthesise it | [`export`], [`fpga::Synthesis`] | `export` |
//! | Issue commands yourself | [`Simulator::unit`], with the encodings in [`isa`] | `commands` |
//! | Run a program | [`sw::compile`], a [`Job`], and [`Simulator::run`] | `events` |
//! | Watch it | [`Simulator::observe`], with [`events`] | `events` |
//! | Run a bundled kernel and check its result | [`Gemm`], [`attention::Attention`] | below |
//! | Test the hardware | [`regress`], [`replay`] | |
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
mod computed;
mod export;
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
mod unit;

/// What an [`Observer`](events::Observer) of a run is told, and where in the source it came from.
pub mod events {
    pub use warpmesh_engine::{Activity, Requests, Responses};
    pub use warpmesh_machine::{CoreEvent, Event, Interest, Issued, Location, Observer, Place, Site, Sources, Stall};
}

pub use array::{Array, Scalar, Shape};
pub use export::export;
pub use gemm::{Gemm, Product};
pub use job::{Job, Region};
pub use regression::{RegressionReport, regress, replay};
pub use report::Report;
pub use simulator::{EngineKind, Monitor, Quiet, Run, Simulator, Stage};
pub use size::Size;
pub use trace::{Recording, Trace};
pub use unit::{Refusal, Unit};
pub use warpmesh_isa::Config;
pub use warpmesh_isa::settings::Settings;
pub use warpmesh_machine::{Finding, FindingKind, Program};
pub use warpmesh_regress::Stream;
pub use warpmesh_sw::gemm::Activation;
pub use {warpmesh_fpga as fpga, warpmesh_isa as isa, warpmesh_sw as sw};
