//! Tells the changes that are no change at all from the rest, by proof.
//!
//! The design is flattened to gates between its state and its ports. A bit of state is *live* if some path leads from
//! it to an output. If a change leaves every output, the next value of every live register bit and every access to a
//! live memory bit the same function of the state and the inputs, then no test can see it. The converse does not hold:
//! a change may differ only in states that are never reached.

mod circuit;
mod flatten;
mod words;

use std::collections::HashSet;

use self::circuit::{Bit, Circuit};
use self::flatten::{Flat, flatten};
use crate::verilog::Source;

/// A design in which the value of one global net chooses between variants, 0 being the original.
pub struct Variants {
    circuit: Circuit,
    selector: Vec<Bit>,
    /// What each node of the circuit becomes in the original.
    original: Vec<Bit>,
    /// The outputs, and all that live state depends on.
    live: Vec<Bit>,
}

impl Variants {
    pub fn new(source: &Source, selector: &str) -> Self {
        let Flat { mut circuit, selector, outputs, mut state } = flatten(source, selector);
        let unchanged = circuit.nodes();
        let original = circuit.substitute(&unchanged, &selector, 0);

        let (mut live, mut seen) = (Vec::new(), HashSet::new());
        let mut sinks = outputs;
        while let Some(sink) = sinks.pop() {
            live.push(sink);
            for node in circuit.cone(sink.within(&original), &mut seen) {
                sinks.extend(state.remove(&node).unwrap_or_default());
            }
        }
        live.sort();
        live.dedup();
        Self { circuit, selector, original, live }
    }

    /// Whether it is proved that no test can tell `variant` from the original.
    pub fn is_void(&mut self, variant: usize) -> bool {
        let changed = self.circuit.substitute(&self.original, &self.selector, variant);
        let mut differs = Bit::ZERO;
        for sink in &self.live {
            let here = self.circuit.xor(sink.within(&self.original), sink.within(&changed));
            differs = self.circuit.or(differs, here);
        }
        self.circuit.is_proved_zero(differs)
    }
}
