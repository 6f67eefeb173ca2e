//! The jobs that the decoder makes of commands, worked out by hand for a 4 × 4 int8 array.

mod refusals;

use std::sync::LazyLock;

use warpmesh_commands::encode::{ACCUMULATOR, FULL_WIDTH, ONE, command, pair, tile};
use warpmesh_isa::fields::{config, config_execute, config_load, config_store, copy, local, loop_bounds, loop_ws};
use warpmesh_isa::map::GARBAGE_ADDRESS;
use warpmesh_isa::{Command, ConfigKind, Element, Features, Field, Opcode, Violation};
use warpmesh_unit::blocks::{Footprint, Product, Queue, Transfer, decoder};

use crate::bench::record::{Record, pack_command, record};
use crate::bench::{Variants, small};

static DECODERS: LazyLock<Variants> = LazyLock::new(|| {
    let with = |all: bool| Features {
        output_stationary: all,
        transposes: all,
        compute_to_scratchpad: all,
        load_scale: all,
        store_scale: all,
        full_width_store: all,
        pooling: all,
        counters: all,
        convolution: all,
        normalization: all,
        column_scale: all,
    };
    let configs = [true, false].map(|all| small(Element::Int8, 4, |it| it.features = with(all)));
    Variants::build("decoders", &configs, decoder)
});

/// The variants: with every feature, and with none.
pub const COMPLETE: usize = 0;
pub const BARE: usize = 1;
/// Rows in the scratchpad, where a footprint's accumulator rows start. The accumulator has 256.
pub const END: u32 = 1024;
const ADDING: u32 = ACCUMULATOR | local::ACCUMULATE.put(1) as u32;

/// A footprint, and the transfer or product beside it.
pub type Decoded = (Record, Record);
/// The cause, the command's number and its index.
pub type Refusal = (Violation, u8, usize);

/// Decodes packed commands, with and without stalls, which must make no difference.
pub fn decode_packed(variant: usize, commands: &[Vec<u8>]) -> (Vec<Decoded>, Vec<Refusal>) {
    let [steady, stalling] = [0, 1 + commands.len() as u64].map(|seed| {
        let (mut b, mut sent, mut jobs, mut refusals) = (DECODERS.start(variant, seed), 0, Vec::new(), Vec::new());
        while sent < commands.len() || b.is_high("jobs_valid") {
            b.offer_word("commands", commands.get(sent));
            b.accept("jobs", &["data"]);
            sent += usize::from(b.settle().moves("commands"));
            if b.moves("jobs") {
                let footprint = Record::unpack::<Footprint>(b.bytes("jobs_data"));
                let is_product = footprint["queue"] == Queue::Execute as usize;
                let product = is_product.then(|| Record::unpack::<Product>(b.bytes("product")));
                jobs.push((footprint, product.unwrap_or_else(|| Record::unpack::<Transfer>(b.bytes("transfer")))));
            }
            if b.is_high("refusal_cause") {
                let cause = Violation::from_code(b.get("refusal_cause") as u8).unwrap();
                refusals.push((cause, b.get("refusal_number") as u8, b.get("refusal_index")));
            }
            b.tick();
        }
        (jobs, refusals)
    });
    assert_eq!(steady, stalling);
    steady
}

fn jobs(commands: &[Command]) -> Vec<Decoded> {
    let (jobs, refusals) =
        decode_packed(COMPLETE, &commands.iter().map(|it| pack_command(*it, false)).collect::<Vec<_>>());
    assert_eq!(refusals, []);
    jobs
}

pub fn configure(kind: ConfigKind, fields: &[(Field, u64)]) -> Command {
    Command::new(Opcode::Config, &[&[(config::KIND, kind as u64)], fields].concat())
}

pub fn bounds(i: u64, j: u64, k: u64) -> Command {
    Command::new(Opcode::LoopBounds, &[(loop_bounds::I, i), (loop_bounds::J, j), (loop_bounds::K, k)])
}

/// A LOOP_WS with these flags set.
pub fn start_loop(flags: &[Field]) -> Command {
    Command::new(Opcode::LoopWs, &flags.iter().map(|flag| (*flag, 1)).collect::<Vec<_>>())
}

fn load(first: u32, end: u32) -> Record {
    record! { queue: Queue::Load, write_first: first, write_end: end }
}

fn store(first: u32, end: u32) -> Record {
    record! { queue: Queue::Store, a_first: first, a_end: end }
}

