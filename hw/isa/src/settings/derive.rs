//! Settings that follow others unless they are given.

use super::rules::{self, MAX_ACCUMULATOR_KIB, MAX_SCRATCHPAD_KIB};
use crate::{Config, Element};

/// The cycles that the interconnect and the controller add to a DRAM device's own latency.
const CONTROLLER_LATENCY: u32 = 50;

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

    let scales_integers = rules::scales_integers(config);
    config.features.normalization &= scales_integers || given("normalization");
    config.features.column_scale &= scales_integers || given("column_scale");

    let most = rules::most_slices(config);
    if !given("dma_slices") {
        config.slices.dma_slices = config.slices.dma_slices.min(most.dma_slices);
    }
    if !given("smem_slices") {
        config.slices.smem_slices = config.slices.smem_slices.min(most.smem_slices);
    }

    if given("stack_kib") && !given("hart_stack_kib") {
        config.stacks.hart_stack_kib = config.stacks.stack_kib;
    }

    let (memory, bus) = (config.memory, config.memory.dram.bus());
    if bus.is_some() && !given("dram_latency") {
        config.dram_latency = CONTROLLER_LATENCY;
    }
    if !given("dram_bytes_per_cycle") {
        config.dram_bytes_per_cycle = match bus {
            Some(bus) => (bus.megabytes_per_second() * memory.dram_channels).div_ceil(memory.clock_mhz),
            None => base.dram_bytes_per_cycle * memory.dram_channels,
        };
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
