//! A debugger's way into a machine, between two cycles. Looking takes no cycle and changes nothing.

use std::ops::Range;

use warpmesh_commands::work::Rows;
use warpmesh_commands::{Decoded, Memory, Queue, UnitJob};
use warpmesh_engine::LocalMemory;
use warpmesh_isa::Config;
use warpmesh_isa::map::SHARED_BASE;
use warpmesh_simt::{Inspect, NextAccess, Site};

use crate::commands::Entry;
use crate::report::Report;
use crate::{Finding, FindingKind, Machine, Program};

/// A job that a unit has been given and has not finished.
#[derive(Clone, Copy, Debug)]
pub struct PendingJob<'a> {
    /// Who issued its command.
    pub site: Site,
    /// That command.
    pub command: &'a Decoded,
    /// The job itself.
    pub job: &'a UnitJob,
}

impl Machine {
    /// Its configuration.
    pub fn config(&self) -> &Config {
        &self.system.config
    }

    /// What it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Makes [`Self::run_until`] pause at the very cycle, and puts the warps at their first instruction. Several
    /// clusters then meet at every pause, which may change when one sees the stores of another.
    pub fn prepare_debugging(&mut self) {
        self.system.pauses_exactly = true;
        self.system.settle(|node| node.cores.inspect().start(node.now, &node.memory));
    }

    /// The warps of a cluster.
    pub fn warps(&mut self, cluster: usize) -> &mut dyn Inspect {
        self.system.nodes[cluster].cores.inspect()
    }

    /// As [`Inspect::next_access`].
    pub fn next_access(&mut self, cluster: usize, warp: usize) -> Option<NextAccess> {
        let node = &mut self.system.nodes[cluster];
        node.cores.inspect().next_access(warp, &node.memory)
    }

    /// A byte of one of a unit's memories.
    pub fn local_byte(&mut self, cluster: usize, memory: LocalMemory, offset: usize) -> Option<&mut u8> {
        self.system.nodes[cluster].engine.local_byte(memory, offset)
    }

    /// A byte of main memory, or of a cluster's shared memory.
    pub fn peek(&mut self, cluster: usize, address: u32) -> Option<u8> {
        match address.checked_sub(SHARED_BASE) {
            Some(offset) => self.local_byte(cluster, LocalMemory::Scratchpad, offset as usize).copied(),
            None => self.system.memory().peek(address),
        }
    }

    /// Changes such a byte, and returns whether there is one.
    pub fn poke(&mut self, cluster: usize, address: u32, value: u8) -> bool {
        match address.checked_sub(SHARED_BASE) {
            Some(offset) => {
                self.local_byte(cluster, LocalMemory::Scratchpad, offset as usize).map(|byte| *byte = value).is_some()
            }
            None => self.system.memory_mut().write(address, &[value]).is_ok(),
        }
    }

    /// The jobs of one of a unit's queues that have not finished, oldest first, if its engine counts them.
    pub fn pending_jobs(&self, cluster: usize, queue: Queue) -> Option<Vec<PendingJob<'_>>> {
        let node = &self.system.nodes[cluster];
        let count = node.commands.jobs[queue as usize] - node.engine.finished_jobs()?[queue as usize];
        let mut jobs = Vec::from_iter(self.recent_jobs(cluster).filter(|it| it.job.queue() == queue));
        Some(jobs.split_off(jobs.len().saturating_sub(count as usize)))
    }

    /// The job of a cluster's unit that is writing some of these bytes of main or shared memory, if one is.
    pub fn writer(&self, cluster: usize, bytes: Range<u32>) -> Option<PendingJob<'_>> {
        let row_bytes = self.system.config.row_bytes();
        let rows = bytes
            .start
            .checked_sub(SHARED_BASE)
            .map(|first| first / row_bytes..(bytes.end - SHARED_BASE).div_ceil(row_bytes));
        let writes = |job: &UnitJob| match &rows {
            Some(rows) => {
                let read = Rows { memory: Memory::Scratchpad, range: rows.clone(), written: false };
                job.rows().iter().any(|it| it.conflicts_with(&read))
            }
            None => {
                let mut overlaps = false;
                job.for_each_main_row(|it| {
                    overlaps |= it.address < bytes.end && bytes.start < it.address.saturating_add(it.bytes)
                });
                overlaps && job.queue() == Queue::Store
            }
        };
        Queue::ALL.into_iter().filter_map(|queue| self.pending_jobs(cluster, queue)).flatten().find(|it| writes(it.job))
    }

    fn recent_jobs(&self, cluster: usize) -> impl Iterator<Item = PendingJob<'_>> {
        self.system.nodes[cluster].commands.last(usize::MAX).flat_map(|Entry { site, decoded }| {
            decoded.jobs().iter().map(move |job| PendingJob { site: *site, command: decoded, job })
        })
    }

    /// A command that a unit has just taken and that will end in a finding, with who issued it. Only each cluster's
    /// first is given, and once.
    pub fn take_bad_command(&mut self) -> Option<(Site, Finding)> {
        let (cluster, entry) = self.system.nodes.iter_mut().find_map(|it| Some((it.index, it.commands.bad.take()?)))?;
        let finding = match &entry.decoded.outcome {
            Err(violation) => Finding::new(
                FindingKind::BadCommand,
                format!("the matrix unit will refuse {}: {violation}", entry.decoded),
            ),
            Ok(_) => Report::new(&self.program, &self.system.config, cluster).misuse(&entry)?,
        };
        Some((entry.site, finding))
    }

    /// The lanes and the instruction that the finding which ended the run is about.
    pub fn culprit(&self) -> Option<Site> {
        self.culprit
    }
}
