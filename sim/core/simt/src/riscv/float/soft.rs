//! Every float operation in software, on `rustc_apfloat`.
//!
//! That crate's overflow and underflow flags are not quite IEEE 754's. So each operation is done in quadruple
//! precision, where nothing overflows, and rounded to odd, which makes a second rounding harmless. [`narrow`] then
//! rounds the result to its own precision and finds the flags.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Category, Float, FloatConvert, Round, Status, StatusAnd};

use super::flag::*;
use crate::riscv::{FloatOp, Precision, Width};

/// Evaluates `$body` with `$F` as the type of a precision.
macro_rules! with_format {
    ($precision:expr, $F:ident => $body:expr) => {
        with_format!($precision, $F => $body, Half = Half, Bfloat = BFloat, Single = Single, Double = Double)
    };
    ($precision:expr, $F:ident => $body:expr, $($name:ident = $type:ty),*) => {
        match $precision {
            $(Precision::$name => {
                type $F = $type;
                $body
            })*
        }
    };
}

/// The one NaN that arithmetic gives.
pub fn canonical_nan(precision: Precision) -> u64 {
    with_format!(precision, F => F::NAN.to_bits() as u64)
}

/// Floats are in the low bits of the operands and of the result.
pub fn execute(op: FloatOp, precision: Precision, operands: [u64; 3], round: Round) -> (u64, u32) {
    with_format!(precision, F => execute_in::<F>(op, operands, round))
}

fn execute_in<F>(op: FloatOp, operands: [u64; 3], round: Round) -> (u64, u32)
where
    F: FloatConvert<Quad>,
    Quad: FloatConvert<F>,
{
    let sign = 1 << (F::BITS - 1);
    let [a_bits, b_bits, c_bits] = operands.map(|it| it & (sign | (sign - 1)));
    let [a, b, c] = [a_bits, b_bits, c_bits].map(|it| F::from_bits(it.into()));
    let invalid_if = |condition: bool| u32::from(condition) * INVALID;
    let signals = a.is_signaling() || b.is_signaling();
    let binary = |f: fn(Quad, Quad, Round) -> StatusAnd<Quad>| {
        arithmetic::<F>(signals, round, |round| f(widen(a), widen(b), round))
    };
    let fused = |a: F, c: F| {
        // RISC-V raises the flag for infinity times zero even when the addend is a quiet NaN.
        let no_product = a.is_infinite() && b.is_zero() || a.is_zero() && b.is_infinite();
        let is_invalid = signals || c.is_signaling() || no_product;
        arithmetic::<F>(is_invalid, round, |round| widen(a).mul_add_r(widen(b), widen(c), round))
    };
    let extreme = |a_wins: bool| match (a.is_nan(), b.is_nan()) {
        (true, true) => F::NAN.to_bits() as u64,
        (false, b_is_nan) if b_is_nan || a_wins => a_bits,
        _ => b_bits,
    };
    match op {
        FloatOp::Add => binary(Quad::add_r),
        FloatOp::Sub => binary(Quad::sub_r),
        FloatOp::Mul => binary(Quad::mul_r),
        FloatOp::Div => binary(Quad::div_r),
        FloatOp::Sqrt => arithmetic::<F>(a.is_signaling(), round, |_| square_root(widen(a))),
        FloatOp::MulAdd => fused(a, c),
        FloatOp::MulSub => fused(a, -c),
        FloatOp::NegMulSub => fused(-a, c),
        FloatOp::NegMulAdd => fused(-a, -c),
        FloatOp::SignCopy => (a_bits & !sign | b_bits & sign, 0),
        FloatOp::SignNegate => (a_bits & !sign | !b_bits & sign, 0),
        FloatOp::SignXor => (a_bits ^ b_bits & sign, 0),
        FloatOp::Min => (extreme(a < b || a == b && a.is_negative()), invalid_if(signals)),
        FloatOp::Max => (extreme(a > b || a == b && b.is_negative()), invalid_if(signals)),
        FloatOp::Eq => ((a == b).into(), invalid_if(signals)),
        FloatOp::Lt => ((a < b).into(), invalid_if(a.is_nan() || b.is_nan())),
        FloatOp::Le => ((a <= b).into(), invalid_if(a.is_nan() || b.is_nan())),
        FloatOp::Class => (1 << class(a), 0),
        FloatOp::ToInteger(width) => to_integer(widen(a), width, round),
        FloatOp::FromInteger(width) => {
            let bits = width.extend(operands[0]);
            narrow::<F>(
                Quad::from_i128(if width.is_signed() { (bits as i64).into() } else { bits.into() }).value,
                round,
            )
        }
        FloatOp::Convert(from) => with_format!(from, Source => {
            let source = Source::from_bits((operands[0] & !from.boxing()).into());
            arithmetic::<F>(source.is_signaling(), round, |_| Status::OK.and(widen(source)))
        }),
        FloatOp::MoveToInteger => ((a_bits ^ sign).wrapping_sub(sign), 0),
        FloatOp::MoveFromInteger => (a_bits, 0),
    }
}

