//! One clock cycle of the matrix unit, seen from outside.

use std::ops::Range;

use warpmesh_isa::map::SHARED_LINE_BYTES;
use warpmesh_isa::{Command, MeshState};

use crate::{MainMemory, MeshCycles};

/// What the shared-memory port carries in one cycle.
pub type Line = [u8; SHARED_LINE_BYTES as usize];

/// Nanoseconds of a waveform that stand for a cycle.
pub const CYCLE_NS: u64 = 10;

/// Takes the next piece of a VCD, with the cycle before which that is now complete. A piece has whole lines, and the
/// first has the header. It answers whether it wants more.
pub type SignalSink = Box<dyn FnMut(&[u8], u64) -> bool + Send>;

/// One of the unit's two memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalMemory {
    /// Rows of elements. It is also the cores' shared memory.
    Scratchpad,
    /// Rows of 32-bit sums.
    Accumulator,
}

/// A write to one of the unit's registers. A CISC word is a write to [`warpmesh_isa::map::register::CISC`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterWrite {
    /// One of [`warpmesh_isa::map::register`].
    pub offset: u32,
    /// The word written.
    pub value: u32,
}

/// An access to one aligned line of shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedAccess {
    /// The byte offset in shared memory, divided by the size of a [`Line`].
    pub line: u32,
    /// Bit `i` writes byte `i` of `data`. With no bit set, the access is a read.
    pub strobe: u32,
    /// The bytes to write.
    pub data: Line,
}

/// What is offered to the unit in one cycle. An offer that is not taken must be repeated, unchanged, until it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requests {
    /// A register write.
    pub write: Option<RegisterWrite>,
    /// The offset of a register to read. A read is always taken.
    pub read: Option<u32>,
    /// A whole command, as a RoCC instruction gives it. A register write in the same cycle goes first.
    pub command: Option<Command>,
    /// A shared-memory access.
    pub shared: Option<SharedAccess>,
}

/// What the unit did with one cycle's [`Requests`], and its outputs after the clock edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Responses {
    /// The register write was taken.
    pub write_taken: bool,
    /// The command was taken.
    pub command_taken: bool,
    /// The shared-memory access was taken. Accesses take effect in the order taken.
    pub shared_taken: bool,
    /// The register that was read, as it stood before this cycle's write.
    pub read_value: u32,
    /// The result of a COUNTER command that was taken in this cycle.
    pub command_result: u32,
    /// The answer to the oldest unanswered shared-memory read, which may be the one just taken.
    pub shared_data: Option<Line>,
    /// Some accepted command has effects outstanding.
    pub busy: bool,
    /// The ERROR register is not zero, or the engine has found a [`Divergence`].
    pub error: bool,
    /// What the engines did.
    pub activity: Activity,
}

/// What the unit's three engines do in one cycle. The default is an idle unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// What the mesh does.
    pub mesh: MeshState,
    /// A load has started and not finished.
    pub loading: bool,
    /// A store has started and not finished.
    pub storing: bool,
}

/// A promise that nothing which the cores can see of the unit will change for a while. The default promises nothing.
///
/// It holds while the unit is asked only for BUSY and OCCUPANCY, and is offered only the write or command that it was
/// [told of](Engine::lookahead). In each of those ticks it refuses that offer, raises no error, brings no
/// [`Responses::shared_data`], and neither reads nor writes main memory's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lookahead {
    /// How many ticks it lasts, from the next on; [`u64::MAX`] if it has no end.
    pub cycles: u64,
    /// [`Responses::busy`], and what a read of BUSY gives.
    pub busy: bool,
    /// What a read of OCCUPANCY gives.
    pub occupancy: u32,
}

/// The first place where hardware and reference disagreed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The tick, counted from 0, in which the hardware went wrong.
    pub cycle: u64,
    /// The command at fault, if there is one, counted as ERROR_INDEX counts.
    pub command: Option<u32>,
    /// What the hardware did, and what it should have done.
    pub what: String,
}

/// A matrix unit, from the end of reset on.
pub trait Engine {
    /// Runs one clock cycle, during which the unit's DMA may use `memory`, and moves on the clock of its
    /// [`crate::DmaPort`].
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses;

    /// What the engine can promise about the coming ticks, while `offered` stands. This is asked after every tick, so
    /// it should be quick. It need hold only until `memory` has new answers for the DMA.
    fn lookahead(&self, _offered: &Requests, _memory: &MainMemory) -> Lookahead {
        Lookahead::default()
    }

    /// Has the effect of `cycles` ticks, which are all within the [`Self::lookahead`] just given, and returns what
    /// the mesh did in them.
    fn skip(&mut self, cycles: u64, memory: &mut MainMemory) -> MeshCycles {
        let mut mesh = MeshCycles::default();
        (0..cycles).for_each(|_| mesh.count(self.tick(&Requests::default(), memory).activity.mesh, 1));
        mesh
    }

    /// Whether the engine counts cycles, and so must be ticked even while it is idle and asked nothing.
    fn needs_every_tick(&self) -> bool {
        false
    }

    /// What an engine that checks itself has found.
    fn divergence(&self) -> Option<&Divergence> {
        None
    }

    /// Says which cycles to record, if the engine was asked to write a waveform.
    fn set_window(&mut self, _cycles: Range<u64>) {}

    /// Hands over what it has recorded, since nothing before the cycle `until` will follow.
    fn hand_over_signals(&mut self, _until: u64) {}

    /// The jobs that the load, execute and store queues have finished, if the engine counts them.
    fn finished_jobs(&self) -> Option<[u64; 3]> {
        None
    }

    /// A byte of a local memory, for a debugger. Looking takes no cycle, and uses none of the unit's ports.
    fn local_byte(&mut self, _memory: LocalMemory, _offset: usize) -> Option<&mut u8> {
        None
    }

    /// Ends the run, and completes the waveform if the engine was asked to write one.
    fn finish(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
