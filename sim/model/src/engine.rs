//! The model behind the unit's ports: registers, the command queue and the shared-memory port.

use std::collections::VecDeque;

use warpmesh_engine::{
    Engine, Line, Lookahead, MainMemory, MeshCycles, OperandRegisters, RegisterWrite, Requests, Responses, SharedAccess,
};
use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::fields::{cisc_word, error, status};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config, Opcode, Violation};

use crate::counters::Counters;
use crate::datapath::{self, Datapath};
use crate::timing::{Marks, Timing, scan_cycles};
use crate::{Decoder, Job, Queue};

const COMMAND_QUEUE_DEPTH: usize = 16;
/// Cycles from taking a command until it offers its first job.
const PLAN_CYCLES: u64 = 3;
/// Cycles from the last that a command does until the next is taken.
const LEAVE_CYCLES: u64 = 2;
/// A stage of a loop takes a cycle even if it is skipped.
const LOOP_STAGES: u64 = 5;
/// Cycles from taking a shared-memory read to answering it.
const SHARED_READ_CYCLES: u64 = 2;

/// What waits to be decoded.
#[derive(Clone, Copy)]
enum Queued {
    Command(Command),
    UndefinedWord(u32),
}

/// What the decoder holds.
#[derive(Clone, Copy, Default, PartialEq)]
enum Decoding {
    #[default]
    Nothing,
    Loop,
    Other,
}

/// The reference model as an [`Engine`].
///
/// A command's effects on all memories happen together, when it is decoded. BUSY and OCCUPANCY follow the cycle
/// estimate. A program that waits where it must therefore sees what the hardware gives; one that does not may go
/// unpunished.
pub struct Model {
    expansions: Vec<Expansion>,
    operands: OperandRegisters,
    commands: VecDeque<Queued>,
    decoder: Decoder,
    decoded: u32,
    /// Jobs of the last command that are not yet in their queues.
    jobs: VecDeque<Job>,
    decoding: Decoding,
    /// The cycle from which the decoder can go on.
    wakes: u64,
    /// For each decoded loop that has not finished, the jobs up to its last.
    loops: VecDeque<Marks>,
    datapath: Box<dyn Datapath>,
    timing: Timing,
    counters: Option<Counters>,
    identity: u32,
    error: u32,
    error_index: u32,
    /// Shared-memory reads, each with the cycle of its answer.
    answers: VecDeque<(u64, Line)>,
    now: u64,
}

impl Model {
    /// The unit after reset. Its memories hold zeros.
    pub fn new(config: &Config) -> Self {
        Self {
            expansions: cisc::table(config),
            operands: OperandRegisters::default(),
            commands: VecDeque::new(),
            decoder: Decoder::new(config),
            decoded: 0,
            jobs: VecDeque::new(),
            decoding: Decoding::Nothing,
            wakes: 0,
            loops: VecDeque::new(),
            datapath: datapath::new(config),
            timing: Timing::new(config),
            counters: config.features.counters.then(Counters::default),
            identity: config.identity(),
            error: 0,
            error_index: 0,
            answers: VecDeque::new(),
            now: 0,
        }
    }

    fn is_decoding(&self) -> bool {
        !self.commands.is_empty() || self.decoding != Decoding::Nothing
    }

    fn is_busy(&self) -> bool {
        self.is_decoding() || !self.timing.is_idle()
    }

    fn read(&self, offset: u32) -> u32 {
        match offset {
            register::BUSY => self.is_busy().into(),
            register::OCCUPANCY => self.occupancy(),
            register::STATUS => self.status(),
            register::ERROR => self.error,
            register::ERROR_INDEX => self.error_index,
            register::IDENTITY => self.identity,
            _ => 0,
        }
    }

    fn occupancy(&self) -> u32 {
        let is_loop = |it: &&Queued| matches!(it, Queued::Command(it) if it.opcode() == Some(Opcode::LoopWs));
        let waiting = self.commands.iter().filter(is_loop).count();
        (waiting + usize::from(self.decoding == Decoding::Loop) + self.loops.len()) as u32
    }

