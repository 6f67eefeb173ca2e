//! The operators on the warps against plain references, on random shapes, types and layouts, under `--check`.

mod batch;
mod elements;
mod refusals;
mod rows;
mod tensor;
mod words;

use std::fs;

use fastrand::Rng;
use warpmesh_sw::Compiler::{self, Clang, Gcc};
use warpmesh_sw::Optimization::{self, O0, O2};
use warpmesh_sw::compile;

use self::batch::Batch;
use crate::harness::{clean, in_repository, load, machine, run, strict};

warpmesh_testing::tiers! {
    long_kernels:
    on_fp16 = agree("virgo-fp16", Clang, O2),
    on_int8_with_odd_sizes = agree("gemmini-int8 clusters=2 cores=3 warps=2 lanes=5", Clang, O2),
    on_bf16_with_wide_warps = agree("virgo-fp16 element=bf16 cores=1 warps=4 lanes=32", Gcc, O0),
    on_fp32_with_one_lane = agree("virgo-fp32 clusters=3 cores=1 warps=3 lanes=1", Clang, O0),
}

#[test]
#[ignore = "long: kernels"]
fn long_kernels_on_other_machines() {
    agree("virgo-fp32 clusters=4", Gcc, O2, true);
    agree("virgo-fp16 cores=1 warps=1 lanes=1", Gcc, O2, true);
    agree("virgo-fp16 element=bf16 lanes=4", Clang, O2, true);
}

/// The manual's table has a row for each line that `speed.c` prints, with cycles and a ratio for each preset.
#[test]
#[ignore = "long: kernels"]
fn long_kernels_are_as_quick_as_the_manual_says() {
    let manual = fs::read_to_string(in_repository("docs/operators.md")).unwrap();
    for (column, preset) in ["virgo-fp16", "virgo-fp32", "gemmini-int8"].into_iter().enumerate() {
        let ((config, target), source) = (machine(preset), in_repository("tests/device/operators/speed.c"));
        let program = clean(compile(&config, &[source], &strict(Clang, O2, target)));
        let (outcome, console) = run(&mut load(&config, &program));
        assert!(outcome.exit_status == 0 && !console.is_empty());
        for (name, figures) in console.lines().map(|line| line.split_once(": ").unwrap()) {
            let row = manual.lines().find_map(|line| line.strip_prefix(&format!("| {name} | "))).expect(name);
            let first = |text: &str| text.split(' ').next().unwrap().replace(',', "").parse::<f64>().unwrap();
            let (found, stated) = (first(figures), first(row.split(" | ").nth(column).unwrap()));
            assert!((0.75..1.25).contains(&(found / stated)), "{name} on {preset} takes {found} cycles, not {stated}");
        }
    }
}

/// Adds a call, given how many of its kind came before.
type Case = fn(&mut Batch, usize);

/// Each kind of call, and how many a batch has.
const CASES: [(Case, usize); 11] = [
    (elements::map, 50),
    (elements::copy, 15),
    (elements::gather, 15),
    (rows::reduce, 24),
    (rows::reduce_columns, 8),
    (rows::softmax, 12),
    (rows::norm, 12),
    (rows::pool, 12),
    (rows::dense_norm, 4),
    (words::map, words::OPERATIONS.len()),
    (words::reduce, 6),
];

fn agree(description: &str, compiler: Compiler, optimization: Optimization, is_long: bool) {
    let ((config, target), source) = (machine(description), in_repository("tests/device/operators/calls.c"));
    let program = clean(compile(&config, &[source], &strict(compiler, optimization, target)));
    for round in 0..if is_long { 8 } else { 1 } {
        let seed = description.bytes().map(u64::from).sum::<u64>() << 8 | round;
        let mut batch = Batch::new(&config, seed, if optimization == O0 { 200.0 } else { 4000.0 });
        for (case, count) in CASES {
            (0..count).for_each(|turn| case(&mut batch, turn));
        }
        if round == 0 {
            refusals::add_all(&mut batch);
        }
        batch.run(&program, &format!("{description}, round {round}"));
    }
}

/// From −6 to 6. Many are halves or whole, so that there are ties and equal pairs.
fn number(random: &mut Rng) -> f32 {
    if random.u8(..3) == 0 { f32::from(random.i8(-6..=6)) / 2.0 } else { 12.0 * random.f32() - 6.0 }
}
