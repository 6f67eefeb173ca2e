//! The one stream of events that observers watch.

use std::io;

use warpmesh_commands::{Decoded, Issued};
use warpmesh_engine::{Requests, Responses};
use warpmesh_simt::{CoreEvent, Detail, Journal, Site};

use crate::{Launch, LaunchId};

/// Watches a run. Without an observer, no event is made.
pub trait Observer {
    /// Takes one event. An error ends the run.
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()>;

    /// Says that the events which follow, up to the next call, come from this cluster. Until the first call they come
    /// from cluster 0. The cores in an event are counted across all clusters.
    ///
    /// The clusters take turns of about a hundred cycles, lowest first. So cycles ascend only within each cluster,
    /// while atomics and fences on main memory come in the order in which they took effect.
    fn enter(&mut self, _cluster: u32) {}

    /// The events that it needs. It is also given those that other observers need.
    fn interest(&self) -> Interest {
        Interest::default()
    }
}

/// The events that an [`Observer`] needs, besides commands and [`CoreEvent::Stop`]. The default is
/// `every_cycle` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interest {
    /// [`Event::Ports`] and [`CoreEvent::Issue`]. Without this, the cores may run many cycles at a time, and the events
    /// of all those come with the number of the last.
    pub every_cycle: bool,
    /// [`CoreEvent::Issue`] alone.
    pub issues: bool,
    /// [`CoreEvent::Stall`].
    pub stalls: bool,
    /// The cores' accesses, and whatever orders them.
    pub order: bool,
    /// [`CoreEvent::Compute`].
    pub arithmetic: bool,
    /// [`CoreEvent::Call`], [`CoreEvent::Return`] and [`CoreEvent::Enable`].
    pub calls: bool,
}

impl Interest {
    /// No event that can be done without.
    pub const NONE: Self =
        Self { every_cycle: false, issues: false, stalls: false, order: false, arithmetic: false, calls: false };
}

impl Default for Interest {
    fn default() -> Self {
        Self { every_cycle: true, ..Self::NONE }
    }
}

/// All the observers of a run.
#[derive(Default)]
pub(crate) struct Observers<'a> {
    all: Vec<&'a mut dyn Observer>,
    detail: Option<Detail>,
    wants_every_cycle: bool,
}

impl<'a> Observers<'a> {
    pub fn add(&mut self, observer: &'a mut dyn Observer) {
        let Interest { every_cycle, issues, stalls, order, arithmetic, calls } = observer.interest();
        let detail = Detail { issues: issues || every_cycle, stalls, order, arithmetic, calls };
        self.detail = Some(self.detail.map_or(detail, |others| others | detail));
        self.wants_every_cycle |= every_cycle;
        self.all.push(observer);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn wants_every_cycle(&self) -> bool {
        self.wants_every_cycle
    }

    /// Has a cluster's cores record what the observers need, and every issue if `with_issues`.
    pub fn subscribe(&self, journal: &mut Journal, with_issues: bool) {
        let detail = self.detail.into_iter().chain(with_issues.then(Detail::default)).reduce(|a, b| a | b);
        journal.events = detail.map(|_| journal.events.take().unwrap_or_default());
        journal.detail = detail.unwrap_or_default();
    }

    pub fn enter(&mut self, cluster: u32) {
        self.all.iter_mut().for_each(|observer| observer.enter(cluster));
    }

    pub fn notify(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()> {
        self.all.iter_mut().try_for_each(|observer| observer.observe(cycle, event))
    }
}

/// Something that happened in a cycle. Those of one cycle come in the order of these variants.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A core did something.
    Core(CoreEvent),
    /// A cluster's first warp entered a named region, or its last left it.
    Region {
        /// The name that the program gave.
        name: &'a str,
        /// Whether a warp is inside from now on.
        is_entered: bool,
    },
    /// The unit took a command.
    Command {
        /// Who issued it.
        site: Site,
        /// What it was.
        issued: Issued,
    },
    /// What that asks of the unit. A CISC word has one of these for each of its commands.
    Decoded {
        /// Who issued it.
        site: Site,
        /// One command, with its jobs.
        decoded: &'a Decoded,
    },
    /// The clock edge, which ends every cycle.
    Ports {
        /// What the unit was offered.
        requests: &'a Requests,
        /// What it answered.
        responses: &'a Responses,
    },
    /// Between two cycles, the host wrote some of a [device](crate::Device)'s main memory.
    Filled {
        /// The first byte.
        start: u32,
        /// The byte after the last.
        end: u32,
    },
    /// The host said that some of it has no value any longer.
    Discarded {
        /// The first byte.
        start: u32,
        /// The byte after the last.
        end: u32,
    },
    /// The host launched a kernel.
    Launched {
        /// Its number, as in [`CoreEvent::Dispatch`].
        id: LaunchId,
        /// What it is.
        launch: &'a Launch,
    },
    /// A launch ended, or was cut short.
    Ended {
        /// Its number.
        id: LaunchId,
    },
}
