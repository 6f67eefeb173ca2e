//! Single precision on the host's own arithmetic.
//!
//! Nothing here branches on data, so a loop over lanes becomes vector code. The host's flags are not read: a result
//! that is finite, and either normal or exact, can have raised only the inexact flag, and exactness is decided in
//! double precision. Any other result is disowned.

use rustc_apfloat::Round;

use super::flag;
use crate::riscv::{FloatOp, Width};

const SIGN: u32 = 1 << 31;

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
pub fn attempt(op: FloatOp, operands: [u32; 3]) -> Attempt {
    attempt_with::<true>(op, operands)
}

/// Without `FINDS_EXACT`, every rounded result is taken to be inexact. That saves most of the work, and is just as good
/// once the inexact flag is set.
#[inline(always)]
pub fn attempt_with<const FINDS_EXACT: bool>(op: FloatOp, [a_bits, b_bits, c_bits]: [u32; 3]) -> Attempt {
    let (a, b, c) = (f32::from_bits(a_bits), f32::from_bits(b_bits), f32::from_bits(c_bits));
    let wide = f64::from;
    let always = |bits| Attempt { bits, flags: 0, is_right: true };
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
        _ => Attempt { bits: 0, flags: 0, is_right: false },
    }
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
