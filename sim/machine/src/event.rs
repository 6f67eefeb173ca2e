//! The one stream of events that observers watch.

use std::{fmt, io};

use warpmesh_engine::{Requests, Responses};
use warpmesh_isa::Command;
use warpmesh_simt::{CoreEvent, Site};

/// Watches a run. Without an observer, no event is made.
pub trait Observer {
    /// Takes one event. An error ends the run.
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()>;

    /// Says that the events which follow, up to the next call, come from this cluster. Until the first call they come
    /// from cluster 0. The cores in an event are counted across all clusters.
    ///
    /// The clusters take turns of about a hundred cycles, lowest first. So cycles ascend only within each cluster, while
    /// atomics and fences on main memory come in the order in which they took effect.
    fn enter(&mut self, _cluster: u32) {}
}

/// Something that happened in a cycle. Those of one cycle come in the order of these variants.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A core did something.
    Core(CoreEvent),
    /// The unit took a command.
    Command {
        /// Who issued it.
        site: Site,
        /// What it was.
        issued: Issued,
    },
    /// The clock edge, which ends every cycle.
    Ports {
        /// What the unit was offered.
        requests: &'a Requests,
        /// What it answered.
        responses: &'a Responses,
    },
}

/// A command as a program gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Issued {
    /// Through the INST register or a RoCC instruction.
    Command(Command),
    /// A CISC word.
    Cisc(u32),
}

impl fmt::Display for Issued {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(command) => command.fmt(f),
            Self::Cisc(word) => write!(f, "CISC word {word:#010x}"),
        }
    }
}
