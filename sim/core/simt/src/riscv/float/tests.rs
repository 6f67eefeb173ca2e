//! The host's arithmetic against the software's, and the 16-bit conversions against another crate's.

use half::{bf16, f16};

use super::*;
use crate::riscv::Width;

/// Few significant bits, and exponents that meet at the edges of the range, make exact and borderline results
/// common.
fn operand(rng: &mut fastrand::Rng) -> u32 {
    let exponent = [0, 1, 63, 64, 126, 127, 128, 150, 157, 158, 190, 191, 254, 255, rng.u32(100..145), rng.u32(..256)];
    let exponent = exponent[rng.usize(..exponent.len())];
    let fraction = [0, 1, u32::MAX, rng.u32(..), rng.u32(..) << rng.u32(..23)][rng.usize(..5)];
    rng.u32(..2) << 31 | exponent << 23 | fraction & 0x7F_FFFF
}

fn the_host_claims_only_results_that_software_confirms(is_long: bool) {
    use {FloatOp::*, Precision::*};
    let arithmetic = [Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd];
    let others = [SignCopy, SignNegate, SignXor, Min, Max, Eq, Lt, Le];
    let conversions = [ToInteger(Width::I32), FromInteger(Width::I32), FromInteger(Width::U32)];
    let cases = if is_long { 2_000_000 } else { 30_000 };
    let mut rng = fastrand::Rng::with_seed(1);
    let common = [&arithmetic[..], &others, &conversions, &[MoveToInteger, MoveFromInteger]].concat();
    let common = common.into_iter().flat_map(|op| [(op, Single), (op, Half)]);
    let across = [Half, Bfloat].into_iter().flat_map(|narrow| [(Convert(Single), narrow), (Convert(narrow), Single)]);
    for (op, precision) in common.chain(across) {
        let mut claimed = 0;
        for _ in 0..cases {
            let mut operands = [(); 3].map(|()| operand(&mut rng));
            match (op, precision) {
                (Convert(Single), _) => {}
                (FromInteger(_), Half) => operands[0] >>= rng.u32(..32),
                (Convert(_), _) | (_, Half) => {
                    operands = operands.map(|_| rng.u32(0xFFFF_0000..) & !0 << rng.u32(..11))
                }
                _ => {}
            }
            let attempt = host::attempt(op, precision, operands);
            if attempt.is_right {
                let (bits, flags) = soft::execute(op, precision, operands.map(u64::from), host::rounding(op));
                let bits = if op.gives_integer() { bits } else { bits | precision.boxing() };
                assert_eq!(
                    (attempt.bits, attempt.flags),
                    (bits as u32, flags),
                    "{op:?} in {precision:?} of {operands:x?}"
                );
                claimed += 1;
            }
        }
        assert!(claimed > cases / 3, "the host did only {claimed} of {op:?}");
    }
}

#[test]
fn tininess_is_judged_after_rounding_with_an_unbounded_exponent() {
    let multiply = |a, b| soft::execute(FloatOp::Mul, Precision::Single, [a, b, 0], Round::NearestTiesToEven);
    // Both round to the least normal number, but the first would not with one more bit of precision.
    assert_eq!(multiply(0x0080_0000, 0x3F7F_FFFF), (0x0080_0000, flag::INEXACT | flag::UNDERFLOW));
    assert_eq!(multiply(0x007F_FFFF, 0x3F80_0001), (0x0080_0000, flag::INEXACT));
}

/// `half` rounds only to nearest even, but its values and their neighbours settle the other modes and the flags.
fn narrowing_agrees_with_the_half_crate(is_long: bool) {
    type Format = (Precision, fn(f32) -> u16, fn(u16) -> f32, u32);
    let formats: [Format; 2] = [
        (Precision::Half, |it| f16::from_f32(it).to_bits(), |it| f16::from_bits(it).to_f32(), 0x0400),
        (Precision::Bfloat, |it| bf16::from_f32(it).to_bits(), |it| bf16::from_bits(it).to_f32(), 0x0080),
    ];
    for (precision, narrow, widen, least_normal) in formats {
        let infinity = u32::from(narrow(f32::INFINITY));
        let is_edge = |below: u32| [0, least_normal, infinity].iter().any(|edge| edge.abs_diff(below) < 3);
        for below in (0..infinity).filter(|&it| is_long || it % 61 == 0 || is_edge(it)) {
            let low = f64::from(widen(below as u16));
            let step = f64::from(widen((below | 1) as u16) - widen((below & !1) as u16));
            let cases = [0.0, 0.125, 0.5, 0.625, 0.75, 0.875].into_iter().flat_map(|it| [(it, 0), (it, 1)]);
            for ((part, sign), round) in cases.flat_map(|it| ROUNDINGS.map(|round| (it, round))) {
                let value = (low + part * step) as f32;
                let rounds_up = |part: f64, is_odd: bool| match (round, sign) {
                    (Round::NearestTiesToEven, _) => part > 0.5 || part == 0.5 && is_odd,
                    (Round::NearestTiesToAway, _) => part >= 0.5,
                    (Round::TowardPositive, 0) | (Round::TowardNegative, 1) => part > 0.0,
                    _ => false,
                };
                let result = below + u32::from(rounds_up(part, below % 2 == 1));
                assert!(round != Round::NearestTiesToEven || result == narrow(value).into());
                // With an unbounded exponent, the numbers just below the least normal are twice as dense.
                let escapes = below + 1 == least_normal && rounds_up(2.0 * part - 1.0, true);
                let flags = flag::INEXACT
                    | (u32::from(result == infinity) * flag::OVERFLOW)
                    | (u32::from(below < least_normal && !escapes) * flag::UNDERFLOW);
                let operand = u64::from(sign << 31 | value.to_bits()) | Precision::Single.boxing();
                assert_eq!(
                    execute(FloatOp::Convert(Precision::Single), precision, [operand, 0, 0], round),
                    (u64::from(sign << 15 | result) | precision.boxing(), if part == 0.0 { 0 } else { flags }),
                    "{precision:?} of {operand:#x}, {round:?}"
                );
            }
        }
    }
}

#[test]
fn widening_agrees_with_the_half_crate() {
    let widen = |from, bits| execute(FloatOp::Convert(from), Precision::Single, [bits, 0, 0], Round::TowardZero);
    let nan = u64::from(f32::NAN.to_bits()) | Precision::Single.boxing();
    for bits in 0..=u16::MAX {
        let half = (Precision::Half, f16::from_bits(bits).to_f32(), 0x200);
        for (from, value, quiet) in [half, (Precision::Bfloat, bf16::from_bits(bits).to_f32(), 0x40)] {
            let number = (u64::from(value.to_bits()) | Precision::Single.boxing(), 0);
            let wanted = if value.is_nan() { (nan, u32::from(bits & quiet == 0) * flag::INVALID) } else { number };
            assert_eq!(widen(from, u64::from(bits) | from.boxing()), wanted, "{from:?} {bits:#x}");
            assert_eq!(widen(from, u64::from(bits) | from.boxing() << 1), (nan, 0), "not boxed");
        }
    }
}

warpmesh_testing::tiers! {
    long_cores: the_host_claims_only_results_that_software_confirms, narrowing_agrees_with_the_half_crate
}
