//! Every rule that the decoder enforces, each broken by the last command of a short program.

use warpmesh_commands::encode::{ACCUMULATOR, FULL_WIDTH, command, convolution, pair, tile};
use warpmesh_isa::fields::{
    config_columns, config_execute, config_load, config_normalize, config_store, copy, loop_bounds, loop_conv,
    loop_pair, loop_ws,
};
use warpmesh_isa::{Command, ConfigKind, Field, Opcode, Violation};
use warpmesh_unit::blocks::Queue;

use crate::bench::record::pack_command;
use crate::decoder::{BARE, COMPLETE, END, bounds, configure, decode_packed, start_loop};

fn cases() -> Vec<(Violation, usize, Vec<Command>)> {
    use Violation::*;
    use config_execute::{A_STEP, C_STEP, SHIFT, TRANSPOSE_A, TRANSPOSE_B, WEIGHT_STATIONARY};
    use config_store::{POOL_SIZE, POOL_STRIDE, POOLED_COLUMNS, POOLED_ROWS};
    let execute = |fields: &[(Field, u64)]| configure(ConfigKind::Execute, &[&[(A_STEP, 1)], fields].concat());
    let load = |field, value| configure(ConfigKind::Load, &[(field, value)]);
    let pool = configure(ConfigKind::Store, &[(POOL_STRIDE, 2), (POOL_SIZE, 2), (POOLED_ROWS, 1), (POOLED_COLUMNS, 1)]);
    let (block, sums, full) = (tile(0, 4, 4), tile(ACCUMULATOR, 4, 4), tile(ACCUMULATOR | FULL_WIDTH, 4, 4));
    let (mvin, mvout) = (|tile| command(Opcode::Mvin, 64u32, tile), |tile| command(Opcode::Mvout, 64u32, tile));
    let copy = |row, tile| Command::new(Opcode::MvoutSpad, &[(copy::ROW, row), (copy::STEP, 1), (copy::TILE, tile)]);
    let (preload, compute) = (command(Opcode::Preload, block, sums), command(Opcode::ComputePreloaded, block, block));
    let (one, go) = (bounds(1, 1, 1), start_loop(&[]));
    let padded = Command { rs1: loop_bounds::PAD_K.put(4) as u64, ..one };
    let both_transposed = execute(&[(WEIGHT_STATIONARY, 1), (TRANSPOSE_A, 1), (TRANSPOSE_B, 1)]);
    let storing_convolution =
        |flags| convolution([flags, &[], &[], &[], &[], &[(loop_pair::SECOND, 64)], &[]]).to_vec();
    vec![
        (UnknownCommand, COMPLETE, vec![Command { number: 26, ..one }]),
        (Normalization, BARE, vec![configure(ConfigKind::Normalize, &[])]),
        (StatisticsId, COMPLETE, vec![configure(ConfigKind::Normalize, &[(config_normalize::STAT_ID, 2)])]),
        (
            StoreActivation,
            COMPLETE,
            vec![one, pair(Opcode::LoopAddressesDc, 0, 64), Command::new(Opcode::LoopWs, &[(loop_ws::ACTIVATION, 2)])],
        ),
        (NoColumnScale, BARE, vec![Command::new(Opcode::ConfigColumns, &[])]),
        (
            ColumnScales,
            COMPLETE,
            vec![Command::new(Opcode::ConfigColumns, &[(config_columns::ENABLE, 1)]), mvout(sums)],
        ),
        (
            ClampRange,
            COMPLETE,
            vec![Command::new(Opcode::ConfigColumns, &[(config_columns::ENABLE, 1), (config_columns::LEAST, 1)])],
        ),
        (Convolution, BARE, vec![command(Opcode::LoopConv, 0u32, 0u32)]),
        (Convolution, BARE, vec![load(config_load::REPEATS, 2)]),
        (LoadRepeats, COMPLETE, vec![load(config_load::REPEATS, 2), mvin(tile(0, 4, 3))]),
        (ConvolutionSize, COMPLETE, vec![command(Opcode::LoopConv, 0u32, 0u32)]),
        (ConvolutionFlags, COMPLETE, storing_convolution(&[(loop_conv::DOWNSAMPLE, 1)])),
        (ConvolutionPooling, COMPLETE, storing_convolution(&[(loop_conv::NO_POOL, 0)])),
        (PreloadWaits, COMPLETE, [vec![preload], storing_convolution(&[])].concat()),
        (NoTransposer, BARE, vec![execute(&[(TRANSPOSE_B, 1)])]),
        (NoPooling, BARE, vec![pool]),
        (NoCounters, BARE, vec![command(Opcode::Counter, 0u32, 0u32)]),
        (NoFullWidthStore, BARE, vec![mvout(full)]),
        (NoComputeToScratchpad, BARE, vec![command(Opcode::Preload, block, block), compute]),
        (NoOutputStationary, BARE, vec![execute(&[(C_STEP, 1)]), preload, compute]),
        (NoLoadScale, BARE, vec![load(config_load::SCALE, 1), mvin(block)]),
        (NoBiasScale, COMPLETE, vec![load(config_load::SCALE, 2), mvin(sums)]),
        (NoStoreScale, BARE, vec![configure(ConfigKind::Store, &[]), mvout(sums)]),
        (LoadState, COMPLETE, vec![load(config_load::STATE, 3)]),
        (PoolWindow, COMPLETE, vec![configure(ConfigKind::Store, &[(POOL_SIZE, 2)])]),
        (MoveRows, COMPLETE, vec![mvin(tile(0, 0, 4))]),
        (MoveRows, COMPLETE, vec![mvout(tile(0, 5, 4))]),
        (MoveColumns, COMPLETE, vec![mvin(tile(0, 4, 0))]),
        (MoveColumns, COMPLETE, vec![mvin(tile(0, 4, 65))]),
        (BlockStep, COMPLETE, vec![load(config_load::BLOCK_STEP, 3), mvin(tile(0, 4, 5))]),
        (RowsPastEnd, COMPLETE, vec![mvin(tile(END - 7, 4, 5))]),
        (RowsPastEnd, COMPLETE, vec![command(Opcode::Preload, block, tile(ACCUMULATOR | 253, 4, 4)), compute]),
        (CopyDestination, COMPLETE, vec![copy(ACCUMULATOR.into(), block)]),
        (CopyFullWidth, COMPLETE, vec![copy(0, full)]),
        (PoolingMisplaced, COMPLETE, vec![pool, copy(8, block)]),
        (ComputeWithoutPreload, COMPLETE, vec![compute]),
        (OperandInAccumulator, COMPLETE, vec![command(Opcode::Preload, sums, sums), compute]),
        (TransposePair, COMPLETE, vec![both_transposed, preload, compute]),
        (ResultStep, COMPLETE, vec![execute(&[(C_STEP, 2)]), preload, compute]),
        (ResultShift, COMPLETE, vec![execute(&[(C_STEP, 1), (SHIFT, 32)]), preload, compute]),
        (NothingToContinue, COMPLETE, vec![preload, command(Opcode::ComputeAccumulated, block, block)]),
        (LoopBound, COMPLETE, vec![bounds(1, 0, 1), go]),
        (LoopPadding, COMPLETE, vec![padded, go]),
        (LoopBufferId, COMPLETE, vec![one, Command::new(Opcode::LoopWs, &[(loop_ws::A_ID, 3)])]),
        (LoopDoesNotFit, COMPLETE, vec![bounds(13, 5, 1), go]),
        (LoopDoesNotFit, COMPLETE, vec![bounds(0x8000, 0x8000, 0x8000), go]),
        (LoopOverlap, COMPLETE, vec![bounds(1, 1, 65), pair(Opcode::LoopAddressesAb, 64, 64), go]),
        (LoopElementWidth, COMPLETE, vec![one, pair(Opcode::LoopAddressesDc, 64, 0), start_loop(&[loop_ws::LOW_D])]),
        (LoopDataflow, COMPLETE, vec![execute(&[]), one, go]),
    ]
}

