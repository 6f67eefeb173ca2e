//! The warpmesh matrix unit in rust-hdl. The modules follow the diagram:
//!
//! ```text
//!  registers, CISC words,    command ▶ decode ▶ hazard
//!  RoCC commands ──────────▶                      │ three in-order queues of jobs
//!                               ┌─────────────────┼──────────────────┐
//!                               ▼                 ▼                  ▼
//!          AXI4 read ─────▶ dma::load          execute ◀▶ mesh   dma::store ─────▶ AXI4 write
//!                               │               ▲   │                ▲
//!                               ▼               │   ▼                │
//!  the cores' port ◀──────▶ memory::scratchpad, memory::accumulator ─┘
//! ```
//!
//! `top` joins them, and `arith` has the datapaths that they share. The records that pass between them are in `job`,
//! their handshake in `stream`, their FIFOs in `queue`, and what travels beside a pipeline in `sideband`.
//!
//! Control is written with `#[hdl_gen]`, and `control` makes modules of it; datapaths and wiring, whose widths follow
//! the configuration, with [`warpmesh_hdl::Module`]. Only control state and the outputs are reset. This crate knows
//! nothing of simulation or of the reference model.

// Each module of the Verilog opens with the doc comment of its block or function.
#[macro_use]
extern crate documented;
#[macro_use]
extern crate warpmesh_derive;

mod activity;
#[doc(hidden)]
pub mod arith;
mod axi_top;
mod axis;
#[doc(hidden)]
pub mod blocks;
mod command;
mod control;
mod counter;
mod decode;
#[allow(missing_docs, reason = "`blocks` shows its records to tests")]
mod dma;
mod execute;
#[allow(missing_docs, reason = "`blocks` shows its records to tests")]
mod hazard;
mod hints;
#[allow(missing_docs, reason = "`blocks` shows its records to tests")]
mod job;
mod memory;
#[doc(hidden)]
pub mod mesh;
mod permute;
mod probes;
mod queue;
mod record;
mod shape;
mod sideband;
mod stream;
mod top;

use warpmesh_hdl::{Design, Netlist};
use warpmesh_isa::Config;

pub use crate::memory::layout::BankLayout;

/// The Verilator lint waivers that the exported Verilog needs, as the text of `warpmesh.vlt`.
pub const WAIVERS: &str = "\
`verilator_config

// One file holds every module, so that it is all that another project needs.
lint_off -rule DECLFILENAME -file \"*warpmesh.v\" -match \"Filename 'warpmesh' does not match MODULE name: *\"
";

/// The usual name of the top module.
pub const TOP: &str = "warpmesh";

/// The unit as Verilog-2005, with the top module [`TOP`]. The same configuration always gives the same text.
pub fn export(config: &Config) -> Design {
    export_as(config, TOP)
}

/// The tree that [`export`] writes, for tools that edit the hardware.
pub fn netlist(config: &Config) -> Netlist {
    Netlist::new(top::unit(config, TOP))
}

/// As [`export`], with the identifier `name` for the top module and at the start of every other module's name.
pub fn export_as(config: &Config, name: &str) -> Design {
    let mut design = warpmesh_hdl::export(top::unit(config, name));
    design.verilog.insert_str(0, &header(config));
    design
}

/// A file with the one module `NAME_axi`, which holds the `unit` and has only the ports that an AXI system needs.
pub fn export_axi(unit: &Design) -> Design {
    let mut design = axi_top::axi_top(unit);
    design.verilog.insert_str(0, &format!("{NOTICE}\n"));
    design
}

const NOTICE: &str = "\
// The warpmesh matrix unit. Generated from rust-hdl by `warpmesh verilog`: do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0
";

/// It names only the settings that shape the hardware, so that configurations which differ in no such setting share
/// one text, and so one Verilated model.
fn header(config: &Config) -> String {
    let settings = config.to_toml();
    let is_hardware =
        |line: &&str| line.split_once(" = ").is_some_and(|(key, _)| Config::HARDWARE_SETTINGS.contains(&key));
    let lines: String = settings.lines().filter(is_hardware).map(|line| format!("// {line}\n")).collect();
    format!("{NOTICE}{lines}\n")
}
