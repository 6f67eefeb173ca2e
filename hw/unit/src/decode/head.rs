//! What every decoder is shown.

use rust_hdl::prelude::*;

/// The command at the head of the queue, and what becomes of it.
#[derive(Default, LogicInterface)]
pub struct Head {
    pub valid: Signal<In, Bit>,
    pub number: Signal<In, Bits<7>>,
    pub operands: Signal<In, Bits<128>>,
    /// It leaves the queue in this cycle.
    pub leaves: Signal<In, Bit>,
    /// It leaves, and was not refused.
    pub applies: Signal<In, Bit>,
}
