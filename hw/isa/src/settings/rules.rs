//! What makes a configuration possible. Every refusal gives the rule and a value that would work.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::SettingsError;
use crate::map::{PRINT_BYTES_PER_CORE, REGISTERS_OFFSET, SHARED_LINE_BYTES, STACK_STAGGER};
use crate::{BusSettings, CiscVersion, Config, Element, Slices};

const MAX_DIM: u32 = 64;
pub(super) const MAX_SCRATCHPAD_KIB: u32 = 4096;
/// With more, the blocks of a loop that fills half of it could not be counted in a command's 16 bits.
const MAX_SCRATCHPAD_ROWS: u32 = 1 << 18;
pub(super) const MAX_ACCUMULATOR_KIB: u32 = 1024;
const MAX_TILE_BLOCKS: u32 = 256;
const MAX_L2_KIB: u32 = 128 << 10;
const MAX_LATENCY: u32 = 1000;
/// The top of main memory that is set aside for stacks.
const STACKS_MIB: u32 = 128;
/// As many as fit there with the default stack.
const MAX_THREADS: u32 = 16_352;
const MAX_STACK_KIB: u32 = 256 << 10;

type Outcome = Result<(), SettingsError>;

fn refuse(key: &str, value: impl Display, rule: impl Display, instead: impl Display) -> Outcome {
    Err(SettingsError(format!("{key} = {value} is refused: {rule}; try {key} = {instead}")))
}

fn within(key: &str, value: u32, range: RangeInclusive<u32>) -> Outcome {
    let (least, most) = (*range.start(), *range.end());
    if range.contains(&value) {
        return Ok(());
    }
    refuse(key, value, format!("it must be from {least} to {most}"), value.clamp(least, most))
}

fn power_of_two(key: &str, value: u32, range: RangeInclusive<u32>) -> Outcome {
    let (least, most) = (*range.start(), *range.end());
    if range.contains(&value) && value.is_power_of_two() {
        return Ok(());
    }
    let instead = value.clamp(least, most).next_power_of_two();
    refuse(key, value, format!("it must be a power of two from {least} to {most}"), instead)
}

/// The rules about one setting alone. Once they hold, no arithmetic on the configuration overflows.
pub(super) fn check_ranges(config: &Config) -> Outcome {
    power_of_two("dim", config.dim, 2..=MAX_DIM)?;
    power_of_two("scratchpad_kib", config.scratchpad_kib, 1..=MAX_SCRATCHPAD_KIB)?;
    power_of_two("accumulator_kib", config.accumulator_kib, 1..=MAX_ACCUMULATOR_KIB)?;
    within("pe_stages", config.pe_stages, 1..=Config::MAX_PE_STAGES)?;
    power_of_two("axi_bytes", config.axi_bytes, 4..=128)?;
    check_bus(&config.bus)?;
    // The tracker has a bit for each job in a word of 32.
    within("load_jobs", config.queues.load_jobs, 2..=12)?;
    within("execute_jobs", config.execute_jobs(), 2..=12)?;
    power_of_two("store_jobs", config.queues.store_jobs, 2..=8)?;
    let tile = config.cisc_tile.map(|blocks| blocks.clamp(1, MAX_TILE_BLOCKS));
    if tile != config.cisc_tile {
        return refuse_tile(config, format!("each side must be from 1 to {MAX_TILE_BLOCKS} blocks"), tile);
    }

    power_of_two("dma_slices", config.slices.dma_slices, 1..=MAX_DIM)?;
    power_of_two("smem_slices", config.slices.smem_slices, 1..=Slices::MAX_SMEM)?;

    within("clusters", config.clusters, 1..=8)?;
    // Each core has a share of the print buffer, which ends before the registers.
    within("cores", config.cores, 1..=REGISTERS_OFFSET / PRINT_BYTES_PER_CORE)?;
    within("warps", config.warps, 1..=32)?;
    within("lanes", config.lanes, 1..=32)?;
    within("stack_kib", config.stacks.stack_kib, 1..=MAX_STACK_KIB)?;
    within("hart_stack_kib", config.stacks.hart_stack_kib, 1..=MAX_STACK_KIB)?;

    let timing = &config.timing;
    within("issue_gap", timing.issue_gap, 1..=MAX_LATENCY)?;
    within("dependency_gap", timing.dependency_gap, 0..=MAX_LATENCY)?;
    within("control_gap", timing.control_gap, 1..=MAX_LATENCY)?;
    within("shared_latency", timing.shared_latency, 1..=MAX_LATENCY)?;
    within("l1_latency", timing.l1_latency, 1..=MAX_LATENCY)?;
    power_of_two("l1_kib", timing.l1_kib, 1..=1024)?;
    within("barrier_latency", timing.barrier_latency, 1..=MAX_LATENCY)?;

    let memory = &config.memory;
    within("l1_mshrs", memory.l1_mshrs, 1..=1024)?;
    within("l2_kib", memory.l2_kib, 0..=MAX_L2_KIB)?;
    within("l2_ways", memory.l2_ways, 1..=32)?;
    within("l2_latency", memory.l2_latency, 1..=MAX_LATENCY)?;
    power_of_two("dram_channels", memory.dram_channels, 1..=32)?;
    within("clock_mhz", memory.clock_mhz, 10..=10_000)?;
    within("dram_latency", config.dram_latency, 1..=MAX_LATENCY)?;
    within("dram_bytes_per_cycle", config.dram_bytes_per_cycle, 1..=u32::MAX)
}

