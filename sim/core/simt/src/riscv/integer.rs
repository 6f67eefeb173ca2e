//! Integer arithmetic.

use super::{AluOp, AmoOp, Condition, CsrOp, Instruction, Width};

macro_rules! at_width {
    ($name:ident, $unsigned:ty, $signed:ty, $double:ty) => {
        impl AluOp {
            #[inline(always)]
            pub fn $name(self, a: $unsigned, b: $unsigned) -> $unsigned {
                let (signed_a, signed_b) = (a as $signed, b as $signed);
                let high = |a: $double, b: $double| (a.wrapping_mul(b) >> <$unsigned>::BITS) as $unsigned;
                match self {
                    Self::Add => a.wrapping_add(b),
                    Self::Sub => a.wrapping_sub(b),
                    Self::Sll => a.wrapping_shl(b as u32),
                    Self::Slt => (signed_a < signed_b).into(),
                    Self::Sltu => (a < b).into(),
                    Self::Xor => a ^ b,
                    Self::Srl => a.wrapping_shr(b as u32),
                    Self::Sra => signed_a.wrapping_shr(b as u32) as $unsigned,
                    Self::Or => a | b,
                    Self::And => a & b,
                    Self::Mul => a.wrapping_mul(b),
                    Self::Mulh => high(signed_a.into(), signed_b.into()),
                    Self::Mulhsu => high(signed_a.into(), b.into()),
                    Self::Mulhu => high(a.into(), b.into()),
                    Self::Div if b == 0 => <$unsigned>::MAX,
                    Self::Div => signed_a.wrapping_div(signed_b) as $unsigned,
                    Self::Divu => a.checked_div(b).unwrap_or(<$unsigned>::MAX),
                    Self::Rem if b == 0 => a,
                    Self::Rem => signed_a.wrapping_rem(signed_b) as $unsigned,
                    Self::Remu => a.checked_rem(b).unwrap_or(a),
                }
            }
        }
    };
}

at_width!(on_32, u32, i32, i64);
at_width!(on_64, u64, i64, i128);

impl Condition {
    /// Whether the branch is taken. The operands are signed integers of the registers' width.
    #[inline(always)]
    pub fn holds<T: Ord + Default>(self, a: T, b: T) -> bool {
        let signs_differ = (a < T::default()) != (b < T::default());
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Ge => a >= b,
            Self::Ltu => (a < b) != signs_differ,
            Self::Geu => (a >= b) != signs_differ,
        }
    }
}

impl Width {
    #[inline(always)]
    pub fn bytes(self) -> u32 {
        1 << (self as u32 % 4)
    }

    #[inline(always)]
    pub fn is_signed(self) -> bool {
        (self as u32) < 4
    }

    /// Widens the low bytes of `value`.
    #[inline(always)]
    pub fn extend(self, value: u64) -> u64 {
        let spare = 64 - 8 * self.bytes();
        match self {
            Self::Boxed16 => value | u64::MAX << 16,
            _ if self.is_signed() => ((value << spare) as i64 >> spare) as u64,
            _ => value << spare >> spare,
        }
    }
}

impl AmoOp {
    /// The value to store. Sign extension keeps both orders, so this serves every width.
    pub fn apply(self, width: Width, old: u64, operand: u64) -> u64 {
        let (old, operand) = (width.extend(old), width.extend(operand));
        match self {
            Self::Swap => operand,
            Self::Add => old.wrapping_add(operand),
            Self::Xor => old ^ operand,
            Self::And => old & operand,
            Self::Or => old | operand,
            Self::Min => (old as i64).min(operand as i64) as u64,
            Self::Max => (old as i64).max(operand as i64) as u64,
            Self::Minu => old.min(operand),
            Self::Maxu => old.max(operand),
        }
    }
}

impl CsrOp {
    /// Whether `instruction`, with this constant, writes its CSR. That follows from its fields, not from any value.
    pub fn writes(self, instruction: &Instruction, constant: u8) -> bool {
        self == Self::Write || instruction.rs1 != 0 || constant != 0
    }

    pub fn apply(self, old: u64, source: u64) -> u64 {
        match self {
            Self::Write => source,
            Self::Set => old | source,
            Self::Clear => old & !source,
        }
    }
}
