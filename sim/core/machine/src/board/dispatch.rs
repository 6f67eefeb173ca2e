//! The dispatcher, which puts a device's launches on its clusters, group by group, and serves their channels.
//!
//! A launch's groups start in ascending order, each on the cluster with most free warps. Of several launches, the one
//! with fewest resident groups goes first.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use warpmesh_isa::Config;
use warpmesh_simt::{Cluster, Group, Processor};

use super::channels::Channels;
use super::launch::{split, volume};
use crate::node::{End, Node};
use crate::{Completion, Error, Event, Finding, Launch, LaunchId, RunOptions};

pub(super) struct Dispatcher {
    pub config: Config,
    device: usize,
    pub channels: Channels,
    /// In order of launch.
    pub launches: Vec<Active>,
    pub completions: Vec<Completion>,
    /// Those of all completions so far.
    pub findings: Vec<Finding>,
    /// What observers have yet to be told.
    pub notes: Vec<Note>,
    /// A launch or a group has come or gone since groups were last started.
    has_changed: bool,
    /// Cycles with a launch, before those from `busy_since` on.
    busy_cycles: u64,
    busy_since: u64,
}

pub(super) struct Active {
    pub launch: Arc<Launch>,
    /// The next group to start.
    next: Group,
    started: u128,
    pub resident: u32,
    /// When it was launched.
    pub since: u64,
    /// As far as its groups have ended.
    pub completion: Completion,
    /// Its groups have ended, and the caches are writing back what they stored.
    is_writing_back: bool,
}

/// An [`Event`] that owns its parts.
pub(super) enum Note {
    Filled(Range<u32>),
    Discarded(Range<u32>),
    Launched(LaunchId, Arc<Launch>),
    Ended(LaunchId),
}

impl Active {
    pub fn id(&self) -> LaunchId {
        self.completion.id
    }

    fn has_more(&self) -> bool {
        self.started < volume(self.launch.groups())
    }

    /// One group at a time puts the groups in order at a channel, and leaves room for the kernel at its other end.
    fn may_start(&self) -> bool {
        self.has_more() && (self.launch.channels.is_empty() || self.resident == 0)
    }
}

fn as_cluster(cores: &mut dyn Processor) -> &mut Cluster {
    (cores as &mut dyn Any).downcast_mut().expect("a device's cores are clusters")
}

impl Node {
    pub(super) fn cluster(&mut self) -> &mut Cluster {
        as_cluster(&mut *self.cores)
    }
}

impl Dispatcher {
    pub fn new(config: &Config, device: usize, channels: Channels) -> Self {
        Self {
            config: config.clone(),
            device,
            channels,
            launches: Vec::new(),
            completions: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            has_changed: false,
            busy_cycles: 0,
            busy_since: 0,
        }
    }

    pub fn add(&mut self, id: LaunchId, launch: Launch, entry: u32, now: u64) {
        self.before_launches_change(now);
        let (launch, device) = (Arc::new(launch), self.device);
        let (items, metadata, local) = (volume(launch.local_size) as u32, launch.metadata, launch.local.clone());
        let next = Group { launch: id.0, id: [0; 3], items, entry, metadata, local };
        let completion = Completion {
            id,
            device,
            start: u64::MAX,
            end: now,
            thread_instructions: 0,
            has_printed: false,
            finding: None,
        };
        self.notes.push(Note::Launched(id, launch.clone()));
        self.launches.push(Active {
            launch,
            next,
            started: 0,
            resident: 0,
            since: now,
            completion,
            is_writing_back: false,
        });
    }

    /// Cycles before `now` in which there was a launch.
    pub fn busy_cycles(&self, now: u64) -> u64 {
        self.busy_cycles + if self.launches.is_empty() { 0 } else { now - self.busy_since }
    }

    fn before_launches_change(&mut self, now: u64) {
        self.busy_cycles = self.busy_cycles(now);
        self.busy_since = now;
        self.has_changed = true;
    }

    pub fn uses_channels(&self) -> bool {
        self.launches.iter().any(|it| !it.launch.channels.is_empty())
    }

    fn is_writing_back(&self) -> bool {
        self.launches.iter().any(|it| it.is_writing_back)
    }

    pub fn is_stuck(&self, nodes: &mut [Node]) -> bool {
        !self.has_changed
            && !self.is_writing_back()
            && nodes.iter_mut().all(|node| node.end.is_none() && node.cluster().is_still())
            && self.channels.next_chance().is_none()
    }

    /// Does what is due before the cycle `now`, and returns the cycle before which it must be called again, which is
    /// after `now` and at most `until`. If it `may_stop`, there is none when a launch has ended or nothing can move.
    pub fn serve(
        &mut self,
        nodes: &mut [Node],
        now: u64,
        until: u64,
        may_stop: bool,
        options: &mut RunOptions<'_>,
    ) -> Result<Option<u64>, Error> {
        let faults =
            nodes.iter_mut().enumerate().filter_map(|(cluster, node)| Some((node.now, cluster, node.end.take()?)));
        let mut faults: Vec<_> = faults.collect();
        faults.sort_by_key(|it| it.0);
        for (_, cluster, end) in faults {
            let End::Fault(fault) = end else { return Err(Error::UnitFailed) };
            self.fail(&fault, cluster, nodes, now);
        }
        self.collect(nodes, now);
        let deadline = |it: &Active| it.since.saturating_add(options.max_cycles);
        while let Some(late) = self.launches.iter().find(|it| now >= deadline(it)) {
            self.time_out(late.id(), nodes, now);
        }
        let deadline = self.launches.iter().map(deadline).min();
        self.serve_channels(nodes, now);
        // Observers learn that a launch has ended before they see its warps taken again.
        self.notify(nodes, now, options)?;
        if std::mem::take(&mut self.has_changed) {
            self.start_groups(nodes, now);
            self.notify(nodes, now, options)?;
        }

        let stops = may_stop && (!self.completions.is_empty() || self.is_stuck(nodes));
        let next = [deadline, self.channels.next_chance(), self.is_writing_back().then_some(now + 1)];
        let next = next.into_iter().flatten().fold(until, u64::min);
        Ok((!stops && now < until).then_some(next.max(now + 1)))
    }

