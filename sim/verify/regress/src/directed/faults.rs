//! Ways to break each rule, and no other.

mod conversion;
mod convolution;

use warpmesh_commands::encode::*;
use warpmesh_isa::fields::{
    cisc_word, config, config_execute, config_load, config_store, copy, instruction, local, loop_bounds, loop_ws,
};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, GARBAGE_ADDRESS, OPERAND_A, RESULT, SHARED_BASE};
use warpmesh_isa::scale::{BINARY16_ONE, BINARY32_ONE, INTEGER_ONE};
use warpmesh_isa::{Command, Config, ConfigKind, Field, Opcode, Violation, cisc};

use crate::Step;

type Fields<'a> = &'a [(Field, u32)];

const TWO: u32 = 2f32.to_bits();

/// Short runs of steps that each end in the unit reporting `violation`. There are none if `machine` cannot report it.
///
/// A run sets up what it needs, so it may follow other steps. The last step is the one at fault, except that a failed
/// read is followed by a load that covers up the unspecified data.
pub fn provoke(machine: &Config, violation: Violation) -> Vec<Vec<Step>> {
    if violation == Violation::UnknownCiscWord {
        let (table, units) = (cisc::table(machine), [1, 2, 4].map(|unit| cisc_word::UNIT.put(unit) as u32));
        let opcodes = (0..=cisc_word::OPCODE.max() as u32).filter(|&word| cisc::expand(&table, word).is_none());
        return opcodes.chain(units).map(|word| vec![Step::Cisc(word)]).collect();
    }
    let cases = [single_commands, pairs, loops, high_bits, scales, conversion::cases, convolution::cases]
        .into_iter()
        .flat_map(|cases| cases(machine));
    let steps = |case: Case| [configure_execute(&[]), configure_store(&[])].into_iter().chain(case.2).map(Step::Mmio);
    cases.filter(|case| case.0 == violation && case.1).map(|case| steps(case).collect()).collect()
}

/// Commands that end in a LOOP_WS that is refused, from reset on.
pub(super) fn illegal_loops(machine: &Config) -> impl Iterator<Item = Vec<Command>> {
    loops(machine).into_iter().filter(|case| case.1).map(|case| case.2)
}

/// The cause, whether the machine can show it this way, and the commands.
struct Case(Violation, bool, Vec<Command>);

fn pooling(changes: Fields) -> Command {
    use config_store::*;
    let window = [POOL_STRIDE, POOL_SIZE, POOLED_ROWS, POOLED_COLUMNS, IMAGE_ROWS, IMAGE_COLUMNS].map(|it| (it, 2));
    with(configure_store(&window), changes)
}