#[test]
fn a_refused_command_is_named_and_makes_no_job_but_a_marker() {
    for (cause, variant, commands) in cases() {
        let (last, index) = (commands[commands.len() - 1], commands.len() - 1);
        let next = command(Opcode::Mvin2, 64u32, tile(0, 1, 1));
        let packed: Vec<_> = commands.into_iter().chain([next]).map(|it| pack_command(it, false)).collect();
        let (jobs, refusals) = decode_packed(variant, &packed);
        assert_eq!(refusals, [(cause, last.number, index)]);
        let marker = (last.opcode() == Some(Opcode::LoopWs)).then_some(Queue::Loop as usize);
        let queues: Vec<_> = jobs.iter().map(|(footprint, _)| footprint["queue"]).collect();
        assert_eq!(queues, marker.into_iter().chain([Queue::Load as usize]).collect::<Vec<_>>(), "{cause:?}");
    }
}

#[test]
fn an_undefined_cisc_word_is_not_taken_for_the_command_of_its_number() {
    let (jobs, refusals) = decode_packed(COMPLETE, &[pack_command(start_loop(&[]), true)]);
    assert_eq!((jobs, refusals), (vec![], vec![(Violation::UnknownCiscWord, Opcode::LoopWs as u8, 0)]));
}

#[test]
fn every_cause_has_a_case() {
    let elsewhere = [Violation::UnknownCiscWord, Violation::BusRead, Violation::BusWrite];
    let covered: Vec<_> = cases().into_iter().map(|(cause, ..)| cause).chain(elsewhere).collect();
    assert_eq!(Violation::ALL.iter().find(|cause| !covered.contains(cause)), None);
}
