//! The choice of engine.

use std::fmt;

use serde::Serialize;
use warpmesh_hdl::{Module, export};

use crate::Result;

/// What serves as the matrix unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// The exported Verilog, under Verilator.
    Rtl,
    /// The reference model, which gives the same results and estimates the cycles.
    Model,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Builds and starts a tiny design, which shows that the tools of [`EngineKind::Rtl`] work.
pub fn try_verilator() -> Result<()> {
    let mut wire = Module::new("doctor");
    let question = wire.input("question", 1);
    wire.output("answer", question);
    warpmesh_cosim::Builder::default().quick(true).build(&export(wire))?.start()?;
    Ok(())
}
