//! Streams for what is too costly or too particular to be drawn at random.

mod faults;

use warpmesh_commands::encode::*;
use warpmesh_isa::fields::{config_load, config_store, loop_bounds, loop_ws};
use warpmesh_isa::map::{OPERAND_A, OPERAND_B, RESULT};
use warpmesh_isa::{Command, Config, ConfigKind, Opcode};

use self::faults::illegal_loops;
pub use self::faults::provoke;
use crate::bench::ORDERLY_EVERY;
use crate::{Data, Palette, Step, Stream};

/// For each way in which a loop can break a rule, a stream that tries it with every choice of stages. A rule binds only
/// the stages that run, so some of these loops are refused and some are not.
pub fn partial_loops(config: &Config) -> Vec<Stream> {
    use loop_ws::*;
    let flags = [SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D, SKIP_COMPUTE, SKIP_STORE, RESADD];
    let with_each_choice = |commands: Vec<Command>| {
        let (&last, setting) = commands.split_last().expect("a loop");
        // Otherwise `resadd` would break a second rule.
        let shrunk = |&command: &Command| {
            let is_for_a_or_b = is_kind(command, ConfigKind::Load) && command.get(config_load::STATE) < 2;
            if is_for_a_or_b { with(command, &[(config_load::SHRUNK, (!last.flag(RESADD)).into())]) } else { command }
        };
        // Loops take the two slots in turn, so both are set.
        let mut steps: Vec<_> = commands.iter().chain(setting).map(shrunk).map(Step::Direct).collect();
        for choice in 0..1 << flags.len() {
            let values: Vec<_> = (0..).zip(flags).map(|(place, flag)| (flag, choice >> place & 1)).collect();
            steps.extend([Step::Fence, Step::Direct(with(last, &values))]);
        }
        steps
    };
    streams(config, illegal_loops(config).map(with_each_choice))
}

/// Legal streams, each with one loop that fills a memory along one of its axes. Only these reach the high bits of the
/// engines' counters.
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
    let steps = |([i, j, k], flags): ([u32; 3], _)| {
        let stride = config.row_bytes();
        let bounds = [(I, i), (J, j), (K, k)].map(|(axis, blocks)| (axis, blocks.min(axis.max() as u32)));
        let mut commands = Vec::from([0, 1, 2].map(|it| configure_load(config, it, &[(config_load::STRIDE, stride)])));
        commands.extend([
            configure_store(&[(config_store::STRIDE, stride)]),
            fields(Opcode::LoopBounds, &bounds),
            pair(Opcode::LoopAddressesAb, OPERAND_A, OPERAND_B),
            pair(Opcode::LoopAddressesDc, OPERAND_A, RESULT),
            pair(Opcode::LoopStridesAb, dim, dim),
            pair(Opcode::LoopStridesDc, dim, dim),
            pair(Opcode::LoopSpadAb, 0, rows),
            fields(Opcode::LoopWs, flags),
        ]);
        commands.into_iter().map(Step::Direct).collect()
    };
    streams(config, loops.into_iter().filter(fits).map(steps))
}

/// Their seeds meet a memory that never stalls.
fn streams(config: &Config, steps: impl Iterator<Item = Vec<Step>>) -> Vec<Stream> {
    let data = |seed| Data { seed: seed * ORDERLY_EVERY, grain: 4, specials: 0, palette: Palette::Moderate };
    steps.zip(0..).map(|(steps, seed)| Stream { config: config.clone(), data: data(seed), steps }).collect()
}
