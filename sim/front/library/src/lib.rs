//! Runs programs, bundled kernels and random streams on a simulated machine, and exports its Verilog.
//!
//! Users reach this crate as `warpmesh`, whose first page is the guide to it. It prints nothing, and knows no command
//! line, terminal or signal.

mod array;
pub mod attention;
mod energy;
mod engine;
mod error;
mod export;
pub mod files;
mod gemm;
pub mod infer;
mod job;
mod layers;
mod memo;
mod monitor;
pub mod npy;
pub mod opencl;
mod operands;
pub mod place;
pub mod profile;
pub mod regression;
mod report;
mod simulator;
mod size;
mod stop;
mod trace;
mod unit;

/// What an [`Observer`](events::Observer) of a run is told, and where in the source it came from.
pub mod events {
    pub use warpmesh_engine::{Activity, Requests, Responses};
    pub use warpmesh_machine::{CoreEvent, Event, Interest, Issued, Location, Observer, Place, Site, Sources, Stall};
}

pub use array::{Array, Scalar, Shape};
pub use energy::{Energy, EnergyTable};
pub use engine::{EngineKind, try_verilator};
pub use error::{Error, Refusal, Result};
pub use export::export;
pub use gemm::{Gemm, Product};
pub use job::{Job, Region};
pub use monitor::{Monitor, Quiet, Stage};
pub use operands::Operands;
pub use regression::{RegressionReport, regress, replay};
pub use report::Report;
pub use simulator::{Run, Simulator};
pub use size::Size;
pub use stop::Stop;
pub use trace::{Format, Recording, Trace, Window};
pub use unit::Unit;
pub use warpmesh_cosim::{COMPILER as HOST_COMPILER, VERILATOR, find_compiler as find_host_compiler};
pub use warpmesh_isa::Config;
pub use warpmesh_isa::settings::Settings;
pub use warpmesh_machine::{Declared, Encoding, Error as MachineError, Finding, FindingKind, Program, Symbol};
pub use warpmesh_regress::Stream;
pub use warpmesh_sw::gemm::Activation;
pub use {warpmesh_fpga as fpga, warpmesh_isa as isa, warpmesh_sw as sw};