fn single_commands(machine: &Config) -> Vec<Case> {
    use Violation::*;
    let (dim, has) = (machine.dim, machine.features);
    let (rows, sums, widest) = (machine.scratchpad_rows(), machine.accumulator_rows(), machine.max_move_columns());
    let (narrow, raw) = (machine.element.is_narrow(), ACCUMULATOR | FULL_WIDTH);
    let load = |address, rows, columns| command(Opcode::Mvin, OPERAND_A, tile(address, rows, columns));
    let store = |address, rows, columns| command(Opcode::Mvout, RESULT, tile(address, rows, columns));
    let copy = |row, step, from| with(command(Opcode::MvoutSpad, 0u32, from), &[(copy::ROW, row), (copy::STEP, step)]);
    let load_state = |changes: Fields| configure_load(machine, 0, changes);
    let layer_norm = configure_store(&[(config_store::ACTIVATION, ACTIVATION_LAYERNORM)]);
    let one = tile(0, 1, 1);
    vec![
        Case(
            Normalization,
            !has.normalization,
            vec![fields(Opcode::Config, &[(config::KIND, ConfigKind::Normalize as u32)])],
        ),
        Case(Normalization, !has.normalization, vec![layer_norm, store(ACCUMULATOR, 1, 1)]),
        Case(Normalization, !has.normalization, vec![store(ACCUMULATOR | local::NORMALIZE.put(1) as u32, 1, 1)]),
        Case(Normalization, !has.normalization, vec![store(ACCUMULATOR | local::NORMALIZE.put(2) as u32, 1, 1)]),
        Case(Normalization, !has.normalization, vec![store(ACCUMULATOR | local::NORMALIZE.put(4) as u32, 1, 1)]),
        Case(Convolution, !has.convolution, vec![load_state(&[(config_load::REPEATS, 2), (config_load::STRIDE, 4)])]),
        Case(NoTransposer, !has.transposes, vec![configure_execute(&[(config_execute::TRANSPOSE_A, 1)])]),
        Case(NoTransposer, !has.transposes, vec![configure_execute(&[(config_execute::TRANSPOSE_B, 1)])]),
        Case(NoPooling, !has.pooling, vec![pooling(&[])]),
        Case(NoCounters, !has.counters, vec![fields(Opcode::Counter, &[])]),
        Case(NoFullWidthStore, !has.full_width_store, vec![store(raw, 1, 1)]),
        Case(LoadState, true, vec![configure_load(machine, 3, &[(config_load::STRIDE, 4)])]),
        Case(PoolWindow, true, vec![pooling(&[(config_store::POOL_STRIDE, 0)])]),
        Case(PoolWindow, has.pooling, vec![pooling(&[(config_store::POOL_SIZE, 0)])]),
        Case(PoolWindow, has.pooling, vec![pooling(&[(config_store::POOLED_ROWS, 0)])]),
        Case(PoolWindow, has.pooling, vec![pooling(&[(config_store::POOLED_COLUMNS, 0)])]),
        Case(MoveRows, true, vec![load(0, 0, 1)]),
        Case(MoveRows, true, vec![store(0, dim + 1, 1)]),
        Case(MoveRows, true, vec![copy(0, 1, tile(0, 257, 1))]),
        Case(MoveColumns, true, vec![store(0, 1, 0)]),
        Case(MoveColumns, true, vec![load_state(&[(config_load::BLOCK_STEP, 1)]), load(0, 1, widest + 1)]),
        Case(MoveColumns, true, vec![copy(0, 1, tile(0, 1, dim + 1))]),
        Case(MoveColumns, has.full_width_store, vec![store(raw, 1, dim + 1)]),
        Case(MoveColumns, has.pooling, vec![pooling(&[]), store(0, 1, dim + 1)]),
        Case(BlockStep, widest > dim, vec![load_state(&[(config_load::BLOCK_STEP, 1)]), load(0, 2, dim + 1)]),
        Case(RowsPastEnd, true, vec![load(rows - 1, 2, 1)]),
        Case(RowsPastEnd, widest > dim, vec![load_state(&[]), load(rows - dim, 1, dim + 1)]),
        Case(RowsPastEnd, true, vec![store(ACCUMULATOR | (sums - 1), 2, 1)]),
        Case(RowsPastEnd, true, vec![copy(rows - 3, 3, tile(0, 2, 1))]),
        Case(RowsPastEnd, has.pooling, vec![pooling(&[]), store(rows - 3, 1, 1)]),
        Case(CopyDestination, true, vec![copy(ACCUMULATOR, 1, one)]),
        Case(CopyDestination, true, vec![copy(0, 1 << 16, one)]),
        Case(CopyFullWidth, narrow && has.full_width_store, vec![copy(0, 1, tile(raw, 1, 1))]),
        Case(PoolingMisplaced, has.pooling, vec![pooling(&[]), copy(0, 1, one)]),
        Case(PoolingMisplaced, has.pooling && has.full_width_store, vec![pooling(&[]), store(raw, 1, 1)]),
        Case(BusRead, true, vec![command(Opcode::Mvin, 0x1000u32, one), command(Opcode::Mvin, 0u32, one)]),
        Case(BusWrite, true, vec![command(Opcode::Mvout, SHARED_BASE, one)]),
    ]
}

