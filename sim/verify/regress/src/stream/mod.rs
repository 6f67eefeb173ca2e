//! What a stream is.

mod data;
pub(crate) mod palette;
pub(crate) mod text;

use warpmesh_cosim::BusError;
use warpmesh_isa::{Command, Config};

use self::palette::Palette;

/// One thing that software does.
///
/// Steps are taken in order, but accesses to shared memory only *start* in order: they go on, one line a cycle, under
/// the steps that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Issues a command through RS1, RS2 and INST.
    Mmio(Command),
    /// Issues a command through the direct port.
    Direct(Command),
    /// Issues a CISC word.
    Cisc(u32),
    /// Reads lines of shared memory.
    Read {
        /// The first.
        line: u32,
        /// How many.
        count: u32,
    },
    /// Writes fresh data to lines of shared memory.
    Write {
        /// The first.
        line: u32,
        /// How many.
        count: u32,
        /// The bytes written in each; not zero.
        strobe: u32,
    },
    /// Waits for the accesses to shared memory, as a core's `fence` does.
    Drain,
    /// Waits until OCCUPANCY is at most this.
    Occupancy(u32),
    /// Waits for the accesses to shared memory and until BUSY is 0, then reads and clears the error.
    Fence,
    /// Lets cycles pass.
    Idle(u32),
    /// Holds the unit and main memory's port in reset for this many cycles, without waiting for anything.
    Reset(u32),
    /// Has main memory give an error response.
    BusError(BusError),
}

/// What the memories hold before the first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Data {
    /// Chooses the values. It also suits as the seed of an engine's own randomness, so that a replay repeats that too.
    pub seed: u64,
    /// Floats have moderate exponents when read at any multiple of this many bytes: 1, 2 or 4.
    pub grain: u32,
    /// Of each 1024 words, about this many hold zeros, infinities, NaNs, subnormals or extreme integers.
    pub specials: u32,
    /// What the other words hold.
    pub palette: Palette,
}

/// A test for one configuration.
///
/// The runner first fills whatever the steps read, in all three memories, and afterwards reads them back. So no step
/// can read what nothing wrote, whichever steps are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream {
    /// The machine.
    pub config: Config,
    /// The starting values.
    pub data: Data,
    /// What software does.
    pub steps: Vec<Step>,
}

impl Stream {
    /// How many steps issue a command or a CISC word.
    pub fn commands(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Mmio(_) | Step::Direct(_) | Step::Cisc(_))).count()
    }
}
