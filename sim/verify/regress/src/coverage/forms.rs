//! The commands of a configuration, and the flags of each. A flag is a bit of the command, a setting that its job
//! takes, or a property of its shape or address.

use warpmesh_commands::encode::{is_kind, mvin};
use warpmesh_commands::settings::{LoadSettings, Settings};
use warpmesh_commands::work::{Conversion, LocalCopy, Readout, Store, Work};
use warpmesh_commands::{MainRow, Queue, UnitJob};
use warpmesh_isa::fields::{
    config_columns, config_execute, config_load, config_normalize, config_store, copy, local, loop_bounds, loop_conv,
    loop_ws, operand, tile,
};
use warpmesh_isa::map::{ACTIVATION_IGELU, ACTIVATION_LAYERNORM, ACTIVATION_RELU, ACTIVATION_SOFTMAX, GARBAGE_ADDRESS};
use warpmesh_isa::{Command, Config, ConfigKind, Field, Opcode};

use super::hazard::{READS_ROWS, READS_SUMS, Uses, WRITES_ROWS, WRITES_SUMS, uses};
use crate::run::script::PAGE_BYTES;

/// A command, with one of its jobs or by itself.
pub(super) struct Seen<'a> {
    pub command: Command,
    pub job: Option<&'a UnitJob>,
    pub config: &'a Config,
    pub settings: &'a Settings,
}

type Test = fn(&Seen) -> bool;

#[derive(Clone)]
pub(super) struct Flag {
    pub name: &'static str,
    pub is_set: Test,
    /// What a job can still do with it set. A flag with no uses is one that the configuration lacks.
    pub uses: Uses,
}

/// A command, or one stage of a loop.
#[derive(Clone)]
pub(super) struct Form {
    pub name: String,
    opcode: Opcode,
    /// That of its job, if it makes one.
    pub queue: Option<Queue>,
    /// Tells it from the other forms of that command and queue.
    applies: Test,
    pub uses: Uses,
    pub flags: Vec<Flag>,
}

impl Form {
    fn new(opcode: Opcode, queue: Option<Queue>, uses: Uses, mut flags: Vec<Flag>) -> Self {
        flags.retain(|flag| flag.uses != 0);
        Self { name: opcode.name().into(), opcode, queue, applies: |_| true, uses, flags }
    }

    fn part(self, name: &str, applies: Test) -> Self {
        Self { name: format!("{} ({name})", self.name), applies, ..self }
    }

    pub fn matches(&self, seen: &Seen) -> bool {
        seen.command.number == self.opcode as u8 && seen.job.map(|it| it.queue()) == self.queue && (self.applies)(seen)
    }
}

fn flag(name: &'static str, is_set: Test) -> Flag {
    Flag { name, is_set, uses: Uses::MAX }
}

impl Flag {
    fn only_if(self, exists: bool) -> Self {
        self.limited_to(if exists { Uses::MAX } else { 0 })
    }

    fn limited_to(self, uses: Uses) -> Self {
        Self { uses: self.uses & uses, ..self }
    }
}

/// Flags that are fields of the command.
macro_rules! bits {
    ($group:ident: $($field:ident),*) => {
        vec![$(flag(stringify!($field), |it| it.command.get($group::$field) != 0)),*]
    };
}

pub(super) fn forms(config: &Config) -> Vec<Form> {
    [moves(config), pairs(config), stages(config), convolution(config), settings(config)].concat()
}

