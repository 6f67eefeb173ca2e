//! Ways to break each rule of the convolution loop and of load `repeats`.

use warpmesh_commands::encode::*;
use warpmesh_isa::fields::conv_1::STRIDE;
use warpmesh_isa::fields::conv_2::*;
use warpmesh_isa::fields::conv_3::*;
use warpmesh_isa::fields::conv_4::*;
use warpmesh_isa::fields::loop_conv::*;
use warpmesh_isa::fields::{config_execute, config_load, config_store, loop_pair};
use warpmesh_isa::map::{ACTIVATION_IGELU, ACTIVATION_LAYERNORM, OPERAND_A, RESULT};
use warpmesh_isa::{Command, Config, Field, Opcode, Violation};

use super::{Case, TWO, pooling, small_loop};

/// A field of the loop, as command 0, or of one of its CONFIGs, and a value for it.
type Change = (usize, Field, u32);

/// A loop of one pixel that stores.
fn changed(changes: &[Change]) -> Vec<Command> {
    let all = [&[(5, loop_pair::SECOND, RESULT)], changes].concat();
    let of = |number| Vec::from_iter(all.iter().filter(|it| it.0 == number).map(|it| (it.1, it.2)));
    convolution(std::array::from_fn::<_, 7, _>(of).each_ref().map(Vec::as_slice)).into()
}

fn after(setting: Command) -> Vec<Command> {
    [vec![setting], changed(&[])].concat()
}

/// Each single bit of a field from `lowest` up.
fn bits_from(lowest: u32, field: Field) -> impl Iterator<Item = u32> {
    (lowest..field.width as u32).map(|bit| 1 << bit)
}

pub(super) fn cases(machine: &Config) -> Vec<Case> {
    let all = [flags, sizes, stores, repeats].into_iter().flat_map(|cases| cases(machine));
    all.filter(|_| machine.features.convolution).collect()
}

fn flags(machine: &Config) -> Vec<Case> {
    use Violation::*;
    let on = |flag| (0, flag, 1);
    let depthwise = [INPUT_3120, WEIGHTS_0132, WEIGHTS_1203, OUTPUT_1203].map(on).into_iter();
    let depthwise = depthwise.chain([(2, POCHS, 2), (3, KCHS, 2)]).map(|it| vec![on(DEPTHWISE), it]);
    let pads = [LPAD, RPAD, UPAD, DPAD].map(|pad| (3, pad, 1)).into_iter();
    let downsampled = pads.chain([(1, STRIDE, 1), (1, STRIDE, 3), (3, KROWS, 2), (3, KCOLS, 2), on(INPUT_3120)]);
    let downsampled = downsampled.map(|it| vec![on(DOWNSAMPLE), (1, STRIDE, 2), it]);
    let others = [
        vec![on(WEIGHTS_0132), on(WEIGHTS_1203)],
        vec![on(WEIGHTS_0132), on(INPUT_3120)],
        vec![on(INPUT_DILATED), (1, STRIDE, 2)],
    ];
    let clashes = depthwise.chain(downsampled).chain(others).map(|it| Case(ConvolutionFlags, true, changed(&it)));
    let rest = [
        Case(NoTransposer, !machine.features.transposes, changed(&[on(INPUT_3120)])),
        Case(NoTransposer, !machine.features.transposes, changed(&[on(WEIGHTS_0132)])),
        Case(LoopBufferId, true, changed(&[(0, A_ID, 3)])),
        Case(LoopBufferId, true, changed(&[(0, B_ID, 3)])),
        Case(LoopDataflow, true, after(configure_execute(&[(config_execute::WEIGHT_STATIONARY, 0)]))),
        Case(PreloadWaits, true, after(fields(Opcode::Preload, &[]))),
    ];
    clashes.chain(rest).collect()
}

