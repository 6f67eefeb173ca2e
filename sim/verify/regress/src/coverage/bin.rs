//! The bins of functional coverage.

use warpmesh_commands::Queue;
use warpmesh_cosim::Direction;

use super::hazard::Hazard;

/// Something that a stream can make happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bin {
    /// A command, with one of its flags set or clear, meets something. Forms and flags are indices into
    /// [`super::forms::forms`].
    Command {
        form: usize,
        flag: Option<(usize, bool)>,
        meets: Condition,
    },
    /// A CISC word, by its opcode, is decoded while a queue has an unfinished job.
    Word(u8, Queue),
    /// A command is refused, for the cause with this code.
    Refusal(u8),
    /// The unit takes an error response: its direction, and whether it is DECERR.
    BusError(Direction, bool),
    /// A reset comes while a queue runs a job, or in a burst of one direction.
    ResetInJob(Queue),
    ResetInBurst(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    Hazard(Hazard),
    /// For a command that makes no job: it is decoded while this queue has an unfinished one.
    Under(Queue),
}
