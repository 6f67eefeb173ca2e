//! Settings that follow others unless they are given.

use super::rules::{self, MAX_ACCUMULATOR_KIB, MAX_SCRATCHPAD_KIB};
use crate::{Config, Element};

/// Adapts what `config` inherited from `base` to the settings that were `given`. Each is already in its own range.
pub(super) fn fill_in(config: &mut Config, base: &Config, given: impl Fn(&str) -> bool) {
    if config.element != base.element {
        if !given("pe_stages") {
            config.pe_stages = if config.element.is_float() { 4 } else { 1 };
        }
        // Only the 16-bit floats can do without these: their sums fit an element with no scaling.
        if matches!(config.element, Element::Fp32 | Element::Int8) {
            config.features.full_width_store |= !given("full_width_store");
            config.features.store_scale |= !given("store_scale");
        }
    }

    if given("stack_kib") && !given("hart_stack_kib") {
        config.stacks.hart_stack_kib = config.stacks.stack_kib;
    }

    let least_tile = if given("cisc_tile") { config.cisc_tile } else { [1; 3] };
    let needs = rules::memory_for(config, least_tile);
    if !given("scratchpad_kib") {
        config.scratchpad_kib = config.scratchpad_kib.max(needs.scratchpad_kib).min(MAX_SCRATCHPAD_KIB);
    }
    if !given("accumulator_kib") {
        config.accumulator_kib = config.accumulator_kib.max(needs.accumulator_kib).min(MAX_ACCUMULATOR_KIB);
    }

    if !given("cisc_tile") {
        // Kernels size their tiles in elements, so the preset's tile keeps its size in elements where it can.
        config.cisc_tile = rules::fitting_tile(config, base.cisc_tile.map(|blocks| blocks * base.dim / config.dim));
    }
}
