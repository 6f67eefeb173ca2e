//! Loops, convolutions and normalisations worked by hand, on the model and on the hardware. Commands are spelt as raw
//! operands, so the field names are tested too.

use warpmesh_cosim::Options;
use warpmesh_engine::{DmaPort, Engine, MainMemory, Requests};
use warpmesh_isa::Command;
use warpmesh_lockstep::Lockstep;
use warpmesh_model::Model;

use crate::*;

const INPUT: u64 = 0x8001_0000;
const WEIGHTS: u64 = 0x8002_0000;
const BIAS: u64 = 0x8003_0000;
const OUTPUT: u64 = 0x8004_0000;

/// Runs commands on the image 1 … 16, with `weights` and with `sums` as the bias,
/// on both engines, each of which must give `expected` and write nothing beyond.
fn gives(commands: &[(u8, u64, u64)], weights: &[i8], sums: &[i32], expected: &[i8]) {
    let config = config("gemmini-int8");
    let mut hardware = Lockstep::start(&build(&config), &config, &Options::default()).unwrap();
    for engine in [&mut Model::new(&config) as &mut dyn Engine, &mut hardware] {
        let mut memory = MainMemory::new(DmaPort::alone(&config).unwrap());
        let (weights, bias) =
            (weights.iter().map(|&it| it as u8).collect(), sums.iter().flat_map(|it| it.to_le_bytes()).collect());
        for (address, bytes) in [(INPUT, Vec::from_iter(1..=16)), (WEIGHTS, weights), (BIAS, bias)] {
            memory.write(address as u32, &bytes).unwrap();
        }
        for &(number, rs1, rs2) in commands {
            let requests = Requests { command: Some(Command { number, rs1, rs2 }), ..Requests::default() };
            assert!((0..1000).any(|_| engine.tick(&requests, &mut memory).command_taken));
        }
        let idle = (0..10_000).map(|_| engine.tick(&Requests::default(), &mut memory)).find(|it| !it.busy);
        assert!(!idle.expect("the unit goes idle").error);
        assert!(engine.divergence().is_none());
        let mut found = vec![0; expected.len() + 1];
        memory.read(OUTPUT as u32, &mut found).unwrap();
        assert_eq!(Vec::from_iter(found.into_iter().map(|it| it as i8)), [expected, &[0]].concat());
    }
}

/// A loop with these flags over 2 × 2 matrices. With [`TWO_BY_TWO`] as the weights, the product is 5, -7, 11, -15.
fn small_loop(bias: u64, output: u64, rs1: u64, rs2: u64) -> [(u8, u64, u64); 8] {
    [
        (0, 0x3F80_0000_0010_0001, 2),
        (0, 0x3F80_0000_0010_0009, 2),
        (9, 0xE_000E_000E, 0x1_0001_0001),
        (10, INPUT, WEIGHTS),
        (11, bias, output),
        (12, 2, 2),
        (13, 0, 2),
        (8, rs1, rs2),
    ]
}

const TWO_BY_TWO: [i8; 4] = [1, -1, 2, -3];

/// The first loop would have changed the half, and the second shows that it has not.
#[test]
fn a_loop_with_an_explicit_row_leaves_the_half_alone() {
    let (at_row_37, skip_store) = (37 << 12 | 1 << 10, 1 << 7);
    let stores = [(0, 2, 0x3F80_0000_0000_0002), (3, OUTPUT, 0x2_0002_8000_0025), (3, OUTPUT + 4, 0x2_0002_8000_0000)];
    let commands =
        [&small_loop(BIAS, OUTPUT, 1, at_row_37 | skip_store)[..], &small_loop(0, 0, 0, 0), &stores].concat();
    gives(&commands, &TWO_BY_TWO, &[100, -2], &[105, -9, 111, -17, 5, -7, 11, -15]);
}

#[test]
fn a_full_width_store_applies_relu_only_by_its_own_flag() {
    for (rs1, sums) in [(0x6, [5, -7, 11, -15]), (0x1002, [5, 0, 11, 0])] {
        let commands = [&[(0, rs1, 0x3F80_0000_0000_0008)], &small_loop(0, OUTPUT, 2, 0)[..]].concat();
        gives(
            &commands,
            &TWO_BY_TWO,
            &[],
            &sums.map(i32::to_le_bytes).concat().into_iter().map(u8::cast_signed).collect::<Vec<_>>(),
        );
    }
    let commands = [&[(0, 0x1002, 0x3F80_0000_0000_0002)], &small_loop(0, OUTPUT, 0, 0)[..]].concat();
    gives(&commands, &TWO_BY_TWO, &[], &[5, -7, 11, -15]);
}

