//! What ends a run early.

use std::fmt;

use crate::Site;
use crate::riscv::{Op, Width};

/// An instruction that could not be executed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Why not.
    pub kind: FaultKind,
    /// Which lanes, and where.
    pub site: Site,
}

/// A memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    verb: &'static str,
    /// Its first byte.
    pub address: u64,
    /// Its size.
    pub bytes: u32,
}

impl Access {
    pub(crate) fn new(op: Op, address: u64, width: Width) -> Self {
        let verb = match op {
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            _ => "atomic access",
        };
        Self { verb, address, bytes: width.bytes() }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-byte {} at {:#010x}", self.bytes, self.verb, self.address)
    }
}

/// Why an instruction could not be executed. The text of each says what it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FaultKind {
    #[error("illegal instruction {word:#010x}{}", explain(*word))]
    IllegalInstruction { word: u32 },
    #[error("jump to {0:#010x}, which is not in main memory")]
    Unfetchable(u64),
    #[error("`ecall`: there is no operating system to answer it")]
    Ecall,
    #[error("`ebreak`, as a trap or a failed assertion executes")]
    Ebreak,
    #[error("unknown CSR {0:#05x}")]
    UnknownCsr(u32),
    #[error("write to the read-only CSR {0:#05x}")]
    ReadOnlyCsr(u32),
    #[error("the matrix unit's CSR takes whole words; its bits cannot be set or cleared")]
    CiscCsrBits,
    #[error("a float instruction rounds by `frm`, which holds a reserved value")]
    ReservedRounding,
    #[error("{0} is misaligned")]
    Misaligned(Access),
    #[error("{0}: nothing is mapped there")]
    Unmapped(Access),
    #[error("{0}: {1}")]
    Refused(Access, &'static str),
    #[error("`wspawn` would restart warp {0}, which is still running")]
    WarpRunning(u32),
    #[error("`split` is nested more than {0} deep")]
    SplitTooDeep(usize),
    #[error("`join` has no `split` to end")]
    JoinWithoutSplit,
    #[error(
        "lanes of one warp wait at different barriers: id {} with count {}, and id {} with count {}",
        .0[0], .0[1], .1[0], .1[1]
    )]
    BarrierMismatch([u32; 2], [u32; 2]),
}

/// Names the illegal instructions that a program may well contain on purpose.
fn explain(word: u32) -> &'static str {
    let (funct7, funct3, opcode) = (word >> 25, word >> 12 & 7, word & 0x7F);
    match (opcode, funct7, funct3) {
        _ if word == 0 => ": there is no code here",
        (0x0B, 2, 0) => ": `mma` is not supported",
        (0x0B, 8, 0) => ": `wgbar` is not supported",
        (0x0B, 8, 1 | 2) => ": channels are not supported",
        (0x7B, ..) => ": the cluster has no RoCC port or tensor core; include gemmini_mmio.h to drive the matrix unit",
        (0x07 | 0x27, _, 3) => ": the cluster has no double precision; compile for rv32imaf",
        (0x43 | 0x47 | 0x4B | 0x4F | 0x53, ..) if funct7 % 4 == 1 => {
            ": the cluster has no double precision; compile for rv32imaf"
        }
        _ => "",
    }
}