fn moves(config: &Config) -> Vec<Form> {
    let (has, is_narrow) = (config.features, config.element.is_narrow());
    let shape = || {
        vec![
            flag("fewer rows than DIM", |it| it.size(tile::ROWS) < it.config.dim),
            flag("a ragged last block", |it| !it.size(tile::COLUMNS).is_multiple_of(it.config.dim)),
        ]
    };
    let wide = flag("several blocks", |it| it.size(tile::COLUMNS) > it.config.dim);
    let transfer = [shape(), vec![wide.only_if(config.max_move_columns() > config.dim)], addresses()].concat();
    let full_width =
        flag("FULL_WIDTH", |it| has_bit(it.command, local::ACCUMULATOR) && has_bit(it.command, local::FULL_WIDTH));
    let full_width = full_width.only_if(has.full_width_store).limited_to(!READS_ROWS);

    let load = vec![
        flag("ACCUMULATE", |it| has_bit(it.command, local::ACCUMULATE)),
        flag("zeros", |it| it.command.rs1 as u32 == 0),
        flag("SHRUNK", |it| it.load_state().shrunk).only_if(is_narrow),
        flag("a scale", |it| it.load_state().scale != it.config.element.identity_load_scale()).only_if(has.load_scale),
    ];
    let repeats = flag("repeats", |it| it.load_state().repeats > 1).only_if(has.convolution);
    let pooling = flag("pooling", |it| it.settings.store.window.is_some()).only_if(has.pooling);
    let store =
        [vec![full_width.clone(), full_width_relu(has.full_width_store), pooling], readout(config), transfer.clone()]
            .concat();
    let step = flag("a step", |it| it.command.get(copy::STEP) != 1);
    let copy = [vec![full_width.only_if(!is_narrow), step], readout(config), shape()].concat();

    let load = [load, vec![repeats.limited_to(WRITES_ROWS)], transfer].concat();
    let loads =
        [0, 1, 2].map(|state| Form::new(mvin(state), Some(Queue::Load), uses(config, Queue::Load), load.clone()));
    let step = flag("a step of normalisation", |it| matches!(it.work(), Work::Inspect(_)));
    let store = [store, vec![step.only_if(has.normalization).limited_to(READS_SUMS)], statistics(config)].concat();
    let scales =
        has.column_scale.then(|| Form::new(Opcode::SetColumnScales, Some(Queue::Store), READS_SUMS, Vec::new()));
    let stores = [
        Form::new(Opcode::Mvout, Some(Queue::Store), READS_ROWS | READS_SUMS, store),
        Form::new(Opcode::MvoutSpad, Some(Queue::Store), uses(config, Queue::Store), copy),
    ];
    loads.into_iter().chain(stores).chain(scales).collect()
}

fn pairs(config: &Config) -> Vec<Form> {
    let has = config.features;
    let own = vec![
        flag("ACCUMULATE", |it| has_bit(it.preload(), local::ACCUMULATE)),
        flag("the output-stationary dataflow", |it| !it.settings.execute.weight_stationary)
            .only_if(has.output_stationary),
        flag("ReLU", |it| it.settings.execute.relu),
        flag("fewer rows of A than DIM", |it| tile_field(it.command, operand::RS1, tile::ROWS) < it.config.dim),
        flag("garbage as A", |it| is_garbage(it.command, operand::RS1)),
        flag("garbage as the streamed operand", |it| is_garbage(it.command, operand::RS2)),
        flag("garbage as the stationary operand", |it| is_garbage(it.preload(), operand::RS1)),
        flag("garbage as the result", |it| is_garbage(it.preload(), operand::RS2)).limited_to(READS_ROWS),
    ];
    let (flags, queue) = ([own, array(config)].concat(), Queue::Execute);
    let form = |opcode| Form::new(opcode, Some(queue), uses(config, queue), flags.clone());
    vec![form(Opcode::ComputePreloaded), form(Opcode::ComputeAccumulated)]
}

fn stages(config: &Config) -> Vec<Form> {
    let (has, is_narrow) = (config.features, config.element.is_narrow());
    let stage = |queue, uses, flags: &[Vec<Flag>]| {
        let common = vec![
            flag("padding", |it| {
                let padding = [loop_bounds::PAD_I, loop_bounds::PAD_J, loop_bounds::PAD_K];
                padding.iter().any(|&field| it.settings.bounds.get(field) != 0)
            }),
            flag("the second slot", |it| it.settings.is_second_slot),
            flag("EXPLICIT_ROW", |it| it.command.flag(loop_ws::EXPLICIT_ROW)),
        ];
        Form::new(Opcode::LoopWs, Some(queue), uses, [flags.concat(), common].concat())
    };
    let only_if = |exists, flags: Vec<Flag>| flags.into_iter().map(|it| it.only_if(exists)).collect::<Vec<_>>();
    let placed = bits!(loop_ws: A_ID, B_ID, SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D);
    let sums = bits!(loop_ws: RESADD).into_iter().map(|it| it.limited_to(WRITES_SUMS)).collect();
    let load = [bits!(loop_ws: LOW_D, TRANSPOSE_A, TRANSPOSE_B), sums, placed.clone(), addresses()];
    let bias = flag("a row of bias", |it| matches!(it.work(), Work::Product(product) if product.has_bias_row));
    let product = [bits!(loop_ws: ACCUMULATE, SKIP_STORE), vec![bias], placed, array(config)];
    let result = |has_full_width| {
        let relu = vec![full_width_relu(has_full_width)];
        [only_if(has_full_width, bits!(loop_ws: FULL_C)), relu, bits!(loop_ws: SKIP_COMPUTE), readout(config)].concat()
    };
    let (store, copy) = (result(has.full_width_store), result(has.full_width_store && !is_narrow));
    vec![
        stage(Queue::Load, WRITES_ROWS | WRITES_SUMS, &load).part("load", |_| true),
        stage(Queue::Execute, READS_ROWS | WRITES_SUMS, &product).part("product", |_| true),
        stage(Queue::Store, READS_SUMS, &[store, statistics(config), addresses()])
            .part("store", |it| !it.command.flag(loop_ws::SPAD_ONLY)),
        stage(Queue::Store, READS_SUMS | WRITES_ROWS, &[copy, bits!(loop_ws: ADVANCE)])
            .part("copy", |it| it.command.flag(loop_ws::SPAD_ONLY)),
    ]
}

