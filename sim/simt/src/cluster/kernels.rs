//! The instructions that touch only registers, as host vector code.
//!
//! Each operation gets a small function of its own, chosen when the instruction is decoded. Its loops have a fixed
//! length and no branches on data, so the compiler vectorises them: once for any host, and on x86 again with AVX2 and
//! FMA.

use rustc_apfloat::Round;

use super::registers::{BLOCK, Block, Kernel, Vector, spread, vector};
use crate::lanes::each;
use crate::riscv::float::{self, host};
use crate::riscv::{AluOp, Condition, DYNAMIC_ROUNDING, FloatOp, Instruction, Op, Precision, Width};

/// The best kernel for `op` that this host can run. All give the same bits.
///
/// A branch's kernel answers with the lanes that take it, and a float instruction's with those that met a reserved
/// rounding mode.
pub fn select(op: Op) -> Kernel {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[allow(unsafe_code)]
        // SAFETY: the function and its kernels need only the two features that were just detected.
        return unsafe { with_avx2(op) };
    }
    portable(op)
}

/// The kernel for `$op`. It is a closure, and so has the target features of the function that this is expanded in.
macro_rules! kernel {
    ($op:expr) => {
        kernel!($op,
            [Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And, Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu],
            [Eq, Ne, Lt, Ge, Ltu, Geu],
            [
                Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd, SignCopy, SignNegate, SignXor, Min, Max,
                Eq, Lt, Le, ToInteger(I32), FromInteger(I32), FromInteger(U32), MoveToInteger, MoveFromInteger
            ]
        )
    };
    ($op:expr, [$($alu:ident),*], [$($condition:ident),*], [$($float:ident $(($width:ident))?),*]) => {
        match $op {
            $(Op::Alu(AluOp::$alu) => |block, it, lanes| block.alu(AluOp::$alu, it, lanes),)*
            $(Op::Branch(Condition::$condition) => |block, it, lanes| block.branch(Condition::$condition, it, lanes),)*
            $(Op::Float(FloatOp::$float $((Width::$width))?, _) => {
                |block, it, lanes| block.float(FloatOp::$float $((Width::$width))?, it, lanes)
            })*
            Op::Float(..) => Block::float_one_by_one,
            Op::Cmov => |block, it, lanes| block.cmov(it, lanes),
            _ => |_, it, _| unreachable!("{it:?} needs more than registers"),
        }
    };
}

fn portable(op: Op) -> Kernel {
    kernel!(op)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn with_avx2(op: Op) -> Kernel {
    kernel!(op)
}

impl Block {
    #[inline(always)]
    fn alu(&mut self, op: AluOp, it: &Instruction, lanes: u8) -> u8 {
        let (a, b) = (self.read(it.rs1), self.read(it.rs2));
        self.write(it.rd, lanes, vector(|lane| op.on_32(a[lane], b[lane] | it.immediate as u32)));
        0
    }

    #[inline(always)]
    fn branch(&self, condition: Condition, it: &Instruction, lanes: u8) -> u8 {
        let (a, b) = (self.read(it.rs1), self.read(it.rs2));
        union(vector(|lane| u32::from(condition.holds(a[lane] as i32, b[lane] as i32)) << lane)) as u8 & lanes
    }

    #[inline(always)]
    fn cmov(&mut self, it: &Instruction, lanes: u8) -> u8 {
        let (test, yes, no) = (*self.read(it.rs1), *self.read(it.rs2), *self.read(it.rs3));
        self.write(it.rd, lanes, vector(|lane| if test[lane] != 0 { yes[lane] } else { no[lane] }));
        0
    }

    #[inline(always)]
    fn float(&mut self, op: FloatOp, it: &Instruction, lanes: u8) -> u8 {
        if self.float_together(op, it, lanes) { 0 } else { self.float_one_by_one(it, lanes) }
    }

    /// Tries a float instruction on the host's arithmetic. Unless that is right in every lane, nothing changes.
    #[inline(always)]
    fn float_together(&mut self, op: FloatOp, it: &Instruction, lanes: u8) -> bool {
        let chosen = spread(lanes);
        let rounds_as_host = if it.rounding == DYNAMIC_ROUNDING {
            let any_fcsr = union(vector(|lane| self.fcsr[lane] & chosen[lane]));
            host::rounding(op) == Round::NearestTiesToEven && float::csr::FRM.get(any_fcsr) == 0
        } else {
            float::rounding(it.rounding, 0) == Some(host::rounding(op))
        };
        if !rounds_as_host {
            return false;
        }
        let (a, b, c) = (*self.read(it.rs1), *self.read(it.rs2), *self.read(it.rs3));
        let [mut values, mut fcsr, mut wrong] = [[0; BLOCK]; 3];
        for lane in 0..BLOCK {
            let attempt = host::attempt(op, [a[lane], b[lane], c[lane]]);
            values[lane] = attempt.bits;
            fcsr[lane] = self.fcsr[lane] | attempt.flags & chosen[lane];
            wrong[lane] = u32::from(!attempt.is_right) & chosen[lane];
        }
        if union(wrong) != 0 {
            return false;
        }
        self.fcsr = fcsr;
        self.write(it.rd, lanes, values);
        true
    }

    #[inline(never)]
    fn float_one_by_one(&mut self, it: &Instruction, lanes: u8) -> u8 {
        let Op::Float(op, _) = it.op else { unreachable!("{it:?} is not a float instruction") };
        let (mut values, mut reserved) = ([0; BLOCK], 0);
        for lane in each(lanes.into()) {
            let Some(round) = float::rounding(it.rounding, self.fcsr[lane]) else {
                reserved |= 1 << lane;
                continue;
            };
            let operands = [it.rs1, it.rs2, it.rs3].map(|register| self.read(register)[lane].into());
            let (value, flags) = float::execute(op, Precision::Single, operands, round);
            values[lane] = value as u32;
            self.fcsr[lane] |= flags;
        }
        self.write(it.rd, lanes & !reserved, values);
        reserved
    }
}

#[inline(always)]
fn union(values: Vector) -> u32 {
    values.iter().fold(0, |all, one| all | one)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::registers::Registers;

    #[test]
    fn portable_code_gives_the_same_bits_as_the_hosts_best() {
        use FloatOp::*;
        let floats = [Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd, Min, Le, FromInteger(Width::U32)];
        let ops = floats.map(|op| Op::Float(op, Precision::Single));
        let ops =
            [&ops[..], &[AluOp::Sra, AluOp::Mulhsu, AluOp::Rem].map(Op::Alu), &[Op::Branch(Condition::Ltu)]].concat();
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let instruction = Instruction { rd: 4, rs1: 1, rs2: 2, rs3: 3, ..Instruction::new(ops[round % ops.len()]) };
            // Most rounds keep to moderate values, or hardly any would stay on the vector path.
            let (keep, set) = if rng.u8(..4) == 0 { (u32::MAX, 0) } else { (0x83FF_FFFF << rng.u8(..2), 0x3800_0000) };
            let (values, group): ([u32; 64], _) = (std::array::from_fn(|_| rng.u32(..) & keep | set), rng.u16(..));
            let [portable, best] = [portable(instruction.op), select(instruction.op)].map(|kernel| {
                let mut registers = Registers::new(16);
                values.iter().enumerate().for_each(|(at, &value)| registers.set(1 + at as u8 / 16, at % 16, value));
                let answer = registers.compute(kernel, &instruction, group.into());
                (answer, (0..16).map(|lane| (registers.get(4, lane), *registers.fcsr(lane))).collect::<Vec<_>>())
            });
            assert_eq!(portable, best, "{instruction:?}");
        }
    }
}
