//! What a machine sees of its cores.

use std::any::Any;
use std::fmt;
use std::ops::Range;

use warpmesh_engine::{Lookahead, MainMemory, Requests, Responses};
use warpmesh_memory::RequestQueue;

use crate::{Fault, Inspect, Journal, Site, WarpCycles};

/// Cores on a clock.
///
/// In each cycle the cores go first, in [`Self::advance`]. The unit is then given their [`Self::requests`], and its
/// answer goes to [`Self::accept`]. In a cycle without requests those two steps may be left out.
///
/// While they [await memory](Self::awaits_memory), they must not be run past the cycle up to which they have
/// [received](Self::receive) its answers. If they begin to wait while they run, they stop by themselves in time.
pub trait Processor: Any {
    /// Runs the cycle `*now` and those after it, up to `until - 1` at most, and leaves in `now` the last one that ran.
    /// It stops after any cycle that leaves a request, a fault, or a state other than [`State::Running`].
    fn advance(&mut self, now: &mut u64, until: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>>;

    /// As [`Self::advance`], for a unit that has promised its answers to the present [`Self::requests`]. In every cycle
    /// but the last, the cores answer themselves from `lookahead`, which must therefore last until `until - 1`.
    ///
    /// So they run on while they poll BUSY or OCCUPANCY, wait for the unit, or have stopped before it has. They stop
    /// after a cycle that asks anything else of it. Every count is what it would be if each cycle were ticked.
    fn run_ahead(
        &mut self,
        now: &mut u64,
        until: u64,
        memory: &mut MainMemory,
        lookahead: &Lookahead,
    ) -> Result<(), Box<Fault>>;

    /// Adds each core's queue to `all`, for the memory system.
    fn queues<'a>(&'a mut self, all: &mut Vec<&'a mut RequestQueue>);

    /// Whether any of those lacks an answer.
    fn awaits_memory(&self) -> bool;

    /// Takes in the new answers, before the cycle `now`.
    fn receive(&mut self, now: u64);

    /// Has every cache write back its dirty lines, but for those of the stacks, from the cycle `now` on.
    fn write_back(&mut self, now: u64);

    /// From now on, warps take their turns in a random order and meet random delays, the same for the same seed. A lone
    /// hart has nobody to be shuffled with.
    fn shuffle(&mut self, _seed: u64) {}

    /// From now on, every instruction runs by its plain meaning, lane by lane. That changes no result and no cycle.
    fn disable_fast_paths(&mut self) {}

    /// Where each warp's cycles before `now` went. Stalls that are still going on are recorded as far as `now`.
    fn account(&mut self, now: u64) -> Vec<WarpCycles>;

    /// What the cores offer the unit.
    fn requests(&self) -> Requests;

    /// Who made the register write or the command in [`Self::requests`].
    fn requester(&self) -> Option<Site>;

    /// Says, ahead of [`Self::accept`], that the command just taken will read or write these bytes of main memory.
    fn claim(&mut self, _bytes: Range<u64>, _is_write: bool) {}

    /// Takes the unit's answer to [`Self::requests`] in the cycle `now`.
    fn accept(&mut self, now: u64, responses: &Responses);

    /// Whether the cores have stopped to be [served](crate::Cluster::serve) before their next cycle, or at a mark.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Whether the cores can go on.
    fn state(&self) -> State;

    /// Where the threads are and what they are doing. Of a stopped warp, only the last lanes to stop appear.
    fn threads(&self) -> Vec<(Site, Activity)>;

    /// A debugger's way in.
    fn inspect(&mut self) -> &mut dyn Inspect;

    /// What the run has produced so far.
    fn journal(&mut self) -> &mut Journal;
}

/// Whether a [`Processor`] can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Some thread can run.
    Running,
    /// An exchange with the unit is under way, so the unit must be clocked. Threads may be running too.
    UsingUnit,
    /// Every thread has stopped.
    Stopped,
    /// Some threads wait, and nothing can release them.
    Deadlocked,
}

/// What a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Executing.
    Running,
    /// Waiting for the unit to take a command.
    Issuing,
    /// Waiting in a `fence` for the unit to be idle.
    Fencing,
    /// Waiting at `bar`.
    Barrier {
        /// Which barrier.
        id: u32,
        /// How many warps of each core it needs.
        warps: u32,
    },
    /// Waiting at `wgbar`.
    GroupBarrier,
    /// Waiting at a channel: for its turn, for room, or for an element.
    Channel {
        /// The address that names the channel.
        channel: u32,
        /// Whether it is to write.
        is_write: bool,
    },
    /// Waiting at `join` for the rest of the split.
    Join,
    /// Waiting at `tmc` for the rest of the warp.
    Tmc,
    /// Waiting at a vote, a shuffle or `mma` for the rest of the warp.
    Collective,
    /// Polling until other warps of its core stop.
    Warps,
    /// In `wfi`, or in a jump to itself.
    Asleep,
    /// No longer running.
    Stopped,
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running => f.write_str("running"),
            Self::Issuing => f.write_str("waiting for the matrix unit to take a command"),
            Self::Fencing => f.write_str("waiting for the matrix unit to finish"),
            Self::Barrier { id, warps: 1 } => write!(f, "waiting at barrier {id} for 1 warp of each core"),
            Self::Barrier { id, warps } => write!(f, "waiting at barrier {id} for {warps} warps of each core"),
            Self::GroupBarrier => f.write_str("waiting at a barrier for the rest of the work-group"),
            Self::Channel { is_write: true, .. } => f.write_str("waiting to write to a channel"),
            Self::Channel { is_write: false, .. } => f.write_str("waiting to read from a channel"),
            Self::Join => f.write_str("waiting at `join` for the other lanes of the split"),
            Self::Tmc => f.write_str("waiting at `tmc` for the other lanes"),
            Self::Collective => f.write_str("waiting at a vote, a shuffle or `mma` for the other lanes"),
            Self::Warps => f.write_str("waiting for the other warps of its core to stop"),
            Self::Asleep => f.write_str("waiting for an interrupt, of which there are none"),
            Self::Stopped => f.write_str("stopped"),
        }
    }
}
