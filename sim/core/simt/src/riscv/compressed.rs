//! The C extension: each 16-bit instruction is rewritten as the 32-bit one that it stands for.

use super::opcode::*;
use super::{STACK_POINTER, Xlen};

const RA: u32 = 1;
const SP: u32 = STACK_POINTER as u32;

/// The 32-bit form of `half`, or `None` if it is reserved.
pub fn expand(half: u32, xlen: Xlen) -> Option<u32> {
    let rv64 = xlen == Xlen::Rv64;
    let bits = |high: u32, low: u32| (half >> low) & ((1 << (high - low + 1)) - 1);
    // Gathers an immediate from `(high, low, where the low bit goes)` pieces.
    let gather =
        |pieces: &[(u32, u32, u32)]| pieces.iter().fold(0, |all, &(high, low, to)| all | bits(high, low) << to);
    let sign = |from: u32| bits(12, 12).wrapping_neg() << from;
    let nonzero = |value: u32| (value != 0).then_some(value);

    let (rd, rs2) = (bits(11, 7), bits(6, 2));
    let (short_rs1, short_rs2) = (8 + bits(9, 7), 8 + bits(4, 2));
    let immediate = sign(5) | bits(6, 2);
    let shift = immediate & 0x3F;
    let jump = || sign(11) | gather(&[(11, 11, 4), (10, 9, 8), (8, 8, 10), (7, 7, 6), (6, 6, 7), (5, 3, 1), (2, 2, 5)]);

    let funct3 = bits(15, 13);
    // For loads and stores: whether the register is a float one, and funct3 of the full form.
    let (float, size) = match funct3 % 4 {
        1 => (true, 3),
        3 if rv64 => (false, 3),
        3 => (true, 2),
        _ => (false, 2),
    };
    let (load, store) = if float { (LOAD_FP, STORE_FP) } else { (LOAD, STORE) };
    let offset = |word: &[_], double: &[_]| gather(if size == 2 { word } else { double });
    let short_offset = || offset(&[(12, 10, 3), (6, 6, 2), (5, 5, 6)], &[(12, 10, 3), (6, 5, 6)]);

    Some(match (bits(1, 0), funct3) {
        (0, 0) => i_type(OP_IMM, 0, short_rs2, SP, nonzero(gather(&[(12, 11, 4), (10, 7, 6), (6, 6, 2), (5, 5, 3)]))?),
        (0, 1..=3) => i_type(load, size, short_rs2, short_rs1, short_offset()),
        (0, 5..=7) => s_type(store, size, short_rs1, short_rs2, short_offset()),

        (1, 0) => i_type(OP_IMM, 0, rd, rd, immediate),
        (1, 1) if rv64 => i_type(OP_IMM_32, 0, nonzero(rd)?, rd, immediate),
        (1, 1) => j_type(RA, jump()),
        (1, 2) => i_type(OP_IMM, 0, rd, 0, immediate),
        (1, 3) if rd == SP => {
            i_type(OP_IMM, 0, SP, SP, nonzero(sign(9) | gather(&[(6, 6, 4), (5, 5, 6), (4, 3, 7), (2, 2, 5)]))?)
        }
        (1, 3) => nonzero(immediate)? << 12 | rd << 7 | LUI,
        (1, 4) => match (bits(11, 10), bits(12, 12), bits(6, 5) as usize) {
            (0, ..) => i_type(OP_IMM, 5, short_rs1, short_rs1, shift),
            (1, ..) => i_type(OP_IMM, 5, short_rs1, short_rs1, 0x400 | shift),
            (2, ..) => i_type(OP_IMM, 7, short_rs1, short_rs1, immediate),
            (_, 0, op) => r_type(OP, [0, 4, 6, 7][op], [0x20, 0, 0, 0][op], short_rs1, short_rs1, short_rs2),
            (_, _, op @ 0..2) => r_type(OP_32, 0, [0x20, 0][op], short_rs1, short_rs1, short_rs2),
            _ => return None,
        },
        (1, 5) => j_type(0, jump()),
        (1, 6 | 7) => b_type(funct3 - 6, short_rs1, sign(8) | gather(&[(11, 10, 3), (6, 5, 6), (4, 3, 1), (2, 2, 5)])),

        (2, 0) => i_type(OP_IMM, 1, rd, rd, shift),
        (2, 1..=3) if float || rd != 0 => i_type(
            load,
            size,
            rd,
            SP,
            offset(&[(12, 12, 5), (6, 4, 2), (3, 2, 6)], &[(12, 12, 5), (6, 5, 3), (4, 2, 6)]),
        ),
        (2, 4) => match (bits(12, 12), rd, rs2) {
            (0, 0, 0) => return None,
            (0, _, 0) => i_type(JALR, 0, 0, rd, 0),
            (0, ..) => r_type(OP, 0, 0, rd, 0, rs2),
            (_, 0, 0) => EBREAK,
            (_, _, 0) => i_type(JALR, 0, RA, rd, 0),
            _ => r_type(OP, 0, 0, rd, rd, rs2),
        },
        (2, 5..=7) => s_type(store, size, SP, rs2, offset(&[(12, 9, 2), (8, 7, 6)], &[(12, 10, 3), (9, 7, 6)])),
        _ => return None,
    })
}

fn r_type(opcode: u32, funct3: u32, funct7: u32, rd: u32, rs1: u32, rs2: u32) -> u32 {
    funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode
}

fn i_type(opcode: u32, funct3: u32, rd: u32, rs1: u32, immediate: u32) -> u32 {
    immediate << 20 | r_type(opcode, funct3, 0, rd, rs1, 0)
}

fn s_type(opcode: u32, funct3: u32, rs1: u32, rs2: u32, offset: u32) -> u32 {
    r_type(opcode, funct3, offset >> 5, offset & 0x1F, rs1, rs2)
}

/// A comparison with zero.
fn b_type(funct3: u32, rs1: u32, offset: u32) -> u32 {
    s_type(BRANCH, funct3, rs1, 0, (offset >> 12 & 1) << 11 | offset & 0x7FE | offset >> 11 & 1)
}

fn j_type(rd: u32, offset: u32) -> u32 {
    (offset >> 20 & 1) << 31 | (offset & 0x7FE) << 20 | (offset >> 11 & 1) << 20 | offset & 0xF_F000 | rd << 7 | JAL
}
