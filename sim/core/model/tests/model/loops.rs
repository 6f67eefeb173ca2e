//! LOOP_WS and the CISC words.

use warpmesh_isa::Opcode::*;
use warpmesh_model::Gemm;

use crate::*;

/// The commands of Virgo's GEMM kernel, for square matrices.
fn virgo_gemm(unit: &mut Bench, size: u64) {
    unit.issue(Config, ONE | 8 << 16 | 1, 4 * size);
    unit.issue(Config, ONE | 8 << 16 | 1 << 3 | 1, 4 * size);
    unit.issue(Config, 2, ONE | (4 * size));
    for (i, j) in (0..size).step_by(64).flat_map(|i| (0..size).step_by(64).map(move |j| (i, j))) {
        for (slice, k) in (0..size).step_by(64).enumerate() {
            unit.issue(LoopAddressesAb, A + 4 * (i * size + k), B + 4 * (k * size + j));
            unit.write(register::CISC, (size << 16 | size << 8 | 8) as u32);
            unit.write(register::CISC, [10, 11][slice % 2]);
            unit.write(register::CISC, if slice == 0 { 0 } else { [1, 2][slice % 2] });
        }
        unit.write(register::CISC, 9);
        unit.issue(LoopBounds, 0, 0x8_0008_0008);
        unit.issue(LoopAddressesDc, 0, C + 4 * (i * size + j));
        unit.issue(LoopStridesDc, 0, size);
        unit.issue(LoopWs, 0, 0x78);
    }
}

#[test]
fn the_virgo_kernel_and_the_host_reference_give_the_known_checksums() {
    for (size, checksum) in [(64, 0x96AB_3F75), (128, 0x648E_98EC)] {
        let ramp: Vec<_> = (0..size * size).map(|n| n as f32).collect();
        let mut unit = Bench::new("virgo-fp32");
        unit.put(A, &ramp);
        unit.put(B, &ramp);
        virgo_gemm(&mut unit, size as u64);
        assert_eq!(crc32fast::hash(&unit.get(C, 4 * size * size)), checksum);
        let reference = Gemm { dim: 8, m: size, n: size, k: size, a: &ramp, b: &ramp, bias: None };
        assert_eq!(crc32fast::hash(cast_slice(&reference.sums())), checksum);
    }
}

#[test]
fn the_estimate_is_bounded_by_the_array_and_by_main_memory() {
    let cycles = |settings| {
        let mut unit = Bench::new(settings);
        virgo_gemm(&mut unit, 128);
        unit.fence();
        unit.cycles
    };
    let array_alone = 128 * 128 * 128 / 64;
    assert!((array_alone..array_alone * 4 / 3).contains(&cycles("virgo-fp32")));
    let bytes_moved = 4 * 64 * 64 * (16 + 4);
    assert!((bytes_moved..bytes_moved + array_alone).contains(&cycles("virgo-fp32 dram_bytes_per_cycle=1")));
}

