//! The result of an export.

pub(crate) const CLOCK: &str = "clk";
pub(crate) const RESET: &str = "rst";

/// Which way a port points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Into the module.
    In,
    /// Out of the module.
    Out,
}

/// One port of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    /// Its Verilog name.
    pub name: String,
    /// Its direction.
    pub direction: Direction,
    /// Its width in bits.
    pub width: usize,
}

impl Port {
    /// Whether this is `clk` or `rst`, which an instance is given without being asked.
    pub fn is_clock_or_reset(&self) -> bool {
        [CLOCK, RESET].contains(&self.name.as_str())
    }
}

/// A module that is instantiated many times, so that a simulator gains by sharing one copy of its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replicated {
    /// The module's name.
    pub module: String,
    /// Its inputs, other than the clock.
    pub inputs: Vec<String>,
}

/// Self-contained Verilog and what a tool needs to know about it.
#[derive(Clone, Debug)]
pub struct Design {
    /// Name of the top module.
    pub top: String,
    /// Every module, each once.
    pub verilog: String,
    /// Ports of the top module. A design with state has `clk`, and `rst` if any of that state is reset.
    pub ports: Vec<Port>,
    /// Nets inside the top module that a checker may want to watch, as if they were outputs.
    pub probes: Vec<Port>,
    /// Modules worth sharing in simulation.
    pub replicated: Vec<Replicated>,
    /// What else a simulator may know.
    pub hints: crate::Hints,
}
