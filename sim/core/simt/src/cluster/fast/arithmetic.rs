//! The instructions that touch only registers, on a block of lanes at once.
//!
//! The loops have a fixed length and no branches on data, so the compiler vectorises them. A branch answers with the
//! lanes that take it, and a float instruction with those that met a reserved rounding mode.

use rustc_apfloat::Round;

use crate::cluster::registers::{BLOCK, Block, spread, union, vector};
use crate::riscv::float::{self, flag, host};
use crate::riscv::{AluOp, Condition, DYNAMIC_ROUNDING, FloatOp, Instruction, Precision};

impl Block {
    #[inline(always)]
    pub fn alu(&mut self, op: AluOp, it: &Instruction, lanes: u8) {
        let (a, b) = (self.read(it.rs1), self.read(it.rs2));
        self.write(it.rd, lanes, vector(|lane| op.on_32(a[lane], b[lane] | it.immediate as u32)));
    }

    #[inline(always)]
    pub fn branch(&self, condition: Condition, it: &Instruction, lanes: u8) -> u8 {
        let (a, b) = (self.read(it.rs1), self.read(it.rs2));
        // With the bits from a table, the compiler keeps to vectors.
        let bits = std::hint::black_box(&[1, 2, 4, 8, 16, 32, 64, 128]);
        union(vector(|lane| u32::from(condition.holds(a[lane] as i32, b[lane] as i32)).wrapping_neg() & bits[lane]))
            as u8
            & lanes
    }

    #[inline(always)]
    pub fn cmov(&mut self, it: &Instruction, lanes: u8) {
        let (test, yes, no) = (*self.read(it.rs1), *self.read(it.rs2), *self.read(it.rs3));
        self.write(it.rd, lanes, vector(|lane| if test[lane] != 0 { yes[lane] } else { no[lane] }));
    }

    #[inline(always)]
    pub fn float_any(&mut self, op: FloatOp, precision: Precision, it: &Instruction, lanes: u8) -> u8 {
        if self.float_together(op, precision, it, lanes) { 0 } else { self.float(op, precision, it, lanes) }
    }

    /// The usual case of [`Self::float_together`]: every lane has the inexact flag set already, and any other that it
    /// raises, so no flag can change.
    #[inline(always)]
    pub fn float_inexact(&mut self, op: FloatOp, precision: Precision, it: &Instruction, lanes: u8) -> bool {
        let mode = if it.rounding == DYNAMIC_ROUNDING { 0 } else { it.rounding };
        if float::ROUNDINGS.get(usize::from(mode)) != Some(&host::rounding(op)) {
            return false;
        }
        let watched = const { float::csr::FRM.put(u64::MAX) as u32 | flag::INEXACT };
        let (chosen, a, b, c) = (spread(lanes), *self.read(it.rs1), *self.read(it.rs2), *self.read(it.rs3));
        let [mut values, mut wrong] = [[0; BLOCK]; 2];
        for lane in 0..BLOCK {
            let attempt = host::attempt_with::<false>(op, precision, [a[lane], b[lane], c[lane]]);
            values[lane] = attempt.bits;
            let changes = self.fcsr[lane] & watched ^ flag::INEXACT | attempt.flags & !flag::INEXACT & !self.fcsr[lane];
            wrong[lane] = (u32::from(!attempt.is_right) | changes) & chosen[lane];
        }
        let is_right = union(wrong) == 0;
        if is_right {
            self.write(it.rd, lanes, values);
        }
        is_right
    }

    /// Tries a float instruction on the host's arithmetic. Unless that is right in every lane, nothing changes.
    #[inline(always)]
    fn float_together(&mut self, op: FloatOp, precision: Precision, it: &Instruction, lanes: u8) -> bool {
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
            let attempt = host::attempt(op, precision, [a[lane], b[lane], c[lane]]);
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
}
