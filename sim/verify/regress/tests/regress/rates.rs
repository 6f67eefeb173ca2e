//! What loops cost in cycles and in bytes, on the hardware in lockstep and by the model's estimate.

use warpmesh_commands::encode::{configure_execute, configure_load, configure_store, fields, pair};
use warpmesh_cosim::Options;
use warpmesh_engine::{Direction, DmaPort, MainMemory, Requests};
use warpmesh_isa::fields::loop_ws::*;
use warpmesh_isa::fields::{config_execute, config_load, config_store, loop_bounds};
use warpmesh_isa::map::{OPERAND_A, OPERAND_B, RESULT};
use warpmesh_isa::{Command, Element, Field, MeshState, Opcode};
use warpmesh_lockstep::Lockstep;
use warpmesh_model::Model;

use crate::*;

const BIAS: u32 = OPERAND_B + 0x10_0000;
/// Other tests build it too.
const PRESET: &str = "gemmini-int8";
const TRANSPOSES: [Option<Field>; 3] = [None, Some(TRANSPOSE_A), Some(TRANSPOSE_B)];

/// What one engine did with some commands.
#[derive(Default)]
struct Run {
    cycles: u64,
    /// The cycles in which a row entered the array.
    feeds: Vec<u64>,
    /// The cycles in which a load ran, and a store.
    loading: Vec<u64>,
    storing: Vec<u64>,
    /// Bytes read and written.
    moved: [u64; 2],
}

struct Bench {
    config: Config,
    library: Library,
}

impl Bench {
    fn new(words: &str) -> Self {
        let config = config(words);
        Self { library: build(&config), config }
    }

    /// A loop over dense matrices, with a row of bias. Its sums start at the accumulator's `row`.
    fn product(&self, [m, n, k]: [u32; 3], row: u32, flags: &[(Field, u32)]) -> Vec<Command> {
        use loop_bounds::*;
        let (config, dim, size) = (&self.config, self.config.dim, self.config.element.bytes());
        let start = fields(Opcode::LoopWs, &[&[(EXPLICIT_ROW, 1), (ACCUMULATOR_ROW, row)], flags].concat());
        let (a, b) = (if start.flag(TRANSPOSE_A) { m } else { k }, if start.flag(TRANSPOSE_B) { k } else { n });
        let axis =
            |blocks, padding, length: u32| [(blocks, length.div_ceil(dim)), (padding, length.wrapping_neg() % dim)];
        let transposes = [(config_execute::TRANSPOSE_A, TRANSPOSE_A), (config_execute::TRANSPOSE_B, TRANSPOSE_B)];
        let result_size = if start.flag(FULL_C) { Element::ACCUMULATOR_BYTES } else { size };
        vec![
            configure_execute(&transposes.map(|(field, flag)| (field, start.flag(flag).into()))),
            configure_load(config, 0, &[(config_load::STRIDE, a * size)]),
            configure_load(config, 1, &[(config_load::STRIDE, b * size)]),
            configure_store(&[(config_store::STRIDE, n * result_size)]),
            fields(Opcode::LoopBounds, &[axis(I, PAD_I, m), axis(J, PAD_J, n), axis(K, PAD_K, k)].concat()),
            pair(Opcode::LoopAddressesAb, OPERAND_A, OPERAND_B),
            pair(Opcode::LoopAddressesDc, BIAS, RESULT),
            pair(Opcode::LoopStridesAb, a, b),
            pair(Opcode::LoopStridesDc, 0, n),
            start,
        ]
    }

