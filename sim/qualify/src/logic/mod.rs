//! Tells the changes that are no change at all from the rest, by proof.
//!
//! The design is flattened to gates between its state and its ports. A bit of state is *live* if some path leads from
//! it to an output. If a change leaves every output, the next value of every live register bit and every access to a
//! live memory bit the same function of the state and the inputs, then it cannot be seen at the ports. (A probe is no
//! port.) The converse does not hold: a change may differ only in states that are never reached, or in a value that is
//! never used. [`reachable`] proves some of those, at a far higher cost.

mod circuit;
mod flatten;
mod reachable;
mod words;

use std::collections::{BTreeMap, HashSet};

use self::circuit::{Bit, Circuit};
use self::flatten::{Flat, State, flatten};
use crate::verilog::Source;

/// A design in which the value of one global net chooses between variants, 0 being the original.
pub struct Variants {
    circuit: Circuit,
    selector: Vec<Bit>,
    reset: Option<Bit>,
    /// What each node of the circuit becomes in the original.
    original: Vec<Bit>,
    /// The outputs, and the accesses to live bits of memory.
    visible: Vec<Bit>,
    /// The live register bits, and their next values.
    registers: BTreeMap<Bit, Bit>,
}

impl Variants {
    pub fn new(source: &Source, selector: &str) -> Self {
        let Flat { mut circuit, selector, reset, outputs, mut state } = flatten(source, selector);
        let unchanged = circuit.nodes();
        let original = circuit.substitute(&unchanged, selector.iter().map(|&bit| (bit, Bit::ZERO)));

        let (mut visible, mut registers, mut seen) = (outputs.clone(), BTreeMap::new(), HashSet::new());
        let mut sinks = outputs;
        while let Some(sink) = sinks.pop() {
            for node in circuit.cone(sink.within(&original), &mut seen) {
                match state.remove(&node) {
                    Some(State::Register(next)) => {
                        registers.insert(node, next);
                        sinks.push(next);
                    }
                    Some(State::Memory(accesses)) => {
                        visible.extend(&accesses);
                        sinks.extend(accesses);
                    }
                    None => {}
                }
            }
        }
        visible.sort();
        visible.dedup();
        Self { circuit, selector, reset, original, visible, registers }
    }

    /// Whether it is proved that no port tells `variant` from the original, whatever state it starts in.
    pub fn is_void(&mut self, variant: usize) -> bool {
        let changed = self.variant(variant);
        let differs =
            self.circuit.any_differs(self.visible.iter().chain(self.registers.values()), &self.original, &changed);
        self.circuit.is_proved_zero(differs)
    }

    /// What each node becomes in a variant.
    fn variant(&mut self, number: usize) -> Vec<Bit> {
        let digits =
            self.selector.iter().enumerate().map(|(place, &bit)| (bit, Bit::constant(number >> place & 1 == 1)));
        self.circuit.substitute(&self.original, digits)
    }
}
