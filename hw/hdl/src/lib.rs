//! What rust-hdl lacks for a generator: widths chosen at run time, and readable, lint-clean Verilog.
//!
//! - Control is ordinary rust-hdl with fixed widths. [`Module::import`] reads such a block and gives every expression
//!   the width it has in Rust, which rust-hdl's own Verilog does not.
//! - Datapaths, whose widths follow the configuration, are put together from [`Net`]s in a [`Module`]. Every operator
//!   checks its operands' widths, and every net must be driven exactly once.
//! - Both give the same tree: [`Net`]s in [`Statement`]s in [`Process`]es. A [`Netlist`] holds each distinct module
//!   once, for tools to edit, and one printer writes it. rust-hdl's own syntax tree is only read, because it has no
//!   widths, no concatenation and no `?:`.
//!
//! It has no state machines and no simulator: those belong in `#[hdl_gen]` and in Verilator.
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
mod hints;
mod import;
mod layout;
mod module;
mod net;
mod netlist;
mod operator;
mod process;
mod verilog;

pub use bundle::{Bundle, Ports};
pub use design::{Design, Direction, Port, Replicated};
pub use hints::{Apart, Gated, Hints, Labels, Scope, Variable};
pub use import::Symbols;
pub use layout::{Layout, Leaf};
pub use module::{Declaration, Instance, Memory, Module};
pub use net::{Net, width_for};
pub use netlist::{Netlist, export};
pub use operator::{Binary, Operator, Signal, Unary};
pub use process::{Process, Statement, Trigger};
