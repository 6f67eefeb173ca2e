//! The matrix units: their registers and their commands.
//!
//! A command's accesses are checked and stamped as it is issued, with what its issuer knows. Nobody comes after them
//! until a wait shows the command finished.

use std::collections::VecDeque;
use std::ops::Range;

use warpmesh_commands::{Decoded, Memory, Queue, UnitJob};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config};
use warpmesh_machine::{Issued, Site};

use super::Checker;
use crate::defect::Defect;
use crate::origins::Role;
use crate::shadow::Stamp;
use crate::tag::Tag;

/// Commands that a finding can name: far more than the unit's queues hold.
const REMEMBERED: usize = 4096;

/// Twice as many as the two loop slots hold.
const REMEMBERED_POINTERS: usize = 16;

#[derive(Default)]
pub struct Unit {
    /// Commands so far, after CISC expansion. This is the unit's time.
    now: u32,
    recent: VecDeque<Taken>,
    /// The times of the latest loops.
    loops: VecDeque<u32>,
    /// The time of the latest MVOUT, and of the latest store that the present command's loads wait for.
    mvout: u32,
    pub loads_after: u32,
    /// The latest write to RS1, RS2 or INST.
    driver: Stamp,
    /// For each row of each memory, the latest load whose data has flowed into it.
    sources: [Vec<u32>; 2],
    /// For each accumulator row, how many of its first elements have values.
    pub sums: Vec<u32>,
    /// The tags of RS1 and RS2, each with the low word that it came with if that was a store's.
    pub operands: [(Option<u32>, Tag); 2],
    /// The latest operands that were pointers, the newest first.
    pointers: VecDeque<(u32, Tag)>,
}

/// A command that touches memory.
pub struct Taken {
    time: u32,
    /// Those of its reads and of its writes.
    stamps: [Stamp; 2],
    pub issuer: usize,
    pub issued: Issued,
    pub command: Command,
    pub jobs: Vec<UnitJob>,
}

impl Unit {
    pub fn new(config: &Config) -> Self {
        let rows = [config.scratchpad_rows(), config.accumulator_rows()].map(|rows| vec![0; rows as usize]);
        Self { sums: rows[Memory::Accumulator as usize].clone(), sources: rows, ..Self::default() }
    }

    pub fn taken_at(&self, time: u32) -> Option<&Taken> {
        self.recent.binary_search_by_key(&time, |it| it.time).ok().map(|index| &self.recent[index])
    }

    /// Notes which of a command's operands are pointers. A loop takes its own from earlier commands.
    fn note_pointers(&mut self, command: Command) {
        for (word, (stored, tag)) in [command.rs1 as u32, command.rs2 as u32].into_iter().zip(self.operands) {
            self.pointers.retain(|it| it.0 != word);
            if tag != Tag::NONE && stored.is_none_or(|it| it == word) {
                self.pointers.truncate(REMEMBERED_POINTERS - 1);
                self.pointers.push_front((word, tag));
            }
        }
    }

    /// The tag of the pointer from which a job starts.
    fn tag_of(&self, job: &UnitJob) -> Tag {
        self.pointers.iter().find(|it| Some(it.0) == job.main_address()).map_or(Tag::NONE, |it| it.1)
    }

    /// Follows the flow of data through a job, and returns the latest load that the job must wait for.
    pub fn trace(&mut self, job: &UnitJob) -> u32 {
        let mut source = if job.queue() == Queue::Load { self.now } else { 0 };
        for rows in job.rows() {
            let sources = &mut self.sources[rows.memory as usize][rows.range.start as usize..rows.range.end as usize];
            source = sources.iter().fold(source, |latest, &it| latest.max(it));
            if rows.written {
                sources.fill(source);
            }
        }
        source
    }
}

fn remember<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == REMEMBERED {
        queue.pop_front();
    }
    queue.push_back(item);
}

impl Checker<'_> {
    pub(super) fn read_register(&mut self, site: &Site, offset: u32, value: u32) {
        let unit = &self.units[self.cluster(site) as usize];
        let finished = match offset {
            register::BUSY if value == 0 => Some(unit.now),
            register::OCCUPANCY => Some(unit.loops.iter().nth_back(value as usize).copied().unwrap_or(0)),
            _ => None,
        };
        if let Some(command) = finished {
            self.order.see_finished(site, command, || self.origins.number(site, Role::Control));
        }
    }

    /// A register write holds its warp until it is taken, so it needs no fence.
    pub(super) fn write_register(&mut self, site: &Site, offset: u32) {
        if offset != register::INST && !register::OPERANDS.contains(&offset) {
            return;
        }
        let (view, cluster) = (&self.order.threads[self.order.leader(site)].view, self.cluster(site));
        let write = Stamp::new(view.me, view.now, self.origins.number(site, Role::Control));
        let earlier = std::mem::replace(&mut self.units[cluster as usize].driver, write);
        if earlier.agent() != view.me && earlier.time() > view.of(earlier.agent()).issued {
            self.report(Defect::TwoDrivers(earlier, write), 0);
        }
    }

    /// Reports a command that may still use a heap block which `thread` gives back.
    pub(super) fn check_given_back(&mut self, thread: usize, site: &Site, block: Range<u32>) {
        let (view, unit) = (&self.order.threads[thread].view, &self.units[self.cluster(site) as usize]);
        let uses = |job: &&UnitJob| {
            job.main_span().is_some_and(|it| it.start < block.end.into() && it.end > block.start.into())
        };
        let mut unfinished = unit.recent.iter().rev().take_while(|it| it.time > view.of(view.unit).done);
        let user =
            unfinished.find_map(|it| Some(it.stamps[usize::from(it.jobs.iter().find(uses)?.queue() == Queue::Store)]));
        if let Some(command) = user {
            let free = Stamp::new(view.me, view.now, self.origins.number(site, Role::Write));
            self.report(Defect::Race(command, free), block.start);
        }
    }

    pub(super) fn issue(&mut self, site: &Site, decoded: &Decoded) {
        if self.has_one_hart() {
            // A RoCC command leaves the pipeline after the stores before it.
            self.order.complete(0);
        }
        let (cluster, issuer) = (self.cluster(site) as usize, self.order.leader(site));
        let unit = &mut self.units[cluster];
        unit.now = unit.now.saturating_add(1);
        let time = unit.now;
        if decoded.is_loop() {
            remember(&mut unit.loops, time);
        }
        unit.loads_after = if decoded.waits_for_mvouts() { unit.mvout } else { 0 };
        if decoded.holds_loops() {
            unit.mvout = time;
        }
        if let Issued::Command(command) = decoded.issued {
            unit.note_pointers(command);
        }
        // A refusal ends the run with a finding of its own.
        let (Ok(jobs), Some(command)) = (&decoded.outcome, decoded.command) else { return };
        // A CISC word is the whole group's.
        self.order.group(site).for_each(|thread| self.order.threads[thread].view.of_unit.issued = time);
        if jobs.is_empty() && decoded.misuses.is_empty() {
            return;
        }
        let agent = self.order.threads[issuer].view.unit;
        let stamps = [Role::Read, Role::Write].map(|it| Stamp::new(agent, time, self.origins.number(site, it)));
        remember(&mut unit.recent, Taken { time, stamps, issuer, issued: decoded.issued, command, jobs: jobs.clone() });
        for &misuse in &decoded.misuses {
            self.report(Defect::Misuse(stamps[0], misuse), misuse.address());
        }
        for job in jobs {
            let tag = self.units[cluster].tag_of(job);
            self.run(job, cluster, issuer, stamps, tag);
        }
    }
}
