//! The matrix units: their registers and their commands.
//!
//! A command's accesses are checked and stamped as it is issued, with what its issuer knows. Nobody comes after them
//! until a wait shows the command finished.

use std::collections::VecDeque;

use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::fields::{copy, local, operand, tile, transfer};
use warpmesh_isa::map::{GARBAGE_ADDRESS, register};
use warpmesh_isa::{Command, Config, Field, Opcode};
use warpmesh_machine::{Issued, Site};
use warpmesh_model::{Decoder, Job, Memory, Queue, Strides};

use crate::Checker;
use crate::findings::Trouble;
use crate::origins::Manner;
use crate::shadow::Stamp;
use crate::tag::Tag;

/// Commands that a finding can name: far more than the unit's queues hold.
const REMEMBERED: usize = 4096;

pub struct Unit {
    decoder: Decoder,
    expansions: Vec<Expansion>,
    /// Commands so far, after CISC expansion. This is the unit's time.
    now: u32,
    recent: VecDeque<Taken>,
    /// The times of the latest loops.
    loops: VecDeque<u32>,
    /// The latest write to RS1, RS2 or INST.
    driver: Stamp,
    /// For each row of each memory, the latest load whose data has flowed into it.
    sources: [Vec<u32>; 2],
    /// For each accumulator row, how many of its first elements have values.
    pub sums: Vec<u32>,
    /// The tags of RS1 and RS2, each with the low word that it came with if that was a store's.
    pub operands: [(Option<u32>, Tag); 2],
    /// The addresses of the next loop's A, B, D and C.
    matrices: [(u32, Tag); 4],
}

/// A command that touches memory.
pub struct Taken {
    time: u32,
    pub issuer: usize,
    pub issued: Issued,
    pub command: Command,
    pub jobs: Vec<Job>,
}

impl Unit {
    pub fn new(config: &Config) -> Self {
        let rows = [config.scratchpad_rows(), config.accumulator_rows()].map(|rows| vec![0; rows as usize]);
        Self {
            decoder: Decoder::new(config),
            expansions: cisc::table(config),
            now: 0,
            recent: VecDeque::new(),
            loops: VecDeque::new(),
            driver: Stamp::NONE,
            sums: rows[Memory::Accumulator as usize].clone(),
            sources: rows,
            operands: Default::default(),
            matrices: Default::default(),
        }
    }

    pub fn taken_at(&self, time: u32) -> Option<&Taken> {
        self.recent.binary_search_by_key(&time, |it| it.time).ok().map(|index| &self.recent[index])
    }

    /// The low words of a command's operands, with their tags.
    fn pointers(&self, issued: Issued, command: Command) -> [(u32, Tag); 2] {
        let words = [command.rs1 as u32, command.rs2 as u32];
        std::array::from_fn(|index| {
            let (stored, tag) = self.operands[index];
            let is_its = matches!(issued, Issued::Command(_)) && stored.is_none_or(|it| it == words[index]);
            (words[index], if is_its { tag } else { Tag::NONE })
        })
    }

    /// The tag of the pointer from which one of a loop's jobs starts.
    fn matrix_tag(&self, job: &Job) -> Tag {
        let (loaded, stored) = self.matrices.split_at(3);
        let (candidates, start) = (if job.queue() == Queue::Load { loaded } else { stored }, job.strides());
        let matrix = candidates.iter().find(|(address, _)| start.is_some_and(|it| it.address == *address));
        matrix.map_or(Tag::NONE, |(_, tag)| *tag)
    }