/// Moves with a scale that the unit cannot apply. Most are one bit away from a way to write 1.
fn scales(machine: &Config) -> Vec<Case> {
    use Violation::*;
    let (has, narrow, is_fp16) = (machine.features, machine.element.is_narrow(), machine.element.has_binary16_scales());
    let near = |one: u32, bits: u32| (0..bits).map(move |bit| one ^ 1 << bit);
    let [row, sums] = [0, ACCUMULATOR].map(|address| tile(address, 1, 1));
    let load = |state, scale, shrunk, to| {
        let setting = configure_load(machine, state, &[(config_load::SCALE, scale), (config_load::SHRUNK, shrunk)]);
        vec![setting, command(mvin(state), OPERAND_A, to)]
    };
    let scaled = |scale| configure_store(&[(config_store::SCALE, scale)]);
    let store = command(Opcode::Mvout, RESULT, sums);
    let mut cases = vec![
        Case(NoLoadScale, !has.load_scale, load(0, INTEGER_ONE, 0, row)),
        Case(NoLoadScale, !has.load_scale, load(1, INTEGER_ONE, 1, sums)),
        Case(NoLoadScale, !has.load_scale && !narrow, load(2, INTEGER_ONE, 0, sums)),
        Case(NoBiasScale, narrow && !is_fp16, load(2, BINARY16_ONE, 0, sums)),
        Case(NoStoreScale, !has.store_scale && !is_fp16, vec![scaled(BINARY16_ONE), store]),
        Case(NoStoreScale, !has.store_scale && !is_fp16, vec![scaled(INTEGER_ONE), store]),
        Case(NoStoreScale, !has.store_scale, vec![scaled(TWO), scaled(u32::MAX), store]),
        Case(NoStoreScale, !has.store_scale, vec![scaled(TWO), command(Opcode::MvoutSpad, 0u32, sums)]),
        Case(NoStoreScale, !has.store_scale && has.pooling, vec![pooling(&[(config_store::SCALE, TWO)]), store]),
    ];
    let values = near(BINARY32_ONE, u32::BITS).chain(near(BINARY16_ONE, u16::BITS)).chain(near(INTEGER_ONE, u32::BITS));
    for (scale, state) in values.zip((0..3).cycle()) {
        cases.extend([
            Case(NoLoadScale, !has.load_scale, load(state, scale, 0, row)),
            Case(NoBiasScale, narrow, load(state, scale, 0, sums)),
            Case(NoStoreScale, !has.store_scale, vec![scaled(scale), store]),
        ]);
    }
    cases
}

