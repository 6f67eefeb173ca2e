//! What one job takes when it has the unit to itself, and main memory answers at once.
//!
//! The figures count the hardware's register stages; none is fitted to a measurement.

use warpmesh_commands::work::{Block, Convolution, Dataflow, ImageStore, Pair, Pool, Product, Store, Tiles, Work};
use warpmesh_commands::{Memory, Queue, UnitJob};
use warpmesh_isa::Config;

use super::bursts::for_each_burst;
use super::{QUEUE, normalization};

/// From a job's last write until the jobs that wait for it can start.
const RELEASE: u32 = 2;
/// From the start of a load until its first address is on the bus.
const TO_ADDRESS: u32 = 2;
/// From the start of a store until its first local row is due. A load's rows pass through one more queue.
const TO_SEGMENT: u32 = 4;
/// From reading the load engine's window until the bytes are in their lanes.
const ALIGNING: u32 = 1;
/// From the start of a product until its first operand row is at the array.
const TO_OPERAND: u32 = 8;

/// Cycles that the hazard tracker spends on a job.
pub(crate) fn scan_cycles(queue: Queue) -> u64 {
    match queue {
        Queue::Load => 3,
        Queue::Store => 4,
        Queue::Execute => 6,
    }
}

/// What a job asks of the array and of the bus, however long it has to wait for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Demand {
    /// The cycles in which the array takes one of its rows.
    pub mesh_cycles: u64,
    /// The bytes of its beats.
    pub bus_bytes: u64,
}

impl Demand {
    /// That of `job`.
    pub fn of(job: &UnitJob, config: &Config) -> Self {
        let mut demand = Self::default();
        for_each_burst(job, config, |burst| demand.bus_bytes += u64::from(burst.whole_beats(config.axi_bytes).1));
        if job.queue() == Queue::Execute {
            let Cost { cycles, held, .. } = Cost::of(job, config);
            demand.mesh_cycles = cycles - held;
        }
        demand
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// From its start until it can flow or, if it reads main memory, until its first address.
    pub lead: u64,
    /// How long it flows; at least 1.
    pub cycles: u64,
    /// In how many of those the array takes no row.
    pub held: u64,
    /// From then, or from the answer to its last write, until it has finished.
    pub tail: u64,
    /// The local rows that it moves.
    pub rows: u32,
    /// The bytes that count, and the rows of main memory and the bursts that they come in.
    pub payload: u32,
    pub main_rows: u32,
    pub bursts: u32,
}

impl Cost {
    pub fn of(job: &UnitJob, config: &Config) -> Self {
        let (mut cost, mut beats) = (Self::default(), 0);
        for_each_burst(job, config, |burst| {
            cost.bursts += 1;
            cost.payload += burst.bytes;
            cost.main_rows = burst.row + 1;
            beats += burst.whole_beats(config.axi_bytes).1 / config.axi_bytes;
        });
        let stages = Stages::of(config);
        let local_rows = |tiles: Tiles| tiles.rows * tiles.blocks_across();
        // The cycles that a matrix row takes: one for each block, or for each slice of those.
        let across =
            |columns: u32, is_sliced| columns.div_ceil(if is_sliced { config.dma_lanes() } else { config.dim });
        let reads = |memory, columns| across(columns, memory == Memory::Accumulator);
        let all_reads = |from: Tiles| from.rows * reads(from.memory, from.columns);
        let read_out = TO_SEGMENT + stages.before_read + stages.read_out;
        let store = |rows: u32| (read_out, rows, 1);
        let (lead, cycles, tail) = match job.work {
            Work::Load(load) => {
                let lead = if load.from.is_some() { TO_ADDRESS } else { TO_SEGMENT + QUEUE + stages.slicing };
                let is_scaled = load.scale.is_some_and(|it| it != config.element.identity_load_scale());
                let is_sliced = load.from.is_some_and(|it| is_scaled || it.element_bytes > config.element.bytes());
                let writes = local_rows(load.to) * load.copies(load.to.first).count() as u32;
                (lead, writes.max(load.to.rows * across(load.to.columns, is_sliced)), stages.load_tail())
            }
            Work::LoadImage(load) => {
                let lead = if cost.bursts > 0 { TO_ADDRESS } else { TO_SEGMENT + QUEUE + stages.slicing };
                (lead, load.to.pixels * load.to.blocks(), stages.load_tail())
            }
            Work::StoreImage(ImageStore { from, window, to, .. }) => {
                let pixels = to.planes.count * to.lines.count * to.columns.count;
                store(pixels.saturating_mul(reads(from.memory, from.columns) * window.map_or(1, |it| it.size.pow(2))))
            }
            Work::Store(Store { from, .. }) => match job.conversion.filter(|it| it.by_rows) {
                Some(conversion) => store(normalization::of_loop(from, conversion.activation)),
                None => store(all_reads(from)),
            },
            Work::Inspect(inspection) => (read_out, all_reads(inspection.from), 1),
            Work::Pool(Pool { window, memory, channels, .. }) => {
                store(window.pooled.0 * window.pooled.1 * window.size.pow(2) * reads(memory, channels))
            }
            // Within the scratchpad, each row is written before the next is read.
            Work::Copy(copy) if copy.from.memory == Memory::Scratchpad => {
                (TO_SEGMENT + stages.before_read, local_rows(copy.from) * (stages.read_out + 1), 1)
            }
            Work::Copy(copy) => (read_out, all_reads(copy.from), 1),
            Work::Pair(pair) => return stages.array(Passes::of_pair(&pair, &stages)),
            Work::Product(product) => return stages.array(Passes::of_product(&product, &stages)),
            Work::Convolution(it) => return stages.array(Passes::of_convolution(&it, &stages)),
        };
        Self {
            lead: lead.into(),
            cycles: cycles.max(beats).max(1).into(),
            tail: (tail + RELEASE).into(),
            rows: cycles,
            ..cost
        }
    }
}

/// The lengths of the pipelines that depend on the configuration.
struct Stages {
    dim: u32,
    load_scaler: u32,
    /// From a store's read until its row can leave the engine.
    read_out: u32,
    /// From a store's segment until its read.
    before_read: u32,
    /// To cut a row into slices, and again to gather them.
    slicing: u32,
    /// From a row's entry into the array until it is at the accumulator.
    array: u32,
    /// From then until another may add to it.
    accumulator: u32,
}

impl Stages {
    fn of(config: &Config) -> Self {
        let Config { dim, pe_stages, element, features, .. } = *config;
        // Float blocks are as deep as a PE, or as they can be cut; integer blocks have one depth.
        let depth = |float: u32, integer: u32| if element.is_float() { pe_stages.min(float) } else { integer };
        let only_if = |is_present: bool, stages: u32| if is_present { stages } else { 0 };
        let (pooling, is_short) = (u32::from(features.pooling), element.is_float() && element.is_narrow());
        let converters = only_if(features.normalization, normalization::LANES) + only_if(features.column_scale, 2);
        let slicing = u32::from(config.slices.dma_slices > 1);
        let narrowing = if is_short { depth(3, 1) } else { 1 };
        Self {
            dim,
            load_scaler: only_if(features.load_scale, depth(6, 6)),
            read_out: 2
                + if features.store_scale { depth(8, 7) } else { narrowing }
                + converters
                + slicing
                + pooling
                + QUEUE,
            before_read: pooling + slicing,
            slicing,
            array: 1 + u32::from(is_short) + dim * (pe_stages + 1) + only_if(features.output_stationary, depth(4, 2)),
            accumulator: 3 + depth(4, 1),
        }
    }

