//! The longest jobs that a machine allows. They cost too much to be drawn at random, and only they reach the high bits
//! of the engines' counters.

use warpmesh_isa::fields::{config_load, config_store, loop_bounds, loop_ws};
use warpmesh_isa::map::{OPERAND_A, OPERAND_B, RESULT};
use warpmesh_isa::{Config, Opcode};

use crate::encode::*;
use crate::{Data, Palette, Step, Stream};

/// Legal streams, each with one loop that fills a memory along one of its axes.
pub fn longest(config: &Config) -> Vec<Stream> {
    use loop_bounds::{I, J, K};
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
    let stream = |(([i, j, k], flags), seed): (([u32; 3], _), u64)| {
        let stride = config.row_bytes();
        let mut commands = Vec::from([0, 1, 2].map(|it| configure_load(config, it, &[(config_load::STRIDE, stride)])));
        commands.extend([
            configure_store(&[(config_store::STRIDE, stride)]),
            fields(
                Opcode::LoopBounds,
                &[(I, i), (J, j), (K, k)].map(|(axis, blocks)| (axis, blocks.min(axis.max() as u32))),
            ),
            pair(Opcode::LoopAddressesAb, OPERAND_A, OPERAND_B),
            pair(Opcode::LoopAddressesDc, OPERAND_A, RESULT),
            pair(Opcode::LoopStridesAb, dim, dim),
            pair(Opcode::LoopStridesDc, dim, dim),
            pair(Opcode::LoopSpadAb, 0, rows),
            fields(Opcode::LoopWs, flags),
        ]);
        let data = Data { seed, grain: 4, specials: 0, palette: Some(Palette::Moderate) };
        Stream { config: config.clone(), data, steps: commands.into_iter().map(Step::Direct).collect() }
    };
    // These seeds meet a memory that never stalls.
    loops.into_iter().filter(fits).zip((0..).step_by(crate::bench::ORDERLY_EVERY as usize)).map(stream).collect()
}
