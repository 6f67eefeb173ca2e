//! A warp's registers, and the instructions that touch nothing else.
//!
//! Lanes are stored in blocks of eight, register by register, so that one register of a block is one host vector. The
//! loops here have a fixed length and no branches on data, and the compiler turns them into vector instructions.

use rustc_apfloat::Round;

use crate::lanes::{Mask, each};
use crate::riscv::float::{self, host};
use crate::riscv::{AluOp, Condition, DYNAMIC_ROUNDING, FloatOp, Instruction, Op, Precision, REGISTERS, Width};

const BLOCK: usize = 8;

type Vector = [u32; BLOCK];

#[derive(Clone)]
#[repr(align(32))]
struct Block {
    registers: [Vector; REGISTERS],
    fcsr: Vector,
}

pub struct Registers {
    blocks: Box<[Block]>,
}

/// The ways to run [`Registers::compute`]. All give the same bits.
#[derive(Clone, Copy)]
pub struct HostVectors(fn(&mut Registers, &Instruction, Mask) -> Mask);

impl HostVectors {
    /// Uses only what every processor of the host's architecture has.
    const PORTABLE: Self = Self(|registers, instruction, group| registers.compute_inline(instruction, group));

    /// Uses the best that this host has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            #[target_feature(enable = "avx2,fma")]
            fn compute(registers: &mut Registers, instruction: &Instruction, group: Mask) -> Mask {
                registers.compute_inline(instruction, group)
            }
            #[allow(unsafe_code)]
            // SAFETY: the function needs only the two features that were just detected.
            return Self(|registers, instruction, group| unsafe { compute(registers, instruction, group) });
        }
        Self::PORTABLE
    }
}

/// Repeats `$body` for each listed value of `$op`, so that each copy is compiled with `$op` as a constant.
macro_rules! specialize {
    ($op:ident in [$($first:ident :: $second:ident $(($outer:ident :: $inner:ident))?),*] => $body:expr $(, else $other:expr)?) => {
        match $op {
            $($first::$second $(($outer::$inner))? => {
                let $op = $first::$second $(($outer::$inner))?;
                $body
            })*
            $(_ => $other,)?
        }
    };
}

impl Registers {
    pub fn new(lanes: u32) -> Self {
        let block = Block { registers: [[0; BLOCK]; REGISTERS], fcsr: [0; BLOCK] };
        Self { blocks: vec![block; (lanes as usize).div_ceil(BLOCK)].into() }
    }

    #[inline(always)]
    pub fn get(&self, register: u8, lane: usize) -> u32 {
        self.blocks[lane / BLOCK].read(register)[lane % BLOCK]
    }

    #[inline(always)]
    pub fn set(&mut self, register: u8, lane: usize, value: u32) {
        if register != 0 {
            self.blocks[lane / BLOCK].registers[usize::from(register) % REGISTERS][lane % BLOCK] = value;
        }
    }

    /// Gives a register the same value in all of `lanes`.
    #[inline]
    pub fn fill(&mut self, register: u8, lanes: Mask, value: u32) {
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.write(register, (lanes >> (index * BLOCK)) as u8, [value; BLOCK]);
        }
    }

    pub fn fcsr(&mut self, lane: usize) -> &mut u32 {
        &mut self.blocks[lane / BLOCK].fcsr[lane % BLOCK]
    }

    /// Executes an ALU, float or `cmov` instruction in the lanes of `group`, or evaluates a branch. Returns the lanes
    /// that take the branch, or those in which a float instruction met a reserved rounding mode.
    #[inline(always)]
    pub fn compute(&mut self, host: HostVectors, instruction: &Instruction, group: Mask) -> Mask {
        host.0(self, instruction, group)
    }

    #[inline(always)]
    fn compute_inline(&mut self, instruction: &Instruction, group: Mask) -> Mask {
        let mut answer = 0;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let lanes = (group >> (index * BLOCK)) as u8;
            if lanes != 0 {
                answer |= Mask::from(block.compute(instruction, lanes)) << (index * BLOCK);
            }
        }
        answer
    }
}