#[test]
fn a_ragged_loop_with_bias_and_a_transpose_matches_plain_sums() {
    let (m, n, k) = (5, 7, 9);
    let mut rng = fastrand::Rng::with_seed(7);
    let [a, b] = [m * k, k * n].map(|count| (0..count).map(|_| rng.i8(..)).collect::<Vec<_>>());
    let bias: Vec<_> = (0..n).map(|_| rng.i32(-999..999)).collect();
    let product = |at: usize| (0..k).map(|x| i32::from(a[at / n * k + x]) * i32::from(b[x * n + at % n])).sum::<i32>();
    let expected: Vec<_> = (0..m * n).map(|at| bias[at % n] + product(at)).collect();
    assert_eq!(Gemm { dim: 4, m, n, k, a: &a, b: &b, bias: Some(&bias) }.sums(), expected);

    for (transpose_a, transpose_b) in [(0, 0), (1, 0), (0, 1)] {
        let mut unit = Bench::new("gemmini-int8 dim=4");
        let mut place = |address, matrix: &[i8], rows: usize, transposed| {
            let columns = matrix.len() / rows;
            let flipped: Vec<_> = (0..matrix.len()).map(|at| matrix[at % rows * columns + at / rows]).collect();
            unit.put(address, if transposed == 1 { &flipped } else { matrix });
            (if transposed == 1 { rows } else { columns }) as u64
        };
        let (a_stride, b_stride) = (place(A, &a, m, transpose_a), place(B, &b, k, transpose_b));
        unit.put(B + 0x1000, &bias);
        unit.issue(Config, 1 << 16 | transpose_b << 9 | transpose_a << 8 | 1 << 2, 1 << 48);
        unit.issue(Config, ONE | 1, a_stride);
        unit.issue(Config, ONE | 1 << 3 | 1, b_stride);
        unit.issue(Config, 2, ONE | 28);
        unit.issue(LoopBounds, 0x3_0001_0003, 0x3_0002_0002);
        unit.issue(LoopAddressesAb, A, B);
        unit.issue(LoopAddressesDc, B + 0x1000, C);
        unit.issue(LoopStridesAb, a_stride, b_stride);
        unit.issue(LoopStridesDc, 0, 7);
        unit.issue(LoopWs, 0b11, transpose_b << 1 | transpose_a);
        assert_eq!(unit.get::<i32>(C, m * n), expected);
    }
}

/// A loop of single elements.
fn scalar_loop(unit: &mut Bench, ab: (u64, u64), c: u64, rs2: u64) {
    unit.issue(LoopBounds, 0x1_0001_0001, 0x1_0001_0001);
    unit.issue(LoopAddressesAb, ab.0, ab.1);
    unit.issue(LoopAddressesDc, 0, c);
    unit.issue(LoopWs, 0, rs2);
}

#[test]
fn the_accumulator_half_changes_only_after_a_finished_tile() {
    let (skip_compute, skip_store, advance, spad_only) = (1 << 6, 1 << 7, 1 << 8, 1 << 9);
    for (c, flags, changes) in [
        (C, 0, true),
        (C, skip_store, true),
        (0, advance, false),
        (C, skip_compute, false),
        (C, spad_only, false),
        (0, spad_only | advance, true),
        (0, spad_only | advance | skip_compute, false),
    ] {
        let mut unit = Bench::new("virgo-fp32 dim=2");
        unit.put(B, &[3f32]);
        scalar_loop(&mut unit, (0, 0), c, flags);
        scalar_loop(&mut unit, (B, B), 0, 0);
        let halves = [ACC, ACC + 1024].map(|row| unit.rows::<f32>(row, 1, 1)[0]);
        assert_eq!(halves, if changes { [0.0, 9.0] } else { [9.0, 0.0] }, "{flags:#x}");
    }
}

#[test]
fn a_slot_keeps_what_it_held_two_loops_ago() {
    let mut unit = Bench::new("virgo-fp32 dim=2");
    unit.put(B, &[2f32, 3.0]);
    scalar_loop(&mut unit, (B, B), C, 0);
    scalar_loop(&mut unit, (B + 4, B + 4), C + 4, 0);
    unit.issue(LoopAddressesDc, 0, C + 8);
    unit.issue(LoopWs, 0, 0);
    assert_eq!(unit.get::<f32>(C, 3), [4.0, 9.0, 4.0]);
    assert_eq!([0, 4094, 4096, 8190].map(|row| unit.rows::<f32>(row, 1, 1)[0]), [2.0, 2.0, 3.0, 3.0]);
}

#[test]
fn resadd_adds_two_scaled_matrices() {
    let mut unit = Bench::new("gemmini-int8 dim=2");
    unit.put(B, &[10i8, 7]);
    unit.issue(Config, scale(3.0) | 1 << 2 | 1, 0);
    unit.issue(Config, scale(-1.0) | 1 << 3 | 1 << 2 | 1, 0);
    scalar_loop(&mut unit, (B, B + 1), C, 1 << 2);
    assert_eq!(unit.get::<i8>(C, 1), [23]);
}