    /// The model's run, and then the hardware's.
    fn run(&self, commands: &[Command]) -> [Run; 2] {
        let mut hardware = Lockstep::start(&self.library, &self.config, &Options::default()).unwrap();
        [&mut Model::new(&self.config) as &mut dyn Engine, &mut hardware].map(|engine| {
            let mut memory = MainMemory::new(DmaPort::alone(&self.config).unwrap());
            let (mut run, mut taken, mut is_busy) = (Run::default(), 0, false);
            while taken < commands.len() || is_busy {
                let requests = Requests { command: commands.get(taken).copied(), ..Requests::default() };
                let responses = engine.tick(&requests, &mut memory);
                assert!(!responses.error, "{:?}", engine.divergence());
                (taken, is_busy) = (taken + usize::from(responses.command_taken), responses.busy);
                run.feeds.extend((responses.activity.mesh == MeshState::Busy).then_some(run.cycles));
                run.loading.extend(responses.activity.loading.then_some(run.cycles));
                run.storing.extend(responses.activity.storing.then_some(run.cycles));
                run.cycles += 1;
            }
            Run { moved: Direction::ALL.map(|it| memory.dma.moved(it)), ..run }
        })
    }
}

impl Run {
    /// From the first row's entry into the array to the last's.
    fn array_cycles(&self) -> u64 {
        self.feeds[self.feeds.len() - 1] + 1 - self.feeds[0]
    }
}

/// The flags of a loop that runs only the stages which these would skip.
fn only(stages: &[Field]) -> Vec<(Field, u32)> {
    [SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D, SKIP_COMPUTE, SKIP_STORE]
        .map(|it| (it, (!stages.contains(&it)).into()))
        .into()
}

fn a_block_of_weights_takes_as_many_cycles_as_it_meets_rows_and_at_least_dim(is_long: bool) {
    for bench in [PRESET, "virgo-fp32"].into_iter().chain(is_long.then_some("virgo-fp16")).map(Bench::new) {
        let (dim, depth) = (bench.config.dim, if is_long { 5 } else { 2 });
        let counts = if is_long { Vec::from_iter(1..=4 * dim) } else { vec![1, 2, dim - 1, dim, dim + 1, 3 * dim + 3] };
        for (rows, transpose) in counts.into_iter().flat_map(|it| TRANSPOSES.map(|flag| (it, flag))) {
            let flags = [only(&[SKIP_COMPUTE]), Vec::from_iter(transpose.map(|it| (it, 1)))].concat();
            let [_, run] = bench.run(&bench.product([rows, 3 * dim, depth * dim], 0, &flags).repeat(3));
            // A transposed block of A is `dim` rows of the scratchpad, however few it has of its own.
            let passing = if transpose == Some(TRANSPOSE_A) { rows.next_multiple_of(dim) } else { rows };
            let cycles = (3 * 3 * depth - 1) * passing.max(dim) + passing;
            assert_eq!(run.array_cycles(), u64::from(cycles), "{rows} rows on {}, {transpose:?}", bench.config.base);
        }
    }
}

#[test]
fn a_row_of_bias_is_read_once() {
    let bench = Bench::new(PRESET);
    let flags = [only(&[SKIP_LOAD_D, SKIP_COMPUTE]), vec![(ACCUMULATE, 1)]].concat();
    for run in bench.run(&bench.product([100, 40, 20], 3, &flags)) {
        assert_eq!(run.moved, [40 * 4, 0]);
    }
}

#[test]
fn each_beat_of_a_dense_matrix_crosses_the_bus_once() {
    let bench = Bench::new(PRESET);
    for columns in [1, 5, 24, 40] {
        let [model, hardware] =
            bench.run(&bench.product([256, columns, columns], 0, &only(&[SKIP_LOAD_A, SKIP_STORE])));
        let (bytes, local_rows) = (u64::from(256 * columns), u64::from(256 * columns.div_ceil(bench.config.dim)));
        assert_eq!([model.moved, hardware.moved], [[bytes; 2]; 2]);
        assert!(hardware.cycles < local_rows + 2 * u64::from(bench.config.dram_latency), "{}", hardware.cycles);
    }
}

