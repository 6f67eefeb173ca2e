//! The F, D, Zfh and Zfbfmin extensions, exact in results and flags under every rounding mode.
//!
//! [`host`] does the common cases with the host's own arithmetic, and [`soft`] does them all.

pub mod host;
mod soft;
#[cfg(test)]
mod tests;

use rustc_apfloat::Round;

use super::{DYNAMIC_ROUNDING, FloatOp, Precision};

impl Precision {
    /// The bits of a register above a value, which are ones if it is properly NaN-boxed.
    #[inline(always)]
    pub const fn boxing(self) -> u64 {
        match self {
            Self::Half | Self::Bfloat => u64::MAX << 16,
            Self::Single => u64::MAX << 32,
            Self::Double => 0,
        }
    }

    /// A register as an operand. One that is not properly boxed stands for the canonical NaN.
    fn operand(self, register: u64) -> u64 {
        if register & self.boxing() == self.boxing() { register } else { soft::canonical_nan(self) | self.boxing() }
    }
}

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

impl FloatOp {
    #[inline(always)]
    fn gives_integer(self) -> bool {
        matches!(self, Self::Eq | Self::Lt | Self::Le | Self::Class | Self::ToInteger(_) | Self::MoveToInteger)
    }
}

/// The result of one operation, and the flags that it raises. Operands and result are whole 64-bit registers: floats
/// are NaN-boxed, and a 32-bit integer result is sign-extended.
pub fn execute(op: FloatOp, precision: Precision, registers: [u64; 3], round: Round) -> (u64, u32) {
    let operands = match op {
        FloatOp::FromInteger(_) | FloatOp::MoveFromInteger | FloatOp::MoveToInteger => registers,
        FloatOp::Convert(from) => registers.map(|it| from.operand(it)),
        _ => registers.map(|it| precision.operand(it)),
    };
    let attempt = host::attempt(op, precision, operands.map(|it| it as u32));
    let (bits, flags) = if attempt.is_right && round == host::rounding(op) {
        (attempt.bits as i32 as u64, attempt.flags)
    } else {
        soft::execute(op, precision, operands, round)
    };
    (if op.gives_integer() { bits } else { bits | precision.boxing() }, flags)
}
