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
//! | Run a network from its ONNX file | [`infer::Network`] | |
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
//! # Ok::<(), warpmesh::Error>(())
//! ```
//!
//! An [`Error`] means that the work could not be done, for bad input or a missing tool. What goes wrong inside a
//! running program is a finding in its [`Report`]. This library prints nothing.

pub use warpmesh_library::*;
