//! Decodes the cluster's own instructions: `cmov` in custom-1, and all the others in custom-0.

use warpmesh_isa::map::launch::funct;
use warpmesh_isa::map::mma;
use warpmesh_isa::map::warp::{CMOV_FUNCT3, collective, control};

use super::decode::Word;
use super::*;

impl Word {
    pub(super) fn warp(self) -> Option<Instruction> {
        use {Collective::*, WarpOp::*};
        let mut it = self.r_type(match self.funct7() {
            control::FUNCT7 => Op::Warp(self.control()?),
            collective::FUNCT7 => Op::Collective(self.collective()?),
            mma::FUNCT7 => return self.mma(),
            funct::GROUP => self.group()?,
            _ => return None,
        });
        // Unused fields are ignored, as Virgo's hardware does: its compiler leaves x1 in some.
        match it.op {
            Op::Warp(Tmc | Join) => (it.rd, it.rs2) = (0, 0),
            Op::Warp(Wspawn | Bar | Pred) | Op::Channel(ChannelOp { is_blocking: true, .. }) => it.rd = 0,
            Op::GroupBarrier => (it.rd, it.rs1, it.rs2) = (0, 0, 0),
            Op::Warp(Split) | Op::Collective(VoteAll | VoteAny | VoteUniform | Ballot) => it.rs2 = 0,
            _ => {}
        }
        Some(it)
    }

    pub(super) fn cmov(self) -> Option<Instruction> {
        let it = Instruction { rs3: self.bits(31, 27) as u8, ..self.r_type(Op::Cmov) };
        (self.funct3() as u32 == CMOV_FUNCT3 && self.bits(26, 25) == 0).then_some(it)
    }

    fn control(self) -> Option<WarpOp> {
        Some(match self.funct3() as u32 {
            control::TMC => WarpOp::Tmc,
            control::WSPAWN => WarpOp::Wspawn,
            control::SPLIT => WarpOp::Split,
            control::JOIN => WarpOp::Join,
            control::BARRIER => WarpOp::Bar,
            control::PRED => WarpOp::Pred,
            _ => return None,
        })
    }

    fn collective(self) -> Option<Collective> {
        Some(match self.funct3() as u32 {
            collective::VOTE_ALL => Collective::VoteAll,
            collective::VOTE_ANY => Collective::VoteAny,
            collective::VOTE_UNI => Collective::VoteUniform,
            collective::VOTE_BALLOT => Collective::Ballot,
            collective::SHFL_UP => Collective::ShuffleUp,
            collective::SHFL_DOWN => Collective::ShuffleDown,
            collective::SHFL_BFLY => Collective::ShuffleButterfly,
            collective::SHFL_IDX => Collective::ShuffleIndex,
            _ => return None,
        })
    }

    fn group(self) -> Option<Op> {
        let channel = |is_write, is_blocking| Op::Channel(ChannelOp { is_write, is_blocking });
        Some(match self.funct3() as u32 {
            funct::WGBAR => Op::GroupBarrier,
            funct::CHANNEL_WRITE => channel(true, true),
            funct::CHANNEL_READ => channel(false, true),
            funct::CHANNEL_TRY_WRITE => channel(true, false),
            funct::CHANNEL_TRY_READ => channel(false, false),
            _ => return None,
        })
    }

    fn mma(self) -> Option<Instruction> {
        let Instruction { rd, rs1, .. } = self.r_type(Op::Illegal);
        let format = match rd.into() {
            mma::FORMAT_FP32 => Format::Fp32,
            mma::FORMAT_INT32 => Format::Int32,
            _ => return None,
        };
        (rs1 == rd && self.funct3() == 0).then(|| Instruction::new(Op::Mma(format)))
    }
}