fn convolution(config: &Config) -> Vec<Form> {
    let has = config.features;
    let stage = |queue, uses, flags: &[Vec<Flag>]| Form::new(Opcode::LoopConv, Some(queue), uses, flags.concat());
    let transposes = bits!(loop_conv: INPUT_3120, WEIGHTS_0132).into_iter().map(|it| it.only_if(has.transposes));
    let operands = [transposes.collect(), bits!(loop_conv: A_ID, B_ID, INPUT_DILATED, DOWNSAMPLE)].concat();
    let packs = flag("packed taps", |it| match it.work() {
        Work::LoadImage(load) => load.packs,
        work => matches!(work, Work::Convolution(it) if it.taps_per_pass > 1),
    });
    let operands = [operands, vec![packs.only_if(!config.element.is_float())]].concat();
    let padding = flag(
        "padding",
        |it| matches!(it.work(), Work::LoadImage(load) if load.pixels().any(|pixel| pixel.address.is_none())),
    );
    let load = [operands.clone(), vec![padding], bits!(loop_conv: DEPTHWISE, WEIGHTS_1203), addresses()];
    let pooling = flag("pooling", |it| !it.command.flag(loop_conv::NO_POOL)).only_if(has.pooling);
    let store = [vec![pooling], bits!(loop_conv: OUTPUT_1203), readout(config), addresses()];
    let forms = vec![
        stage(Queue::Load, WRITES_ROWS, &load).part("operand", |it| matches!(it.work(), Work::LoadImage(_))),
        stage(Queue::Load, WRITES_SUMS, &[bits!(loop_conv: NO_BIAS)])
            .part("bias", |it| matches!(it.work(), Work::Load(_))),
        stage(Queue::Execute, READS_ROWS | WRITES_SUMS, &[operands, bits!(loop_conv: ROTATE_WEIGHTS)])
            .part("product", |_| true),
        stage(Queue::Store, READS_SUMS, &store).part("store", |_| true),
    ];
    if has.convolution { forms } else { Vec::new() }
}

/// The commands that make no job, and so can only change things under one.
fn settings(config: &Config) -> Vec<Form> {
    use Opcode::*;
    let form = |opcode, flags| Form::new(opcode, None, Uses::MAX, flags);
    let mut forms = vec![
        form(Config, bits!(config_execute: WEIGHT_STATIONARY, STEPS_ONLY))
            .part("array", |it| is_kind(it.command, ConfigKind::Execute)),
        form(Config, bits!(config_load: STATE, SHRUNK)).part("load", |it| is_kind(it.command, ConfigKind::Load)),
        form(Config, bits!(config_store: ACTIVATION)).part("store", |it| is_kind(it.command, ConfigKind::Store)),
    ];
    let normalization = form(Config, bits!(config_normalize: STAT_ID, ID_ONLY, CONSTANT_KIND, ACTIVATION_HIGH))
        .part("normalisation", |it| is_kind(it.command, ConfigKind::Normalize));
    forms.extend(config.features.normalization.then_some(normalization));
    forms.extend(config.features.column_scale.then(|| form(ConfigColumns, bits!(config_columns: ENABLE))));
    let loops = [LoopBounds, LoopAddressesAb, LoopAddressesDc, LoopStridesAb, LoopStridesDc, LoopSpadAb, LoopSpadC];
    let others = [Preload, Flush, ClockGate].into_iter().chain(config.features.counters.then_some(Counter));
    let convolution =
        [LoopConvConfig1, LoopConvConfig2, LoopConvConfig3, LoopConvConfig4, LoopConvConfig5, LoopConvConfig6];
    let others = others.chain(convolution.into_iter().filter(|_| config.features.convolution));
    forms.extend(loops.into_iter().chain(others).map(|opcode| form(opcode, Vec::new())));
    forms
}