fn check_bus(bus: &BusSettings) -> Outcome {
    let (modifiable, allocates) = (0b0010, 0b1100);
    power_of_two("axi_burst_beats", bus.axi_burst_beats, 1..=BusSettings::MAX_BURST_BEATS)?;
    within("axi_cache", bus.axi_cache, 0..=0b1111)?;
    if bus.axi_cache & allocates != 0 && bus.axi_cache & modifiable == 0 {
        return refuse(
            "axi_cache",
            bus.axi_cache,
            "AXI reserves bits 2 and 3 without bit 1",
            bus.axi_cache | modifiable,
        );
    }
    within("axi_prot", bus.axi_prot, 0..=0b111)?;
    within("axi_address_bits", bus.axi_address_bits, u32::BITS..=u64::BITS)?;
    let needed = u64::BITS - bus.axi_address_high.leading_zeros();
    if bus.axi_address_bits < needed {
        let rule = format!("axi_address_high = {} needs more", bus.axi_address_high);
        return refuse("axi_address_bits", bus.axi_address_bits, rule, needed);
    }
    Ok(())
}

/// The rules that tie settings together.
pub(super) fn check_combination(config: &Config) -> Outcome {
    let least = memory_for(config, [1; 3]);
    let blocks = |count| format!("it must hold {count} blocks of {0} × {0} elements", config.dim);
    if config.scratchpad_kib < least.scratchpad_kib {
        return refuse("scratchpad_kib", config.scratchpad_kib, blocks(4), least.scratchpad_kib);
    }
    if config.scratchpad_rows() > MAX_SCRATCHPAD_ROWS {
        let rule = format!("it may have at most {MAX_SCRATCHPAD_ROWS} rows of {} bytes", config.row_bytes());
        return refuse("scratchpad_kib", config.scratchpad_kib, rule, MAX_SCRATCHPAD_ROWS / 1024 * config.row_bytes());
    }
    if config.accumulator_kib < least.accumulator_kib {
        return refuse("accumulator_kib", config.accumulator_kib, blocks(2), least.accumulator_kib);
    }

    let fitting = fitting_tile(config, config.cisc_tile);
    if config.cisc == CiscVersion::V1 && config.cisc_tile != [config.cisc_tile[0]; 3] {
        return refuse_tile(config, "CISC version 1 needs three equal sides", fitting);
    }
    if fitting != config.cisc_tile {
        let rule = "the scratchpad must hold A and B twice over, and either memory must hold C";
        return refuse_tile(config, rule, fitting);
    }

    if config.element == Element::Int8 && !config.features.full_width_store {
        return refuse("full_width_store", false, "int8 products are stored as int32", true);
    }
    for (key, is_on) in
        [("normalization", config.features.normalization), ("column_scale", config.features.column_scale)]
    {
        if is_on && !scales_integers(config) {
            return refuse(key, true, "it needs element = int8 and store_scale = true", false);
        }
    }
    let (Slices { dma_slices, smem_slices }, most) = (config.slices, most_slices(config));
    if dma_slices > most.dma_slices {
        let rule = "it may be at most dim, and above 1 only with element = int8 and normalization = false";
        return refuse("dma_slices", dma_slices, rule, most.dma_slices);
    }
    if smem_slices > most.smem_slices {
        let rule = format!("a slice of a line of {SHARED_LINE_BYTES} bytes must hold a row of {}", config.row_bytes());
        return refuse("smem_slices", smem_slices, rule, most.smem_slices);
    }
    let threads = config.clusters * config.threads();
    if threads > MAX_THREADS {
        let rule = format!("that makes {threads} threads, and the limit is {MAX_THREADS}");
        return refuse("cores", config.cores, rule, MAX_THREADS / (threads / config.cores));
    }
    Ok(())
}