fn pairs(machine: &Config) -> Vec<Case> {
    use Opcode::{ComputeAccumulated as Continued, ComputePreloaded as Preloaded};
    use Violation::*;
    use config_execute::*;
    let (has, rows, sums) = (machine.features, machine.scratchpad_rows(), machine.accumulator_rows());
    let run = |settings: Fields, opcode, [stationary, result, a, streamed]: [u32; 4]| {
        let [stationary, result, a, streamed] = [stationary, result, a, streamed].map(|address| tile(address, 2, 2));
        vec![configure_execute(settings), command(Opcode::Preload, stationary, result), command(opcode, a, streamed)]
    };
    let (fine, os) = ([0, ACCUMULATOR, 0, GARBAGE_ADDRESS], (WEIGHT_STATIONARY, 0));
    let after_pair = |settings: Fields, commands: Vec<Command>| [run(settings, Preloaded, fine), commands].concat();
    vec![
        Case(ComputeWithoutPreload, true, after_pair(&[], vec![command(Preloaded, tile(0, 1, 1), GARBAGE_ADDRESS)])),
        Case(NoOutputStationary, !has.output_stationary, run(&[os], Preloaded, fine)),
        Case(NoOutputStationary, !has.output_stationary, after_pair(&[], run(&[os], Continued, fine))),
        Case(NoComputeToScratchpad, !has.compute_to_scratchpad, run(&[], Preloaded, [0; 4])),
        Case(OperandInAccumulator, true, run(&[], Preloaded, [ACCUMULATOR, ACCUMULATOR, 0, 0])),
        Case(OperandInAccumulator, true, run(&[], Preloaded, [0, ACCUMULATOR, ACCUMULATOR, 0])),
        Case(OperandInAccumulator, true, run(&[], Preloaded, [0, ACCUMULATOR, 0, ACCUMULATOR])),
        Case(TransposePair, has.transposes, run(&[(TRANSPOSE_A, 1), (TRANSPOSE_B, 1)], Preloaded, fine)),
        Case(TransposePair, has.transposes && has.output_stationary, run(&[os, (TRANSPOSE_B, 1)], Preloaded, fine)),
        Case(ResultStep, has.output_stationary, run(&[os, (C_STEP, 2)], Preloaded, fine)),
        Case(ResultShift, has.output_stationary, run(&[os, (SHIFT, 32)], Preloaded, fine)),
        Case(NothingToContinue, true, run(&[], Continued, fine)),
        Case(NothingToContinue, has.output_stationary, after_pair(&[], run(&[os], Continued, fine))),
        Case(NothingToContinue, has.output_stationary, after_pair(&[os], run(&[os], Continued, fine))),
        Case(RowsPastEnd, true, run(&[], Preloaded, [rows - 1, ACCUMULATOR, 0, 0])),
        Case(RowsPastEnd, true, run(&[(A_STEP, 3)], Preloaded, [0, ACCUMULATOR, rows - 3, 0])),
        Case(RowsPastEnd, true, run(&[(C_STEP, 3)], Preloaded, [0, ACCUMULATOR | (sums - 3), 0, 0])),
    ]
}

/// A loop of one block that runs every stage, with `setting` just before it.
fn small_loop(machine: &Config, bounds: Fields, flags: Fields, setting: Option<Command>) -> Vec<Command> {
    use loop_bounds::{I, J, K};
    let mut commands = Vec::from([0, 1, 2].map(|state| configure_load(machine, state, &[])));
    commands.extend([
        with(fields(Opcode::LoopBounds, &[(I, 1), (J, 1), (K, 1)]), bounds),
        pair(Opcode::LoopAddressesAb, OPERAND_A, OPERAND_A),
        pair(Opcode::LoopAddressesDc, OPERAND_A, RESULT),
        pair(Opcode::LoopSpadAb, 0, machine.scratchpad_rows()),
    ]);
    commands.extend(setting.into_iter().chain([fields(Opcode::LoopWs, flags)]));
    commands
}

