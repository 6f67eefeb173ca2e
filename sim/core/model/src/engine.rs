//! The model behind the unit's ports: registers, the command queue and the shared-memory port.

use std::collections::VecDeque;

use warpmesh_commands::{Decoded, Decoder, Intake, Issued, Queue, UnitJob};
use warpmesh_engine::{
    Engine, Line, LocalMemory, Lookahead, MainMemory, MeshCycles, Requests, Responses, SharedAccess,
};
use warpmesh_isa::fields::{error, loop_bounds, status};
use warpmesh_isa::map::register;
use warpmesh_isa::{Config, Opcode, Violation};

use crate::counters::Counters;
use crate::datapath::{self, Datapath};
use crate::timing::{Marks, Timing, scan_cycles};

const COMMAND_QUEUE_DEPTH: usize = 16;
/// Cycles from taking a command until it offers its first job.
const PLAN_CYCLES: u64 = 3;
/// Cycles that a convolution takes before that, to multiply out its sizes.
const SIZING_CYCLES: u64 = 48;
/// Cycles from the last that a command does until the next is taken.
const LEAVE_CYCLES: u64 = 2;
/// A stage of a loop takes a cycle even if it is skipped.
const LOOP_STAGES: u64 = 5;
/// Cycles from reading the last slice of a line of shared memory to answering with it.
const SHARED_READ_CYCLES: u64 = 1;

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
    intake: Intake,
    decoder: Decoder,
    /// The command queue. What a command asks for does not depend on when it is decoded, so that is done as it enters.
    commands: VecDeque<Decoded>,
    /// How many of those are loops.
    queued_loops: usize,
    /// Jobs of the last command that are not yet in their queues.
    jobs: VecDeque<UnitJob>,
    decoding: Decoding,
    /// The cycle from which the decoder can go on.
    wakes: u64,
    /// The cycle in which the last command left it.
    left: u64,
    /// The bounds of the next loop, the cycle by which they are multiplied out, and how many that takes.
    bounds: [u64; 3],
    sized: u64,
    bound_bits: u64,
    /// The stores up to the latest MVOUT, and whether the loads of the command that is being decoded wait for them.
    mvouts: Marks,
    waits_for_mvouts: bool,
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
    /// The cycles that the shared-memory port spends on a line, and the one from which it takes another.
    smem_slices: u64,
    smem_free: u64,
    now: u64,
}

