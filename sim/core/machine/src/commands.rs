//! The commands that the unit has taken lately: their multiply-adds, and who issued one that fails.

use std::collections::VecDeque;

use warpmesh_commands::{Decoded, Decoder, Intake, Issued, Memory, Queue, UnitJob};
use warpmesh_engine::{Requests, Responses, Unmapped};
use warpmesh_isa::fields::error;
use warpmesh_isa::map::register;
use warpmesh_isa::{Config, Violation};
use warpmesh_simt::Site;

/// Far more commands than the unit's queues hold.
const REMEMBERED: usize = 1024;

pub struct CommandLog {
    intake: Intake,
    decoder: Decoder,
    /// The core and warp that have begun to write a command's registers.
    writer: Option<(u32, u32)>,
    /// Whether one warp has ever written a register in the middle of another's command.
    pub has_rivals: bool,
    recent: VecDeque<Entry>,
    /// What was issued since this was last taken, by whom, and how many commands it became.
    pub latest: Option<(Site, Issued, usize)>,
    pub macs: u64,
    /// Elements that have been moved to or from the scratchpad, and the accumulator.
    pub accesses: [u64; 2],
    /// The first command with a [`warpmesh_commands::Misuse`].
    pub misused: Option<Entry>,
    /// The first that has one or is refused, until a debugger takes it.
    pub bad: Option<Entry>,
    has_had_bad: bool,
    /// The commands so far, and the jobs that they have for each queue.
    pub count: u64,
    pub jobs: [u64; 3],
}

pub struct Entry {
    pub site: Site,
    pub decoded: Decoded,
}

impl CommandLog {
    pub fn new(config: &Config) -> Self {
        let (intake, writer, has_rivals, recent, latest, macs, accesses, misused) = Default::default();
        let (decoder, (bad, has_had_bad, count, jobs)) = (Decoder::new(config), Default::default());
        Self {
            intake,
            decoder,
            writer,
            has_rivals,
            recent,
            latest,
            macs,
            accesses,
            misused,
            bad,
            has_had_bad,
            count,
            jobs,
        }
    }

    /// The last `count` commands, in order.
    pub fn last(&self, count: usize) -> impl Iterator<Item = &Entry> {
        self.recent.range(self.recent.len().saturating_sub(count)..)
    }

    /// The command that ERROR_INDEX names.
    pub fn numbered(&self, index: u32) -> Option<&Entry> {
        self.recent.iter().rfind(|it| it.decoded.index == index)
    }

    /// The command that the registers ERROR and ERROR_INDEX are about, given what main memory first refused.
    pub fn at_fault(&self, error: u32, index: u32, refusal: Option<Unmapped>) -> Option<&Entry> {
        match Violation::from_code(error::CAUSE.get(error) as u8) {
            Some(bus @ (Violation::BusRead | Violation::BusWrite)) => {
                self.toucher(refusal?, bus == Violation::BusWrite)
            }
            _ => self.numbered(index),
        }
    }

    /// The first remembered command that reads, or writes, some of these bytes.
    fn toucher(&self, access: Unmapped, is_write: bool) -> Option<&Entry> {
        let touches = |job: &UnitJob| {
            let mut overlaps = false;
            job.for_each_main_row(|row| {
                overlaps |= access.address.wrapping_sub(row.address) < row.bytes
                    || (row.address.wrapping_sub(access.address) as usize) < access.bytes;
            });
            overlaps && (job.queue() == Queue::Store) == is_write
        };
        self.recent.iter().find(|entry| entry.decoded.jobs().iter().any(touches))
    }

    /// Notes what the unit took in one cycle.
    pub fn follow(&mut self, requests: &Requests, responses: &Responses, site: Site) {
        if let Some(write) = requests.write.filter(|_| responses.write_taken) {
            let writer = (site.core, site.warp);
            self.has_rivals |= self.writer.is_some_and(|it| it != writer);
            self.writer = (!matches!(write.offset, register::INST | register::CISC)).then_some(writer);
        }
        let Some(issued) = self.intake.follow(requests, responses) else { return };
        let commands = self.decoder.decode(issued);
        self.latest = Some((site, issued, commands.len()));
        for job in commands.iter().flat_map(Decoded::jobs) {
            self.jobs[job.queue() as usize] += 1;
            self.macs = self.macs.saturating_add(job.macs());
            self.accesses[0] += job.accesses(Memory::Scratchpad);
            self.accesses[1] += job.accesses(Memory::Accumulator);
        }
        self.count += commands.len() as u64;
        if let Some(bad) =
            commands.iter().find(|it| !self.has_had_bad && (it.outcome.is_err() || !it.misuses.is_empty()))
        {
            (self.bad, self.has_had_bad) = (Some(Entry { site, decoded: bad.clone() }), true);
        }
        if self.misused.is_none() {
            self.misused =
                commands.iter().find(|it| !it.misuses.is_empty()).map(|it| Entry { site, decoded: it.clone() });
        }
        self.recent.drain(..(self.recent.len() + commands.len()).saturating_sub(REMEMBERED));
        self.recent.extend(commands.into_iter().map(|decoded| Entry { site, decoded }));
    }
}
