//! Has the warps work while the unit does.
//!
//! Where a product is next to an operator on the warps, and both go row by row, each is cut in half. The second half of
//! the earlier one then runs beside the first half of the later. So along a chain of them the unit never waits.

use warpmesh_isa::Config;

use crate::call::{Call, Worker};
use crate::lower::Lowered;
use crate::view::{Buffer, View};

/// Thread instructions for each element, below which hiding an operator gains less than the core that it gives up.
const LEAST_HIDDEN_INSTRUCTIONS: usize = 12;

/// Elements for each thread, below which a second call costs more than hiding the first gains.
const LEAST_ELEMENTS: usize = 64;

/// What the machine does from one meeting of its cores to the next.
pub struct Step {
    pub call: Call,
    /// The start of the next call.
    pub beside: Option<Call>,
    /// `call` is the last of its stage.
    pub ends_stage: bool,
}

/// Whether the cores that do not serve the unit can do so many instructions for each element in so many cycles.
pub fn hides(config: &Config, elements: usize, instructions: usize, cycles: u64) -> bool {
    let lanes = config.clusters * (config.cores - 1) * config.lanes;
    let is_large = elements >= LEAST_ELEMENTS * (config.clusters * config.threads()) as usize;
    is_large && (elements * instructions) as u64 <= cycles * u64::from(lanes)
}

pub fn steps(program: &Lowered, config: &Config) -> Vec<Step> {
    let calls = program.stages.iter().flat_map(|it| it.calls.iter().zip((0..it.calls.len()).rev()));
    let (mut calls, mut steps, mut has_begun) = (calls.peekable(), Vec::new(), false);
    while let Some((call, calls_left)) = calls.next() {
        let beside = calls.peek().and_then(|next| beside(call, next.0, program, config));
        let [first, second] = match call.halves() {
            Some(halves) if has_begun || beside.is_some() => halves.map(Some),
            _ => [None, Some(call.clone())],
        };
        steps.extend(first.filter(|_| !has_begun).map(|call| Step { call, beside: None, ends_stage: false }));
        has_begun = beside.is_some();
        steps.extend(second.map(|call| Step { call, beside, ends_stage: calls_left == 0 }));
    }
    steps
}

/// The first half of `next`, if it can run beside the second half of `call`, and that pays.
fn beside(call: &Call, next: &Call, program: &Lowered, config: &Config) -> Option<Call> {
    let ([_, earlier], [later, _]) = (call.halves()?, next.halves()?);
    let (whole, half, operator) = match (call.worker, next.worker) {
        (Worker::Unit, Worker::Warps) => (call, &earlier, next),
        (Worker::Warps, Worker::Unit) => (next, &later, call),
        _ => return None,
    };
    let (cycles, elements) = (whole.bound_cycles(config), operator.views().map(|it| it.layout.elements()).max()?);
    let halves_well = half.bound_cycles(config) <= cycles.div_ceil(2)
        && operator.rows()? >= config.cores as usize * config.warps as usize;
    let is_variable = |view: &&View| matches!(program.buffers[view.buffer], Buffer::Variable(_));
    let are_apart = !earlier.views().filter(is_variable).any(|one| later.views().any(|other| one.may_overlap(other)));
    (halves_well && are_apart && hides(config, elements, LEAST_HIDDEN_INSTRUCTIONS, cycles)).then_some(later)
}