    /// Follows the flow of data through a job, and returns the latest load that the job must wait for.
    pub fn trace(&mut self, job: &Job) -> u32 {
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
    pub(crate) fn read_register(&mut self, site: &Site, offset: u32, value: u32) {
        let unit = &self.units[self.cluster(site) as usize];
        let finished = match offset {
            register::BUSY if value == 0 => Some(unit.now),
            register::OCCUPANCY => Some(unit.loops.iter().nth_back(value as usize).copied().unwrap_or(0)),
            _ => None,
        };
        if let Some(command) = finished {
            self.order.see_finished(site, command, || self.origins.number(site, Manner::Control));
        }
    }

    /// A register write holds its warp until it is taken, so it needs no fence.
    pub(crate) fn write_register(&mut self, site: &Site, offset: u32) {
        if offset != register::INST && !register::OPERANDS.contains(&offset) {
            return;
        }
        let (view, cluster) = (&self.order.threads[self.order.leader(site)].view, self.cluster(site));
        let write = Stamp::new(view.me, view.now, self.origins.number(site, Manner::Control));
        let earlier = std::mem::replace(&mut self.units[cluster as usize].driver, write);
        if earlier.agent() != view.me && earlier.time() > view.of(earlier.agent()).issued {
            self.report(Trouble::TwoDrivers(earlier, write), 0);
        }
    }

    pub(crate) fn issue(&mut self, site: &Site, issued: Issued) {
        if self.has_one_hart() {
            // A RoCC command leaves the pipeline after the stores before it.
            self.order.complete(0);
        }
        match issued {
            Issued::Command(command) => self.take(site, issued, command),
            Issued::Cisc(word) => {
                let commands = cisc::expand(&self.units[0].expansions, word).into_iter().flatten();
                commands.for_each(|command| self.take(site, issued, command));
            }
        }
    }

    fn take(&mut self, site: &Site, issued: Issued, command: Command) {
        let (cluster, issuer) = (self.cluster(site) as usize, self.order.leader(site));
        let unit = &mut self.units[cluster];
        unit.now = unit.now.saturating_add(1);
        let (time, is_loop) = (unit.now, command.opcode() == Some(Opcode::LoopWs));
        if is_loop {
            remember(&mut unit.loops, time);
        }
        let pointers = unit.pointers(issued, command);
        match command.opcode() {
            Some(Opcode::LoopAddressesAb) => unit.matrices[..2].copy_from_slice(&pointers),
            Some(Opcode::LoopAddressesDc) => unit.matrices[2..].copy_from_slice(&pointers),
            _ => {}
        }
        // The unit refuses what the decoder does, and that ends the run with a finding of its own.
        let Ok(jobs) = unit.decoder.decode(command) else { return };
        // A CISC word is the whole group's.
        self.order.group(site).for_each(|thread| self.order.threads[thread].view.of_unit.issued = time);
        let wrapped = wrapped_row(&self.config, command);
        if jobs.is_empty() && wrapped.is_none() {
            return;
        }
        remember(&mut unit.recent, Taken { time, issuer, issued, command, jobs: jobs.clone() });

        let agent = self.order.threads[issuer].view.unit;
        let stamps = [Manner::Read, Manner::Write].map(|it| Stamp::new(agent, time, self.origins.number(site, it)));
        if let Some((memory, row)) = wrapped {
            self.report(Trouble::WrappedRow(stamps[0], memory, row), 0);
        }
        for job in &jobs {
            if let Some(strides) = job.strides().filter(|it| is_loop && disagree(it, self.config.dim)) {
                self.report(Trouble::Strides(stamps[0], job.queue(), strides), strides.address);
            }
            let tag = if is_loop { self.units[cluster].matrix_tag(job) } else { pointers[0].1 };
            self.run(job, cluster, issuer, stamps, tag);
        }
    }
}

/// A matrix of one block makes no use of the loop's stride, so there that may be left unset.
fn disagree(strides: &Strides, dim: u32) -> bool {
    strides.of_loop != strides.configured && (strides.rows > dim || strides.rows > 1 && strides.of_loop != 0)
}

/// A first row past the end of its memory. The unit drops the high bits of such a number, and says nothing.
fn wrapped_row(config: &Config, command: Command) -> Option<(Memory, u32)> {
    use Opcode::*;
    let of = |word: Field| tile::ADDRESS.within(word);
    let fields = match command.opcode()? {
        Mvin | Mvin2 | Mvin3 | Mvout => [of(transfer::TILE); 2],
        MvoutSpad => [of(copy::TILE), copy::ROW],
        Preload | ComputePreloaded | ComputeAccumulated => [operand::RS1, operand::RS2].map(of),
        _ => return None,
    };
    let mut addresses = fields.into_iter().map(|it| command.get(it) as u32).filter(|&it| it != GARBAGE_ADDRESS);
    addresses.find_map(|address| {
        let memory = if local::ACCUMULATOR.is_set(address) { Memory::Accumulator } else { Memory::Scratchpad };
        Some((memory, local::ROW.get(address) as u32)).filter(|(_, row)| *row >= memory.rows(config))
    })
}