/// Values that would be legal but for one bit, which a comparison that is too narrow would lose.
fn high_bits(machine: &Config) -> Vec<Case> {
    use loop_bounds::*;
    use loop_ws::{ACCUMULATOR_ROW, C_ROW, EXPLICIT_ROW, SKIP_LOAD_B, SPAD_ONLY};
    let (dim, rows) = (machine.dim, machine.scratchpad_rows());
    let above = |most: u32, width: u32| (most.ilog2() + 1..width).map(|bit| 1 << bit);
    let too_large = |bounds: Fields, flags: Fields, setting| {
        Case(Violation::LoopDoesNotFit, true, small_loop(machine, bounds, flags, setting))
    };
    let load = |rows, columns| vec![command(Opcode::Mvin, OPERAND_A, tile(0, rows, columns))];

    let numbered = |number| vec![Command { number, ..Command::default() }];

    let mut cases = Vec::new();
    for high in above(rows, u32::BITS) {
        let places = [(high, rows), (0, rows | high)].map(|(a, b)| Some(pair(Opcode::LoopSpadAb, a, b)));
        cases.extend(places.map(|setting| too_large(&[], &[], setting)));
        cases.push(too_large(&[], &[(SPAD_ONLY, 1), (C_ROW, high)], None));
    }
    let first_rows = above(machine.accumulator_rows(), ACCUMULATOR_ROW.width as u32);
    cases.extend(first_rows.map(|high| too_large(&[], &[(EXPLICIT_ROW, 1), (ACCUMULATOR_ROW, high)], None)));
    for high in above((rows / dim).isqrt(), u16::BITS) {
        let squares = [[I, K], [K, J]].map(|axes| axes.map(|axis| (axis, high)));
        cases.extend(squares.map(|bounds| too_large(&bounds, &[(SKIP_LOAD_B, 1)], None)));
    }
    for high in above(rows / dim, u16::BITS) {
        cases.extend([I, J, K].map(|axis| too_large(&[(axis, 1 | high)], &[(SKIP_LOAD_B, 1)], None)));
    }
    cases.extend(above(dim, u16::BITS).map(|high| Case(Violation::MoveRows, true, load(1 | high, 1))));
    let widths = above(machine.max_move_columns(), u16::BITS);
    cases.extend(widths.map(|high| Case(Violation::MoveColumns, true, load(1, 1 | high))));
    for high in above(dim - 1, u16::BITS) {
        let padded = |pad| Case(Violation::LoopPadding, true, small_loop(machine, &[(pad, high)], &[], None));
        cases.extend([PAD_I, PAD_J, PAD_K].map(padded));
    }
    let lacks_convolution = !machine.features.convolution;
    let repeats = above(1, config_load::REPEATS.width as u32).map(|high| [(config_load::REPEATS, high)]);
    cases.extend(
        repeats.map(|it| Case(Violation::Convolution, lacks_convolution, vec![configure_load(machine, 0, &it)])),
    );
    let copy = |high| vec![with(command(Opcode::MvoutSpad, 0u32, tile(0, 1, 1)), &[(copy::STEP, high)])];
    cases.extend(above(u16::MAX.into(), u32::BITS).map(|high| Case(Violation::CopyDestination, true, copy(high))));
    let has_sums = machine.features.output_stationary;
    let output_stationary = |field, value| {
        let mode = configure_execute(&[(config_execute::WEIGHT_STATIONARY, 0), (field, value)]);
        let [operand, result] = [0, ACCUMULATOR].map(|address| tile(address, 1, 1));
        vec![mode, command(Opcode::Preload, operand, result), command(Opcode::ComputePreloaded, operand, operand)]
    };
    let shifts = above(31, u32::BITS).map(|high| output_stationary(config_execute::SHIFT, high));
    cases.extend(shifts.map(|commands| Case(Violation::ResultShift, has_sums, commands)));
    let steps = above(1, u16::BITS).map(|high| output_stationary(config_execute::C_STEP, 1 | high));
    cases.extend(steps.map(|commands| Case(Violation::ResultStep, has_sums, commands)));
    let convolutions = (Opcode::LoopConv as u8..=Opcode::LoopConvConfig6 as u8).map(numbered);
    cases.extend(convolutions.map(|commands| Case(Violation::Convolution, lacks_convolution, commands)));
    let unknown = (0..=instruction::OPCODE.max() as u8).filter(|&number| Opcode::from_number(number).is_none());
    cases.extend(unknown.map(|number| Case(Violation::UnknownCommand, true, numbered(number))));
    cases
}

