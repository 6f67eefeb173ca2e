//! A small function for each common operation, chosen when an instruction is decoded, so that issuing it takes one
//! indirect call. Each is compiled once for any host, and on x86 again with AVX2 and FMA.

use warpmesh_engine::MainMemory;

use super::issue::Prepared;
use super::registers::{BLOCK, Block, Vector, vector};
use super::scheduler::Wheel;
use super::sprint::{Progress, Sprint, sprint};
use super::timing::{ALU_LATENCY, Gaps, alu_latency, float_latency};
use super::warp::Warp;
use super::{Core, words};
use crate::lanes::Mask;
use crate::riscv::{AluOp, Condition, Fetcher, FloatOp, Instruction, Op, Width};
use crate::stall::{Stall, Until};

/// Runs an instruction, issued in some cycle, in some lanes of a block.
pub(super) type Kernel = fn(&mut Block, &Instruction, u8, u64, &mut Core, &MainMemory) -> Step;

/// What a kernel did.
pub struct Step {
    /// Lanes that need more: they take a branch, met a reserved rounding mode, or were left to the general code.
    pub answer: Mask,
    /// When the result is there.
    pub done: Until,
}

impl Step {
    pub fn declined(lanes: u8) -> Self {
        Self { answer: lanes.into(), done: Until::default() }
    }

    #[inline(always)]
    fn computed(answer: u8, done: u64) -> Self {
        Self { answer: answer.into(), done: Until::new(done, Stall::Arithmetic) }
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// The best kernel for `op` that this host can run. All give the same bits.
pub(super) fn select(op: Op) -> Kernel {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[allow(unsafe_code)]
        // SAFETY: the function and its kernels need only the features that were just detected.
        return unsafe { with_avx2(op) };
    }
    portable(op)
}

/// The same for the loop that calls the kernels, which gains from the instructions on bits.
pub(super) fn select_sprint() -> Sprint {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "bmi1,bmi2")]
        fn with_bmi() -> Sprint {
            #[target_feature(enable = "bmi1,bmi2")]
            fn compiled(
                progress: &mut Progress,
                wheel: &mut Wheel,
                warps: &mut [Warp],
                cores: &mut [Core],
                fetcher: &mut Fetcher<Prepared>,
                memory: &MainMemory,
                gaps: &Gaps,
            ) -> Option<(usize, Mask)> {
                sprint(progress, wheel, warps, cores, fetcher, memory, gaps)
            }
            compiled
        }
        #[allow(unsafe_code)]
        // SAFETY: the loop needs only features that were just detected.
        return unsafe { with_bmi() };
    }
    sprint
}

/// A kernel with these attributes, written as a closure. A true closure would be reached through a second call.
///
/// Nor should a body hand a closure to a library function, which lacks the attributes and so cannot inline it.
macro_rules! kernel {
    (
        [$($attribute:meta)?] $(#[$more:meta])?
        |$block:pat_param, $it:pat_param, $lanes:pat_param, $now:pat_param, $core:pat_param, $memory:pat_param|
        $body:expr
    ) => {{
        $(#[$attribute])?
        $(#[$more])?
        fn kernel(
            $block: &mut Block, $it: &Instruction, $lanes: u8, $now: u64, $core: &mut Core, $memory: &MainMemory,
        ) -> Step {
            $body
        }
        kernel
    }};
}

/// Defines a function that chooses kernels, all with these attributes. `$pick` is for [`words::load`].
///
/// A rarer case has a kernel of its own, or the usual case would pay for its registers.
macro_rules! kernels {
    ($name:ident, $pick:expr, $with:tt) => {
        kernels!($name, $pick, $with, $with,
            [Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And, Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu],
            [Eq, Ne, Lt, Ge, Ltu, Geu],
            [
                Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd, SignCopy, SignNegate, SignXor, Min, Max,
                Eq, Lt, Le, ToInteger(I32), FromInteger(I32), FromInteger(U32), MoveToInteger, MoveFromInteger
            ]
        );
    };
    (
        $name:ident, $pick:expr, [$($attribute:meta)?], $with:tt,
        [$($alu:ident),*], [$($condition:ident),*], [$($float:ident $(($width:ident))?),*]
    ) => {
        $(#[$attribute])?
        fn $name(op: Op) -> Kernel {
            match op {
                $(Op::Alu(AluOp::$alu) => kernel!($with |block, it, lanes, now, _, _| {
                    block.alu(AluOp::$alu, it, lanes);
                    // The divider is shared, so a division's time is left to the general code.
                    let Some(latency) = alu_latency(AluOp::$alu) else { return Step::declined(lanes) };
                    Step::computed(0, now + latency)
                }),)*
                $(Op::Branch(Condition::$condition) => kernel!($with |block, it, lanes, now, _, _| {
                    Step::computed(block.branch(Condition::$condition, it, lanes), now)
                }),)*
                $(Op::Float(FloatOp::$float $((Width::$width))?, _) => kernel!($with |block, it, lanes, now, core, ram| {
                    let op = FloatOp::$float $((Width::$width))?;
                    if block.float_inexact(op, it, lanes) {
                        return Step::computed(0, now + float_latency(op));
                    }
                    let rest: Kernel = kernel!($with #[inline(never)] |block, it, lanes, now, _, _| {
                        let op = FloatOp::$float $((Width::$width))?;
                        Step::computed(block.float(op, it, lanes), now + float_latency(op))
                    });
                    rest(block, it, lanes, now, core, ram)
                }),)*
                Op::Float(..) => float_one_by_one,
                Op::Cmov => kernel!($with |block, it, lanes, now, _, _| {
                    block.cmov(it, lanes);
                    Step::computed(0, now + ALU_LATENCY)
                }),
                Op::Load(Width::I32) => kernel!($with |block, it, lanes, now, core, memory| {
                    let scattered: Kernel = kernel!($with #[inline(never)] |block, it, lanes, now, core, memory| {
                        words::load_scattered(block, it, lanes, now, core, memory)
                    });
                    match words::load(block, it, lanes, now, core, memory, $pick) {
                        Some(step) => step,
                        None => scattered(block, it, lanes, now, core, memory),
                    }
                }),
                _ => decline,
            }
        }
    };
}

kernels!(portable, |line, words| vector(|lane| line[words[lane] as usize % BLOCK]), []);
#[cfg(target_arch = "x86_64")]
kernels!(with_avx2, |line, words| permute(line, words), [target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]);

/// The one vector instruction that the compiler does not find by itself.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[allow(unsafe_code)]
fn permute(line: Vector, words: Vector) -> Vector {
    use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};
    use std::mem::transmute;
    // SAFETY: both types are 32 bytes, any of which are valid.
    unsafe {
        transmute::<__m256i, Vector>(_mm256_permutevar8x32_epi32(
            transmute::<Vector, __m256i>(line),
            transmute::<Vector, __m256i>(words),
        ))
    }
}

pub(super) fn decline(_: &mut Block, _: &Instruction, lanes: u8, _: u64, _: &mut Core, _: &MainMemory) -> Step {
    Step::declined(lanes)
}

fn float_one_by_one(block: &mut Block, it: &Instruction, lanes: u8, now: u64, _: &mut Core, _: &MainMemory) -> Step {
    let Op::Float(op, _) = it.op else { unreachable!("{it:?} is not a float instruction") };
    Step::computed(block.float_one_by_one(op, it, lanes), now + float_latency(op))
}
#[cfg(test)]
mod tests;
