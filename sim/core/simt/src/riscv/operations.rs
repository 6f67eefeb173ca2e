//! What the lanes' instructions use, counted at the cost of one addition for each instruction.

use warpmesh_isa::map::mma::SIDE;

use super::{AluOp, FloatOp, Format, Instruction, Op};

/// Uses of the lanes' registers and arithmetic, summed over lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operations {
    /// Reads and writes of a register other than `x0`.
    pub register_accesses: u64,
    /// Integer operations other than those below, comparisons and addresses included.
    pub integer_adds: u64,
    /// Integer multiplications and divisions.
    pub integer_multiplies: u64,
    /// Float operations other than those below. A fused multiply-add counts as one of each.
    pub float_adds: u64,
    /// Float multiplications, divisions and roots.
    pub float_multiplies: u64,
}

/// The arithmetic that an instruction needs.
#[derive(Clone, Copy)]
enum Kind {
    IntegerAdd,
    IntegerMultiply,
    FloatAdd,
    FloatMultiply,
    Fused,
    None,
}

const KINDS: [Kind; 6] =
    [Kind::IntegerAdd, Kind::IntegerMultiply, Kind::FloatAdd, Kind::FloatMultiply, Kind::Fused, Kind::None];

/// An instruction names from no register to four.
const REGISTER_COUNTS: u8 = 5;

/// The classes of `mma` follow those of each kind with each count of registers.
const FLOAT_MMA: u8 = KINDS.len() as u8 * REGISTER_COUNTS;
const INTEGER_MMA: u8 = FLOAT_MMA + 1;
const CLASSES: usize = INTEGER_MMA as usize + 1;

/// The value of [`Instruction::class`].
pub fn classify(it: &Instruction) -> u8 {
    use {AluOp as A, FloatOp as F};
    let kind = match it.op {
        Op::Mma(Format::Fp32) => return FLOAT_MMA,
        Op::Mma(Format::Int32) => return INTEGER_MMA,
        Op::Alu(op) | Op::AluWord(op) => match op {
            A::Mul | A::Mulh | A::Mulhsu | A::Mulhu | A::Div | A::Divu | A::Rem | A::Remu => Kind::IntegerMultiply,
            _ => Kind::IntegerAdd,
        },
        Op::Float(F::MulAdd | F::MulSub | F::NegMulSub | F::NegMulAdd, _) => Kind::Fused,
        Op::Float(F::Mul | F::Div | F::Sqrt, _) => Kind::FloatMultiply,
        Op::Float(..) => Kind::FloatAdd,
        Op::Auipc | Op::Jal | Op::Jalr | Op::Branch(_) | Op::Cmov => Kind::IntegerAdd,
        op if op.accesses_memory() => Kind::IntegerAdd,
        _ => Kind::None,
    };
    kind as u8 * REGISTER_COUNTS + [it.rd, it.rs1, it.rs2, it.rs3].iter().filter(|it| **it != 0).count() as u8
}

/// Instructions, summed over lanes, for each class.
#[derive(Clone, Copy, Default)]
pub struct ByClass(pub [u64; CLASSES]);

impl ByClass {
    #[inline(always)]
    pub fn count(&mut self, it: &Instruction, lanes: u64) {
        self.0[usize::from(it.class) % CLASSES] += lanes;
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn add_to(&self, all: &mut Operations) {
        for (class, count) in (0..).zip(self.0) {
            // A lane's part of an `mma` reads a row of three tiles, writes one, and has a multiply-add for each element
            // of B.
            let (registers, macs) = (u64::from(4 * SIDE), u64::from(SIDE * SIDE));
            let (registers, [integer_adds, integer_multiplies, float_adds, float_multiplies]) = match class {
                FLOAT_MMA => (registers, [0, 0, macs, macs]),
                INTEGER_MMA => (registers, [macs, macs, 0, 0]),
                _ => ((class % REGISTER_COUNTS).into(), KINDS[usize::from(class / REGISTER_COUNTS)].operations()),
            };
            all.register_accesses += count * registers;
            all.integer_adds += count * integer_adds;
            all.integer_multiplies += count * integer_multiplies;
            all.float_adds += count * float_adds;
            all.float_multiplies += count * float_multiplies;
        }
    }
}

impl Kind {
    /// In the order of [`Operations`].
    fn operations(self) -> [u64; 4] {
        match self {
            Self::IntegerAdd => [1, 0, 0, 0],
            Self::IntegerMultiply => [0, 1, 0, 0],
            Self::FloatAdd => [0, 0, 1, 0],
            Self::FloatMultiply => [0, 0, 0, 1],
            Self::Fused => [0, 0, 1, 1],
            Self::None => [0; 4],
        }
    }
}