fn sizes(machine: &Config) -> Vec<Case> {
    let (dim, rows, sums) = (machine.dim, machine.scratchpad_rows() / 2, machine.accumulator_rows() / 2);
    let sides = [(2, BATCHES), (4, OROWS), (4, OCOLS), (2, POCHS), (3, KROWS), (3, KCOLS), (3, KCHS)];
    let zeros = sides.into_iter().chain([(1, STRIDE), (4, KERNEL_DILATION)]);
    let mut cases =
        Vec::from_iter(zeros.map(|(at, it)| Case(Violation::ConvolutionSize, true, changed(&[(at, it, 0)]))));
    let mut too_large = |changes: &[Change]| {
        let fits_fields = changes.iter().all(|it| u64::from(it.2) <= it.1.max());
        cases.push(Case(Violation::LoopDoesNotFit, fits_fields, changed(changes)));
    };
    // By one row, then by each high bit, and then with sizes whose low 32 bits are 0.
    too_large(&[(4, OCOLS, sums + 1)]);
    too_large(&[(2, POCHS, sums * dim + 1)]);
    too_large(&[(3, KCOLS, rows / 2), (4, OCOLS, 2)]);
    for (at, side) in sides {
        let most = if side == POCHS && at == 2 { rows * dim } else { rows };
        bits_from(most.ilog2(), side).for_each(|high| too_large(&[(at, side, 1 | high)]));
    }
    too_large(&sides.map(|(at, side)| (at, side, 1 << 15)));
    too_large(&[(4, OROWS, 1 << 13), (1, STRIDE, 1 << 7), (4, OCOLS, 1)]);
    too_large(&[(3, KROWS, (1 << 11) + 1), (4, KERNEL_DILATION, 1 << 9)]);
    too_large(&[(3, KCOLS, (1 << 11) + 1), (4, KERNEL_DILATION, 1 << 9)]);
    // Just one of the products that make up the sizes reaches 2^20, which the hardware's 20 bits would take for 0.
    let (strided, blocks) = ((1, STRIDE, 1 << 7), |count: u32| count * dim);
    too_large(&[strided, (4, OROWS, 8), (4, OCOLS, 8)]);
    too_large(&[strided, (2, BATCHES, 64)]);
    too_large(&[strided, (3, KCHS, blocks(64))]);
    too_large(&[(3, KCHS, 1 << 10), (2, POCHS, blocks(1 << 10))]);
    too_large(&[(4, OCOLS, 1 << 10), (2, POCHS, blocks(1 << 10))]);
    if machine.features.transposes {
        let outputs = [(0, WEIGHTS_0132, 1), (2, POCHS, 1 << 10)];
        too_large(&[&outputs[..], &[(3, KCOLS, 1 << 10)]].concat());
        too_large(&[&outputs[..], &[(3, KCOLS, 32), (3, KROWS, 32)]].concat());
    }
    cases
}

fn stores(machine: &Config) -> Vec<Case> {
    use Violation::*;
    let has = machine.features;
    let least = [(2, POOL_SIZE), (2, POOL_STRIDE), (2, POROWS), (2, POCOLS)];
    let pooled =
        |change: Change| changed(&[&[(0, NO_POOL, 0)], &least.map(|(at, it)| (at, it, 1))[..], &[change]].concat());
    let normalizes = if has.normalization { StoreActivation } else { Normalization };
    let mut cases = vec![
        Case(NoPooling, !has.pooling, pooled((0, ACTIVATION, 0))),
        Case(ConvolutionPooling, has.pooling, pooled((0, OUTPUT_1203, 1))),
        Case(normalizes, has.pooling, pooled((0, ACTIVATION, ACTIVATION_LAYERNORM))),
        Case(normalizes, true, after(configure_store(&[(config_store::ACTIVATION, ACTIVATION_LAYERNORM)]))),
        Case(Normalization, has.pooling && !has.normalization, pooled((0, ACTIVATION, ACTIVATION_IGELU))),
        Case(
            Normalization,
            !has.normalization,
            after(configure_store(&[(config_store::ACTIVATION, ACTIVATION_IGELU)])),
        ),
        Case(PoolingMisplaced, has.pooling, after(pooling(&[]))),
        Case(NoStoreScale, !has.store_scale, after(configure_store(&[(config_store::SCALE, TWO)]))),
    ];
    let mut refused = |change| cases.push(Case(ConvolutionPooling, has.pooling, pooled(change)));
    least.into_iter().for_each(|(at, field)| refused((at, field, 0)));
    let narrow = [(2, POOL_SIZE), (2, POOL_STRIDE), (4, PUPAD), (3, PLPAD)].map(|it| (it, config_store::POOL_SIZE));
    let wide = [(2, POOL_OUT_COL_DIM), (2, POROWS), (2, POCOLS)].map(|it| (it, config_store::IMAGE_ROWS));
    for ((at, field), limit) in narrow.into_iter().chain(wide) {
        bits_from(limit.width as u32, field).for_each(|high| refused((at, field, 1 | high)));
    }
    let long = config_store::IMAGE_ROWS.max() as u32 + 1;
    if long < machine.scratchpad_rows().min(machine.accumulator_rows()) / 2 {
        [OROWS, OCOLS].into_iter().for_each(|side| refused((4, side, long)));
    }
    cases
}

fn repeats(machine: &Config) -> Vec<Case> {
    let repeating = |state, repeats| configure_load(machine, state, &[(config_load::REPEATS, repeats)]);
    let load =
        |repeats, to, columns| vec![repeating(0, repeats), command(Opcode::Mvin, OPERAND_A, tile(to, 1, columns))];
    let moves = [load(2, ACCUMULATOR, 1), load(2, 0, machine.dim / 2 + 1), load(machine.dim + 1, 0, 1)].into_iter();
    let high = bits_from(machine.dim.ilog2() + 1, config_load::REPEATS).map(|high| load(high, 0, 1));
    let loops = (0..3).map(|state| small_loop(machine, &[], &[], Some(repeating(state, 2))));
    moves.chain(high).chain(loops).map(|commands| Case(Violation::LoadRepeats, true, commands)).collect()
}