#[test]
fn a_load_takes_the_settings_of_its_own_state() {
    use config_load::{BLOCK_STEP, SCALE, SHRUNK, STATE, STRIDE};
    let one_strip = record! { strips: 1, last_strip_rows: 3, block_step: 4, scale: ONE };
    let jobs = jobs(&[
        configure(ConfigKind::Load, &[(STATE, 1), (STRIDE, 96), (SCALE, 7), (BLOCK_STEP, 20), (SHRUNK, 1)]),
        command(Opcode::Mvin, 0x1000u32, tile(10, 3, 2)),
        command(Opcode::Mvin2, 0x2000u32, tile(ADDING | 8, 3, 9)),
        command(Opcode::Mvin3, 0u32, tile(ACCUMULATOR | 253, 3, 4)),
    ]);
    let sums = record! { accumulator: true, ..one_strip };
    let state_1 = record! { row_stride: 96, scale: 7, block_step: 20, ..sums };
    let expected = [
        (load(10, 13), record! { address: 0x1000, row: 10, columns: 2, ..one_strip }),
        (load(END + 8, END + 51), record! { address: 0x2000, row: 8, columns: 9, accumulate: true, ..state_1 }),
        (load(END + 253, END + 256), record! { local_only: true, row: 253, columns: 4, wide: true, ..sums }),
    ];
    assert_eq!(jobs, expected);
}

#[test]
fn a_store_reads_its_rows_and_a_copy_also_writes() {
    use config_store::{ACTIVATION, SCALE, STRIDE};
    let jobs = jobs(&[
        configure(ConfigKind::Store, &[(STRIDE, 64), (SCALE, 9)]),
        configure(ConfigKind::Store, &[(STRIDE, 48), (SCALE, SCALE.max()), (ACTIVATION, 1)]),
        command(Opcode::Mvout, 0x3000u32, tile(20, 2, 6)),
        command(Opcode::Mvout, 0x4000u32, tile(ACCUMULATOR | FULL_WIDTH | 4, 2, 3)),
        Command::new(
            Opcode::MvoutSpad,
            &[(copy::ROW, 100), (copy::STEP, 5), (copy::TILE, tile(ACCUMULATOR | 4, 2, 3))],
        ),
    ]);
    let rows = record! { strips: 1, last_strip_rows: 2, block_step: 4, row_stride: 48, scale: 9, relu: true };
    let (sums, read) = (record! { accumulator: true, row: 4, columns: 3, ..rows }, store(END + 4, END + 6));
    let copy = record! { address: 100, row_stride: 5, local_only: true, ..sums };
    let expected = [
        (store(20, 26), record! { address: 0x3000, row: 20, columns: 6, ..rows }),
        (read.clone(), record! { address: 0x4000, wide: true, relu: false, ..sums }),
        (record! { write_first: 100, write_end: 106, ..read }, copy),
    ];
    assert_eq!(jobs, expected);
}

#[test]
fn a_preload_and_its_compute_are_one_product() {
    use config_execute::{A_STEP, C_STEP, SHIFT, TRANSPOSE_A, WEIGHT_STATIONARY};
    let (a, b, c, d) = (tile(10, 3, 2), tile(20, 2, 4), tile(ADDING | 30, 3, 4), tile(40, 1, 4));
    let jobs = jobs(&[
        configure(ConfigKind::Execute, &[(WEIGHT_STATIONARY, 1), (A_STEP, 5), (C_STEP, 2), (TRANSPOSE_A, 1)]),
        command(Opcode::Preload, b, c),
        command(Opcode::ComputePreloaded, a, d),
        command(Opcode::Preload, b, tile(50, 3, 4)),
        command(Opcode::ComputeAccumulated, a, tile(GARBAGE_ADDRESS, 4, 4)),
        // The output-stationary dataflow names B and D the other way round.
        configure(ConfigKind::Execute, &[(A_STEP, 1), (C_STEP, 1), (SHIFT, 3)]),
        command(Opcode::Preload, d, c),
        command(Opcode::ComputePreloaded, a, b),
    ]);
    let reads_a = record! { queue: Queue::Execute, a_first: 10, a_end: 16 };
    let reads_all = record! { b_first: 20, b_end: 22, d_first: 40, d_end: 41, write_first: END + 30, ..reads_a };
    let of_a = record! {
        i: 1, j: 1, k: 1, a_row: 10, a_rows: 3, a_columns: 2, a_step: 5, transpose_a: true, c_rows: 3, c_columns: 4,
        c_step: 2,
    };
    let of_all = record! {
        b_row: 20, b_rows: 2, b_columns: 4, loads_weights: true, d_row: 40, d_rows: 1, d_columns: 4, c_row: 30,
        accumulate: true, ..of_a
    };
    let stationary = record! { output_stationary: true, shift: 3, a_step: 1, c_step: 1, transpose_a: false, ..of_all };
    let expected = [
        (record! { write_end: END + 35, ..reads_all }, of_all),
        (record! { write_first: 50, write_end: 55, ..reads_a }, record! { c_row: 50, to_scratchpad: true, ..of_a }),
        (record! { a_end: 13, write_end: END + 33, ..reads_all }, stationary),
    ];
    assert_eq!(jobs, expected);
}