#[test]
fn a_strided_and_padded_layer_with_a_bias_and_a_scale() {
    let commands = [
        (0, 2, 0x3F00_0000_0000_0002),
        (0, 0x2_0004, 0x1_0000_0000_0000),
        (16, 0x2_0001_0004_0001, 0x102_0002_0002_0002),
        (17, 0x3_0002_0001_0100, 0x1_0002_0002_0002),
        (18, 0x3_0003_0001_0001, 0x1_0001_0100_0004),
        (19, 0x2_0000_0000_0001, 0x1_0002_0002_0002),
        (20, WEIGHTS, OUTPUT),
        (21, BIAS, INPUT),
        (15, 0x5_0300, 1),
    ];
    gives(
        &commands,
        &Vec::from_iter((0..9).flat_map(|tap| [1, tap - 4])),
        &[1, -100],
        &[8, -30, 16, -16, 29, -11, 50, -11],
    );
}

/// Its bias address is not null, and must not be read.
#[test]
fn a_pooled_layer_without_a_bias() {
    let commands = [
        (0, 2, 0x3F80_0000_0000_0002),
        (0, 0x1_0004, 0x1_0000_0000_0000),
        (16, 0x2_0001_0004_0001, 0x1_0004_0002_0004),
        (17, 0x1_0002_0003_0201, 0x1_0002_0002_0002),
        (18, 0x1_0001_0001_0000, 0x1_0004),
        (19, 0x4_0001_0020_0401, 0x1_0002_0002_0004),
        (20, WEIGHTS, OUTPUT),
        (21, 1, INPUT),
        (15, 0x5_0101, 0),
    ];
    gives(&commands, &[1, -1], &[], &[6, 0, 8, 0, 14, 0, 16, -6]);
}

/// Three rows of two columns are loaded three times over, at the start of the scratchpad's upper half.
#[test]
fn repeats_fill_the_rows_below_but_not_the_half_below() {
    let tile = |row: u64, rows: u64, columns: u64| rows << 48 | columns << 32 | row;
    let (half, load_state) = (8192, 0x3F80_0000_0010_0001);
    let commands = [
        (0, load_state, 0),
        (2, INPUT + 10, tile(half - 1, 4, 6)),
        (0, load_state | 3 << 8, 2),
        (2, INPUT, tile(half, 3, 2)),
        (0, 0x2, 0x3F80_0000_0000_0006),
        (3, OUTPUT, tile(half - 1, 4, 6)),
    ];
    let rows = [[11, 12, 13, 14, 15, 16], [1, 2, 3, 4, 5, 6], [3, 4, 5, 6, 15, 16], [5, 6, 13, 14, 15, 16]];
    gives(&commands, &[], &[], rows.as_flattened());
}

/// Loads six sums, sets the store's activation and the `constants`, and takes the row through these local addresses.
fn normalizes(activation: u64, constants: &[(u64, u64)], passes: &[u64], sums: [i32; 6], expected: [i8; 6]) {
    let mut commands =
        vec![(0, 0x3F80_0000_0010_0101, 0x18), (2, BIAS, 0x1_0006_8000_0000), (0, activation, 0x3F80_0000_0000_0006)];
    commands.extend(constants.iter().map(|&(rs1, rs2)| (0, rs1, rs2)));
    commands.extend(passes.iter().map(|address| (3, OUTPUT, 0x1_0006_0000_0000 | address)));
    gives(&commands, &[], &sums, &expected);
}

#[test]
fn layer_norm() {
    normalizes(0xA, &[], &[0xC800_0000, 0xD000_0000, 0xC000_0000], [-9, -4, -3, 0, 2, 5], [-2, -1, 0, 0, 1, 2]);
}

#[test]
fn softmax() {
    let constants = [0xD_0001_0003, 0x13B1_0005_0003].map(|rs1| (rs1, 0x17F_0000_001B));
    let passes = [0xD400_0000, 0xDC00_0000, 0xC000_0000];
    normalizes(2, &constants, &passes, [20, 10, 0, -20, -60, -500], [61, 37, 21, 7, 1, 0]);
}

#[test]
fn gelu() {
    normalizes(0xE, &[(3, 0xFFFF_FFF6_FFFF_FFFD)], &[0xC000_0000], [-4, -2, -1, 1, 2, 7], [0, 2, 4, -16, -38, -128]);
}

/// The mean is 0 and the deviation 14. The exact quotient of 91 is 6.5, but its product with the factor is above that.
#[test]
fn layer_norm_rounds_the_product_with_the_factor() {
    let row = |row: u64, step: u64| 0x1_0001_8000_0000 | step << 26 | row;
    let mut commands =
        vec![(0, 0x3F80_0000_0010_0101, 4), (2, BIAS, 0x3_0001_8000_0000), (0, 0xA, 0x3F80_0000_0000_0000)];
    commands.extend([row(0, 2), row(1, 4), row(2, 0)].map(|tile| (3, OUTPUT, tile)));
    gives(&commands, &[], &[0, 14, 91], &[7]);
}
