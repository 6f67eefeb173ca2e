//! Leaves out the clock edges of an idle block, so that Verilator evaluates none of its logic.
//!
//! Nothing is assumed about how long the block takes. Its clock is held only once an edge has been seen to change
//! none of its state, and is released before the first edge at which one of its inputs is different.

use warpmesh_hdl::{Gated, Variable};

use super::Handle;
use super::storage::{Snapshot, Storage};

/// Edges with the same inputs before the state is first looked at, and the most between two looks.
const FIRST_LOOK: u32 = 16;
const LONGEST_PAUSE: u32 = 128;

pub struct Gate {
    /// The port that holds the block's clock low.
    pub hold: Handle,
    inputs: Snapshot,
    /// Never updated, so it differs while any request is set.
    requests: Snapshot,
    state: Snapshot,
    /// Edges since the inputs last changed, and the one before which the state will next be copied.
    quiet: u32,
    next_look: u32,
    is_idle: bool,
}

impl Gate {
    pub fn new(block: &Gated, hold: Handle, mut find: impl FnMut(&Variable) -> Storage) -> Self {
        let [inputs, requests, state] =
            [&block.inputs, &block.requests, &block.state].map(|it| Snapshot::of(it.iter().map(&mut find)));
        Self { hold, inputs, requests, state, quiet: 0, next_look: FIRST_LOOK, is_idle: false }
    }

    /// Whether the coming edge can be left out. To be asked once before each, when the inputs have settled.
    #[inline]
    pub fn skips_edge(&mut self) -> bool {
        if self.inputs.differs() || self.requests.differs() {
            self.inputs.update();
            (self.quiet, self.next_look, self.is_idle) = (0, FIRST_LOOK, false);
        } else if !self.is_idle {
            self.quiet += 1;
            if self.quiet == self.next_look {
                self.state.update();
            } else if self.quiet > self.next_look {
                (self.is_idle, self.quiet) = (!self.state.differs(), 0);
                self.next_look = LONGEST_PAUSE.min(2 * self.next_look);
            }
        }
        self.is_idle
    }
}
