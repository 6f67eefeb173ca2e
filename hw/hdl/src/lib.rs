//! What rust-hdl lacks for a generator: widths chosen at run time, and a compact, lint-clean export.
//!
//! - Control is ordinary rust-hdl with fixed widths. [`Module::import`] reads such a block and gives every expression
//!   the width it has in Rust, which rust-hdl's own Verilog does not.
//! - Datapaths, whose widths follow the configuration, are put together from [`Net`]s in a [`Module`]. Every operator
//!   checks its operands' widths, and every net must be driven exactly once.
//! - [`export`] has rust-hdl write each module's declarations and statements. Expressions are written here.
//!
//! It has no types beyond a width, no state machines and no simulator: those belong in `#[hdl_gen]` and in Verilator.
//!
//! There is one clock, `clk`, and one synchronous reset, `rst`; a module gets those ports when it needs them. Misuse is
//! a fault in the description, not in a user's input, so it panics and names the net.
//!
//! ```
//! use warpmesh_hdl::{Module, export};
//!
//! let mut m = Module::new("counter");
//! let step = m.input("step", 4);
//! let count = m.state_reset("count", 12);
//! m.update(&count, step.any(), &count + step.resize(12));
//! m.output("high", count.bits(11, 8));
//! assert!(export(m).verilog.contains("assign high = count[11:8];"));
//! ```

mod bundle;
mod design;
mod export;
mod import;
mod module;
mod net;
mod process;
mod record;

pub use bundle::Bundle;
pub use design::{Design, Direction, Port, Replicated};
pub use export::export;
pub use import::Symbols;
pub use module::{Memory, Module};
pub use net::{Net, width_for};
pub use record::record_layout;
