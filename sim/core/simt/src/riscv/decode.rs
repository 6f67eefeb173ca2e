//! Turns instruction words into [`Instruction`]s. Every reserved encoding becomes [`Op::Illegal`].

use warpmesh_isa::map::{MARK_BEGIN, MARK_END, MARK_ENTER, MARK_LEAVE, mma};

use super::compressed::expand;
use super::opcode::EBREAK;
use super::*;

/// A write to `cycle`, which compilers use as the instruction that always traps.
const UNIMP: u32 = 0xC000_1073;

/// Decodes the instruction that starts in the low bits of `word`.
pub fn decode(word: u32, xlen: Xlen) -> Instruction {
    let (word, full, bytes) =
        if word & 3 == 3 { (word, Some(word), 4) } else { (word & 0xFFFF, expand(word & 0xFFFF, xlen), 2) };
    let illegal = Instruction { immediate: word as i32, ..Instruction::new(Op::Illegal) };
    let decoded = full.and_then(|word| Word { word, rv64: xlen == Xlen::Rv64 }.decode());
    Instruction { bytes, ..decoded.unwrap_or(illegal) }
}

/// What to add to the report of a word that is illegal on the cluster, if a program may well have it on purpose.
pub fn hint_for_cluster(word: u32) -> &'static str {
    use opcode::*;
    const NO_DOUBLES: &str = ": the cluster has no double precision; compile for rv32imaf";
    // RV64 knows the widths and precisions that RV32 lacks.
    let fields = Word { word, rv64: true };
    match fields.opcode() {
        _ if word == 0 => ": there is no code here",
        _ if word == UNIMP => ": `unimp`, as `__builtin_trap()` or code that should be unreachable executes",
        CUSTOM_0 if fields.funct7() == mma::FUNCT7 && fields.funct3() == 0 => {
            ": `mma` takes FP32 or int32, and the same for its inputs and its output"
        }
        CUSTOM_3 => ": the cluster has no RoCC port or tensor core; include gemmini_mmio.h to drive the matrix unit",
        LOAD_FP | STORE_FP if fields.width() == Some(Width::I64) => NO_DOUBLES,
        MADD | MSUB | NMSUB | NMADD | OP_FP if fields.precision() == Some(Precision::Double) => NO_DOUBLES,
        _ => "",
    }
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    word: u32,
    rv64: bool,
}

impl Word {
    pub(super) fn bits(self, high: u32, low: u32) -> u32 {
        (self.word >> low) & ((1 << (high - low + 1)) - 1)
    }

    fn opcode(self) -> u32 {
        self.bits(6, 0)
    }

    pub(super) fn funct3(self) -> usize {
        self.bits(14, 12) as usize
    }

    pub(super) fn funct7(self) -> u32 {
        self.bits(31, 25)
    }

    /// The sign bit, spread over bit `low` and above.
    fn sign(self, low: u32) -> u32 {
        ((self.word as i32 >> 31) << low) as u32
    }

    pub(super) fn r_type(self, op: Op) -> Instruction {
        let [rd, rs1, rs2] = [7, 15, 20].map(|low| self.bits(low + 4, low) as u8);
        Instruction { rd, rs1, rs2, ..Instruction::new(op) }
    }

    fn i_type(self, op: Op) -> Instruction {
        Instruction { rs2: 0, immediate: self.word as i32 >> 20, ..self.r_type(op) }
    }

    fn s_type(self, op: Op) -> Instruction {
        let immediate = self.sign(11) | self.bits(30, 25) << 5 | self.bits(11, 7);
        Instruction { rd: 0, immediate: immediate as i32, ..self.r_type(op) }
    }

    fn b_type(self, op: Op) -> Instruction {
        let immediate = self.sign(12) | self.bits(7, 7) << 11 | self.bits(30, 25) << 5 | self.bits(11, 8) << 1;
        Instruction { rd: 0, immediate: immediate as i32, ..self.r_type(op) }
    }

    fn u_type(self, op: Op) -> Instruction {
        Instruction { rs1: 0, rs2: 0, immediate: (self.word & !0xFFF) as i32, ..self.r_type(op) }
    }

    fn j_type(self, op: Op) -> Instruction {
        let immediate = self.sign(20) | self.bits(19, 12) << 12 | self.bits(20, 20) << 11 | self.bits(30, 21) << 1;
        Instruction { immediate: immediate as i32, ..self.u_type(op) }
    }

