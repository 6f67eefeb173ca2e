//! MVIN, MVOUT, MVOUT_SPAD and pooling.

use warpmesh_isa::Opcode::{Config, Mvin, Mvin2, Mvout, MvoutSpad};

use crate::*;

#[test]
fn a_wide_load_spreads_blocks_by_the_block_step_and_keeps_the_rest() {
    let mut unit = Bench::new("gemmini-int8 dim=2");
    unit.load(0, 2, &[9i8; 10]);
    unit.put(B + 1, &[1i8, 2, 3, 0, 4, 5, 6]);
    unit.issue(Config, ONE | 3 << 16 | 1 << 3 | 1, 4);
    unit.issue(Mvin2, B + 1, tile(0, 2, 3));
    assert_eq!(unit.rows::<i8>(0, 5, 2), [1, 2, 4, 5, 9, 9, 3, 9, 6, 9]);
}

#[test]
fn a_wide_store_takes_blocks_dim_apart_and_changes_no_other_byte() {
    let mut unit = Bench::new("gemmini-int8 dim=2");
    unit.load(4, 2, &[1i8, 2, 3, 4, 5, 6, 7, 8]);
    unit.put(C, &[-1i8; 9]);
    unit.issue(Config, 2, ONE | 4);
    unit.issue(Mvout, C + 1, tile(4, 2, 3));
    assert_eq!(unit.get::<i8>(C, 9), [-1, 1, 2, 5, -1, 3, 4, 7, -1]);
}

#[test]
fn a_shrunk_load_saturates_as_an_element_before_it_is_added() {
    let mut unit = Bench::new("gemmini-int8");
    unit.load(ACC, 4, &[1000, 1000, 1000, i32::MAX]);
    unit.issue(Config, scale(2.5) | 1 << 2 | 1, 0);
    unit.load(ACC | ADD, 4, &[100i8, 1, 3, 1]);
    assert_eq!(unit.rows::<i32>(ACC | FULL, 1, 4), [1127, 1002, 1008, i32::MIN + 1]);
}

#[test]
fn an_integer_store_applies_relu_then_the_scale() {
    let mut unit = Bench::new("gemmini-int8");
    unit.load(ACC, 4, &[5, 7, -9, 1000]);
    unit.issue(Config, 1 << 2 | 2, scale(-0.5));
    assert_eq!(unit.rows::<i8>(ACC, 1, 4), [-2, -4, 0, -128]);
    unit.issue(Config, 2, 0xFFFF_FFFF << 32);
    assert_eq!(unit.rows::<i8>(ACC, 1, 4), [-2, -4, 4, -128], "all ones keeps the scale");
    unit.issue(Config, 2, scale(f32::NAN));
    assert_eq!(unit.rows::<i8>(ACC, 1, 4), [0; 4]);
}

#[test]
fn address_zero_writes_positive_zeros_whatever_the_scale() {
    let mut unit = Bench::new("virgo-fp32");
    unit.load(0, 2, &[1f32, 2.0]);
    unit.issue(Config, scale(f32::NEG_INFINITY) | 1, 0);
    unit.issue(Mvin, 0xFFFF_FFFF << 32, tile(0, 1, 1));
    assert_eq!(unit.rows::<u32>(0, 1, 2), [0, 2f32.to_bits()]);
}

#[test]
fn only_arithmetic_and_conversion_replace_a_nan() {
    let values = [0xFF80_0001u32, 0x8000_0000, 0x8000_0001];
    let mut scaling = Bench::new("virgo-fp32");
    scaling.load(0, 3, &values);
    assert_eq!(scaling.rows::<u32>(0, 1, 3), [0x7FC0_0000, 0x8000_0000, 0x8000_0001]);

    let mut plain = Bench::new("virgo-fp32 load_scale=false store_scale=false");
    plain.load(ACC, 3, &values);
    assert_eq!(plain.rows::<u32>(ACC, 1, 3), values);
    plain.issue(Config, 1 << 2 | 2, ONE);
    assert_eq!(plain.rows::<u32>(ACC, 1, 3), [0, 0x8000_0000, 0], "ReLU keeps only −0");
}

#[test]
fn binary16_scales_loads_by_a_binary16_and_takes_its_one_as_the_store_scale() {
    let mut unit = Bench::new("virgo-fp16");
    unit.issue(Config, 0xFFFF_3800 << 32 | 1, 0);
    unit.load(0, 4, &[0x4000u16, 0x0001, 0x0003, 0xFC01]);
    assert_eq!(unit.rows::<u16>(0, 1, 4), [0x3C00, 0x0000, 0x0002, 0x7E00]);
    unit.issue(Config, 0x3C00 << 32 | 1, 0);
    unit.load(ACC, 4, &[2049f32, 2051.0, 65519.0, 65520.0]);
    unit.issue(Config, 2, 0x3C00 << 32);
    assert_eq!(unit.rows::<u16>(ACC, 1, 4), [0x6800, 0x6802, 0x7BFF, 0x7C00]);
}

#[test]
fn binary16_takes_a_binary32_one_as_one() {
    let mut unit = Bench::new("virgo-fp16");
    unit.issue(Config, ONE | 1, 0);
    unit.load(0, 1, &[0x4200u16]);
    assert_eq!(unit.rows::<u16>(0, 1, 1), [0x4200]);
}

#[test]
fn bfloat16_scales_loads_by_a_binary32_and_rounds_once() {
    let mut unit = Bench::new("virgo-fp32 element=bf16");
    // 3 times this is 1 + 2⁻⁸ + 2⁻²⁵, which binary32 would round to halfway between two results.
    unit.issue(Config, 0x3EAB_5556 << 32 | 1, 0);
    unit.load(0, 2, &[0x4040u16, 0x3F80]);
    assert_eq!(unit.rows::<u16>(0, 1, 2), [0x3F81, 0x3EAB]);
}

#[test]
fn a_copy_goes_row_by_row() {
    let mut unit = Bench::new("gemmini-int8");
    unit.load(0, 1, &[1i8, 2, 3, 4, 5, 6]);
    unit.issue(MvoutSpad, 2 << 32 | 1, tile(0, 3, 1));
    assert_eq!(unit.rows::<i8>(0, 6, 1), [1, 1, 3, 1, 5, 3]);
}

#[test]
fn pooling_counts_pixels_outside_the_image_as_zero() {
    let mut unit = Bench::new("gemmini-int8");
    unit.load(ACC + 7, 1, &[-1, -2, -3, 4, -5, -6, -7, -8, -9]);
    unit.put(C, &[99i8; 5]);
    // 2 × 2 windows, two apart, over a 3 × 3 image padded above and to the left, into rows three pixels wide.
    unit.issue(Config, 0x0303_0202_0300_0000 | 1 << 10 | 1 << 8 | 2 << 6 | 2 << 4 | 2, ONE | 1);
    unit.issue(Mvout, C, tile(ACC + 7, 0, 1));
    assert_eq!(unit.get::<i8>(C, 5), [0, 0, 99, 4, -5]);
}
