//! Ways to break each rule of normalisation and of column scales.

use warpmesh_commands::encode::*;
use warpmesh_isa::fields::config_columns::{ENABLE, FIRST_BLOCK, LEAST, MOST};
use warpmesh_isa::fields::config_normalize::{ACTIVATION_HIGH, STAT_ID};
use warpmesh_isa::fields::{config, config_store, copy, local, loop_pair, loop_ws};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, RESULT};
use warpmesh_isa::{Command, Config, ConfigKind, Field, Opcode, Violation};

use super::{Case, Fields, pooling, small_loop};

pub(super) fn cases(machine: &Config) -> Vec<Case> {
    let has = machine.features;
    let lacking = [Opcode::ConfigColumns, Opcode::SetColumnScales].map(|it| vec![fields(it, &[])]);
    let lacking = lacking.map(|commands| Case(Violation::NoColumnScale, !has.column_scale, commands));
    let parts = [(has.normalization, normalization(machine)), (has.column_scale, columns(machine))];
    parts.into_iter().filter(|it| it.0).flat_map(|it| it.1).chain(lacking).collect()
}

fn normalize(changes: Fields) -> Command {
    with(fields(Opcode::Config, &[(config::KIND, ConfigKind::Normalize as u32)]), changes)
}

/// The settings that make an activation the store's, on top of the CONFIG `store`.
fn activating(store: Command, activation: u32) -> Vec<Command> {
    let low = config_store::ACTIVATION;
    vec![with(store, &[(low, activation)]), normalize(&[(ACTIVATION_HIGH, activation >> low.width)])]
}

fn sums(step: u32, columns: u32) -> u64 {
    tile(ACCUMULATOR | local::NORMALIZE.put(step.into()) as u32, 1, columns)
}

fn store(from: u64) -> Vec<Command> {
    vec![command(Opcode::Mvout, RESULT, from)]
}

fn copy(from: u64) -> Vec<Command> {
    vec![with(command(Opcode::MvoutSpad, 0u32, from), &[(copy::STEP, 1)])]
}

fn each_bit(field: Field) -> impl Iterator<Item = u32> {
    (0..field.width).map(|bit| 1 << bit)
}

fn normalization(machine: &Config) -> Vec<Case> {
    use loop_ws::{ACTIVATION, FULL_C, RESADD, SKIP_LOAD_A, SKIP_LOAD_B, SPAD_ONLY};
    let (plain, can_pool) = (configure_store(&[]), machine.features.pooling);
    let ids =
        each_bit(STAT_ID).skip(1).map(|id| Case(Violation::StatisticsId, true, vec![normalize(&[(STAT_ID, id)])]));
    let mut cases = Vec::from_iter(ids);
    let mut refused =
        |exists, parts: [Vec<Command>; 2]| cases.push(Case(Violation::StoreActivation, exists, parts.concat()));
    (ACTIVATION_SOFTMAX + 1..8).for_each(|it| refused(true, [activating(plain, it), store(sums(0, 1))]));
    for step in each_bit(local::NORMALIZE) {
        refused(true, [Vec::new(), copy(sums(step, 1))]);
        refused(can_pool, [vec![pooling(&[])], store(sums(step, 1))]);
    }
    for activation in [ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX] {
        let looping = |flags: Fields| small_loop(machine, &[], &[flags, &[(ACTIVATION, activation)]].concat(), None);
        refused(true, [activating(plain, activation), copy(sums(0, 1))]);
        refused(can_pool, [activating(pooling(&[]), activation), store(sums(0, 1))]);
        refused(true, [activating(plain, activation), small_loop(machine, &[], &[(SPAD_ONLY, 1)], None)]);
        for flags in [&[(FULL_C, 1)][..], &[(SPAD_ONLY, 1)], &[(RESADD, 1), (SKIP_LOAD_A, 1), (SKIP_LOAD_B, 1)]] {
            refused(true, [activating(plain, activation), looping(flags)]);
        }
        (0..activation).for_each(|other| refused(true, [activating(plain, other), looping(&[])]));
    }
    cases
}

fn columns(machine: &Config) -> Vec<Case> {
    use Violation::*;
    let (dim, most) = (machine.dim, machine.column_scales());
    let set = |address, count| command(Opcode::SetColumnScales, 0u32, tile(address, 1, count));
    let enable = |changes: Fields| with(fields(Opcode::ConfigColumns, &[(ENABLE, 1)]), changes);
    let using =
        |count, first, commands| [vec![set(ACCUMULATOR, count), enable(&[(FIRST_BLOCK, first)])], commands].concat();
    let convolving = convolution([&[], &[], &[], &[], &[], &[(loop_pair::SECOND, RESULT)], &[]]).to_vec();
    let normalizing = [activating(configure_store(&[]), ACTIVATION_LAYERNORM), store(sums(0, 1))].concat();
    let mut cases = vec![
        Case(ClampRange, true, vec![enable(&[(LEAST, 1)])]),
        Case(ClampRange, true, vec![enable(&[(MOST, -1i32 as u32)])]),
        Case(ColumnScales, true, vec![set(0, 1)]),
        Case(ColumnScales, true, vec![set(ACCUMULATOR, 0)]),
        Case(ColumnScales, true, vec![set(ACCUMULATOR, most + 1)]),
        Case(RowsPastEnd, most > dim, vec![set(ACCUMULATOR | (machine.accumulator_rows() - 1), dim + 1)]),
        Case(ColumnScales, true, using(1, 0, store(sums(0, 2)))),
        Case(ColumnScales, true, using(1, 0, copy(sums(0, 2)))),
        Case(ColumnScales, true, using(dim - 1, 0, small_loop(machine, &[], &[], None))),
        Case(ColumnScales, machine.features.convolution, using(dim, 1, convolving)),
        Case(ColumnScales, machine.features.normalization, using(1, 0, normalizing)),
    ];
    cases.extend(each_bit(FIRST_BLOCK).map(|first| Case(ColumnScales, true, using(dim, first, store(sums(0, 1))))));
    cases
}