    fn decode(self) -> Option<Instruction> {
        use opcode::*;
        const RS1_BITS: u32 = 0x1F << 15;
        let funct3 = self.funct3();
        Some(match self.opcode() {
            _ if self.word == MARK_BEGIN => Instruction::new(Op::Mark(Mark::Begin)),
            _ if self.word == MARK_END => Instruction::new(Op::Mark(Mark::End)),
            _ if self.word & !RS1_BITS == MARK_ENTER => self.i_type(Op::Mark(Mark::Enter)),
            _ if self.word & !RS1_BITS == MARK_LEAVE => self.i_type(Op::Mark(Mark::Leave)),
            LUI => self.u_type(Op::Alu(AluOp::Add)),
            AUIPC => self.u_type(Op::Auipc),
            JAL => self.j_type(Op::Jal),
            JALR if funct3 == 0 => self.i_type(Op::Jalr),
            BRANCH => {
                use Condition::*;
                self.b_type(Op::Branch(
                    [Some(Eq), Some(Ne), None, None, Some(Lt), Some(Ge), Some(Ltu), Some(Geu)][funct3]?,
                ))
            }
            LOAD => self.i_type(Op::Load(self.width()?)),
            STORE if funct3 < 4 => self.s_type(Op::Store(self.width()?)),
            LOAD_FP if matches!(funct3, 1..4) => {
                let load = self.i_type(Op::Load(if funct3 == 1 { Width::Boxed16 } else { self.width()? }));
                Instruction { rd: load.rd + FIRST_FLOAT, ..load }
            }
            STORE_FP if matches!(funct3, 1..4) => {
                let store = self.s_type(Op::Store(self.width()?));
                Instruction { rs2: store.rs2 + FIRST_FLOAT, ..store }
            }
            OP_IMM => self.alu_immediate(Op::Alu, if self.rv64 { 6 } else { 5 })?,
            OP_IMM_32 if self.rv64 && matches!(funct3, 0 | 1 | 5) => self.alu_immediate(Op::AluWord, 5)?,
            OP => self.r_type(Op::Alu(self.alu_op(self.funct7())?)),
            OP_32 if self.rv64 && matches!((self.funct7(), funct3), (0 | 0x20, 0 | 1 | 5) | (1, 0 | 4..)) => {
                self.r_type(Op::AluWord(self.alu_op(self.funct7())?))
            }
            AMO if matches!(funct3, 2 | 3) => Instruction { ordering: self.bits(26, 25) as u8, ..self.atomic()? },
            MADD => self.fused(FloatOp::MulAdd)?,
            MSUB => self.fused(FloatOp::MulSub)?,
            NMSUB => self.fused(FloatOp::NegMulSub)?,
            NMADD => self.fused(FloatOp::NegMulAdd)?,
            OP_FP => self.float()?,
            MISC_MEM if funct3 == 0 => Instruction { ordering: self.bits(27, 20) as u8, ..Instruction::new(Op::Fence) },
            MISC_MEM if funct3 == 1 => Instruction::new(Op::FenceI),
            SYSTEM => self.system()?,
            CUSTOM_0 if !self.rv64 => self.warp()?,
            CUSTOM_1 if !self.rv64 => self.cmov()?,
            CUSTOM_3 if self.rv64 => {
                // funct3 says which of rd, rs1 and rs2 are registers.
                let all = self.r_type(Op::Rocc);
                let [rd, rs1, rs2] = [(all.rd, 4), (all.rs1, 2), (all.rs2, 1)]
                    .map(|(register, bit)| if funct3 & bit != 0 { register } else { 0 });
                Instruction { rd, rs1, rs2, immediate: self.word as i32, ..all }
            }
            _ => return None,
        })
    }

    fn width(self) -> Option<Width> {
        use Width::*;
        let width = *[I8, I16, I32, I64, U8, U16, U32].get(self.funct3())?;
        (self.rv64 || !matches!(width, I64 | U32)).then_some(width)
    }

    fn alu_op(self, funct7: u32) -> Option<AluOp> {
        use AluOp::*;
        Some(match (funct7, self.funct3()) {
            (0, funct3) => [Add, Sll, Slt, Sltu, Xor, Srl, Or, And][funct3],
            (1, funct3) => [Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu][funct3],
            (0x20, 0) => Sub,
            (0x20, 5) => Sra,
            _ => return None,
        })
    }

    fn alu_immediate(self, kind: fn(AluOp) -> Op, shift_bits: u32) -> Option<Instruction> {
        if !matches!(self.funct3(), 1 | 5) {
            return Some(self.i_type(kind(self.alu_op(0)?)));
        }
        let funct7 = self.bits(31, 20 + shift_bits) << (shift_bits - 5);
        let op = self.alu_op(funct7).filter(|_| funct7 != 1)?;
        Some(Instruction { immediate: self.bits(19 + shift_bits, 20) as i32, ..self.i_type(kind(op)) })
    }

