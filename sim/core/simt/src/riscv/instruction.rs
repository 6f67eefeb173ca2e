//! Decoded instructions.

use std::ops::Range;

use warpmesh_isa::map::mma::{REGISTER_A, REGISTER_B, REGISTER_C, SIDE};

/// The width of the integer registers. Both have F, Zfh and Zfbfmin. RV32 adds the warp instructions, and RV64 D and
/// RoCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Xlen {
    Rv32,
    Rv64,
}

/// Registers are numbered together: `x0` to `x31`, then `f0` to `f31` from this number on.
pub const FIRST_FLOAT: u8 = 32;

/// Integer and float registers together.
pub const REGISTERS: usize = 64;

/// The value of [`Instruction::rounding`] that defers to `frm`.
pub const DYNAMIC_ROUNDING: u8 = 7;

/// The bits of an atomic's [`Instruction::ordering`].
pub const ACQUIRE: u8 = 2;
pub const RELEASE: u8 = 1;

/// Bits of each of a fence's [sets](Instruction::fence_sets).
pub const FENCE_READS: u8 = 2;
pub const FENCE_WRITES: u8 = 1;

pub const STACK_POINTER: u8 = 2;

/// The registers that `mma` reads: a row of A, of B and of C.
pub const MMA_A: Range<u8> = row(REGISTER_A);
pub const MMA_B: Range<u8> = row(REGISTER_B);
pub const MMA_C: Range<u8> = row(REGISTER_C);

const fn row(first: u32) -> Range<u8> {
    FIRST_FLOAT + first as u8..FIRST_FLOAT + (first + SIDE) as u8
}

/// One instruction. A register that it does not use is 0, so hazards can be found without looking at `op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub rd: u8,
    pub rs1: u8,
    pub rs2: u8,
    pub rs3: u8,
    /// The `rm` field; 0 in an instruction that does not round.
    pub rounding: u8,
    /// An atomic's `aq` and `rl`, or a fence's predecessor and successor sets.
    pub ordering: u8,
    /// 2 or 4.
    pub bytes: u8,
    /// What it is counted as, once it has been fetched.
    pub class: u8,
    /// The immediate, a CSR's number, or the whole word of an illegal or RoCC instruction.
    pub immediate: i32,
}

impl Instruction {
    /// A four-byte instruction with no operands.
    pub const fn new(op: Op) -> Self {
        Self { op, rd: 0, rs1: 0, rs2: 0, rs3: 0, rounding: 0, ordering: 0, bytes: 4, class: 0, immediate: 0 }
    }

    /// A fence's predecessor and successor sets.
    pub fn fence_sets(&self) -> (u8, u8) {
        (self.ordering >> 4, self.ordering & 0xF)
    }

    /// What a jump does to the call stack, by the link-register convention.
    pub fn linkage(&self) -> Linkage {
        match (self.rd, self.rs1) {
            (1 | 5, _) => Linkage::Call,
            (_, 1 | 5) => Linkage::Return,
            _ => Linkage::Jump,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Call,
    Return,
    Jump,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Op {
    /// `rs1` with `rs2 + immediate`, one of which is zero. `lui` is an addition to `x0`.
    Alu(AluOp),
    /// RV64's forms that work on the low 32 bits.
    AluWord(AluOp),
    Auipc,
    Jal,
    Jalr,
    Branch(Condition),
    /// Into an integer or a float register.
    Load(Width),
    Store(Width),
    LoadReserved(Width),
    StoreConditional(Width),
    Amo(AmoOp, Width),
    Float(FloatOp, Precision),
    /// The source is `rs1` plus the five-bit constant that the immediate forms have in its place.
    Csr(CsrOp, u8),
    Fence,
    FenceI,
    Ecall,
    Ebreak,
    Mret,
    Wfi,
    SfenceVma,
    Warp(WarpOp),
    Collective(Collective),
    /// Its registers are fixed, and are not among the instruction's.
    Mma(Format),
    /// `wgbar`.
    GroupBarrier,
    Channel(ChannelOp),
    Cmov,
    /// `MARK_BEG` and `MARK_END`, which are no-ops that the simulator notices.
    Mark(Mark),
    /// A matrix-unit command in custom-3.
    Rocc,
    Illegal,
    /// Stands for an instruction at an address outside main memory.
    Unfetchable,
}

impl Op {
    pub fn accesses_memory(self) -> bool {
        matches!(
            self,
            Self::Load(_) | Self::Store(_) | Self::LoadReserved(_) | Self::StoreConditional(_) | Self::Amo(..)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AluOp {
    Add,
    Sub,
    Sll,
    Slt,
    Sltu,
    Xor,
    Srl,
    Sra,
    Or,
    And,
    Mul,
    Mulh,
    Mulhsu,
    Mulhu,
    Div,
    Divu,
    Rem,
    Remu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Ltu,
    Geu,
}

/// The size and signedness of an integer, in memory or in a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    /// What `flh` loads: two bytes, which are widened with ones.
    Boxed16 = 9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmoOp {
    Swap,
    Add,
    Xor,
    And,
    Or,
    Min,
    Max,
    Minu,
    Maxu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CsrOp {
    Write,
    Set,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Half,
    /// bfloat16, which has only conversions to and from single precision.
    Bfloat,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    MulAdd,
    MulSub,
    NegMulSub,
    NegMulAdd,
    SignCopy,
    SignNegate,
    SignXor,
    Min,
    Max,
    Eq,
    Lt,
    Le,
    Class,
    ToInteger(Width),
    FromInteger(Width),
    /// From this precision.
    Convert(Precision),
    MoveToInteger,
    MoveFromInteger,
}

/// Instructions that change which lanes and warps run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpOp {
    Tmc,
    Wspawn,
    Split,
    Join,
    Bar,
    Pred,
}

/// Instructions that the lanes of a warp perform together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    VoteAll,
    VoteAny,
    VoteUniform,
    Ballot,
    ShuffleUp,
    ShuffleDown,
    ShuffleButterfly,
    ShuffleIndex,
}

/// The type of a tile's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Fp32,
    Int32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelOp {
    pub is_write: bool,
    pub is_blocking: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Begin,
    End,
    /// Of the region whose name `rs1` points to.
    Enter,
    Leave,
}