/// Where a transfer's rows lie in main memory.
fn addresses() -> Vec<Flag> {
    vec![
        flag("a row that starts inside a beat", |it| it.any_row(|row| row.address % it.config.axi_bytes != 0)),
        flag("a row across 4 KiB", |it| it.any_row(|row| row.address % PAGE_BYTES + row.bytes > PAGE_BYTES)),
        flag("rows that share a beat", |it| {
            it.any_row(|row| row.is_continued && row.address.wrapping_add(row.bytes) % it.config.axi_bytes != 0)
        }),
    ]
}

fn full_width_relu(exists: bool) -> Flag {
    let is_applied = |it: &Seen| {
        matches!(it.work(), Work::Store(Store { readout, .. }) | Work::Copy(LocalCopy { readout, .. })
            if matches!(readout, Readout::Raw { relu: true }))
    };
    flag("ReLU at full width", is_applied).only_if(exists).limited_to(!READS_ROWS)
}

/// The settings of the store engine.
fn readout(config: &Config) -> Vec<Flag> {
    vec![
        flag("ReLU", |it| it.settings.store.activation == ACTIVATION_RELU),
        flag("a scale", |it| it.settings.store.scale != 1.0).only_if(config.features.store_scale),
        flag("iGELU", |it| it.applies(ACTIVATION_IGELU)).only_if(config.features.normalization).limited_to(!READS_ROWS),
        flag("column scales", |it| it.conversion().columns.is_some())
            .only_if(config.features.column_scale)
            .limited_to(!READS_ROWS),
    ]
}

/// The activations that only a plain store to main memory can apply.
fn statistics(config: &Config) -> Vec<Flag> {
    let flags = [
        flag("LayerNorm", |it| it.applies(ACTIVATION_LAYERNORM)),
        flag("softmax", |it| it.applies(ACTIVATION_SOFTMAX)),
    ];
    flags.map(|it| it.only_if(config.features.normalization).limited_to(READS_SUMS)).into()
}

/// The settings of the array.
fn array(config: &Config) -> Vec<Flag> {
    vec![
        flag("A transposed", |it| it.settings.execute.transpose_a).only_if(config.features.transposes),
        flag("B transposed", |it| it.settings.execute.transpose_b).only_if(config.features.transposes),
        flag("a step in A", |it| it.settings.execute.a_step != 1),
        flag("a step in C", |it| it.settings.execute.c_step != 1),
    ]
}

fn tile_field(command: Command, operand: Field, field: Field) -> u32 {
    command.get(field.within(operand)) as u32
}

/// Tests the local address in the second operand.
fn has_bit(command: Command, bit: Field) -> bool {
    bit.is_set(tile_field(command, operand::RS2, tile::ADDRESS))
}

fn is_garbage(command: Command, operand: Field) -> bool {
    tile_field(command, operand, tile::ADDRESS) == GARBAGE_ADDRESS
}

impl Seen<'_> {
    /// The rows or columns of a move.
    fn size(&self, side: Field) -> u32 {
        tile_field(self.command, operand::RS2, side)
    }

    fn work(&self) -> Work {
        self.job.expect("a stage has one").work
    }

    fn conversion(&self) -> Conversion {
        self.job.and_then(|it| it.conversion).unwrap_or_default()
    }

    fn applies(&self, activation: u32) -> bool {
        self.conversion().activation == activation
    }

    fn preload(&self) -> Command {
        self.settings.preload.expect("a COMPUTE that is taken has one")
    }

    /// That of an MVIN.
    fn load_state(&self) -> LoadSettings {
        self.settings.loads[(0..3).position(|state| mvin(state) as u8 == self.command.number).unwrap_or(0)]
    }

    fn any_row(&self, test: impl Fn(MainRow) -> bool) -> bool {
        let mut found = false;
        self.job.inspect(|job| job.for_each_main_row(|row| found |= test(row)));
        found
    }
}
