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
    op: Op,
    /// Its first byte.
    pub address: u64,
    /// Its size.
    pub bytes: u32,
}

impl Access {
    pub(crate) fn new(op: Op, address: u64, width: Width) -> Self {
        Self { op, address, bytes: width.bytes() }
    }

    pub(crate) fn writes(&self) -> bool {
        !matches!(self.op, Op::Load(_) | Op::LoadReserved(_))
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.op {
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            _ => "atomic access",
        };
        write!(f, "{}-byte {verb} at {:#010x}", self.bytes, self.address)
    }
}

/// Why an instruction could not be executed. The text of each says what it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FaultKind {
    #[error("illegal instruction {word:#010x}{hint}")]
    IllegalInstruction { word: u32, hint: &'static str },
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
    #[error("stack overflow: the stack would take {needed} bytes here, and has {kib} KiB; raise `stack_kib`")]
    StackOverflow { needed: u64, kib: u32 },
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
    #[error("`mma` needs all eight lanes of a tile")]
    IncompleteTile,
    #[error("{0} is outside the work-group's local memory, which is {2} bytes at {1:#010x}")]
    OutsideLocal(Access, u32, u32),
    #[error("a work-group cannot use {0}")]
    NotInGroup(&'static str),
    #[error("{0} works only in a work-group, which a bare-metal program is not in")]
    NeedsGroup(&'static str),
    #[error("lanes of one warp wait at `bar` and at `wgbar`")]
    BarrierKinds,
    #[error("{0}")]
    Channel(String),
    #[error("HTIF system call {0} is not supported; only `write` (64) and `exit` (93) are")]
    SystemCall(u64),
    #[error("an HTIF request refers to {0:#x}, which is not in main memory")]
    HostAddress(u64),
    #[error("an HTIF system call cannot be answered, because the program has no symbol `fromhost`")]
    NoFromHost,
}