fn widen(value: impl FloatConvert<Quad>) -> Quad {
    value.convert(&mut false).value
}

/// Rounds the result of `operation` to the format `F`.
fn arithmetic<F: Float>(is_invalid: bool, round: Round, operation: impl Fn(Round) -> StatusAnd<Quad>) -> (u64, u32)
where
    Quad: FloatConvert<F>,
{
    let StatusAnd { status, value } = operation(Round::TowardZero);
    match value.category() {
        Category::NaN => (F::NAN.to_bits() as u64, u32::from(is_invalid || status == Status::INVALID_OP) * INVALID),
        Category::Infinity => (narrow::<F>(value, round).0, u32::from(status == Status::DIV_BY_ZERO) * DIVIDE_BY_ZERO),
        // The sign of an exact zero depends on the mode.
        Category::Zero => narrow::<F>(operation(round).value, round),
        Category::Normal => narrow::<F>(Quad::from_bits(value.to_bits() | u128::from(status != Status::OK)), round),
    }
}

fn narrow<F: Float>(wide: Quad, round: Round) -> (u64, u32)
where
    Quad: FloatConvert<F>,
{
    let to_format = |value: Quad| -> StatusAnd<F> { value.convert_r(round, &mut false) };
    let StatusAnd { status, value } = to_format(wide);
    let mut flags = 0;
    if status != Status::OK {
        // Overflow and tininess are judged after rounding as though the exponent had no bounds.
        let exponent = wide.ilogb() + to_format(wide.scalbn(-wide.ilogb())).value.ilogb();
        flags =
            INEXACT | (u32::from(exponent > F::MAX_EXP) * OVERFLOW) | (u32::from(exponent < F::MIN_EXP) * UNDERFLOW);
    }
    (value.to_bits() as u64, flags)
}

/// The root, already rounded to odd at 62 bits or more.
fn square_root(value: Quad) -> StatusAnd<Quad> {
    if value < Quad::ZERO {
        return Status::INVALID_OP.and(Quad::NAN);
    }
    if !value.is_finite_non_zero() {
        return Status::OK.and(value);
    }
    let half_shift = 62 - value.ilogb().div_euclid(2);
    let radicand = value.scalbn(2 * half_shift).to_u128(128).value;
    let root = radicand.isqrt();
    Status::OK.and(Quad::from_u128(root | u128::from(root * root != radicand)).value.scalbn(-half_shift))
}

fn to_integer(value: Quad, width: Width, round: Round) -> (u64, u32) {
    let bits = 8 * width.bytes();
    let (least, most) =
        if width.is_signed() { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) };
    // Converting to 128 bits saturates, and such a result is out of range like any other.
    let StatusAnd { status, value: whole } = value.to_i128_r(128, round, &mut false);
    let (result, flags) = match whole {
        _ if value.is_nan() => (most, INVALID),
        whole if !(least..=most).contains(&whole) => (whole.clamp(least, most), INVALID),
        whole => (whole, u32::from(status != Status::OK) * INEXACT),
    };
    (if bits == 32 { result as i32 as u64 } else { result as u64 }, flags)
}

/// The bit that `fclass` sets.
fn class<F: Float>(value: F) -> u32 {
    let from_zero = match value.category() {
        Category::NaN => return if value.is_signaling() { 8 } else { 9 },
        Category::Zero => 0,
        Category::Normal if value.is_denormal() => 1,
        Category::Normal => 2,
        Category::Infinity => 3,
    };
    if value.is_negative() { 3 - from_zero } else { 4 + from_zero }
}