impl Block {
    #[inline(always)]
    fn read(&self, register: u8) -> &Vector {
        &self.registers[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    fn write(&mut self, register: u8, lanes: u8, values: Vector) {
        if register != 0 {
            let old = &mut self.registers[usize::from(register) % REGISTERS];
            let chosen = spread(lanes);
            *old = vector(|lane| values[lane] & chosen[lane] | old[lane] & !chosen[lane]);
        }
    }

    #[inline(always)]
    fn compute(&mut self, it: &Instruction, lanes: u8) -> u8 {
        use {AluOp as A, Condition as C, FloatOp as F};
        let (a, b) = (*self.read(it.rs1), *self.read(it.rs2));
        match it.op {
            Op::Alu(op) => {
                let b = vector(|lane| b[lane] | it.immediate as u32);
                let values = specialize!(
                    op in [
                        A::Add, A::Sub, A::Sll, A::Slt, A::Sltu, A::Xor, A::Srl, A::Sra, A::Or, A::And,
                        A::Mul, A::Mulh, A::Mulhsu, A::Mulhu, A::Div, A::Divu, A::Rem, A::Remu
                    ] => vector(|lane| op.on_32(a[lane], b[lane]))
                );
                self.write(it.rd, lanes, values);
                0
            }
            Op::Branch(condition) => {
                let taken = specialize!(
                    condition in [C::Eq, C::Ne, C::Lt, C::Ge, C::Ltu, C::Geu]
                        => vector(|lane| u32::from(condition.holds(a[lane] as i32, b[lane] as i32)) << lane)
                );
                union(taken) as u8 & lanes
            }
            Op::Cmov => {
                let c = *self.read(it.rs3);
                self.write(it.rd, lanes, vector(|lane| if a[lane] != 0 { b[lane] } else { c[lane] }));
                0
            }
            Op::Float(op, _) => {
                let done = specialize!(
                    op in [
                        F::Add, F::Sub, F::Mul, F::Div, F::Sqrt, F::MulAdd, F::MulSub, F::NegMulSub, F::NegMulAdd,
                        F::SignCopy, F::SignNegate, F::SignXor, F::Min, F::Max, F::Eq, F::Lt, F::Le,
                        F::ToInteger(Width::I32), F::FromInteger(Width::I32), F::FromInteger(Width::U32),
                        F::MoveToInteger, F::MoveFromInteger
                    ] => self.float_together(op, it, lanes),
                    else false
                );
                if done { 0 } else { self.float_one_by_one(op, it, lanes) }
            }
            _ => unreachable!("{it:?} needs more than registers"),
        }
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
    fn float_one_by_one(&mut self, op: FloatOp, it: &Instruction, lanes: u8) -> u8 {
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
fn vector(value: impl Fn(usize) -> u32) -> Vector {
    let mut values = [0; BLOCK];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}

/// All ones in the lanes of the mask, and zeros elsewhere.
#[inline(always)]
fn spread(lanes: u8) -> Vector {
    vector(|lane| if u32::from(lanes) & 1 << lane != 0 { u32::MAX } else { 0 })
}

#[inline(always)]
fn union(values: Vector) -> u32 {
    values.iter().fold(0, |all, one| all | one)
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let [portable, best] = [HostVectors::PORTABLE, HostVectors::detect()].map(|host| {
                let mut registers = Registers::new(16);
                values.iter().enumerate().for_each(|(at, &value)| registers.set(1 + at as u8 / 16, at % 16, value));
                let answer = registers.compute(host, &instruction, group.into());
                (answer, registers.blocks.iter().map(|it| (it.registers[4], it.fcsr)).collect::<Vec<_>>())
            });
            assert_eq!(portable, best, "{instruction:?}");
        }
    }
}