#[test]
fn the_next_product_does_not_wait_for_main_memory_to_answer_a_store() {
    let [near, far] = [10, 200].map(|latency| {
        let bench = Bench::new(&format!("{PRESET} dram_latency={latency}"));
        bench.run(&bench.product([64, 16, 16], 0, &only(&[SKIP_COMPUTE, SKIP_STORE])).repeat(2))
    });
    for (near, far) in near.iter().zip(far) {
        assert_eq!((far.array_cycles(), far.cycles), (near.array_cycles(), near.cycles + 190));
    }
}

/// Each tile is stored in as many cycles as its product takes, and all three lie in one half of the accumulator.
#[test]
fn a_ring_of_shallow_tiles_keeps_the_array_busy() {
    let bench = Bench::new(PRESET);
    let flags = only(&[SKIP_COMPUTE, SKIP_STORE]);
    for blocks in 1..=4 {
        let rows = 160 / blocks / 16 * 16;
        let tile = |n: u32| bench.product([rows, 16 * blocks, 16], n % 3 * rows * blocks, &flags);
        let [model, hardware] = bench.run(&Vec::from_iter((0..9).flat_map(tile)));
        assert_eq!(hardware.array_cycles(), u64::from(9 * rows * blocks));
        assert!(model.cycles.abs_diff(hardware.cycles) * 100 < 3 * hardware.cycles);
    }
}

#[test]
fn a_store_runs_beside_a_product_that_adds_in_the_same_half() {
    let bench = Bench::new(PRESET);
    for blocks in 1..=4 {
        let adding = [only(&[SKIP_COMPUTE]), vec![(ACCUMULATE, 1)]].concat();
        let product = bench.product([32, 16 * blocks, 256], 384, &adding);
        let store = bench.product([96, 16 * blocks, 16], 0, &only(&[SKIP_STORE]));
        let [_, alone] = bench.run(&store);
        let [_, beside] = bench.run(&[product, store].concat());
        // It loses a cycle whenever it wants one bank twice running, or the array does: the array between two blocks
        // if there is an odd number across, and the store between two rows if there is an even one.
        let lost = if blocks % 2 == 1 { 96 * blocks / 16 + 3 } else { 96 };
        let [alone, beside] = [alone, beside].map(|it| it.storing.len());
        assert!(beside <= alone + lost as usize, "{beside} cycles, not {alone}");
    }
}

/// Prints the table of the manual's page on the hardware.
#[test]
#[ignore = "long"]
fn long_regress_estimates_the_cycles_between_the_stages_of_a_loop() {
    for bench in [PRESET, "virgo-fp16", "virgo-fp32"].map(Bench::new) {
        let dim = bench.config.dim;
        let run = |loops: &[&[Field]]| {
            bench.run(&Vec::from_iter(loops.iter().flat_map(|stages| bench.product([dim; 3], 0, &only(stages)))))
        };
        let (rows, product) = (u64::from(dim), [SKIP_COMPUTE, SKIP_STORE]);
        let whole = run(&[&[SKIP_LOAD_B, SKIP_COMPUTE, SKIP_STORE]]);
        let next = [run(&[&product, &[SKIP_COMPUTE]]), run(&[&product, &[SKIP_LOAD_D, SKIP_COMPUTE]])];
        let [model, hardware] = [0, 1].map(|engine| {
            let Run { loading, feeds, storing, .. } = &whole[engine];
            let turns = next.each_ref().map(|it| it[engine].array_cycles() - 3 * rows);
            let [load, store] = [loading, storing].map(|it| it.len() as u64 - rows);
            let gaps = [feeds[0] - loading[loading.len() - 1], storing[0] - feeds[feeds.len() - 1]];
            [load, gaps[0], gaps[1], store, turns[0], turns[1]]
        });
        println!("{}: {hardware:?}, estimated {model:?}", bench.config.base);
        assert!(model.iter().zip(hardware).all(|(model, hardware)| model.abs_diff(hardware) <= 4));
    }
}

warpmesh_testing::tiers!(long_regress: a_block_of_weights_takes_as_many_cycles_as_it_meets_rows_and_at_least_dim);