    /// Whether a write or command that is offered must wait for room in the command queue.
    fn refuses(&self, offered: &Requests) -> bool {
        let commands = match offered.write {
            Some(RegisterWrite { offset: register::INST, .. }) | None => 1,
            Some(RegisterWrite { offset: register::CISC, value }) => self.expand(value).len(),
            Some(_) => 0,
        };
        !self.has_room_for(commands)
    }

    fn has_room_for(&self, commands: usize) -> bool {
        self.commands.len() + commands <= COMMAND_QUEUE_DEPTH
    }

    fn status(&self) -> u32 {
        let queues = [
            (Queue::Load, status::LOAD_PENDING, status::LOAD_BLOCKED),
            (Queue::Execute, status::EXECUTE_PENDING, status::EXECUTE_BLOCKED),
            (Queue::Store, status::STORE_PENDING, status::STORE_BLOCKED),
        ];
        let bits = queues.map(|(queue, pending, blocked)| {
            pending.put((self.timing.pending(queue) > 0).into()) | blocked.put(self.timing.is_blocked(queue).into())
        });
        (bits.iter().sum::<u128>() | status::COMMANDS_QUEUED.put(self.is_decoding().into())) as u32
    }

    /// Returns whether the write was taken.
    fn write(&mut self, write: RegisterWrite) -> bool {
        match write.offset {
            register::INST => return self.issue(self.operands.command(write.value)).is_some(),
            register::CISC => return self.issue_word(write.value),
            register::ERROR => (self.error, self.error_index) = (0, 0),
            _ => self.operands.write(write),
        }
        true
    }

    /// Returns the command's result, if there is room for it.
    fn issue(&mut self, command: Command) -> Option<u32> {
        if !self.has_room_for(1) {
            return None;
        }
        self.commands.push_back(Queued::Command(command));
        let counters = self.counters.as_mut().filter(|_| command.opcode() == Some(Opcode::Counter));
        Some(counters.map_or(0, |counters| counters.access(command, &self.timing)))
    }

    fn expand(&self, word: u32) -> Vec<Queued> {
        match cisc::expand(&self.expansions, word) {
            Some(commands) => commands.into_iter().map(Queued::Command).collect(),
            None => vec![Queued::UndefinedWord(word)],
        }
    }

    fn issue_word(&mut self, word: u32) -> bool {
        let expansion = self.expand(word);
        let fits = self.has_room_for(expansion.len());
        if fits {
            self.commands.extend(expansion);
        }
        fits
    }

    fn access_shared(&mut self, SharedAccess { line, strobe, data }: &SharedAccess) {
        let (lines, _) = self.datapath.scratchpad_bytes().as_chunks_mut();
        let stored: &mut Line = &mut lines[*line as usize & (lines.len() - 1)];
        match *strobe {
            0 => self.answers.push_back((self.now + SHARED_READ_CYCLES, *stored)),
            u32::MAX => *stored = *data,
            _ => (0..data.len()).filter(|byte| strobe >> byte & 1 != 0).for_each(|byte| stored[byte] = data[byte]),
        }
    }

    /// Cycles until the decoder does something, unless it waits for a command or for room in a queue.
    fn until_decoder_acts(&self) -> Option<u64> {
        let can_act = self.jobs.front().map_or(self.is_decoding(), |job| self.timing.has_room(job.queue()));
        can_act.then(|| self.wakes.saturating_sub(self.now))
    }

    /// The decoder queues a job, or takes a command.
    fn advance_decoder(&mut self, memory: &mut MainMemory) {
        if let Some(job) = self.jobs.pop_front() {
            self.timing.push(&job);
            let is_last = self.jobs.is_empty() && self.decoding != Decoding::Loop;
            self.wakes = self.now + if is_last { LEAVE_CYCLES } else { scan_cycles(job.queue()) };
            return;
        }
        match std::mem::take(&mut self.decoding) {
            Decoding::Loop => {
                self.loops.push_back(self.timing.marks());
                (self.decoding, self.wakes) = (Decoding::Other, self.now + LEAVE_CYCLES);
            }
            _ => {
                let Some(next) = self.commands.pop_front() else { return };
                (self.decoding, self.wakes) = (Decoding::Other, self.now + LEAVE_CYCLES);
                match next {
                    Queued::Command(command) => self.run(command, memory),
                    Queued::UndefinedWord(word) => self.report(Violation::UnknownCiscWord, cisc_word::OPCODE.get(word)),
                }
                self.decoded = self.decoded.wrapping_add(1);
            }
        }
    }

