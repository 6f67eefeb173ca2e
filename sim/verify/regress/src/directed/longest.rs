//! Jobs that span a memory.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::*;
use warpmesh_isa::fields::{
    config_load, config_store, conv_1, conv_2, conv_3, conv_4, loop_bounds, loop_pair, loop_ws,
};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, OPERAND_A, OPERAND_B, RESULT};
use warpmesh_isa::{Command, Config, Field, Opcode};

use super::streams;
use crate::{Step, Stream};

/// Legal streams whose jobs span a memory along one of their axes. Only these are sure to reach the high bits of the
/// engines' counters and steps.
pub fn longest(config: &Config) -> Vec<Stream> {
    let all = [products, convolutions, far_blocks, normalizations].into_iter().flat_map(|kind| kind(config));
    streams(config, all.map(|commands| commands.into_iter().map(Step::Direct).collect()))
}

/// A LOOP_WS along each of its axes.
fn products(config: &Config) -> Vec<Vec<Command>> {
    use loop_ws::{SKIP_LOAD_A, SPAD_ONLY, TRANSPOSE_A, TRANSPOSE_B};
    let (dim, rows) = (config.dim, config.scratchpad_rows());
    let (blocks, sums) = (rows / dim, config.accumulator_rows() / dim);
    let transposed = [(TRANSPOSE_A, 1), (TRANSPOSE_B, 1)];
    // Where both operands are long they overlap, so only one of them is loaded.
    let loops = [
        ([sums.min(blocks - 1), 1, 1], &[][..]),
        ([1, sums.min(blocks - 1), 1], &[]),
        ([1, 1, blocks], &[(SKIP_LOAD_A, 1)]),
        ([2, (sums / 2).min((blocks / 2).saturating_sub(2)), 2], &[(SPAD_ONLY, 1)]),
        ([(sums / 2).min((blocks / 2).saturating_sub(2)), 2, 2], &transposed),
    ];
    let fits = |([i, j, _], _): &([u32; 3], _)| i * j > 0;
    loops.into_iter().filter(fits).map(|(blocks, flags)| product_loop(config, blocks, flags, 0)).collect()
}

/// Loops that only normalise, and fill the accumulator. A product before each makes its upper half the next.
fn normalizations(config: &Config) -> Vec<Vec<Command>> {
    use loop_ws::{ACTIVATION, SKIP_COMPUTE, SKIP_LOAD_A, SKIP_LOAD_B};
    let sums = config.accumulator_rows() / config.dim;
    let flags = [(SKIP_LOAD_A, 1), (SKIP_LOAD_B, 1), (SKIP_COMPUTE, 1), (ACTIVATION, ACTIVATION_LAYERNORM)];
    let commands = |i: u32| {
        let normalizing = product_loop(config, [i, sums / i, 1], &flags, ACTIVATION_LAYERNORM);
        [product_loop(config, [1; 3], &[], 0), normalizing].concat()
    };
    [1, 2].into_iter().filter(|_| config.features.normalization).map(commands).collect()
}

/// A LOOP_WS of this many blocks, with all that it needs set. Its stores apply `activation`.
fn product_loop(config: &Config, [i, j, k]: [u32; 3], flags: &[(Field, u32)], activation: u32) -> Vec<Command> {
    use loop_bounds::{I, J, K};
    let (dim, stride) = (config.dim, config.row_bytes());
    let bounds = [(I, i), (J, j), (K, k)].map(|(axis, blocks)| (axis, blocks.min(axis.max() as u32)));
    let mut commands = Vec::from([0, 1, 2].map(|it| configure_load(config, it, &[(config_load::STRIDE, stride)])));
    commands.push(configure_store(&[(config_store::STRIDE, stride), (config_store::ACTIVATION, activation)]));
    commands.extend([
        fields(Opcode::LoopBounds, &bounds),
        pair(Opcode::LoopAddressesAb, OPERAND_A, OPERAND_B),
        pair(Opcode::LoopAddressesDc, OPERAND_A, RESULT),
        pair(Opcode::LoopStridesAb, dim, dim),
        pair(Opcode::LoopStridesDc, dim, dim),
        pair(Opcode::LoopSpadAb, 0, config.scratchpad_rows()),
        fields(Opcode::LoopWs, flags),
    ]);
    commands
}

/// A LOOP_CONV_WS with every stage, along each of its axes.
fn convolutions(config: &Config) -> Vec<Vec<Command>> {
    let (dim, rows) = (config.dim, config.scratchpad_rows() / 2);
    let pixels = (config.accumulator_rows() / 2).min(rows - 1);
    // The number of a CONFIG, its field, and the most that fits.
    let axes = [
        (2, conv_2::BATCHES, pixels),
        (4, conv_4::OROWS, pixels),
        (4, conv_4::OCOLS, pixels),
        (2, conv_2::POCHS, pixels * dim),
        (3, conv_3::KROWS, rows / 2),
        (3, conv_3::KCOLS, rows / 2),
        (3, conv_3::KCHS, rows / (dim + 1) * dim),
    ];
    let commands = |(number, side, most): (usize, Field, u32)| {
        let ones = |fields: &[Field]| Vec::from_iter(fields.iter().map(|&it| (it, 1)));
        let mut changes = [
            Vec::new(),
            ones(&[conv_1::IN_ROW_DIM, conv_1::IN_CHANNELS, conv_1::OUT_ROW_DIM, conv_1::OUT_COL_DIM]),
            ones(&[conv_2::KERNEL_DIM]),
            ones(&[conv_3::IN_COL_DIM]),
            ones(&[conv_4::IN_STRIDE, conv_4::WEIGHT_STRIDE, conv_4::OUT_STRIDE]),
            vec![(loop_pair::FIRST, OPERAND_B), (loop_pair::SECOND, RESULT)],
            vec![(loop_pair::FIRST, OPERAND_A), (loop_pair::SECOND, OPERAND_A)],
        ];
        changes[number].push((side, most.min(side.max() as u32)));
        convolution(changes.each_ref().map(Vec::as_slice)).into()
    };
    axes.into_iter().filter(|it| config.features.convolution && it.2 > 0).map(commands).collect()
}

/// For each memory, MVINs of two blocks that are each power of two apart, through each load state.
fn far_blocks(config: &Config) -> Vec<Vec<Command>> {
    use config_load::BLOCK_STEP;
    let commands = |(memory, first): (Memory, u32)| {
        let steps = (0..memory.rows(config).ilog2().min(BLOCK_STEP.width as u32)).map(|bit| 1 << bit);
        let load = |step, state| {
            let setting = configure_load(config, state, &[(BLOCK_STEP, step)]);
            [setting, command(mvin(state), OPERAND_A, tile(first, 1, config.dim + 1))]
        };
        steps.flat_map(|step| [0, 1, 2].map(|state| load(step, state))).flatten().collect()
    };
    let memories = [(Memory::Scratchpad, 0), (Memory::Accumulator, ACCUMULATOR)];
    memories.into_iter().filter(|_| config.max_move_columns() > config.dim).map(commands).collect()
}