impl Model {
    /// The unit after reset. Its memories hold zeros.
    pub fn new(config: &Config) -> Self {
        Self {
            intake: Intake::default(),
            commands: VecDeque::new(),
            queued_loops: 0,
            decoder: Decoder::new(config),
            jobs: VecDeque::new(),
            decoding: Decoding::Nothing,
            wakes: 0,
            left: 0,
            bounds: [0; 3],
            sized: 0,
            bound_bits: u64::from((config.most_rows() / config.dim).ilog2()) + 1,
            mvouts: Marks::default(),
            waits_for_mvouts: false,
            loops: VecDeque::new(),
            datapath: datapath::new(config),
            timing: Timing::new(config),
            counters: config.features.counters.then(Counters::default),
            identity: config.identity(),
            error: 0,
            error_index: 0,
            answers: VecDeque::new(),
            smem_slices: config.slices.smem_slices.into(),
            smem_free: 0,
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
        (self.queued_loops + usize::from(self.decoding == Decoding::Loop) + self.loops.len()) as u32
    }

    /// Whether a write or a command is offered, and the command queue has room for the first of those.
    fn would_take(&self, offered: &Requests) -> bool {
        if offered.write.is_none() && offered.command.is_none() {
            return false;
        }
        let issued = offered.write.map_or(offered.command.map(Issued::Command), |write| self.intake.issued_by(write));
        let commands = match issued {
            Some(word @ Issued::Cisc(_)) => self.decoder.expand(word).len(),
            one => one.iter().len(),
        };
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

    /// Takes the write that is offered, or else the command, and returns the result of a COUNTER.
    fn take(&mut self, offered: &Requests) -> u32 {
        if offered.write.is_some_and(|it| it.offset == register::ERROR) {
            (self.error, self.error_index) = (0, 0);
        }
        let issued = offered.write.map_or(offered.command.map(Issued::Command), |write| self.intake.write(write));
        for command in issued.into_iter().flat_map(|it| self.decoder.decode(it)) {
            self.queued_loops += usize::from(command.is_loop());
            self.commands.push_back(command);
        }
        match (issued, &mut self.counters) {
            (Some(Issued::Command(it)), Some(counters)) if it.opcode() == Some(Opcode::Counter) => {
                counters.access(it, &self.timing)
            }
            _ => 0,
        }
    }

    fn access_shared(&mut self, SharedAccess { line, strobe, data }: &SharedAccess) {
        let (lines, _) = self.datapath.scratchpad_bytes().as_chunks_mut();
        let stored: &mut Line = &mut lines[*line as usize & (lines.len() - 1)];
        self.smem_free = self.now + self.smem_slices;
        match *strobe {
            0 => self.answers.push_back((self.smem_free + SHARED_READ_CYCLES, *stored)),
            u32::MAX => *stored = *data,
            _ => (0..data.len()).filter(|byte| strobe >> byte & 1 != 0).for_each(|byte| stored[byte] = data[byte]),
        }
    }

    /// Cycles until the decoder does something, unless it waits for a command, for room in a queue or for an MVOUT.
    fn until_decoder_acts(&self) -> Option<u64> {
        let is_held = |queue| queue == Queue::Load && self.waits_for_mvouts && !self.timing.has_finished(self.mvouts);
        let can_act = self
            .jobs
            .front()
            .map(UnitJob::queue)
            .map_or(self.is_decoding(), |it| self.timing.has_room(it) && !is_held(it));
        can_act.then(|| self.wakes.saturating_sub(self.now))
    }

    /// The decoder queues a job, or takes a command.
    fn advance_decoder(&mut self, memory: &mut MainMemory) {
        if let Some(job) = self.jobs.pop_front() {
            let (is_last, waited) = (self.jobs.is_empty() && self.decoding != Decoding::Loop, self.now - self.wakes);
            self.wakes = self.now + if is_last { LEAVE_CYCLES } else { scan_cycles(job.queue()) };
            return self.timing.push(job, waited, &mut memory.dma);
        }
        match std::mem::take(&mut self.decoding) {
            Decoding::Loop => {
                self.loops.push_back(self.timing.marks());
                (self.decoding, self.wakes) = (Decoding::Other, self.now + LEAVE_CYCLES);
            }
            held => {
                if held == Decoding::Other {
                    self.left = self.now;
                }
                let Some(next) = self.commands.pop_front() else { return };
                (self.decoding, self.wakes) = (Decoding::Other, self.now + LEAVE_CYCLES);
                self.run(next, memory);
            }
        }
    }

    /// Ends some cycles.
    fn pass(&mut self, cycles: u64, memory: &mut MainMemory) {
        self.now += cycles;
        memory.dma.advance_to(memory.dma.now() + cycles);
    }

    fn count(&mut self, cycles: u64) {
        self.counters.iter_mut().for_each(|counters| counters.count(cycles, &self.timing));
    }

    fn run(&mut self, command: Decoded, memory: &mut MainMemory) {
        let (index, number) = (command.index, command.number());
        if command.is_loop() {
            (self.decoding, self.queued_loops) = (Decoding::Loop, self.queued_loops - 1);
        }
        self.waits_for_mvouts = command.waits_for_mvouts();
        if command.holds_loops() {
            self.mvouts[Queue::Store as usize] = self.timing.marks()[Queue::Store as usize] + 1;
        }
        let bounds = [loop_bounds::I, loop_bounds::J, loop_bounds::K].map(|it| command.settings.bounds.get(it));
        if std::mem::replace(&mut self.bounds, bounds) != bounds {
            self.sized = self.left + self.bound_bits;
        }
        let sizing = if number == Opcode::LoopConv as u8 { SIZING_CYCLES } else { 0 };
        let jobs = match command.outcome {
            Ok(jobs) => jobs,
            Err(violation) => return self.report(violation, number, index),
        };
        for job in jobs {
            if let Err(access) = self.datapath.run(&job, memory) {
                memory.note_refusal(access);
                self.report(
                    if job.queue() == Queue::Load { Violation::BusRead } else { Violation::BusWrite },
                    0,
                    index,
                );
            }
            self.jobs.push_back(job);
        }
        if self.decoding == Decoding::Loop {
            self.wakes = self.now.max(self.sized) + PLAN_CYCLES + LOOP_STAGES - self.jobs.len() as u64;
        } else if !self.jobs.is_empty() {
            self.wakes = self.now + sizing + PLAN_CYCLES;
        }
    }

    fn report(&mut self, cause: Violation, number: u8, index: u32) {
        if self.error == 0 {
            self.error = (error::CAUSE.put(cause as u64) | error::OPCODE.put(number.into())) as u32;
            self.error_index = index;
        }
    }
}

impl Engine for Model {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let read_value = requests.read.map_or(0, |offset| self.read(offset));
        let activity = self.timing.activity();
        if self.is_busy() {
            self.count(1);
            self.timing.tick(&mut memory.dma);
            if self.until_decoder_acts() == Some(0) {
                self.advance_decoder(memory);
            }
            while self.loops.pop_front_if(|marks| self.timing.has_finished(*marks)).is_some() {}
        }
        self.pass(1, memory);

        let is_taken = self.would_take(requests);
        let (result, is_write) = (if is_taken { self.take(requests) } else { 0 }, requests.write.is_some());
        let shared = requests.shared.as_ref().filter(|_| self.smem_free <= self.now);
        if let Some(access) = shared {
            self.access_shared(access);
        }
        Responses {
            write_taken: is_taken && is_write,
            command_taken: is_taken && !is_write,
            shared_taken: shared.is_some(),
            read_value,
            command_result: if is_write { 0 } else { result },
            shared_data: self.answers.pop_front_if(|(due, _)| *due <= self.now).map(|(_, line)| line),
            busy: self.is_busy(),
            error: self.error != 0,
            activity,
        }
    }

    fn finished_jobs(&self) -> Option<[u64; 3]> {
        Some(self.timing.finished())
    }

    fn local_byte(&mut self, memory: LocalMemory, offset: usize) -> Option<&mut u8> {
        match memory {
            LocalMemory::Scratchpad => self.datapath.scratchpad_bytes().get_mut(offset),
            LocalMemory::Accumulator => self.datapath.accumulator_bytes().get_mut(offset),
        }
    }

    fn lookahead(&self, offered: &Requests, memory: &MainMemory) -> Lookahead {
        if self.would_take(offered) || offered.shared.is_some() || !self.answers.is_empty() || self.error != 0 {
            return Lookahead::default();
        }
        let cycles = self.timing.quiet_cycles(&memory.dma).min(self.until_decoder_acts().unwrap_or(u64::MAX));
        Lookahead { cycles, busy: self.is_busy(), occupancy: self.occupancy() }
    }

    fn skip(&mut self, cycles: u64, memory: &mut MainMemory) -> MeshCycles {
        let mut mesh = MeshCycles::default();
        mesh.count(self.timing.activity().mesh, cycles);
        self.count(cycles);
        self.pass(cycles, memory);
        mesh
    }
}