fn loops(machine: &Config) -> Vec<Case> {
    use Violation::*;
    use loop_bounds::*;
    use loop_ws::*;
    let (dim, has, rows) = (machine.dim, machine.features, machine.scratchpad_rows());
    let narrow = machine.element.is_narrow();
    let run = |bounds: Fields, flags: Fields, setting| small_loop(machine, bounds, flags, setting);
    let bounded = |bounds: Fields| run(bounds, &[], None);
    let flagged = |flags: Fields| run(&[], flags, None);
    let after = |setting| run(&[], &[], Some(setting));
    let placed = |a_start, b_end| after(pair(Opcode::LoopSpadAb, a_start, b_end));
    let both_transposes = [(config_execute::TRANSPOSE_A, 1), (config_execute::TRANSPOSE_B, 1)];
    let doubling = |state| configure_load(machine, state, &[(config_load::SCALE, TWO)]);
    let doubling_stores = configure_store(&[(config_store::SCALE, TWO)]);
    let too_many = (machine.accumulator_rows() / dim + 1).min(I.max() as u32);
    vec![
        Case(Normalization, !has.normalization, flagged(&[(ACTIVATION, ACTIVATION_LAYERNORM)])),
        Case(Normalization, !has.normalization, flagged(&[(ACTIVATION, ACTIVATION_SOFTMAX)])),
        Case(NoFullWidthStore, !has.full_width_store, flagged(&[(FULL_C, 1)])),
        Case(CopyFullWidth, narrow && has.full_width_store, flagged(&[(FULL_C, 1), (SPAD_ONLY, 1)])),
        Case(PoolingMisplaced, has.pooling, after(pooling(&[]))),
        Case(TransposePair, has.transposes, after(configure_execute(&both_transposes))),
        Case(LoopBound, true, bounded(&[(I, 0)])),
        Case(LoopBound, true, bounded(&[(J, 0)])),
        Case(LoopBound, true, bounded(&[(K, 0)])),
        Case(LoopPadding, true, bounded(&[(PAD_I, dim)])),
        Case(LoopPadding, true, bounded(&[(PAD_J, 256)])),
        Case(LoopPadding, true, bounded(&[(PAD_K, dim)])),
        Case(LoopBufferId, true, flagged(&[(A_ID, 3)])),
        Case(LoopBufferId, true, flagged(&[(B_ID, 3)])),
        Case(LoopBufferId, true, flagged(&[(A_ID, 1), (SPAD_ONLY, 1)])),
        Case(LoopDoesNotFit, true, run(&[], &[(SKIP_LOAD_B, 1)], Some(pair(Opcode::LoopSpadAb, rows - dim + 1, rows)))),
        Case(LoopBufferId, true, flagged(&[(B_ID, 2), (SPAD_ONLY, 1)])),
        Case(
            Normalization,
            !has.normalization,
            after(configure_store(&[(config_store::ACTIVATION, ACTIVATION_LAYERNORM)])),
        ),
        Case(LoopDoesNotFit, true, placed(0, rows + 1)),
        Case(LoopDoesNotFit, true, placed(2 * dim, dim - 1)),
        Case(LoopDoesNotFit, true, placed(1 << 26, rows)),
        Case(LoopDoesNotFit, true, flagged(&[(SPAD_ONLY, 1), (C_ROW, rows - dim + 1)])),
        Case(
            LoopDoesNotFit,
            true,
            flagged(&[(EXPLICIT_ROW, 1), (ACCUMULATOR_ROW, machine.accumulator_rows() - dim + 1)]),
        ),
        Case(LoopDoesNotFit, true, run(&[(I, too_many), (J, 2)], &[(SKIP_LOAD_A, 1), (SKIP_COMPUTE, 1)], None)),
        Case(LoopOverlap, true, placed(0, 2 * dim - 1)),
        Case(LoopOverlap, true, placed(dim - 1, dim)),
        Case(LoopElementWidth, narrow, flagged(&[(LOW_D, 1)])),
        Case(LoopElementWidth, narrow, after(configure_load(machine, 2, &[(config_load::SHRUNK, 1)]))),
        Case(LoopElementWidth, narrow, flagged(&[(RESADD, 1)])),
        Case(NoLoadScale, !has.load_scale, after(doubling(0))),
        Case(NoLoadScale, !has.load_scale, after(doubling(1))),
        Case(
            NoLoadScale,
            !has.load_scale,
            run(&[], &[(LOW_D, 1)], Some(with(doubling(2), &[(config_load::SHRUNK, 1)]))),
        ),
        Case(if narrow { NoBiasScale } else { NoLoadScale }, narrow || !has.load_scale, after(doubling(2))),
        Case(NoStoreScale, !has.store_scale, after(doubling_stores)),
        Case(NoStoreScale, !has.store_scale, run(&[], &[(SPAD_ONLY, 1)], Some(doubling_stores))),
        Case(LoopDataflow, true, after(configure_execute(&[(config_execute::WEIGHT_STATIONARY, 0)]))),
    ]
}
