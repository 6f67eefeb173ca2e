//! PRELOAD and COMPUTE, and the order in which sums are rounded.

use half::bf16;
use warpmesh_isa::Opcode::{ComputeAccumulated, ComputePreloaded, Config, Preload};
use warpmesh_model::{Gemm, Scalar};

use crate::*;

const STEP: u64 = 1 << 16;
const C_STEP: u64 = 1 << 48;
const WS: u64 = 1 << 2;

fn square(address: u64) -> u64 {
    tile(address, 2, 2)
}

/// A, B and D of two by two in rows 0, 2 and 4.
fn small_unit() -> Bench {
    let mut unit = Bench::new("gemmini-int8 dim=2");
    unit.load(0, 2, &[1i8, 2, 3, 4, 5, 6, 7, 8, 10, 20, 30, 40]);
    unit
}

#[test]
fn weights_stay_for_an_accumulated_compute() {
    let mut unit = small_unit();
    unit.issue(Preload, square(2), square(ACC));
    unit.issue(ComputePreloaded, square(0), square(4));
    unit.issue(Preload, square(ACC), tile(ACC | ADD, 1, 9));
    unit.issue(ComputeAccumulated, tile(1, 1, 1), GARBAGE);
    assert_eq!(unit.rows::<i32>(ACC | FULL, 2, 2), [29 + 15, 42 + 18, 73, 90]);
}

#[test]
fn rows_and_columns_describe_an_operand_after_transposition() {
    let mut unit = small_unit();
    unit.issue(Config, (2 * STEP) | 1 << 8 | WS, 3 * C_STEP);
    unit.issue(Preload, square(2), square(ACC));
    unit.issue(ComputePreloaded, tile(0, 1, 2), GARBAGE);
    assert_eq!(unit.rows::<i32>(ACC | FULL, 1, 2), [5 + 5 * 7, 6 + 5 * 8]);
}

#[test]
fn output_stationary_sums_continue_then_shift_to_even() {
    let mut unit = small_unit();
    unit.issue(Config, STEP, C_STEP | 3);
    unit.issue(Preload, square(4), GARBAGE);
    unit.issue(ComputePreloaded, square(0), square(2));
    unit.issue(Preload, GARBAGE, square(0));
    unit.issue(ComputeAccumulated, square(0), square(2));
    // The sums are 48, 64, 116 and 140.
    assert_eq!(unit.rows::<i8>(0, 2, 2), [6, 8, 14, 18]);
}

#[test]
fn only_an_output_stationary_result_saturates_at_twenty_bits() {
    let mut unit = Bench::new("gemmini-int8 dim=32");
    unit.load(0, 32, &[-128i8; 32 * 32]);
    for (dataflow, expected) in [(WS, 1 << 19), (0, (1 << 19) - 1)] {
        unit.issue(Config, STEP | dataflow, C_STEP);
        let (whole, none) = (tile(0, 32, 32), GARBAGE);
        let (stationary, streamed) = if dataflow == WS { (whole, none) } else { (none, whole) };
        unit.issue(Preload, stationary, tile(ACC, 1, 1));
        unit.issue(ComputePreloaded, whole, streamed);
        assert_eq!(unit.rows::<i32>(ACC | FULL, 1, 1), [expected]);
    }
}

#[test]
fn a_block_is_one_fused_chain_from_its_bias() {
    let mut unit = Bench::new("virgo-fp32");
    let near_one = 1.0 + f32::EPSILON;
    unit.load(0, 1, &[near_one, -(1.0 + 2.0 * f32::EPSILON)]);
    unit.issue(Preload, tile(0, 1, 1), tile(ACC, 1, 1));
    unit.issue(ComputePreloaded, tile(0, 1, 1), tile(1, 1, 1));
    assert_eq!(unit.rows::<f32>(ACC, 1, 1), [f32::EPSILON * f32::EPSILON]);
}

#[test]
fn a_long_product_is_a_running_sum_of_chains() {
    let a = [16_777_216f32, 1.0, 1.0, 1.0];
    let sum = |dim, bias| Gemm { dim, m: 1, n: 1, k: 4, a: &a, b: &[1.0; 4], bias }.sums()[0];
    assert_eq!(sum(4, None), 16_777_216.0);
    assert_eq!(sum(2, None), 16_777_218.0);
    assert_eq!(sum(2, Some(&[-16_777_216.0])), 2.0);
}

#[test]
fn padding_takes_part_as_zeros() {
    let sum = |k| Gemm { dim: 2, m: 1, n: 1, k, a: &[-1e-30f32; 2][..k], b: &[1e-30; 2][..k], bias: None }.sums()[0];
    assert_eq!([sum(2).to_bits(), sum(1).to_bits()], [0x8000_0000, 0]);
}

#[test]
fn bfloat16_sums_in_binary32_and_rounds_once() {
    let values = [bf16::from_f32(1.195_312_5); 16];
    let sums = Gemm { dim: 2, m: 4, n: 4, k: 4, a: &values, b: &values, bias: None }.sums();
    assert_eq!(sums.into_iter().map(|sum| bf16::narrow(sum).to_f32()).collect::<Vec<_>>(), [5.71875; 16]);
}