#[test]
fn a_loop_gives_a_job_for_each_stage_and_then_its_marker() {
    use loop_bounds::{I, J, K, PAD_I, PAD_J, PAD_K};
    let stride =
        |state, bytes| configure(ConfigKind::Load, &[(config_load::STATE, state), (config_load::STRIDE, bytes)]);
    let jobs = jobs(&[
        stride(0, 50),
        stride(1, 60),
        configure(ConfigKind::Load, &[(config_load::STATE, 2), (config_load::STRIDE, 280), (config_load::SCALE, 1)]),
        configure(ConfigKind::Store, &[(config_store::STRIDE, 80)]),
        Command::new(Opcode::LoopBounds, &[(I, 2), (J, 3), (K, 5), (PAD_I, 1), (PAD_J, 2), (PAD_K, 3)]),
        pair(Opcode::LoopAddressesAb, 0xA000, 0xB000),
        pair(Opcode::LoopAddressesDc, 0xD000, 0xC000),
        pair(Opcode::LoopStridesAb, 50, 60),
        pair(Opcode::LoopStridesDc, 70, 80),
        start_loop(&[loop_ws::ACCUMULATE]),
    ]);
    let matrix = |address: u64, stride: u64, strips: u64, last_strip_rows: u64, columns: u64| {
        record! {
            address: address, row_stride: stride, strip_stride: 4 * stride, strips: strips, strip_rows: 4,
            last_strip_rows: last_strip_rows, columns: columns, block_step: 4,
        }
    };
    let footprint = record! {
        queue: Queue::Execute, a_end: 40, b_first: 452, b_end: 512, write_first: END, write_end: END + 24,
    };
    let product = record! {
        i: 2, j: 3, k: 5, a_rows: 3, a_columns: 1, b_row: 452, b_rows: 1, b_columns: 2, c_rows: 3, c_columns: 2,
        a_step: 1, c_step: 1, loads_weights: true, accumulate: true,
    };
    let expected = [
        (load(0, 40), matrix(0xA000, 50, 2, 3, 17)),
        (load(452, 512), record! { row: 452, ..matrix(0xB000, 60, 5, 1, 10) }),
        (load(END, END + 24), record! { accumulator: true, wide: true, scale: 1, ..matrix(0xD000, 280, 2, 3, 10) }),
        (footprint, product),
        (store(END, END + 24), record! { accumulator: true, ..matrix(0xC000, 80, 2, 3, 10) }),
        (record! { queue: Queue::Loop }, Record::default()),
    ];
    assert_eq!(jobs, expected);
}

/// Some fields of each job of a queue.
fn fields<const N: usize>(commands: &[Command], queue: Queue, names: [&str; N]) -> Vec<[usize; N]> {
    let jobs = jobs(commands).into_iter().filter(|(footprint, _)| footprint["queue"] == queue as usize);
    jobs.map(|(_, job)| names.map(|name| job[name])).collect()
}

#[test]
fn loops_take_two_slots_in_turn_and_each_keeps_its_values() {
    let go = start_loop(&[]);
    let moved = pair(Opcode::LoopSpadAb, 100, 300);
    let commands = [bounds(1, 1, 1), go, bounds(2, 1, 2), go, go, moved, go, go, go];
    let (first, second, second_moved) = ([1, 0, 508], [2, 512, 1016], [2, 100, 292]);
    let products = fields(&commands, Queue::Execute, ["i", "a_row", "b_row"]);
    assert_eq!(products, [first, second, first, second_moved, first, second_moved]);
}

#[test]
fn gemmini_programs_change_accumulator_half_after_each_output_tile() {
    let step = |c| [bounds(1, 1, 1), pair(Opcode::LoopAddressesDc, 0, c), start_loop(&[])];
    // C is null until the last slice along K.
    let commands = [0, 0xC000, 0, 0, 0xC100, 0xC200].map(step).concat();
    assert_eq!(fields(&commands, Queue::Execute, ["c_row"]).concat(), [0, 0, 128, 128, 128, 0]);
    assert_eq!(fields(&commands, Queue::Store, ["row"]).concat(), [0, 128, 0]);
}

#[test]
fn virgo_programs_change_accumulator_half_only_when_they_ask() {
    use loop_ws::{ADVANCE, SKIP_COMPUTE, SKIP_STORE, SPAD_ONLY};
    let step = |flags: &[Field]| [bounds(1, 1, 1), pair(Opcode::LoopAddressesDc, 0, 0xC000), start_loop(flags)];
    let (multiply, advance) = (step(&[SPAD_ONLY, SKIP_STORE]), step(&[SPAD_ONLY, SKIP_STORE, ADVANCE]));
    let (copy, store) = (step(&[SPAD_ONLY, SKIP_COMPUTE]), step(&[SKIP_COMPUTE]));
    let commands = [multiply, copy, multiply, store, advance, multiply, store, advance, multiply].concat();
    assert_eq!(fields(&commands, Queue::Execute, ["c_row"]).concat(), [0, 0, 0, 128, 128, 0]);
    assert_eq!(fields(&commands, Queue::Store, ["row", "local_only"]), [[0, 1], [0, 0], [128, 0]]);
}
