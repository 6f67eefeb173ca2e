//! A small function for each common operation, chosen when an instruction is decoded, so that issuing it takes one
//! indirect call. Each is compiled once for any host, and on x86 again with AVX2 and FMA.

use warpmesh_engine::MainMemory;

use super::prepared::{Handler, Prepared, Step};
use super::words;
use crate::cluster::Core;
use crate::cluster::execute::moves_stack_pointer;
use crate::cluster::registers::{BLOCK, Block, Vector, vector};
use crate::cluster::timing::{ALU_LATENCY, alu_latency, float_latency};
use crate::riscv::{AluOp, Condition, FloatOp, Instruction, Op, Precision, Width};

impl From<Instruction> for Prepared {
    fn from(it: Instruction) -> Self {
        Self { it, handler: if moves_stack_pointer(&it) { decline } else { select(it.op) } }
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// The best handler for `op` that this host can run. All give the same bits.
pub fn select(op: Op) -> Handler {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[allow(unsafe_code)]
        // SAFETY: the function and its handlers need only the features that were just detected.
        return unsafe { with_avx2(op) };
    }
    portable(op)
}

/// A handler with these attributes, written as a closure. A true closure would be reached through a second call.
///
/// Nor should a body hand a closure to a library function, which lacks the attributes and so cannot inline it.
macro_rules! handler {
    (
        [$($attribute:meta)?] $(#[$more:meta])?
        |$block:pat_param, $it:pat_param, $lanes:pat_param, $now:pat_param, $core:pat_param, $memory:pat_param|
        $body:expr
    ) => {{
        $(#[$attribute])?
        $(#[$more])?
        fn handler(
            $block: &mut Block, $it: &Instruction, $lanes: u8, $now: u64, $core: &mut Core, $memory: &MainMemory,
        ) -> Step {
            $body
        }
        handler
    }};
}

/// Defines a function that chooses handlers, all with these attributes. `$pick` is for [`words::load`].
///
/// A rarer case has a handler of its own, or the usual case would pay for its registers.
macro_rules! handlers {
    ($name:ident, $pick:expr, $with:tt) => {
        handlers!($name, $pick, $with, $with,
            [Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And, Mul, Mulh, Mulhsu, Mulhu],
            [Eq, Ne, Lt, Ge, Ltu, Geu],
            [I8, I16, I32, U8, U16, Boxed16],
            Single: [
                Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd, SignCopy, SignNegate, SignXor, Min, Max,
                Eq, Lt, Le, ToInteger(Width::I32), FromInteger(Width::I32), FromInteger(Width::U32), MoveToInteger,
                MoveFromInteger, Convert(Precision::Half), Convert(Precision::Bfloat)
            ],
            Half: [
                Add, Sub, Mul, Div, MulAdd, SignCopy, SignNegate, SignXor, Min, Max, Eq, Lt, Le, MoveToInteger,
                MoveFromInteger, Convert(Precision::Single)
            ],
            Bfloat: [Convert(Precision::Single)]
        );
    };
    (
        $name:ident, $pick:expr, [$($attribute:meta)?], $with:tt,
        [$($alu:ident),*], [$($condition:ident),*], [$($width:ident),*],
        $($precision:ident: [$($float:ident $(($of:path))?),*]),*
    ) => {
        $(#[$attribute])?
        pub(super) fn $name(op: Op) -> Handler {
            match op {
                $(Op::Alu(AluOp::$alu) => handler!($with |block, it, lanes, now, _, _| {
                    block.alu(AluOp::$alu, it, lanes);
                    Step::computed(0, now + alu_latency(AluOp::$alu).expect("the divider is left to the plain code"))
                }),)*
                $(Op::Branch(Condition::$condition) => handler!($with |block, it, lanes, now, _, _| {
                    Step::computed(block.branch(Condition::$condition, it, lanes), now)
                }),)*
                $($(Op::Float(FloatOp::$float $(($of))?, Precision::$precision) => {
                    const OP: FloatOp = FloatOp::$float $(($of))?;
                    handler!($with |block, it, lanes, now, core, memory| {
                        if block.float_inexact(OP, Precision::$precision, it, lanes) {
                            return Step::computed(0, now + float_latency(OP));
                        }
                        let rest: Handler = handler!($with #[inline(never)] |block, it, lanes, now, _, _| {
                            let reserved = block.float_any(OP, Precision::$precision, it, lanes);
                            Step::computed(reserved, now + float_latency(OP))
                        });
                        rest(block, it, lanes, now, core, memory)
                    })
                })*)*
                Op::Float(..) => float_one_by_one,
                Op::Cmov => handler!($with |block, it, lanes, now, _, _| {
                    block.cmov(it, lanes);
                    Step::computed(0, now + ALU_LATENCY)
                }),
                $(Op::Load(Width::$width) => handler!($with |block, it, lanes, now, core, memory| {
                    let scattered: Handler = handler!($with #[inline(never)] |block, it, lanes, now, core, memory| {
                        words::load_scattered(block, (it, Width::$width), lanes, now, core, memory)
                    });
                    match words::load(block, (it, Width::$width), lanes, now, core, memory, $pick) {
                        Some(step) => step,
                        None => scattered(block, it, lanes, now, core, memory),
                    }
                }),)*
                _ => decline,
            }
        }
    };
}

handlers!(portable, |line, words| vector(|lane| line[words[lane] as usize % BLOCK]), []);
#[cfg(target_arch = "x86_64")]
handlers!(with_avx2, |line, words| permute(line, words), [target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]);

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

/// Not for a branch, which this would make taken.
fn decline(_: &mut Block, _: &Instruction, lanes: u8, _: u64, _: &mut Core, _: &MainMemory) -> Step {
    Step::declined(lanes)
}

fn float_one_by_one(block: &mut Block, it: &Instruction, lanes: u8, now: u64, _: &mut Core, _: &MainMemory) -> Step {
    let Op::Float(op, precision) = it.op else { unreachable!("{it:?} is not a float instruction") };
    Step::computed(block.float(op, precision, it, lanes), now + float_latency(op))
}
