//! What every decoder is shown, and what those that store sums tell of them.

use rust_hdl::prelude::*;

use crate::job::Row;

/// What the command at the head would do with the accumulator's sums, for the rules of normalisation and of column
/// scales. It is zeros unless the command stores sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct SumStore {
    pub columns: Row,
    /// A loop's own. That of a convolution that pools `overrides` the configured one.
    pub activation: Bits<3>,
    pub overrides: Bit,
    /// It makes elements of them.
    pub converts: Bit,
    /// It pools, copies or is a convolution's, and so has no use of statistics.
    pub is_indirect: Bit,
    /// It is a step of normalisation, or a loop that makes them all.
    pub has_step: Bit,
    pub by_rows: Bit,
}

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
