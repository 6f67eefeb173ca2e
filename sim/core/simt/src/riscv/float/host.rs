//! Single and half precision, and the conversions of bfloat16, on the host's own arithmetic.
//!
//! Nothing here branches on data, so a loop over lanes becomes vector code. The host's flags are not read: a result
//! that is finite, and either normal or exact, can have raised only the inexact flag, and exactness is decided in
//! double precision. Any other result is disowned.

use rustc_apfloat::Round;

use super::flag;
use crate::riscv::{FloatOp, Precision, Width};

const SIGN: u32 = 1 << 31;

/// The upper half of a register that holds a 16-bit float.
const BOX: u32 = Precision::Half.boxing() as u32;

/// The bits of fraction that a half lacks, and the difference of the exponents' biases, in a single's bits.
const HALF_SHIFT: u32 = 13;
const HALF_REBIAS: u32 = (127 - 15) << 23;
const HALF_INFINITY: u32 = 0x7C00;
const LEAST_NORMAL_HALF: f32 = 1.0 / 16384.0;

pub struct Attempt {
    pub bits: u32,
    pub flags: u32,
    /// If false, the other fields mean nothing.
    pub is_right: bool,
}

/// The one rounding mode in which [`attempt`] performs `op`: the one that compilers use for it.
#[inline(always)]
pub fn rounding(op: FloatOp) -> Round {
    if matches!(op, FloatOp::ToInteger(_)) { Round::TowardZero } else { Round::NearestTiesToEven }
}

#[inline(always)]
pub fn attempt(op: FloatOp, precision: Precision, operands: [u32; 3]) -> Attempt {
    attempt_with::<true>(op, precision, operands)
}

/// Without `FINDS_EXACT`, every rounded result is taken to be inexact. That saves most of the work, and is just as good
/// once the inexact flag is set.
#[inline(always)]
pub fn attempt_with<const FINDS_EXACT: bool>(op: FloatOp, precision: Precision, operands: [u32; 3]) -> Attempt {
    let a = operands[0];
    match (op, precision) {
        (_, Precision::Single) => single::<FINDS_EXACT>(op, operands),
        (FloatOp::Convert(Precision::Single), Precision::Half) => to_half(a),
        (FloatOp::Convert(Precision::Single), Precision::Bfloat) => to_bfloat(a),
        (FloatOp::MoveToInteger, Precision::Half) => always(a as i16 as u32),
        (FloatOp::MoveFromInteger, Precision::Half) => always(a | BOX),
        (FloatOp::FromInteger(_), Precision::Half) => rounded_again(single::<true>(op, operands)),
        (_, Precision::Half) => half(op, operands),
        _ => DISOWNED,
    }
}

/// Works in single precision.
#[inline(always)]
fn half(op: FloatOp, [a, b, c]: [u32; 3]) -> Attempt {
    let wide = single::<true>(op, [from_boxed_half(a), from_boxed_half(b), from_boxed_half(c)]);
    if op.gives_integer() { wide } else { rounded_again(wide) }
}

/// A second rounding does no harm unless the first was inexact, and landed on a half or midway between two.
#[inline(always)]
fn rounded_again(wide: Attempt) -> Attempt {
    let narrow = to_half(wide.bits);
    let is_harmless = (wide.flags == 0) | (wide.bits & ((1 << (HALF_SHIFT - 1)) - 1) != 0);
    Attempt { is_right: narrow.is_right & wide.is_right & is_harmless, ..narrow }
}

#[inline(always)]
fn from_boxed_half(bits: u32) -> u32 {
    if bits >= BOX { from_half(bits).to_bits() } else { f32::NAN.to_bits() }
}

#[inline(always)]
fn single<const FINDS_EXACT: bool>(op: FloatOp, [a_bits, b_bits, c_bits]: [u32; 3]) -> Attempt {
    let (a, b, c) = (f32::from_bits(a_bits), f32::from_bits(b_bits), f32::from_bits(c_bits));
    let wide = f64::from;
    let widened = |value: f32| Attempt { bits: value.to_bits(), flags: 0, is_right: (a_bits >= BOX) & !value.is_nan() };
    let if_ordered = |bits| Attempt { bits, flags: 0, is_right: !a.is_nan() & !b.is_nan() };
    match op {
        FloatOp::Add => sum::<FINDS_EXACT>(a + b, wide(a), wide(b)),
        FloatOp::Sub => sum::<FINDS_EXACT>(a - b, wide(a), wide(-b)),
        FloatOp::Mul => rounded::<FINDS_EXACT>(a * b, wide(a * b) == wide(a) * wide(b)),
        FloatOp::Div => rounded::<FINDS_EXACT>(a / b, wide(a / b) * wide(b) == wide(a)),
        FloatOp::Sqrt => rounded::<FINDS_EXACT>(a.sqrt(), wide(a.sqrt()) * wide(a.sqrt()) == wide(a)),
        FloatOp::MulAdd => fused::<FINDS_EXACT>(a, b, c),
        FloatOp::MulSub => fused::<FINDS_EXACT>(a, b, -c),
        FloatOp::NegMulSub => fused::<FINDS_EXACT>(-a, b, c),
        FloatOp::NegMulAdd => fused::<FINDS_EXACT>(-a, b, -c),
        FloatOp::SignCopy => always(a_bits & !SIGN | b_bits & SIGN),
        FloatOp::SignNegate => always(a_bits & !SIGN | !b_bits & SIGN),
        FloatOp::SignXor => always(a_bits ^ b_bits & SIGN),
        FloatOp::Min => if_ordered(if a.total_cmp(&b).is_lt() { a_bits } else { b_bits }),
        FloatOp::Max => if_ordered(if a.total_cmp(&b).is_gt() { a_bits } else { b_bits }),
        FloatOp::Eq => if_ordered((a == b).into()),
        FloatOp::Lt => if_ordered((a < b).into()),
        FloatOp::Le => if_ordered((a <= b).into()),
        FloatOp::ToInteger(Width::I32) => {
            Attempt { bits: a as i32 as u32, flags: inexact(a as i32 as f32 == a), is_right: a.abs() < SIGN as f32 }
        }
        FloatOp::FromInteger(Width::I32) => from_integer((a_bits as i32).into()),
        FloatOp::FromInteger(Width::U32) => from_integer(a_bits.into()),
        FloatOp::MoveToInteger | FloatOp::MoveFromInteger => always(a_bits),
        FloatOp::Convert(Precision::Half) => widened(from_half(a_bits)),
        FloatOp::Convert(Precision::Bfloat) => widened(f32::from_bits(a_bits << 16)),
        _ => DISOWNED,
    }
}