    fn atomic(self) -> Option<Instruction> {
        use AmoOp::*;
        let width = self.width()?;
        Some(self.r_type(match self.bits(31, 27) {
            1 => Op::Amo(Swap, width),
            2 if self.bits(24, 20) == 0 => Op::LoadReserved(width),
            3 => Op::StoreConditional(width),
            funct5 if funct5 % 4 == 0 => Op::Amo([Add, Xor, Or, And, Min, Max, Minu, Maxu][funct5 as usize / 4], width),
            _ => return None,
        }))
    }

    fn precision(self) -> Option<Precision> {
        self.format(self.bits(26, 25))
    }

    fn format(self, number: u32) -> Option<Precision> {
        match number {
            0 => Some(Precision::Single),
            1 if self.rv64 => Some(Precision::Double),
            2 => Some(Precision::Half),
            _ => None,
        }
    }

    /// The conversion between two precisions that has this in place of `rs2`.
    fn conversion(self, variant: u8) -> Option<Op> {
        use Precision::*;
        let (from, to) = match (variant, self.precision()?) {
            (6, Single) => (Bfloat, Single),
            (8, Half) => (Single, Bfloat),
            (_, to) => (self.format(variant.into())?, to),
        };
        (from != to).then_some(Op::Float(FloatOp::Convert(from), to))
    }

    fn rounding(self) -> Option<u8> {
        Some(self.funct3() as u8).filter(|mode| !matches!(mode, 5 | 6))
    }

    /// An instruction whose three registers are all float registers.
    fn float_type(self, op: FloatOp) -> Option<Instruction> {
        let it = self.r_type(Op::Float(op, self.precision()?));
        Some(Instruction { rd: it.rd + FIRST_FLOAT, rs1: it.rs1 + FIRST_FLOAT, rs2: it.rs2 + FIRST_FLOAT, ..it })
    }

    fn fused(self, op: FloatOp) -> Option<Instruction> {
        let rs3 = self.bits(31, 27) as u8 + FIRST_FLOAT;
        Some(Instruction { rs3, rounding: self.rounding()?, ..self.float_type(op)? })
    }

    fn float(self) -> Option<Instruction> {
        use FloatOp::*;
        let Instruction { rd, rs1, rs2: variant, .. } = self.r_type(Op::Illegal);
        let integer = [Width::I32, Width::U32, Width::I64, Width::U64][..if self.rv64 { 4 } else { 2 }]
            .get(usize::from(variant))
            .copied();
        let rounded = |op| Some(Instruction { rounding: self.rounding()?, ..self.float_type(op)? });
        let unary = |it: Instruction| Instruction { rs2: 0, ..it };
        let chosen = |ops: &[FloatOp]| self.float_type(*ops.get(self.funct3())?);
        Some(match self.bits(31, 27) {
            funct5 @ 0..4 => rounded([Add, Sub, Mul, Div][funct5 as usize])?,
            0x04 => chosen(&[SignCopy, SignNegate, SignXor])?,
            0x05 => chosen(&[Min, Max])?,
            0x08 => Instruction { op: self.conversion(variant)?, ..unary(rounded(Add)?) },
            0x0B if variant == 0 => unary(rounded(Sqrt)?),
            0x14 => Instruction { rd, ..chosen(&[Le, Lt, Eq])? },
            0x18 => Instruction { rd, ..unary(rounded(ToInteger(integer?))?) },
            0x1A => Instruction { rs1, ..unary(rounded(FromInteger(integer?))?) },
            0x1C if variant == 0 => Instruction { rd, ..unary(chosen(&[MoveToInteger, Class])?) },
            0x1E if variant == 0 => Instruction { rs1, ..unary(chosen(&[MoveFromInteger])?) },
            _ => return None,
        })
    }

    fn system(self) -> Option<Instruction> {
        let op = match self.funct3() % 4 {
            _ if self.word == UNIMP => return None,
            1 => CsrOp::Write,
            2 => CsrOp::Set,
            3 => CsrOp::Clear,
            _ => {
                return Some(Instruction::new(match self.word {
                    0x0000_0073 => Op::Ecall,
                    EBREAK => Op::Ebreak,
                    0x3020_0073 if self.rv64 => Op::Mret,
                    0x1050_0073 if self.rv64 => Op::Wfi,
                    word if self.rv64 && word & 0xFE00_7FFF == 0x1200_0073 => Op::SfenceVma,
                    _ => return None,
                }));
            }
        };
        let it = Instruction { immediate: self.bits(31, 20) as i32, ..self.i_type(Op::Csr(op, 0)) };
        Some(if self.funct3() < 4 { it } else { Instruction { op: Op::Csr(op, it.rs1), rs1: 0, ..it } })
    }
}