    /// Takes in the groups that have ended, and completes the launches that have none left and whose stores are out of
    /// the L1 caches.
    fn collect(&mut self, nodes: &mut [Node], now: u64) {
        self.count_departures(nodes);
        for active in self.launches.iter_mut().filter(|it| it.resident == 0 && !it.has_more() && !it.is_writing_back) {
            active.is_writing_back = true;
            nodes.iter_mut().for_each(|node| node.cores.write_back(now));
        }
        while let Some(index) = self.launches.iter().position(|it| it.is_writing_back)
            && nodes.iter_mut().all(|node| node.cluster().has_written_back(now))
        {
            self.launches[index].completion.end = now;
            self.complete(index, now);
        }
    }

    fn count_departures(&mut self, nodes: &mut [Node]) {
        for departure in nodes.iter_mut().flat_map(|node| node.cluster().departures()) {
            let active = self.launches.iter_mut().find(|it| it.id().0 == departure.launch).expect(IS_ACTIVE);
            let completion = &mut active.completion;
            completion.end = completion.end.max(departure.cycle);
            completion.thread_instructions += departure.thread_instructions;
            completion.has_printed |= departure.has_printed;
            (active.resident, self.has_changed) = (active.resident - 1, true);
        }
    }

    fn complete(&mut self, index: usize, now: u64) {
        self.before_launches_change(now);
        let mut completion = self.launches.remove(index).completion;
        completion.start = completion.start.min(completion.end);
        self.channels.blocked.retain(|it| it.0 != completion.id);
        self.notes.push(Note::Ended(completion.id));
        self.findings.extend(completion.finding.clone());
        self.completions.push(completion);
    }

    /// Cuts a launch short, if it is one of this device's.
    pub fn end(&mut self, id: LaunchId, finding: Option<Finding>, nodes: &mut [Node], now: u64) {
        let Some(index) = self.launches.iter().position(|it| it.id() == id) else { return };
        for node in nodes.iter_mut() {
            let now = node.now;
            node.cluster().abort(id.0, now);
        }
        self.count_departures(nodes);
        let completion = &mut self.launches[index].completion;
        (completion.end, completion.finding) = (now, finding);
        self.complete(index, now);
    }

    fn serve_channels(&mut self, nodes: &mut [Node], now: u64) {
        self.channels.blocked.clear();
        for cluster in 0..nodes.len() {
            let (Node { cores, memory, .. }, launches, channels) =
                (&mut nodes[cluster], &self.launches, &mut self.channels);
            let served = as_cluster(&mut **cores).serve(now, memory, |id, request, memory| {
                let active = launches.iter().find(|it| it.id().0 == id).expect(IS_ACTIVE);
                channels.exchange(active.id(), &active.launch, request, now, memory)
            });
            if let Err(fault) = served {
                self.fail(&fault, cluster, nodes, now);
                return self.serve_channels(nodes, now);
            }
        }
    }

    fn start_groups(&mut self, nodes: &mut [Node], now: u64) {
        loop {
            let placed = self.launches.iter_mut().filter(|it| it.may_start()).filter_map(|active| {
                let rooms = nodes.iter_mut().enumerate().rev();
                let rooms = rooms.filter_map(|(cluster, node)| Some((cluster, node.cluster().room_for(&active.next)?)));
                Some((rooms.max_by_key(|it| it.1)?.0, active))
            });
            let Some((cluster, active)) = placed.min_by_key(|it| it.1.resident) else { return };
            active.next.id = split(active.started, active.launch.groups());
            (active.started, active.resident) = (active.started + 1, active.resident + 1);
            active.completion.start = active.completion.start.min(now);
            let Node { cores, memory, .. } = &mut nodes[cluster];
            as_cluster(&mut **cores).dispatch(active.next.clone(), now, memory);
        }
    }

    /// Passes on the cores' events and text, and then the notes.
    pub fn notify(&mut self, nodes: &mut [Node], now: u64, options: &mut RunOptions<'_>) -> io::Result<()> {
        for node in nodes {
            options.observers.enter(node.index);
            node.send_core_events(node.now, &mut options.observers)?;
            options.show_console(node)?;
        }
        self.notes.drain(..).try_for_each(|note| {
            let event = match note {
                Note::Filled(Range { start, end }) => Event::Filled { start, end },
                Note::Discarded(Range { start, end }) => Event::Discarded { start, end },
                Note::Launched(id, ref launch) => Event::Launched { id, launch },
                Note::Ended(id) => Event::Ended { id },
            };
            options.observers.notify(now, &event)
        })
    }
}

const IS_ACTIVE: &str = "a launch outlasts its groups";
