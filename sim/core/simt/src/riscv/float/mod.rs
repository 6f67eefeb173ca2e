//! The F and D extensions, exact in results and flags under every rounding mode.
//!
//! Values are bit patterns in the low bits of a `u64`; NaN boxing is the caller's business. [`host`] does the common
//! cases with the host's own arithmetic, and [`soft`] does them all.

pub mod host;
mod soft;

use rustc_apfloat::Round;
use rustc_apfloat::ieee::{Double, Single};

use super::{DYNAMIC_ROUNDING, FloatOp, Precision};

/// The one NaN that single-precision arithmetic gives.
pub const SINGLE_NAN: u32 = 0x7FC0_0000;

/// The bits of `fflags`.
pub mod flag {
    pub const INEXACT: u32 = 1;
    pub const UNDERFLOW: u32 = 2;
    pub const OVERFLOW: u32 = 4;
    pub const DIVIDE_BY_ZERO: u32 = 8;
    pub const INVALID: u32 = 16;
}

/// The float CSRs, which are views of `fcsr`.
pub mod csr {
    use warpmesh_isa::Field;

    pub const FFLAGS: Field = Field::bits(4, 0);
    pub const FRM: Field = Field::bits(7, 5);

    /// The part of `fcsr` that has this CSR number.
    pub fn view(number: u32) -> Option<Field> {
        match number {
            1 => Some(FFLAGS),
            2 => Some(FRM),
            3 => Some(Field::bits(7, 0)),
            _ => None,
        }
    }

    /// `fcsr` after a write to one of its views.
    pub fn write(fcsr: u32, view: Field, value: u64) -> u32 {
        fcsr & !(view.put(u64::MAX) as u32) | view.put(value) as u32
    }
}

/// By their numbers in `rm` and `frm`.
pub const ROUNDINGS: [Round; 5] = {
    use Round::*;
    [NearestTiesToEven, TowardZero, TowardNegative, TowardPositive, NearestTiesToAway]
};

/// The rounding that an instruction's `rm` field asks for, or `None` if it defers to a reserved value of `frm`.
#[inline(always)]
pub fn rounding(rm: u8, fcsr: u32) -> Option<Round> {
    let mode = if rm == DYNAMIC_ROUNDING { csr::FRM.get(fcsr) as usize } else { rm.into() };
    ROUNDINGS.get(mode).copied()
}

/// The result of one operation, and the flags that it raises. A 32-bit integer result is sign-extended.
pub fn execute(op: FloatOp, precision: Precision, operands: [u64; 3], round: Round) -> (u64, u32) {
    if precision == Precision::Double {
        return soft::execute::<Double, Single>(op, operands, round);
    }
    if round == host::rounding(op) {
        let attempt = host::attempt(op, operands.map(|it| it as u32));
        if attempt.is_right {
            let is_integer = matches!(op, FloatOp::ToInteger(_) | FloatOp::MoveToInteger);
            return (if is_integer { attempt.bits as i32 as u64 } else { attempt.bits.into() }, attempt.flags);
        }
    }
    soft::execute::<Single, Double>(op, operands, round)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::riscv::Width;

    /// Few significant bits, and exponents that meet at the edges of the range, make exact and borderline results
    /// common.
    fn operand(rng: &mut fastrand::Rng) -> u32 {
        let exponent =
            [0, 1, 63, 64, 126, 127, 128, 150, 157, 158, 190, 191, 254, 255, rng.u32(..256)][rng.usize(..15)];
        let fraction = [0, 1, u32::MAX, rng.u32(..), rng.u32(..) << rng.u32(..23)][rng.usize(..5)];
        rng.u32(..2) << 31 | exponent << 23 | fraction & 0x7F_FFFF
    }

    fn the_host_claims_only_results_that_software_confirms(is_long: bool) {
        use FloatOp::*;
        let arithmetic = [Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd];
        let others = [SignCopy, SignNegate, SignXor, Min, Max, Eq, Lt, Le];
        let conversions = [ToInteger(Width::I32), FromInteger(Width::I32), FromInteger(Width::U32)];
        let cases = if is_long { 2_000_000 } else { 30_000 };
        let mut rng = fastrand::Rng::with_seed(1);
        for op in [&arithmetic[..], &others, &conversions].concat() {
            let mut claimed = 0;
            for _ in 0..cases {
                let operands = [(); 3].map(|()| operand(&mut rng));
                let attempt = host::attempt(op, operands);
                if attempt.is_right {
                    let (bits, flags) =
                        soft::execute::<Single, Double>(op, operands.map(u64::from), host::rounding(op));
                    assert_eq!((attempt.bits, attempt.flags), (bits as u32, flags), "{op:?} of {operands:x?}");
                    claimed += 1;
                }
            }
            assert!(claimed > cases / 3, "the host did only {claimed} of {op:?}");
        }
    }

    #[test]
    fn tininess_is_judged_after_rounding_with_an_unbounded_exponent() {
        let multiply = |a, b| execute(FloatOp::Mul, Precision::Single, [a, b, 0], Round::NearestTiesToEven);
        // Both round to the least normal number, but the first would not with one more bit of precision.
        assert_eq!(multiply(0x0080_0000, 0x3F7F_FFFF), (0x0080_0000, flag::INEXACT | flag::UNDERFLOW));
        assert_eq!(multiply(0x007F_FFFF, 0x3F80_0001), (0x0080_0000, flag::INEXACT));
    }

    warpmesh_testing::tiers!(long_cores: the_host_claims_only_results_that_software_confirms);
}