impl Config {
    /// Room for the stacks of a program that has the clusters to itself.
    pub const STACKS_BYTES: u32 = STACKS_MIB << 20;

    /// Checks that the stacks of all the clusters' threads fit in `room` bytes. It is no rule of the configuration,
    /// since the hart may have a stack that hundreds of threads could not.
    pub fn check_stacks(&self, room: u32) -> Outcome {
        let threads = self.clusters * self.threads();
        if self.stack_stride() <= room / threads {
            return Ok(());
        }
        let rule = format!("the stacks of {threads} threads do not fit in {} MiB", room >> 20);
        refuse("stack_kib", self.stacks.stack_kib, rule, (room / threads - STACK_STAGGER) / 1024)
    }
}

/// Whether stores have the integer scaler that normalisation and column scales build on.
pub(super) fn scales_integers(config: &Config) -> bool {
    config.element == Element::Int8 && config.features.store_scale
}

/// The most slices that the other settings allow. The normaliser reduces whole rows.
pub(super) fn most_slices(config: &Config) -> Slices {
    let has_slices = config.element == Element::Int8 && !config.features.normalization;
    Slices {
        dma_slices: if has_slices { config.dim } else { 1 },
        smem_slices: (SHARED_LINE_BYTES / config.row_bytes()).max(1),
    }
}

fn refuse_tile(config: &Config, rule: impl Display, instead: [u32; 3]) -> Outcome {
    refuse("cisc_tile", format!("{:?}", config.cisc_tile), rule, format!("{instead:?}"))
}

/// Least sizes of the two memories.
pub(super) struct MemoryNeeds {
    pub scratchpad_kib: u32,
    pub accumulator_kib: u32,
}

impl MemoryNeeds {
    pub fn is_met_by(&self, config: &Config) -> bool {
        config.scratchpad_kib >= self.scratchpad_kib && config.accumulator_kib >= self.accumulator_kib
    }
}

/// What a tile needs: two buffers of A and B, room for C in each memory, and a block in each accumulator half.
pub(super) fn memory_for(config: &Config, [i, j, k]: [u32; 3]) -> MemoryNeeds {
    let kib = |blocks: u32, row_bytes: u32| (blocks * config.dim * row_bytes).div_ceil(1024).next_power_of_two();
    MemoryNeeds {
        scratchpad_kib: kib((2 * (i * k + k * j)).max(i * j), config.row_bytes()),
        accumulator_kib: kib((i * j).max(2), config.accumulator_row_bytes()),
    }
}

/// Halves `tile` until the memories of `config` hold it, or it is one block.
pub(super) fn fitting_tile(config: &Config, tile: [u32; 3]) -> [u32; 3] {
    let [i, j, k] = tile.map(|blocks| blocks.max(1));
    let mut tile = if config.cisc == CiscVersion::V1 { [i.min(j).min(k); 3] } else { [i, j, k] };
    while tile != [1; 3] && !memory_for(config, tile).is_met_by(config) {
        tile = tile.map(|blocks| blocks.div_ceil(2));
    }
    tile
}