    /// Lets time pass for the jobs.
    fn pass(&mut self, cycles: u64, memory: &mut MainMemory) {
        if let Some(counters) = &mut self.counters {
            counters.count(cycles, &self.timing);
        }
        self.timing.pass(cycles, memory.bandwidth_mut());
        while self.loops.pop_front_if(|marks| self.timing.has_finished(*marks)).is_some() {}
    }

    fn run(&mut self, command: Command, memory: &mut MainMemory) {
        if command.opcode() == Some(Opcode::LoopWs) {
            self.decoding = Decoding::Loop;
        }
        let jobs = match self.decoder.decode(command) {
            Ok(jobs) => jobs,
            Err(violation) => return self.report(violation, command.number.into()),
        };
        for job in jobs {
            if let Err(access) = self.datapath.run(&job.work, memory) {
                memory.note_refusal(access);
                self.report(if job.queue() == Queue::Load { Violation::BusRead } else { Violation::BusWrite }, 0);
            }
            self.jobs.push_back(job);
        }
        if self.decoding == Decoding::Loop {
            self.wakes = self.now + PLAN_CYCLES + LOOP_STAGES - self.jobs.len() as u64;
        } else if !self.jobs.is_empty() {
            self.wakes = self.now + PLAN_CYCLES;
        }
    }

    fn report(&mut self, cause: Violation, opcode: u64) {
        if self.error == 0 {
            self.error = (error::CAUSE.put(cause as u64) | error::OPCODE.put(opcode)) as u32;
            self.error_index = self.decoded;
        }
    }
}

impl Engine for Model {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let read_value = requests.read.map_or(0, |offset| self.read(offset));
        let activity = self.timing.activity();
        if self.is_busy() {
            self.pass(1, memory);
            if self.until_decoder_acts() == Some(0) {
                self.advance_decoder(memory);
            }
        }
        self.now += 1;

        let write_taken = requests.write.is_some_and(|write| self.write(write));
        let result = requests.command.filter(|_| requests.write.is_none()).and_then(|command| self.issue(command));
        if let Some(access) = &requests.shared {
            self.access_shared(access);
        }
        Responses {
            write_taken,
            command_taken: result.is_some(),
            shared_taken: requests.shared.is_some(),
            read_value,
            command_result: result.unwrap_or(0),
            shared_data: self.answers.pop_front_if(|(due, _)| *due <= self.now).map(|(_, line)| line),
            busy: self.is_busy(),
            error: self.error != 0,
            activity,
        }
    }

    fn lookahead(&self, offered: &Requests, memory: &MainMemory) -> Lookahead {
        let is_offered_work = (offered.write.is_some() || offered.command.is_some()) && !self.refuses(offered);
        if is_offered_work || offered.shared.is_some() || !self.answers.is_empty() || self.error != 0 {
            return Lookahead::default();
        }
        let cycles = (self.timing.horizon(memory.bandwidth()) - 1).min(self.until_decoder_acts().unwrap_or(u64::MAX));
        Lookahead { cycles, busy: self.is_busy(), occupancy: self.occupancy() }
    }

    fn skip(&mut self, cycles: u64, memory: &mut MainMemory) -> MeshCycles {
        let mut mesh = MeshCycles::default();
        mesh.count(self.timing.activity().mesh, cycles);
        if self.is_busy() {
            self.pass(cycles, memory);
        }
        self.now += cycles;
        mesh
    }

    fn demand(&self, cycles: u64) -> u64 {
        self.timing.demand(cycles)
    }
}
