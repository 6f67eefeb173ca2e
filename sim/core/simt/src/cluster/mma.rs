//! The `mma` collective: D = A·B + C on tiles of 8 × 8, one in each block of eight lanes. Lane `i` holds row `i`.
//!
//! Each core has one unit for it, with a multiplier for each lane. It is not pipelined, and a warp is held until the
//! unit has started on its tile.

use warpmesh_engine::MainMemory;
use warpmesh_isa::map::mma::SIDE;

use super::registers::{BLOCK, Block, vector};
use super::warp::Wait;
use super::{Cluster, fast};
use crate::riscv::{DYNAMIC_ROUNDING, FloatOp, Format, Instruction, MMA_A as A, MMA_B as B, MMA_C as C, Op, Precision};
use crate::stall::{Stall, Until};
use crate::{CoreEvent, Fault, FaultKind};

const LATENCY: u64 = (SIDE * SIDE) as u64;

const FUSED: Op = Op::Float(FloatOp::MulAdd, Precision::Single);

/// A register outside the tiles, which is borrowed for one element of B at a time.
const SPARE: u8 = A.end;

const _: () = assert!(SIDE as usize == BLOCK && SPARE < B.start);

impl Cluster {
    /// Performs the `mma` that a warp's lanes wait at, in the cycle `now`.
    pub(super) fn mma(
        &mut self,
        index: usize,
        format: Format,
        now: u64,
        memory: &MainMemory,
    ) -> Result<(), Box<Fault>> {
        let warp = &mut self.warps[index];
        let (core, members) = (&mut self.cores[warp.home], warp.waiting(|wait| wait == Wait::Mma(format)));
        let incomplete = warp.registers.each_block(members, |_, lanes| if lanes == u8::MAX { 0 } else { lanes });
        if incomplete != 0 {
            return Err(warp.fault(FaultKind::IncompleteTile, incomplete));
        }
        let handler = self.common.has_fast_paths.then(|| fast::select(FUSED));
        let mut fused = |block: &mut Block, it: &Instruction| match handler {
            Some(handler) => handler(block, it, u8::MAX, 0, core, memory).answer as u8,
            None => block.float(FloatOp::MulAdd, Precision::Single, it, u8::MAX),
        };
        let reserved = warp.registers.each_block(members, |block, _| block.mma(format, &mut fused));
        if reserved != 0 {
            return Err(warp.fault(FaultKind::ReservedRounding, reserved));
        }

        let free = Until::new(core.mma_free.max(now), Stall::Arithmetic);
        // The lanes have waited for their loads from main memory before they issued it.
        let start = free.max(warp.scoreboard.mma_operands(false));
        core.mma_free = start.cycle() + LATENCY;
        warp.scoreboard.delay(start);
        let done = Until::new(core.mma_free + self.common.gaps.dependency, Stall::Arithmetic);
        C.for_each(|register| warp.scoreboard.written(register, done));
        self.common.changes += 1;
        self.common.journal.record_order(|| CoreEvent::Meet { site: warp.site(members) });
        warp.flow.resume(members);
        Ok(())
    }
}

impl Block {
    /// Floats take one `fmadd.s` for each `k`, in ascending order. Returns the lanes whose rounding mode is reserved.
    fn mma(&mut self, format: Format, mut fused: impl FnMut(&mut Self, &Instruction) -> u8) -> u8 {
        let (kept, mut reserved) = (*self.read(SPARE), 0);
        for (k, a) in A.enumerate() {
            for (b, c) in B.zip(C) {
                let factor = self.read(b)[k];
                if format == Format::Int32 {
                    let sums = vector(|lane| self.read(a)[lane].wrapping_mul(factor).wrapping_add(self.read(c)[lane]));
                    self.write(c, u8::MAX, sums);
                } else {
                    let rounding = DYNAMIC_ROUNDING;
                    let it = Instruction { rd: c, rs1: a, rs2: SPARE, rs3: c, rounding, ..Instruction::new(FUSED) };
                    self.write(SPARE, u8::MAX, [factor; BLOCK]);
                    reserved |= fused(self, &it);
                }
            }
        }
        self.write(SPARE, u8::MAX, kept);
        reserved
    }
}