    /// From a load's last row leaving the window until it can be read.
    fn load_tail(&self) -> u32 {
        ALIGNING + self.load_scaler + QUEUE + self.slicing + self.accumulator
    }

    fn array(&self, Passes { weights, rows, cycles }: Passes) -> Cost {
        Cost {
            lead: (TO_OPERAND + weights).into(),
            cycles: cycles.into(),
            held: (cycles - rows).into(),
            tail: (self.array + self.accumulator - 1 + RELEASE).into(),
            ..Cost::default()
        }
    }
}

/// A job's use of the array.
struct Passes {
    /// Cycles until the first weights are in place.
    weights: u32,
    rows: u32,
    /// Those rows, and the cycles in which one is held up.
    cycles: u32,
}

impl Passes {
    fn of_pair(pair: &Pair, stages: &Stages) -> Self {
        let (dim, is_output_stationary) = (stages.dim, pair.dataflow != Dataflow::WeightStationary);
        let (weights, bias) =
            if is_output_stationary { (pair.streamed, pair.stationary) } else { (pair.stationary, pair.streamed) };
        let [a, d, c] = [pair.a, bias, pair.result].map(|block| block.map_or(0, |it| it.rows));
        let is_padded = is_output_stationary || pair.a.is_some_and(|it| it.transposed) || a.max(d) > c;
        let rows = if is_padded { dim } else { c.max(1) };
        let has_one_row = pair.result.is_some_and(|it| pair.add && it.step == 0 && it.memory == Memory::Accumulator);
        let loads_weights = pair.preloaded || is_output_stationary;
        let least = if is_output_stationary && !pair.preloaded {
            stages.array + 1
        } else if pair.result.is_some_and(|it| it.memory == Memory::Scratchpad) {
            rows + TO_OPERAND + dim
        } else {
            u32::from(loads_weights) * dim
        };
        Self {
            weights: (u32::from(loads_weights) * dim) << u32::from(weights.is_some_and(|it| it.transposed)),
            rows,
            cycles: (rows + u32::from(has_one_row) * c.saturating_sub(1) * (stages.accumulator - 1)).max(least),
        }
    }

    fn of_convolution(convolution: &Convolution, stages: &Stages) -> Self {
        let (dim, mut rows, mut cycles) = (stages.dim, 0u32, 0u32);
        // A transposed pass is a whole block, and one that is empty still takes a row.
        let length =
            |pass: Option<(Block, _)>| if convolution.transposed_input { dim } else { pass.map_or(1, |it| it.0.rows) };
        for sweep in convolution.sweeps() {
            let passing: u32 = convolution.passes(sweep).map(length).sum();
            rows = rows.saturating_add(passing);
            cycles = cycles.saturating_add(passing.max(dim).max(stages.accumulator));
        }
        Self { weights: dim << u32::from(convolution.transposed_weights), rows, cycles }
    }

    fn of_product(product: &Product, stages: &Stages) -> Self {
        let (dim, a) = (stages.dim, product.a.whole);
        let (depth, width) = product.b.counts();
        let rows = if a.transposed { a.rows.next_multiple_of(dim) } else { a.rows };
        // Weights take `dim` cycles to load, under the rows of the block before. A row of C is added to again after
        // one sweep along a row of B's blocks, or at once if all of a block's results go to that row.
        let block = if product.c.whole.step == 0 { rows * stages.accumulator } else { rows }.max(dim);
        Self {
            weights: dim << u32::from(product.b.whole.transposed),
            rows: depth * width * rows,
            cycles: depth * (width * block).max(stages.accumulator),
        }
    }
}
