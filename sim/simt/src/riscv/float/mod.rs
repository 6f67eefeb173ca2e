//! The F and D extensions, exact in results and flags under every rounding mode.
//!
//! Values are bit patterns in the low bits of a `u64`; NaN boxing is the caller's business. [`host`] does the common
//! cases with the host's own arithmetic, and [`soft`] does them all.

pub mod host;
mod soft;

use rustc_apfloat::Round;
use rustc_apfloat::ieee::{Double, Single};

use super::{DYNAMIC_ROUNDING, FloatOp, Precision};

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

/// The rounding that an instruction's `rm` field asks for, or `None` if it defers to a reserved value of `frm`.
#[inline(always)]
pub fn rounding(rm: u8, fcsr: u32) -> Option<Round> {
    use Round::*;
    let mode = if rm == DYNAMIC_ROUNDING { csr::FRM.get(fcsr) as usize } else { rm.into() };
    [NearestTiesToEven, TowardZero, TowardNegative, TowardPositive, NearestTiesToAway].get(mode).copied()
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