const DISOWNED: Attempt = Attempt { bits: 0, flags: 0, is_right: false };

#[inline(always)]
fn always(bits: u32) -> Attempt {
    Attempt { bits, flags: 0, is_right: true }
}

#[inline(always)]
fn from_half(bits: u32) -> f32 {
    let magnitude = bits & 0x7FFF;
    let normal = (magnitude << HALF_SHIFT) + HALF_REBIAS * (1 + u32::from(magnitude >= HALF_INFINITY));
    // A subnormal is read with a leading one, which is then taken away.
    let subnormal = f32::from_bits(normal + (1 << 23)) - LEAST_NORMAL_HALF;
    let wide = if normal < LEAST_NORMAL_HALF.to_bits() { subnormal.to_bits() } else { normal };
    f32::from_bits(wide | bits << 16 & SIGN)
}

#[inline(always)]
fn to_half(bits: u32) -> Attempt {
    let size = f32::from_bits(bits).abs();
    let normal = without_low_bits(size.to_bits().wrapping_sub(HALF_REBIAS), HALF_SHIFT).min(HALF_INFINITY);
    // The last place of 0.5 is that of a subnormal half.
    let subnormal = (size + 0.5).to_bits().wrapping_sub(0.5f32.to_bits());
    let magnitude = if size < LEAST_NORMAL_HALF { subnormal } else { normal };
    narrowed(bits, magnitude, from_half(magnitude), LEAST_NORMAL_HALF, HALF_SHIFT)
}

#[inline(always)]
fn to_bfloat(bits: u32) -> Attempt {
    let magnitude = without_low_bits(bits & !SIGN, 16);
    narrowed(bits, magnitude, f32::from_bits(magnitude << 16), f32::MIN_POSITIVE, 15)
}

/// Rounds to nearest even.
#[inline(always)]
fn without_low_bits(bits: u32, count: u32) -> u32 {
    bits.wrapping_add((1 << (count - 1)) - 1 + (bits >> count & 1)) >> count
}

/// Judges `magnitude`, which stands for `value`, as the rounding of the single `bits`. With an unbounded exponent, the
/// result just below `least_normal` would be 2^`gap` singles from it.
#[inline(always)]
fn narrowed(bits: u32, magnitude: u32, value: f32, least_normal: f32, gap: u32) -> Attempt {
    let size = f32::from_bits(bits).abs();
    let is_tiny = size.to_bits() < least_normal.to_bits() - (1 << (gap - 1));
    let flags =
        flag::INEXACT | (u32::from(is_tiny) * flag::UNDERFLOW) | (u32::from(value == f32::INFINITY) * flag::OVERFLOW);
    let flags = if value == size { 0 } else { flags };
    Attempt { bits: BOX | (bits & SIGN) >> 16 | magnitude, flags, is_right: !size.is_nan() }
}

#[inline(always)]
fn fused<const FINDS_EXACT: bool>(a: f32, b: f32, c: f32) -> Attempt {
    sum::<FINDS_EXACT>(a.mul_add(b, c), f64::from(a) * f64::from(b), c.into())
}

/// Judges `result` as the rounded sum of `x` and `y`, by Knuth's error-free addition.
#[inline(always)]
fn sum<const FINDS_EXACT: bool>(result: f32, x: f64, y: f64) -> Attempt {
    let total = x + y;
    let from_y = total - x;
    let error = (x - (total - from_y)) + (y - from_y);
    rounded::<FINDS_EXACT>(result, (error == 0.0) & (total == f64::from(result)))
}

#[inline(always)]
fn from_integer(value: f64) -> Attempt {
    rounded::<true>(value as f32, f64::from(value as f32) == value)
}

#[inline(always)]
fn rounded<const FINDS_EXACT: bool>(result: f32, is_exact: bool) -> Attempt {
    let is_exact = FINDS_EXACT & is_exact;
    let is_right = (result.abs() <= f32::MAX) & (is_exact | (result.abs() > f32::MIN_POSITIVE));
    Attempt { bits: result.to_bits(), flags: inexact(is_exact), is_right }
}

#[inline(always)]
fn inexact(is_exact: bool) -> u32 {
    u32::from(!is_exact) * flag::INEXACT
}
